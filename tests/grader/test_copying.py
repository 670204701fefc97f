from collections import Counter
from random import Random

from support.benchmarks import benchmark
from support.sheets import sheets

from handprop.grader.copying import CopyFinder
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers


def suspicions(class_sheets, typed):
    """Only the first sheet is handed in."""
    answers = as_answers(class_sheets[0], typed)
    finder = CopyFinder()
    finder.add(class_sheets[0], answers, mark_sheets([(class_sheets[0], [answers])])[0])
    for sheet in class_sheets[1:]:
        finder.add(sheet, {}, {})
    return finder.suspicions()


def test_the_evidence_names_the_sheet_and_the_answers():
    mine, theirs, _ = class_sheets = sheets("day2", 3)
    (found,) = suspicions(class_sheets, theirs.key)
    assert (found.code, found.sources) == (mine.code, (theirs.code,))
    names = {question.number: name for name, question in mine.questions.items()}
    for each in found.answers:
        assert each.given == theirs.key[names[each.number]] != each.own_key == mine.key[names[each.number]]


def test_one_problem_is_not_enough():
    mine, theirs, _ = class_sheets = sheets("day2", 3)
    longest = max(theirs.problems, key=lambda problem: len(problem.questions))
    assert not suspicions(
        class_sheets, mine.key | {each.name: each.answer for each in longest.questions if each.answer}
    )


def test_every_holder_of_a_shared_version_is_named():
    mine, theirs, _ = sheets("day2", 3)
    (found,) = suspicions([mine, theirs, theirs.model_copy(update={"code": "TWIN"})], theirs.key)
    assert found.sources == (theirs.code, "TWIN")


def test_zeros_and_named_mistakes_point_at_nobody():
    class_sheets = sheets("day3", 150)
    assert not suspicions(class_sheets, dict.fromkeys(class_sheets[0].key, "0"))
    assert not suspicions(class_sheets, simulated_answers(class_sheets[0], "swaps-weights"))


def test_the_rates_hold_in_classes_of_150():
    random = Random(1)
    counts = sum(
        (benchmark("copying").flagged_in_class(sheets(day, 150), random) for day in ("day1", "day3")), Counter()
    )
    copied = Counter(flagged for kind, flagged in counts.elements() if kind != "honest")
    assert copied[True] >= 0.9 * copied.total() > 0
    assert (counts["honest", True], counts["honest", False]) == (0, 270)
