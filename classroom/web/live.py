"""Who is stuck on what, from what students have handed in and what they are typing now."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from ...grader.diagnosis import likeliest_mistakes
from ...grader.marks import BLANK, Marks
from ..record import Record
from ..record.drafts import Draft
from ..record.receipts import receipts_for
from ..record.sheets import Handout, Slot, sheets_in
from ..record.students import students
from ..results import Result, sheet_results
from .paper import trial_marks
from .typing_in import typed_work, unsent_draft
from .wording import mistake_labels
from .worker import Worker

QUIET_MINUTES = 4
_LESSON_MINUTES = 60  # after longer than this they have gone, rather than stalled
_MOST_REMEMBERED = 2000
# By a sheet's code and its typing, so that each look marks only what has changed.
_draft_marks: dict[tuple[str, bytes], Marks] = {}


@dataclass(frozen=True)
class Standing:
    result: Result
    marks: Marks  # empty where they have not started
    unsent: bool  # they have typed answers since they last handed in
    being_marked: bool
    active_at: str

    @property
    def slots(self) -> list[Slot]:
        return [slot for slot in self.result.issued.questions if slot.points]

    @property
    def stuck(self) -> tuple[Slot, str] | None:
        """Their first wrong answer with its likely cause, or else the blank at which they have stopped."""
        for slot in self.slots:
            if self.marks.get(slot.name, BLANK).status == "wrong":
                mistakes = likeliest_mistakes(self.marks).get(slot.name, ())
                return slot, mistake_labels(mistakes) or "A wrong answer"
        if self.unsent and QUIET_MINUTES <= _minutes_since(self.active_at) < _LESSON_MINUTES:
            for slot in self.slots:
                if slot.kind != "code" and self.marks[slot.name].status == "blank":
                    return slot, f"Nothing typed for {QUIET_MINUTES} minutes or more"
        return None


def standings(record: Record, handout: Handout, worker: Worker, period: str = "") -> list[Standing]:
    """In the roster's order."""
    with record.transaction(writing=False):
        sheets = {each.student: each for each in sheets_in(record, handout)}
        chosen = [sheets[each.id] for each in students(record) if each.id in sheets and period in ("", each.period)]
        found = [
            (result, receipts_for(record, result.code), unsent_draft(record, result.code))
            for result in sheet_results(record, chosen)
        ]
    typing = _marks_of({result.code: draft for result, _, draft in found if draft}, worker)
    every = []
    for result, receipts, draft in found:
        sent_at = receipts[-1].received_at if receipts else ""
        marks = dict(result.marks)
        if draft:
            typed = typing[result.code]
            marks = typed | marks | ({name: typed[name] for name in draft.typed})
        waiting = any(not each.is_marked for each in receipts)
        every.append(Standing(result, marks, bool(draft), waiting, max(sent_at, draft.saved_at if draft else "")))
    return every


def sticking_points(every: list[Standing]) -> list[tuple[str, str, list[str]]]:
    """A question's number, the cause, and the names: the commonest first."""
    names = defaultdict(list)
    for each in every:
        if stuck := each.stuck:
            names[stuck[0].number, stuck[1]].append(each.result.name)
    return sorted(((*point, who) for point, who in names.items()), key=lambda point: (-len(point[2]), point[0]))


def _marks_of(drafts: dict[str, Draft], worker: Worker) -> dict[str, Marks]:
    keys = {code: (code, typed_work(draft.typed)) for code, draft in drafts.items()}
    known = {code: marks for code, key in keys.items() if (marks := _draft_marks.get(key))}
    if fresh := [code for code in drafts if code not in known]:
        known |= zip(fresh, worker.call(trial_marks, [(code, drafts[code].typed) for code in fresh]), strict=True)
    if len(_draft_marks) > _MOST_REMEMBERED:
        _draft_marks.clear()
    _draft_marks.update({keys[code]: marks for code, marks in known.items()})
    return known


def _minutes_since(stamp: str) -> float:
    return (datetime.now().astimezone() - datetime.fromisoformat(stamp)).total_seconds() / 60
