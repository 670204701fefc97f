from random import Random

import pytest
from support.benchmarks import benchmark
from support.hand_sheets import hand_sheet, marks_for, shape_of
from support.sheets import sheets

from handprop.assignments.catalog import Catalog
from handprop.engine.mistakes import HAND_MISTAKES

SHAPE = shape_of("a b", ("top low", "relu", True), ("y z", "none", False), has_targets=True, has_rate=True)
# Inputs 3, 5. top = 3×2 + 5×7 − 4 = 37. low = ReLU(3×(−6) + 5×1 + 2) = ReLU(−11) = 0. y = 37×3 = 111; z = 37×2 = 74.
# Errors: y −9, z 4; top −27 + 8 = −19; low 0, though −9×8 + 4×5 = −52 arrives. Rate 0.002.
NUMBERS = "2 7 -6 1  -4 2  3 8 2 5  3 5  120 70  0.002"
WORKED_BY_HAND = [
    ("no-bias", "top", "41"),
    ("relu-before-bias", "low", "2"),
    ("skips-relu", "low", "-11"),
    ("skips-relu", "low", "11"),
    ("swaps-weights", "low", "28"),
    ("drops-minus", "low", "25"),
    ("adds-input-and-weight", "top", "13"),
    ("target-minus-output", "z_error", "-4"),
    ("error-size-or-square", "z_error", "16"),
    ("error-size-or-square", "top_error", "35"),
    ("error-to-inactive", "low_error", "-52"),
    ("zeroes-negative-errors", "top_error", "0"),
    ("one-error-not-sum", "top_error", "-27"),
    ("one-error-not-sum", "top_error", "8"),
    ("error-without-weight", "top_error", "-5"),
    ("updated-weights", "top_error", "-26.178"),
    ("no-incoming-value", "top_y_adjustment", "-0.018"),
    ("input-for-output-weight", "top_y_adjustment", "-0.054"),
    ("rate-slip", "top_y_adjustment", "-333"),
    ("rate-slip", "top_y_adjustment", "-6.66"),
    ("adds-adjustment", "top_y_new", "2.334"),
    ("adjustment-as-weight", "top_y_new", "-0.666"),
    ("bias-unchanged", "top_bias_new", "-4"),
    ("rounds-early", "top_y_new", "3.67"),
]


def test_every_mistake_has_a_case_worked_by_hand():
    assert {name for name, _, _ in WORKED_BY_HAND} == {mistake.name for mistake in HAND_MISTAKES}
    assert len(HAND_MISTAKES) == 20


@pytest.mark.parametrize(("mistake", "step", "number"), WORKED_BY_HAND)
def test_a_mistake_is_named_from_its_number(mistake, step, number):
    sheet = hand_sheet(SHAPE, NUMBERS, " ".join(dict.fromkeys(["top", "low", "y", "z", "y_error", "z_error", step])))
    assert mistake in marks_for(sheet, sheet.key | {step: number})[step].mistakes


def test_a_number_that_no_mistake_gives_has_no_name():
    assert marks_for(hand_sheet(SHAPE, NUMBERS, "top"), {"top": 38})["top"].mistake is None


def test_a_mistake_is_found_after_a_slip():
    marks = marks_for(hand_sheet(SHAPE, NUMBERS, "z z_error"), {"z": 75, "z_error": -5})
    assert [mark.mistake for mark in marks.values()] == [None, "target-minus-output"]


def test_a_mistake_is_found_in_a_step_that_has_no_box():
    assert marks_for(hand_sheet(SHAPE, NUMBERS, "z"), {"z": 82})["z"].mistake == "no-bias"


def test_two_mistakes_with_one_number_are_both_named_unless_another_box_tells_them_apart():
    alone = marks_for(hand_sheet(SHAPE, NUMBERS, "top_z_new"), {"top_z_new": "2.296"})
    assert alone["top_z_new"].mistake == "target-minus-output or adds-adjustment"
    sheet = hand_sheet(SHAPE, NUMBERS, "z_error top_z_new")
    assert marks_for(sheet, {"z_error": 4, "top_z_new": "2.296"})["top_z_new"].mistake == "adds-adjustment"
    sheet = hand_sheet(SHAPE, NUMBERS, "y_error top_z_new")
    assert marks_for(sheet, {"y_error": -9, "top_z_new": "2.296"})["top_z_new"].mistake == "adds-adjustment"
    assert marks_for(sheet, {"y_error": 9, "top_z_new": "2.296"})["top_z_new"].mistake == "target-minus-output"


def test_the_rates_hold_on_every_predictor():
    diagnosis, random, chance = benchmark("diagnosis"), Random(1), []
    for name in (*Catalog().predictor_names, *Catalog().assignment_names):
        rates, _ = diagnosis.measure(sheets(name, 3)[:1], random)
        assert rates["named"].hits >= 0.95 * rates["named"].cases, name
        assert rates["slip costs 1"].hits == rates["slip costs 1"].cases, name
        chance.append(rates["whole named"])
    assert sum(chance, diagnosis.Rate()).share < 0.02
