"""The seven assignments, whole: their sheets and their guides."""

import pytest
from support.pages import page_texts
from support.sheets import sheets

from handprop.assignments.catalog import UNIT, Catalog
from handprop.generator.dealing import Dealer
from handprop.generator.guide import guide
from handprop.generator.pdf import Press
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers

PLAIN = frozenset()
NEEDS = [PLAIN, frozenset({"fewer-problems", "gentler-numbers", "frames"}), frozenset({"extension"})]
VOCABULARY = {
    "primer": "weight, bias, activation, ReLU, sigmoid, loss, gradient, batch, epoch, deep learning",
    "day1": "hidden layer, weighted sum, bias, activation function, forward pass",
    "day2": "error, back propagation, middle error",
    "day3": "ReLU, inactive node, slope",
    "day4": "weight update, learning rate, gradient descent, overshoot",
    "day5": "training data, testing data, overfitting, swift mode, language model",
}


def dealer(name, **options):
    return Dealer(Catalog().assignment(name), "secret", code_exercises=False, **options)


def marks_of(sheet, typed):
    return mark_sheets([(sheet, [as_answers(sheet, typed)])])[0]


def test_the_unit_has_every_predictor_and_every_lab():
    catalog = Catalog()
    parts = [part for name in UNIT for part in catalog.assignment(name).parts if part.predictor]
    met = {(part.predictor.name, part.entry.lab) for part in parts if not part.entry.extension}
    predictors = [catalog.predictor(name) for name in catalog.predictor_names]
    assert len(predictors) == 15
    assert met == {(each.name, lab) for each in predictors for lab in (False, True) if (each.lab if lab else each.plan)}


@pytest.mark.parametrize("name", UNIT)
def test_every_key_fed_back_earns_all_its_automatic_marks(name):
    dealt = dealer(name).deal(NEEDS * 4) + dealer(name, textbook=True).lettered(1, 1)
    tries = [[as_answers(sheet, simulated_answers(sheet) | sheet.key)] for sheet in dealt]
    for sheet, marks in zip(dealt, mark_sheets(list(zip(dealt, tries, strict=True))), strict=True):
        automatic = [each.name for each in sheet.questions.values() if each.kind != "written"]
        assert {marks[each].status for each in automatic} == {"right"}
    plain, fewer, extended = dealt[:3]
    assert fewer.points < plain.points == extended.points


@pytest.mark.parametrize("name", VOCABULARY)
def test_each_lesson_has_its_words_shuffled_and_its_discussion_left_to_the_teacher(name):
    words, orders = set(VOCABULARY[name].split(", ")), set()
    for sheet in sheets(name, 6):
        matching = [each for each in sheet.questions.values() if {choice.text for choice in each.choices} == words]
        assert len({each.answer for each in matching}) == len(words)
        orders.add(tuple((each.prompt, each.answer) for each in matching))
    assert len(orders) > 3
    written = [each for each in sheet.questions.values() if each.kind == "written"]
    marks = marks_of(sheet, {each.name: each.model_answer for each in written})
    assert {marks[each.name].status for each in written} == {"needs-teacher"}


def test_a_slip_in_a_lab_costs_one_point():
    [sheet] = sheets("day5", 1)
    marks = marks_of(sheet, simulated_answers(sheet, slips={"harbor_day_one": 1, "next_count": 1}))
    statuses = [marks[name].status for name in ("harbor_day_one", "harbor_swimmers_miss", "next_count", "next_share")]
    assert statuses == ["wrong", "follow-through"] * 2


def test_practice_on_a_lab_is_a_fresh_run():
    [sheet] = sheets("day5", 1)
    marks = marks_of(sheet, simulated_answers(sheet, slips={"harbor_sailboats_miss": -1}))
    [practice] = dealer("day5", issued=[sheet]).practice([(sheet, marks, PLAIN)])
    [harbor] = practice.problems
    assert harbor.predictor == "harbor"
    assert harbor.tables != sheet.problems[0].tables


def test_the_assessment_has_no_hints_and_is_always_scannable():
    [sheet] = dealer("assessment", scan=False).deal([PLAIN])
    assert sheet.scan
    assert not sheet.rules
    assert {(problem.help, problem.cells) for problem in sheet.problems} == {("bare", ())}
    assert {each.skill for each in sheet.questions.values()} == {
        "forward",
        "back",
        "update",
        "training",
        "words",
        "writing",
    }
    design = sheet.problems[-1]
    assert ([len(column) for column in design.shape.columns], design.givens) == ([2, 2, 1], {"rate": "0.1"})
    assert len(design.questions[-1].rubric) == 4


@pytest.mark.parametrize(
    ("name", "on_the_board"),
    [
        ("primer", "0.2775 0.0025 0.0008"),
        ("day1", "8 × 5 + 7 × 10 = 110"),
        ("day2", "(−3) × 0.5 = −1.5"),
        ("day3", "the node is inactive, so 0"),
        ("day4", "1 − (−0.12) = 1.12"),
        ("day5", "÷ 5 = 1.1"),
        ("assessment", "−399"),
    ],
)
def test_a_guide_has_all_that_it_takes_to_teach(name, on_the_board):
    pdf = Press(None).pdf([guide(name, "letter")], name)
    assert not pdf.warnings
    text = "".join("".join(page_texts(pdf.content)).split())
    assignment = Catalog().assignment(name)
    plan = assignment.guide
    assert all((plan.aims, plan.standards, plan.background, plan.watch_for))
    assert sum(stage.minutes for stage in plan.timing) == 45
    answers = [each.model_answer for part in assignment.parts for each in part.entry.questions]
    for wanted in (on_the_board, *plan.aims, *plan.standards, *plan.watch_for, *answers):
        assert "".join(wanted.split()) in text
