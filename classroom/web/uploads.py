"""How much a request may hold, and reading the files in it."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from flask import abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pathvalidate import sanitize_filename
from werkzeug.datastructures import FileStorage

from ...engine.errors import InputError
from ...grader.notebook import MOST_NOTEBOOK_BYTES
from ..school.limits import MEGABYTE, MOST_UNPACKED_BYTES, MOST_ZIP_ENTRIES

View = TypeVar("View", bound=Callable[..., object])

_WRAPPING = MEGABYTE  # the form around the files
_LIMITS: dict[Callable[..., object], int] = {}


def takes_uploads(most_bytes: int) -> Callable[[View], View]:
    """Let a view take more than the megabyte that any other request may hold."""

    def note(view: View) -> View:
        _LIMITS[view] = most_bytes
        return view

    return note


def most_upload_bytes(address: str) -> int:
    """For a request from, or a listener on, this address."""
    return MOST_UNPACKED_BYTES if address == "127.0.0.1" else MOST_NOTEBOOK_BYTES


def most_body_bytes(address: str) -> int:
    return most_upload_bytes(address) + _WRAPPING


def limit_size() -> None:
    """It must run after the guard and before anything reads the form."""
    if most := _LIMITS.get(current_app.view_functions.get(request.endpoint or "", limit_size)):
        if (request.content_length or 0) > most + _WRAPPING:
            abort(413, f"The limit here is {most // MEGABYTE:,} MB. Go back and send less at once.")
        request.max_content_length = most + _WRAPPING
        request.max_form_memory_size = 8 * MEGABYTE
        request.max_form_parts = MOST_ZIP_ENTRIES


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


@dataclass(frozen=True)
class Query:
    """An upload that is held while a page asks the teacher about it. The page's form sends the token as `held`."""

    upload: Upload
    template: str
    context: dict[str, object]
    token: str = field(default_factory=lambda: secrets.token_hex(8))


_QUERIES: deque[Query] = deque(maxlen=4)


def ask_about(upload: Upload, template: str, **context: object) -> ResponseReturnValue:
    _QUERIES.append(query := Query(upload, template, context))
    return redirect(url_for("jobs.query", token=query.token))


def find_query(token: str) -> Query:
    found = (each for each in _QUERIES.copy() if each.token == token)
    return next(found, None) or abort(404, "That file is no longer held. Choose it again.")


def uploaded_file() -> Upload | None:
    """The one file that was chosen."""
    if token := request.form.get("held"):
        return find_query(token).upload
    file = request.files.get("file")
    return Upload(_name(file), file.read()) if file and file.filename else None


def saved_uploads() -> TemporaryDirectory[str]:
    """Every file that was chosen, under its own name, which may say whose it is."""
    files = [file for file in request.files.getlist("file") if file.filename]
    if not files:
        raise InputError("No file was chosen. Drop or choose notebooks, a zip, an answer table or scans.")
    folder = TemporaryDirectory(prefix="handprop-upload-", ignore_cleanup_errors=True)
    for number, file in enumerate(files):
        path = Path(folder.name, _name(file))
        if path.exists():
            path = Path(folder.name, f"copy {number}", path.name)
            path.parent.mkdir(exist_ok=True)
        file.save(path)
    return folder


def _name(file: FileStorage) -> str:
    name = (file.filename or "").replace("\\", "/").rpartition("/")[2]
    return str(sanitize_filename(name, "_", max_len=200)).lstrip(".") or "file"
