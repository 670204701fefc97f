import pytest
from support.hand_sheets import marks_for
from support.marked import with_sheet
from support.sheets import sheets

from handprop.assignments.sheet import Sheet
from handprop.classroom.feedback import feedback_for

PROBLEM = next(problem for problem in sheets("assessment", 3)[0].problems if problem.is_own_design)
SHEET = Sheet(code="TEST", assignment="assessment", title="Design", problems=(PROBLEM,))
CHOSEN = [question.name for question in PROBLEM.questions if question.given]
WORKED = {question.step: question.name for question in PROBLEM.questions if question.step}
# Two inputs; the weights into top, bottom and the output; the target.
# top 0.7, bottom ReLU(−0.5) = 0, output 0.49, error −1.51, top's error −1.057.
DESIGN = "1 2  0.3 0.2  0.1 -0.3  0.7 0.5  2"
RIGHT = {
    "top": "0.7", "bottom": "0", "output": "0.49", "output_error": "-1.51", "top_error": "-1.057", "bottom_error": "0",
    "input1_top_new": "0.4057", "input2_top_new": "0.4114", "input1_bottom_new": "0.1", "input2_bottom_new": "-0.3",
    "top_output_new": "0.8057", "bottom_output_new": "0.5",
}  # fmt: skip


def typed(design=DESIGN, **steps):
    return dict(zip(CHOSEN, design.split(), strict=True)) | {WORKED[step]: text for step, text in steps.items()}


def not_right(design=DESIGN, **steps):
    marks = marks_for(SHEET, typed(design, **steps))
    return {step: marks[WORKED[step]].status for step in steps if marks[WORKED[step]].status != "right"}


def test_the_arithmetic_is_marked_from_the_students_own_numbers():
    assert not_right(**RIGHT) == {}
    assert sum(mark.points for mark in marks_for(SHEET, typed(**RIGHT)).values()) == len(WORKED)
    assert not_right(top="0.8", output="0.56") == {"top": "wrong", "output": "follow-through"}


@pytest.mark.parametrize(("number", "lost"), [("0.406", False), ("0.405", True), ("0.41", True), ("0.4059", True)])
def test_a_value_may_be_rightly_rounded_to_three_or_more_places(number, lost):
    assert bool(not_right(input1_top_new=number)) == lost


def test_a_rounded_value_may_be_carried_on():
    # top's error is exactly −1.2384; 0.25 + 0.1238 = 0.3738 follows from the rounded one, and 0.37384 from the exact.
    design = "1 2  0.25 0.1  0.1 -0.3  0.72 0.5  2.044"
    for new in ("0.3738", "0.37384", "0.374"):
        assert not_right(design, top_error="-1.238", input1_top_new=new) == {}


def test_a_sum_of_exactly_zero_is_inactive():
    design = "1 2  0.3 0.2  0.6 -0.3  0.7 0.5  2"
    assert not_right(design, bottom="0", bottom_error="0") == {}
    assert marks_for(SHEET, typed(design, bottom_error="-0.755"))[WORKED["bottom_error"]].mistake == "error-to-inactive"


@pytest.mark.parametrize(
    ("design", "told"),
    [
        ("0 0  0 0  0 0  0 0  0", "Every input is 0"),
        ("1 2  -0.3 -0.2  0.1 -0.3  0.7 0.5  2", "No middle node is active"),
        ("1 2  0.3 0.2  0.1 -0.3  0.7 0.5  0.49", "The target is the same as the output"),
    ],
)
def test_a_design_that_dodges_the_work_is_told_so_and_earns_nothing(design, told):
    answers = typed(design, **dict.fromkeys(WORKED, "0"))
    marks = marks_for(SHEET, answers)
    assert not any(mark.points for mark in marks.values())
    assert marks[WORKED["bottom"]].note.startswith(told)
    assert feedback_for(with_sheet(SHEET, answers)).problems[0].note.startswith(told)


@pytest.mark.parametrize("unclear", ["...", "1,200"])
def test_working_that_cannot_be_checked_goes_to_the_teacher(unclear):
    assert not_right(DESIGN.replace("1", unclear, 1), top="0.7") == {"top": "needs-teacher"}


def test_overshoot_is_named_and_costs_nothing():
    design = "5 4  1 1  1 0.5  1 1  10"  # top 9, bottom 7, output 16
    assert not_right(design, top_output_new="-4.4") == {}
    assert "overshoot" in feedback_for(with_sheet(SHEET, typed(design, top_output_new="-4.4"))).problems[0].note
    assert not feedback_for(with_sheet(SHEET, typed(**RIGHT))).problems[0].note
