"""What one run of the app knows, and the class as a request sees it."""

import secrets
from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app, g

from ..record import Record, open_record


@dataclass
class Site:
    folder: Path
    shared: bool = False
    port: int = 0
    student_addresses: list[str] = field(default_factory=list)  # the likeliest first
    teacher_secret: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    @property
    def teacher_link(self) -> str:
        return f"http://127.0.0.1:{self.port}/teacher?secret={self.teacher_secret}"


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
