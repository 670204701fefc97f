"""A predictor's network: its shape, and where each of its numbers comes from."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

from ..engine.errors import InputError
from ..engine.formula import Formula
from ..engine.losses import check_loss
from ..engine.shape import LayerShape, Node, Shape
from ..engine.steps import given_names, named_network
from .fields import Draw
from .schema import Predictor
from .toml_files import Misplaced, Place


def shape_of(predictor: Predictor) -> Shape:
    def nodes(labels: dict[str, str]) -> tuple[Node, ...]:
        return tuple(Node(name, label) for name, label in labels.items())

    last = predictor.layers[-1]
    layers = tuple(
        LayerShape(nodes(each.nodes), each.activation or ("none" if each is last else "relu"), each.biases is not None)
        for each in predictor.layers
    )
    targeted = [each.targets is not None or each.errors is not None for each in predictor.rounds]
    if any(targeted) and not all(targeted):
        raise Misplaced(("rounds", targeted.index(False)), "needs targets or errors, as the other rounds have them")
    if predictor.rounds and predictor.learning_rate is not None and not any(targeted):
        raise Misplaced(("learning_rate",), "needs targets or errors in each round to learn from")
    try:
        check_loss(predictor.loss, layers[-1].activation)
    except InputError as error:
        raise Misplaced(("loss",), str(error)) from None
    has_rate = any(targeted) and predictor.learning_rate is not None
    return Shape(nodes(predictor.inputs), layers, max(len(targeted), 1), any(targeted), has_rate, predictor.loss)


def draws_of(predictor: Predictor, shape: Shape) -> dict[str, tuple[Draw, Place]]:
    """How each given is drawn, and where the file says so. Names that start with _ are ours and never printed."""
    draws: dict[str, tuple[Draw, Place]] = {}

    def put(names: Any, spec: Any, *place: str | int) -> None:
        draws.update((name, (draw, place)) for name, draw in _spread(names, spec, place))

    for index, (layer, named) in enumerate(zip(predictor.layers, named_network(shape), strict=True)):
        put(named.weights.tolist(), layer.weights, "layers", index, "weights")
        if named.biases is not None:
            put(named.biases.tolist(), layer.biases, "layers", index, "biases")
    for index, layer in enumerate(predictor.layers):
        if layer.shuffle:
            _shuffle(draws, shape, index)
    for index, each in enumerate(predictor.rounds):
        inputs, outputs, targets = _round_names(shape, index + 1)
        put(inputs, each.inputs, "rounds", index, "inputs")
        if each.targets is not None:
            put(targets, each.targets, "rounds", index, "targets")
        if each.errors is not None:
            put([f"_{name}" for name in targets], each.errors, "rounds", index, "errors")
            missed = [Formula(output) - Formula(f"_{name}") for output, name in zip(outputs, targets, strict=True)]
            put(targets, missed, "rounds", index, "errors")
    if predictor.learning_rate is not None:
        put(shape.name("rate"), predictor.learning_rate, "learning_rate")
    for name, draw in predictor.numbers.items():
        if name in draws:
            raise Misplaced(("numbers", name), "is already the name of one of the network's numbers")
        put(name, draw, "numbers", name)
    return draws


def textbook_of(predictor: Predictor, shape: Shape, draws: dict[str, tuple[Draw, Place]]) -> dict[str, Fraction] | None:
    """The textbook's numbers, or None if the file gives none. Numbers that cannot vary need not be repeated."""
    numbers = dict(predictor.textbook_numbers)
    for name in numbers.keys() - predictor.numbers.keys():
        raise Misplaced(("textbook_numbers", name), "is not one of the names under [numbers]")

    def put(names: Any, given: Any, *place: str | int) -> None:
        if given is not None:
            if names is None:
                raise Misplaced(place, "has nothing to belong to: add its range too, or remove it")
            listed = [list(row) if isinstance(row, tuple) else row for row in given]
            numbers.update(_spread(names, listed, place))

    for index, (layer, named) in enumerate(zip(predictor.layers, named_network(shape), strict=True)):
        biases = None if named.biases is None else named.biases.tolist()
        put(named.weights.tolist(), layer.textbook_weights, "layers", index, "textbook_weights")
        put(biases, layer.textbook_biases, "layers", index, "textbook_biases")
    for index, each in enumerate(predictor.rounds):
        inputs, _, targets = _round_names(shape, index + 1)
        put(inputs, each.textbook_inputs, "rounds", index, "textbook_inputs")
        put(targets if shape.has_targets else None, each.textbook_targets, "rounds", index, "textbook_targets")
    if predictor.textbook_learning_rate is not None:
        numbers[shape.name("rate")] = predictor.textbook_learning_rate
    if not numbers:
        return None

    def settle(name: str, wanted_for: str) -> None:
        if name in numbers or name not in draws:
            return
        draw, place = draws[name]
        if isinstance(draw, Formula):
            for source in draw.names():
                settle(source, wanted_for)
        elif len(draw) > 1:
            raise Misplaced(place, f"has no textbook value for {wanted_for}; give all the textbook numbers or none")
        else:
            numbers[name] = draw[0]

    for name in (*given_names(shape), *predictor.numbers):
        settle(name, name)
    return numbers


def _round_names(shape: Shape, round: int) -> tuple[list[str], list[str], list[str]]:
    outputs = shape.layers[-1].nodes
    return (
        [shape.name("input", node.name, round=round) for node in shape.inputs],
        [shape.name("value", node.name, round=round) for node in outputs],
        [shape.name("target", node.name, round=round) for node in outputs],
    )


def _spread(names: Any, spec: Any, place: Place) -> Iterator[tuple[str, Any]]:
    """Pair names with a spec of the same layout, in which one draw may stand for a whole list."""
    if not isinstance(names, list):
        if isinstance(spec, list):
            raise Misplaced(place, 'has a list where one number belongs; write choices in quotes, such as "1, 2, 5"')
        yield str(names), spec
        return
    specs = spec if isinstance(spec, list) else [spec] * len(names)
    if len(specs) != len(names):
        wanted = "a row for each node" if isinstance(names[0], list) else f"one each for {', '.join(map(str, names))}"
        raise Misplaced(place, f"has {len(specs)} where it needs {len(names)}: {wanted}")
    for name, each in zip(names, specs, strict=True):
        yield from _spread(name, each, place)


def _shuffle(draws: dict[str, tuple[Draw, Place]], shape: Shape, index: int) -> None:
    """Draw a ticket for each node. Its numbers, in and out, go to the node whose place is the ticket's rank."""
    network, place = named_network(shape), ("layers", index, "shuffle")
    layer = network[index]
    tickets = [Formula(f"_ticket_{node.name}") for node in shape.layers[index].nodes]
    for at, ticket in enumerate(tickets):
        draws[str(ticket)] = (tuple(map(Fraction, range(100))), place)
        ahead = [Formula("<=" if other <= at else "<", (tickets[other], ticket)) for other in range(len(tickets))]
        draws[f"_rank{ticket}"] = (reduce(add, ahead), place)
    groups: list[Sequence[Formula]] = [*layer.weights.T]
    groups += [] if layer.biases is None else [list(layer.biases)]
    groups += list(network[index + 1].weights) if index + 1 < len(network) else []
    for names in groups:
        unshuffled = [Formula(f"_{index}_{name}") for name in names]
        draws.update({str(old): draws[str(name)] for old, name in zip(unshuffled, names, strict=True)})
        for rank, name in enumerate(names, start=1):
            picks = (
                Formula("==", (Formula(f"_rank{ticket}"), Formula.of(rank))) * old
                for ticket, old in zip(tickets, unshuffled, strict=True)
            )
            draws[str(name)] = (reduce(add, picks), place)
