"""Where someone has got to. Their page holds it, signed, so the server keeps nothing and can still trust it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from .exhibit import Exhibit

View = Literal["forward", "back", "update", "swift"]
Points = list[tuple[float, float]]


class State(BaseModel):
    stamp: str  # of the exhibit
    view: View = "forward"
    position: int = 0  # two for each step, the question and then its answer; after the last, a summing up
    revealed: int = 0  # how many steps have their value on show
    example: int = 0
    lit: str = ""  # the weight of the connection whose path is lit
    weights: dict[str, str] = {}  # those that are no longer the starting ones
    rows: dict[int, dict[str, str]] = {}  # by example, the inputs and targets that were typed
    rate: str
    has_typed: bool = False
    epoch: int = 0
    curves: dict[str, Points] = {}  # before this epoch, for "training" and "testing"
    trained_rates: list[str] = []  # those that the curves were made with
    earlier: dict[str, Points] = {}  # the training curves of earlier runs, by label
    data: Literal["training", "testing"] = "training"
    words: list[str] = []

    @classmethod
    def start(cls, exhibit: Exhibit) -> "State":
        return cls(stamp=exhibit.stamp, rate=str(exhibit.rate))


@dataclass(frozen=True)
class Numbers:
    """An exhibit's numbers as they now stand."""

    exhibit: Exhibit
    state: State

    @cached_property
    def weights(self) -> dict[str, Fraction]:
        return self.exhibit.start | {name: Fraction(text) for name, text in self.state.weights.items()}

    @property
    def rate(self) -> Fraction:
        return Fraction(self.state.rate)

    def row(self, example: int) -> tuple[Fraction, ...]:
        typed = self.state.rows.get(example, {})
        numbers = zip(self.exhibit.columns, self.exhibit.examples[example].numbers, strict=True)
        return tuple(Fraction(typed[name]) if name in typed else number for name, number in numbers)

    @property
    def givens(self) -> dict[str, Fraction]:
        row = dict(zip(self.exhibit.columns, self.row(self.state.example), strict=True))
        return self.weights | row | {self.exhibit.shape.name("rate"): self.rate}
