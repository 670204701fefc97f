"""A network's named nodes, and the names of the numbers that belong to them."""

from dataclasses import dataclass
from typing import Literal

Activation = Literal["relu", "sigmoid", "softmax", "none"]
Loss = Literal["squared", "cross-entropy"]

GivenKind = Literal["input", "weight", "bias", "target", "rate"]
StepKind = Literal[
    "weighted",  # a node's inputs × weights, before its bias; only where it has a bias
    "sum",  # the same with the bias; only where an activation follows
    "value",  # what the node passes on
    "share",  # the error carried back along one connection
    "arriving",  # all the shares that reach a middle node; only where an activation follows
    "error",
    "adjustment",
    "new",  # a weight or bias after the update
    "after",  # a node's value when the same inputs go through the updated network
    "extra",  # a formula from a predictor file
]

BIAS = "bias"


@dataclass(frozen=True)
class Node:
    name: str
    label: str


@dataclass(frozen=True)
class LayerShape:
    nodes: tuple[Node, ...]
    activation: Activation
    has_biases: bool


@dataclass(frozen=True)
class Shape:
    """A round is one set of inputs. Every round goes through the same starting weights."""

    inputs: tuple[Node, ...]
    layers: tuple[LayerShape, ...]
    rounds: int = 1
    has_targets: bool = False
    has_rate: bool = False
    loss: Loss = "squared"

    @property
    def columns(self) -> tuple[tuple[Node, ...], ...]:
        return (self.inputs, *(layer.nodes for layer in self.layers))

    def label(self, node: str) -> str:
        return next(each.label for column in self.columns for each in column if each.name == node)

    def name(self, kind: GivenKind | StepKind, node: str = "", source: str = "", round: int = 1) -> str:
        """`acts`, `acts_top_weight`, `top_error`, `top_bias_new`; with several rounds, `top_error_2`.

        `source` is the node that a connection comes from, or BIAS.
        """
        place = (node, source) if source == BIAS else (source, node)
        ending = "" if kind in ("input", "value", "extra") else kind
        numbered = self.rounds > 1 and kind not in ("weight", "bias", "rate", "extra")
        return "_".join(part for part in (*place, ending, str(round) if numbered else "") if part)
