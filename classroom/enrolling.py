"""Making a class from a roster, and keeping its students up to date."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..assignments.sheet import Accommodation
from .people import Student
from .record import Record, create_record, has_record, open_record
from .record.students import find_student, leaver_ids, set_left, store_student, students
from .school.enrolment import Doubt, Enrolment, merge_roster
from .school.rosters import Roster


@dataclass(frozen=True)
class Enrolled:
    is_new_class: bool
    enrolment: Enrolment  # rows in `enrolment.doubts` were not applied
    returned: list[Student]  # had left, and are on this roster
    absent: list[Student]  # still in the class, but not on this roster
    left: list[Student]


def enrol(
    folder: Path,
    roster: Roster,
    decided: Mapping[int, str | None] | None = None,
    *,
    remove_missing: bool = False,
    ask: Callable[[Doubt], str | None] | None = None,
) -> Enrolled:
    """Make the class if there is none, and add and update its students.

    `decided` settles doubts: for a row, the id of the student it is, or None for a new one. `ask` is asked about
    the rest. With `remove_missing`, those who are not on this roster are taken to have left.
    """
    decided = dict(decided or {})
    is_new_class = not has_record(folder)
    if is_new_class:
        merge_roster([], roster, decided)  # a refusal must come before anything is made
    elif ask:
        with open_record(folder) as record:
            known = students(record, leavers=True)
        while doubts := merge_roster(known, roster, decided).doubts:
            decided[doubts[0].row] = ask(doubts[0])
    with create_record(folder) as record, record.transaction():
        leavers = leaver_ids(record)
        enrolment = merge_roster(students(record, leavers=True), roster, decided)
        for student in (*enrolment.added, *enrolment.updated):
            store_student(record, student)
        returned = [student for student in (*enrolment.updated, *enrolment.unchanged) if student.id in leavers]
        missing = [student for student in enrolment.absent if student.id not in leavers]
        for student in returned:
            set_left(record, student.id, False)
        for student in missing if remove_missing else ():
            set_left(record, student.id, True)
        record.set_setting("has_roster", True)
    absent, left = ([], missing) if remove_missing else (missing, [])
    return Enrolled(is_new_class, enrolment, returned, absent, left)


def set_accommodations(record: Record, who: str, accommodations: Collection[Accommodation]) -> Student:
    """These apply to the student's sheets from now on. A sheet already issued stays as it is."""
    with record.transaction():
        student = find_student(record, who).model_copy(update={"accommodations": frozenset(accommodations)})
        store_student(record, student)
    return student
