"""What the reader made of one answer, before anyone has looked at the key."""

from dataclasses import dataclass
from typing import Literal

# sure: read with confidence. empty: no ink. corrected: ink beside the row, or a line through it.
# picture: prose or a drawing, never read. unplaced: the row was not where it should be.
Finding = Literal["sure", "unsure", "empty", "corrected", "unplaced", "picture"]
Quality = Literal["good", "black-and-white", "coarse"]
EMPTY, UNREADABLE = " ", "?"


@dataclass(frozen=True)
class Reading:
    finding: Finding
    text: str = ""  # a number or a choice's letter; UNREADABLE stands for a cell that made no sense
    confidence: float = 0


def counts_over(new: Reading, old: Reading, confirmed: str | None) -> bool:
    """Whether a second scan's reading replaces the first, which the teacher may have confirmed."""
    if new.finding in ("empty", "unplaced"):
        return old.finding == "unplaced" and confirmed is None
    if old.finding == "empty" or (new.finding == "corrected" and old.finding in ("sure", "unsure")):
        # The student has written more since.
        return confirmed != new.text or new.finding in ("corrected", "picture")
    if confirmed is not None:
        return new.finding == "sure" and new.text not in (confirmed, old.text)
    return not (old.finding == "sure" and new.text == old.text)
