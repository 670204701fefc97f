"""One network to explore: its starting weights, its examples and how it trains."""

import hashlib
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from ....assignments.labs import Measure
from ....assignments.sheet import Table
from ....engine.shape import BIAS, Node, Shape


class Example(NamedTuple):
    label: str
    numbers: tuple[Fraction, ...]  # its inputs, then its targets
    is_testing: bool = False


class Weight(NamedTuple):
    name: str
    node: Node
    source: Node | None  # None for a bias

    @property
    def label(self) -> str:
        return f"Weight from {self.source.label} to {self.node.label}" if self.source else f"Bias of {self.node.label}"

    @property
    def place(self) -> tuple[str, str]:
        """The node and source of the steps that update it."""
        return self.node.name, self.source.name if self.source else BIAS


@dataclass(frozen=True, eq=False)
class Exhibit:
    label: str  # tells it from its predictor's other exhibits
    story: str
    shape: Shape  # of one round, with targets and a rate
    start: dict[str, Fraction]  # the weights and biases
    examples: tuple[Example, ...]
    rate: Fraction
    rates: tuple[Fraction, ...]  # those that its lab compares
    epochs: int  # in one run of swift mode
    noun: str = "Example"
    measure: Measure | Literal["cross-entropy"] = "mean-miss"
    one_by_one: bool = False  # swift mode learns from one example at a time, and counts those
    log_scale: bool = False
    is_words: bool = False
    tables: tuple[Table, ...] = ()  # a language model's sentences, which its word pairs do not show
    is_lab: bool = False
    note: str = ""  # what the explorer chose, where the story left it open

    @cached_property
    def weights(self) -> dict[str, Weight]:
        return {each.name: each for each in weights_of(self.shape)}

    @cached_property
    def columns(self) -> dict[str, str]:
        """The name and label of each of an example's numbers."""
        inputs = {node.name: node.label for node in self.shape.inputs}
        return inputs | {self.shape.name("target", node.name): f"Target for {node.label}" for node in self.outputs}

    @property
    def outputs(self) -> tuple[Node, ...]:
        return self.shape.layers[-1].nodes

    @cached_property
    def training_count(self) -> int:
        """The training examples come first."""
        return sum(not each.is_testing for each in self.examples)

    @property
    def has_testing(self) -> bool:
        return self.examples[-1].is_testing

    @cached_property
    def stamp(self) -> str:
        """Changes with any of its numbers, as when the teacher edits its file."""
        return hashlib.sha256(repr((self.shape, self.start, self.examples, self.rates)).encode()).hexdigest()[:16]


def weights_of(shape: Shape) -> list[Weight]:
    """Node by node, each node's bias after its weights."""
    weights = []
    for sources, layer in zip(shape.columns, shape.layers, strict=False):
        for node in layer.nodes:
            weights += [Weight(shape.name("weight", node.name, source.name), node, source) for source in sources]
            weights += [Weight(shape.name("bias", node.name), node, None)] * layer.has_biases
    return weights
