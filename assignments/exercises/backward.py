"""Day 3: the backward pass."""

import numpy as np
from numpy.random import Generator

from ...engine.network import Array, Layer
from ...engine.passes import Forward, Rules, backward
from .checks import Arguments, Check, Exercise, Function, positive, signed


def _backward(rules: Rules, middle: Array, outputs: Array, targets: Array, weights: Array) -> tuple[Array, ...]:
    # The pass has no use for the inputs, or for the weights that leave them.
    network = (Layer(np.empty(0), None, "relu"), Layer(weights, None, "none"))
    return backward(network, Forward(middle, (), (middle, outputs)), targets, rules=rules)


def _run(random: Generator, middle: int, outputs: int, has_inactive: bool) -> Arguments:
    values = np.maximum(0, signed(random, 4, middle)) if has_inactive else positive(random, 4, middle)
    results, misses = signed(random, 4, outputs), signed(random, 4, outputs)
    return [values, results, np.round(results - misses, 2), signed(random, outputs, middle)]


def _runs(random: Generator, has_inactive: bool = False) -> list[Arguments]:
    return [_run(random, middle, outputs, has_inactive) for middle, outputs in ((2, 1), (2, 2), (3, 2))]


BACKWARD = Exercise(
    title="The backward pass",
    story="Send the errors back in Python. Values and errors have a row for each example. Weights have a row for "
    "each node: the weights that come into it. Replace each ... and do not round.",
    functions=(
        Function(
            name="backward",
            note="errors @ weights sends a layer's errors back across its weights, and adds up what arrives at each "
            "node. (middle > 0) counts as 1 for an active node and 0 for an inactive one, so you can multiply by it.",
            starter='''\
import numpy as np


def backward(middle, outputs, targets, output_weights):
    """middle holds the middle nodes' values, after ReLU. Return their errors and the outputs' errors."""
    output_errors = ...
    middle_errors = ...
    return middle_errors, output_errors


middle, outputs, targets = np.array([[8, 0]]), np.array([[40]]), np.array([[37]])
print(*backward(middle, outputs, targets, np.array([[5, 10]])))  # When it works: [[15 0]] [[3]]''',
            engine=_backward,
            checks={
                "output": Check("backward gives the output errors", "An error is output − target.", _runs, part=1),
                "middle": Check(
                    "backward sends the errors across the weights",
                    "Use @ on the output errors and output_weights. On the way back there is no .T.",
                    _runs,
                    part=0,
                ),
                "inactive": Check(
                    "backward gives an inactive node error 0",
                    "Multiply what arrives by (middle > 0). It is the value that decides, not the sign of the error.",
                    lambda random: _runs(random, has_inactive=True),
                    part=0,
                ),
            },
        ),
        Function(
            name="sigmoid_errors",
            note="ReLU's slope is 1 or 0, so it lets all of an error through or none. A sigmoid node lets part "
            "through: multiply the arriving error by its slope, which is value × (1 − value).",
            starter='''\
def sigmoid_errors(values, arriving):
    """values have already been through sigmoid. Return the nodes' errors."""
    return ...


print(sigmoid_errors(0.5, 8))  # When it works: 2.0''',
            engine=lambda rules, values, arriving: rules.let_through(Layer(values, None, "sigmoid"), values, arriving),
            checks={
                "slope": Check(
                    "sigmoid_errors uses sigmoid's slope",
                    "Multiply three things: the arriving error, the value, and (1 − value).",
                    lambda random: [[positive(random, 2, size) / 3, signed(random, 2, size)] for size in (2, 3)],
                )
            },
        ),
    ),
)
