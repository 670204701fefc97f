"""`handprop check`."""

from pathlib import Path
from typing import Annotated

import typer

from ...wording import counted, listed
from ..console import say, warn
from ..options import HERE, ClassFolder


def register(app: typer.Typer) -> None:
    @app.command()
    def check(
        path: Annotated[Path, typer.Argument(metavar="FILE", help="A predictor or an assignment, as TOML.")],
        folder: ClassFolder = HERE,
    ) -> None:
        """Preview a predictor or assignment of your own, and count its good versions."""
        from ....assignments.working import working
        from ...checking import A_CLASS, check_file, write_preview

        checked = check_file(path, folder)
        for each in checked.versions:
            # Versions are found by drawing, which can miss a few rare ones among many.
            roughly = "at least " if not each.is_all else "about " if each.count >= A_CLASS else ""
            count = f"{roughly}{counted(each.count, 'good version')}"
            say(f"{each.title}: {count}, equally hard and with different answers.")
            if each.count < A_CLASS:
                say("  In a larger class some students will share one. Wider ranges give more.")
            if each.catches:
                say(f"  Each one reveals these mistakes: {', '.join(each.catches)}.")
        if checked.unvarying:
            same = listed(f"{number} ({answer})" for number, answer in checked.unvarying.items())
            say(
                f"The same on all of a period's sheets, and so easy to pass on: {same}. "
                "Equally hard versions share their count of minus signs and decimal places, which can fix an answer."
            )
        sample = next(problem for problem in checked.sample.problems if problem.questions)
        say(f"\nOne version. {sample.story}")
        for question in sample.questions:
            is_worked = question.step and question.answer
            answer = working(sample, question.step or "") if is_worked else question.answer or question.model_answer
            say(f"  {question.number}  {question.prompt}  →  {answer}")
        preview = folder / f"{checked.assignment.name}-preview.pdf"
        for warning in write_preview(checked, preview, "letter", folder):
            warn(f"While printing: {warning}")
        say(f"\nOpen {preview} to see a worksheet and its solutions.")
