"""How wrong a network is, as one number for each example."""

from .activations import below_largest
from .errors import InputError
from .functions import exp, ln, relu, size
from .network import Array
from .shape import Activation, Loss


def check_loss(loss: Loss, activation: Activation) -> None:
    if loss == "cross-entropy" and activation not in ("sigmoid", "softmax"):
        raise InputError('"cross-entropy" needs probabilities: end with a sigmoid or softmax layer, or use "squared"')


def loss_of(sums: Array, values: Array, targets: Array, activation: Activation, loss: Loss) -> Array:
    """Cross-entropy is worked from the last layer's sums, as a probability can be too near 0 to take ln of."""
    check_loss(loss, activation)
    if loss == "squared":
        parts = (values - targets) * (values - targets) / 2
    elif activation == "sigmoid":
        parts = relu(sums) - targets * sums + ln(1 + exp(-size(sums)))
    else:
        shifted = below_largest(sums)
        parts = targets * (ln(exp(shifted).sum(axis=-1, keepdims=True)) - shifted)
    total: Array = parts.sum(axis=-1)
    return total


def mean_squared_error(values: Array, targets: Array) -> Array:
    """Over all examples and outputs: one number for each network."""
    mean: Array = ((values - targets) * (values - targets)).mean(axis=(-2, -1))
    return mean
