"""`handprop init`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....engine.errors import InputError
from ...wording import counted, listed
from ..console import choose, say, say_table
from ..options import HERE, ClassFolder

if TYPE_CHECKING:
    from ...enrolling import Enrolled
    from ...school.enrolment import Doubt
    from ...school.rosters import Roster


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(
    roster: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            exists=True,
            dir_okay=False,
            allow_dash=True,
            help="A CSV, TSV or XLSX roster, or a list of names. Give - to paste one.",
        ),
    ],
    period: Annotated[str, typer.Option(metavar="TEXT", help="The period of the rows that give none.")] = "",
    same: Annotated[
        list[str] | None, typer.Option(metavar="ROW=ID", help="A row in doubt is this known student.")
    ] = None,
    new: Annotated[list[int] | None, typer.Option(metavar="ROW", help="A row in doubt is a new student.")] = None,
    remove_missing: Annotated[
        bool, typer.Option("--remove-missing", help="Students not on this roster have left. Their marks are kept.")
    ] = False,
    folder: ClassFolder = HERE,
) -> None:
    """Make the class from a roster, or bring it up to date."""
    from ...enrolling import enrol
    from ...school.limits import MOST_TABLE_BYTES
    from ...school.rosters import read_roster
    from ...school.tables import read_file

    decided: dict[int, str | None] = {**dict.fromkeys(new or ()), **dict(map(_row_and_id, same or ()))}
    is_pasted = str(roster) == "-"
    content = sys.stdin.buffer.read(MOST_TABLE_BYTES + 1) if is_pasted else read_file(roster)
    read = read_roster(content, "The pasted roster" if is_pasted else str(roster), period)
    if unknown := decided.keys() - {entry.row for entry in read.entries}:
        raise InputError(f"{read.file_name} has no student in row {min(unknown)}. Check --same and --new.")
    enrolled = enrol(folder, read, decided, remove_missing=remove_missing, ask=_ask if sys.stdin.isatty() else None)
    _report(read, enrolled, folder)


def _row_and_id(typed: str) -> tuple[int, str]:
    row, _, id = typed.partition("=")
    if not (row.strip().isdecimal() and id.strip()):
        raise InputError(f"--same {typed} needs a row and a student's id, such as --same 4=007123.")
    return int(row), id.strip()


def _ask(doubt: Doubt) -> str | None:
    say(f"Row {doubt.row}, {doubt.name}: {doubt.reason}. Who is it?")
    ids = [*(student.id for student in doubt.candidates), None]
    return ids[choose([*(f"{student.label} {student.period}" for student in doubt.candidates), "a new student"])]


def _report(roster: Roster, enrolled: Enrolled, folder: Path) -> None:
    enrolment = enrolled.enrolment
    groups = {"added": enrolment.added, "updated": enrolment.updated, "unchanged": enrolment.unchanged}
    rows = [(each.id, each.name, each.period, change) for change, group in groups.items() for each in group]
    if rows:
        say_table(("Id", "Name", "Period", ""), rows)
        say()
    system = f" ({roster.system})" if roster.system else ""
    changes = ", ".join(f"{len(group):,} {change}" for change, group in groups.items() if group)
    say(f"Read {counted(len(roster.entries), 'student')} from {roster.file_name}{system}: {changes or 'none applied'}.")
    for skipped in roster.skipped:
        say(f"Skipped row {skipped.row} ({skipped.text}): {skipped.reason}")
    for note in roster.notes:
        say(note)
    if enrolled.returned:
        say(f"Back in the class: {listed(each.label for each in enrolled.returned)}.")
    if enrolled.left:
        say(f"Left the class, with their marks kept: {listed((each.label for each in enrolled.left), most=200)}.")
    if enrolled.absent:
        say(
            f"Not on this roster, and still in the class: {listed((each.label for each in enrolled.absent), most=5)}. "
            "If they have left, add --remove-missing."
        )
    for doubt in enrolment.doubts:
        choices = " or ".join(f'--same "{doubt.row}={each.id}" if it is {each.label}' for each in doubt.candidates[:4])
        say(
            f"Row {doubt.row}, {doubt.name}, was left out: {doubt.reason}. "
            f"Run this again with {choices}, or --new {doubt.row} if it is someone else."
        )
    if enrolled.is_new_class:
        say(f"Made the class in {folder.resolve()}. Next: handprop generate day1")
