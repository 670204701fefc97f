"""What an exercise is made of, and how a check compares a student's function with the engine."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from ...engine.network import Array
from ...engine.passes import RULES, Rules

Arguments = Sequence[Any]

# Wide enough for another order of adding, or another NumPy, to drift through a training run.
_RELATIVE, _ABSOLUTE = 1e-5, 1e-6


class CheckFailed(AssertionError):
    """The text, if any, tells the student what is odd about the result. It never holds the right one."""


@dataclass(frozen=True)
class Check:
    label: str
    hint: str
    draw: Callable[[Generator], list[Arguments]]  # the arguments of each call; no constant is right for them all
    part: int | None = None  # which of the function's results it looks at, if not all


@dataclass(frozen=True)
class Function:
    name: str
    note: str
    starter: str
    engine: Callable[..., Any]  # takes the rules, and then the function's own arguments
    checks: dict[str, Check]
    helpers: tuple[str, ...] = ()  # functions that it may call, which are not what it is marked on

    def check(self, name: str, student: Callable[..., object], arguments: Arguments, rules: Rules = RULES) -> None:
        """Raises CheckFailed unless the student's function gives what the engine gives under these rules."""
        arrays = map(np.array, arguments)
        with np.errstate(all="ignore"):
            expected = self.engine(rules, *arrays)
        _expect(student(*arguments), expected, self.checks[name].part)


@dataclass(frozen=True)
class Exercise:
    title: str
    story: str
    functions: tuple[Function, ...]
    given: str = ""  # ready-made code that comes first
    gives_away: tuple[str, ...] = ()  # the exercises that `given` would solve


def _expect(result: object, expected: Array | tuple[Array, ...], part: int | None = None) -> None:
    if result is None:
        raise CheckFailed("It gave nothing back: end the function with return, not print.")
    if isinstance(expected, tuple):
        if not isinstance(result, list) or len(result) != len(expected):
            raise CheckFailed(f"It should return {len(expected)} things, with commas between them.")
        for at in range(len(expected)) if part is None else [part]:
            _expect(result[at], expected[at])
        return
    try:
        numbers = np.array(result, dtype=float)
    except (TypeError, ValueError):
        raise CheckFailed("What it returned is not made of numbers.") from None
    # A lone number in brackets, or a row in place of a column, is the same answer.
    if numbers.squeeze().shape != np.squeeze(expected).shape:
        raise CheckFailed(f"It returned {_size(numbers)} in place of {_size(np.asarray(expected))}.")
    if not np.allclose(numbers.squeeze(), np.squeeze(expected), _RELATIVE, _ABSOLUTE):
        raise CheckFailed


def _size(numbers: Array) -> str:
    return "one number" if numbers.size == 1 else f"{' × '.join(map(str, numbers.shape))} numbers"


def positive(random: Generator, *shape: int) -> Array:
    """All different, and none 0 or 1, so that no slip is hidden."""
    hundredths = [each for each in range(20, 290) if each % 100]
    numbers: Array = random.choice(hundredths, shape, replace=False) / 100
    return numbers


def signed(random: Generator, *shape: int) -> Array:
    """Half of them are negative."""
    sizes = positive(random, *shape)
    signs: Array = random.permutation(np.resize([1, -1], sizes.size)).reshape(shape)
    return sizes * signs
