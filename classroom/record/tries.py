"""Every try at a sheet, and the automatic marks that they add up to."""

import json
from collections.abc import Sequence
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
    late: bool = False
    attempt: int | None = None  # as the school's system counted
    sent_at: str | None = None  # as the school's system said: ISO text, in local time
    received_at: str = ""
    unseen: tuple[str, ...] = ()  # the questions that it had no place for
    id: int | None = None  # once it is stored


def in_order(tries: Sequence[Try]) -> list[Try]:
    """Oldest first. That is the order of arrival, except among tries that say when they were sent."""
    ordered = list(tries)
    for stamp in ("attempt", "sent_at"):
        stamped = [each for each in ordered if getattr(each, stamp) is not None]
        by_stamp = iter(sorted(stamped, key=lambda each: getattr(each, stamp)))
        ordered = [each if getattr(each, stamp) is None else next(by_stamp) for each in ordered]
    return ordered


def with_try(tries: Sequence[Try], new: Try) -> list[Try]:
    """The tries in order of arrival, as they would be after `store_try`."""
    if new.key is not None and any(each.key == new.key for each in tries):
        return [new if each.key == new.key else each for each in tries]
    return [*tries, new]


def stored_tries(record: Record, code: str) -> list[Try]:
    """In order of arrival."""
    rows = map(dict, record.run("SELECT * FROM tries WHERE code = ? ORDER BY id", code))
    return [Try.model_validate(row | {name: json.loads(row[name]) for name in ("answers", "unseen")}) for row in rows]


def store_try(record: Record, new: Try) -> None:
    record.insert(
        "tries",
        **new.model_dump(exclude={"id", "answers", "unseen", "received_at"}),
        id=record.value("DELETE FROM tries WHERE code = ? AND key = ? RETURNING id", new.code, new.key),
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
