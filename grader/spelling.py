"""The exact number that a person's typing means."""

import ast
import re
import unicodedata
from fractions import Fraction

from .arithmetic import NotArithmetic, TooLarge, work_out

_LONGEST = 300
_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒―⁻➖", "-")
    | dict.fromkeys("×✕✖·⋅∙•∗", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈→⇒", "=")
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("“”„", '"')
    | {"٫": ".", "。": "."}
)
_SMALL_NUMBERS = (
    "zero one two three four five six seven eight nine ten "
    "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
_WORDS = {word: str(value) for value, word in enumerate(_SMALL_NUMBERS.split())} | {
    "minus": "-",
    "negative": "-",
    "plus": "+",
    "positive": "+",
}
# After a number these are not its unit: they change it, or take it back.
_NOT_UNITS = re.compile(
    r"\b(or|and|not|k|m|e|i|j|o|l|x|pi|neg|below|half|halves|thirds?|quarters?|fourths?|fifths?|tenths?|squared|cubed"
    r"|(hundred|thousand|million|billion)(th)?s?|dozen|percent|repeating|recurring)\b"
)
_MONTH = r"(jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE = re.compile(
    rf"\d{{4}}([-/.])\d\d?\1\d\d?\b.*|\d\d?([/.])\d\d?\2(\d\d|\d{{4}})\b.*|\d\d?-\d\d?-\d{{4}}|\d\d-\d\d-\d\d"
    rf"|\d\d?[-/. ]+{_MONTH}\b.*|{_MONTH}[-/. ]+\d.*|\d\d?:\d\d(:\d\d)?( [ap]m)?"
)
_LEAD_IN = re.compile(
    r"^([a-z_ ]+:)?((the|my|answer|ans|it's|it|is|about|approx|approximately|around|usd"
    r"|learning|rate|error|value|sum|prediction|weight|bias)\b\.?|[~ ])*"
)
_UNIT = re.compile(r"(?<=[\d).]) *(\([a-z ]+\)|[a-z°][a-z°/ .'-]*)$")
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_NUMERAL = re.compile(r"(\d[\d.,]*|[.,]\d+)(?:e([-+]?\d+))?")


class Unclear(Exception):
    """Why the typing has no one meaning, as the end of a sentence that starts with the typing."""


def plain_signs(text: str) -> str:
    """The text with the signs that a keyboard has in place of typeset ones, and nothing invisible."""
    # Compatibility forms would make 2² into 22 and 1½ into 11/2.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"**(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    return "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")


def read_number(typed: str) -> Fraction:
    """Raises Unclear unless there is one plain meaning."""
    if len(typed) > _LONGEST:
        raise Unclear("is too long to be a number")
    if _DECIMAL.fullmatch(typed):
        return Fraction(typed)
    text = " ".join(plain_signs(typed).lower().split()).strip("'\"` ")
    if _DATE.fullmatch(text):
        raise Unclear("looks like a date or a time: a spreadsheet may have changed what was typed")
    if re.search(r"\bor\b|[<>!]=|±", text):
        raise Unclear("gives more than one answer")
    *working, last = [side for side in re.split("=>|->|=", text) if side.strip()] or [""]
    if working and re.search("[,;] |;", re.sub(r"\([^()]*\)", "", text)):
        raise Unclear("gives more than one answer")
    value = _value(last)
    # In "8 = 2 × 5" either side could be the answer. An arrow leads to it.
    is_equation = working and not re.search("[→⇒]|[-=]>", typed)
    if is_equation and _NUMERAL.fullmatch(working[0].strip("- ")) and _value(working[0]) != value:
        raise Unclear("has two sides that are not equal")
    return value


def _value(text: str) -> Fraction:
    text = _arithmetic(text)
    numbers = {"zero": Fraction(0)}

    def named(numeral: re.Match[str]) -> str:
        name = f"n{len(numbers)}"
        numbers[name] = _numeral(*numeral.groups())
        return f" {name} "

    try:
        if not re.fullmatch(r"(?:[-+*/() ]|relu\()*", _NUMERAL.sub("", text)) or "//" in text:
            raise NotArithmetic
        python = _NUMERAL.sub(named, text).replace("relu(", "max(zero,").strip()
        return Fraction(work_out(ast.parse(python, mode="eval").body, numbers))
    except (TooLarge, OverflowError):
        raise Unclear("is too large to work out") from None
    except ZeroDivisionError:
        raise Unclear("divides by zero") from None
    except (SyntaxError, NotArithmetic, RecursionError, MemoryError):
        raise Unclear("could not be read as a number") from None


def _arithmetic(text: str) -> str:
    """Drop what surrounds the number, and write school arithmetic as Python does."""
    text = "".join(c for c in text if unicodedata.category(c) != "Sc").strip("'\" ")
    text = _LEAD_IN.sub("", text.strip(". ") if text.startswith("...") else text).rstrip(".,; ")
    text = re.sub("[a-z]+", lambda word: _WORDS.get(word[0], word[0]), text)
    if (unit := _UNIT.search(text)) and not _NOT_UNITS.search(unit[0]):
        text = text[: unit.start()]
    if text.endswith("%"):
        raise Unclear("is a percentage, which could mean the number or a hundredth of it")
    if text.startswith("--"):
        raise Unclear("starts with two minus signs")
    text = re.sub(r"relu \(|max ?\( ?0 ?,", "relu(", text)
    text = text.translate(str.maketrans("[]{}", "()()")).replace("^", "**").replace("x", "*")
    text = re.sub(r"(?<![\d.,/])(\d+) +(\d+/\d+)(?![\d.,])", r"(\1+\2)", text)
    return re.sub(r"(?<=[\d)]) *(?=\()|(?<=\))(?=\d)", "*", text)


def _numeral(digits: str, exponent: str | None) -> Fraction:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits):
        raise Unclear(f"could mean {digits.replace(',', '')} or {digits.replace(',', '.')}")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+,\d+", digits):
        digits = digits.replace(".", "")
    if not re.fullmatch(r"\d*[.,]?\d*", digits):
        raise NotArithmetic
    if abs(int(exponent or 0)) > _LONGEST:
        raise TooLarge
    return Fraction(f"{digits.replace(',', '.')}e{exponent or 0}")
