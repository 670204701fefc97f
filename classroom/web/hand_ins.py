"""From a student's receipt to their marks."""

import json
from collections import defaultdict
from datetime import datetime
from importlib import import_module

from ...engine.errors import InputError
from ...grader.notebook import parse_notebook
from ..people import Clues
from ..receiving import local_time, problems_of, receive
from ..record import Record
from ..record.receipts import Receipt, Way, set_marked, submissions_for, unmarked, work_of
from ..record.sheets import IssuedSheet, issued_sheet, load_sheet
from ..school.downloads import Submission
from .typing_in import answers_in
from .worker import Desk


def check_notebook(record: Record, issued: IssuedSheet, content: bytes) -> None:
    """Refuse at once what cannot count here. Otherwise an open sheet would be a way to hand in a closed one.

    A classmate's copy of the same handout is let through, to be held for the teacher.
    """
    notebook = parse_notebook(content)
    if not notebook.codes and not notebook.typed_code:
        return
    bears = issued_sheet(record, notebook.codes[0]) if notebook.codes else None
    is_classmates = bears and bears.handout == issued.handout and bears.student not in (None, issued.student)
    if not (is_classmates or (bears and bears.code == issued.code)):
        raise InputError(
            f"That notebook is not for this sheet, whose code is {issued.code}. "
            "Check that you chose the right file, and that its sheet_code is as it was."
        )


def get_ready(desk: Desk) -> None:
    """A worker's task: load what marking needs, while students are still at work."""
    for module in ("..grading", "..intake.rounds"):
        import_module(module, __package__)


def mark_hand_ins(desk: Desk, way: Way) -> list[str]:
    """A worker's task. Cut short, it can be run again. Returns notes for the teacher."""
    with desk.record() as record:
        waiting = unmarked(record, way)
        return _mark_typed(record, waiting) if way == "typed" else _mark_notebooks(desk, record, waiting)


def _mark_typed(record: Record, waiting: list[Receipt]) -> list[str]:
    from ..scoring import add_tries, new_try

    tries = []
    for receipt in waiting:
        answers = answers_in(json.loads(work_of(record, receipt)), load_sheet(record, receipt.code))
        work = new_try(record, receipt.code, answers, "online", "typed in the app", f"receipt {receipt.id}")
        tries.append(work.model_copy(update={"sent_at": local_time(_sent(receipt))}))

    def finish() -> None:
        for receipt in waiting:
            set_marked(record, receipt)

    return add_tries(record, tries, also=finish)


def _mark_notebooks(desk: Desk, record: Record, waiting: list[Receipt]) -> list[str]:
    from ..grading import mark_received

    by_handout = defaultdict(list)
    for receipt in waiting:
        if issued := issued_sheet(record, receipt.code):  # unless its student has just been erased
            by_handout[issued.handout].append((receipt, Clues(id=issued.owner)))
    for handout, sent in by_handout.items():
        files = (
            Submission(each.file_name, "notebook", work_of(record, each), owner, True, sent_at=_sent(each))
            for each, owner in sent
        )
        receive(record, handout, files)
    notes = mark_received(record, desk.sandbox)
    with record.transaction():
        for receipt in waiting:
            problems = problems_of(record, submissions_for(record, receipt, local_time(_sent(receipt))))
            set_marked(record, receipt, [each.reason for each in problems])
    return notes


def _sent(receipt: Receipt) -> datetime:
    """Receipts of the same second stay in order, and apart."""
    return datetime.fromisoformat(receipt.received_at).replace(microsecond=receipt.id % 10**6)
