"""What every kind of lab has: a way to draw its data, to measure a run, and to show what happened."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import isfinite
from typing import Any, ClassVar

import numpy as np

from ...assignments.lab_plan import LabPlan
from ...assignments.labs import Run, View
from ...assignments.sheet import Chart, Curve, Table
from ...engine.network import Array, Network
from ...engine.numbers import decimal_text, printed
from ...engine.shape import Shape
from ...engine.steps import steps_of
from ...engine.training import Examples, predict
from ..goodness import LARGEST
from .batch import Batch, draw_data, draw_start

BLEW_UP = "blew up"
# The most examples across one table.
WIDEST = 12

Row = tuple[str, ...]


class Kind(ABC):
    template: ClassVar[str]  # the notebook cell that runs it and prints the same tables

    def __init__(self, plan: LabPlan, textbook: bool = False) -> None:
        self.plan, self.lab, self.textbook = plan, plan.lab, textbook
        self.runs = plan.lab.all_runs
        self.epochs = (plan.lab.textbook_epochs if textbook else None) or plan.epochs
        self.outputs = plan.shape.layers[-1].nodes

    def draw(self, count: int, random: np.random.Generator) -> Batch:
        start, numbers = draw_start(self.plan, count, random, self.textbook)
        batch = Batch(start, draw_data(self.plan, numbers, count, random, self.textbook), numbers)
        shown = self.worked_examples(batch)
        for at in range(len(shown)):
            values = np.concatenate([shown.inputs[:, at], shown.targets[:, at]], axis=-1).T
            numbers |= {f"{name}_{at + 1}": each for name, each in zip(self.plan.columns, values, strict=True)}
        return self.with_counts(batch)

    def with_counts(self, batch: Batch) -> Batch:
        shape = self.plan.shape
        counts = {
            "epochs": self.epochs,
            "weights": len(self.plan.weight_names),
            "steps": _single_steps(shape),
            "testing": self.lab.testing,
            "examples": self.plan.examples,
            **{f"{prefix}examples": run.examples or self.plan.examples for prefix, run in self.runs.items()},
        }
        batch.numbers |= {name: np.full(len(batch), float(count)) for name, count in counts.items()}
        return batch

    def training(self, batch: Batch, run: Run | None = None) -> Examples:
        return batch.data[: (run and run.examples) or self.plan.examples]

    def testing(self, batch: Batch) -> Examples | None:
        return batch.data[self.plan.examples :] if self.lab.testing else None

    def worked_examples(self, batch: Batch) -> Examples:
        """Those that questions can name: the testing examples, if there are any."""
        return self.testing(batch) or batch.data

    @abstractmethod
    def measure(self, batch: Batch, prefix: str, run: Run) -> None:
        """Train, and note the run's numbers in the batch. One of them is `diverges`."""

    def conclude(self, batch: Batch) -> None:  # noqa: B027
        """Note the numbers that take every run to know."""

    def rules(self, batch: Batch) -> Iterator[tuple[str, Array]]:
        """What every lab of this kind keeps, in words, with the versions that keep it."""
        return iter(())

    @property
    def word_names(self) -> tuple[str, ...]:
        """Beside the numbers, what the file's text may name in {braces}."""
        return ()

    def words(self, version: Batch) -> dict[str, str]:
        return {}

    def shape(self, version: Batch) -> Shape:
        return self.plan.shape

    def usual_run(self, version: Batch) -> str:
        """The run to start from when exploring."""
        return self.plain_run

    @property
    def plain_run(self) -> str:
        """The first run of the whole network on all of the training examples."""
        whole = (prefix for prefix, run in self.runs.items() if run.middle and not run.examples)
        return next(whole, next(iter(self.runs)))

    def labels(self, version: Batch) -> dict[str, str]:
        """Each run's, in the order of the page."""
        return {
            prefix: run.label or f"Rate {plain(version.numbers[prefix + 'rate'])}" for prefix, run in self.runs.items()
        }

    @abstractmethod
    def results(self, version: Batch) -> Iterator[tuple[View, Table | Chart]]:
        """What paper shows in place of running it."""

    def data_tables(self, version: Batch) -> Iterator[Table]:
        training = self.training(version)
        title = f"Training {self.lab.example.lower()}s" if self.lab.testing else "The data"
        return self.example_tables(title, self.example_rows(training))

    def example_rows(self, examples: Examples, predictions: Sequence[Sequence[Row]] = ()) -> list[Row]:
        """The inputs, then each output's target with that output's rows of predictions under it."""
        inputs = zip(self.plan.shape.inputs, examples.inputs.T, strict=True)
        rows: list[Row] = [(node.label, *map(plain, values)) for node, values in inputs]
        for at, node in enumerate(self.outputs):
            rows.append((f"{node.label}, target", *map(plain, examples.targets[:, at])))
            rows += predictions[at] if predictions else ()
        return rows

    def example_tables(self, title: str, rows: Sequence[Row]) -> Iterator[Table]:
        """A column for each example."""
        heading = (self.lab.example, *map(str, range(1, len(rows[0]))))
        for first in range(1, len(heading), WIDEST):
            top, *rest = ((row[0], *row[first : first + WIDEST]) for row in (heading, *rows))
            yield Table(title=title if first == 1 else f"{title}, continued", headings=top, rows=tuple(rest))

    def code(self, version: Batch) -> dict[str, Any]:
        """What its template needs, beyond what all kinds share."""
        return {}


def _single_steps(shape: Shape) -> int:
    """The numbers to work out in learning from one example: a product on each line, then the steps with names."""
    learning = Shape(shape.inputs, shape.layers, has_targets=True, has_rate=True, loss=shape.loss)
    products = sum(len(sources) * len(nodes) for sources, nodes in pairwise(shape.columns))
    return products + sum(step.kind in ("value", "share", "error", "adjustment", "new") for step in steps_of(learning))


def outputs_of(network: Network, inputs: Array) -> Array:
    """Predictions, with NaN for one that has blown up."""
    outputs = predict(network, inputs)
    return np.where(np.abs(outputs) < LARGEST, outputs, np.nan)


def exact(value: Any) -> Fraction:
    return Fraction(repr(float(value)))


@lru_cache(maxsize=4096)
def _plain(value: float) -> str:
    return printed(decimal_text(exact(value)))


def plain(value: Any) -> str:
    return _plain(float(value))


def reading(version: Batch, name: str) -> str:
    """A measured number, with all of its places."""
    value = version.numbers[name]
    return BLEW_UP if np.isnan(value) else printed(f"{value:.{version.places[name]}f}")


def curve(label: str, across: Iterable[float], up: Iterable[float]) -> Curve:
    points = ((float(x), float(f"{y:.4g}")) for x, y in zip(across, up, strict=True) if isfinite(y))
    return Curve(label=label, points=tuple(points))
