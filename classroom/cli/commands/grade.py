"""`handprop grade`, and `marks`, which shows the same again."""

from pathlib import Path
from typing import Annotated

import typer

from ....engine.errors import InputError
from ...wording import counted
from ..console import progress_bar, say, say_json, warn
from ..options import HERE, AsJson, AssignmentName, ClassFolder, SandboxChoice


def register(app: typer.Typer) -> None:
    app.command()(grade)
    app.command()(marks)


def grade(
    assignment: AssignmentName,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH...", exists=True, readable=False, help="Notebooks, answer tables, scans, zips or folders."
        ),
    ] = None,
    as_json: AsJson = False,
    sandbox_kind: SandboxChoice = None,
    again: Annotated[
        bool,
        typer.Option(
            "--again", help="Read files again even if they have not changed. With no PATH: all that are kept."
        ),
    ] = False,
    folder: ClassFolder = HERE,
) -> None:
    """Mark what students handed in."""
    from ....grader.sandbox import Sandbox
    from ... import grading
    from ...own_files import without_outputs
    from ...record import open_record
    from ...record.sheets import find_handout
    from ...results import results
    from ...school.downloads import find_submissions
    from ..showing import marks_json, show_class

    if not (paths or again):
        raise InputError(
            f"Name what was handed in: handprop grade {assignment} PATH. To see marks: handprop marks {assignment}"
        )
    with open_record(folder) as record:
        handout = find_handout(record, assignment)
        with Sandbox(sandbox_kind, on_note=warn) as sandbox, progress_bar() as progress:
            if paths:
                files = find_submissions(without_outputs(record, paths, warn))
                graded = grading.grade(record, handout.name, files, sandbox, progress, again=again)
            else:
                graded = grading.regrade(record, handout.name, sandbox, progress)
        found = results(record, handout.name)
        if as_json:
            for note in graded.notes:
                warn(note)
            say_json(marks_json(found, graded.problems))
            return
        show_class(record, found, handout)
    unchanged = f", and skipped {graded.unchanged:,} that had not changed" if graded.unchanged else ""
    say(f"Read {counted(graded.read, 'file')}{unchanged}.")
    for note in graded.notes:
        say(note)
    if graded.problems:
        say(f"\n{counted(len(graded.problems), 'problem')}:")
        for problem in graded.problems:
            say(f"  {problem.file}: {problem.reason}")


def marks(
    assignment: AssignmentName,
    student: Annotated[
        str | None, typer.Argument(metavar="STUDENT", help="A student or a sheet code, for every answer and try.")
    ] = None,
    as_json: AsJson = False,
    folder: ClassFolder = HERE,
) -> None:
    """Show the class's marks, or one student's."""
    from ...grading import held_problems
    from ...judging import find_sheet
    from ...record import open_record
    from ...record.sheets import find_handout
    from ...results import results
    from ..showing import marks_json, show_class, show_sheet

    with open_record(folder) as record:
        handout = find_handout(record, assignment)
        found = [find_sheet(record, handout.name, student)] if student else results(record, handout.name)
        if as_json:
            say_json(marks_json(found, held_problems(record, handout.assignment)))
        elif student:
            show_sheet(found[0])
        else:
            show_class(record, found, handout)
