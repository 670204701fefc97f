"""The stored readings, and the try that each sheet's add up to."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...assignments.scan_layout import SheetLayout
from ...assignments.sheet import Question
from ...grader.answers import Answer, Answers
from ...grader.scan.readings import Reading, counts_over
from ...grader.typed import read_typed
from ..progress import Progress, unseen_progress
from ..record import Record
from ..record.sheets import load_sheet
from ..record.tries import in_order, stored_marks, stored_tries
from .layouts import layouts_of

TRY_KEY = "scan"
HANDWRITTEN = "(handwritten)"
NOT_AN_ANSWER = "x"  # what the teacher types for ink that is no number, or no single choice
DOUBTS = {
    "unsure": "The handwriting could not be read with confidence: confirm the reading.",
    "empty": "This looks blank in the scan: confirm that it is.",
    "corrected": "The row is struck through, or has writing beside it: confirm the reading.",
    "unplaced": "This row could not be found in the scan: read it from the page.",
}


@dataclass(frozen=True)
class StoredReading:
    id: int
    scan_page: int
    reading: Reading
    confirmed: str | None


def readings_of(record: Record, code: str) -> dict[str, StoredReading]:
    """The one that counts for each question, where a page was scanned more than once."""
    rows = record.run(
        "SELECT question, scan_readings.id, scan_page, finding, text, confidence, confirmed "
        "FROM scan_pages JOIN scan_readings ON scan_page = scan_pages.id WHERE code = ? ORDER BY scan_page",
        code,
    )
    counting: dict[str, StoredReading] = {}
    for question, id, scan_page, finding, text, confidence, confirmed in rows:
        new, old = Reading(finding, text, confidence), counting.get(question)
        if old is None or confirmed is not None or counts_over(new, old.reading, old.confirmed):
            counting[question] = StoredReading(id, scan_page, new, confirmed)
    return counting


def scanned_pages(record: Record, code: str) -> list[int]:
    """The numbers that a sheet's scanned pages go by, in the sheet's order."""
    rows = record.run("SELECT id FROM scan_pages WHERE code = ? AND state = 'read' ORDER BY page, id", code)
    return [row["id"] for row in rows]


def unscanned(record: Record, code: str, layout: SheetLayout, scanned: Iterable[str]) -> dict[str, int]:
    """The page of each question that is in no scan, unless the teacher knows that it was not handed in."""
    absent = {row["page"] for row in record.run("SELECT page FROM scan_absences WHERE code = ?", code)}
    seen = set(scanned)
    return {name: field.page for name, field in layout.fields.items() if name not in seen and field.page not in absent}


def confirmed_answer(text: str, question: Question) -> Answer | None:
    if text and question.kind == "written":
        return Answer(text=HANDWRITTEN)
    return Answer(text=text) if text == NOT_AN_ANSWER else read_typed(text, question)


def note_change(record: Record, code: str) -> None:
    """Call it in the transaction that changes a sheet's readings, and `mark_changed` afterwards."""
    record.run("INSERT OR IGNORE INTO scan_unmarked VALUES (?)", code)


def mark_changed(record: Record, progress: Progress = unseen_progress) -> list[str]:
    """Mark each sheet whose readings have changed, and return notes for the teacher. Hold the turn at reading."""
    codes = [row["code"] for row in record.run("SELECT code FROM scan_unmarked")]
    if not codes:
        return []
    from ..scoring import add_tries, new_try  # slow to import, and a regrade with nothing new does not need it

    # With no page left, nothing was handed in on paper.
    gone = {code for code in codes if not scanned_pages(record, code)}

    def finish() -> None:
        record.run("DELETE FROM scan_unmarked")
        for code in gone:
            record.run("DELETE FROM tries WHERE code = ? AND key = ?", code, TRY_KEY)
            record.run("DELETE FROM marks WHERE code = ?1 AND NOT EXISTS (SELECT 1 FROM tries WHERE code = ?1)", code)

    tries = []
    for code in codes:
        pages = record.run("SELECT origin, late FROM scan_pages WHERE code = ? AND state = 'read' ORDER BY page", code)
        answers, origin = (_answers(record, code), pages[0]["origin"]) if pages else ({}, "")
        work = new_try(record, code, answers, "scan", origin, TRY_KEY)
        tries.append(work.model_copy(update={"late": any(page["late"] for page in pages)}))
    return add_tries(record, tries, progress, finish)


def _answers(record: Record, code: str) -> Answers:
    readings, questions = readings_of(record, code), load_sheet(record, code).questions
    answers: Answers = {
        name: answer for name, stored in readings.items() if (answer := _answer(stored, questions[name]))
    }
    for name, page in unscanned(record, code, layouts_of(record, [code])[code][0], readings).items():
        answers[name] = Answer(text="", doubt=f"Page {page} of this sheet is not in the scan.")
    # What may be nothing at all does not put in doubt an answer that was given elsewhere.
    for name in _given_elsewhere(record, code):
        if (
            name in answers
            and not answers[name].text
            and (name not in readings or readings[name].reading.finding == "empty")
        ):
            del answers[name]
    return answers


def _answer(stored: StoredReading, question: Question) -> Answer | None:
    reading = stored.reading
    if reading.finding == "picture":
        return Answer(text=HANDWRITTEN)
    if stored.confirmed is not None:
        return confirmed_answer(stored.confirmed, question)
    read = read_typed(reading.text, question)
    number = read.number if read and reading.finding != "corrected" else None
    doubt = DOUBTS.get(reading.finding) or (read.doubt if read else None)
    return Answer(text=reading.text, number=number, doubt=doubt, unconfirmed=True)


def _given_elsewhere(record: Record, code: str) -> list[str]:
    """The answers from other tries that earn their mark, or may yet."""
    sources = {name: each.source for each in in_order(stored_tries(record, code)) for name in each.answers}
    marks = stored_marks(record, code) or {}
    return [name for name, source in sources.items() if source != "scan" and marks[name].status != "wrong"]
