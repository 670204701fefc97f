from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.hand_sheets import hand_sheet, marks_for, shape_of, statuses
from support.sheets import sheets

from handprop.assignments.catalog import Catalog
from handprop.assignments.sheet import Choice, Question
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers

SHOW = shape_of("a b", ("top bottom", "relu", False), ("out", "none", False), has_targets=True, has_rate=True)
# top 8, bottom 7, out 110, out_error 10, top_error 50, a_top_adjustment 1, a_top_new 0
NUMBERS = "1 2 2 1 5 10  2 3  100  0.01"
FORWARD = hand_sheet(SHOW, NUMBERS, "top bottom out")
BOOK = shape_of("dollars", ("left", "relu", True), ("books", "none", False))
SMOOTH = shape_of("x", ("middle", "sigmoid", False), ("out", "none", False), has_targets=True)
ASSIGNMENTS = Catalog().assignment_names


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"top": 8, "bottom": 7, "out": 110}, "right right right"),
        ({}, "blank blank blank"),
        ({"top": 9, "bottom": 7, "out": 115}, "wrong right follow-through"),
        ({"top": 9, "bottom": 7, "out": 110}, "wrong right right"),
        ({"top": 9, "bottom": 7, "out": 116}, "wrong right wrong"),
        ({"top": 9, "out": 115}, "wrong blank follow-through"),
        ({"top": 9, "bottom": 6, "out": 105}, "wrong wrong follow-through"),
        ({"top": 9, "bottom": 6, "out": 115}, "wrong wrong follow-through"),  # their 9 with the right 7
        ({"top": "True", "bottom": 7, "out": 110}, "wrong right right"),
        ({"top": "1,200", "bottom": 7, "out": 110}, "needs-teacher right right"),
        ({"top": "1,200", "bottom": 7, "out": 6070}, "needs-teacher right needs-teacher"),
        ({"top": "1,200", "bottom": 6, "out": 100}, "needs-teacher wrong follow-through"),
        ({"top": 0, "bottom": 7, "out": 70}, "wrong right follow-through"),
        ({"top": 0, "bottom": 0, "out": 0}, "wrong wrong wrong"),
    ],
)
def test_a_forward_pass(typed, expected):
    assert statuses(FORWARD, typed) == expected


def test_points_go_with_the_status():
    assert [mark.points for mark in marks_for(FORWARD, {"top": 9, "bottom": 7, "out": 115}).values()] == [0, 1, 1]


def test_a_slip_carries_through_steps_that_have_no_box():
    sheet = hand_sheet(SHOW, NUMBERS, "top a_top_new")
    assert statuses(sheet, {"top": 9, "a_top_new": "-0.5"}) == "wrong follow-through"


def test_a_shown_step_is_used_as_printed():
    sheet = hand_sheet(SHOW, NUMBERS, "top out_error", show="out")
    assert statuses(sheet, {"top": 9, "out_error": 15}) == "wrong wrong"


def test_a_blank_stands_for_what_the_working_implies():
    sheet = hand_sheet(SHOW, NUMBERS, "top out out_error")
    assert statuses(sheet, {"top": 9, "out_error": 15}) == "wrong blank follow-through"


def test_a_doubt_reaches_through_a_blank_but_not_past_a_number():
    sheet = hand_sheet(SHOW, NUMBERS, "top out out_error")
    marks = marks_for(sheet, {"top": "1,200", "out_error": 5970})
    assert marks["out_error"].status == "needs-teacher"
    assert "1a" in marks["out_error"].note
    assert statuses(sheet, {"top": "1,200", "out": 110, "out_error": 3}) == "needs-teacher right wrong"


def test_relus_zero_from_their_own_negative_sum_follows_through():
    sheet = hand_sheet(BOOK, "1 -10 0.2 30", "left_sum left books")
    assert statuses(sheet, {"left_sum": -20, "left": 0, "books": 0}) == "wrong follow-through follow-through"
    assert statuses(sheet, {"left_sum": -20, "books": 0}) == "wrong blank follow-through"


@pytest.mark.parametrize("typed", [{"left_weighted": 0, "left": 0, "books": 0}, {"left_weighted": 0, "books": 0}])
def test_a_wrong_zero_earns_nothing_for_the_zeros_that_it_makes(typed):
    marks = marks_for(hand_sheet(BOOK, "1 -10 0.2 30", "left_weighted left books"), typed)
    assert not any(mark.points for mark in marks.values())
    assert "comes from the 0" in marks["books"].note


def test_a_slip_that_truly_leads_to_zero_follows_through():
    sheet = hand_sheet(SHOW, NUMBERS, "out out_error top_error")
    assert statuses(sheet, {"out": 100, "out_error": 0, "top_error": 0}) == "wrong follow-through follow-through"


@pytest.mark.parametrize(
    ("typed", "status"),
    [("1.12", "right"), ("1.1200000000000001", "right"), ("28/25", "right"), ("1.1", "wrong"), ("1.120001", "wrong")],
)
def test_only_float_noise_is_allowed(typed, status):
    assert statuses(hand_sheet(BOOK, "1 0 0.56 2", "books"), {"books": typed}) == status


def test_noise_around_zero_leaves_a_node_inactive():
    sheet = hand_sheet(SHOW, "-1 -2 2 1 5 10  2 3  100  0.01", "top top_error")
    assert statuses(sheet, {"top": 0.1 + 0.2 - 0.3, "top_error": -150}) == "right wrong"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"middle": "0.73", "out": "7.31"}, "right right"),
        ({"middle": "0.73", "out": "7.3"}, "right right"),
        ({"middle": "0.7310585786", "out": "7.310585786"}, "right right"),
        ({"out": "7.30"}, "blank right"),
        ({"middle": "0.7", "out": "7"}, "wrong follow-through"),
        ({"middle": "0.73", "out": "7.32"}, "right wrong"),
    ],
)
def test_rounded_values_may_be_carried(typed, expected):
    assert statuses(hand_sheet(SMOOTH, "1 10 1 5", "middle out", places=2), typed) == expected


def test_a_step_with_no_box_may_be_rounded_too():
    assert statuses(hand_sheet(SMOOTH, "1 10 1 5", "out", places=2), {"out": "7.3"}) == "right"


def test_a_choice_follows_from_the_students_numbers():
    choices = (
        Choice(letter="A", text="top", when="top > bottom"),
        Choice(letter="B", text="bottom", when="top < bottom"),
    )
    larger = Question(
        name="larger", number="1c", kind="choice", prompt="?", skill="forward", answer="A", choices=choices
    )
    sheet = hand_sheet(SHOW, NUMBERS, "top bottom", more=[larger])
    assert statuses(sheet, {"top": 6, "bottom": 7, "larger": "b"}) == "wrong right follow-through"
    assert statuses(sheet, {"top": 6, "bottom": 7, "larger": "a"}) == "wrong right right"
    assert statuses(sheet, {"top": 8, "bottom": 7, "larger": "b"}) == "right right wrong"
    assert statuses(sheet, {"top": "1,200", "bottom": 7, "larger": "b"}) == "needs-teacher right needs-teacher"


@pytest.mark.parametrize(
    ("tries", "expected"),
    [
        ([{"top": 9, "bottom": 7, "out": 115}, {"top": 8}], "right right follow-through"),
        ([{"out": 115}, {"top": 9}], "wrong blank follow-through"),
        ([{"top": 9}, {"out": 115}, {"top": 8}], "right blank follow-through"),
        ([{"top": 9}, {"top": 8}, {"out": 115}], "right blank wrong"),
        ([{"top": 8, "out": 110}, {"top": 9}, {}], "wrong blank right"),
    ],
)
def test_with_several_tries_the_kinder_reading_counts(tries, expected):
    assert statuses(FORWARD, *tries) == expected


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_key_is_right_and_zeros_score_only_true_zeros(name):
    for sheet in sheets(name, 3):
        marks = marks_for(sheet, sheet.key)
        assert {marks[each].status for each in sheet.key} == {"right"}
        zeros = marks_for(sheet, {each: 0 for each, question in sheet.questions.items() if question.kind == "number"})
        assert {each for each in zeros if zeros[each].points} == {
            each for each, answer in sheet.key.items() if answer == "0" and sheet.questions[each].points
        }


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data(), st.sampled_from(ASSIGNMENTS))
def test_slips_cost_at_most_a_point_each(data, name):
    sheet = sheets(name, 3)[0]
    numbers = [each for each, question in sheet.questions.items() if question.kind == "number" and not question.given]
    offsets = st.integers(-5000, 5000).map(lambda hundredths: Fraction(hundredths, 100))
    slips = data.draw(st.dictionaries(st.sampled_from(numbers), offsets, max_size=4))
    typed = simulated_answers(sheet, slips=slips)
    (marks,) = mark_sheets([(sheet, [as_answers(sheet, typed)])])
    lost = {each for each in typed if not marks[each].earns}
    has_wrong_zero = any(typed.get(each) == "0" for each in slips)
    assert all(each in slips or (has_wrong_zero and typed[each] == "0") for each in lost)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.data(), st.sampled_from(ASSIGNMENTS))
def test_no_numbers_upset_the_marking(data, name):
    sheet = sheets(name, 3)[0]
    wild = st.sampled_from(["0", "-1", "1e250", "-1e250", "1e-250", "1/3", "nan", "7"])
    typed = {each: data.draw(wild) for each, question in sheet.questions.items() if question.kind == "number"}
    assert not [mark.note for mark in marks_for(sheet, typed).values() if "could not mark" in mark.note]
