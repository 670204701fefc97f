"""The functions that formulas and passes share. Each takes floats, exact numbers or formulas, alone or in arrays."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any

import numpy as np

from .numbers import round_half_up, to_decimal

# Far more than the 15 digits we print, so that what is printed is right.
_DIGITS = 40
# e to this power has under 1,000 digits. Below its negative we say 0; above it we refuse.
_LARGEST_POWER = 2300
# Floats stand in for short decimals while versions are drawn, so they are compared at this many places.
FLOAT_PLACES = 9


@dataclass(frozen=True)
class Function:
    name: str
    arity: int
    on_floats: Callable[..., Any]
    on_fractions: Callable[..., Any]

    def __call__(self, *arguments: Any) -> Any:
        if any(isinstance(each, np.ndarray) and each.dtype == object for each in arguments):
            return np.frompyfunc(self, self.arity, 1)(*arguments)
        if hasattr(arguments[0], "call"):
            return arguments[0].call(self.name, *arguments[1:])
        if all(isinstance(each, Fraction | int) for each in arguments):
            return Fraction(self.on_fractions(*map(Fraction, arguments)))
        return self.on_floats(*arguments)


def _exp(power: Fraction) -> Fraction:
    if power > _LARGEST_POWER:
        raise OverflowError("the power is too large")
    return Fraction(0 if power < -_LARGEST_POWER else Context(prec=_DIGITS).exp(to_decimal(power, _DIGITS)))


def _ln(value: Fraction) -> Fraction:
    if value <= 0:
        raise ArithmeticError("ln needs a positive number")
    if abs(value - 1) < Fraction(1, 10 ** (_DIGITS // 2)):
        return value - 1
    return Fraction(Context(prec=_DIGITS).ln(to_decimal(value, _DIGITS)))


def _sigmoid(total: Fraction) -> Fraction:
    # Working from the nearer end keeps the digits of both y and 1 − y.
    power = _exp(-abs(total))
    gap = Fraction(to_decimal(power / (1 + power), _DIGITS))
    return gap if total < 0 else 1 - gap


def _round_floats(value: Any, places: Any) -> Any:
    scale = 10.0**places
    return np.sign(value) * np.floor(np.abs(value) * scale + 0.5 + 10.0**-FLOAT_PLACES) / scale


def _round(value: Fraction, places: Fraction) -> Fraction:
    return round_half_up(value, min(max(int(places), 0), _DIGITS))


def _is_whole(value: Any) -> Any:
    return 1.0 * (np.round(value, FLOAT_PLACES) % 1 == 0)


relu = Function("relu", 1, lambda x: np.maximum(x, 0), lambda x: max(x, 0))
sigmoid = Function("sigmoid", 1, lambda x: 0.5 + 0.5 * np.tanh(0.5 * x), _sigmoid)
exp = Function("exp", 1, np.exp, _exp)
ln = Function("ln", 1, np.log, _ln)
size = Function("abs", 1, np.abs, abs)
rounded = Function("round", 2, _round_floats, _round)
# gate(value, error): a node that ReLU holds at 0 lets no error through.
gate = Function("gate", 2, lambda value, error: error * (value != 0), lambda value, error: error if value else 0)

FUNCTIONS = {
    function.name: function
    for function in (
        relu, sigmoid, exp, ln, size, rounded, gate,
        Function("min", 2, np.minimum, min),
        Function("max", 2, np.maximum, max),
        Function("whole", 1, _is_whole, lambda x: x.denominator == 1),
    )
}  # fmt: skip


def _test(holds: Callable[..., Any], arity: int = 2) -> Function:
    """True is 1 and false is 0, so that tests can be added up."""
    return Function("", arity, lambda *sides: 1.0 * holds(*(np.round(side, FLOAT_PLACES) for side in sides)), holds)


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "negate": operator.neg,
    "<": _test(operator.lt),
    "<=": _test(operator.le),
    ">": _test(operator.gt),
    ">=": _test(operator.ge),
    "==": _test(operator.eq),
    "!=": _test(operator.ne),
    "and": _test(lambda left, right: (left != 0) & (right != 0)),
    "or": _test(lambda left, right: (left != 0) | (right != 0)),
    "not": _test(lambda side: side == 0, arity=1),
}
