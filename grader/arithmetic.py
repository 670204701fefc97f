"""Arithmetic that is safe to work out with no sandbox: it calls no student code, and every step is small."""

import ast
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

Number = int | float | Fraction

FUNCTIONS: dict[str, Callable[..., Any]] = {"abs": abs, "max": max, "min": min, "round": round}
_SIGNS: dict[type, Callable[[Any], Any]] = {ast.UAdd: operator.pos, ast.USub: operator.neg}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_MOST_BITS = 2048
_MOST_PLACES = 300


class NotArithmetic(Exception):
    """The expression holds more than numbers, known names and operators."""


class TooLarge(Exception):
    """Working it out could take too long, as 9**9**9 would."""


def work_out(node: ast.expr, names: Mapping[str, object]) -> Number:
    """The value that Python gives the expression. Python's own errors, such as ZeroDivisionError, pass through."""
    value: object
    match node:
        case ast.Constant():
            value = node.value
        case ast.Name() if node.id in names:
            value = names[node.id]
        case ast.UnaryOp() if type(node.op) in _SIGNS:
            value = _SIGNS[type(node.op)](work_out(node.operand, names))
        case ast.BinOp() if type(node.op) in _OPERATORS:
            left, right = work_out(node.left, names), work_out(node.right, names)
            if isinstance(node.op, ast.Pow) and max(right, -right) * (_bits(left) - 1) > _MOST_BITS:
                raise TooLarge
            value = _OPERATORS[type(node.op)](left, right)
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name in FUNCTIONS and name not in names:
            arguments = [work_out(argument, names) for argument in node.args]
            if name == "round" and any(not -_MOST_PLACES <= places <= _MOST_PLACES for places in arguments[1:]):
                raise TooLarge
            value = FUNCTIONS[name](*arguments)
        case _:
            raise NotArithmetic
    if isinstance(value, bool) or not isinstance(value, Number):
        raise NotArithmetic
    if _bits(value) > _MOST_BITS:
        raise TooLarge
    return value


def _bits(value: Number) -> int:
    return 1 if isinstance(value, float) else max(value.numerator.bit_length(), value.denominator.bit_length())
