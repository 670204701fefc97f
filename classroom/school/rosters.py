"""Who is in a roster, from any system's export or a pasted list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...assignments.sheet import Accommodation
from ...engine.errors import InputError
from ..people import Clues, name_words
from . import name_lists
from .accommodations import read_accommodations
from .columns import Columns, header_score, one_line
from .limits import MOST_STUDENTS
from .tables import Row, Table, read_tables

_OTHER_ROWS = 2_000  # headings, teachers and parents
_LONGEST_CELL = 200
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Entry:
    row: int  # in a workbook of several sheets, the count runs on through them
    clues: Clues
    last_name: str = ""
    accommodations: frozenset[Accommodation] | None = None  # None where the roster has no such column


@dataclass(frozen=True)
class Skipped:
    row: int
    text: str
    reason: str


@dataclass
class Roster:
    file_name: str
    system: str = ""  # empty for a teacher's own table or list
    entries: list[Entry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_roster(content: bytes, file_name: str, period: str = "") -> Roster:
    """The students in a file. `period` is for the rows that give none."""
    too_many = f"{file_name} has more than {MOST_STUDENTS:,} students, the limit for a class. Split it into classes."
    tables = read_tables(content, file_name, header_score, MOST_STUDENTS + _OTHER_ROWS, too_many)
    used = [table for table in tables if table.header] or tables
    roster = Roster(file_name)
    roster.notes += [
        f"The sheet “{table.title}” was left out: it has no header." for table in tables if table not in used
    ]
    offset = 0
    for table in used:
        sheet_period = one_line(table.title) if len(used) > 1 else ""
        for entry in _entries(table, roster):
            clues = replace(entry.clues, period=entry.clues.period or one_line(period) or sheet_period)
            roster.entries.append(replace(entry, row=entry.row + offset, clues=clues))
        offset += table.rows[-1].number if table.rows else 0
    _drop_repeats(roster)
    if len(roster.entries) > MOST_STUDENTS:
        raise InputError(too_many)
    if not roster.entries:
        raise InputError(
            f"{file_name} lists no students. Give your gradebook's export, a table headed “id, name, period”, "
            "or one name on each line."
        )
    if damaged := [entry.clues.name for entry in roster.entries if re.search(r"\w\?|\?\w|\ufffd|Ã.", entry.clues.name)]:
        roster.notes.append(
            f"Letters seem to have been lost from {', '.join(damaged[:5])}. Save the roster as “CSV UTF-8” or XLSX."
        )
    return roster


def _entries(table: Table, roster: Roster) -> Iterator[Entry]:
    rows: Sequence[Row] = table.rows
    if table.header:
        columns = Columns.of(table.header, rows)
        roster.system = roster.system or columns.system
        roster.skipped += [Skipped(row.number, _start(row), "it is above the header") for row in table.above]
        rows = [_rejoined(row, table, columns, roster.file_name) for row in rows]
    else:
        columns = name_lists.COLUMNS
        rows, titles = name_lists.read_list(table, roster.file_name)
        roster.skipped += [Skipped(row.number, _start(row), "it is a heading, not a student") for row in titles]
    unknown: Counter[str] = Counter()
    for row in rows:
        clues = columns.clues(row)
        if reason := columns.why_not_a_student(row, clues) or _why_a_footer(row, clues, columns, rows):
            roster.skipped.append(Skipped(row.number, clues.name or _start(row), reason))
            continue
        _check(clues, f"{roster.file_name}, row {row.number}")
        accommodations = None
        if "accommodations" in columns.places:
            accommodations, phrases = read_accommodations(row[columns.places["accommodations"]])
            unknown.update(map(one_line, phrases))
        yield Entry(row.number, clues, columns.names(row)[1], accommodations)
    if unknown:
        roster.notes.append(
            f"These accommodations change nothing on a sheet: {', '.join(f'“{phrase}”' for phrase in unknown)}. "
            "Those that do are large print, extra space, fewer problems, gentler numbers, frames and extension."
        )


def _start(row: Row) -> str:
    """Enough to recognise a row by. Later cells may be private."""
    return one_line(next(filter(None, row.cells), ""))[:60]


def _why_a_footer(row: Row, clues: Clues, columns: Columns, rows: Sequence[Row]) -> str:
    """A lone cell of words, like `Printed on Monday`, where other rows have more."""
    if sum(map(bool, row.cells)) > 1 or max(len(rows[0].cells), len(rows[len(rows) // 2].cells)) < 2:
        return ""
    is_words = any(" " in identifier for identifier in clues.identifiers) or re.search(r"[\d:]", clues.name)
    return "it is a note, not a student" if is_words and columns is not name_lists.COLUMNS else ""


def _rejoined(row: Row, table: Table, columns: Columns, file_name: str) -> Row:
    """A row typed by hand, in which a name or a list of accommodations has a comma and no quotation marks."""
    width = len(columns.headings)
    extra = len(row.cells) - width
    if extra <= 0 or table.separator != ",":
        return row
    at = columns.places.get("name")
    if columns.places.get("accommodations") == width - 1:
        at = width - 1
    elif at is None or extra > 1 or not re.fullmatch(r"[^\d@]+", row[at + 1]):
        return row
    elif at != width - 1 and " " in row[at] and not re.search(r"\d|@", row[width]):
        return row  # a remark in a column with no heading
    return Row(row.number, (*row.cells[:at], ", ".join(row.cells[at : at + extra + 1]), *row.cells[at + extra + 1 :]))


def _check(clues: Clues, place: str) -> None:
    if _ROUNDED_ID.fullmatch(clues.number):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id to {clues.number}. "
            "Download the roster again, and give it without saving it from a spreadsheet."
        )
    if any(len(text) > _LONGEST_CELL for text in (clues.name, clues.period, *clues.identifiers)):
        raise InputError(f"{place}: a name, id or period is longer than {_LONGEST_CELL} characters. Shorten it.")


def _drop_repeats(roster: Roster) -> None:
    """A student who is listed twice is one student. Two students with one id are a fault in the file."""
    first: dict[str, Entry] = {}
    kept = []
    for entry in roster.entries:
        clues = entry.clues
        key = next((each for each in (clues.number, *clues.aliases, clues.email, clues.username) if each), "")
        earlier = first.setdefault(key.casefold(), entry) if key else entry
        if earlier is entry:
            kept.append(entry)
        elif not clues.name or sorted(name_words(clues.name)) == sorted(name_words(earlier.clues.name)):
            roster.skipped.append(Skipped(entry.row, clues.name or key, f"it repeats row {earlier.row}"))
        else:
            raise InputError(
                f"{roster.file_name}, rows {earlier.row} and {entry.row}: {earlier.clues.name} and {clues.name} "
                f"both have the id {key}. Give each student their own."
            )
    roster.entries = kept
    roster.skipped.sort(key=lambda skipped: skipped.row)
