"""Many epochs of training, for one run or several, scored on the training examples and on any testing ones."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from ...assignments.labs import Run, View
from ...assignments.sheet import Chart, Table
from ...engine.losses import mean_squared_error
from ...engine.training import mean_miss, train
from .batch import Batch
from .kind import Kind, curve, outputs_of, reading

# The columns of the progress table, evenly spaced.
_STAGES = ("start", "1", "2", "3", "4", "end")
_POINTS_A_STAGE = 8
_MEASURES = {"mean-miss": ("Mean miss", mean_miss), "mean-squared-error": ("Mean squared error", mean_squared_error)}


class LongRuns(Kind):
    template = "long_runs"

    @cached_property
    def _plotted(self) -> list[int]:
        points = (len(_STAGES) - 1) * _POINTS_A_STAGE
        return [self.epochs * point // points for point in range(points + 1)]

    def draw(self, count: int, random: np.random.Generator) -> Batch:
        batch = super().draw(count, random)
        order = np.tile(np.arange(len(self.runs)), (count, 1))
        batch.unnamed["order"] = random.permuted(order, axis=1) if self.lab.shuffle and not self.textbook else order
        return batch

    def measure(self, batch: Batch, prefix: str, run: Run) -> None:
        lab, plotted, training = self.lab, self._plotted, self.training(batch, run)
        wanted = set(plotted)
        networks = train(batch.start_of(run), training, batch.rate_of(prefix), self.epochs, self.plan.shape.loss)
        kept = {epoch: network for epoch, network in enumerate(networks) if epoch in wanted}
        score = _MEASURES[lab.measure][1]
        for use, examples in (("train", training), ("test", self.testing(batch))):
            if examples:
                scores = np.stack(
                    [score(outputs_of(kept[at], examples.inputs), examples.targets) for at in plotted], axis=1
                )
                batch.unnamed[prefix + use] = scores
                for stage, each in zip(_STAGES, scores.T[::_POINTS_A_STAGE], strict=True):
                    batch.note(prefix, f"{use}_{stage}", each, self._score_places)
                batch.note(prefix, f"{use}_best", scores[:, ::_POINTS_A_STAGE].min(axis=1), self._score_places)
        scores = batch.unnamed[prefix + "train"]
        batch.numbers[prefix + "diverges"] = 1.0 * ~(scores[:, -1] < 2 * scores[:, 0])
        # A rate at the edge of overshooting makes a curve like a saw, of which a table would show only one side.
        batch.numbers[prefix + "is_smooth"] = 1.0 * (np.diff(scores) < 0.05 * scores[:, :-1]).all(axis=1)

        worked = self.worked_examples(batch)
        predictions = outputs_of(kept[self.epochs], worked.inputs)
        for column, node in enumerate(self.outputs):
            for at in range(len(worked)):
                batch.note(prefix, f"{node.name}_{at + 1}", predictions[:, at, column], lab.places)
            errors = (predictions - worked.targets)[..., column]
            misses = np.abs(errors)
            batch.note(prefix, f"{node.name}_mean_error", errors.mean(axis=1), lab.places + 1)
            batch.note(prefix, f"{node.name}_mean_miss", misses.mean(axis=1), lab.places + 1)
            batch.note(prefix, f"{node.name}_worst_miss", misses.max(axis=1), lab.places + 1)

    @property
    def _score_places(self) -> int:
        return self.lab.places if self.lab.measure_places is None else self.lab.measure_places

    def conclude(self, batch: Batch) -> None:
        """With shuffled runs, run1_… stands for the numbers of whichever comes first on the page."""
        first = next(iter(self.runs))
        names = [name.removeprefix(first) for name, run in batch.run_of.items() if run == first]
        for place, order in enumerate(batch.unnamed["order"].T if self.lab.shuffle else (), start=1):
            for name in (*names, "rate", "examples", "diverges"):
                batch.numbers[f"run{place}_{name}"] = np.choose(order, [batch.numbers[run + name] for run in self.runs])
            batch.run_of |= {f"run{place}_{name}": f"run{place}_" for name in names}

    def labels(self, version: Batch) -> dict[str, str]:
        if not self.lab.shuffle:
            return super().labels(version)
        return {list(self.runs)[at]: f"Run {place}" for place, at in enumerate(version.unnamed["order"], start=1)}

    @property
    def word_names(self) -> tuple[str, ...]:
        return tuple(self.lab.runs)

    def words(self, version: Batch) -> dict[str, str]:
        return {prefix[:-1]: label for prefix, label in self.labels(version).items() if prefix}

    def _scored(self, version: Batch) -> Iterator[tuple[str, str, str]]:
        """The run, the examples that it is scored on, and the label of that row or curve."""
        for prefix, label in self.labels(version).items():
            if not self.lab.testing:
                yield prefix, "train", label
                continue
            for use in ("train", "test"):
                examples = f"{use}ing {self.lab.example.lower()}s"
                yield prefix, use, f"{label}, {examples}" if len(self.runs) > 1 else examples.capitalize()

    def _predicted(self, version: Batch) -> list[list[tuple[str, str]]]:
        """For each output, the rows under its target: the run, and the label of that row."""

        def row_label(output: str, run: str) -> str:
            if len(self.runs) == 1:
                return f"{output}, prediction"
            return run if len(self.outputs) == 1 else f"{output}, {run}"

        runs = self.labels(version).items()
        return [[(prefix, row_label(node.label, label)) for prefix, label in runs] for node in self.outputs]

    def _titles(self) -> dict[str, str]:
        measure = _MEASURES[self.lab.measure][0]
        return {
            "measure": measure,
            "progress": f"{measure} as it trains",
            "predictions": f"Testing {self.lab.example.lower()}s" if self.lab.testing else "Predictions after training",
        }

    def code(self, version: Batch) -> dict[str, Any]:
        return {
            "titles": self._titles(),
            "scored": list(self._scored(version)),
            "predicted": self._predicted(version),
            "order": list(self.labels(version)),
            "stages": self._plotted[::_POINTS_A_STAGE],
            "score_places": self._score_places,
        }

    def results(self, version: Batch) -> Iterator[tuple[View, Table | Chart]]:
        titles, scored = self._titles(), list(self._scored(version))
        rows = tuple(
            (label, *(reading(version, f"{run}{use}_{stage}") for stage in _STAGES)) for run, use, label in scored
        )
        headings = ("Epoch", *map(str, self._plotted[::_POINTS_A_STAGE]))
        yield "progress", Table(title=titles["progress"], headings=headings, rows=rows)
        worked = self.worked_examples(version)
        predictions = [
            [
                (label, *(reading(version, f"{run}{node.name}_{at + 1}") for at in range(len(worked))))
                for run, label in rows
            ]
            for node, rows in zip(self.outputs, self._predicted(version), strict=True)
        ]
        for table in self.example_tables(titles["predictions"], self.example_rows(worked, predictions)):
            yield "predictions", table
        curves = tuple(curve(label, self._plotted, version.unnamed[run + use]) for run, use, label in scored)
        yield "curves", Chart(title=titles["progress"], x_label="Epoch", y_label=titles["measure"], curves=curves)
