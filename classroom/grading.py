"""Grading what was handed in. Files are saved first and marked second, so a run that is cut short can be finished."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from ..grader.sandbox import Sandbox
from .progress import Progress, unseen_progress
from .receiving import Problem, problems_of, receive
from .record import Record
from .record.locks import turn_at
from .record.sheets import find_handout
from .record.submissions import held_work, read_again, received
from .school.downloads import Refused, Submission

if TYPE_CHECKING:
    from .scans.piles import Pile


@dataclass
class Graded:
    """What happened to the files. The marks themselves are in `results`."""

    read: int = 0
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)  # with all of the assignment's held work
    notes: list[str] = field(default_factory=list)


def grade(
    record: Record,
    handout: str,
    files: Iterable[Submission | Refused],
    sandbox: Sandbox,
    progress: Progress = unseen_progress,
    *,
    again: bool = False,
) -> Graded:
    """Mark what `find_submissions` found. With `again`, files that have not changed are read again too.

    Notebooks that lacked a sandbox are tried again, whether or not they are among the files.
    """
    found, graded = find_handout(record, handout), Graded()

    @cache
    def pile() -> "Pile":
        from .scans.piles import Pile  # slow to import, and most classes scan nothing

        return Pile(record, found, progress, again)

    def notebooks_and_tables() -> Iterator[Submission]:
        for file in files:
            if isinstance(file, Refused):
                graded.problems.append(Problem(file.name, file.reason))
            elif file.kind == "scan":
                pile().add(file)
            else:
                yield file

    receipt = receive(record, found.name, notebooks_and_tables(), again=again)
    receipt.new += read_again(record, found.name, everything=False)
    graded.read, graded.unchanged = len(set(receipt.new)), len(receipt.unchanged)
    graded.notes += mark_received(record, sandbox, progress)
    graded.problems += problems_of(record, receipt.new)
    if pile.cache_info().currsize or record.value("SELECT 1 FROM scan_pages LIMIT 1"):
        scans = pile()
        scans.finish()
        graded.read += scans.read
        graded.unchanged += scans.unchanged
        graded.notes += scans.notes
        graded.problems += scans.problems
    graded.problems += held_problems(record, found.assignment)
    return graded


def regrade(record: Record, handout: str, sandbox: Sandbox, progress: Progress = unseen_progress) -> Graded:
    """Read everything that was handed in again, from the copies that the class keeps."""
    from .scans.keeping import kept_scans

    name = find_handout(record, handout).name
    kept = read_again(record, name, everything=True)
    graded = grade(record, name, kept_scans(record, name), sandbox, progress, again=True)
    graded.read += len(kept)
    graded.problems += problems_of(record, kept)
    return graded


def held_problems(record: Record, assignment: str) -> list[Problem]:
    return [
        Problem(held.work.origin, f"Held for you: {held.reason} See `handprop settle {held.id}`.")
        for held in held_work(record, assignment)
    ]


def mark_received(record: Record, sandbox: Sandbox, progress: Progress = unseen_progress) -> list[str]:
    """Mark all that `receive` has saved, and return notes for the teacher. Callers at the same time share the work."""
    if not received(record):
        return []
    from .intake.rounds import mark_files  # slow to import, and a regrade with nothing new does not need it

    notes = []
    with turn_at("reading", record.folder, progress):
        waiting = received(record)
        for handout in dict.fromkeys(file.handout for file in waiting):
            notes += mark_files(
                record, handout, [file for file in waiting if file.handout == handout], sandbox, progress
            )
    return notes
