"""Each lab is worked here as a student would work it, from its printed tables alone."""

import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from support.labs import LABS, answers, lab_dealer, lab_sheets, rows

from handprop.assignments.catalog import Catalog
from handprop.assignments.sheet import Sheet
from handprop.engine.numbers import round_half_up
from handprop.engine.training import predict, train
from handprop.generator.labs import lab_version


def numbers(text):
    return [Fraction(each) for each in text.split()]


def errors(table, output):
    return [a - b for a, b in zip(table[f"{output}, prediction"], table[f"{output}, target"], strict=True)]


def mean_miss(errors):
    return sum(map(abs, errors)) / len(errors)


def work_xor(problem):
    progress, predictions = rows(problem, 0), rows(problem, 1)
    worst = {run: max(abs(a - b) for a, b in zip(predictions[run], (0, 1, 1, 0), strict=True)) for run in progress}
    assert max(worst["Rate 1"], worst["Rate 10"]) <= 0.1
    assert min(worst["Rate 0.01"], worst["One neuron"]) > 0.3
    fall = round_half_up(progress["Rate 1"][0] - progress["Rate 1"][-1], 3)
    return {"fall": fall, "slow_error": predictions["Rate 0.01"][3], "learned": "1 and 10"}


def work_drives(problem):
    table = rows(problem, 0)
    error = errors(table, "Bags")
    assert all(
        abs(bags - 3 * classes) <= 1 for classes, bags in zip(table["Classes"], table["Bags, target"], strict=True)
    )
    assert error[0] <= -3
    assert all(0.5 <= abs(each) <= Fraction("1.6") for each in error[4:])
    return {"first": error[0], "seventh": error[6], "last": error[7], "miss": mean_miss(error[6:])}


def work_rates(problem):
    def verdict(run):
        if any(error is None or error * run[0] < 0 for error in run):
            return "It overshoots"
        left = run[-1] / run[0]
        assert not 0.01 < left < 0.25, "a close call"
        return "It settles" if left < 0.1 else "It crawls"

    table = rows(problem, 0)
    runs, verdicts = list(table.values()), [verdict(run) for run in table.values()]
    assert re.fullmatch("(It crawls)+It settles(It overshoots)+", "".join(verdicts))
    assert runs[-1][-1] is None or abs(runs[-1][-1]) > 10 * abs(runs[-1][0])
    best = Fraction(list(table)[verdicts.index("It settles")].removeprefix("Rate "))
    return {"best": best, "second": verdicts[1], "fourth": verdicts[3], "fall": runs[0][-1] - runs[0][0]}


def work_harbor(problem):
    swimmers, sailboats = (errors(rows(problem, 1), output) for output in ("Swimmers", "Sailboats"))
    assert mean_miss(sailboats) + Fraction("0.4") <= mean_miss(swimmers) <= 2
    assert all(min(each) < 0 < max(each) for each in (swimmers, sailboats))
    assert all(
        target >= 0
        for table in (0, 1)
        for row, each in rows(problem, table).items()
        if "target" in row
        for target in each
    )
    misses = {"swimmers_miss": mean_miss(swimmers), "sailboats_miss": mean_miss(sailboats)}
    return {"day_one": abs(swimmers[0]), "better": "Sailboats", **misses}


def work_air(problem):
    table = rows(problem, 0)
    training, testing = (
        {run: table[f"{run}, {use} days"] for run in ("Run 1", "Run 2")} for use in ("training", "testing")
    )
    good, overfit = sorted(testing, key=lambda run: testing[run][-1])
    assert training[overfit][-1] < training[good][-1]
    assert testing[overfit][-1] > 1.09 * min(testing[overfit])
    assert testing[good][-1] < min(testing[good][0] / 2, 0.71 * testing[overfit][-1])
    gaps = {f"gap_{run[-1]}": testing[run][-1] - training[run][-1] for run in testing}
    return {"overfit": overfit, "trust": good, "gain": testing["Run 1"][0] - testing["Run 1"][-1], **gaps}


def work_next_word(problem):
    sentences = [cell.split() for row in problem.tables[0].rows for cell in row[1::2] if cell]
    chances = dict(zip(problem.tables[1].headings[1:], rows(problem, 1)['After "is"'], strict=True))
    followers = Counter(sentence[sentence.index("is") + 1] for sentence in sentences)
    assert (len(sentences), len(chances)) == (7, 10)
    assert all(abs(chance - Fraction(followers[word], 7)) <= 0.02 for word, chance in chances.items())
    asked = re.search(r'"(\w+)" follow', problem.questions[0].prompt)[1]
    [surprise] = [choice.text for choice in problem.questions[3].choices if not followers[choice.text]]
    share = round_half_up(Fraction(followers[asked], 7), 2)
    expected = sum(chance > 0.05 for chance in chances.values())
    return {"count": followers[asked], "share": share, "expected": expected, "surprise": surprise}


WORK = dict(zip(LABS, (work_xor, work_drives, work_rates, work_harbor, work_air, work_next_word), strict=True))


def problems(name, textbook=False):
    return [sheet.problems[0] for sheet in lab_sheets(name, textbook)]


def number_answers(problem):
    return tuple(question.answer for question in problem.questions if question.kind == "number")


@pytest.mark.parametrize("name", LABS)
def test_every_version_keeps_its_point_and_its_key_follows_from_the_page(name):
    for problem in problems(name) + problems(name, textbook=True):
        worked, key = WORK[name](problem), answers(problem)
        assert worked == {question: key[question] for question in worked}
        assert all(isinstance(key[question], str) for question in key.keys() - worked.keys())


@pytest.mark.parametrize("name", LABS)
def test_each_student_has_their_own_run(name):
    assert len({problem.cells for problem in problems(name)}) == 150
    uses = Counter(map(number_answers, problems(name)))
    assert number_answers(problems(name, textbook=True)[0]) not in uses
    # Seven short sentences can be counted in only a few ways.
    assert max(uses.values()) <= (50 if name == "next-word" else 1)


@pytest.mark.parametrize(("name", "question", "kinds"), [("test-score", "best", 5), ("air-quality", "overfit", 2)])
def test_the_verdict_cannot_be_copied_from_a_neighbor(name, question, kinds):
    uses = Counter(answers(problem)[question] for problem in problems(name))
    assert len(uses) >= kinds
    assert max(uses.values()) < 150 * 1.3 / kinds


@pytest.mark.parametrize("name", ["recycling-drive", "test-score", "harbor"])
def test_late_students_get_new_answers(name):
    stored = [Sheet.model_validate_json(sheet.model_dump_json()) for sheet in lab_sheets(name)]
    late = lab_dealer(name, issued=stored).deal([frozenset()] * 100)
    assert len({number_answers(sheet.problems[0]) for sheet in stored + late}) == 250


def test_a_late_student_still_gets_a_lab_whose_answers_are_all_taken():
    [late] = lab_dealer("next-word", issued=lab_sheets("next-word")).deal([frozenset()])
    uses = Counter(map(number_answers, problems("next-word")))
    assert uses[number_answers(late.problems[0])] < max(uses.values())


def test_textbook_xor():
    [problem] = problems("xor", textbook=True)
    progress, predictions = rows(problem, 0), rows(problem, 1)
    assert progress["Rate 1"][:5] == numbers("0.2775 0.0025 0.0008 0.0004 0.0003")
    assert predictions["Rate 1"] == numbers("0.01 0.98 0.99 0.02")
    assert round(progress["Rate 0.01"][-1], 2) == Fraction("0.23")
    assert progress["Rate 10"][-1] < 0.001
    random, start = np.random.default_rng(42), lab_version(Catalog().predictor("xor"), True).runs[0].start
    for layer, size in zip(start, ((2, 4), (4, 1)), strict=True):
        assert layer.weights == pytest.approx(random.standard_normal(size).T)


def test_textbook_drives_start_with_the_drive_that_is_worked_by_hand():
    [problem] = problems("recycling-drive", textbook=True)
    # After that update the weights are 1.12, 1.06, 1.12 and 0.62, and the next drive has 3 classes.
    assert rows(problem, 0)["Bags, prediction"][:2] == [3, round(3 * Fraction("1.12") ** 2 + 3 * Fraction("0.6572"), 1)]


def test_textbook_test_score_blows_up_at_a_rate_of_point_two():
    sizes = [abs(error) for error in rows(problems("test-score", textbook=True)[0], 0)["Rate 0.2"]]
    assert sizes == sorted(sizes)
    assert sizes[-1] > 10_000


def test_textbook_harbor():
    key = answers(problems("harbor", textbook=True)[0])
    assert [key["swimmers_miss"], key["sailboats_miss"]] == numbers("1.1 0.7")


def test_air_quality_counts_its_single_steps():
    lines, nodes = 3 * 5 + 5 * 5 + 5, 5 + 5 + 1
    steps = lines + nodes + (lines - 3 * 5) + nodes + 2 * (lines + nodes)
    assert f"takes {steps} single steps" in problems("air-quality", textbook=True)[0].story


def test_textbook_next_word():
    [problem] = problems("next-word", textbook=True)
    assert {"the dog is cute", "the sky is blue"} <= {cell for row in problem.tables[0].rows for cell in row}
    chances = zip(problem.tables[1].headings[1:], rows(problem, 1)['After "is"'], strict=True)
    assert {word for word, chance in chances if chance} == {"cute", "big", "blue", "hot"}


def test_a_version_to_explore_can_be_trained_again():
    version = lab_version(Catalog().predictor("air-quality"), False)
    progress = rows(version.problem, [table.headings[0] for table in version.problem.tables].index("Epoch"))
    for run in version.runs:
        *_, network = train(run.start, run.training, run.rate, run.epochs)
        miss = np.abs(predict(network, run.testing.inputs) - run.testing.targets).mean()
        assert miss == pytest.approx(float(progress[f"{run.label}, testing days"][-1]), abs=0.005)
