"""Taking in files. Each is saved as it came before anything reads it, so a receipt is a promise."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain

from .people import Directory
from .record import Record
from .record.database import now
from .record.packing import pack
from .record.students import students
from .school.downloads import Submission

_BYTES_AT_ONCE = 16 * 2**20
_NOT_DETAILS = ("id", "received_at", "state", "problems", "submission", "content")


@dataclass(frozen=True)
class Problem:
    file: str
    reason: str


@dataclass
class Receipt:
    new: list[int] = field(default_factory=list)  # submissions that now wait for `mark_received`
    unchanged: list[int] = field(default_factory=list)


def receive(record: Record, handout: str, submissions: Iterable[Submission], *, again: bool = False) -> Receipt:
    """Save notebooks and tables for marking. With `again`, those that have not changed are read again too."""
    receipt, directory = Receipt(), Directory(students(record, leavers=True))
    superseded: dict[int, int] = {}  # a file seen before, and what has since come under its name
    for batch in _batches(submissions):
        with record.transaction():
            for submission in batch:
                details = _details(handout, submission, directory)
                seen = _seen_as(record, details)
                if seen is None:
                    receipt.new.append(_store(record, details, pack(submission.content)))
                    continue
                if details["sender"]:  # a newer roster may know them
                    record.run(
                        "UPDATE submissions SET sender = ? WHERE id = ? AND sender IS NULL", details["sender"], seen
                    )
                requeued = record.run(
                    "UPDATE submissions SET state = 'received' WHERE id = ? AND (state != 'done' OR ?) RETURNING id",
                    *(seen, again),
                )
                (receipt.new if requeued else receipt.unchanged).append(seen)
                if (latest := _latest_of_name(record, seen, details)) != seen:
                    superseded[seen] = latest
    _take_back(record, receipt, superseded)
    return receipt


def problems_of(record: Record, submissions: Iterable[int]) -> list[Problem]:
    rows = chain.from_iterable(
        record.run("SELECT name, problems FROM submissions WHERE id = ?", each) for each in dict.fromkeys(submissions)
    )
    return [Problem(name, reason) for name, problems in rows for reason in json.loads(problems)]


def _batches(submissions: Iterable[Submission]) -> Iterator[list[Submission]]:
    batch: list[Submission] = []
    size = 0
    for submission in submissions:
        batch.append(submission)
        size += len(submission.content)
        if size > _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _details(handout: str, submission: Submission, directory: Directory) -> dict[str, object]:
    sender = directory.find(submission.owner).student if submission.owner else None
    return {
        "handout": handout,
        "name": submission.name,
        "kind": submission.kind,
        "digest": hashlib.sha256(submission.content).hexdigest(),
        "sender": sender.id if sender and (submission.owner_is_sure or submission.kind == "notebook") else None,
        "named_sender": (submission.owner.name or str(submission.owner)) if submission.owner_is_sure else "",
        "late": submission.late,
        "attempt": submission.attempt,
        "sent_at": local_time(submission.sent_at),
    }


def local_time(moment: datetime | None) -> str | None:
    """Text that sorts by time."""
    if moment and moment.tzinfo:
        moment = moment.astimezone().replace(tzinfo=None)
    return moment.isoformat() if moment else None


def _seen_as(record: Record, details: dict[str, object]) -> int | None:
    """The same try of the same student, under any name. A file that had a problem is told apart by its name too."""
    same = ("handout", "digest", "named_sender", "late", "attempt", "sent_at")
    seen: int | None = record.value(
        f"SELECT max(id) FROM submissions WHERE {' AND '.join(f'{column} IS ?' for column in same)} "
        "AND (name = ? AND (sender IS ? OR sender IS NULL) OR state = 'done' AND sender IS ?)",
        *(details[column] for column in (*same, "name", "sender", "sender")),
    )
    return seen


def _latest_of_name(record: Record, seen: int, details: dict[str, object]) -> int:
    latest = record.value(
        "SELECT max(id) FROM submissions WHERE handout = ? AND name = ? AND sender IS ? AND id > ? "
        "AND attempt IS NULL AND sent_at IS NULL",
        *(details["handout"], details["name"], details["sender"], seen),
    )
    return int(latest or seen)


def _take_back(record: Record, receipt: Receipt, superseded: dict[int, int]) -> None:
    """A file that was changed, and then changed back, is a new try."""
    given = {*receipt.new, *receipt.unchanged}
    for seen in (seen for seen, latest in superseded.items() if latest not in given):
        with record.transaction():
            (row,) = record.run("SELECT * FROM submissions JOIN submission_files ON submission = id WHERE id = ?", seen)
            details = {key: value for key, value in dict(row).items() if key not in _NOT_DETAILS}
            receipt.new.append(_store(record, details, row["content"]))
        if seen in receipt.unchanged:
            receipt.unchanged.remove(seen)


def _store(record: Record, details: dict[str, object], packed: bytes) -> int:
    id = record.insert("submissions", **details, received_at=now(), state="received")
    record.insert("submission_files", submission=id, content=packed)
    return id
