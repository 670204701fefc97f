"""Adding tries. A try and the marks that it leads to are saved together, or not at all."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ..engine.errors import InputError
from ..grader.answers import Answer, Answers
from ..grader.marking import mark_sheets
from ..grader.marks import Marks
from ..grader.tries import latest_answers
from .progress import Progress, unseen_progress
from .record import Record
from .record.decisions import hand_marks
from .record.history import log
from .record.locks import turn_at
from .record.sheets import IssuedSheet, issued_sheet, load_sheet
from .record.tries import Source, Try, answers_in_order, store_marks, store_try, stored_marks, stored_tries, with_try
from .results import result_for
from .wording import named

_SHEETS_AT_ONCE = 300  # bounds the memory that loaded sheets take


@dataclass(frozen=True)
class Offer:
    work: Try
    may_lower: bool = True  # False where we cannot tell who sent it


@dataclass
class Weighed:
    accepted: list[Try] = field(default_factory=list)
    lowering: list[tuple[Try, list[str]]] = field(default_factory=list)  # with the questions that would lose points
    marks: dict[str, Marks] = field(default_factory=dict)


def new_try(
    record: Record, code: str, answers: Answers, source: Source, origin: str = "", key: str | None = None
) -> Try:
    """A try from outside `grade`. Leave blank questions out of `answers`."""
    issued = issued_sheet(record, code)
    if issued is None:
        raise InputError(f"No sheet in this class has the code {code}.")
    known = {slot.name: answers[slot.name] for slot in issued.questions if slot.name in answers}
    return Try(code=code, answers=known, source=source, origin=origin, key=key, unseen=unseen(issued, source, known))


def unseen(issued: IssuedSheet, source: Source, answers: Answers, columns: Collection[str] = ()) -> tuple[str, ...]:
    """What this way of handing in has no place for.

    Code needs a notebook, a teacher does not copy out prose, and a form asks only for what it has `columns` for.
    """
    kinds = () if source == "notebook" else ("code",) if source in ("online", "scan") else ("code", "written")
    asked = {*answers, *(columns if source == "form" else ())}
    return tuple(slot.name for slot in issued.questions if slot.kind in kinds and slot.name not in asked)


def add_tries(
    record: Record,
    tries: Iterable[Try],
    progress: Progress = unseen_progress,
    also: Callable[[], object] | None = None,
) -> list[str]:
    """Mark and save tries, and return notes for the teacher. `also` runs in the same transaction.

    An empty try is left out, unless it has a key and so may be correcting an earlier one.
    """
    with turn_at("marking", record.folder):
        now = {"arrival": record.value("SELECT coalesce(max(id), 0) FROM submissions")}
        placed = (each.model_copy(update=now) if each.arrival is None else each for each in tries)
        offers = [Offer(each) for each in placed if each.answers or each.key]
        weighed = weigh(record, offers, progress)
        with record.transaction():
            notes = save(record, weighed)
            if also:
                also()
    return notes


def weigh(record: Record, offers: Sequence[Offer], progress: Progress) -> Weighed:
    """Mark the offers, oldest first, without saving. Hold the turn at marking until they are saved."""
    queues: dict[str, deque[Offer]] = defaultdict(deque)
    for offer in offers:
        queues[offer.work.code].append(offer)
    weighed, codes = Weighed(), list(queues)
    for start in range(0, len(codes), _SHEETS_AT_ONCE):
        progress("Marking", start, len(codes))
        _weigh_some(record, {code: queues[code] for code in codes[start : start + _SHEETS_AT_ONCE]}, weighed)
    if codes:
        progress("Marking", len(codes), len(codes))
    return weighed


def _weigh_some(record: Record, queues: dict[str, deque[Offer]], weighed: Weighed) -> None:
    sheets = {code: load_sheet(record, code) for code in queues}
    tries = {code: stored_tries(record, code) for code in queues}
    while queues := {code: queue for code, queue in queues.items() if queue}:
        steps = {code: _next_step(queue, has_tries=bool(tries[code])) for code, queue in queues.items()}
        trial = {code: _with_all(tries[code], step) for code, step in steps.items()}
        marked = mark_sheets([(sheets[code], answers_in_order(trial[code])) for code in steps])
        for (code, step), marks in zip(steps.items(), marked, strict=True):
            before = weighed.marks.get(code) or stored_marks(record, code)
            if before and not step[0].may_lower and (lost := _lowered(record, code, before, marks)):
                weighed.lowering.append((step[0].work, [sheets[code].questions[name].number for name in lost]))
            else:
                tries[code], weighed.marks[code] = trial[code], marks
                weighed.accepted += [offer.work for offer in step]


def _next_step(queue: deque[Offer], has_tries: bool) -> list[Offer]:
    """One offer whose effect must be seen on its own, or all up to the next such."""
    step = [queue.popleft()]
    while queue and queue[0].may_lower and (step[0].may_lower or not has_tries):
        step.append(queue.popleft())
    return step


def _with_all(tries: list[Try], step: list[Offer]) -> list[Try]:
    for offer in step:
        tries = with_try(tries, offer.work)
    return tries


def _lowered(record: Record, code: str, before: Marks, after: Marks) -> list[str]:
    by_hand = hand_marks(record, code)
    return [name for name, mark in before.items() if after[name].points < mark.points and name not in by_hand]


def save(record: Record, weighed: Weighed) -> list[str]:
    """Store what was accepted, inside the caller's transaction. Returns notes for the teacher."""
    read_before = "SELECT 1 FROM tries WHERE code = ? AND key = ? AND submission = ?"
    before = {
        work.code: latest_answers(answers_in_order(stored_tries(record, work.code)))
        for work in weighed.accepted
        if hand_marks(record, work.code) and not record.value(read_before, work.code, work.key, work.submission)
    }
    for work in weighed.accepted:
        store_try(record, work)
    for code, marks in weighed.marks.items():
        store_marks(record, code, marks)
    return [note for code, old in before.items() for note in _flag_replaced(record, code, old)]


def _meaning(answer: Answer | None) -> str:
    return "" if answer is None else answer.number or " ".join(answer.text.split())


def _flag_replaced(record: Record, code: str, old: Answers) -> list[str]:
    result, notes = result_for(record, code), []
    for slot in result.issued.questions:
        if slot.name in result.hand_marks and _meaning(old.get(slot.name)) != _meaning(result.answers.get(slot.name)):
            record.run("UPDATE hand_marks SET replaced = 1 WHERE code = ? AND question = ?", code, slot.name)
            log(
                record,
                result.issued.assignment,
                f"New work replaced the hand-marked answer to {slot.number}.",
                code=code,
            )
            notes.append(
                f"New work from {named(result.name, result.id)} replaces the answer to {slot.number} that you marked "
                "by hand. Your mark stands until you change it: "
                f"handprop mark {result.issued.handout} {code} {slot.number}"
            )
    return notes
