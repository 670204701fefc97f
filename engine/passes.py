"""The forward pass, the backward pass and the update, written once.

Inputs, targets, sums, values and errors are arrays of (…, example, node).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from .activations import ACTIVATIONS
from .network import Array, Layer, Network
from .shape import Loss, StepKind

# Sees each result with its kind and layer, and returns what to carry on with. Tracing swaps in its name.
Note = Callable[[StepKind, int, Array], Array]


def unnoted(kind: StepKind, layer: int, result: Array) -> Array:
    return result


@dataclass(frozen=True)
class Forward:
    inputs: Array
    sums: tuple[Array, ...]
    values: tuple[Array, ...]

    @property
    def outputs(self) -> Array:
        return self.values[-1]


class Rules:
    """Each rule as students learn it. A mistake is a subclass with one rule swapped."""

    def weigh(self, incoming: Array, weights: Array) -> Any:
        return incoming @ weights.mT

    def add_bias(self, weighted: Array, biases: Array) -> Any:
        return weighted + biases[..., None, :]

    def activate(self, layer: Layer, weighted: Array, sums: Array) -> Any:
        return ACTIVATIONS[layer.activation].forward(sums)

    def miss(self, outputs: Array, targets: Array) -> Any:
        return outputs - targets

    def weights_back(self, layer: Layer, incoming: Array, errors: Array, rate: Any) -> Any:
        """The weights that errors cross: those from before the update."""
        return layer.weights

    def share(self, errors: Array, weights: Array) -> Any:
        """The error carried back along each connection, as (…, example, node, source)."""
        return errors[..., None] * weights[..., None, :, :]

    def gather(self, shares: Array) -> Any:
        return shares.sum(axis=-2)

    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return ACTIVATIONS[layer.activation].back(values, arriving)

    def incoming(self, run: Forward, index: int) -> Any:
        """The values that came into a layer."""
        return run.values[index - 1] if index else run.inputs

    def adjust_weights(self, incoming: Array, errors: Array, rate: Any) -> Any:
        return self.scale((incoming.mT @ errors).mT, rate)

    def adjust_biases(self, errors: Array, rate: Any) -> Any:
        """A bias has incoming value 1."""
        return self.scale(errors.sum(axis=-2)[..., None], rate)

    def scale(self, slopes: Array, rate: Any) -> Any:
        return slopes * rate

    def renew(self, old: Array, adjustments: Array) -> Any:
        return old - adjustments

    def renew_biases(self, old: Array, adjustments: Array) -> Any:
        return self.renew(old, adjustments)


RULES = Rules()


def forward(network: Network, inputs: Array, rules: Rules = RULES, note: Note = unnoted) -> Forward:
    sums, values = [], [inputs]
    for index, layer in enumerate(network):
        total = weighted = rules.weigh(values[-1], layer.weights)
        if layer.biases is not None:
            weighted = note("weighted", index, weighted)
            total = rules.add_bias(weighted, layer.biases)
        if layer.activation != "none":
            total = note("sum", index, total)
        sums.append(total)
        values.append(note("value", index, rules.activate(layer, weighted, total)))
    return Forward(inputs, tuple(sums), tuple(values[1:]))


def backward(
    network: Network,
    run: Forward,
    targets: Array,
    loss: Loss = "squared",
    rules: Rules = RULES,
    note: Note = unnoted,
    rate: Any = None,
) -> tuple[Array, ...]:
    """Each layer's errors: the slope of the loss against its sums. Only a swapped rule has a use for the rate."""
    last = len(network) - 1
    errors = [note("error", last, _output_errors(network[last], run.outputs, targets, loss, rules))]
    for index in range(last, 0, -1):
        weights = rules.weights_back(network[index], rules.incoming(run, index), errors[0], rate)
        arriving = rules.gather(note("share", index, rules.share(errors[0], weights)))
        below = network[index - 1]
        if below.activation != "none":
            arriving = note("arriving", index - 1, arriving)
        errors.insert(0, note("error", index - 1, rules.let_through(below, run.values[index - 1], arriving)))
    return tuple(errors)


def _output_errors(layer: Layer, outputs: Array, targets: Array, loss: Loss, rules: Rules) -> Any:
    if loss == "squared":
        return rules.let_through(layer, outputs, rules.miss(outputs, targets))
    # Cross-entropy's slope cancels the activation's. Softmax targets usually add up to 1, but need not.
    if layer.activation == "softmax":
        outputs = outputs * targets.sum(axis=-1, keepdims=True)
    return rules.miss(outputs, targets)


def update(
    network: Network, run: Forward, errors: tuple[Array, ...], rate: Any, rules: Rules = RULES, note: Note = unnoted
) -> Network:
    """One step down the loss, summed over the examples. Many networks may each have a rate, as (…, 1, 1)."""
    layers = []
    for index, layer in enumerate(network):
        adjustments = note("adjustment", index, rules.adjust_weights(rules.incoming(run, index), errors[index], rate))
        renewed = replace(layer, weights=note("new", index, rules.renew(layer.weights, adjustments)))
        if layer.biases is not None:
            adjustments = note("adjustment", index, rules.adjust_biases(errors[index], rate)[..., 0])
            renewed = replace(renewed, biases=note("new", index, rules.renew_biases(layer.biases, adjustments)))
        layers.append(renewed)
    return tuple(layers)
