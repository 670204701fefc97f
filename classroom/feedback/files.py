"""Feedback as PDFs.

feedback/period-1.pdf      feedback/students/ID.pdf      teacher/feedback-preview/period-1.pdf
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from ...engine.errors import InputError
from ...generator.files import distinct_stems, period_stem
from ...generator.helpers import make_all
from ...generator.jobs import Job, Workshop
from ...generator.pdf import Part
from ...templates import period_name
from ..progress import Progress, unseen_progress
from ..record import Record
from ..record.decisions import is_released
from ..record.locks import turn_at
from ..record.sheets import Handout, find_handout
from ..results import Result, results
from ..wording import counted, listed, named
from .page import feedback_part
from .view import feedback_for


@dataclass(frozen=True)
class WrittenFeedback:
    students: int
    periods: list[Path]
    each_in: Path | None  # the folder with a file for each student
    notes: list[str]


def may_see_feedback(record: Record, handout: Handout) -> bool:
    return handout.is_practice or is_released(record, handout.assignment)


def write_feedback(
    record: Record, name: str, progress: Progress = unseen_progress, *, preview: bool = False, each: bool = True
) -> WrittenFeedback:
    """For all who have handed in. A `preview` goes among the teacher's files, and needs no release."""
    with turn_at("printing", record.folder):
        handout = find_handout(record, name)
        if not preview and not may_see_feedback(record, handout):
            raise InputError(
                f"Feedback on {handout.assignment} is held back until you release it: handprop release "
                f"{handout.assignment}. To read it yourself first: handprop feedback {handout.name} --preview"
            )
        found = [result for result in results(record, handout.name) if result.handed_in and not result.excused]
        if not found:
            raise InputError(f"There is no marked work for {handout.name}. Run `handprop grade {handout.name} FILES`.")
        notes = list(_notes(found, handout))
        paper = record.setting("paper", "letter")
        # A result keeps the sheet that it reads, so each is read through a copy that is then let go.
        parts = [feedback_part(feedback_for(replace(result)), paper, record.folder) for result in found]
        periods = list(_period_jobs(found, parts, handout))
        each = each and not preview
        jobs = [*periods, *(_student_jobs(found, parts, handout) if each else ())]

        folder = record.folder / handout.name / ("teacher/feedback-preview" if preview else "feedback")
        # An old file that is left behind would look like today's marks.
        for old in {*folder.glob("*.pdf"), *folder.glob("students/*.pdf")} - {folder / job.file for job in jobs}:
            try:
                old.unlink()
            except PermissionError:
                notes.append(f"{old} is out of date, but is open in another program. Close it, and delete it.")
        stage, done, total = "Printing feedback", 0, sum(len(job.parts) for job in jobs)
        progress(stage, done, total)
        saved = {}
        with closing(make_all(jobs, Workshop(paper, record.folder))) as finished:
            for job, made in finished:
                saved[job.file] = made.save(folder / job.file)
                notes += made.notes
                progress(stage, done := done + len(job.parts), total)
    files = [saved[job.file] for job in periods]
    return WrittenFeedback(len(found), files, folder / "students" if each else None, list(dict.fromkeys(notes)))


def _period_jobs(found: list[Result], parts: list[Part], handout: Handout) -> Iterator[Job]:
    periods: dict[str, list[Part]] = defaultdict(list)
    for result, part in zip(found, parts, strict=True):
        # Printed on both sides, nobody's marks may land on the back of a classmate's.
        periods[result.period].append(replace(part, bookmark=result.name or result.code, two_sided=True))
    stems = distinct_stems(period_stem(period, without="feedback") for period in periods)
    for stem, (period, pages) in zip(stems, periods.items(), strict=True):
        title = ", ".join(filter(None, (f"Feedback on {handout.title}", period_name(period))))
        yield Job("parts", PurePosixPath(f"{stem}.pdf"), parts=pages, title=title)


def _student_jobs(found: list[Result], parts: list[Part], handout: Handout) -> Iterator[Job]:
    for stem, part in zip(distinct_stems(result.id for result in found), parts, strict=True):
        yield Job("parts", PurePosixPath("students", f"{stem}.pdf"), parts=[part], title=f"Feedback on {handout.title}")


def _notes(found: list[Result], handout: Handout) -> Iterator[str]:
    if waiting := sum(bool(result.waiting) for result in found):
        yield (
            f"Answers still wait for you on {counted(waiting, 'sheet')}, and the feedback says so. "
            f"See them with `handprop mark {handout.name}`."
        )
    if held := [named(result.name, result.id) for result in found if result.held]:
        yield f"Work that is held for you could change the marks of {listed(held)}. See `handprop settle`."
