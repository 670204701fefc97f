"""What a student has typed on their sheet in the app."""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from ...assignments.sheet import Sheet
from ...grader.answers import Answers
from ...grader.typed import read_typed
from ..record import Record
from ..record.drafts import Draft, amend_draft, stored_draft
from ..record.receipts import was_handed_in
from ..record.tries import stored_tries


def answers_in(typed: Mapping[str, str], sheet: Sheet) -> Answers:
    read = {name: read_typed(text, sheet.questions[name]) for name, text in typed.items()}
    return {name: answer for name, answer in read.items() if answer}


def typed_work(typed: Mapping[str, str]) -> bytes:
    return json.dumps(typed, sort_keys=True).encode()


def current_draft(record: Record, code: str) -> Draft:
    """Without what the student has since answered in a notebook, which handing this in would undo."""
    draft = stored_draft(record, code, "student")
    outdated = _outdated(record, code, draft)
    return replace(draft, typed={name: text for name, text in draft.typed.items() if name not in outdated})


def save_typing(record: Record, code: str, changes: Mapping[str, str]) -> Draft:
    with record.transaction():
        cleared = dict.fromkeys(_outdated(record, code, stored_draft(record, code, "student")), "")
        return amend_draft(record, code, "student", cleared | dict(changes))


def unsent_draft(record: Record, code: str) -> Draft | None:
    stored = stored_draft(record, code, "student").typed
    if not stored or was_handed_in(record, code, typed_work(stored)):
        return None
    draft = current_draft(record, code)
    return draft if draft.typed and not was_handed_in(record, code, typed_work(draft.typed)) else None


def _outdated(record: Record, code: str, draft: Draft) -> set[str]:
    notebooks = [each for each in stored_tries(record, code) if each.source == "notebook"] if draft.typed else []
    return {
        name
        for each in notebooks
        if datetime.fromisoformat(each.sent_at or each.received_at).astimezone()
        > datetime.fromisoformat(draft.saved_at)
        for name in each.answers
    }
