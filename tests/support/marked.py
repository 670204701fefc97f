"""Marked work, for the feedback and the report."""

from types import SimpleNamespace

from handprop.classroom.results import results
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers


def hand_in(room, handout, mistakes):
    """Grade a table in which each of these students makes their mistake, or none."""
    with room.record() as record:
        found = [each for each in results(record, handout) if each.id in mistakes]
        rows = [{"code": each.code, **simulated_answers(each.sheet, mistakes[each.id])} for each in found]
    return room.grade(handout, room.table(*rows, name=f"{handout}.csv"))


def with_sheet(sheet, typed):
    """What feedback reads of a result, for a sheet that is in no class."""
    answers = as_answers(sheet, typed)
    (marks,) = mark_sheets([(sheet, [answers])])
    return SimpleNamespace(
        name="Ada", code=sheet.code, sheet=sheet, answers=answers, marks=marks, hand_marks={}, waiting=[],
        questions=list(sheet.questions.values()), score=sum(mark.points for mark in marks.values()), most=sheet.points,
    )  # fmt: skip
