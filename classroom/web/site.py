"""What one run of the app knows, and the class as a request sees it."""

import secrets
import threading
from collections.abc import Sequence
from pathlib import Path

from flask import current_app, g

from ..record import Record, open_record
from .jobs import Jobs
from .marker import Marker
from .throttle import Throttle


class Site:
    def __init__(self, folder: Path, port: int, shared: bool, network: Sequence[str]) -> None:
        self.folder, self.port, self.shared = folder, port, shared
        self.student_addresses = [f"http://{address}:{port}" for address in network]  # the likeliest first
        self.teacher_secret = secrets.token_urlsafe(24)
        self.throttle, self.turn = Throttle(), threading.Lock()
        self.jobs = Jobs(folder)
        self.typed_marker, self.notebook_marker = Marker(folder, "typed"), Marker(folder, "notebook")

    @property
    def teacher_link(self) -> str:
        return f"http://127.0.0.1:{self.port}/teacher?secret={self.teacher_secret}"

    def close(self) -> None:
        for each in (self.jobs, self.typed_marker, self.notebook_marker):
            each.close()


def site() -> Site:
    found: Site = current_app.extensions["handprop"]
    return found


def record() -> Record:
    """The class, open until the request ends."""
    if "record" not in g:
        g.record = open_record(site().folder, every_page=False)
    opened: Record = g.record
    return opened


def close_record(error: BaseException | None) -> None:
    if opened := g.pop("record", None):
        opened.close()
