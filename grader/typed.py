"""The one reader of typed answers, whether they come from a table, a form or a string in a notebook."""

import re
from fractions import Fraction

from ..assignments.sheet import Question
from ..engine.numbers import decimal_places, decimal_text
from .answers import Answer
from .spelling import Unclear, plain_signs, read_number

_UNTOUCHED = re.compile(r"[\s.…_\u200b\ufeff]*")
_NEVER_NUMBERS = {"true", "false", "none", "null", "nan", "inf", "-inf", "infinity", "-infinity"}
_LETTER = re.compile(r"(?:(?:answer|choice|option|letter)\b(?: is)?)?[\s=:(\[]*([a-z])(?:[\s.):\]]+(.*))?")
_ACCOUNTING = re.compile(r"\$?\s*\(\s*\$?[\d.,]+\s*\)")
_LONGEST_CHOICE = 1000
_LONGEST_QUOTE = 60


def read_typed(text: str, question: Question) -> Answer | None:
    """What the typing means as an answer to the question, or None if it is blank."""
    if _UNTOUCHED.fullmatch(text):
        return None
    # Half an emoji can be neither stored nor shown.
    text = text.strip().encode(errors="replace").decode()
    try:
        if question.kind == "choice":
            return Answer(text=_letter(text, question))
        if question.kind == "number" and text.lower() not in _NEVER_NUMBERS:
            if _ACCOUNTING.fullmatch(text) and (question.answer or "").startswith("-"):
                raise Unclear("may be a spreadsheet's way of writing a negative number")
            return Answer(text=text, number=_number_text(read_number(text)))
    except Unclear as reason:
        return Answer(text=text, doubt=f"{quoted(text)} {reason}.")
    return Answer(text=text)


def quoted(text: str) -> str:
    """A student's text, short enough for a message."""
    return f"“{text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + '…'}”"


def _number_text(value: Fraction) -> str:
    return str(value) if decimal_places(value) is None else decimal_text(value)


def _comparable(text: str) -> str:
    return " ".join(plain_signs(text[:_LONGEST_CHOICE]).casefold().split()).strip("'\"`. ")


def _letter(text: str, question: Question) -> str:
    typed = _comparable(text)
    words = {choice.letter.upper(): _comparable(choice.text) for choice in question.choices}
    if lettered := _LETTER.fullmatch(typed):
        letter, rest = lettered[1].upper(), lettered[2] or ""
        if letter in words and (not rest or _without_article(rest.strip("-() ")) == _without_article(words[letter])):
            return letter
    matches = [letter for letter in words if _without_article(words[letter]) == _without_article(typed)]
    if not matches and (number := _number_or_none(typed)) is not None:
        matches = [letter for letter in words if _number_or_none(words[letter]) == number]
    if len(matches) == 1:
        return matches[0]
    letters = set(re.findall(r"\w+", typed.upper())) - {"AND", "OR"}
    if matches or (len(letters) > 1 and letters <= set(words)):
        raise Unclear("gives more than one choice")
    raise Unclear(f"is not one of the choices {', '.join(words)}")


def _without_article(text: str) -> str:
    return re.sub("^(the|an?|it) ", "", text)


def _number_or_none(text: str) -> Fraction | None:
    try:
        return read_number(text) if not re.search("[a-z]", text) else None
    except Unclear:
        return None
