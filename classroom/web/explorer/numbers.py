"""Numbers on their way in from a text box, and on their way out to the screen."""

from fractions import Fraction

from ....assignments.phrasing import shown_number
from ....engine.errors import InputError
from ....engine.numbers import printed, round_half_up
from ....grader.spelling import Unclear, read_number
from ....grader.typed import quoted

LARGEST = 10**6
# Exact arithmetic would otherwise grow without end, a few digits at each update.
KEPT_PLACES = 18
_RATE_PLACES = 6
_LARGEST_RATE = 100


def typed_number(text: str) -> Fraction:
    if not text.strip():
        raise InputError("Type a number, such as 2 or −0.5.")
    try:
        return read_number(text)
    except Unclear as reason:
        raise InputError(f"{quoted(text)} {reason}. Type one number, such as 2 or −0.5.") from None


def typed_given(text: str) -> Fraction:
    number = typed_number(text)
    if abs(number) > LARGEST:
        raise InputError(f"{quoted(text)} is too large. Keep between −{LARGEST:,} and {LARGEST:,}.")
    return trimmed(number)


def typed_rate(text: str) -> Fraction:
    rate = round_half_up(typed_number(text), _RATE_PLACES)
    if not 0 < rate <= _LARGEST_RATE:
        raise InputError(f"Choose a learning rate from {10**-_RATE_PLACES:f} to {_LARGEST_RATE}.")
    return rate


def trimmed(number: Fraction) -> Fraction:
    return number if number.denominator <= 10**KEPT_PLACES else round_half_up(number, KEPT_PLACES)


def from_float(number: float) -> Fraction:
    return trimmed(Fraction(repr(float(number))))


def shown(number: Fraction) -> str:
    """With the digits that the working has, unless there are too many to take in."""
    return shown_number(number).lstrip("≈") if abs(number) <= LARGEST else rough(float(number))


def is_shown_exactly(number: Fraction) -> bool:
    return abs(number) <= LARGEST and not shown_number(number).startswith("≈")


def equals(number: Fraction) -> str:
    return f"{'=' if is_shown_exactly(number) else '≈'} {shown(number)}"


def rough(number: float) -> str:
    """Short and steady, for a number that changes as one watches."""
    size = abs(number)
    if size >= 1000 * LARGEST:
        digits, power = f"{number:.1e}".split("e")
        return printed(f"{digits} × 10^{int(power)}")
    places = 0 if size >= 1000 else 2
    return printed(f"{round(number, places) + 0.0:,.{places}f}")
