"""What the teacher decided, and when. Entries are never changed."""

from dataclasses import dataclass

from .database import Record, now


@dataclass(frozen=True)
class Entry:
    at: str
    assignment: str
    student: str  # an id, or empty where it concerns the whole class
    what: str


def log(record: Record, assignment: str, what: str, *, student: str | None = None, code: str | None = None) -> None:
    """Name no student in `what`: the entry is erased with the student or sheet that it refers to."""
    record.insert("history", at=now(), assignment=assignment, student=student, code=code, what=what)


def history(record: Record, assignment: str | None = None, student: str | None = None) -> list[Entry]:
    """Oldest first. A student's history includes what was decided for everyone."""
    rows = record.run(
        "SELECT at, history.assignment, coalesce(history.student, sheets.student, sheets.label, ''), what "
        "FROM history LEFT JOIN sheets USING (code) ORDER BY id"
    )
    entries = (Entry(*row) for row in rows)
    return [
        entry
        for entry in entries
        if assignment in (None, entry.assignment) and (student is None or entry.student in ("", student))
    ]
