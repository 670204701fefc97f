"""The teacher's say on whose work is whose: held work, lettered copies, and tries that should not count."""

from dataclasses import dataclass
from pathlib import PurePath
from random import SystemRandom
from typing import Literal

from ..assignments.codes import new_code, read_code
from ..engine.errors import InputError
from ..grader.marking import mark_sheets
from ..grader.notebook import parse_notebook
from ..grader.sandbox import Sandbox
from .intake.notebooks import Job, read_notebooks
from .intake.outcome import Intake
from .intake.ownership import Owners
from .people import Student
from .progress import unseen_progress
from .record import Record
from .record.history import log
from .record.locks import turn_at
from .record.sheets import (
    Handout,
    IssuedSheet,
    add_sheet,
    codes_in_use,
    find_handout,
    issued_sheet,
    load_sheet,
    sheets_of,
)
from .record.students import find_student
from .record.submissions import Held, HeldState, content_of, finish, held_work, hold, received
from .record.tries import Try, answers_in_order, store_marks
from .results import Result, result_for, sheet_results
from .scoring import add_tries, new_try
from .wording import counted

# "owner": it counts for the student whose code it bears. "sender": it counts for the one who sent it.
Ruling = Literal["owner", "sender", "discard"]


@dataclass(frozen=True)
class Settled:
    code: str | None  # the sheet that the work now counts on
    notes: list[str]


def find_held(record: Record, id: int) -> Held:
    """Work that waits, or that was set aside and so can still be counted."""
    for held in held_work(record) + held_work(record, state="set aside"):
        if held.id == id:
            return held
    raise InputError(f"No work is held as number {id}. `handprop settle` lists what is.")


def settle(
    record: Record, id: int, ruling: Ruling, sandbox: Sandbox, *, student: str | None = None, code: str | None = None
) -> Settled:
    """Count held work for someone, or for nobody.

    `student` says who really sent it, and `code` which sheet it really answers. Work that a student did on a
    classmate's sheet is marked against the numbers that they worked from.
    """
    with turn_at("reading", record.folder):
        held = find_held(record, id)
        owners = Owners(record, find_handout(record, held.handout))
        issued = _sheet(owners, code or held.work.code)
        if ruling == "discard":
            with record.transaction():
                _close(record, held, issued, "set aside")
            return Settled(None, [])
        if ruling == "sender":
            with record.transaction():
                issued = _sheet_for(owners, issued, _sender(owners, held, student))
        work, intake = _work_on(record, held, issued, sandbox)

        def close() -> None:
            _close(record, held, issued, "counted")
            for submission in intake.read_again:
                finish(record, submission, [], read_again=True)

        notes = add_tries(record, [work], also=close)
    return Settled(issued.code, notes + intake.sandbox_notes(sandbox, held.handout))


def assign_copy(record: Record, code: str, who: str) -> Result:
    """Say whose a lettered copy is."""
    with turn_at("reading", record.folder), record.transaction():
        issued = issued_sheet(record, read_code(code) or code)
        if issued is None or issued.kind != "lettered":
            raise InputError(
                f"{code} is not the code of a lettered copy in this class. Every other sheet has its student."
            )
        student = _student_called(Owners(record, find_handout(record, issued.handout)), who)
        record.run("UPDATE sheets SET student = ? WHERE code = ?", student.id, issued.code)
        log(record, issued.assignment, f"Given the lettered copy {issued.code}.", code=issued.code)
    return result_for(record, issued.code)


def withdraw_try(record: Record, code: str, number: int) -> int:
    """Set a sheet's try aside, however often its file is graded again. The oldest is number 1.

    Returns the number by which `settle` can count it again, on this sheet or another.
    """
    with turn_at("reading", record.folder), turn_at("marking", record.folder):
        result = result_for(record, code)
        if not 1 <= number <= len(result.tries):
            raise InputError(f"Sheet {code} has {counted(len(result.tries), 'try', 'tries')}, so no try {number}.")
        return _withdraw(record, [(result, [result.tries[number - 1]])])[0]


def withdraw_file(record: Record, handout: str, name: str) -> list[int]:
    """Set aside every try that came from this file, zip or folder. Returns their numbers for `settle`."""
    wanted = f"/{PurePath(name).as_posix()}/"
    with turn_at("reading", record.folder), turn_at("marking", record.folder):
        files = {id for id, path in record.run("SELECT id, name FROM submissions") if wanted in f"/{path}/"}
        every = sheet_results(record, sheets_of(record, find_handout(record, handout)))
        chosen = [
            (each, tries) for each in every if (tries := [work for work in each.tries if work.submission in files])
        ]
        if not chosen:
            raise InputError(
                f"No try at {handout} came from {name}. `handprop marks {handout} STUDENT` says where each came from."
            )
        return _withdraw(record, chosen)


def _withdraw(record: Record, chosen: list[tuple[Result, list[Try]]]) -> list[int]:
    rest = [(result, kept) for result, gone in chosen if (kept := [each for each in result.tries if each not in gone])]
    marked = mark_sheets([(result.sheet, answers_in_order(kept)) for result, kept in rest])
    ids = []
    with record.transaction():
        for result, gone in chosen:
            code, issued = result.code, result.issued
            record.run("DELETE FROM marks WHERE code = ?", code)
            for each in gone:
                record.run("DELETE FROM tries WHERE id = ?", each.id)
                ids.append(hold(record, Held(each, issued.handout, f"You withdrew it from {code}."), "set aside"))
                what = f"Withdrew try {result.tries.index(each) + 1} at {code}, as held work {ids[-1]}."
                log(record, issued.assignment, what, code=code)
        for (result, _), marks in zip(rest, marked, strict=True):
            store_marks(record, result.code, marks)
    return ids


def _sheet(owners: Owners, typed: str) -> IssuedSheet:
    code = read_code(typed)
    if code is None:
        raise InputError(f"{typed} is not a valid sheet code. Check it against the sheet.")
    if code not in owners.sheets:
        raise owners.unknown(code)
    return owners.sheets[code]


def _student_called(owners: Owners, who: str) -> Student:
    return owners.student_called(who) or find_student(owners.record, who)


def _sender(owners: Owners, held: Held, student: str | None) -> Student:
    if who := student or held.sender or held.written_name:
        return _student_called(owners, who)
    raise InputError(f"We cannot tell who sent {held.work.origin}. Name them with --student.")


def _sheet_for(owners: Owners, issued: IssuedSheet, student: Student) -> IssuedSheet:
    """The student's sheet with these numbers, made if they have none."""
    record = owners.record
    if issued.student == student.id:
        return issued
    code = record.value("SELECT code FROM sheets WHERE student = ? AND borrowed_from = ?", student.id, issued.code)
    if code is None:
        in_use = codes_in_use(record)
        while (code := new_code(SystemRandom())) in in_use:
            pass
        sheet = load_sheet(record, issued.code).model_copy(update={"code": code})
        handout = Handout(issued.handout, issued.assignment, issued.title, issued.purpose)
        add_sheet(
            record, sheet, handout, "practice" if issued.kind == "practice" else "borrowed", student.id, issued.code
        )
    borrowed = issued_sheet(record, code)
    assert borrowed
    return borrowed


def _work_on(record: Record, held: Held, issued: IssuedSheet, sandbox: Sandbox) -> tuple[Try, Intake]:
    intake = Intake()
    if held.work.source != "notebook":
        fitted = new_try(record, issued.code, held.work.answers, held.work.source)
        unseen = held.work.unseen if held.work.source == "form" else fitted.unseen
        changes = {"code": fitted.code, "answers": fitted.answers, "unseen": unseen}
        return held.work.model_copy(update=changes), intake
    (file,) = received(record, held.work.submission)
    notebook = parse_notebook(content_of(record, file.id) or b"")
    read_notebooks(record, [Job(file, notebook, issued.code)], sandbox, unseen_progress, intake)
    return intake.offered_for(issued.code)[0], intake


def _close(record: Record, held: Held, issued: IssuedSheet, state: HeldState) -> None:
    record.run("UPDATE held SET state = ? WHERE id = ?", state, held.id)
    log(record, issued.assignment, f"Held work {held.id} is {state} on {issued.code}.", code=issued.code)
