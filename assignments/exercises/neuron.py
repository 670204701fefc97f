"""Day 1: the activations, and one neuron."""

from numpy.random import Generator

from ...engine.network import Array, Layer
from ...engine.passes import Rules, forward
from ...engine.shape import Activation
from .checks import Arguments, Check, Exercise, Function, positive, signed


def _activate(rules: Rules, sums: Array, activation: Activation) -> Array:
    values: Array = rules.activate(Layer(sums, None, activation), sums, sums)
    return values


def _numbers(random: Generator) -> list[Arguments]:
    return [[number] for number in [*signed(random, 4), 0.0]]


def _arrays(random: Generator) -> list[Arguments]:
    return [[signed(random, 4)], [signed(random, 2, 3)]]


ACTIVATIONS = Exercise(
    title="Two activations",
    story="Now teach the computer the rules. Replace each ... with Python, and run the cell to try it. Do not round.",
    functions=(
        Function(
            name="relu",
            note="ReLU turns a negative number into 0 and keeps a positive one. np.maximum(a, b) picks the larger of "
            "a and b. It works on one number, and on a whole array of them at once.",
            starter='''\
import numpy as np


def relu(x):
    """x is one number, or an array of numbers."""
    return ...


print(relu(-5), relu(20))  # When it works: 0 20
print(relu(np.array([3, -4])))  # When it works: [3 0]''',
            engine=lambda rules, sums: _activate(rules, sums, "relu"),
            checks={
                "number": Check("relu works on one number", "Give back the larger of the number and 0.", _numbers),
                "array": Check(
                    "relu works on an array",
                    "if and max cannot look at a whole array at once, but np.maximum can.",
                    _arrays,
                ),
            },
        ),
        Function(
            name="sigmoid",
            note="Sigmoid squeezes any number to between 0 and 1. It is 1 ÷ (1 + e to the power of −x). "
            "In Python, e to the power of something is np.exp(something).",
            starter='''\
import numpy as np


def sigmoid(x):
    """x is one number, or an array of numbers."""
    return ...


print(sigmoid(0), sigmoid(2))  # When it works: 0.5 0.8807...''',
            engine=lambda rules, sums: _activate(rules, sums, "sigmoid"),
            checks={
                "values": Check(
                    "sigmoid works on numbers and arrays",
                    "Use np.exp, keep the minus sign, and put brackets round all that you divide by.",
                    lambda random: _numbers(random) + _arrays(random),
                )
            },
        ),
    ),
)


def _neuron(rules: Rules, inputs: Array, weights: Array, bias: Array) -> Array:
    return forward((Layer(weights[None], bias[None], "relu"),), inputs[None], rules).outputs


def _case(random: Generator, size: int, is_weighted_positive: bool, is_active: bool) -> Arguments:
    inputs, weights = positive(random, size), signed(random, size)
    if (inputs @ weights > 0) != is_weighted_positive:
        weights = -weights
    total = positive(random) if is_active else -positive(random)
    return [inputs, weights, round(total - inputs @ weights, 2)]


NEURON = Exercise(
    title="One neuron",
    story="A neuron multiplies each input by its weight, adds up the results, adds its bias, and then uses ReLU.",
    functions=(
        Function(
            name="neuron",
            note="With arrays, inputs * weights multiplies them in pairs, and np.sum adds up an array.",
            starter='''\
import numpy as np


def neuron(inputs, weights, bias):
    """inputs and weights are arrays of the same length. Return the neuron's value, after ReLU."""
    return ...


print(neuron(np.array([2, 3]), np.array([4, -1]), 1))  # When it works: 6''',
            engine=_neuron,
            checks={
                "active": Check(
                    "neuron weighs any number of inputs and adds the bias",
                    "Multiply each input by its own weight, add them all up, and add the bias once.",
                    lambda random: [_case(random, size, True, True) for size in (2, 3, 5)],
                ),
                "relu": Check(
                    "neuron uses ReLU, after the bias",
                    "Add the bias first. If the result is then negative, the neuron's value is 0.",
                    lambda random: [
                        _case(random, 2, sign, active) for sign in (True, False) for active in (True, False)
                    ],
                ),
            },
            helpers=("relu",),
        ),
    ),
)
