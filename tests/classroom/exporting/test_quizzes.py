"""Moodle and Canvas quizzes, read back as each site would read them."""

import base64
import html
import io
import re
import xml.etree.ElementTree as ElementTree
import zipfile
from decimal import Decimal
from fractions import Fraction

import pytest
from PIL import Image
from support.classes import Classroom

from handprop.assignments.catalog import UNIT, Catalog
from handprop.classroom.exporting.quizzes import QuizMaker
from handprop.classroom.progress import unseen_progress
from handprop.classroom.record.sheets import issued_sheets, load_sheet
from handprop.engine.numbers import decimal_text
from handprop.generator.exports.canvas import canvas_zip
from handprop.generator.exports.moodle import moodle_xml
from handprop.grader.answers import Answer
from handprop.grader.problem_marks import mark_problem

SHOP = """
title = "Shop"
story = "You have {money} dollars."
task = "Predict."
[inputs]
money = "Money"
[[layers]]
nodes = { left = "Left" }
weights = "3"
biases = "-2"
[[layers]]
nodes = { toys = "Toys" }
weights = "5"
[[rounds]]
inputs = ["4 to 15"]
"""
ONE_PROBLEM = 'title = "Shopping"\n[[problems]]\npredictor = "shop"\n'
ODD_TITLE = "A/B <b> {{ 1 }} ]]> & \x01"
ODD_CHOICES = ["=a}b~c#d\\ <b> &", "%50%it's"]
ODD = SHOP.replace('"Shop"', '"A/B <b> {{ 1 }} ]]> & \\u0001"').replace("dollars.", "{1:NUMERICAL:=1} <script>") + (
    f"[[questions]]\nname = 'pick'\nprompt = 'Which {{1:SA:=x}}?'\n"
    f"right = '{ODD_CHOICES[0]}'\nwrong = [\"{ODD_CHOICES[1]}\"]\n"
)
SIGMOID = SHOP.replace('weights = "3"', 'weights = "0.2"\nactivation = "sigmoid"').replace('"5"', '"9"')


def class_with(tmp_path, predictor):
    room = Classroom.make(tmp_path)
    with room.record() as record:
        record.set_setting("secret", "seed")
    (room.folder / "shop.toml").write_text(predictor, "utf-8")
    (room.folder / "shopping.toml").write_text(ONE_PROBLEM, "utf-8")
    return room


def exported(room, name, target, *options):
    ran = room.run("export", name, "--to", target, *options)
    (path,) = (room.folder / name / "exports").glob(f"*{target}*")
    return path.read_bytes(), ran.out


def cloze_texts(content):
    return [each.findtext("questiontext/text") for each in ElementTree.fromstring(content).findall("*[@type='cloze']")]


def gaps(text):
    """Each gap's options, as (is right, answer, feedback)."""
    found = []
    for body in re.findall(r"\{\d+:[A-Z_]+:(.*?)\}", text, re.DOTALL):
        options = (re.fullmatch(r"(=|%0%)?(.+?)(?:(?<!&amp;)#(.*))?", option) for option in body.split("~"))
        found.append([(each[1] == "=", html.unescape(each[2]), html.unescape(each[3] or "")) for each in options])
    return found


def canvas_parts(content):
    package = zipfile.ZipFile(io.BytesIO(content))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    files = [each.get("href") for each in manifest.iterfind(".//{*}file")]
    assert sorted([*files, "imsmanifest.xml"]) == sorted(package.namelist())
    quiz, meta = (ElementTree.fromstring(package.read(name)) for name in files[:2])
    return quiz.findall(".//{*}section/{*}section"), meta, files[2:]


def money_in(text):
    return int(re.search(r"You have (\d+)", text)[1])


def quiz_of(room, name, one_blank, versions=2):
    with room.record() as record:
        return QuizMaker(record, Catalog(room.folder).assignment(name), versions, one_blank).quiz(True, unseen_progress)


@pytest.mark.parametrize("name", UNIT)
def test_each_assignment_goes_to_moodle_with_its_keys_and_pictures(tmp_path, name):
    quiz = quiz_of(class_with(tmp_path, SHOP), name, one_blank=False)
    content = moodle_xml(quiz)
    items = [item for group in quiz.groups if group.kind in ("number", "choice") for item in group.versions]
    for item, text in zip(items, cloze_texts(content), strict=True):
        for question, options in zip(item.problem.questions, gaps(text), strict=True):
            right = next(at for at, option in enumerate(options) if option[0])
            if question.kind == "choice":
                assert question.choices[right].letter == question.answer
            else:
                assert Decimal(options[right][1].partition(":")[0]) == Decimal(question.answer)
    for text in ElementTree.fromstring(content).iterfind("*/questiontext"):
        files = {each.get("name"): base64.b64decode(each.text) for each in text.iterfind("file")}
        assert set(re.findall(r'@@PLUGINFILE@@/([^"]+)', text.findtext("text"))) == files.keys()
        assert all(Image.open(io.BytesIO(png)).format == "PNG" for png in files.values())
    assert b"@@PLUGINFILE@@" in content


@pytest.mark.parametrize("name", UNIT)
def test_each_assignment_goes_to_canvas_as_a_group_for_each_question(tmp_path, name):
    quiz = quiz_of(class_with(tmp_path, SHOP), name, one_blank=True)
    sections, meta, pictures = canvas_parts(canvas_zip(quiz))
    groups = [group for group in quiz.groups if group.kind != "example"]
    for group, section in zip(groups, sections, strict=True):
        assert section.findtext(".//{*}selection_number") == "1"
        for version, item in zip(group.versions, section.findall("{*}item"), strict=True):
            (question,) = version.problem.questions
            assert set(re.findall(r'FILEBASE%24/([^"]+)', item.findtext(".//{*}mattext"))) <= set(pictures)
            if question.kind == "choice":
                assert item.findtext(".//{*}varequal").endswith(f"_{question.answer}")
            elif question.kind == "number":
                assert Decimal(item.findtext(".//{*}varequal")) == Decimal(question.answer)
    points = sum(int(section.findtext(".//{*}points_per_item")) for section in sections)
    assert int(meta.findtext("{*}points_possible")) == points


def test_a_moodle_question_has_the_answers_to_its_own_story_and_names_mistakes(tmp_path):
    content, said = exported(class_with(tmp_path, SHOP), "shopping", "moodle", "--versions", 5)
    texts = cloze_texts(content)
    assert len({money_in(text) for text in texts}) == 5
    for text in texts:
        money, (left, toys) = money_in(text), gaps(text)[-2:]
        assert [answer for is_right, answer, _ in toys if is_right] == [f"{(3 * money - 2) * 5}:0"]
        assert "the bias was left out" in next(told for _, answer, told in left if answer == f"{3 * money}:0")
        assert "earlier step" in next(told for _, answer, told in toys if answer == f"{15 * money}:0")
    assert "Left out: follow-through" in said


def test_a_canvas_question_gives_the_step_before_but_never_another_questions_answer(tmp_path):
    sections, _, _ = canvas_parts(exported(class_with(tmp_path, SHOP), "shopping", "canvas", "--versions", 3)[0])
    texts = [[item.findtext(".//{*}mattext") for item in section.findall("{*}item")] for section in sections]
    everything = [money_in(text) for group in texts for text in group]
    assert len(set(everything)) == len(everything) == 3 * len(sections)
    for text, item in zip(texts[-1], sections[-1].findall("{*}item"), strict=True):
        left = 3 * money_in(text) - 2
        assert f"Value: {left}" in text
        assert [each.text for each in item.iterfind(".//{*}varequal")] == [str(left * 5)]


@pytest.mark.parametrize("target", ["moodle", "canvas"])
def test_no_version_is_on_an_issued_sheet_even_when_few_are_left(tmp_path, target):
    room = class_with(tmp_path, SHOP)
    room.run("generate", "shopping")
    with room.record() as record:
        sheets = [load_sheet(record, each.code) for each in issued_sheets(record)]
    content, said = exported(room, "shopping", target)
    if target == "canvas":
        content = b"".join(map(ElementTree.tostring, canvas_parts(content)[0]))
    in_quiz = {int(money) for money in re.findall(rb"You have (\d+)", content)}
    assert in_quiz
    assert not in_quiz & {money_in(sheet.problems[0].story) for sheet in sheets}
    assert "to spare" in said


def test_sheets_issued_later_keep_clear_of_the_quiz(tmp_path):
    room = class_with(tmp_path, SHOP)
    in_quiz = set(map(money_in, cloze_texts(exported(room, "shopping", "moodle", "--versions", 6)[0])))
    room.run("generate", "shopping")
    with room.record() as record:
        on_sheets = {money_in(load_sheet(record, each.code).problems[0].story) for each in issued_sheets(record)}
    assert (len(in_quiz), len(on_sheets), in_quiz & on_sheets) == (6, 3, set())


def test_a_quiz_is_refused_where_every_version_is_on_a_sheet(tmp_path):
    room = class_with(tmp_path, SHOP.replace("4 to 15", "4 to 5"))
    room.run("generate", "shopping")
    assert "used up its versions" in room.refusal("export", "shopping", "--to", "moodle")
    assert not (room.folder / "shopping" / "exports").exists()


def test_an_assessment_hides_results_and_leaves_out_what_its_papers_share(tmp_path):
    room = class_with(tmp_path, SHOP)
    words = '[[problems]]\n[problems.words]\nbias = "A fixed number."\nweight = "A multiplier."\n'
    (room.folder / "shopping.toml").write_text(f'purpose = "assessment"\n{ONE_PROBLEM}{words}', "utf-8")
    assert b"A multiplier." in exported(room, "shopping", "moodle")[0]
    room.run("generate", "shopping")
    content, said = exported(room, "shopping", "moodle")
    assert b"A multiplier." not in content
    assert "the same as on the issued papers: 2a, 2b" in said
    assert not any(each.text for each in ElementTree.fromstring(content).iterfind(".//generalfeedback/text"))
    for options, hidden in (((), "always"), (("--show-results",), None)):
        assert canvas_parts(exported(room, "shopping", "canvas", *options)[0])[1].findtext("{*}hide_results") == hidden


def test_a_rounded_answer_is_accepted_just_where_grade_accepts_it(tmp_path):
    (group,) = quiz_of(class_with(tmp_path, SIGMOID), "shopping", one_blank=False, versions=8).groups
    assert any(len(item.keys["shop_toys"].right) > 1 for item in group.versions)
    for item in group.versions:
        key = {each.name: Answer(text=each.answer, number=each.answer) for each in item.problem.questions}
        accepted = item.keys["shop_toys"].right
        for value in (accepted[0] + Fraction(step, 100) for step in range(-8, 9)):
            typed = Answer(text="", number=decimal_text(value))
            assert mark_problem(item.problem, [key | {"shop_toys": typed}])["shop_toys"].earns == (value in accepted)


def test_canvas_allows_for_its_own_rounding_of_what_is_typed(tmp_path):
    room = class_with(tmp_path, f"places = 6{SIGMOID}")
    last = canvas_parts(exported(room, "shopping", "canvas")[0])[0][-1]
    exact, low, high = (Decimal(last.findtext(f".//{{*}}{tag}")) for tag in ("varequal", "vargte", "varlte"))
    assert exact != round(exact, 4)
    assert low <= round(exact, 4) <= high <= low + Decimal("0.0001")


def test_text_stays_text(tmp_path):
    room = class_with(tmp_path, ODD)
    text = cloze_texts(exported(room, "shopping", "moodle", "--versions", 1)[0])[0]
    assert "<script>" not in text
    assert ODD_TITLE[:-2] in html.unescape(text)
    assert len(gaps(text)) == text.count("{") == len(re.findall(r"<strong>1[a-z]<", text))
    assert {html.unescape(answer): is_right for is_right, answer, _ in gaps(text)[-1]} == dict(
        zip(ODD_CHOICES, (True, False), strict=True)
    )
    choice = canvas_parts(exported(room, "shopping", "canvas", "--versions", 1)[0])[0][-1]
    statement, *choices = (each.text for each in choice.iterfind(".//{*}mattext"))
    assert "<script>" not in statement
    assert sorted(map(html.unescape, choices)) == sorted(ODD_CHOICES)


def test_the_same_class_gives_the_same_file_and_its_own_template_is_used(tmp_path):
    room = class_with(tmp_path, SHOP)
    assert exported(room, "shopping", "canvas")[0] == exported(room, "shopping", "canvas")[0]
    (room.folder / "templates" / "exports").mkdir(parents=True)
    (room.folder / "templates" / "exports" / "introduction.html").write_text("Welcome to {{ quiz.title }}")
    assert b"Welcome to Shopping" in exported(room, "shopping", "moodle")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("day9", "--to", "moodle"), "no assignment called"),
        (("day1", "--to", "canvas", "--versions", 0), "1 to 100"),
        (("day1", "--to", "gradescope"), "handprop generate day1"),
        (("day1", "--to", "blackboard"), "moodle"),
    ],
)
def test_a_bad_request_says_what_to_do(tmp_path, arguments, message):
    assert message in Classroom.make(tmp_path).refusal("export", *arguments)
