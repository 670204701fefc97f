"""A network's numbers: floats for training, Fractions for hand work, or Formulas for tracing the steps."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from .shape import Activation

Array = NDArray[Any]


@dataclass(frozen=True)
class Layer:
    """Any leading axes hold many networks of one shape, which the passes then work together."""

    weights: Array  # (…, node, source): a row for each node
    biases: Array | None  # (…, node)
    activation: Activation


Network = tuple[Layer, ...]
