"""Working out named formulas, each once and only when it is needed."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from .formula import Formula


class Values(dict[str, Any]):
    """Starts from the known numbers. Exact on Fractions; with `number=float`, they may be arrays of many versions."""

    def __init__(
        self, known: Mapping[str, Any], formulas: Mapping[str, Formula], number: Callable[[Fraction], Any] = Fraction
    ) -> None:
        super().__init__(known)
        self.formulas, self.number = formulas, number

    def __missing__(self, name: str) -> Any:
        self[name] = value = self.of(self.formulas[name])
        return value

    def of(self, formula: Formula) -> Any:
        return formula.evaluate(self.__getitem__, self.number)
