import re
from io import BytesIO

import pypdf
import pytest
from support.copies import copies, with_other_answers
from support.pages import page_texts, text_under

from handprop.assignments.catalog import Catalog
from handprop.engine.numbers import printed
from handprop.generator.pdf import Press
from handprop.generator.printing.keys import key_parts
from handprop.generator.printing.solutions import solution
from handprop.generator.printing.worksheets import worksheet


def text_of(*parts):
    return " ".join(page_texts(Press().pdf(parts, "Test").content))


@pytest.mark.parametrize("accommodations", [(), ("large-print", "frames")])
@pytest.mark.parametrize("name", Catalog().assignment_names)
def test_a_worksheet_does_not_depend_on_its_answers(name, accommodations):
    copy = copies(name, 1, accommodations)[0]
    one, other = worksheet(copy, "letter"), worksheet(with_other_answers(copy), "letter")
    assert (one.html, one.figures) == (other.html, other.figures)


@pytest.mark.parametrize("accommodations", [(), ("large-print",)])
@pytest.mark.parametrize("name", Catalog().assignment_names)
def test_every_question_has_a_place_on_paper(name, accommodations):
    copy = copies(name, 1, accommodations)[0]
    made = worksheet(copy, "letter")
    tags = {*re.findall(r'class="tag">(\w+)<', made.html), *(text.text for each in made.figures for text in each.texts)}
    assert {each.number for each in copy.sheet.questions.values() if each.kind != "code"} <= tags


def test_help_fades_from_worked_to_frame_to_bare():
    example, frame, bare = text_of(worksheet(copies("talent-show", 1)[0], "letter")).split("The talent show has")[1:]
    assert "2 × 1 + 3 × 2 = 8" in example
    assert "_____ × _____ + _____ × _____" in frame
    assert "_____" not in bare
    assert "Room to work" in bare


def test_the_page_never_names_an_accommodation():
    needs = ("large-print", "extra-space", "fewer-problems", "gentler-numbers", "frames", "extension")
    text = text_of(worksheet(copies("day2", 1, needs)[0], "letter")).lower()
    assert not re.search("large.print|extra.space|fewer|gentler|accommodat|extension", text)


def test_extra_space_gives_more_room():
    def room(needs):
        [placed] = Press().pdf([worksheet(copies("day2", 1, needs)[0], "letter")], "Test").parts
        return sum(place.rect.height for place in placed.places["room to work"])

    assert room(["extra-space"]) > 2 * room([]) > 0


def test_rooms_to_work_fill_their_pages_without_reaching_the_margin():
    [placed] = Press().pdf([worksheet(copies("talent-show", 1)[0], "letter")], "Test").parts
    room = placed.places["room to work"][0]
    assert room.page == 1
    assert 700 < room.rect.bottom <= 792 - 40 + 0.01


@pytest.mark.parametrize("name", ["day2", "assessment"])
def test_with_frames_no_hand_problem_is_bare(name):
    def framed(needs):
        problems = worksheet(copies(name, 1, needs)[0], "a4").html.split("<section")
        return ["_____" in each for each in problems if "Find" in each and "data-figure" in each and "grid" not in each]

    assert not all(framed([]))
    assert all(framed(["frames"]))


def test_a_frame_allows_for_an_inactive_node_only_where_there_could_be_one():
    def reminders(name):
        return worksheet(copies(name, 1, ["frames"])[0], "a4").html.split("<section")[-1].count("0 if inactive")

    assert [reminders("pet-rescue"), reminders("city-park")] == [4, 0]


def test_the_assessment_has_a_cover_and_no_hints():
    copy = copies("assessment", 1)[0]
    cover, *rest = page_texts(Press().pdf([worksheet(copy, "letter")], "Test").content)
    assert f"Total {copy.sheet.points}" in cover
    assert all(problem.section in cover for problem in copy.sheet.problems)
    assert not re.search("_____ ×|× error|Example", " ".join(rest))


def test_the_key_and_solutions_give_each_students_own_answers():
    some = copies("day3", 4)
    key = Press().pdf(key_parts(some, "letter"), "Test")
    entries = [text_under(key.content, copy.sheet.code, 54) for copy in some]
    solutions = Press().pdf([solution([copy], "letter") for copy in some], "Test")
    pages = page_texts(solutions.content)
    for copy, entry, placed in zip(some, entries, solutions.parts, strict=True):
        worked = " ".join(pages[placed.first_page - 1 :][: placed.pages])
        for name, answer in copy.sheet.key.items():
            number, answer = copy.sheet.questions[name].number, re.escape(printed(answer))
            assert re.search(rf"\b{number} ?{answer}(?![\d.])", entry)
            assert answer.isalpha() or re.search(rf"\b{number} ?{answer}(?![\d.])", worked)


def test_the_key_has_the_rubrics():
    some = copies("day1", 4)
    text = text_of(*key_parts(some, "letter"))
    rubrics = [line for question in some[0].sheet.questions.values() for line in question.rubric]
    assert rubrics
    assert all(line in text for line in rubrics)


def test_a_screen_reader_meets_the_problems_in_order_with_their_diagrams_in_words():
    copy = copies("talent-show", 1)[0]
    reader = pypdf.PdfReader(BytesIO(Press().pdf([worksheet(copy, "letter")], "Test").content))

    def walk(element):
        yield element
        for kid in element["/K"]:
            if not isinstance(kid, int):
                yield from walk(kid.get_object())

    elements = list(walk(reader.root_object["/StructTreeRoot"]["/K"][0].get_object()))
    outline = [each["/S"] for each in elements if each["/S"] in ("/H1", "/H2", "/Figure")]
    assert outline == ["/H1", *["/H2", "/Figure"] * 3]
    figures = [each["/Alt"] for each in elements if each["/S"] == "/Figure"]
    for problem, words in zip(copy.sheet.problems, figures, strict=True):
        assert f"Acts is {problem.givens['acts']}" in words
