"""Options and arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

HERE = Path()

ClassFolder = Annotated[
    Path,
    typer.Option("--class", metavar="DIR", file_okay=False, show_default="this folder", help="The class folder."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
AssignmentName = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="Such as day1. See `handprop list`.")]
