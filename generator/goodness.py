"""What makes a version good, judged in floats on many candidates at once."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from ..assignments.plan import Plan
from ..engine.functions import FLOAT_PLACES, rounded
from ..engine.mistakes import MISTAKES, swapped_formulas
from ..engine.network import Array
from ..engine.values import Values

HAND_PLACES = 3
LARGEST = 10**5
# A value this near to halfway, in units of its last place, could round either way with the digits a student keeps.
_CLOSE_CALL = 0.1
_NOISE = 10.0**-FLOAT_PLACES


class Candidates:
    def __init__(self, plan: Plan, picks: Array) -> None:
        """`picks` has a row for each candidate: its place in each of the plan's lists of choices."""
        self.plan, self.picks = plan, picks
        drawn = {name: options[picks[:, at]] for at, (name, options) in enumerate(plan.float_choices.items())}
        self.values = Values(drawn, plan.formulas, np.float64)

    def __len__(self) -> int:
        return len(self.picks)

    def only(self, kept: Array) -> "Candidates":
        return Candidates(self.plan, self.picks[kept])

    def table(self, names: tuple[str, ...] | list[str], values: Mapping[str, Array] | None = None) -> Array:
        """A column for each name, without float noise."""
        table = np.empty((len(names), len(self)))
        for row, name in zip(table, names, strict=True):
            row[:] = (self.values if values is None else values)[name]
        return table.T.round(FLOAT_PLACES)

    def answers(self, values: Mapping[str, Array] | None = None) -> Array:
        names = self.plan.fingerprint
        table = self.table(names, values)
        for at, name in enumerate(names):
            if name in self.plan.rounding:
                table[:, at] = rounded(table[:, at], self.plan.rounding[name])
        return table + 0.0  # −0 and 0 are one answer

    def tests(self) -> Iterator[tuple[str, Array]]:
        """Each rule in words, with the candidates that keep it."""
        plan, values = self.plan, self.values
        for rule in plan.keeps:
            yield str(rule), values.of(rule) != 0
        on_page = [*plan.givens, *plan.worked, *plan.shown]
        yield f"every number is below {LARGEST:,}", np.abs(self.table(on_page)).max(axis=1) < LARGEST
        for name in on_page:
            if name not in plan.rounding:
                yield f"{name} has at most {HAND_PLACES} decimal places", _has_places(values[name], HAND_PLACES)
            elif name in plan.asked:
                beyond = np.abs(values[name]) * 10 ** plan.rounding[name] % 1
                yield f"{name} is not a close call to round", np.abs(beyond - 0.5) > _CLOSE_CALL
        for sums in _relu_sums(plan):
            table = self.table(sums)
            yield f"none of {', '.join(sums)} is exactly 0", (table != 0).all(axis=1)
            yield f"one of {', '.join(sums)} is above 0, so that a node is active", table.max(axis=1) > 0
        for question in plan.questions:
            if question.choices:
                rights = sum(1 * (values.of(choice.when) != 0) for choice in question.choices)
                yield f"{question.name} has exactly one right choice", np.equal(rights, 1)
        if plan.shape.has_rate and not plan.predictor.overshoot:
            for round in range(1, plan.shape.rounds + 1):
                yield "the update shrinks the error (try a smaller learning_rate)", self._improves(round)

    def _improves(self, round: int) -> Array:
        shape = self.plan.shape
        before, after, targets = (
            self.table([shape.name(kind, node.name, round=round) for node in shape.layers[-1].nodes])
            for kind in ("value", "after", "target")
        )
        improves: Array = ((after - targets) ** 2).sum(axis=1) < ((before - targets) ** 2).sum(axis=1) - _NOISE
        return improves

    def reveal(self, mistake: str) -> Array | None:
        """Where the mistake changes an answer; None if the problem gives no chance to make it."""
        plan = self.plan
        swapped = swapped_formulas(plan.shape, MISTAKES[mistake].variants[0])
        if swapped.keys().isdisjoint(plan.worked):
            return None
        printed = {name: self.values[name] for name in (*plan.givens, *plan.shown)}
        mistaken = Values(printed, {**plan.formulas, **swapped}, np.float64)
        changed: Array = (self.answers(mistaken) != self.answers()).any(axis=1)
        return changed

    def difficulty(self) -> Array:
        """A row of counts for each candidate. Versions with equal rows are equally hard."""
        plan = self.plan
        sums = self.table([name for layer in _relu_sums(plan) for name in layer])
        counts = [(sums < 0).sum(axis=1)]
        unasked = [name for name in plan.worked if name not in plan.asked]
        for names in (plan.givens, sorted(plan.shown), unasked, plan.asked):
            table = self.table(list(names))
            places = _places(table[:, [name not in plan.rounding for name in names]])
            counts += [(table < 0).sum(axis=1), places.sum(axis=1), places.max(axis=1, initial=0)]
        return np.column_stack([*counts, (self.answers() == 0).sum(axis=1)])

    def effort(self) -> Array:
        """Roughly the digits that a student has to handle, with decimals and minus signs counting more."""
        table = self.table([name for name in (*self.plan.givens, *self.plan.worked) if name not in self.plan.rounding])
        effort: Array = (np.log10(1 + np.abs(table)) + 1.5 * _places(table) + 0.5 * (table < 0)).sum(axis=1)
        return effort


def _has_places(values: Array, places: int) -> Array:
    has: Array = np.abs(values - np.round(values, places)) < _NOISE
    return has


def _places(table: Array) -> Array:
    return sum((~_has_places(table, places) for places in range(HAND_PLACES)), np.zeros(table.shape, int))


def _relu_sums(plan: Plan) -> list[list[str]]:
    """For each ReLU layer, its sums in every round."""
    shape = plan.shape
    return [
        [shape.name("sum", node.name, round=round) for round, node in product(range(1, shape.rounds + 1), layer.nodes)]
        for layer in shape.layers
        if layer.activation == "relu"
    ]
