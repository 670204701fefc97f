"""`handprop solve`."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from ..console import say, say_json
from ..options import AsJson

_HEADINGS = {"forward": "Forward pass", "back": "Sending the error back", "update": "Update"}


def register(app: typer.Typer) -> None:
    @app.command()
    def solve(
        path: Annotated[Path, typer.Argument(metavar="FILE", help="A network, as TOML.")], as_json: AsJson = False
    ) -> None:
        """Work any network, step by step."""
        from ....assignments.phrasing import SKILLS
        from ....assignments.solving import as_problem, read_network, solution
        from ....assignments.working import working

        file = read_network(path)
        if as_json:
            say_json(solution(file))
            return
        problem, loss = as_problem(file), solution(file)["loss"]
        for skill, steps in groupby((step for step in problem.steps if step.shown), lambda step: SKILLS[step.kind]):
            say(_HEADINGS[skill])
            for step in steps:
                say(f"  {step.label}: {working(problem, step.name)}")
            if skill == "forward" and loss is not None:
                say(f"  Loss ({file.loss}): {loss}")
