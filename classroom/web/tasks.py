"""What the teacher's pages ask of a worker. Each imports its own part, so the app's process stays small."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..wording import counted, named
from .jobs import Outcome
from .worker import Desk

if TYPE_CHECKING:
    from ..exporting.targets import Target
    from ..issuing import Choices, Issued
    from ..settling import Ruling


def generate(desk: Desk, name: str, choices: Choices) -> Outcome:
    from .. import issuing

    (issued,) = issuing.generate(desk.folder, [name], choices, desk.progress)
    return _issued(issued)


def second_go(desk: Desk, kind: str, handout: str, who: Sequence[str]) -> Outcome:
    from .. import issuing

    with desk.record() as record:
        deal = issuing.retake if kind == "retake" else issuing.practice
        issued = deal(record, handout, who, issuing.Choices(), desk.progress)
    return _issued(issued)


def _issued(issued: Issued) -> Outcome:
    summary = f"Made {counted(issued.new, 'new sheet')}." if issued.new else "The files are up to date."
    return Outcome(summary, issued.notes, files=issued.late[:10], then=issued.handout)


def grade(desk: Desk, handout: str, uploads: Path) -> Outcome:
    from .. import grading
    from ..scans.review import has_scans, review
    from ..school.downloads import find_submissions

    def short(name: str) -> str:
        return name.removeprefix(f"{uploads.as_posix()}/")

    files = (replace(file, name=short(file.name)) for file in find_submissions([uploads]))
    with desk.record() as record:
        graded = grading.grade(record, handout, files, desk.sandbox, desk.progress)
        scans = review(record, handout) if has_scans(record, handout) else None
    unchanged = f", and skipped {graded.unchanged:,} that had not changed" if graded.unchanged else ""
    # The Scans tab shows these as pictures, where the command line can only name files.
    pictured = scans.problems if scans else []
    problems = [f"{each.file}: {each.reason}" for each in graded.problems if each not in pictured]
    if scans and scans.tasks:
        pages = f" {counted(len(pictured), 'page is', 'pages are')} missing or not placed." * bool(pictured)
        problems.append(f"{scans.summary}{pages} See the Scans tab.")
    notes = [note for note in graded.notes if not (scans and scans.tasks and scans.summary in note)]
    return Outcome(f"Read {counted(graded.read, 'file')}{unchanged}.", notes, problems)


def settle(desk: Desk, id: int, ruling: Ruling, student: str | None) -> Outcome:
    from .. import settling
    from ..results import result_for

    with desk.record() as record:
        settled = settling.settle(record, id, ruling, desk.sandbox, student=student)
        if settled.code is None:
            return Outcome("That work counts for nobody.")
        result = result_for(record, settled.code)
    return Outcome(f"{named(result.name, result.id)} now has {result.score} of {result.most}.", settled.notes)


def feedback(desk: Desk, handout: str) -> Outcome:
    from ..feedback import may_see_feedback, write_feedback
    from ..record.sheets import find_handout

    with desk.record() as record:
        preview = not may_see_feedback(record, find_handout(record, handout))
        written = write_feedback(record, handout, desk.progress, preview=preview)
    use = "for you to read. It is not released yet" if preview else "to print or send back"
    files = [*written.periods, *filter(None, [written.each_in])]
    return Outcome(f"Feedback for {counted(written.students, 'student')}, {use}.", written.notes, files=files)


def report(desk: Desk, handout: str, period: str) -> Outcome:
    from ..report import report_for, write_report

    with desk.record() as record:
        path, notes = write_report(record, report_for(record, handout, period))
    return Outcome("The report is ready. It is for you alone.", notes, files=[path])


def export(desk: Desk, handout: str, target: Target) -> Outcome:
    from ..exporting import operation

    with desk.record() as record:
        exported = operation.export(record, handout, target, desk.progress)
    summary = f"The {target.title()} export is ready. It holds answers, so keep it from students."
    return Outcome(summary, exported.notes, files=[exported.path])


def erase(desk: Desk, id: str) -> Outcome:
    from ..erasing import erase_student
    from ..record.students import find_student

    with desk.record() as record:
        return Outcome(
            "Erased the student and all their work.", erase_student(record, find_student(record, id), desk.progress)
        )


def withdraw(desk: Desk, code: str, number: int) -> Outcome:
    from ..settling import withdraw_try

    with desk.record() as record:
        withdraw_try(record, code, number)
    return Outcome("That try no longer counts. It is set aside in the To mark tab, where you can count it again.")


def assign(desk: Desk, code: str, who: str) -> Outcome:
    from ..settling import assign_copy

    with desk.record() as record:
        result = assign_copy(record, code, who)
    return Outcome(f"This copy is now that of {named(result.name, result.id)}.")
