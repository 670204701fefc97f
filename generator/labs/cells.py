"""A lab's notebook cells. They hold the data and the starting weights as literals, so any NumPy gives the same run."""

from collections.abc import Collection
from functools import cache
from textwrap import fill

from ...assignments.sheet import CodeCell
from ...engine.network import Array, Layer
from ...templates import render
from ..goodness import LARGEST
from .batch import Batch
from .kind import BLEW_UP, Kind, plain

_WIDTH = 100


def cells_of(kind: Kind, version: Batch, prefix: str, views: Collection[str]) -> tuple[CodeCell, ...]:
    # Where one run sees only some examples, all say how many, so classmates' cells differ only in their numbers.
    every = kind.plan.examples if any(run.examples for run in kind.runs.values()) else None
    runs = {
        name: {"rate": _number(version.numbers[f"{name}rate"]), "examples": run.examples or every, "middle": run.middle}
        for name, run in kind.runs.items()
    }
    training, testing = kind.training(version), kind.testing(version)
    data = {"inputs": training.inputs, "targets": training.targets}
    data |= {"testing inputs": testing.inputs, "testing targets": testing.targets} if testing else {}
    starts = {"start": version.start}
    if alone := next((run for run in kind.runs.values() if not run.middle), None):
        starts["start, no middle"] = version.start_of(alone)
    context = {
        "name": f"lab_{prefix}",
        "lab": kind.lab,
        "views": views,
        "epochs": kind.epochs,
        "loss": ', loss="cross-entropy"' if kind.plan.shape.loss == "cross-entropy" else "",
        "runs": runs,
        "first_run": runs[kind.plain_run],
        "inputs": [node.label for node in kind.plan.shape.inputs],
        "outputs": [node.label for node in kind.outputs],
        "data": {key: _rows(rows, 8) for key, rows in data.items()},
        "starts": {key: [*map(_layer, network)] for key, network in starts.items()},
        **kind.code(version),
    }
    notes = {
        "data": "Run this cell to load your own data and starting weights. Leave its numbers as they are.",
        kind.template: "Run this cell, just as it is, to train. Answer with the numbers as it prints them.",
        "your_turn": "This cell is for experiments. Change it and run it again: no answer depends on it.",
    }
    return _trainer(), *(CodeCell(note=note, source=_source(name, **context)) for name, note in notes.items())


@cache
def _trainer() -> CodeCell:
    note = "Run this cell first. It holds the same three passes that you can do by hand. You need not change it."
    return CodeCell(note=note, source=_source("trainer", largest=LARGEST, blew_up=BLEW_UP))


def _source(template: str, /, **context: object) -> str:
    return render(f"labs/{template}.py.jinja", literal=repr, **context).strip()


def _number(value: object) -> str:
    return plain(value).replace("−", "-")


def _row(values: Array) -> str:
    return f"[{', '.join(repr(value).removesuffix('.0') for value in values.tolist())}]"


def _rows(rows: Array, indent: int) -> str:
    """Lines break only between rows."""
    text = ", ".join(_row(row).replace(" ", "\0") for row in rows)
    return (
        "["
        + fill(text, _WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False).replace(
            "\0", " "
        )
        + "]"
    )


def _layer(layer: Layer) -> str:
    biases = "None" if layer.biases is None else _row(layer.biases)
    return f'({_rows(layer.weights, 10)},\n         {biases}, "{layer.activation}")'
