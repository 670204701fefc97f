"""What SQLite's errors mean to a teacher."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...engine.errors import InputError

_UNWRITABLE = "could not be written. Check that it and its folder are not read-only, and try again."
_ADVICE = {
    sqlite3.SQLITE_BUSY: "is in use by another program. Let that finish, and try again.",
    sqlite3.SQLITE_FULL: "could not be written, as the disk is full. Make some room, and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that its disk is connected and has room, and try again.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
}


class Damaged(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, or is not a class record. It has been left as it is. "
            "If it is in a synced folder, let that finish; otherwise go back to a backup with `handprop restore`."
        )


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the low byte is the primary result code
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise Damaged(path) from error
        if code in _ADVICE:
            raise InputError(f"{path} {_ADVICE[code]} Nothing already saved is lost.") from error
        raise
