"""Which handouts students can reach in the app, and how much feedback they see."""

from dataclasses import dataclass
from typing import Literal

from .database import Record
from .sheets import Handout, handouts

# At once: marks and hints on each hand-in, with no answers. Released: the answers and worked solutions too.
FeedbackRule = Literal["withheld", "at-once", "released"]


@dataclass(frozen=True)
class Opening:
    is_open: bool
    feedback: FeedbackRule


def openings(record: Record) -> dict[str, Opening]:
    """By handout. One that was never opened is not here, and students do not see it."""
    rows = record.run("SELECT * FROM openings")
    return {row["handout"]: Opening(bool(row["is_open"]), row["feedback"]) for row in rows}


def store_opening(record: Record, handout: str, opening: Opening) -> None:
    record.run("INSERT OR REPLACE INTO openings VALUES (?, ?, ?)", handout, opening.is_open, opening.feedback)


def open_handouts(record: Record) -> list[Handout]:
    """Those that students may hand in now."""
    names = {name for name, opening in openings(record).items() if opening.is_open}
    return [each for each in handouts(record) if each.name in names] if names else []


def explorer_is_off(record: Record) -> bool:
    """For students: while an assessment is open, or when the teacher has turned it off for one on paper."""
    return record.setting("explorer_off", False) or any(each.purpose == "assessment" for each in open_handouts(record))
