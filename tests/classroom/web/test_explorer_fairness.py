"""The explorer never does a student's graded work."""

import pytest
from support.browser import serving, text_of
from support.classes import ADA
from support.exploring import Explorer, class_with, issue

from handprop.assignments.catalog import UNIT, Catalog
from handprop.assignments.phrasing import shown_number
from handprop.classroom.record.sheets import issued_sheets, load_sheet
from handprop.classroom.web.explorer.fairness import can_work

ONE_NODE = """
title = "One node"
story = "It has only one version."
inputs = { cups = "Cups" }
[[layers]]
nodes = { cost = "Cost" }
weights = 3
[[rounds]]
inputs = 7
"""


@pytest.fixture
def served(tmp_path):
    with serving(class_with(tmp_path, "day2")) as served:
        yield served


@pytest.fixture
def textbook(tmp_path):
    with serving(class_with(tmp_path, *UNIT[:-1], textbook=True)) as served:
        yield served


def problems(served):
    with served.room.record() as record:
        sheets = [load_sheet(record, each.code) for each in issued_sheets(record, student=ADA)]
    return [problem for sheet in sheets for problem in sheet.problems if problem.predictor and problem.questions]


def numbers(explorer):
    return {name.removeprefix("number-"): text for name, text in explorer.screen["fields"].items()}


def test_a_stranger_gets_nothing(served):
    stranger = served.stranger()
    assert stranger.get("/explore/").status_code == stranger.get("/explore/yawn").status_code == 401
    assert stranger.post("/explore/yawn", json={}).status_code == 401


def test_numbers_are_locked_for_students_while_their_assignment_is_open(served):
    student = served.student(ADA)
    explorer = Explorer(student, "street-musician")
    served.set_open("day2")
    for pressed in (("edit", "morning", "3"), ("edit", "tips_target", "3"), ("edit", "crowd_tips_weight", "3")):
        assert "cannot be changed while “Day 2" in explorer.refusal(*pressed, status=403)
    explorer.refusal("rate", text="0.1", status=403)
    assert "readonly" in student.get("/explore/street-musician").text
    assert explorer.reveal("back")
    assert explorer.train().screen["view"] == "swift"
    Explorer(served.teacher(), "street-musician").press("edit", "morning", "3")
    served.set_open("day2", is_open=False)
    assert explorer.press("edit", "morning", "3").number("morning") == "3"


def test_a_network_that_could_work_an_open_problem_is_locked_too(served):
    served.set_open("day2")
    student = served.student(ADA)
    Explorer(student, "talent-show").refusal("edit", "acts", "3", status=403)
    Explorer(student, "air-quality").refusal("edit", "heat", "3", status=403)
    Explorer(student, "go-for-a-run").press("edit", "sunny", "0")
    Explorer(student, "xor").press("edit", "lower", "1")


@pytest.mark.parametrize(
    ("network", "problem", "can"),
    [
        ("pet-rescue", "talent-show", True),
        ("city-park", "yawn", True),
        ("cat-or-dog", "city-park", True),
        ("yawn", "city-park", False),
        ("recycling-drive", "street-musician", False),
        ("traffic-light", "go-for-a-run", True),
    ],
)
def test_a_network_can_work_any_that_fits_inside_it(network, problem, can):
    shapes = [Catalog().predictor(name).plan.shape for name in (network, problem)]
    assert can_work(*shapes) == can


def test_numbers_typed_earlier_or_by_someone_else_do_not_get_past_the_lock(served):
    explorer = Explorer(served.student(ADA), "city-park").press("edit", "walkers", "70")
    served.set_open("day2")
    assert "cannot be changed" in explorer.refusal("finish", status=409)
    explorer.state = Explorer(served.teacher(), "city-park").press("edit", "walkers", "70").state
    explorer.refusal("finish", status=409)
    explorer.state = "x" + Explorer(explorer.client, "city-park").state
    explorer.refusal("finish", status=409)


def test_a_locked_lab_still_offers_its_own_rates(served):
    issue(served.room, "day4")
    served.set_open("day4")
    explorer = Explorer(served.student(ADA), "test-score")
    assert explorer.press("rate", text="0.2").press("view", "swift").press("restart").train().number("rate") == "0.2"
    explorer.refusal("rate", text="0.03", status=403)


def test_it_is_off_for_students_during_the_assessment(served):
    student = served.student(ADA)
    explorer = Explorer(student, "xor")
    issue(served.room, "assessment")
    served.set_open("assessment")
    for url in ("/explore/", "/explore/xor"):
        assert student.get(url).status_code == 403
        assert "off during the assessment" in text_of(student.get(url))
    explorer.refusal("next", status=403)
    Explorer(served.teacher(), "xor")
    served.set_open("assessment", is_open=False)
    explorer.press("next")
    served.teacher().post("/share/explorer", data={"explorer": "off"})
    explorer.refusal("next", status=403)


def test_in_a_textbook_class_students_see_no_issued_version_of_any_predictor(textbook):
    student, teacher, issued = textbook.student(ADA), textbook.teacher(), problems(textbook)
    assert {problem.predictor for problem in issued} == set(Catalog().predictor_names)
    for predictor in Catalog().predictor_names:
        assert numbers(Explorer(student, predictor)) == numbers(Explorer(teacher, f"{predictor}?spare=1"))
        assert numbers(Explorer(student, predictor)) != numbers(Explorer(teacher, predictor))
        assert "textbook numbers are on a sheet" in text_of(teacher.get(f"/explore/{predictor}"))
    for problem in issued:
        if problem.shape and any(name.endswith("_weight") for name in problem.givens):
            seen = numbers(Explorer(student, problem.predictor))
            first_round = {name.removesuffix("_1"): shown_number(text) for name, text in problem.givens.items()}
            assert any(seen[name] != text for name, text in first_round.items() if name in seen)
    assert numbers(Explorer(student, "recycling-drive?part=1")) != numbers(Explorer(teacher, "recycling-drive?part=1"))


def test_the_textbook_comes_back_when_its_answers_are_released(textbook):
    student = textbook.student(ADA)
    from_the_teacher = Explorer(textbook.teacher(), "street-musician")
    explorer = Explorer(student, "street-musician")
    explorer.state = from_the_teacher.state
    for is_open, feedback in ((True, "released"), (False, "at-once")):
        textbook.set_open("day2", is_open, feedback)
        explorer.refusal("finish", status=409)
    textbook.set_open("day2", is_open=False, feedback="released")
    assert numbers(Explorer(student, "street-musician")) == numbers(from_the_teacher)


def test_a_copy_of_a_predictor_does_not_give_its_textbook_away(textbook):
    for name in ("talent-show", "harbor"):
        (textbook.room.folder / f"my-{name}.toml").write_bytes(Catalog().predictor(name).path.read_bytes())
        copy, original = Explorer(textbook.student(ADA), f"my-{name}"), Explorer(textbook.teacher(), name)
        assert numbers(copy) != numbers(original)


def test_sheets_issued_while_the_app_runs_count_and_a_predictor_with_no_spare_version_closes(served):
    (served.room.folder / "one-node.toml").write_text(ONE_NODE, encoding="utf-8")
    student = served.student(ADA)
    explorer = Explorer(student, "one-node")
    issue(served.room, "one-node")
    served.set_open("one-node")
    assert "Every version" in explorer.refusal("finish", status=403)
    served.set_open("one-node", is_open=False)
    Explorer(student, "one-node")
