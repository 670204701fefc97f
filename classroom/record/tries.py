"""Every try at a sheet, and the automatic marks that they add up to."""

import json
from collections.abc import Sequence
from math import inf
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter

from ...grader.answers import Answer, Answers
from ...grader.marks import Mark, Marks
from .database import Record, now

# "table" and "typed" are a teacher's copy of the paper; "form" and "online" are typed by the student.
Source = Literal["notebook", "table", "form", "typed", "online", "scan"]

_ANSWERS = TypeAdapter(dict[str, Answer], config=ConfigDict(defer_build=True))
_MARKS = TypeAdapter(dict[str, Mark])


class Try(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    code: str
    answers: Answers
    source: Source
    origin: str = ""  # where it came from, for the teacher: "answers.csv, row 4"
    key: str | None = None  # a later try with the same key takes this one's place, as when a reading is corrected
    submission: int | None = None
    arrival: int | None = None  # its submission, or else the last one before it; `add_tries` fills it in
    late: bool = False
    attempt: int | None = None  # as the school's system counted
    sent_at: str | None = None  # as the school's system said: ISO text, in local time
    received_at: str = ""
    unseen: tuple[str, ...] = ()  # the questions that it had no place for
    id: int | None = None  # once it is stored

    @property
    def file_name(self) -> str:
        """Of the table that it is a row of."""
        return self.origin.rpartition(", row ")[0]


def in_order(tries: Sequence[Try]) -> list[Try]:
    """Oldest first. That is the order of arrival, except among tries that say when they were sent."""
    ordered = sorted(tries, key=_place)
    for stamp in ("attempt", "sent_at"):
        stamped = [each for each in ordered if getattr(each, stamp) is not None]
        by_stamp = iter(sorted(stamped, key=lambda each: getattr(each, stamp)))
        ordered = [each if getattr(each, stamp) is None else next(by_stamp) for each in ordered]
    return ordered


def _place(work: Try) -> tuple[int, bool, float]:
    return work.arrival or 0, work.submission is None, inf if work.id is None else work.id


def answers_in_order(tries: Sequence[Try]) -> list[Answers]:
    """What each try adds, oldest first.

    A teacher who mends one cell of a row does not mean its other cells to undo what the student has sent since.
    """
    rows: dict[str, Answers] = {}
    latest: Answers = {}
    added = []
    for each in in_order(tries):
        answers = each.answers
        if each.source == "table":
            before, rows[each.file_name] = rows.get(each.file_name, {}), answers
            answers = {name: new for name, new in answers.items() if before.get(name) != new or latest[name] == new}
        latest |= answers
        added.append(answers)
    return added


def with_try(tries: Sequence[Try], new: Try) -> list[Try]:
    """The tries as they would be after `store_try`."""
    for old in tries:
        if new.key is not None and old.key == new.key:
            placed = new.model_copy(update={"id": old.id, "arrival": old.arrival})
            return [placed if each is old else each for each in tries]
    return [*tries, new]


def stored_tries(record: Record, code: str) -> list[Try]:
    """In the order they were stored."""
    rows = map(dict, record.run("SELECT * FROM tries WHERE code = ? ORDER BY id", code))
    return [Try.model_validate(row | {name: json.loads(row[name]) for name in ("answers", "unseen")}) for row in rows]


def store_try(record: Record, new: Try) -> None:
    old = record.run("DELETE FROM tries WHERE code = ? AND key = ? RETURNING id, arrival", new.code, new.key)
    record.insert(
        "tries",
        **new.model_dump(exclude={"answers", "unseen", "received_at"}) | (dict(old[0]) if old else {}),
        answers=_ANSWERS.dump_json(new.answers, exclude_defaults=True).decode(),
        unseen=json.dumps(new.unseen),
        received_at=new.received_at or now(),
    )


def store_marks(record: Record, code: str, marks: Marks) -> None:
    record.run(
        "INSERT OR REPLACE INTO marks VALUES (?, ?)", code, _MARKS.dump_json(marks, exclude_defaults=True).decode()
    )


def stored_marks(record: Record, code: str) -> Marks | None:
    """The automatic marks, or None where there is no try."""
    stored = record.value("SELECT marks FROM marks WHERE code = ?", code)
    return None if stored is None else _MARKS.validate_json(stored)
