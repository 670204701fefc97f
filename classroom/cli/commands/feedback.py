"""`handprop feedback`: a page for each student."""

from typing import Annotated

import typer

from ...wording import counted
from ..console import progress_bar, say
from ..options import HERE, AssignmentName, ClassFolder


def register(app: typer.Typer) -> None:
    app.command()(feedback)


def feedback(
    assignment: AssignmentName,
    preview: Annotated[
        bool, typer.Option("--preview", help="Put it among your own files, to read before you release it.")
    ] = False,
    print_only: Annotated[
        bool, typer.Option("--print-only", help="Make the PDF for each period, but no file for each student.")
    ] = False,
    folder: ClassFolder = HERE,
) -> None:
    """Write each student's feedback, to print or to send back."""
    from ...feedback import write_feedback
    from ...record import open_record

    with open_record(folder) as record, progress_bar() as progress:
        written = write_feedback(record, assignment, progress, preview=preview, each=not print_only)
    say(f"Feedback for {counted(written.students, 'student')}, to {'read' if preview else 'print'}:")
    for path in written.periods:
        say(f"  {path}")
    if written.each_in:
        say(f"A file for each student, to send back:\n  {written.each_in}")
    for note in written.notes:
        say(note)
