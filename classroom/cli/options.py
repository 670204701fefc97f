"""Options and arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

HERE = Path()

ClassFolder = Annotated[
    Path,
    typer.Option("--class", metavar="DIR", file_okay=False, show_default="this folder", help="The class folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
AssignmentName = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Such as day1. See `handprop list`.")]
StudentName = Annotated[str, typer.Argument(metavar="STUDENT", help="An id, email, username or name.")]
Comment = Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept in the history.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]
SandboxChoice = Annotated[
    Literal["native", "wasm"] | None,
    typer.Option(
        "--sandbox", case_sensitive=False, help="Where student code runs. By default, the first that works here."
    ),
]
