"""Any network, read from a file and worked exactly."""

from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from ..engine.errors import InputError
from ..engine.losses import check_loss, loss_of
from ..engine.network import Array, Layer, Network
from ..engine.numbers import ENDLESS_DIGITS, decimal_text
from ..engine.passes import backward, forward, update
from ..engine.shape import LayerShape, Node, Shape
from ..engine.steps import given_names, steps_of
from ..engine.values import Values
from .fields import Activation, Loss, Number
from .phrasing import step_label, worked_step
from .sheet import Problem
from .toml_files import Misplaced, Section, load, locating

MOST_LAYERS = 50
MOST_WEIGHTS = 50_000
MOST_NODES_IN_STEPS = 40


class _LayerFile(Section):
    weights: tuple[tuple[Number, ...], ...] = Field(min_length=1)
    biases: tuple[Number, ...] | None = None
    activation: Activation


class NetworkFile(Section):
    inputs: tuple[Number, ...] = Field(min_length=1)
    targets: tuple[Number, ...] | None = None
    learning_rate: Number | None = None
    loss: Loss = "squared"
    layers: tuple[_LayerFile, ...] = Field(min_length=1, max_length=MOST_LAYERS)

    @property
    def network(self) -> Network:
        return tuple(
            Layer(_exact(each.weights), None if each.biases is None else _exact(each.biases), each.activation)
            for each in self.layers
        )


def _exact(numbers: Any) -> Array:
    return np.array(numbers, dtype=object)


def read_network(path: Path) -> NetworkFile:
    file = load(path, NetworkFile)
    with locating(path):
        width = len(file.inputs)
        for at, layer in enumerate(file.layers):
            for row, weights in enumerate(layer.weights):
                _check_count(weights, width, "one for each value coming into the node", "layers", at, "weights", row)
            width = len(layer.weights)
            _check_count(layer.biases, width, "one for each row of weights", "layers", at, "biases")
        _check_count(file.targets, width, "one for each node of the last layer", "targets")
        if sum(len(row) for layer in file.layers for row in layer.weights) > MOST_WEIGHTS:
            raise Misplaced(("layers",), f"are past the limit of {MOST_WEIGHTS:,} weights")
        try:
            check_loss(file.loss, file.layers[-1].activation)
        except InputError as error:
            raise Misplaced(("loss",), str(error)) from None
    return file


def _check_count(numbers: tuple[Fraction, ...] | None, wanted: int, reason: str, *place: str | int) -> None:
    if numbers is not None and len(numbers) != wanted:
        raise Misplaced(place, f"has {len(numbers)} number(s) but needs {wanted}: {reason}")


def solution(file: NetworkFile) -> dict[str, Any]:
    """Decimal text: exact until a sigmoid or softmax has had a part in it. None for what the file does not allow."""
    network = file.network
    smooth = [layer.activation in ("sigmoid", "softmax") for layer in network]

    def text(numbers: Any, is_endless: bool = any(smooth)) -> Any:
        if numbers is None:
            return None
        written = np.frompyfunc(
            lambda number: decimal_text(Fraction(number), ENDLESS_DIGITS if is_endless else None), 1, 1
        )
        return written(numbers).tolist()

    run = forward(network, _exact([file.inputs]))
    loss = errors = updated = None
    if file.targets is not None:
        targets = _exact([file.targets])
        loss = text(loss_of(run.sums[-1], run.outputs, targets, network[-1].activation, file.loss))[0]
        errors = backward(network, run, targets, file.loss)
        if file.learning_rate is not None:
            updated = update(network, run, errors, file.learning_rate)
    layers = [
        {
            "sums": text(run.sums[at][0], any(smooth[:at])),
            "values": text(run.values[at][0], any(smooth[: at + 1])),
            "errors": errors and text(errors[at][0]),
            "new_weights": updated and text(updated[at].weights),
            "new_biases": updated and text(updated[at].biases),
        }
        for at in range(len(network))
    ]
    return {"loss": loss, "layers": layers}


def as_problem(file: NetworkFile) -> Problem:
    """The network as a worked example."""
    if max(len(file.inputs), *(len(layer.weights) for layer in file.layers)) > MOST_NODES_IN_STEPS:
        raise InputError(f"Steps are written out for layers of up to {MOST_NODES_IN_STEPS} nodes. Use --json for more.")
    shape = _shape(file)
    numbers = [number for layer in file.layers for row in (*layer.weights, layer.biases or ()) for number in row]
    numbers += [*file.inputs, *(file.targets or ()), file.learning_rate or Fraction(0)]
    givens = dict(zip(given_names(shape), numbers, strict=False))
    steps = [step for step in steps_of(shape) if step.kind != "after"]
    values = Values(givens, {step.name: step.formula for step in steps})
    try:
        worked = tuple(
            worked_step(step, step_label(shape, step), decimal_text(values[step.name]), shown=step.kind != "share")
            for step in steps
        )
    except ArithmeticError:
        raise InputError("The sums are too large to write softmax out step by step. Use --json.") from None
    texts = {name: decimal_text(number) for name, number in givens.items()}
    return Problem(number=None, title="", help="worked", shape=shape, givens=texts, steps=worked)


def _shape(file: NetworkFile) -> Shape:
    def nodes(word: str, count: int) -> tuple[Node, ...]:
        name = word.replace(" ", "").replace(".", "n")
        return tuple(Node(f"{name}{at}", f"{word}{at}") for at in range(1, count + 1))

    middles = [f"middle {at}." for at in range(1, len(file.layers))] if len(file.layers) != 2 else ["middle "]
    layers = tuple(
        LayerShape(nodes(word, len(layer.weights)), layer.activation, layer.biases is not None)
        for word, layer in zip((*middles, "output "), file.layers, strict=True)
    )
    has_targets = file.targets is not None
    has_rate = has_targets and file.learning_rate is not None
    return Shape(nodes("input ", len(file.inputs)), layers, 1, has_targets, has_rate, file.loss)
