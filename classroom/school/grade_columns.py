"""Which column of a gradebook export is an assignment's, and what its marks are out of."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from ...engine.errors import InputError
from ..people import name_words
from .columns import Columns, heading_key, is_known
from .tables import Row, Table

# What the systems add to an assignment's title.
_DECORATION = re.compile(
    r"(?i)^(assignment|quiz|manual item): (?=.*\(real\)$)|\s*\((\d+|real)\)$|\s*\(max pts:.*$|\s*\[total pts:.*$"
)
_POSSIBLE_IN_HEADING = re.compile(r"(?i)(?:(?:max|total) pts: (?:up to )?|out of |\(/ ?)(\d+(?:[.,]\d+)?)")
_NOT_GRADES = re.compile(
    r"(?i)(points|feedback( comments)?|overall|institution|department|availability|last access|maximum grade"
    r"|grade can be changed|integration id|root account|notes|child course id|\(no grading period\))$"
    r"|last (modified|downloaded)|.*\((percentage|letter|feedback)\)$|(course|category|weighted) total|total\b"
    r"|.*\b(current|final|override) (score|points|grade)$"
)
_POINTS_LABELS = {"pointspossible", "points"}
_ORDINARY_WORDS = {
    "handprop", "neural", "network", "networks", "net", "nets", "nn", "worksheet", "notebook", "homework", "hw",
    "classwork", "assignment", "unit", "end", "of", "by", "hand", "the", "score", "grade", "mark",
}  # fmt: skip


class UnclearColumn(InputError):
    """The teacher must say which column is the assignment's."""

    def __init__(self, file_name: str, assignment: str, choices: Sequence[str], why: str) -> None:
        listed = ", ".join(f"“{choice}”" for choice in choices[:20]) + (" and more" if choices[20:] else "")
        super().__init__(f"{file_name}: {why}. Say which column is for {assignment}: {listed}.")
        self.assignment = assignment
        self.choices = tuple(choices)


def read_mark(text: str) -> float | None:
    plain = unicodedata.normalize("NFKC", text).replace(",", ".")
    return float(plain) if re.fullmatch(r"[-+]?(\d{1,9}(\.\d*)?|\.\d+)(E[-+]0\d)?", plain) else None


def _words(title: str) -> list[str]:
    """With `day1`, `Day 01` and `DAY-1` alike."""
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\d ]+", " ".join(name_words(title)))]


def _contains(words: list[str], part: list[str]) -> bool:
    return bool(part) and any(words[start : start + len(part)] == part for start in range(len(words)))


@dataclass(frozen=True)
class GradeColumn:
    place: int
    heading: str  # with its place added, where another column has the same
    title: str  # of its assignment
    possible: float | None = None
    possible_at: int | None = None  # the column that says, in each row

    def out_of(self, row: Row) -> float | None:
        return read_mark(row[self.possible_at]) or self.possible

    def is_named(self, typed: str) -> bool:
        return _words(typed) in (_words(self.heading), _words(self.title))

    def mentions(self, assignment: str, title: str) -> bool:
        return any(_contains(_words(self.title), _words(name)) for name in (assignment, title))

    def is_plainly(self, assignment: str, title: str) -> bool:
        """`Day 1 worksheet` is, but `Day 1 quiz` may be another piece of work."""
        expected = {*_words(assignment), *_words(title), *_ORDINARY_WORDS}
        return self.mentions(assignment, title) and set(_words(self.title)) <= expected


def grade_columns(table: Table, columns: Columns, file_name: str) -> list[GradeColumn]:
    """The columns that marks can go in."""
    headings = columns.headings
    keys = [heading_key(heading) for heading in headings]
    if columns.system == "OneRoster":
        return []
    if columns.system == "Moodle worksheet":
        # Only its file name, such as Grades-CS1-Day 1-4412.csv, says which assignment it is for.
        named = re.search(r"Grades-[^-]*-(.+?)-+\d+(?: \(\d+\))?\.\w+$", file_name)
        place = keys.index("grade")
        return [GradeColumn(place, headings[place], named[1] if named else "", None, keys.index("maximumgrade"))]
    if columns.system == "PowerSchool":
        stated = {heading_key(row[0]): row[1] for row in table.above}
        in_percent = stated.get("scoretype", "").lower().startswith("percent")
        possible = 100 if in_percent else read_mark(stated.get("pointspossible", ""))
        place = keys.index("score")
        return [GradeColumn(place, headings[place], stated.get("assignmentname", ""), possible)]

    labelled = (row for row in (*table.above, *table.rows[:5]) if _POINTS_LABELS & set(map(heading_key, row.cells)))
    points_row = next(labelled, Row(0, ()))
    found = []
    for place, heading in enumerate(headings):
        if not heading or is_known(heading) or _NOT_GRADES.match(heading) or "read only" in points_row[place].lower():
            continue
        in_heading = _POSSIBLE_IN_HEADING.search(heading)
        possible = read_mark(in_heading[1] if in_heading else points_row[place])
        title = _DECORATION.sub("", heading[:300])
        title = re.sub(r"(?i)\(?out of [\d.,]+\)?|\(/ ?[\d.,]+\)", "", title).strip()
        label = f"{heading} (column {place + 1})" if headings.count(heading) > 1 else heading
        beside = place + 1 if keys[place + 1 : place + 2] == ["points"] else None
        found.append(GradeColumn(place, label, title, possible, beside))
    return found
