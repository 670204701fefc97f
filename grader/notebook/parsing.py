"""A submitted file's cells, and whose it says it is. Nothing is taken from its name or its metadata."""

import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from ...assignments.codes import codes_in, read_code
from ...assignments.sealing import SHARED, keeping_only, label_of
from ...engine.errors import InputError

MOST_NOTEBOOK_BYTES = 25 * 1024 * 1024
_AGAIN = "Ask the student to download it again as a notebook (.ipynb)."
_OTHER_FORMATS = {
    b"%pdf": "a PDF",
    b"<!doctype html": "a web page (HTML)",
    b"<html": "a web page (HTML)",
    b"pk\x03\x04": "a zip archive or an office document",
    b"\x89png": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a word processor's document",
}
_EMBEDDED_PICTURE = re.compile(r"base64,[\w+/=]*")
# Jupyter, VS Code and Colab mark the cells of a script in these ways.
_SCRIPT_CELL = re.compile(r"^(?=# In\[|# ?%%)", re.MULTILINE)


@dataclass(frozen=True)
class Notebook:
    code_cells: tuple[str, ...]
    text_cells: tuple[str, ...] = ()
    text_under_code: tuple[tuple[str, str], ...] = ()  # each code cell that a text cell follows, with that text

    @cached_property
    def typed_code(self) -> str | None:
        """What `sheet_code` was set to, as typed: it may be no valid code."""
        return self._typed("sheet_code")

    @cached_property
    def typed_name(self) -> str | None:
        return self._typed("student_name")

    @cached_property
    def codes(self) -> tuple[str, ...]:
        """Each valid sheet code in the source, with that of `sheet_code` first."""
        found = [read_code(self.typed_code or ""), *codes_in("\n".join(self.code_cells + self.text_cells))]
        return tuple(dict.fromkeys(code for code in found if code))

    def _typed(self, variable: str) -> str | None:
        line = re.compile(rf"^[ \t]*{variable}[ \t]*=([^#\n]*)", re.MULTILINE)
        values = [value.strip(" \t\"'“”‘’…").strip() for cell in self.code_cells for value in line.findall(cell)]
        return next((value[:200] for value in reversed(values) if value.strip("._")), None)


def parse_notebook(content: bytes) -> Notebook:
    """Raises InputError with the cause, for the caller to put beside the file's name."""
    if len(content) > MOST_NOTEBOOK_BYTES:
        raise InputError(
            f"The notebook is over the limit of {MOST_NOTEBOOK_BYTES // 2**20} MB. "
            "Ask the student to clear its outputs and send it again."
        )
    start = content[:1000].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"This is {kind}, not a notebook. {_AGAIN}")
    text = content.decode(json.detect_encoding(content), errors="replace").strip("\0 \t\r\n")
    if not text:
        raise InputError(f"The file is empty. {_AGAIN}")
    return _without_classmates(_from_json(text) if text.startswith("{") else _from_script(text))


def _without_classmates(notebook: Notebook) -> Notebook:
    """The whole class's notebook carries every sheet, and only the sender's is needed to run it."""
    if not any(f"sealed:{SHARED}:" in cell for cell in notebook.code_cells):
        return notebook
    labels = {SHARED, label_of(read_code(notebook.typed_code or "") or "")}
    return replace(notebook, code_cells=tuple(keeping_only(cell, labels) for cell in notebook.code_cells))


def _from_json(text: str) -> Notebook:
    try:
        document = json.loads(text, strict=False, object_pairs_hook=_without_outputs)
    except (ValueError, RecursionError):
        raise InputError(f"The notebook is cut off or damaged. {_AGAIN}") from None
    cells = document.get("cells") if document else None
    if not isinstance(cells, list):
        raise InputError(f"This is not a notebook: it has no cells. {_AGAIN}")
    found: list[tuple[bool, str]] = []
    for cell in cells:
        source = cell.get("source") if isinstance(cell, dict) else None
        if isinstance(source, list):
            source = "".join(line for line in source if isinstance(line, str))
        if isinstance(source, str) and source.strip():
            is_code = cell.get("cell_type", "code") == "code"
            found.append((is_code, _clean(source if is_code else _EMBEDDED_PICTURE.sub("", source))))
    if not found:
        raise InputError(f"The notebook is empty: there is nothing in its cells. {_AGAIN}")
    return Notebook(
        tuple(source for is_code, source in found if is_code),
        tuple(source for is_code, source in found if not is_code),
        tuple((above, below) for (was_code, above), (is_code, below) in pairwise(found) if was_code and not is_code),
    )


def _without_outputs(members: list[tuple[str, object]]) -> dict[str, object] | None:
    return {key: value for key, value in members if key in ("cells", "cell_type", "source")} or None


def _from_script(text: str) -> Notebook:
    notebook = Notebook(tuple(_SCRIPT_CELL.split(_clean(text))))
    if "\0" in text or notebook.typed_code is None:
        raise InputError(f"This is not a notebook. {_AGAIN}")
    return notebook


def _clean(source: str) -> str:
    return re.sub("\r\n?", "\n", source).replace("\0", "").encode(errors="replace").decode()
