"""`handprop list`."""

import typer

from ..console import say, say_json
from ..options import HERE, AsJson, ClassFolder


def register(app: typer.Typer) -> None:
    @app.command("list")
    def list_curriculum(as_json: AsJson = False, folder: ClassFolder = HERE) -> None:
        """List the assignments and predictors, your own included."""
        from ....assignments.catalog import Catalog

        catalog = Catalog(folder)
        names = {"predictors": list(catalog.predictor_names), "assignments": list(catalog.assignment_names)}
        if as_json:
            say_json(names)
            return
        for kind in ("assignments", "predictors"):
            say(f"{kind.capitalize()}:")
            for name in names[kind]:
                say(f"  {name}")
