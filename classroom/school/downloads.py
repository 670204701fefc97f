"""Submissions as they were downloaded: zips, folders and single files, one in memory at a time."""

import os
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, Literal
from zipfile import ZipFile, ZipInfo

from ...engine.errors import InputError
from ...grader.notebook import MOST_NOTEBOOK_BYTES
from ..people import Clues
from .archives import Allowance, entry_name, open_entry, open_zip
from .limits import MEGABYTE, MOST_SCAN_BYTES, MOST_TABLE_BYTES, MOST_ZIP_DEPTH
from .senders import Sender, copy_number, is_receipt, sender_of

Kind = Literal["notebook", "table", "scan"]

_MOST_BYTES: dict[Kind, int] = {"notebook": MOST_NOTEBOOK_BYTES, "table": MOST_TABLE_BYTES, "scan": MOST_SCAN_BYTES}
_TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls"}
_SCAN_STARTS = (b"%PDF", b"\xff\xd8\xff", b"\x89PNG", b"II*\x00", b"MM\x00*")
_CLUTTER_FOLDERS = {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git"}
_CLUTTER_FILES = {".ds_store", "thumbs.db", "desktop.ini"}
_LOOK_AHEAD = 512


@dataclass(frozen=True)
class Submission:
    name: str  # its path, through any zips
    kind: Kind
    content: bytes
    owner: Clues
    owner_is_sure: bool = False  # an LMS said so; otherwise it is a guess from a file's name
    late: bool = False
    attempt: int | None = None  # larger for a later try; Canvas's are not counted from 1
    sent_at: datetime | None = None


@dataclass(frozen=True)
class Refused:
    name: str
    reason: str


@dataclass(frozen=True)
class _File:
    name: str
    sender: Sender
    size: int
    modified: float
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    @property
    def age(self) -> tuple[int, datetime, bool, int, float]:
        """Sorts one student's tries oldest first, by the surest sign that there is."""
        sender = self.sender
        return sender.attempt or 0, sender.sent_at or datetime.min, sender.late, copy_number(self.name), self.modified


def find_submissions(paths: Iterable[Path]) -> Iterator[Submission | Refused]:
    """Everything handed in under these paths, each student's oldest try first. One refusal never stops the rest."""
    files: dict[Path, _File] = {}
    for given in paths:
        refusals: list[OSError] = []
        found = list(_walk(given, refusals)) if given.is_dir() else [given]
        for path in found:
            try:
                files.setdefault(path.resolve(), _on_disk(path))
            except OSError as error:
                refusals.append(error)
        yield from (Refused(_shown(str(error.filename)), _unreadable(error)) for error in refusals)
        if not found and not refusals:
            yield Refused(_shown(str(given)), "This folder has no files in it.")
    yield from _read_all(files.values(), None, 0)


def _unreadable(error: OSError) -> str:
    return f"It could not be read: {error.strerror}. Check the name and the folder."


def _shown(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = path.name.startswith(("._", "~$", ".~lock")) or path.name.lower() in _CLUTTER_FILES
    return hidden or not _CLUTTER_FOLDERS.isdisjoint(path.parts) or is_receipt(name)


def _walk(folder: Path, refusals: list[OSError]) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=refusals.append):
        folders[:] = sorted(set(folders) - _CLUTTER_FOLDERS)
        paths = (Path(parent, name) for name in sorted(names) if not _is_clutter(name))
        yield from (path for path in paths if path.is_file())


def _on_disk(path: Path) -> _File:
    status = path.stat()
    sender = sender_of(_shown(path.absolute().as_posix()))
    return _File(_shown(path.as_posix()), sender, status.st_size, status.st_mtime, lambda: path.open("rb"))


def _in_zip(archive: ZipFile, entry: ZipInfo, outer: _File) -> _File:
    name = f"{outer.name}/{entry_name(entry)}"
    # What a student put in a zip of their own is theirs, whatever they called it.
    sender = outer.sender if outer.sender.is_sure else sender_of(entry_name(entry))
    modified = float("".join(f"{part:02}" for part in entry.date_time))
    return _File(name, sender, entry.file_size, modified, partial(open_entry, archive, entry))


def _read_all(files: Iterable[_File], allowance: Allowance | None, depth: int) -> Iterator[Submission | Refused]:
    for file in sorted(files, key=lambda file: file.age):
        try:
            yield from _read(file, allowance or Allowance(), depth)
        except InputError as reason:
            yield Refused(file.name, str(reason))
        except OSError as error:
            yield Refused(file.name, _unreadable(error))


def _read(file: _File, allowance: Allowance, depth: int) -> Iterator[Submission | Refused]:
    if "/Working files/" in file.name:
        raise InputError("Teams lists it as a working file, which the student has not handed in.")
    with file.open() as opened:
        start = opened.read(_LOOK_AHEAD)
        kind = _kind(file.name, start)
        if kind != "zip":
            most = _MOST_BYTES[kind]
            content = start + opened.read(most) if file.size <= most else b""
            if max(file.size, len(content)) > most:
                advice = (
                    "Ask the student to clear its outputs and send it again." if kind == "notebook" else "Split it."
                )
                raise InputError(f"It is larger than {most // MEGABYTE} MB, the limit for a {kind}. {advice}")
    if kind == "zip":
        yield from _read_zip(file, allowance, depth)
    else:
        sender = file.sender
        yield Submission(
            file.name, kind, content, sender.owner, sender.is_sure, sender.late, sender.attempt, sender.sent_at
        )


def _read_zip(file: _File, allowance: Allowance, depth: int) -> Iterator[Submission | Refused]:
    if depth == MOST_ZIP_DEPTH:
        raise InputError(f"It is a zip inside {MOST_ZIP_DEPTH} others, which is the limit. Unzip it yourself.")
    with TemporaryFile() if depth else file.open() as seekable:
        if depth:
            # Seeking inside a compressed entry unpacks it again from its start each time.
            with file.open() as packed:
                shutil.copyfileobj(packed, seekable)
        with open_zip(seekable, allowance) as archive:
            names = ((entry, entry_name(entry)) for entry in archive.infolist())
            entries = [entry for entry, name in names if not name.endswith("/") and not _is_clutter(name)]
            if not entries:
                raise InputError("This zip has no files in it.")
            yield from _read_all((_in_zip(archive, entry, file) for entry in entries), allowance, depth + 1)


def _kind(name: str, start: bytes) -> Kind | Literal["zip"]:
    """By content where that says, for Classroom drops a notebook's ending and browsers add their own."""
    ending = PurePosixPath(name).suffix.lower()
    if ending == ".ipynb" or start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"{"):
        return "notebook"
    if ending in _TABLE_ENDINGS:
        return "table"
    if start.startswith(_SCAN_STARTS):
        return "scan"
    if ending == ".zip" or (start.startswith(b"PK\x03\x04") and not ending[1:].isalpha()):
        return "zip"
    if not start:
        raise InputError("The file is empty. Ask for it again.")
    raise InputError(
        "It is not a notebook (.ipynb), an answer table (CSV or XLSX), a scan (PDF, JPEG, PNG or TIFF) or a zip. "
        "Ask for it again as one of those."
    )
