"""`handprop doctor`."""

import typer

from ..console import say, warn
from ..options import SandboxChoice


def register(app: typer.Typer) -> None:
    @app.command()
    def doctor(sandbox: SandboxChoice = None) -> None:
        """Check printing, fonts and the sandbox, with mends."""
        from ...doctor import examine

        is_broken = False
        for finding in examine(sandbox, warn):
            say(f"{finding.topic:<9} {finding.state:<7} {finding.text}")
            is_broken |= finding.state == "broken"
        if is_broken:
            raise typer.Exit(1)
