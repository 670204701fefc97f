"""`handprop students`, `accommodate` and `remove-student`."""

import sys
from typing import Annotated, get_args

import typer

from ....engine.errors import InputError
from ...wording import counted, listed
from ..console import progress_bar, say, say_table
from ..options import HERE, ClassFolder, StudentName


def register(app: typer.Typer) -> None:
    app.command("students")(list_students)
    app.command()(accommodate)
    app.command()(remove_student)


def list_students(folder: ClassFolder = HERE) -> None:
    """List the class."""
    from ...record import open_record
    from ...record.students import leaver_ids, students

    with open_record(folder) as record:
        everyone, left = students(record, leavers=True), leaver_ids(record)
    rows = [
        (
            each.id,
            each.name,
            each.period,
            each.email,
            "left" if each.id in left else ", ".join(sorted(each.accommodations)),
        )
        for each in everyone
    ]
    say_table(("Id", "Name", "Period", "Email", "Notes"), rows)
    say(f"\n{counted(len(everyone) - len(left), 'student')}.")


def accommodate(
    student: StudentName,
    accommodations: Annotated[
        list[str],
        typer.Argument(
            metavar="ACCOMMODATION...",
            help="large-print, extra-space, fewer-problems, gentler-numbers, frames, extension; or none.",
        ),
    ],
    folder: ClassFolder = HERE,
) -> None:
    """Set a student's accommodations, in place of those they had."""
    from ....assignments.sheet import Accommodation
    from ...enrolling import set_accommodations
    from ...record import open_record
    from ...record.sheets import issued_sheets
    from ...school.accommodations import read_accommodations

    chosen, unknown = read_accommodations(", ".join(accommodations))
    if unknown:
        raise InputError(
            f"“{unknown[0]}” is no accommodation. Choose from {', '.join(get_args(Accommodation))}, or none."
        )
    with open_record(folder) as record:
        changed = set_accommodations(record, student, chosen)
        issued = dict.fromkeys(each.assignment for each in issued_sheets(record, student=changed.id))
    say(f"{changed.label}: {', '.join(sorted(chosen)) or 'no accommodations'}.")
    if issued:
        say(
            f"Their sheets for {listed(issued)} stay as they were issued. "
            f'For a new one: handprop retake {next(iter(issued))} "{changed.id}"'
        )


def remove_student(
    student: StudentName,
    keep_marks: Annotated[
        bool, typer.Option("--keep-marks", help="They have only left: erase nothing, and make them no more sheets.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    folder: ClassFolder = HERE,
) -> None:
    """Erase a student and all their work, for good."""
    from ...erasing import erase_student
    from ...record import open_record
    from ...record.students import find_student, set_left

    with open_record(folder) as record:
        found = find_student(record, student)
        if keep_marks:
            set_left(record, found.id, True)
            say(f"{found.label} has left the class. Their marks are kept.")
            return
        if not yes:
            warning = f"This erases {found.label} and all their work, from the record and its backups, for good."
            if not sys.stdin.isatty():
                raise InputError(f"{warning} To go on, add --yes. If they have only left, add --keep-marks.")
            typer.confirm(f"{warning} Go on?", abort=True)
        with progress_bar() as progress:
            notes = erase_student(record, found, progress)
    say(f"Erased {found.label} and all their work.")
    for note in notes:
        say(note)
