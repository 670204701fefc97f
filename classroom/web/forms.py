"""Reading what a page sent."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from flask import abort, request

from ...engine.errors import InputError
from ...grader.typed import quoted

Word = TypeVar("Word", bound=str)

LONGEST_ANSWER = 4000


def chosen(field: str, choices: Sequence[Word]) -> Word:
    return next((each for each in choices if each == request.form.get(field)), None) or abort(400)


def number(field: str, what: str, least: float, most: float) -> float:
    typed = request.form.get(field, "").strip()
    try:
        if least <= (value := float(typed.replace(",", "."))) <= most:
            return value
    except ValueError:
        pass
    raise InputError(f"{what} must be a number from {least:g} to {most:,g}, not {quoted(typed)}.")


def typed_answers(questions: Collection[str]) -> dict[str, str]:
    """The form's answers to these questions. Each field is `q:NAME`."""
    typed = {name: request.form[f"q:{name}"] for name in questions if f"q:{name}" in request.form}
    if any(len(text) > LONGEST_ANSWER for text in typed.values()):
        raise InputError(f"An answer can be {LONGEST_ANSWER:,} characters long at the most. Shorten it.")
    return {name: text.replace("\r\n", "\n") for name, text in typed.items()}
