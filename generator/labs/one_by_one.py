"""The network meets one example at a time: it predicts, and then it learns."""

from collections.abc import Iterator

import numpy as np

from ...assignments.labs import Run, View
from ...assignments.sheet import Chart, Table
from ...engine.training import train_one_by_one
from .batch import Batch
from .kind import Kind, curve, outputs_of, reading


class OneByOne(Kind):
    template = "one_by_one"

    def measure(self, batch: Batch, prefix: str, run: Run) -> None:
        data = batch.data
        networks = train_one_by_one(batch.start, data, batch.rate_of(prefix), self.plan.shape.loss)
        predictions = np.concatenate(
            [
                outputs_of(network, data[at : at + 1].inputs)
                for at, network in zip(range(len(data)), networks, strict=False)
            ],
            axis=1,
        )
        for at, column in np.ndindex(predictions.shape[1:]):
            batch.note(prefix, f"{self.outputs[column].name}_{at + 1}", predictions[:, at, column], self.lab.places)
        batch.unnamed["errors"] = predictions - data.targets
        batch.numbers["diverges"] = 1.0 * np.isnan(predictions).any(axis=(1, 2))

    def data_tables(self, version: Batch) -> Iterator[Table]:
        """The data shares a table with the predictions."""
        return iter(())

    @property
    def _title(self) -> str:
        return f"What it predicted before learning from each {self.lab.example.lower()}"

    def code(self, version: Batch) -> dict[str, object]:
        return {"title": self._title}

    def results(self, version: Batch) -> Iterator[tuple[View, Table | Chart]]:
        counted = range(1, len(version.data) + 1)
        predictions = [
            [(f"{node.label}, prediction", *(reading(version, f"{node.name}_{at}") for at in counted))]
            for node in self.outputs
        ]
        for table in self.example_tables(self._title, self.example_rows(version.data, predictions)):
            yield "predictions", table
        errors = zip(self.outputs, version.unnamed["errors"].T, strict=True)
        curves = tuple(curve(node.label, counted, each) for node, each in errors)
        yield "curves", Chart(title="The error as it learns", x_label=self.lab.example, y_label="Error", curves=curves)
