"""One HTML file of pictures beside their readings, for a teacher who works at the command line."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from ...generator.files import write_file
from ...templates import render
from ..record import Record
from .keeping import REVIEW_FILE, kept_path
from .pictures import reading_picture
from .review import GROUPS, SCREENFUL, Group, Review


def write_contact_sheet(record: Record, review: Review, groups: Sequence[Group]) -> Path:
    html = render(
        "scans/contact-sheet.html",
        review=review,
        headings={group: GROUPS[group] for group in groups},
        screenful=SCREENFUL,
        picture=lambda card: b64encode(reading_picture(record, card.id)).decode(),
    )
    path = kept_path(record, REVIEW_FILE)
    write_file(path, html.encode())
    return path
