"""What has been typed in the app and not yet handed in. It counts for nothing."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from .database import Record, now

# The sheet's own student, or the teacher copying from its paper.
Typist = Literal["student", "teacher"]


@dataclass(frozen=True)
class Draft:
    typed: dict[str, str] = field(default_factory=dict)  # by question name
    saved_at: str = ""


def stored_draft(record: Record, code: str, typist: Typist) -> Draft:
    rows = record.run("SELECT answers, saved_at FROM drafts WHERE code = ? AND typist = ?", code, typist)
    return Draft(json.loads(rows[0]["answers"]), rows[0]["saved_at"]) if rows else Draft()


def amend_draft(record: Record, code: str, typist: Typist, changes: Mapping[str, str]) -> Draft:
    """Other answers stay, so that a second window does not undo the first. Empty text clears one."""
    with record.transaction():
        typed = stored_draft(record, code, typist).typed | dict(changes)
        draft = Draft({name: text for name, text in typed.items() if text.strip()}, now())
        record.run("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)", code, typist, json.dumps(draft.typed), now())
    return draft


def discard_draft(record: Record, code: str, typist: Typist) -> None:
    record.run("DELETE FROM drafts WHERE code = ? AND typist = ?", code, typist)
