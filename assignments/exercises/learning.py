"""After Day 4: the update, and the loop that learns XOR."""

import numpy as np
from numpy.random import Generator

from ...engine.network import Array, Layer, Network
from ...engine.passes import Forward, Rules, backward, forward, update
from .checks import Arguments, Check, Exercise, Function, positive, signed

_XOR = (np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.0], [1], [1], [0]]))


def _arrays(network: Network) -> tuple[Array, ...]:
    return tuple(np.asarray(each) for layer in network for each in (layer.weights, layer.biases))


def _update(
    rules: Rules, weights: Array, biases: Array, incoming: Array, errors: Array, rate: Array
) -> tuple[Array, ...]:
    return _arrays(update((Layer(weights, biases, "none"),), Forward(incoming, (), ()), (errors,), rate, rules))


def _layers(random: Generator, *shapes: tuple[int, int, int]) -> list[Arguments]:
    return [
        [
            signed(random, nodes, sources),
            signed(random, nodes),
            positive(random, examples, sources),
            signed(random, examples, nodes),
            random.choice([0.02, 0.05, 0.2, 0.3]),
        ]
        for examples, nodes, sources in shapes
    ]


UPDATE = Exercise(
    title="The update",
    story="Update a whole layer in Python. Values and errors have a row for each example. Weights have a row for "
    "each node: the weights that come into it. Replace each ... and do not round.",
    functions=(
        Function(
            name="update",
            note="errors.T @ incoming gives incoming value × error for every weight, added up over the examples. "
            "A bias has incoming value 1, so errors.sum(axis=0) does the same for the biases.",
            starter='''\
import numpy as np


def update(weights, biases, incoming, errors, rate):
    """Return one layer's new weights and new biases."""
    new_weights = ...
    new_biases = ...
    return new_weights, new_biases


weights, biases = np.array([[1.0, 0.5]]), np.array([0.0])
incoming, errors = np.array([[2.0, 4.0]]), np.array([[-3.0]])
print(*update(weights, biases, incoming, errors, 0.02))  # When it works: [[1.12 0.74]] [0.06]''',
            engine=_update,
            checks={
                # A transposed update raises no error on a square layer, so here it can be named.
                "weights": Check(
                    "update gives the new weights",
                    "Multiply errors.T @ incoming by the rate, and subtract that from the weights.",
                    lambda random: _layers(random, (1, 2, 2), (4, 3, 3)),
                    part=0,
                ),
                "shapes": Check(
                    "update gives the new weights for a layer of any size",
                    "The adjustments need a row for each node, as the weights have: errors.T comes first.",
                    lambda random: _layers(random, (4, 3, 2), (2, 1, 4)),
                    part=0,
                ),
                "biases": Check(
                    "update gives the new biases",
                    "Add up each node's errors with errors.sum(axis=0), multiply by the rate, and subtract.",
                    lambda random: _layers(random, (1, 2, 2), (4, 3, 3)),
                    part=1,
                ),
            },
        ),
    ),
)


def _train(rules: Rules, *arguments: Array) -> tuple[Array, ...]:
    *layers, inputs, targets, rate, epochs = arguments
    network: Network = (Layer(layers[0], layers[1], "sigmoid"), Layer(layers[2], layers[3], "sigmoid"))
    for _ in range(epochs):
        run = forward(network, inputs, rules)
        network = update(network, run, backward(network, run, targets, rules=rules, rate=rate), rate, rules)
    return _arrays(network)


def _start(random: Generator, rate: float, epochs: int) -> Arguments:
    layers = [signed(random, *shape) / 2 for shape in ((4, 2), (4,), (1, 4), (1,))]
    return [*layers, *_XOR, rate, epochs]


TRAIN = Exercise(
    title="Learning XOR",
    story="XOR is 1 when just one of its two inputs is 1. No single neuron can learn it, but a network with a middle "
    "layer can. Run the first cell, which has two ready-made helpers, and then finish the training loop.",
    given='''\
import numpy as np


def layer_values(incoming, weights, biases):
    """The values of a layer of sigmoid nodes."""
    return 1 / (1 + np.exp(-(incoming @ weights.T + biases)))


def both_errors(middle, outputs, targets, w2):
    """The middle errors and the output errors."""
    output_errors = (outputs - targets) * outputs * (1 - outputs)
    return (output_errors @ w2) * middle * (1 - middle), output_errors''',
    gives_away=("activations", "forward", "backward"),
    functions=(
        Function(
            name="train",
            note="In each epoch, go forward with layer_values, find the errors with both_errors, and then use update "
            "on each layer. Think about which values come into each one.",
            starter='''\
def train(w1, b1, w2, b2, inputs, targets, rate, epochs):
    """w1 and b1 are the middle layer's weights and biases, and w2 and b2 the output's. Return them, trained."""
    for epoch in range(epochs):
        middle = ...
        outputs = ...
        middle_errors, output_errors = ..., ...
        w1, b1 = ..., ...
        w2, b2 = ..., ...
    return w1, b1, w2, b2


inputs, targets = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
w1, w2 = np.array([[0.3, -2.0], [-1.0, -1.3], [0.8, 0.1], [0.9, -0.3]]), np.array([[0.1, -0.9, 0.9, 0.8]])
w1, b1, w2, b2 = train(w1, np.zeros(4), w2, np.zeros(1), inputs, targets, rate=1, epochs=5000)
if all(isinstance(each, np.ndarray) for each in (w1, b1, w2, b2)):
    print(layer_values(layer_values(inputs, w1, b1), w2, b2).round(2))  # When it works: close to 0, 1, 1, 0''',
            engine=_train,
            checks={
                "epoch": Check(
                    "train does one epoch",
                    "Find both errors before any update. The inputs come into the middle layer, and the middle "
                    "values come into the output layer.",
                    lambda random: [_start(random, rate, 1) for rate in (0.5, 2)],
                ),
                "loop": Check(
                    "train keeps learning XOR, epoch after epoch",
                    "Each epoch starts from the weights that the last one left. Keep return outside the loop.",
                    lambda random: [_start(random, 0.5, 3), _start(random, 1, 200)],
                ),
            },
            helpers=("update", "layer_values", "both_errors"),
        ),
    ),
)
