"""No student loses a mark on the reader's word alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sheets import sheets

from handprop.grader.problem_marks import mark_problem
from handprop.grader.scan.readings import Reading, counts_over
from handprop.grader.simulation import as_answers, simulated_answers

(SHEET,) = sheets("assessment", 1)
RIGHT = simulated_answers(SHEET)
NUMBERS = [name for name in RIGHT if SHEET.questions[name].kind == "number"]


def marks_for(typed, *, scanned):
    answers = {
        name: each.model_copy(update={"unconfirmed": scanned}) for name, each in as_answers(SHEET, typed).items()
    }
    return {name: mark for problem in SHEET.problems for name, mark in mark_problem(problem, [answers]).items()}


@given(st.dictionaries(st.sampled_from(NUMBERS), st.sampled_from(["0", "1", "-3", "17", "0.5"]), max_size=6))
def test_no_misreading_is_marked_wrong(misread):
    scanned, typed = (marks_for(RIGHT | misread, scanned=each) for each in (True, False))
    for name in RIGHT:
        assert scanned[name].earns or scanned[name].status == "needs-teacher"
        assert typed[name].earns or not scanned[name].earns


def test_readings_that_earn_their_mark_are_settled():
    marks = marks_for(RIGHT, scanned=True)
    assert {marks[name].status for name in RIGHT} == {"right"}


@pytest.mark.parametrize("read", [None, "7"])
def test_an_unsure_number_in_a_design_holds_back_only_what_does_not_follow_from_it(read):
    problem = next(each for each in SHEET.problems if each.is_own_design)
    name = next(each.name for each in problem.questions if each.given)
    answers = as_answers(SHEET, RIGHT | {name: read or RIGHT[name]})
    answers[name] = answers[name].model_copy(update={"unconfirmed": True, "doubt": "Unsure."})
    marks = {each: mark for each, mark in mark_problem(problem, [answers]).items() if each in RIGHT}
    waiting = {each for each, mark in marks.items() if mark.status == "needs-teacher"}
    assert waiting > {name} if read else waiting == {name}
    assert all(mark.earns for each, mark in marks.items() if each not in waiting)


@pytest.mark.parametrize(
    ("old", "confirmed", "new", "replaces"),
    [
        (("sure", "12"), None, ("unsure", "12"), False),
        (("sure", "12"), None, ("empty",), False),
        (("sure", "12"), None, ("unplaced", "?"), False),
        (("sure", "12"), None, ("sure", "17"), True),
        (("sure", "12"), "12", ("corrected", "?"), True),
        (("unsure", "17"), None, ("sure", "12"), True),
        (("unsure", "17"), "12", ("sure", "17"), False),
        (("corrected", "?"), "16", ("corrected", "?"), False),
        (("empty",), "", ("sure", "5"), True),
        (("empty",), "", ("picture",), True),
        (("empty",), "", ("empty",), False),
        (("unplaced", "?"), None, ("empty",), True),
    ],
)
def test_which_of_two_scans_counts(old, confirmed, new, replaces):
    assert counts_over(Reading(*new), Reading(*old), confirmed) == replaces
