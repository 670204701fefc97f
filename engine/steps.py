"""The steps of a network: the passes, run on names in place of numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from .formula import Formula
from .network import Array, Layer, Network
from .passes import RULES, Rules, backward, forward, update
from .shape import BIAS, GivenKind, Shape, StepKind


@dataclass(frozen=True)
class Step:
    name: str
    kind: StepKind
    formula: Formula  # over givens and earlier steps
    node: str = ""
    source: str = ""
    round: int = 1

    @cached_property
    def formula_text(self) -> str:
        return str(self.formula)


def given_names(shape: Shape) -> Iterator[str]:
    """Every number that a version must supply."""
    for layer in named_network(shape):
        yield from map(str, layer.weights.flat)
        yield from map(str, () if layer.biases is None else layer.biases)
    for round in range(1, shape.rounds + 1):
        yield from (shape.name("input", node.name, round=round) for node in shape.inputs)
        if shape.has_targets:
            yield from (shape.name("target", node.name, round=round) for node in shape.layers[-1].nodes)
    if shape.has_rate:
        yield shape.name("rate")


def named_network(shape: Shape) -> Network:
    return tuple(
        Layer(
            np.array([[Formula(shape.name("weight", to.name, of.name)) for of in sources] for to in layer.nodes]),
            _names(shape, "bias", index + 1)[0] if layer.has_biases else None,
            layer.activation,
        )
        for index, (sources, layer) in enumerate(zip(shape.columns, shape.layers, strict=False))
    )


def network_of(shape: Shape, givens: Mapping[str, Any], dtype: type = float) -> Network:
    """A version's weights and biases as arrays."""

    def filled(names: Array) -> Array:
        return np.array([givens[str(name)] for name in names.flat], dtype=dtype).reshape(names.shape)

    return tuple(
        Layer(filled(layer.weights), None if layer.biases is None else filled(layer.biases), layer.activation)
        for layer in named_network(shape)
    )


@lru_cache(maxsize=2048)
def steps_of(shape: Shape, rules: Rules = RULES) -> tuple[Step, ...]:
    """In working order. Any rules give the same names, so a mistake's steps line up with the right ones."""
    steps: list[Step] = []
    network, rate = named_network(shape), Formula(shape.name("rate")) if shape.has_rate else None
    for round in range(1, shape.rounds + 1):
        note = partial(_note, steps, shape, round)
        run = forward(network, _names(shape, "input", 0, round), rules, note)
        if shape.has_targets:
            errors = backward(network, run, _names(shape, "target", -1, round), shape.loss, rules, note, rate)
            if rate:
                updated = update(network, run, errors, np.array(rate), rules, note)
                forward(updated, run.inputs, rules, partial(_note_after, steps, shape, round))
    return tuple(steps)


def _names(shape: Shape, kind: GivenKind, column: int, round: int = 1) -> Array:
    return np.array([[Formula(shape.name(kind, node.name, round=round)) for node in shape.columns[column]]])


def _note(steps: list[Step], shape: Shape, round: int, kind: StepKind, index: int, result: Array) -> Array:
    nodes, sources = shape.columns[index + 1], shape.columns[index]
    if kind in ("share", "adjustment", "new") and result.ndim > 1:
        places = [(node.name, source.name) for node in nodes for source in sources]
    else:
        places = [(node.name, BIAS if kind in ("adjustment", "new") else "") for node in nodes]
    noted = [
        Step(shape.name(kind, node, source, round), kind, Formula.of(formula), node, source, round)
        for (node, source), formula in zip(places, result.flat, strict=True)
    ]
    steps += noted
    return np.array([Formula(step.name) for step in noted]).reshape(result.shape)


def _note_after(steps: list[Step], shape: Shape, round: int, kind: StepKind, index: int, result: Array) -> Array:
    return _note(steps, shape, round, "after", index, result) if kind == "value" else result
