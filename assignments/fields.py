"""The kinds of value that predictor, assignment and network files hold."""

import keyword
import re
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator

from ..engine import shape
from ..engine.errors import InputError
from ..engine.formula import Formula, parse
from ..engine.functions import FUNCTIONS
from .toml_files import plain_key

MAX_CHOICES = 10_000
_LARGEST_EXPONENT = 308
_DECIMAL = r"[-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
_SPAN = re.compile(rf"({_DECIMAL})(?: to ({_DECIMAL})(?: by ({_DECIMAL}))?)?")

# What one number of a version may be: any of some values, or a formula over the others.
Draw = tuple[Fraction, ...] | Formula


def _number(value: Any) -> Fraction:
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str) and re.fullmatch(_DECIMAL, _plain(value)):
        value = Decimal(_plain(value))
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        raise ValueError("should be a number, such as 2 or -0.5")
    if not Decimal(value).is_finite() or abs(Decimal(value).adjusted()) > _LARGEST_EXPONENT:
        raise ValueError(f"should be an ordinary number, of at most {_LARGEST_EXPONENT} digits")
    return Fraction(value)


def _plain(text: str) -> str:
    return " ".join(text.lower().replace("−", "-").replace("–", "-").split())


def _formula(value: Any) -> Formula:
    if not isinstance(value, str):
        raise ValueError('should be a formula in quotes, such as "top > 0"')
    try:
        return parse(_plain(value).removeprefix("="))
    except InputError as error:
        raise ValueError(str(error)) from None


def _draw(value: Any) -> Draw:
    if not isinstance(value, str):
        if isinstance(value, list):
            raise ValueError('is a list where one number belongs; write choices in quotes, such as "1, 2, 5"')
        return (_number(value),)
    text = _plain(value)
    if text.startswith("="):
        return _formula(text)
    if re.search(r"\d,\d", text):
        raise ValueError(f"{value!r} is unclear: use a point for decimals, and a space after a comma between choices")
    return tuple(sorted({number for span in re.split("[,;]", text) for number in _span(span.strip())}))


def _span(text: str) -> list[Fraction]:
    span = _SPAN.fullmatch(text)
    if not span:
        raise ValueError(f'cannot read {text!r}; write "1 to 5", "0.1 to 0.9 by 0.1", "2, 5, 10" or "= a formula"')
    low, high = sorted((Fraction(span[1]), Fraction(span[2] or span[1])))
    stride = abs(Fraction(span[3] or 1))
    if not stride or (high - low) / stride >= MAX_CHOICES:
        raise ValueError(f"{text!r} has more than {MAX_CHOICES:,} values; give it a larger step after `by`")
    if not span[3] and (high - low) % 1:
        raise ValueError(f'{text!r} needs a step, as in "{text} by 0.1"')
    return [low + stride * count for count in range((high - low) // stride + 1)]


def _draws(value: Any) -> Any:
    """One draw for every place, or lists of them."""
    return [_draws(each) for each in value] if isinstance(value, list) else _draw(value)


def _name(value: Any) -> str:
    name = plain_key(value) if isinstance(value, str) else ""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name):
        raise ValueError("should be a short name of the letters a to z, digits and _, such as cups_sold")
    if keyword.iskeyword(name) or name in (*FUNCTIONS, "negate", shape.BIAS, "rate"):
        raise ValueError(f"cannot be called {name}, which has a meaning of its own in formulas")
    return name


def _word(value: Any) -> Any:
    return plain_key(value).replace("_", "-") if isinstance(value, str) else value


Number = Annotated[Fraction, PlainValidator(_number)]
FormulaField = Annotated[Formula, PlainValidator(_formula)]
DrawField = Annotated[Draw, PlainValidator(_draw)]
Draws = Annotated[Any, PlainValidator(_draws)]
Name = Annotated[str, PlainValidator(_name)]
AnyCase = BeforeValidator(_word)
Word = Annotated[str, AnyCase]
Activation = Annotated[shape.Activation, AnyCase]
Loss = Annotated[shape.Loss, AnyCase]
