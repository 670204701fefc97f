"""The sheets that were issued. A sheet's body never changes."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import lru_cache
from sqlite3 import Row
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...engine.errors import InputError
from .database import Record, now
from .packing import pack, unpack

if TYPE_CHECKING:
    from ...assignments.sheet import Purpose, QuestionKind, Sheet

# A borrowed sheet is a classmate's numbers under a new code, for a student who worked the wrong sheet.
SheetKind = Literal["own", "lettered", "retake", "practice", "borrowed"]


class Slot(NamedTuple):
    """A question's place on a sheet."""

    name: str
    number: str
    kind: QuestionKind
    points: int


@dataclass(frozen=True)
class IssuedSheet:
    """All about a sheet but its body, which `load_sheet` gives."""

    code: str
    assignment: str
    handout: str  # its folder: day2, day2-retake, day2-practice-2
    kind: SheetKind
    label: str  # its ID in key.json
    student: str | None  # None for a lettered copy that nobody has claimed
    written_name: str
    borrowed_from: str | None
    purpose: Purpose
    title: str
    questions: tuple[Slot, ...]
    printed: bool
    issued_at: str

    @property
    def owner(self) -> str:
        """The id that its marks go under."""
        return self.student or self.label


@dataclass(frozen=True)
class Handout:
    """One folder of sheets: an assignment, or a round of its retakes or practice."""

    name: str
    assignment: str
    title: str
    purpose: Purpose

    @property
    def is_practice(self) -> bool:
        return self.purpose == "practice" and self.name != self.assignment


def add_sheet(
    record: Record, sheet: Sheet, handout: Handout, kind: SheetKind, label: str, borrowed_from: str | None = None
) -> None:
    questions = [(each.name, each.number, each.kind, each.points) for each in sheet.questions.values()]
    record.insert(
        "sheets",
        code=sheet.code,
        assignment=handout.assignment,
        handout=handout.name,
        kind=kind,
        label=label,
        student=None if kind == "lettered" else label,
        borrowed_from=borrowed_from,
        purpose=handout.purpose,
        title=handout.title,
        questions=json.dumps(questions),
        issued_at=now(),
    )
    record.insert("sheet_bodies", code=sheet.code, body=pack(sheet.model_dump_json(exclude_defaults=True).encode()))


def issued_sheets(record: Record, assignment: str | None = None, *, student: str | None = None) -> list[IssuedSheet]:
    """In the order they were issued, with the assignment's retakes and practice."""
    given = {column: value for column, value in (("assignment", assignment), ("student", student)) if value}
    where = " AND ".join(f"{column} = ?" for column in given) or "1"
    return [_issued(row) for row in record.run(f"SELECT * FROM sheets WHERE {where} ORDER BY rowid", *given.values())]


def sheets_in(record: Record, handout: Handout) -> list[IssuedSheet]:
    """Those of this one folder, and none of the assignment's other rounds."""
    return [each for each in issued_sheets(record, handout.assignment) if each.handout == handout.name]


def sheets_of(record: Record, handout: Handout) -> list[IssuedSheet]:
    """For an assignment, all that could count, retakes included. For a round of retakes or practice, that round."""
    if handout.name == handout.assignment:
        return [each for each in issued_sheets(record, handout.assignment) if each.kind != "practice"]
    return sheets_in(record, handout)


def issued_sheet(record: Record, code: str) -> IssuedSheet | None:
    return next(map(_issued, record.run("SELECT * FROM sheets WHERE code = ?", code)), None)


def codes_in_use(record: Record) -> set[str]:
    return {row["code"] for row in record.run("SELECT code FROM sheets")}


def load_sheet(record: Record, code: str) -> Sheet:
    from ...assignments.sheet import Sheet

    body = record.value("SELECT body FROM sheet_bodies WHERE code = ?", code)
    if body is None:
        raise InputError(f"No sheet in this class has the code {code}.")
    return Sheet.model_validate_json(unpack(record, body))


def handouts(record: Record) -> list[Handout]:
    """Each that has sheets, in the order of the unit."""
    from ...assignments.catalog import UNIT

    rows = record.run(
        "SELECT handout, assignment, title, purpose, min(rowid) AS first FROM sheets GROUP BY handout ORDER BY first"
    )
    found = [Handout(row["handout"], row["assignment"], row["title"], row["purpose"]) for row in rows]
    return sorted(found, key=lambda each: UNIT.index(each.assignment) if each.assignment in UNIT else len(UNIT))


def issued_assignments(record: Record) -> list[str]:
    return list(dict.fromkeys(each.assignment for each in handouts(record)))


def find_handout(record: Record, name: str) -> Handout:
    """By its name in any letter case and spacing: "Day 2" is day2."""
    known = handouts(record)
    for spelling in (str, _squashed):
        for each in known:
            if spelling(each.name) == spelling(name):
                return each
    if not known:
        raise InputError(f"This class has no sheets yet. Make them with `handprop generate {name}`.")
    raise InputError(
        f"This class has no sheets for {name!r}. It has {', '.join(each.name for each in known)}; "
        "`handprop generate` makes others."
    )


def _squashed(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _issued(row: Row) -> IssuedSheet:
    return IssuedSheet(**{**dict(row), "questions": _slots(row["questions"])})


@lru_cache(maxsize=256)
def _slots(stored: str) -> tuple[Slot, ...]:
    return tuple(Slot(*each) for each in json.loads(stored))
