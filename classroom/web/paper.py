"""A paper sheet that the teacher types in: its marks as they would be, and confirming it."""

from collections.abc import Mapping, Sequence

from ...assignments.sheet import Sheet
from ...grader.marks import Marks
from ...grader.own_design import read_design
from ..record import Record
from ..record.drafts import discard_draft, stored_draft
from ..record.sheets import load_sheet
from ..record.tries import stored_tries
from .typing_in import answers_in
from .worker import Desk

BLANK = "blank"  # what the teacher enters for a box that the student left empty
_KEY = "paper"  # confirming a sheet again corrects it


def asked_on_paper(sheet: Sheet) -> list[str]:
    return [name for name, question in sheet.questions.items() if question.kind in ("number", "choice")]


def written(typed: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in typed.items() if text.strip().casefold() != BLANK}


def keys_for(sheet: Sheet, typed: Mapping[str, str]) -> dict[str, str]:
    """A student's own design has a key once its numbers are all typed in."""
    keys = sheet.key
    for problem in sheet.problems:
        if problem.is_own_design:
            design = read_design(problem, answers_in(written(typed), sheet))
            values = {} if design.missing else {step.name: step.value for step in design.problem.steps}
            keys |= {each.name: value for each in problem.questions if (value := values.get(each.step or ""))}
    return keys


def entered(record: Record, code: str, sheet: Sheet) -> dict[str, str]:
    """The teacher's draft, or else what they last confirmed."""
    draft = stored_draft(record, code, "teacher")
    confirmed = next((each.answers for each in stored_tries(record, code) if each.key == _KEY), None)
    if draft.saved_at or confirmed is None:
        return draft.typed
    return {name: confirmed[name].text if name in confirmed else BLANK for name in asked_on_paper(sheet)}


def trial_marks(desk: Desk, drafts: Sequence[tuple[str, Mapping[str, str]]]) -> list[Marks]:
    """A worker's task: the marks that each sheet's typing would get by itself. Nothing is saved."""
    from ...grader.marking import mark_sheets

    with desk.record() as record:
        sheets = [load_sheet(record, code) for code, _ in drafts]
    return mark_sheets([(sheet, [answers_in(typed, sheet)]) for sheet, (_, typed) in zip(sheets, drafts, strict=True)])


def confirm(desk: Desk, code: str, typed: Mapping[str, str]) -> list[str]:
    """A worker's task. Returns notes for the teacher."""
    from ..scoring import add_tries, new_try

    with desk.record() as record:
        answers = answers_in(written(typed), load_sheet(record, code))
        work = new_try(record, code, answers, "typed", "typed from the paper", _KEY)
        return add_tries(record, [work], also=lambda: discard_draft(record, code, "teacher"))
