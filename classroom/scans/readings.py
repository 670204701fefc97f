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
    "corrected": "There is writing beside the row: confirm the reading.",
    "unplaced": "This row could not be found in the scan: read it from the page.",
}


@dataclass(frozen=True)
class StoredReading:
    id: int
    scan_page: int
    origin: str
    reading: Reading
    confirmed: str | None


def readings_of(record: Record, code: str) -> dict[str, StoredReading]:
    """The one that counts for each question, where a page was scanned more than once."""
    rows = record.run(
        "SELECT question, scan_readings.id, scan_page, origin, finding, text, confidence, confirmed "
        "FROM scan_pages JOIN scan_readings ON scan_page = scan_pages.id WHERE code = ? ORDER BY scan_page",
        code,
    )
    counting: dict[str, StoredReading] = {}
    for question, id, scan_page, origin, finding, text, confidence, confirmed in rows:
        new, old = Reading(finding, text, confidence), counting.get(question)
        if old is None or confirmed is not None or counts_over(new, old.reading, old.confirmed):
            counting[question] = StoredReading(id, scan_page, origin, new, confirmed)
    return counting


def unscanned(record: Record, code: str, layout: SheetLayout, scanned: Iterable[str]) -> dict[str, int]:
    """The page of each question that is in no scan, unless the teacher knows that it was not handed in."""
    absent = {row["page"] for row in record.run("SELECT page FROM scan_absences WHERE code = ?", code)}
    seen = set(scanned)
    return {name: field.page for name, field in layout.fields.items() if name not in seen and field.page not in absent}


def confirmed_answer(text: str, question: Question) -> Answer | None:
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

    readings = {code: readings_of(record, code) for code in codes}

    def finish() -> None:
        record.run("DELETE FROM scan_unmarked")
        # With no page left, nothing was handed in on paper.
        for code in (code for code in codes if not readings[code]):
            record.run("DELETE FROM tries WHERE code = ? AND key = ?", code, TRY_KEY)
            record.run("DELETE FROM marks WHERE code = ?1 AND NOT EXISTS (SELECT 1 FROM tries WHERE code = ?1)", code)

    tries = []
    for code, found in readings.items():
        origin = next((each.origin for each in found.values()), "")
        late = bool(record.value("SELECT max(late) FROM scan_pages WHERE code = ? AND state = 'read'", code))
        work = new_try(record, code, _answers(record, code, found), "scan", origin, TRY_KEY)
        tries.append(work.model_copy(update={"late": late}))
    return add_tries(record, tries, progress, finish)


def _answers(record: Record, code: str, readings: dict[str, StoredReading]) -> Answers:
    if not readings:
        return {}
    questions = load_sheet(record, code).questions
    answers: Answers = {
        name: answer for name, stored in readings.items() if (answer := _answer(stored, questions[name]))
    }
    for name, page in unscanned(record, code, layouts_of(record, [code])[code][0], readings).items():
        answers[name] = Answer(text="", doubt=f"Page {page} of this sheet is not in the scan.")
    # What may be nothing at all does not put in doubt a mark that was earned elsewhere.
    for name in _earned_elsewhere(record, code):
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


def _earned_elsewhere(record: Record, code: str) -> list[str]:
    sources = {name: each.source for each in in_order(stored_tries(record, code)) for name in each.answers}
    marks = stored_marks(record, code) or {}
    return [name for name, source in sources.items() if source != "scan" and marks[name].earns]
