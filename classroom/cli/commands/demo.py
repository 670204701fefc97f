"""`handprop demo`."""

import shlex
from contextlib import closing, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from ..console import say, say_table
from ..options import SandboxChoice

_TRANSCRIPT = "demo-transcript.txt"


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="A new folder for the sample class.")],
    sandbox_kind: SandboxChoice = None,
) -> None:
    """Take a made-up class from roster to gradebook."""
    from ....generator.files import write_file
    from ....generator.pdf.pango import NoPango, has_pango
    from ...demo import demo_steps, what_to_open

    if (folder / _TRANSCRIPT).exists():
        say(f"The demo has already run in {folder}, and nothing was changed. For a fresh one, name a new folder.")
    else:
        transcript = []
        with closing(demo_steps(folder, sandbox_kind)) as steps:
            for step in steps:
                arguments = [*map(str, step.command), "--class", str(folder)]
                typed, output = f"$ handprop {shlex.join(arguments)}", StringIO()
                if step.story:
                    say(f"\n{step.story}\n  {typed}")
                with redirect_stdout(output), redirect_stderr(StringIO()):
                    context.find_root().command.main(arguments, "handprop", standalone_mode=False)
                if step.shows_output:
                    say(indent(output.getvalue().rstrip(), "    "))
                transcript.append(f"{typed}\n{output.getvalue()}")
        write_file(folder / _TRANSCRIPT, "\n".join(transcript).encode())
    say()
    say_table(("Open", "To see"), [*what_to_open(folder).items(), (folder / _TRANSCRIPT, "all that each command said")])
    say(f"\nOr look around in your browser: handprop serve --class {shlex.quote(str(folder))}")
    if not has_pango():
        say(f"\nNo PDFs were made. {NoPango()} Then run the demo in a new folder.")
