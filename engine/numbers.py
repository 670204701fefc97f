"""Exact numbers as decimal text."""

from decimal import Context, Decimal
from fractions import Fraction

MINUS = "−"
# The significant digits that we keep of a number that never ends.
ENDLESS_DIGITS = 15


def decimal_places(value: Fraction) -> int | None:
    """How many places write the value exactly, or None if it never ends."""
    rest, counts = value.denominator, []
    for prime in (2, 5):
        count = 0
        while rest % prime == 0:
            rest, count = rest // prime, count + 1
        counts.append(count)
    return max(counts) if rest == 1 else None


def round_half_up(value: Fraction, places: int) -> Fraction:
    """Round as schools do: a half goes away from zero."""
    size = Fraction(int(abs(value) * 10**places + Fraction(1, 2)), 10**places)
    return -size if value < 0 else size


def to_decimal(value: Fraction, digits: int) -> Decimal:
    context = Context(prec=digits)
    return context.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(context)


def decimal_text(value: Fraction, digits: int | None = None) -> str:
    """Plain ASCII such as -1.12: exact where the value ends, unless cut to a number of significant digits."""
    if digits is None:
        places = decimal_places(value)
        digits = ENDLESS_DIGITS if places is None else value.numerator.bit_length() // 3 + places + 1
    return f"{to_decimal(value, digits):f}"


def printed(value: Fraction | str) -> str:
    """The number as a page shows it, with a true minus sign."""
    return (value if isinstance(value, str) else decimal_text(value)).replace("-", MINUS)


def rounding_margin(places: int) -> Fraction:
    """The furthest that rounding to these places can move a number."""
    return Fraction(1, 2 * 10**places)
