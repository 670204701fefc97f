"""The teacher's word on a scan: what is written, and where a page belongs. Each returns notes for the teacher."""

from collections import Counter
from collections.abc import Mapping

from ...assignments.scan_layout import PageLabel, SheetLayout
from ...engine.errors import InputError
from ...grader.scan.pages import read_page
from ...grader.scan.readings import UNREADABLE
from ..record import Record
from ..record.history import log
from ..record.locks import turn_at
from ..record.sheets import IssuedSheet, issued_sheet, load_sheet
from ..wording import counted
from .layouts import layouts_of
from .pages import Source, store_page
from .pictures import kept_page
from .readings import NOT_AN_ANSWER, confirmed_answer, mark_changed, note_change

LARGEST_ID = 10**15  # of a reading or a scanned page; the record cannot be asked about much larger numbers


class Unreadable(InputError):
    """Some of what was typed is no answer. Nothing was saved."""

    def __init__(self, reasons: dict[int, str]) -> None:
        lines = " ".join(f"Reading {id}: {reason}" for id, reason in reasons.items())
        super().__init__(f"{lines} Nothing was confirmed.")
        self.reasons = reasons


def confirm(record: Record, typed: Mapping[int, str | None]) -> list[str]:
    """By reading: what is written there, "" for a blank, NOT_AN_ANSWER, or None to agree with the reading."""
    with turn_at("reading", record.folder):
        with record.transaction():
            reasons, codes, sheets = {}, Counter[str](), {}
            for id, text in typed.items():
                code, name, read = _reading(record, id)
                if code not in sheets:
                    sheets[code] = load_sheet(record, code)
                text = read if text is None else text.strip()
                text = NOT_AN_ANSWER if text.lower() == NOT_AN_ANSWER else text
                answer = confirmed_answer(text, sheets[code].questions[name])
                if UNREADABLE in text or (answer and answer.doubt):
                    reasons[id] = (
                        f"“{text[:40]}” is not one clear answer. Type what is written, or x if it is no answer."
                    )
                record.run("UPDATE scan_readings SET confirmed = ? WHERE id = ?", text, id)
                codes[code] += 1
            if reasons:
                raise Unreadable(reasons)
            for code, count in codes.items():
                note_change(record, code)
                _log(record, code, f"Confirmed {counted(count, 'scanned answer')} on {code}.")
        return mark_changed(record)


def _reading(record: Record, id: int) -> tuple[str, str, str]:
    rows = record.run(
        "SELECT code, question, coalesce(confirmed, text) FROM scan_readings "
        "JOIN scan_pages ON scan_page = scan_pages.id WHERE scan_readings.id = ? AND finding != 'picture'",
        id,
    )
    if not rows:
        raise InputError(f"There is no reading numbered {id}. Nothing was confirmed. `handprop scans` lists them.")
    code, question, text = rows[0]
    return code, question, text


def place_page(record: Record, scan_page: int, label: PageLabel | None = None) -> list[str]:
    """Read a page as this page of this sheet, or else as what its own code says. It may have been placed before."""
    with turn_at("reading", record.folder):
        page = kept_page(record, scan_page)
        (row,) = record.run("SELECT * FROM scan_pages WHERE id = ?", scan_page)
        if label is None and row["code"] is None:
            raise InputError("This page does not say whose it is. Give the student and the page number.")
        label = label or PageLabel(row["code"], row["page"])
        layouts = {label.code: _layouts_with(record, label)}
        read = read_page(page, layouts, label)
        with record.transaction():
            _take_out(record, scan_page)
            source = Source(_issued(record, label.code).handout, row["file"], row["origin"], row["late"])
            store_page(record, source, read)
            _log(record, label.code, f"Placed a scanned page as page {label.page} of {label.code}.")
        notes = mark_changed(record)
    if any(reading.finding == "unplaced" for reading in read.readings.values()):
        notes.append(f"Some rows of page {label.page} of {label.code} were not found on it. Is it the right page?")
    return notes


def discard_page(record: Record, scan_page: int) -> list[str]:
    """Set a page aside, with whatever was read on it. Its picture is kept, and placing it brings it back."""
    with turn_at("reading", record.folder):
        with record.transaction():
            if not record.value("SELECT 1 FROM scan_pages WHERE id = ?", scan_page):
                raise InputError(f"There is no scanned page numbered {scan_page}.")
            _take_out(record, scan_page)
            record.run("UPDATE scan_pages SET state = 'discarded' WHERE id = ?", scan_page)
        return mark_changed(record)


def _take_out(record: Record, scan_page: int) -> None:
    for code, page in record.run("SELECT code, page FROM scan_pages WHERE id = ? AND state = 'read'", scan_page):
        record.run("DELETE FROM scan_readings WHERE scan_page = ?", scan_page)
        note_change(record, code)
        _log(record, code, f"Took out a scan of page {page} of {code}.")


def set_not_handed_in(record: Record, label: PageLabel, *, undo: bool = False) -> list[str]:
    """The questions on a missing page become blank, until a scan of it turns up."""
    with turn_at("reading", record.folder):
        with record.transaction():
            _layouts_with(record, label)
            record.run("DELETE FROM scan_absences WHERE code = ? AND page = ?", *label)
            if not undo:
                record.insert("scan_absences", code=label.code, page=label.page)
            note_change(record, label.code)
            _log(
                record,
                label.code,
                f"Page {label.page} of {label.code} {'is awaited' if undo else 'was not handed in'}.",
            )
        return mark_changed(record)


def _layouts_with(record: Record, label: PageLabel) -> list[SheetLayout]:
    layouts = layouts_of(record, [label.code]).get(label.code)
    if not layouts:
        raise InputError(f"Sheet {label.code} was not printed for scanning, so type its answers in.")
    pages = max(layout.pages for layout in layouts)
    if not 1 <= label.page <= pages:
        raise InputError(f"Sheet {label.code} has pages 1 to {pages}. Give one of those.")
    return layouts


def _issued(record: Record, code: str) -> IssuedSheet:
    issued = issued_sheet(record, code)
    assert issued is not None, "a layout or a reading belongs to a sheet"
    return issued


def _log(record: Record, code: str, what: str) -> None:
    log(record, _issued(record, code).assignment, what, code=code)
