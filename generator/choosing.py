"""Choosing among a problem's versions, so that classmates' answers differ as much as they can."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

import numpy as np

from ..assignments.plan import Plan
from ..engine.functions import FLOAT_PLACES
from ..engine.network import Array
from ..engine.numbers import round_half_up
from ..engine.values import Values
from .drawing import Pool, Version, textbook_version, version_of

Fingerprint = tuple[float, ...]

# From least to most avoided: one answer shared, a repeat, a repeat that could make two sheets equal, the textbook.
_FINAL_ANSWER, _TEXTBOOK_ANSWER, _REPEAT, _SAME_SHEET, _TEXTBOOK = 4, 50, 1e7, 1e12, 1e14


def fingerprint(plan: Plan, values: Mapping[str, Fraction | str]) -> Fingerprint:
    """Versions with the same fingerprint have the same answers."""
    exact = (round_half_up(Fraction(values[name]), plan.rounding.get(name, FLOAT_PLACES)) for name in plan.fingerprint)
    return tuple(map(float, exact))


class Chooser:
    def __init__(self, plan: Plan, pool: Pool, taken: Iterable[Fingerprint]) -> None:
        self.plan, self.pool = plan, pool
        self.weights = np.ones(len(plan.fingerprint))
        self.weights[-1] = _FINAL_ANSWER
        self.places = {tuple(answers): at for at, answers in enumerate(pool.answers.tolist())}
        self.costs = np.zeros(len(pool.answers))
        self.count(fingerprint(plan, Values(textbook_version(plan), plan.formulas)), _TEXTBOOK_ANSWER, _TEXTBOOK)
        for answers in taken:
            self.count(answers)

    def take(self, avoid: Sequence[Fingerprint] = ()) -> tuple[Version, Fingerprint]:
        costs = self.costs.copy()
        np.add.at(costs, [self.places[answers] for answers in avoid if answers in self.places], _SAME_SHEET)
        best = int(costs.argmin())
        answers = tuple(self.pool.answers[best].tolist())
        self.count(answers)
        return version_of(self.plan, self.pool.picks[best]), answers

    def count(self, answers: Fingerprint, for_each: float = 1, for_all: float = _REPEAT) -> None:
        shared: Array = self.pool.answers == answers
        self.costs += for_each * (shared @ self.weights)
        if answers in self.places:
            self.costs[self.places[answers]] += for_all
