"""Day 2: both losses, and the forward pass."""

import numpy as np
from numpy.random import Generator

from ...engine.losses import loss_of, mean_squared_error
from ...engine.network import Array, Layer
from ...engine.passes import Rules, forward
from .checks import Arguments, Check, Exercise, Function, positive, signed


def _cross_entropy(rules: Rules, chances: Array, targets: Array) -> Array:
    # Softmax turns these sums back into the probabilities.
    return loss_of(np.log(chances), chances, targets, "softmax", "cross-entropy")


def _guess(random: Generator, size: int) -> Arguments:
    shares = positive(random, size)
    return [shares / shares.sum(), np.eye(size)[random.integers(size)]]


LOSSES = Exercise(
    title="Two losses",
    story="A loss is one number that says how wrong a network is. Replace each ... with Python. Do not round.",
    functions=(
        Function(
            name="mean_squared_error",
            note="For mean squared error, find each error, square it, and take the mean of the squares. "
            "In Python, x squared is x ** 2, and np.mean gives the mean of an array.",
            starter='''\
import numpy as np


def mean_squared_error(outputs, targets):
    """outputs and targets are arrays of the same length. Return one number."""
    return ...


print(mean_squared_error(np.array([20, 5]), np.array([23, 4])))  # When it works: 5.0''',
            engine=lambda rules, outputs, targets: mean_squared_error(outputs[None], targets[None]),
            checks={
                "values": Check(
                    "mean_squared_error gives the mean of the squared errors",
                    "Square each error before you take the mean, and take the mean, not the sum.",
                    lambda random: [list(signed(random, 2, size)) for size in (2, 3, 5)],
                )
            },
        ),
        Function(
            name="cross_entropy",
            note="Cross-entropy is for probabilities. The target is 1 for the right choice and 0 for the others. "
            "Multiply each target by np.log of its probability, add up the results, and change the sign.",
            starter='''\
import numpy as np


def cross_entropy(probabilities, targets):
    """probabilities and targets are arrays of the same length. Return one number."""
    return ...


print(cross_entropy(np.array([0.52, 0.48]), np.array([1, 0])))  # When it works: 0.6539...''',
            engine=_cross_entropy,
            checks={
                "values": Check(
                    "cross_entropy gives the loss for any number of choices",
                    "Use np.log and np.sum. The log of a probability is negative, so the loss needs a minus sign.",
                    lambda random: [_guess(random, size) for size in (2, 3, 4)],
                )
            },
        ),
    ),
)


def _forward(rules: Rules, inputs: Array, *layers: Array) -> tuple[Array, ...]:
    network = (Layer(layers[0], layers[1], "relu"), Layer(layers[2], layers[3], "none"))
    return forward(network, inputs, rules).values


def _network(random: Generator, inputs: int, middle: int, outputs: int) -> Arguments:
    """Some of its middle nodes are inactive and some are not, and an output is negative."""
    while True:
        layers = [signed(random, middle, inputs), signed(random, middle), signed(random, outputs, middle)]
        arguments = [positive(random, 4, inputs), *layers, signed(random, outputs)]
        values, results = _forward(Rules(), *arguments)
        if values.any(axis=0).sum() > 1 and not values.all() and results.min() < -0.1:
            return arguments


def _networks(random: Generator) -> list[Arguments]:
    return [_network(random, 2, 2, 1), _network(random, 2, 3, 2), _network(random, 3, 5, 2)]


FORWARD = Exercise(
    title="The forward pass",
    story="One line of NumPy works a whole layer, for many examples at once. Values have a row for each example. "
    "Weights have a row for each node: the weights that come into it.",
    functions=(
        Function(
            name="forward",
            note="values @ weights.T gives the weighted sums of a whole layer. Add the biases to them. "
            "Middle nodes then use ReLU, which is np.maximum(0, sums). Outputs have no activation.",
            starter='''\
import numpy as np


def forward(inputs, middle_weights, middle_biases, output_weights, output_biases):
    """Return the middle nodes' values and the outputs."""
    middle = ...
    outputs = ...
    return middle, outputs


inputs = np.array([[2, 3]])
middle_layer = np.array([[1, 2], [2, -4]]), np.array([0, 1])
output_layer = np.array([[5, 10]]), np.array([2])
print(*forward(inputs, *middle_layer, *output_layer))  # When it works: [[8 0]] [[42]]''',
            engine=_forward,
            checks={
                "middle": Check(
                    "forward gives the middle values",
                    "Weigh the inputs with middle_weights.T, add middle_biases, and then use ReLU.",
                    _networks,
                    part=0,
                ),
                "outputs": Check(
                    "forward gives the outputs",
                    "Weigh the middle values, not the inputs, and add output_biases. An output may be negative.",
                    _networks,
                    part=1,
                ),
            },
            helpers=("relu",),
        ),
    ),
)
