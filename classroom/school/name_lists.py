"""Lists with no header, as teachers paste them: a name on each line, perhaps with an id, an email or a period."""

import re
from collections.abc import Sequence

from ...engine.errors import InputError
from .columns import Columns, Role
from .tables import Row, Table

_BULLET = re.compile(r"^(?:\d{1,4}[.)]\s+|[-*•·▪◦]\s+)")
_EMAIL = re.compile(r"<?([^\s<>@,;]+@[^\s<>@,;]+\.[^\s<>@,;]+)>?")
_PERIOD = re.compile(
    r"(?i)(?:(?:period|per|pd|p|block|section|hour)\.? ?\d\w{0,2}"
    r"|(?:period|block|section) [a-z]|\d\w\w (?:period|hour|block)):?"
)
_ID = re.compile(r"[A-Za-z]{0,3}-?\d{3,}")
_TITLE = re.compile(r"(?i).*(:$|\b(roster|class list|students|exported|printed|generated|semester|report)\b)")
_ROLES: tuple[Role, ...] = ("name", "email", "number", "period")
COLUMNS = Columns("", {role: place for place, role in enumerate(_ROLES)})


def read_list(table: Table, file_name: str) -> tuple[list[Row], list[Row]]:
    """The students' rows, rearranged to fit COLUMNS, and the rows that are titles."""
    rows, titles, period = [], [], ""
    for row in _one_to_a_row(table.rows):
        line = " ".join(row.cells).strip()
        if _PERIOD.fullmatch(line):
            period = line.rstrip(":")
        elif _TITLE.match(line[:200]) or not re.search(r"[^\W_]", line):
            titles.append(row)
        else:
            parts = _parts(row, table.separator == ",", file_name)
            parts.setdefault("period", period)
            rows.append(Row(row.number, tuple(parts.get(role, "") for role in _ROLES)))
    return rows, titles


def _one_to_a_row(rows: Sequence[Row]) -> Sequence[Row]:
    """Names that were pasted on one line, as from the To line of an email, each as a row."""
    if len(rows) == 1 and len(rows[0].cells) > 2 and all(" " in cell for cell in rows[0].cells):
        return [Row(number, (cell,)) for number, cell in enumerate(rows[0].cells, start=1)]
    return rows


def _parts(row: Row, split_at_commas: bool, file_name: str) -> dict[Role, str]:
    parts: dict[Role, str] = {}
    names = []
    for place, cell in enumerate(row.cells):
        cell = _BULLET.sub("", cell)
        if "@" in cell and (email := _EMAIL.search(cell[:400])):
            parts["email"], cell = email[1], cell.replace(email[0], "").strip(' "')
        if _ID.fullmatch(cell):
            parts["number"] = cell
        elif _PERIOD.fullmatch(cell) or (place and re.fullmatch(r"\d\w?", cell)):
            parts["period"] = cell
        elif cell and not re.fullmatch(r"\d+[.)]?", cell):
            names.append(cell)
    too_many = len(names) > (3 if split_at_commas and len(names[-1:] and names[-1]) <= 3 else 2)
    if too_many or (len(names) == 2 and not split_at_commas) or any(len(name) > 200 for name in names):
        raise InputError(
            f"{file_name}, row {row.number}: it is not clear which part is the name. Add a first row that names "
            "the columns, such as “id, name, period” or “first name, last name”, or put one name on each line."
        )
    return parts | {"name": ", ".join(names)}
