"""Formulas as data: built by arithmetic on names or parsed from text, and never passed to eval."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from .errors import InputError
from .functions import FUNCTIONS, OPERATORS
from .numbers import decimal_text

MAX_LENGTH = 4000
MAX_DEPTH = 150
MAX_LITERAL = 10**15

_SYNTAX: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.USub: "negate",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Formula:
    """A name, a number, or an operator or function over other formulas."""

    head: str | Fraction
    parts: tuple[Formula, ...] = ()

    @staticmethod
    def of(value: Formula | Fraction | int) -> Formula:
        return value if isinstance(value, Formula) else Formula(Fraction(value))

    @property
    def name(self) -> str | None:
        return self.head if isinstance(self.head, str) and not self.parts else None

    def names(self) -> Iterator[str]:
        """Each use of a name, left to right."""
        if self.name:
            yield self.name
        for part in self.parts:
            yield from part.names()

    def evaluate(self, look_up: Callable[[str], Any], number: Callable[[Fraction], Any] = Fraction) -> Any:
        """Exact on Fractions. With `number=float`, the names may stand for arrays of many versions at once."""
        if not isinstance(self.head, str):
            return number(self.head)
        if not self.parts:
            return look_up(self.head)
        operation = OPERATORS.get(self.head) or FUNCTIONS[self.head]
        return operation(*(part.evaluate(look_up, number) for part in self.parts))

    def replace(self, swap: Callable[[Formula], Formula | None]) -> Formula:
        """A copy in which each part that `swap` has a replacement for is replaced, outermost first."""
        return swap(self) or Formula(self.head, tuple(part.replace(swap) for part in self.parts))

    def __str__(self) -> str:
        """Text that `parse` reads back."""
        if not isinstance(self.head, str):
            return decimal_text(self.head)
        if self.head in OPERATORS:
            texts = [f"({part})" if part.head in OPERATORS else str(part) for part in self.parts]
            if len(texts) == 1:
                return ("-" if self.head == "negate" else "not ") + texts[0]
            if self.parts[0].head == self.head and self.head in "+*":
                texts[0] = texts[0][1:-1]
            return f" {self.head} ".join(texts)
        return f"{self.head}({', '.join(map(str, self.parts))})" if self.parts else self.head

    def _join(self, operator: str, other: Any, flipped: bool = False) -> Formula:
        if not isinstance(other, Formula | Fraction | int):
            return NotImplemented  # type: ignore[no-any-return]  # an array applies it to each element
        parts = (self, Formula.of(other))
        return Formula(operator, parts[::-1] if flipped else parts)

    def __add__(self, other: Any) -> Formula:
        return self._join("+", other)

    def __radd__(self, other: Any) -> Formula:
        return self._join("+", other, flipped=True)

    def __sub__(self, other: Any) -> Formula:
        return self._join("-", other)

    def __rsub__(self, other: Any) -> Formula:
        return self._join("-", other, flipped=True)

    def __mul__(self, other: Any) -> Formula:
        return self._join("*", other)

    def __rmul__(self, other: Any) -> Formula:
        return self._join("*", other, flipped=True)

    def __truediv__(self, other: Any) -> Formula:
        return self._join("/", other)

    def __neg__(self) -> Formula:
        return Formula("negate", (self,))

    def call(self, function: str, *others: Formula | Fraction | int) -> Formula:
        return Formula(function, (self, *map(Formula.of, others)))


@lru_cache(maxsize=8192)
def parse(text: str) -> Formula:
    """Read names, numbers, + - * /, comparisons, and, or, not, and the functions in FUNCTIONS."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH} characters")
    source = " ".join(text.replace("×", "*").replace("−", "-").split())
    try:
        return _convert(ast.parse(source, mode="eval").body, MAX_DEPTH)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"cannot read the formula {text!r}; write it like 2 * top + 1 > 0") from None


def _convert(node: ast.expr, depth: int) -> Formula:
    def below(*children: ast.expr) -> tuple[Formula, ...]:
        if depth < len(children):
            raise RecursionError
        return tuple(_convert(child, depth - max(1, len(children) - 1)) for child in children)

    def joined(operator: str, parts: tuple[Formula, ...]) -> Formula:
        return reduce(lambda left, right: Formula(operator, (left, right)), parts)

    match node:
        case ast.Name(name) if name not in OPERATORS:
            return Formula(name)
        case ast.Constant(int() | float() as value) if not isinstance(value, bool) and abs(value) <= MAX_LITERAL:
            return Formula(Fraction(repr(value)))
        case ast.BinOp(left, operator, right) if type(operator) in _SYNTAX:
            return Formula(_SYNTAX[type(operator)], below(left, right))
        case ast.UnaryOp(operator, operand) if type(operator) in _SYNTAX:
            return Formula(_SYNTAX[type(operator)], below(operand))
        case ast.BoolOp(operator, values):
            return joined(_SYNTAX[type(operator)], below(*values))
        case ast.Compare(left, tests, others) if all(type(test) in _SYNTAX for test in tests):
            sides = below(left, *others)
            return joined("and", tuple(Formula(_SYNTAX[type(t)], sides[i : i + 2]) for i, t in enumerate(tests)))
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            if len(arguments) != FUNCTIONS[name].arity:
                raise InputError(f"{name}() takes {FUNCTIONS[name].arity} number(s), in {ast.unparse(node)!r}")
            return Formula(name, below(*arguments))
    raise InputError(
        f"{ast.unparse(node)!r} is not allowed in a formula; "
        f"use names, numbers, + - * /, comparisons, and, or, not, or {', '.join(FUNCTIONS)}"
    )
