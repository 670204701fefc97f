"""Cells as a notebook file."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


class Cell(NamedTuple):
    kind: Literal["markdown", "code"]
    source: str
    folded: bool = False  # plumbing that the student need not read


def notebook_file(cells: Iterable[Cell]) -> bytes:
    import nbformat  # slow to load, and not needed where only PDFs are made

    def node(number: int, cell: Cell) -> dict[str, object]:
        metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"} if cell.folded else {}
        unrun: dict[str, object] = {"execution_count": None, "outputs": []} if cell.kind == "code" else {}
        return {
            "id": f"cell-{number}",
            "cell_type": cell.kind,
            "metadata": metadata,
            "source": cell.source.strip(),
            **unrun,
        }

    nodes = [node(number, cell) for number, cell in enumerate(cells, start=1)]
    book = nbformat.from_dict({"nbformat": 4, "nbformat_minor": 5, "metadata": _METADATA, "cells": nodes})
    return f"{nbformat.writes(book)}\n".encode()
