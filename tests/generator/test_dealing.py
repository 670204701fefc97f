from fractions import Fraction

import pytest
from support.sheets import sheets

from handprop.assignments.catalog import Catalog
from handprop.assignments.codes import read_code
from handprop.assignments.sheet import Sheet
from handprop.assignments.working import frame, working
from handprop.generator.dealing import Dealer
from handprop.grader.marking import mark_sheets
from handprop.grader.simulation import as_answers, simulated_answers

PLAIN = frozenset()


def dealer(name, secret="secret", **options):
    return Dealer(Catalog().assignment(name), secret, **options)


def number_answers(problem):
    return tuple(question.answer for question in problem.questions if question.kind == "number")


def titles(sheet):
    return [problem.title for problem in sheet.problems]


@pytest.mark.parametrize("name", ["day1", "day2", "day3"])
def test_late_students_share_no_problem_with_the_class(name):
    first = dealer(name).deal([PLAIN] * 100)
    stored = [Sheet.model_validate_json(sheet.model_dump_json()) for sheet in first]
    everyone = first + dealer(name, issued=stored).deal([PLAIN] * 50)
    assert len({read_code(sheet.code) for sheet in everyone} - {None}) == 150
    for same_problem in zip(*(sheet.problems for sheet in everyone), strict=True):
        if number_answers(same_problem[0]):
            assert len(set(map(number_answers, same_problem))) == 150


@pytest.mark.parametrize("name", ["day2", "day3", "day4", "assessment"])
def test_from_day_two_every_sheet_has_negative_answers(name):
    needs = [PLAIN, frozenset({"gentler-numbers", "fewer-problems"})] * 5
    assert all(any(answer.startswith("-") for answer in sheet.key.values()) for sheet in dealer(name).deal(needs))


def test_the_secret_decides_the_draw():
    first, again, other = (dealer("day1", secret).deal([PLAIN])[0] for secret in ("a", "a", "b"))
    assert first == again
    assert first.key != other.key
    assert first.code != other.code


def test_with_few_versions_no_two_sheets_are_the_same(tmp_path):
    (tmp_path / "tiny.toml").write_text(
        'title = "Tiny"\nstory = "Few."\ninputs = ["In"]\n'.replace("In", "Cups")
        + '[[layers]]\nnodes = ["Out"]\nweights = 3\n[[rounds]]\ninputs = "2 to 7"\n'
    )
    dealt = Dealer(Catalog(tmp_path).assignment("tiny"), "secret").deal([PLAIN] * 25)
    assert len({tuple(sheet.key.values()) for sheet in dealt}) == 25
    example = dealt[0].problems[0].steps[0].value
    assert example not in {answer for sheet in dealt for answer in sheet.key.values()}


def test_with_textbook_numbers_the_example_does_not_give_them_away():
    first, second = sheets("day1", 2, textbook=True)
    assert first.key["talent_audience"] == second.key["talent_audience"] == "110"
    assert first.problems[0].steps[-1].value != "110"
    assert first.code != second.code
    late = dealer("day1", "a secret for tests", issued=[first, second], textbook=True).deal([PLAIN])[0]
    assert list(map(number_answers, late.problems)) == list(map(number_answers, first.problems))


def test_lettered_versions_keep_their_numbers_when_more_are_printed():
    first = dealer("day2").lettered(3, 7)
    more = dealer("day2", issued=first).lettered(4, 5)
    assert [sheet.version for sheet in first] == list("ABCABCA")
    assert {sheet.version for sheet in more} == set("ABCD")
    assert len({sheet.code for sheet in first + more}) == 12
    assert len({(sheet.version, *sheet.key.values()) for sheet in first + more}) == 4


def test_accommodations_change_the_sheet_and_are_never_named():
    needs = ["fewer-problems", "extension", "frames", "large-print"]
    plain, fewer, extended, framed, large = dealer("day2").deal([PLAIN, *(frozenset({need}) for need in needs)])
    assert set(titles(fewer)) < set(titles(plain)) < set(titles(extended))
    assert fewer.points < plain.points == extended.points
    assert [problem.number for problem in fewer.problems[1:]] == list(range(1, len(fewer.problems)))
    assert {problem.help for problem in framed.problems if problem.shape} == {"worked", "frame"}
    assert (large.large_print, plain.large_print) == (True, False)
    assert not any(word in str(extended.problems).lower() for word in ("extension", "harder", "accommodation"))


def test_gentler_numbers_are_smaller():
    def typical(needs):
        return sorted(Fraction(sheet.key["talent_audience"]) for sheet in sheets("day1", 15, needs))[7]

    assert typical(frozenset({"gentler-numbers"})) < typical(PLAIN)


def test_practice_is_a_fresh_version_of_what_went_wrong():
    sheet = sheets("day2", 1)[0]
    [marks] = mark_sheets([(sheet, [as_answers(sheet, simulated_answers(sheet, "one-error-not-sum"))])])
    [practice] = dealer("day2", issued=[sheet]).practice([(sheet, marks, PLAIN)])
    assert practice.purpose == "practice"
    assert [(each.predictor, each.help) for each in practice.problems] == [
        ("city-park", "worked"),
        ("city-park", "frame"),
    ]
    assert practice.key["park_top_error_1"] != sheet.key["park_top_error_1"]


def test_working_has_true_minus_signs_and_brackets_in_products():
    park = next(problem for problem in sheets("day2", 1, textbook=True)[0].problems if problem.predictor == "city-park")
    assert working(park, "top_error_1") == "(−200) × 2 + 1 × 1 = −399"
    assert working(park, "top_error_1", {"wrappers_error_1": "200"}) == "200 × 2 + 1 × 1 = 401"
    assert frame(park, "top_error_1") == [None, " × ", None, " + ", None, " × ", None]


def test_a_frame_does_not_show_which_node_is_inactive():
    yawn = sheets("day3", 1, textbook=True)[0].problems[1]
    assert frame(yawn, "over_error_1") == frame(yawn, "short_error_1")
    assert working(yawn, "short_error_1") == "the node is inactive, so 0"
