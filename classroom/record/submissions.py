"""Files that were handed in, and work from them that is held for the teacher."""

import json
from dataclasses import dataclass
from typing import Literal

from .database import Record
from .packing import unpack
from .tries import Try

HeldState = Literal["waiting", "counted", "set aside"]


@dataclass(frozen=True)
class Received:
    id: int
    handout: str
    name: str
    kind: Literal["notebook", "table"]
    sender: str | None
    named_sender: str  # as the school's system named them; empty where the sender is only a guess
    late: bool
    attempt: int | None
    sent_at: str | None
    received_at: str


@dataclass(frozen=True)
class Held:
    work: Try  # its code is that of the sheet it seems to answer; a notebook's answers are read when it is settled
    handout: str
    reason: str
    sender: str | None = None
    written_name: str = ""
    id: int = 0


def received(record: Record, id: int | None = None) -> list[Received]:
    """That one submission, or else all that wait to be read, oldest first."""
    columns = ", ".join(Received.__annotations__)
    where, value = ("state = ?", "received") if id is None else ("id = ?", id)
    return [Received(*row) for row in record.run(f"SELECT {columns} FROM submissions WHERE {where} ORDER BY id", value)]


def content_of(record: Record, submission: int) -> bytes | None:
    """The file as it came, or None for a table that was erased with one of its students."""
    packed = record.value("SELECT content FROM submission_files WHERE submission = ?", submission)
    return None if packed is None else unpack(record, packed)


def finish(record: Record, submission: int, problems: list[str], *, read_again: bool) -> None:
    state = "unfinished" if problems or read_again else "done"
    record.run("UPDATE submissions SET state = ?, problems = ? WHERE id = ?", state, json.dumps(problems), submission)


def read_again(record: Record, handout: str, *, everything: bool) -> list[int]:
    """Queue the notebooks that lacked a sandbox, or else every file that was handed in."""
    wanted = "handout = ? AND (? OR state = 'unfinished' AND problems = '[]')"
    if not record.value(f"SELECT 1 FROM submissions WHERE {wanted}", handout, everything):
        return []
    rows = record.run(f"UPDATE submissions SET state = 'received' WHERE {wanted} RETURNING id", handout, everything)
    return [row["id"] for row in rows]


def hold(record: Record, held: Held, state: HeldState = "waiting") -> int:
    return record.insert(
        "held",
        handout=held.handout,
        code=held.work.code,
        sender=held.sender,
        submission=held.work.submission,
        written_name=held.written_name,
        reason=held.reason,
        state=state,
        work=held.work.model_dump_json(exclude_defaults=True),
    )


def held_work(record: Record, assignment: str | None = None, state: HeldState = "waiting") -> list[Held]:
    """Oldest first."""
    rows = record.run(
        "SELECT work, held.handout, reason, sender, held.written_name, id FROM held JOIN sheets USING (code) "
        "WHERE state = ? AND assignment = coalesce(?, assignment) ORDER BY id",
        *(state, assignment),
    )
    return [Held(Try.model_validate_json(work), *rest) for work, *rest in rows]


def ever_held(record: Record, code: str) -> list[Try]:
    return [Try.model_validate_json(row["work"]) for row in record.run("SELECT work FROM held WHERE code = ?", code)]
