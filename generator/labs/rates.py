"""The search for a learning rate: one settles, the smaller ones crawl, and the larger ones overshoot."""

from collections.abc import Iterator

import numpy as np

from ...assignments.labs import Run, View
from ...assignments.sheet import Chart, Curve, Table
from ...engine.network import Array
from ...engine.training import train
from .batch import Batch
from .kind import Kind, curve, outputs_of, reading

# The share of its first error that a run is left with. Between the two lies a close call.
_SETTLED, _UNSETTLED = 0.01, 0.25
# The chart reaches this many times the first error.
_REACH = 1.5


class Rates(Kind):
    template = "rates"

    def measure(self, batch: Batch, prefix: str, run: Run) -> None:
        data = self.training(batch, run)
        networks = train(batch.start_of(run), data, batch.rate_of(prefix), self.epochs, self.plan.shape.loss)
        for epoch, network in enumerate(networks):
            error = (outputs_of(network, data.inputs) - data.targets).mean(axis=(-2, -1))
            batch.note(prefix, f"error_{epoch}", error, self.lab.places)
        errors = self._errors(batch, prefix)
        left = np.nan_to_num(np.abs(errors[-1] / errors[0]), nan=np.inf)
        crosses = (errors * errors[0] < 0).any(axis=0)
        verdicts = {
            "settles": ~crosses & (left < _SETTLED),
            "crawls": ~crosses & (left > _UNSETTLED) & (left < 1),
            "overshoots": crosses & (left > _UNSETTLED),
            "diverges": left > 1,
            "blows_up": np.isinf(left),
        }
        batch.numbers |= {prefix + name: 1.0 * holds for name, holds in verdicts.items()}

    def _errors(self, batch: Batch, prefix: str) -> Array:
        return np.array([batch.numbers[f"{prefix}error_{epoch}"] for epoch in range(self.epochs + 1)])

    def _of_each_run(self, batch: Batch, name: str) -> Array:
        return np.array([batch.numbers[prefix + name] for prefix in self.runs])

    def conclude(self, batch: Batch) -> None:
        """The rate that settles, and its neighbours."""
        rates, best = self._of_each_run(batch, "rate"), self._of_each_run(batch, "settles").argmax(axis=0)
        for name, offset in (("crawls", -1), ("settles", 0), ("overshoots", 1)):
            batch.numbers[name] = np.choose(best + offset, list(rates), mode="clip")

    def rules(self, batch: Batch) -> Iterator[tuple[str, Array]]:
        rates, best = self._of_each_run(batch, "rate"), batch.numbers["settles"]
        settles, crawls, overshoots = (
            self._of_each_run(batch, name) > 0 for name in ("settles", "crawls", "overshoots")
        )
        is_inside = (rates[0] < best) & (best < rates[-1])
        for rule, holds in (
            ("the runs go from the smallest rate to the largest", np.diff(rates, axis=0) > 0),
            ("one rate settles, and it is not the first or last", np.array([settles.sum(axis=0) == 1, is_inside])),
            ("every smaller rate crawls", (rates >= best) | crawls),
            ("every larger rate overshoots", (rates <= best) | overshoots),
        ):
            yield rule, np.asarray(holds.all(axis=0))

    def usual_run(self, version: Batch) -> str:
        return list(self.runs)[int(self._of_each_run(version, "settles").argmax())]

    def code(self, version: Batch) -> dict[str, object]:
        return {"error": self._error_name(version), "reach": _REACH}

    def _error_name(self, version: Batch) -> str:
        return "Error" if version.data.targets.size == 1 else "Mean error"

    def results(self, version: Batch) -> Iterator[tuple[View, Table | Chart]]:
        epochs, error = range(self.epochs + 1), self._error_name(version)
        labels = self.labels(version)
        rows = tuple(
            (label, *(reading(version, f"{prefix}error_{at}") for at in epochs)) for prefix, label in labels.items()
        )
        title = f"{error} after each update"
        yield "progress", Table(title=title, headings=("Updates", *map(str, epochs)), rows=rows)
        curves = tuple(_within_reach(label, self._errors(version, prefix)) for prefix, label in labels.items())
        yield "curves", Chart(title=title, x_label="Updates", y_label=error, curves=curves)


def _within_reach(label: str, errors: Array) -> Curve:
    """A run that blows up stops where it leaves the chart."""
    reach, across, up = _REACH * abs(errors[0]), [0.0], [errors[0]]
    for error in errors[1:]:
        edge = np.clip(error, -reach, reach)
        across.append(across[-1] + (1 if edge == error else (edge - up[-1]) / (error - up[-1])))
        up.append(edge)
        if edge != error:
            break
    return curve(label, across, up)
