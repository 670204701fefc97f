"""`handprop export`."""

from typing import Annotated

import typer

from ...exporting.targets import USUAL_VERSIONS, Target
from ..console import progress_bar, say
from ..options import HERE, AssignmentName, ClassFolder


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    assignment: AssignmentName,
    target: Annotated[Target, typer.Option("--to", case_sensitive=False, help="The system that will run it.")],
    versions: Annotated[
        int | None, typer.Option(metavar="N", help=f"Of each question in a quiz. By default, {USUAL_VERSIONS}.")
    ] = None,
    show_results: Annotated[
        bool | None,
        typer.Option(
            "--show-results/--hide-results",
            show_default=False,
            help="Whether students see results at once. By default they do, but for an assessment.",
        ),
    ] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Write a Moodle or Canvas quiz, or a Gradescope autograder."""
    from ...exporting import operation
    from ...record import open_record

    with open_record(folder) as record, progress_bar() as progress:
        exported = operation.export(record, assignment, target, progress, versions=versions, show_results=show_results)
    say(f"Wrote {exported.path}. It holds answers, so keep it from students.")
    for note in exported.notes:
        say(note)
