"""Model solutions and typical wrong ones, as source text. They are for the teacher, the demo and the sandbox."""

import re
from collections.abc import Iterable, Mapping

from . import EXERCISES

MODEL = {
    "relu": """\
def relu(x):
    return np.maximum(0, x)""",
    "sigmoid": """\
def sigmoid(x):
    return 1 / (1 + np.exp(-x))""",
    "neuron": """\
def neuron(inputs, weights, bias):
    return relu(np.sum(inputs * weights) + bias)""",
    "mean_squared_error": """\
def mean_squared_error(outputs, targets):
    return np.mean((outputs - targets) ** 2)""",
    "cross_entropy": """\
def cross_entropy(probabilities, targets):
    return -np.sum(targets * np.log(probabilities))""",
    "forward": """\
def forward(inputs, middle_weights, middle_biases, output_weights, output_biases):
    middle = np.maximum(0, inputs @ middle_weights.T + middle_biases)
    outputs = middle @ output_weights.T + output_biases
    return middle, outputs""",
    "backward": """\
def backward(middle, outputs, targets, output_weights):
    output_errors = outputs - targets
    middle_errors = (output_errors @ output_weights) * (middle > 0)
    return middle_errors, output_errors""",
    "sigmoid_errors": """\
def sigmoid_errors(values, arriving):
    return arriving * values * (1 - values)""",
    "update": """\
def update(weights, biases, incoming, errors, rate):
    new_weights = weights - errors.T @ incoming * rate
    new_biases = biases - errors.sum(axis=0) * rate
    return new_weights, new_biases""",
    "train": """\
def train(w1, b1, w2, b2, inputs, targets, rate, epochs):
    for epoch in range(epochs):
        middle = layer_values(inputs, w1, b1)
        outputs = layer_values(middle, w2, b2)
        middle_errors, output_errors = both_errors(middle, outputs, targets, w2)
        w1, b1 = update(w1, b1, inputs, middle_errors, rate)
        w2, b2 = update(w2, b2, middle, output_errors, rate)
    return w1, b1, w2, b2""",
}

# What each slip writes in place of a piece of the model. Those that the engine can name go by its name for them.
_EDITS = {
    "relu": {"skips-relu": ("np.maximum(0, x)", "abs(x)"), "numbers-only": ("np.maximum", "max")},
    "sigmoid": {"no-minus": ("-x", "x"), "no-brackets": ("(1 + np.exp(-x))", "1 + np.exp(-x)")},
    "neuron": {
        "no-bias": (" + bias", ""),
        "relu-before-bias": (") + bias)", ")) + bias"),
        "skips-relu": ("relu(", "("),
        "adds-input-and-weight": ("inputs * weights", "inputs + weights"),
        "prints": ("return relu(np.sum(inputs * weights) + bias)", "print(relu(np.sum(inputs * weights) + bias))"),
    },
    "mean_squared_error": {
        "sums": ("np.mean", "np.sum"),
        "squares-the-mean": ("((outputs - targets) ** 2)", "(outputs - targets) ** 2"),
    },
    "cross_entropy": {"no-minus": ("-np", "np"), "base-ten": ("np.log", "np.log10")},
    "forward": {
        "skips-relu": ("np.maximum(0, ", "("),
        "no-transpose": ("middle_weights.T", "middle_weights"),
        "relu-on-outputs": ("return middle, outputs", "return middle, np.maximum(0, outputs)"),
    },
    "backward": {
        "target-minus-output": ("outputs - targets", "targets - outputs"),
        "error-to-inactive": (" * (middle > 0)", ""),
        "zeroes-negative-errors": ("(middle > 0)", "(output_errors @ output_weights > 0)"),
    },
    "sigmoid_errors": {
        "no-sigmoid-slope": (" * values * (1 - values)", ""),
        "sigmoid-twice": ("    return", "    values = 1 / (1 + 2.718281828459045**-values)\n    return"),
    },
    "update": {
        "transposed-update": ("errors.T @ incoming", "incoming.T @ errors"),
        "adds-adjustment": (" - errors", " + errors"),
        "bias-unchanged": (" - errors.sum(axis=0) * rate", ""),
        "rate-slip": (" * rate", ""),
    },
    "train": {
        "updated-weights": (
            "        w1, b1 = update(w1, b1, inputs, middle_errors, rate)\n"
            "        w2, b2 = update(w2, b2, middle, output_errors, rate)",
            "        w2, b2 = update(w2, b2, middle, output_errors, rate)\n"
            "        w1, b1 = update(w1, b1, inputs, both_errors(middle, outputs, targets, w2)[0], rate)",
        ),
        "returns-in-the-loop": ("    return", "        return"),
    },
}
SLIPS = {
    function: {name: MODEL[function].replace(*edit) for name, edit in edits.items()}
    for function, edits in _EDITS.items()
}

_DEFINITION = re.compile(r"^def (\w+)\(.*(?:\n[ \t].*)*", re.MULTILINE)


def solved(cell: str, solutions: Mapping[str, str] = MODEL) -> str:
    """A notebook cell with these functions in place of those that were handed out."""
    return _DEFINITION.sub(lambda found: solutions.get(found[1], found[0]), cell)


def right_helpers(names: Iterable[str]) -> str:
    """Source that defines these functions, and no other, as they should be."""
    given = {found[1]: found[0] for each in EXERCISES.values() for found in _DEFINITION.finditer(each.given)}
    return "\n".join(["import numpy as np", *((given | MODEL)[name] for name in names)])
