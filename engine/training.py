"""Training: the three passes, over and over. Leading axes hold many networks, each with its own examples and rate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .network import Array, Layer, Network
from .passes import Rules, backward, forward, update
from .shape import Loss


@dataclass(frozen=True)
class Examples:
    inputs: Array  # (…, example, input)
    targets: Array  # (…, example, output)

    def __len__(self) -> int:
        return int(self.inputs.shape[-2])

    def __getitem__(self, span: slice) -> "Examples":
        return Examples(self.inputs[..., span, :], self.targets[..., span, :])


class _SideBySide(Rules):
    """The same sums of products. `@` visits small networks one at a time; einsum sweeps across them all."""

    def weigh(self, incoming: Array, weights: Array) -> Any:
        return np.einsum("...es,...ns->...en", incoming, weights)

    def adjust_weights(self, incoming: Array, errors: Array, rate: Any) -> Any:
        return self.scale(np.einsum("...es,...en->...ns", incoming, errors), rate)


_SIDE_BY_SIDE = _SideBySide()


def predict(network: Network, inputs: Array) -> Array:
    return forward(network, inputs).outputs


def learn(network: Network, examples: Examples, rate: Any, loss: Loss = "squared") -> Network:
    """One update, from all of the examples at once."""
    run = forward(network, examples.inputs, _SIDE_BY_SIDE)
    errors = backward(network, run, examples.targets, loss, _SIDE_BY_SIDE)
    return update(network, run, errors, rate, _SIDE_BY_SIDE)


def train(network: Network, examples: Examples, rate: Any, epochs: int, loss: Loss = "squared") -> Iterator[Network]:
    """The network at the start, and after each epoch. Many networks may each have a rate, as (…, 1, 1)."""
    # With the networks next to each other in memory, NumPy's inner loops are long ones.
    packed = np.asfortranarray
    network = tuple(
        Layer(packed(layer.weights), None if layer.biases is None else packed(layer.biases), layer.activation)
        for layer in network
    )
    examples = Examples(packed(examples.inputs), packed(examples.targets))
    yield network
    for _ in range(epochs):
        network = learn(network, examples, rate, loss)
        yield network


def train_one_by_one(network: Network, examples: Examples, rate: Any, loss: Loss = "squared") -> Iterator[Network]:
    """The network at the start, and after learning from each example in turn."""
    yield network
    for at in range(len(examples)):
        network = learn(network, examples[at : at + 1], rate, loss)
        yield network


def mean_miss(values: Array, targets: Array) -> Array:
    """Over all examples and outputs: one number for each network."""
    mean: Array = np.abs(values - targets).mean(axis=(-2, -1))
    return mean
