"""A predictor's versions, made ready to explore: the textbook's, and spares for when that one is on a sheet."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise
from math import ceil

import numpy as np

from ....assignments.loading import LoadedPredictor, assignment_on
from ....assignments.sheet import Problem
from ....engine.network import Array, Network
from ....engine.shape import Shape
from ....engine.steps import named_network, network_of
from ....engine.training import Examples, predict, train
from ....generator import drawing
from ....generator.labs import LabRun, lab_version
from ....generator.problems import hand_problem
from ...wording import counted
from .exhibit import Example, Exhibit, weights_of
from .numbers import from_float

_SPARES = 300
_HAND_EPOCHS = 30
_RATES = [Fraction(digit, 10**places) for places in range(1, 7) for digit in (5, 2, 1)]


@dataclass(frozen=True, eq=False)
class HandVersion:
    problem: Problem

    @cached_property
    def exhibit(self) -> Exhibit:
        """Each round is an example. So that every network can learn, we supply any target and rate that it lacks."""
        problem, by_hand = self.problem, self.problem.shape
        assert by_hand
        givens = {name: Fraction(number) for name, number in problem.givens.items()}
        shape = _learning(by_hand)
        if not by_hand.has_targets and shape.layers[-1].activation == "softmax":
            shape = replace(shape, loss="cross-entropy")
        network, examples = network_of(shape, givens), []
        for round, label in enumerate(problem.round_labels or ["The story"], start=1):
            inputs = [givens[by_hand.name("input", node.name, round=round)] for node in shape.inputs]
            if by_hand.has_targets:
                targets = [givens[by_hand.name("target", node.name, round=round)] for node in shape.columns[-1]]
            else:
                targets = _nearby_targets(network, inputs)
            examples.append(Example(label, (*inputs, *targets)))
        rate = givens["rate"] if by_hand.has_rate else _gentle_rate(network, shape, examples)
        chosen = "The learning rate is" if by_hand.has_targets else "The target and the learning rate are"
        note = "" if by_hand.has_rate else f"{chosen} the explorer's choice, as the story has none."
        # With several outputs, learning can raise the mean miss while it lowers the squares.
        is_single = len(shape.columns[-1]) == 1
        start = {each.name: givens[each.name] for each in weights_of(shape)}
        return Exhibit(
            "By hand",
            problem.story,
            shape,
            start,
            tuple(examples),
            rate,
            (rate,),
            _HAND_EPOCHS,
            measure="mean-miss" if is_single else "mean-squared-error",
            note=note,
        )


def textbook_version(predictor: LoadedPredictor) -> HandVersion:
    return _hand_version(predictor, None)


def spare_versions(predictor: LoadedPredictor) -> Iterator[HandVersion]:
    return (_hand_version(predictor, spare) for spare in range(len(_spares(predictor))))


@lru_cache(maxsize=64)
def _spares(predictor: LoadedPredictor) -> Array:
    assert predictor.plan
    return drawing.draw_pool(predictor.plan, _SPARES, np.random.default_rng(0)).picks


@lru_cache(maxsize=16 * _SPARES)
def _hand_version(predictor: LoadedPredictor, spare: int | None) -> HandVersion:
    plan = predictor.plan
    assert plan
    numbers = drawing.textbook_version(plan) if spare is None else drawing.version_of(plan, _spares(predictor)[spare])
    return HandVersion(hand_problem(assignment_on(predictor).parts[0], numbers, np.random.default_rng(0)))


def _learning(shape: Shape) -> Shape:
    return replace(shape, rounds=1, has_targets=True, has_rate=True)


def _nearby_targets(network: Network, inputs: list[Fraction]) -> list[Fraction]:
    outputs = predict(network, np.array([inputs], dtype=float))[0]
    if network[-1].activation == "softmax":
        return [Fraction(at == 0) for at in range(len(outputs))]
    if network[-1].activation == "sigmoid":
        return [Fraction(round(output)) for output in outputs]
    return [Fraction(ceil(round(1.1 * output, 9))) for output in outputs]


def _gentle_rate(network: Network, shape: Shape, examples: list[Example]) -> Fraction:
    """The largest round rate at which the error falls steadily, and slowly enough to watch."""
    data = as_arrays(shape, [each.numbers for each in examples])
    with np.errstate(all="ignore"):
        for rate in _RATES:
            networks = train(network, data, float(rate), _HAND_EPOCHS, shape.loss)
            errors = [predict(each, data.inputs) - data.targets for each in networks]
            squares = [np.sum(each**2) for each in errors]
            goes_halfway_at_most = np.sum(errors[1] * errors[0]) >= squares[0] / 2
            if goes_halfway_at_most and all(after <= before + 1e-12 for before, after in pairwise(squares)):
                return rate
    return _RATES[-1]


def as_arrays(shape: Shape, rows: list[tuple[Fraction, ...]]) -> Examples:
    table = np.array(rows, dtype=float)
    return Examples(table[:, : len(shape.inputs)], table[:, len(shape.inputs) :])


def by_name(shape: Shape, network: Network) -> dict[str, Fraction]:
    """A network's weights and biases, which `network_of` makes into arrays again."""
    numbers: dict[str, Fraction] = {}
    for names, layer in zip(named_network(shape), network, strict=True):
        for named, array in ((names.weights, layer.weights), (names.biases, layer.biases)):
            if named is not None and array is not None:
                numbers |= {str(name): from_float(each) for name, each in zip(named.flat, array.flat, strict=True)}
    return numbers


@lru_cache(maxsize=128)
def lab_exhibits(predictor: LoadedPredictor, textbook: bool) -> tuple[Exhibit, ...]:
    """Runs that differ only by their rate are one exhibit, in which their curves can be compared."""
    lab, version = predictor.spec.lab, lab_version(predictor, textbook)
    assert lab
    alike: dict[tuple[Shape, int], list[LabRun]] = defaultdict(list)
    for run in version.runs:
        alike[run.shape, len(run.training)].append(run)
    is_words, exhibits = lab.kind == "next-word", []
    tables = tuple(table for table in version.problem.tables if is_words and not table.paper_only)
    noun = "Word pair" if is_words else lab.example
    for (shape, count), runs in alike.items():
        run = runs[0]
        examples = [*_examples(shape, run.training, noun, False, is_words)]
        examples += _examples(shape, run.testing, f"Testing {noun.lower()}", True, is_words) if run.testing else []
        label = counted(count, f"training {noun.lower()}")
        if len({each for each, _ in alike}) > 1:
            label = "With a middle layer" if len(shape.layers) > 1 else "With no middle layer"
        exhibits.append(
            Exhibit(
                label, version.problem.story, _learning(shape), by_name(shape, run.start), tuple(examples),
                from_float(run.rate), tuple(sorted({from_float(each.rate) for each in runs})),
                count if run.one_by_one else run.epochs, noun, "cross-entropy" if is_words else lab.measure,
                one_by_one=run.one_by_one, log_scale=lab.kind == "training",
                is_words=is_words, tables=tables, is_lab=True,
            )
        )  # fmt: skip
    return tuple(exhibits)


def _examples(shape: Shape, data: Examples, noun: str, is_testing: bool, is_words: bool) -> Iterator[Example]:
    for at, (inputs, targets) in enumerate(zip(data.inputs, data.targets, strict=True), start=1):
        pair = shape.inputs[inputs.argmax()].label, shape.columns[-1][targets.argmax()].label
        label = " → ".join(pair) if is_words else f"{noun} {at}"
        yield Example(label, tuple(map(from_float, (*inputs, *targets))), is_testing)
