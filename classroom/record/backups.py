"""Copies of the record, and going back to one."""

from datetime import datetime
from itertools import count
from pathlib import Path
from uuid import uuid4

from ...engine.errors import InputError
from .database import RECORD_NAME, Record, has_record, open_record
from .faults import Damaged, explained
from .locks import every_turn

FOLDER = "backups"


def backups_in(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted((folder / FOLDER).glob("*.sqlite"), key=lambda path: path.stem)


def back_up(record: Record, to: Path | None = None, why: str = "") -> Path:
    """Copy the record as it is at one moment, to a new file: the one named, or a dated one in a folder."""
    if to is None or to.is_dir() or not to.suffix:
        to = _unused_path(to or record.folder / FOLDER, why, ".sqlite")
    elif to.exists():
        raise InputError(f"{to} already exists. Give the backup a new name, or name only a folder.")
    _copy_whole(record, to)
    return to


def restore(folder: Path, backup: Path) -> Path | None:
    """Make the backup the class's record. Returns where the record that it replaces was kept, if there was one."""
    if not backup.is_file():
        raise InputError(f"There is no backup at {backup}. `handprop restore` with no file lists this class's backups.")
    if has_record(folder) and backup.samefile(folder / RECORD_NAME):
        raise InputError(f"{backup} is the class's record itself. `handprop restore` with no file lists its backups.")
    with Record(backup) as source:
        try:
            source.check()
        except Damaged:
            raise InputError(f"{backup} is damaged, or is not a backup of a class. Nothing was changed.") from None
        with every_turn(folder):
            return _replace(folder, source)


def _replace(folder: Path, source: Record) -> Path | None:
    path, kept = folder / RECORD_NAME, None
    if has_record(folder):
        try:
            with open_record(folder) as record, explained(path):
                kept = back_up(record, why="before-restore")
                source.connection.backup(record.connection)  # one transaction, which a running app then sees
                return kept
        except Damaged:
            kept = _unused_path(folder / FOLDER, "", ".damaged")
            kept.parent.mkdir(exist_ok=True)
            path.rename(kept)
    (folder / f"{RECORD_NAME}-journal").unlink(missing_ok=True)
    _copy_whole(source, path)
    return kept


def _unused_path(folder: Path, why: str, suffix: str) -> Path:
    stem = f"handprop-{datetime.now():%Y-%m-%d-%H%M%S}-{why}".rstrip("-")
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def _copy_whole(source: Record, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{uuid4().hex[:8]}.part")
    try:
        with Record(unfinished) as copy, explained(path):
            source.connection.backup(copy.connection)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
