"""One example's trip forward, back and through the update: the engine's steps, worked exactly, in viewing order."""

from collections import defaultdict
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from ....engine.errors import InputError
from ....engine.formula import Formula
from ....engine.shape import Shape, StepKind
from ....engine.steps import Step, steps_of
from .numbers import trimmed
from .state import Numbers, View

KINDS: dict[View, tuple[StepKind, ...]] = {
    "forward": ("sum", "value"),
    "back": ("arriving", "error"),
    "update": ("adjustment", "new"),
}
# These have no turn of their own: they are the products inside the step that adds them up.
INNER_KINDS = ("weighted", "share")


@dataclass(frozen=True, eq=False)
class Walk:
    shape: Shape
    values: dict[str, Fraction]  # of every given and step

    def steps(self, view: View) -> tuple[Step, ...]:
        return _in_turn(self.shape, view)

    def written_out(self, step: Step) -> Formula:
        """Its formula, over numbers that are on show."""
        inner = _inner_formulas(self.shape)
        formula = step.formula.replace(lambda part: inner.get(part.name or ""))
        if step.kind == "error" and self.shape.loss == "cross-entropy":
            # The engine multiplies a softmax output by the sum of the targets, which is nearly always 1.
            targets = [Formula(self.shape.name("target", node.name)) for node in self.shape.columns[-1]]
            total = sum(targets[1:], targets[0])
            if total.evaluate(self.values.__getitem__) == 1:
                return formula.replace(lambda part: part.parts[0] if part == Formula(step.node) * total else None)
        return formula


def walk_of(numbers: Numbers) -> Walk:
    state = numbers.state
    return _walk(_Key(numbers, (state.stamp, str(state.weights), numbers.row(state.example), state.rate)))


@dataclass(frozen=True)
class _Key:
    """Quicker to compare than all of the numbers, as most turns change none of them."""

    numbers: Numbers = field(compare=False)
    changes: tuple[object, ...]


@lru_cache(maxsize=128)
def _walk(key: _Key) -> Walk:
    shape, values = key.numbers.exhibit.shape, key.numbers.givens
    try:
        for step in steps_of(shape):
            values[step.name] = trimmed(step.formula.evaluate(values.__getitem__))
    except ArithmeticError:
        raise InputError(
            "With these numbers the sums are too large for softmax. Choose smaller ones, or start again."
        ) from None
    return Walk(shape, values)


@lru_cache(maxsize=256)
def _in_turn(shape: Shape, view: View) -> tuple[Step, ...]:
    """A node or a weight is finished before the next is begun, except where softmax needs a whole layer first."""
    steps = [step for step in steps_of(shape) if step.kind in KINDS[view]]
    softmax = {node.name for layer in shape.layers if layer.activation == "softmax" for node in layer.nodes}
    turns: dict[object, list[Step]] = defaultdict(list)
    for step in steps:
        turns[step.name if step.node in softmax and view != "update" else (step.node, step.source)].append(step)
    return tuple(step for turn in turns.values() for step in turn)


@lru_cache(maxsize=64)
def _inner_formulas(shape: Shape) -> dict[str, Formula]:
    return {step.name: step.formula for step in steps_of(shape) if step.kind in INNER_KINDS}
