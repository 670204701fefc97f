"""Opening, checking and writing the record's file.

It uses a rollback journal, never a write-ahead log, so between transactions the one file is the whole record.
The .sql files in schema/N take a record from format N - 1 to format N.
"""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from ...engine.errors import InputError
from .faults import Damaged, explained
from .locks import turn_at

RECORD_NAME = "handprop.sqlite"
SCHEMA = Path(__file__).parent / "schema"
_APPLICATION_ID = int.from_bytes(b"hprp")
_LONGEST_WAIT = 60


def format_version() -> int:
    return max(int(folder.name) for folder in SCHEMA.glob("[0-9]*"))


def now() -> str:
    """Local time with its offset, such as 2027-01-28T09:15:00-05:00."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


class Record:
    """An open class. Each thread needs its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.folder = path.parent
        with explained(path):
            self.connection = sqlite3.connect(path, timeout=_LONGEST_WAIT, isolation_level=None)
        self.connection.row_factory = sqlite3.Row

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with explained(self.path):
            return self.connection.execute(sql, _storable(values)).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, **columns: object) -> int:
        """Add a row, and return its rowid."""
        self.run(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", *columns.values()
        )
        return int(self.value("SELECT last_insert_rowid()"))

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        """All of it is saved, or none; or, when not writing, all of it is read at one moment. They may nest."""
        if self.connection.in_transaction:
            yield
            return
        self.run("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            with explained(self.path):
                self.connection.rollback()

    def setting(self, name: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM settings WHERE name = ?", name)
        return default if stored is None else json.loads(stored)

    def set_setting(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    @property
    def secret(self) -> str:
        return str(self.setting("secret"))

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def check(self, *, every_page: bool = True) -> None:
        """Refuse a damaged record, or one from a newer release. Nothing is written."""
        if self.value("PRAGMA application_id") != _APPLICATION_ID or self.version < 1:
            raise Damaged(self.path)
        if self.version > format_version():
            raise InputError(
                f"{self.path} is from a newer handprop (format {self.version}; this one reads up to "
                f"{format_version()}). It has been left as it is. Upgrade handprop to open it."
            )
        if every_page and self.value("PRAGMA quick_check(1)") != "ok":
            raise Damaged(self.path)


def _storable(values: tuple[object, ...]) -> list[object]:
    # File names that are not valid Unicode arrive with lone surrogates, which SQLite refuses.
    return [value.encode(errors="replace").decode() if isinstance(value, str) else value for value in values]


def has_record(folder: Path) -> bool:
    return (folder / RECORD_NAME).exists()


def open_record(folder: Path, *, every_page: bool = True) -> Record:
    """Use it in a `with`. A server that has checked every page once can leave that out for each request."""
    if not has_record(folder):
        _refuse_if_lost(folder)
        raise InputError(
            f"There is no class in {folder.resolve()}. "
            "Make one with `handprop init --roster FILE`, or name its folder with --class."
        )
    record = Record(folder / RECORD_NAME)
    try:
        record.check(every_page=every_page)
        if record.version < format_version():
            _migrate(record)
        prepare(record)
    except BaseException:
        record.close()
        raise
    return record


def prepare(record: Record) -> None:
    """Before writing: a commit must reach the disk, and what is deleted must be written over."""
    for pragma in ("synchronous = EXTRA", "fullfsync = ON", "secure_delete = ON", "foreign_keys = ON"):
        record.run(f"PRAGMA {pragma}")


def create_record(folder: Path) -> Record:
    """Open the class in this folder, making it first if there is none."""
    from ...generator.files import write_file

    with turn_at("creating", folder):
        if not has_record(folder):
            _refuse_if_lost(folder)
            # Made in memory, so that an empty or half-made file can only mean damage.
            with closing(Record(Path(":memory:"))) as fresh:
                fresh.run(f"PRAGMA application_id = {_APPLICATION_ID}")
                _upgrade(fresh)
                fresh.set_setting("secret", secrets.token_hex(32))
                (folder / f"{RECORD_NAME}-journal").unlink(missing_ok=True)
                write_file(folder / RECORD_NAME, fresh.connection.serialize())
    return open_record(folder)


def _refuse_if_lost(folder: Path) -> None:
    """A new record would deal new sheets, and write them over the keys to those on students' desks."""
    if key := next(folder.glob("*/teacher/key.json"), None):
        raise InputError(
            f"{folder.resolve()} has sheets in {key.parents[1].name}, but its record, {RECORD_NAME}, is missing. "
            "If it is a synced folder, let that finish; otherwise put the file back, or use `handprop restore`. "
            "For a new class, use a new folder."
        )


def _migrate(record: Record) -> None:
    from .backups import back_up

    back_up(record, why=f"format-{record.version}")
    _upgrade(record)


def _upgrade(record: Record) -> None:
    with record.transaction():
        for version in range(record.version + 1, format_version() + 1):
            for script in sorted((SCHEMA / str(version)).glob("*.sql")):
                for statement in _statements(script.read_text(encoding="utf-8")):
                    record.run(statement)
            record.run(f"PRAGMA user_version = {version}")


def _statements(script: str) -> Iterator[str]:
    # executescript would commit first, and a migration must be all or nothing.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
