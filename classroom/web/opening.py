"""Opening and closing a handout, and what its students may be told about their work."""

from ..feedback import may_see_feedback
from ..judging import release
from ..record import Record
from ..record.history import log
from ..record.openings import FeedbackRule, Opening, openings, store_opening
from ..record.sheets import Handout


def opening_of(record: Record, handout: Handout) -> Opening:
    """As the teacher has set it, or as it would start. Holding feedback back from the command line counts too."""
    stored = openings(record).get(handout.name)
    is_open = bool(stored and stored.is_open)
    if not may_see_feedback(record, handout):
        return Opening(is_open, "withheld")
    if handout.purpose == "assessment":
        return Opening(is_open, "released")
    return stored or Opening(False, "released" if handout.is_practice else "at-once")


def feedback_now(record: Record, handout: Handout) -> FeedbackRule:
    """No right answer is shown for work that counts while it can still be handed in."""
    opening = opening_of(record, handout)
    if not opening.is_open or handout.is_practice or opening.feedback != "released":
        return opening.feedback
    return "withheld" if handout.purpose == "assessment" else "at-once"


def set_open(record: Record, handout: Handout, is_open: bool) -> None:
    with record.transaction():
        store_opening(record, handout.name, Opening(is_open, opening_of(record, handout).feedback))
        log(record, handout.assignment, f"{'Opened' if is_open else 'Closed'} {handout.name} in the app.")


def set_feedback(record: Record, handout: Handout, rule: FeedbackRule) -> None:
    with record.transaction():
        store_opening(record, handout.name, Opening(opening_of(record, handout).is_open, rule))
        is_released = may_see_feedback(record, handout)
        if rule != "withheld" and not is_released:
            release(record, handout.assignment)
        elif rule == "withheld" and is_released and handout.purpose == "assessment":
            release(record, handout.assignment, undo=True)
