"""Many versions of one lab, side by side: their data, their starting weights, and what training made of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import numpy as np

from ...assignments.fields import Draw
from ...assignments.lab_plan import LabPlan
from ...assignments.labs import Run
from ...engine.formula import Formula
from ...engine.functions import FLOAT_PLACES
from ...engine.network import Array, Layer, Network
from ...engine.steps import named_network
from ...engine.training import Examples
from ...engine.values import Values
from ..goodness import HAND_PLACES


@dataclass
class Batch:
    """The first axis of every array runs over the versions. One version alone has no such axis."""

    start: Network
    data: Examples  # the training examples, then the testing ones
    numbers: dict[str, Array]  # what formulas may use, as printed; NaN after a run has blown up
    measured: dict[str, Array] = field(default_factory=dict)  # those that come from training, before rounding
    unnamed: dict[str, Array] = field(default_factory=dict)  # curves, and the like
    places: dict[str, int] = field(default_factory=dict)  # of each measured number
    run_of: dict[str, str] = field(default_factory=dict)  # the run that each comes from

    def __len__(self) -> int:
        return len(self.data.inputs)

    def only(self, kept: Any) -> "Batch":
        def picked(arrays: dict[str, Array]) -> dict[str, Array]:
            return {name: array[kept] for name, array in arrays.items()}

        return Batch(
            _each_array(self.start, lambda array: array[kept]),
            Examples(self.data.inputs[kept], self.data.targets[kept]),
            picked(self.numbers), picked(self.measured), picked(self.unnamed), dict(self.places), dict(self.run_of),
        )  # fmt: skip

    def nudged(self, by: float) -> "Batch":
        """The same versions, with each starting weight off by about this share of itself."""
        copy = self.only(slice(None))
        copy.start = _each_array(
            self.start, lambda array: array * (1 + by * np.cos(np.arange(array[0].size)).reshape(array.shape[1:]))
        )
        return copy

    def note(self, prefix: str, name: str, values: Array, places: int) -> None:
        name = prefix + name
        self.measured[name], self.numbers[name] = values, np.round(values, places) + 0.0
        self.places[name], self.run_of[name] = places, prefix

    def start_of(self, run: Run) -> Network:
        if run.middle:
            return self.start
        first, last = self.start[0], self.start[-1]
        outputs = last.weights.shape[-2]
        biases = None if first.biases is None else first.biases[..., :outputs]
        return (Layer(first.weights[..., :outputs, :], biases, last.activation),)

    def rate_of(self, prefix: str) -> Array:
        return self.numbers[f"{prefix}rate"][..., None, None]


def _each_array(network: Network, change: Any) -> Network:
    return tuple(
        replace(layer, weights=change(layer.weights), biases=None if layer.biases is None else change(layer.biases))
        for layer in network
    )


def drawn(
    draws: Mapping[str, Draw], size: tuple[int, ...], random: np.random.Generator, known: Mapping[str, Any]
) -> dict[str, Array]:
    """An array of the size for each draw. What is already known is not drawn."""
    formulas = {name: draw for name, draw in draws.items() if isinstance(draw, Formula)}
    picks = {
        name: random.choice(np.array(draw, dtype=float), size)
        for name, draw in draws.items()
        if not isinstance(draw, Formula)
    }
    values = Values({**picks, **known}, formulas, np.float64)
    return {
        name: np.full(size, known[name] if name in known else np.round(values[name], FLOAT_PLACES)) for name in draws
    }


def draw_start(
    plan: LabPlan, count: int, random: np.random.Generator, textbook: bool
) -> tuple[Network, dict[str, Array]]:
    """The starting networks, and the numbers that are known before training: each run's rate, and the file's own."""
    draws = dict(plan.draws)
    fixed: dict[str, Fraction] = dict(plan.textbook) if textbook else {}
    for prefix, run in plan.lab.all_runs.items():
        draws[f"{prefix}rate"] = run.rate
        fixed.pop(f"{prefix}rate", None)
        if textbook and run.textbook_rate is not None:
            fixed[f"{prefix}rate"] = run.textbook_rate
    values = drawn(draws, (count,), random, {name: float(value) for name, value in fixed.items()})

    def filled(names: Array) -> Array:
        return np.stack([values[str(name)] for name in names.flat], axis=-1).reshape(count, *names.shape)

    weights = set(plan.weight_names)
    numbers = {name: each for name, each in values.items() if name not in weights and not name.startswith("_")}
    return _each_array(named_network(plan.shape), filled), numbers


def draw_data(
    plan: LabPlan, numbers: dict[str, Array], count: int, random: np.random.Generator, textbook: bool
) -> Examples:
    lab = plan.lab
    if rows := (lab.textbook_data if textbook else ()) or lab.data:
        table = np.tile(np.array(rows, dtype=float), (count, 1, 1))
    else:
        shared = {name: each[:, None] for name, each in numbers.items() if name not in lab.each}
        values = drawn(lab.each, (count, plan.examples + lab.testing), random, shared)
        table = np.stack([values[name] for name in plan.columns], axis=-1).round(HAND_PLACES) + 0.0
    inputs = len(plan.shape.inputs)
    return Examples(table[..., :inputs], table[..., inputs:])
