"""Taking turns at a long job, among threads and programs alike."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal, get_args

from ..progress import Progress, unseen_progress
from .faults import explained

# Whoever needs several turns takes them in this order.
Job = Literal["creating", "printing", "reading", "marking"]


@contextmanager
def turn_at(job: Job, folder: Path, progress: Progress = unseen_progress) -> Iterator[None]:
    """Wait until nobody else is at this job in this class. Never call it inside a transaction.

    The lock is SQLite's on an empty file: it works on every system, and goes when its holder does.
    """
    path = folder / ".locks" / job
    path.parent.mkdir(parents=True, exist_ok=True)
    with explained(path):
        connection = sqlite3.connect(path, timeout=0.05, isolation_level=None)
    with closing(connection):
        with explained(path):
            while not _take(connection):  # short waits, so that Ctrl-C is heard
                progress(f"Waiting for another handprop to finish {job}", 0, 0)
        yield


@contextmanager
def every_turn(folder: Path) -> Iterator[None]:
    with ExitStack() as turns:
        for job in get_args(Job):
            turns.enter_context(turn_at(job, folder))
        yield


def _take(connection: sqlite3.Connection) -> bool:
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
