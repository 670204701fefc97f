"""The self-check of a practice notebook. It holds hashes, so that it can say "right" without showing an answer."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from ...assignments.sheet import Question, Sheet
from ...templates import render

_EXACT_PLACES = 9


def checker(sheet: Sheet, class_dir: Path | None) -> str:
    """The source that defines `check`."""
    checks = {}
    for name, answer in sheet.key.items():
        question = sheet.questions[name]
        places = None if question.kind == "choice" else _EXACT_PLACES if question.places is None else question.places
        text = answer if places is None else f"{float(answer) + 0.0:.{places}f}"
        checks[name] = (question.number, places, sha256(f"{sheet.code} {name} {text}".encode()).hexdigest()[:16])
    return render("notebook/check.py.jinja", class_dir, code=sheet.code, checks=checks)


def check_call(questions: Sequence[Question]) -> str:
    names = [f'"{question.name}"' for question in questions if question.answer is not None]
    return f"check({', '.join(names)})" if names else ""
