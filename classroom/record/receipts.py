"""What students hand in through the app. It is stored before they are told so, and marked afterwards."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Row
from typing import Literal

from ...engine.errors import InputError
from .database import Record, now
from .packing import pack, unpack

Way = Literal["typed", "notebook"]

MOST_RECEIPTS = 100  # for one sheet
MOST_UNMARKED = 3


@dataclass(frozen=True)
class Receipt:
    id: int
    code: str
    file_name: str  # empty for typed answers
    digest: str
    received_at: str
    problems: tuple[str, ...] | None  # None until it has been marked

    @property
    def is_marked(self) -> bool:
        return self.problems is not None


def add_receipt(record: Record, code: str, content: bytes, file_name: str = "") -> None:
    """The same work twice in a row, as when a reply was lost, has one receipt."""
    digest, packed = _digest(content), pack(content)
    with record.transaction():
        earlier = receipts_for(record, code)
        if earlier and earlier[-1].digest == digest and not earlier[-1].problems:
            return
        if sum(not each.is_marked for each in earlier) >= MOST_UNMARKED:
            raise InputError("What you sent before is still being marked. Wait a moment, and hand this in again.")
        if len(earlier) >= MOST_RECEIPTS:
            raise InputError(
                f"A sheet can be handed in {MOST_RECEIPTS} times, and this one has been. See your teacher."
            )
        id = record.insert("receipts", code=code, file_name=file_name, digest=digest, received_at=now())
        record.insert("unmarked_work", receipt=id, content=packed)


def receipts_for(record: Record, code: str) -> list[Receipt]:
    """Oldest first."""
    return list(map(_receipt, record.run("SELECT * FROM receipts WHERE code = ? ORDER BY id", code)))


def was_handed_in(record: Record, code: str, content: bytes) -> bool:
    """Whether this is the latest work that was typed for the sheet."""
    typed = [each for each in receipts_for(record, code) if not each.file_name]
    return bool(typed) and typed[-1].digest == _digest(content)


def unmarked(record: Record, way: Way) -> list[Receipt]:
    """Oldest first."""
    rows = record.run(
        "SELECT * FROM receipts WHERE id IN (SELECT receipt FROM unmarked_work) AND (file_name = '') = ? ORDER BY id",
        way == "typed",
    )
    return list(map(_receipt, rows))


def work_of(record: Record, receipt: Receipt) -> bytes:
    return unpack(record, record.value("SELECT content FROM unmarked_work WHERE receipt = ?", receipt.id))


def submissions_for(record: Record, receipt: Receipt, sent_at: str | None) -> list[int]:
    """What a notebook became when it was received for marking."""
    rows = record.run(
        "SELECT id FROM submissions WHERE handout = (SELECT handout FROM sheets WHERE code = ?) "
        "AND digest = ? AND sent_at = ?",
        *(receipt.code, receipt.digest, sent_at),
    )
    return [row["id"] for row in rows]


def set_marked(record: Record, receipt: Receipt, problems: Sequence[str] = ()) -> None:
    with record.transaction():
        record.run("UPDATE receipts SET problems = ? WHERE id = ?", json.dumps(problems), receipt.id)
        record.run("DELETE FROM unmarked_work WHERE receipt = ?", receipt.id)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _receipt(row: Row) -> Receipt:
    problems = None if row["problems"] is None else tuple(json.loads(row["problems"]))
    return Receipt(**{**dict(row), "problems": problems})
