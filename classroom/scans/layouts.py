"""Where each issued sheet has its answer cells."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from ...assignments.scan_layout import PrintedLayout, SheetLayout
from ...generator.files import write_file
from ..record import Record


def store_layouts(record: Record, printed: Mapping[str, PrintedLayout]) -> None:
    with record.transaction():
        for code, (file, first_page, layout) in printed.items():
            record.run(
                "INSERT OR REPLACE INTO scan_layouts (code, file, first_page, layout) VALUES (?, ?, ?, ?)",
                *(code, file, first_page, layout.model_dump_json(exclude_defaults=True)),
            )


@lru_cache(maxsize=256)
def _parsed(stored: str) -> SheetLayout:
    return SheetLayout.model_validate_json(stored)


def layouts_of(record: Record, codes: Iterable[str]) -> dict[str, list[SheetLayout]]:
    """Newest first, for those of the sheets that were printed for scanning."""
    rows = {code: record.run("SELECT layout FROM scan_layouts WHERE code = ? ORDER BY id DESC", code) for code in codes}
    return {code: [_parsed(row["layout"]) for row in found] for code, found in rows.items() if found}


def write_cells(record: Record, handout: str, printed: Mapping[str, PrintedLayout]) -> list[Path]:
    """Write teacher/cells.json for all the sheets in the handout's folder, if any of them is for scanning."""
    path = record.folder / handout / "teacher" / "cells.json"
    if not printed:
        path.unlink(missing_ok=True)
        return []
    labels = {row["code"]: row["label"] for row in record.run("SELECT * FROM sheets WHERE handout = ?", handout)}
    cells = {
        labels[code]: {
            name: {"file": file, "page": first_page + field.page - 1, "cells": field.cells}
            for name, field in layout.fields.items()
            if field.cells and not field.letters
        }
        for code, (file, first_page, layout) in printed.items()
    }
    write_file(path, json.dumps(cells).encode())
    return [path]


def printed_layout(record: Record, code: str) -> PrintedLayout:
    """Where a sheet for scanning is in the print folder now."""
    (row,) = record.run("SELECT * FROM scan_layouts WHERE code = ? ORDER BY id DESC LIMIT 1", code)
    return PrintedLayout(row["file"], row["first_page"], _parsed(row["layout"]))
