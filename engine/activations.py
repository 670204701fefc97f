"""The four activations, each beside the way it passes an error back."""

from collections.abc import Callable
from typing import NamedTuple

from .formula import Formula
from .functions import exp, gate, relu, sigmoid
from .network import Array
from .shape import Activation


class Bend(NamedTuple):
    forward: Callable[[Array], Array]  # sums → values
    back: Callable[[Array, Array], Array]  # values, the error arriving at them → the error of the sums


def below_largest(sums: Array) -> Array:
    """Softmax is unchanged by this shift, and its powers then cannot overflow."""
    return sums if isinstance(sums.flat[0], Formula) else sums - sums.max(axis=-1, keepdims=True)


def softmax(sums: Array) -> Array:
    powers: Array = exp(below_largest(sums))
    chances: Array = powers / powers.sum(axis=-1, keepdims=True)
    return chances


ACTIVATIONS: dict[Activation, Bend] = {
    "none": Bend(lambda sums: sums, lambda values, arriving: arriving),
    "relu": Bend(relu, gate),
    "sigmoid": Bend(sigmoid, lambda values, arriving: arriving * values * (1 - values)),
    "softmax": Bend(
        softmax, lambda values, arriving: values * (arriving - (arriving * values).sum(axis=-1, keepdims=True))
    ),
}
