"""Every hand predictor's versions, checked again here from the stored sheets in plain exact arithmetic."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest
from support.sheets import sheets

from handprop.assignments.catalog import Catalog
from handprop.engine.mistakes import mistaken_formulas
from handprop.engine.numbers import decimal_places
from handprop.engine.values import Values
from handprop.generator.dealing import Dealer

DRAWS = 1000

POINTS = {
    "talent-show": lambda v: all(number > 0 for number in v.values()) and not any("bias" in name for name in v),
    "birthday-book": lambda v: v["books_1"] == 0 < v["books_2"] and v["books_2"].denominator == 1,
    "traffic-light": lambda v: all(0 < v[f"{road}_green"] / v[road] < 2 for road in ("north", "east", "west"))
    and sorted(v[node] for node in "abcd")
    == sorted([v["north"], v["east"], v["west"], v["north"] + v["east"] + v["west"]]),
    "street-musician": lambda v: v["crowd_error"] == v["dollars_error"] * v["crowd_dollars_weight"] < 0 < v["dollars"],
    "city-park": lambda v: v["top_error_1"] * v["top_error_2"] < 0
    and v["bottom_error_1"] * v["bottom_error_2"] < 0
    and all(abs(v[f"wrappers_error_{r}"]) > 10 * abs(v[f"bottles_error_{r}"]) > 0 for r in (1, 2))
    and all(v[f"{litter}_target_{r}"] > 0 for r in (1, 2) for litter in ("wrappers", "bottles")),
    "yawn": lambda v: sorted([bool(v[f"over_error_{r}"]), bool(v[f"short_error_{r}"])] for r in (1, 2))
    == [[False, True], [True, False]]
    and min(v["yawns_target_1"], v["yawns_target_2"]) > 0,
    "pet-rescue": lambda v: v["bottom_error_1"] == v["bottom_error_2"] == 0 > v["top_error_1"] * v["top_error_2"],
    "recycling-drive": lambda v: abs(v["bags_after"] - v["bags_target"]) < abs(v["bags_error"])
    and abs(v["bags_target"] - 3 * v["classes"]) <= 1,
    "go-for-a-run": lambda v: v["tired_go_weight"] < 0 == v["go_2"] < v["go_1"],
    "cat-or-dog": lambda v: v["sure_loss"] < Fraction(1, 5) < v["loss"] < 1 < v["wrong_loss"],
}  # fmt: skip

TEXTBOOK = {
    "talent-show": "top 8, bottom 7, audience 110",
    "birthday-book": "left_sum_1 -5, left_1 0, books_1 0, left_2 20, books_2 4",
    "traffic-light": "north 20, north_green 16, east 35, east_green 28, west 10, west_green 8",
    "street-musician": "crowd 40, dollars 20, dollars_error -3, crowd_error -1.5",
    "city-park": "top_error_1 -399, bottom_error_1 -199, top_error_2 399, bottom_error_2 199",
    "yawn": "over_1 2, short_2 4, over_error_1 4, short_error_1 0, over_error_2 0, short_error_2 3",
    "pet-rescue": "bottom_bias -20, top_error_1 -3.5, bottom_error_1 0, top_error_2 3.5, bottom_error_2 0",
    "recycling-drive": "bags 3, top_error -3, bottom_error -1.5, classes_top_adjustment -0.12, classes_top_new 1.12",
    "go-for-a-run": "go_weighted_1 1.4, go_sum_1 0.4, go_1 0.4",
    "cat-or-dog": "cat 0.52, loss 0.65, sure 0.97, sure_loss 0.03",
}


def numbers(problem):
    written = problem.givens | {step.name: step.value for step in problem.steps}
    return {name: Fraction(text) for name, text in written.items()}


def answers(problem):
    return tuple(question.answer for question in problem.questions if question.kind == "number")


@cache
def versions(name):
    assignment = Catalog().assignment(name)
    bare = next(part for part in assignment.parts if part.plan and part.entry.help == "bare")
    dealt = Dealer(replace(assignment, parts=(bare,)), "another secret").deal([frozenset()] * DRAWS)
    return [sheet.problems[0] for sheet in dealt]


def textbook(name):
    return next(problem for problem in sheets(name, 1, textbook=True)[0].problems if problem.questions)


@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_numbers_come_out_by_computing(name):
    values = numbers(textbook(name))
    for step, expected in map(str.split, TEXTBOOK[name].split(", ")):
        assert round(values[step], 2) == Fraction(expected), step


@pytest.mark.parametrize("name", POINTS)
def test_a_thousand_versions_are_all_good(name):
    plan = Catalog().predictor(name).plan
    difficulties = set()
    for problem in versions(name):
        values = numbers(problem)
        assert POINTS[name](values), values
        sums = [values[step.name] for step in problem.steps if step.kind == "sum"]
        assert 0 not in sums
        exact = [each for each in problem.questions if each.kind == "number" and each.places is None]
        places = [decimal_places(Fraction(question.answer)) for question in exact]
        assert max(places) <= 3
        givens = [Fraction(text) for text in problem.givens.values()]
        negatives = [sum(number < 0 for number in group) for group in (sums, givens, map(Fraction, answers(problem)))]
        difficulties.add((*negatives, sum(places), max(places)))

        printed = {step.name: values[step.name] for step in problem.steps if step.shown}
        printed |= {given: values[given] for given in problem.givens}
        for mistake in plan.predictor.catches:
            mistaken = Values(printed, plan.formulas | mistaken_formulas(problem.shape, mistake))
            assert any(mistaken[question.step] != values[question.step] for question in exact), mistake
    assert len(difficulties) == 1

    uses = Counter(map(answers, versions(name)))
    assert answers(textbook(name)) not in uses
    assert len({answers(problem) for problem in versions(name)[:300]}) == 300
    assert max(uses.values()) - min(uses.values()) <= 1
