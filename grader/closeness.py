"""When a student's number counts as the number we worked out."""

from fractions import Fraction

from ..engine.numbers import decimal_places, round_half_up, rounding_margin

DESIGN_PLACES = 3
_NOISE_PLACES = 9
_NOISE = Fraction(1, 10**_NOISE_PLACES)
_RELATIVE_NOISE = Fraction(1, 10**13)
# A slip can lead to a value that never ends, in a question that did not need to ask for rounding.
_ENDLESS_PLACES = 2


def without_noise(number: Fraction) -> Fraction:
    """0.1 + 0.2 − 0.3 must count as 0 in the steps that follow."""
    if number.denominator < 10**_NOISE_PLACES:
        return number
    short = round_half_up(number, _NOISE_PLACES - 3)
    return short if is_same(number, short) else number


def is_same(number: Fraction, value: Fraction) -> bool:
    return number == value or abs(number - value) <= _NOISE + abs(value) * _RELATIVE_NOISE


def is_rounding_of(number: Fraction, value: Fraction, fewest_places: int) -> bool:
    """Right in every place that it gives. A half may go either way, as Python and schools differ."""
    places = decimal_places(number)
    return places is not None and _within_half(number, value, max(places, fewest_places))


def agrees(number: Fraction, value: Fraction, places: int | None, own_design: bool = False) -> bool:
    if is_same(number, value):
        return True
    if own_design:
        return is_rounding_of(number, value, DESIGN_PLACES)
    if places is None:
        return decimal_places(value) is None and is_rounding_of(number, value, _ENDLESS_PLACES)
    return _within_half(number, value, places) or round_half_up(number, places) == round_half_up(value, places)


def _within_half(number: Fraction, value: Fraction, places: int) -> bool:
    return abs(number - value) <= rounding_margin(places)
