"""Scanned pages are kept as files, one to a page, so that the record stays small and one student's can be erased."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from ..people import Clues
from ..record import Record
from ..school.downloads import Submission

FOLDER = "scans"
_KEPT = "page-"
REVIEW_FILE = "review.html"


def file_name(content: bytes, suffix: str) -> str:
    return f"{_KEPT}{hashlib.sha256(content).hexdigest()[:24]}{suffix}"


def kept_path(record: Record, name: str) -> Path:
    return record.folder / FOLDER / name


def kept_scans(record: Record, handout: str) -> Iterator[Submission]:
    """Each page that has its place, as a file to grade again."""
    for file, origin in record.run("SELECT file, origin FROM scan_pages WHERE handout = ? AND state = 'read'", handout):
        if (path := kept_path(record, file)).is_file():
            yield Submission(origin, "scan", path.read_bytes(), Clues())


def sweep(record: Record) -> None:
    """Delete the pictures of whoever has been erased. Hold the turn at reading."""
    known = {row["file"] for row in record.run("SELECT file FROM scan_pages")}
    for path in (record.folder / FOLDER).glob(f"{_KEPT}*"):
        if path.name not in known:
            path.unlink()
    kept_path(record, REVIEW_FILE).unlink(missing_ok=True)
