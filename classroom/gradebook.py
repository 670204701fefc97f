"""The class's marks as files: our own CSV and workbook, and the teacher's own export filled in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..engine.errors import InputError
from .judging import usual_questions
from .record import Record
from .record.sheets import find_handout, issued_assignments
from .record.students import leaver_ids, students
from .results import Result, results, unread_notes
from .school import gradebooks
from .school.spreadsheets import Cell, csv_bytes, xlsx_bytes
from .wording import listed, named

EXCUSED = "EX"


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    period: str
    has_left: bool = False


@dataclass(frozen=True)
class Gradebook:
    people: list[Person]  # the class, leavers with marks, and lettered copies that are nobody's yet
    results: dict[str, dict[str, Result]]  # by assignment, then by id

    @property
    def notes(self) -> list[str]:
        """What is not final, and what some scores leave out."""
        notes = []
        for assignment, found in self.results.items():
            shown = [each for each in found.values() if not each.excused]
            waiting = [each for each in shown if each.waiting]
            steps = {
                f"Not final, with answers to mark (handprop mark {assignment})": waiting,
                "Not final, with held work (handprop settle)": [each for each in shown if each.held],
                f"New answers since you marked by hand (handprop mark {assignment})": [
                    each for each in shown if each.replaced
                ],
            }
            said = [
                f"{what}: {listed(named(each.name, each.id) for each in who)}." for what, who in steps.items() if who
            ]
            notes += [f"{assignment}: {note}" for note in said + unread_notes(shown, assignment)]
        return notes


def read_gradebook(record: Record, names: Sequence[str] = ()) -> Gradebook:
    """For these assignments, or else for all. Practice is never in it."""
    with record.transaction(writing=False):
        assignments = [find_handout(record, name).assignment for name in names] or issued_assignments(record)
        if not assignments:
            raise InputError("This class has no sheets yet. Make some with `handprop generate day1`.")
        found = {name: {each.id: each for each in results(record, name)} for name in assignments}
        left, everyone = leaver_ids(record), students(record, leavers=True)
    listed_somewhere = {id: each for by_id in found.values() for id, each in by_id.items()}
    people = {
        each.id: Person(each.id, each.name, each.period, each.id in left)
        for each in everyone
        if each.id not in left or each.id in listed_somewhere
    }
    for id, result in listed_somewhere.items():
        people.setdefault(id, Person(id, result.name, result.period))
    return Gradebook(list(people.values()), found)


def summary_rows(book: Gradebook) -> list[list[Cell]]:
    """Headings, then a row for each student. Missing work is blank."""
    headings = [f"{name}{column}" for name in book.results for column in ("", " out of", " status")]
    rows: list[list[Cell]] = [["id", "name", "period", *headings]]
    for person in book.people:
        standings = (_standing(found.get(person.id), person) for found in book.results.values())
        rows.append([person.id, person.name, person.period, *(cell for cells in standings for cell in cells)])
    return rows


def _standing(result: Result | None, person: Person) -> list[Cell]:
    if result and result.excused:
        return [EXCUSED, None, "excused"]
    if result is None or not (result.handed_in or result.held):
        return [None, None, None]
    said = ["NOT FINAL"] * (not result.is_final) + result.remarks + ["left the class"] * person.has_left
    return [result.score, result.most, "; ".join(said)] if result.handed_in else [None, None, "; ".join(said)]


def gradebook_csv(book: Gradebook) -> bytes:
    return csv_bytes(summary_rows(book))


def gradebook_xlsx(book: Gradebook) -> bytes:
    """The summary, then a sheet for each assignment that has work, with a column for each question."""
    sheets = {"All marks": summary_rows(book)}
    for assignment, found in book.results.items():
        if any(each.handed_in for each in found.values()):
            sheets[assignment] = _question_rows(book.people, found)
    return xlsx_bytes(sheets, frozen_columns=2)


def _question_rows(people: list[Person], found: dict[str, Result]) -> list[list[Cell]]:
    in_use = {name for each in found.values() for name in each.marks}
    slots = [slot for slot in usual_questions([each.issued for each in found.values()]) if slot.name in in_use]
    headings = (f"{slot.number} {slot.name}" for slot in slots)
    rows: list[list[Cell]] = [["id", "name", "period", "score", "out of", "status", *headings]]
    for person in people:
        result = found.get(person.id)
        marks = result.marks if result and not result.excused else {}
        points: list[Cell] = [
            None if mark is None else "to mark" if mark.status == "needs-teacher" else mark.points
            for mark in (marks.get(slot.name) for slot in slots)
        ]
        rows.append([person.id, person.name, person.period, *_standing(result, person), *points])
    return rows


def fill_export(
    record: Record,
    book: Gradebook,
    content: bytes,
    file_name: str,
    columns: Mapping[str, str] | None = None,
    out_of: float | None = None,
) -> gradebooks.Filled:
    """The teacher's export with the final marks in it. Raises UnclearColumn where `columns` must say more."""
    marks = [
        gradebooks.Result(
            assignment,
            find_handout(record, assignment).title,
            {
                id: gradebooks.Score(each.score, each.most or 1, waiting=not each.is_final)
                for id, each in found.items()
                if (each.most or each.held) and not each.excused
            },
        )
        for assignment, found in book.results.items()
    ]
    filled = gradebooks.fill_gradebook(content, file_name, students(record, leavers=True), marks, columns or {}, out_of)
    for assignment, found in book.results.items():
        left_out = {
            "Excused from {}, so left as it was": [each for each in found.values() if each.excused],
            "Copies of {} that are nobody's yet (handprop assign CODE STUDENT)": [
                each for each in found.values() if each.issued.student is None
            ],
        }
        for what, who in left_out.items():
            if who:
                filled.notes.append(f"{what.format(assignment)}: {listed(named(each.name, each.id) for each in who)}.")
    return filled
