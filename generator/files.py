"""Writing output files: whole or not at all, under names that every system accepts."""

import hashlib
import os
import re
from collections.abc import Iterable
from pathlib import Path
from uuid import uuid4

from pathvalidate import sanitize_filename

from ..engine.errors import InputError

_LONGEST_NAME = 80


def file_stem(text: str) -> str:
    """The text itself where that is a safe file name; otherwise a cleaned one that no other text shares."""
    cleaned = sanitize_filename(text, replacement_text="_", max_len=_LONGEST_NAME).lstrip(".-")
    if cleaned == text and text:
        return text
    return f"{cleaned}-{hashlib.sha256(text.encode(errors='replace')).hexdigest()[:8]}".lstrip("-")


def distinct_stems(texts: Iterable[str]) -> list[str]:
    """File names that differ even where letter case is ignored, as on Windows and macOS."""
    stems: dict[str, str] = {}
    for text in texts:
        stem, number = file_stem(text), 1
        while stem.casefold() in stems:
            number += 1
            stem = f"{file_stem(text)}-{number}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def period_stem(period: str, without: str = "worksheets") -> str:
    words = re.sub(r"(?i)^period\b", "", period)
    return "-".join(["period", *re.findall(r"\w+", words.lower())]) if period else without


def stand_in(path: Path) -> Path:
    """Where a file goes while another program has the old one locked."""
    return path.with_stem(f"{path.stem} (new)")


def write_file(path: Path, content: bytes) -> None:
    """Replace the file in one move, so that a half-written one never looks finished."""
    unfinished = path.with_name(f".{uuid4().hex[:8]}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} could not be written: {error.strerror}. "
            "Close it if it is open, check that the folder is writable and the disk has room, and try again."
        ) from error
