"""Pictures of scanned answers and pages, as JPEG."""

from ...engine.errors import InputError
from ...grader.scan.files import Page
from ...grader.scan.pages import thumbnail
from ..record import Record
from .keeping import kept_path
from .readings import readings_of

WHOLE_PAGE = 1600  # pixels along it


def kept_page(record: Record, scan_page: int) -> Page:
    name = record.value("SELECT file FROM scan_pages WHERE id = ?", scan_page)
    if name is None:
        raise InputError(f"There is no scanned page numbered {scan_page}.")
    path = kept_path(record, name)
    if not path.is_file():
        raise InputError(
            f"The picture of this page, {path}, is gone. `handprop grade --again` on its scan restores it."
        )
    return Page(path.read_bytes(), path.suffix)


def page_picture(record: Record, scan_page: int, longest: int = WHOLE_PAGE) -> bytes:
    return thumbnail(kept_page(record, scan_page), longest)


def reading_picture(record: Record, reading: int) -> bytes:
    """The answer cut out, or its whole page where that could not be lined up."""
    rows = record.run(
        "SELECT scan_page, jpeg FROM scan_readings LEFT JOIN scan_pictures ON reading = id WHERE id = ?", reading
    )
    if not rows:
        raise InputError(f"There is no reading numbered {reading}.")
    return bytes(rows[0]["jpeg"] or page_picture(record, rows[0]["scan_page"]))


def answer_picture(record: Record, code: str, question: str) -> bytes | None:
    """What the student wrote for a question, if it is in a scan."""
    stored = readings_of(record, code).get(question)
    return reading_picture(record, stored.id) if stored else None
