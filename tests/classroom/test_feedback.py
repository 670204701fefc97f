import re
from html import unescape

import pytest
from pypdf import PdfReader
from support.classes import ADA, JOSE, MINH, Classroom
from support.hand_sheets import hand_sheet, shape_of
from support.marked import hand_in, with_sheet
from support.sheets import sheets

from handprop.assignments.catalog import Catalog
from handprop.classroom.feedback import feedback_for, feedback_html
from handprop.classroom.results import results
from handprop.engine.mistakes import HAND_MISTAKES, MISTAKES
from handprop.grader.simulation import simulated_answers

SHAPE = shape_of("a b", ("top low", "relu", True), ("out", "none", False), has_targets=True, has_rate=True)
# top = 3×2 + 5×(−1) + 4 = 5; low = ReLU(3×(−6) + 5×1 + 2) = 0; out = 15; its error is −5.
SHEET = hand_sheet(SHAPE, "2 -1 -6 1  4 2  3 8  3 5  20  0.01", "top low out out_error top_out_new")


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def fixes(typed, sheet=SHEET):
    return [fix for problem in feedback_for(with_sheet(sheet, typed)).problems for fix in problem.fixes]


@pytest.mark.parametrize(
    ("mistake", "number", "theirs", "right"),
    [
        ("no-bias", "1a", "ReLU(3 × 2 + 5 × (−1)) = 1", "ReLU(3 × 2 + 5 × (−1) + 4) = 5"),
        ("drops-minus", "1a", "ReLU(3 × 2 + 5 × 1 + 4) = 15", "ReLU(3 × 2 + 5 × (−1) + 4) = 5"),
        ("target-minus-output", "1d", "20 − 15 = 5", "15 − 20 = −5"),
        ("adds-adjustment", "1e", "3 + 5 × (−5) × 0.01 = 2.75", "3 − 5 × (−5) × 0.01 = 3.25"),
    ],
)
def test_their_working_stands_beside_the_right_working(mistake, number, theirs, right):
    (fix,) = fixes(simulated_answers(SHEET, mistake))
    assert (fix.number, fix.theirs, fix.right) == (number, (theirs,), (right,))
    assert fix.sentence.startswith(f"It looks as if {MISTAKES[mistake].sign}")


def test_a_repeated_mistake_is_explained_once():
    (fix,) = fixes(simulated_answers(SHEET, "drops-minus"))
    assert fix.aside == "The same goes for 1b."


def test_a_slip_gets_no_invented_working_and_later_working_uses_their_numbers():
    first, second = fixes(simulated_answers(SHEET, slips={"top": 100, "out": 1}))
    assert (first.theirs, first.sentence[:20]) == (("you wrote 105",), "Check the arithmetic")
    assert second.right == ("105 × 3 + 0 × 8 = 315",)
    assert second.aside.endswith("it comes to 15.")


def test_a_mistake_in_a_step_with_no_box_gets_a_line():
    sheet = hand_sheet(SHAPE, "2 -1 -6 1  4 2  3 8  3 5  20  0.01", "out")
    (fix,) = fixes({"out": "3"}, sheet)
    assert fix.theirs == ("top: ReLU(3 × 2 + 5 × (−1)) = 1", "1 × 3 + 0 × 8 = 3")


def test_the_diagram_holds_their_answers_with_ticks_and_crosses():
    diagram = feedback_for(with_sheet(SHEET, simulated_answers(SHEET, slips={"top": 100}))).diagram
    texts = [each.text for each in diagram.texts]
    assert {"105", "315"} <= set(texts)
    assert (texts.count("✗"), texts.count("✓")) == (1, 3)


@pytest.mark.parametrize("name", Catalog().assignment_names)
def test_working_that_is_shown_as_theirs_ends_in_their_number(name):
    sheet = sheets(name, 3)[0]
    numbers = {question.number: question.name for question in sheet.questions.values()}
    for mistake in HAND_MISTAKES:
        typed = simulated_answers(sheet, mistake.name, variant=len(mistake.variants) - 1)
        for fix in fixes(typed, sheet):
            if fix.sentence.startswith("It looks") and len(given := typed[numbers[fix.number]]) < 8:
                assert re.search(rf"(^| ){re.escape(given.replace('-', '−'))}(, unchanged)?$", fix.theirs[-1])
                assert fix.theirs != fix.right


def test_files_are_written_for_those_who_handed_in_and_hold_only_their_own(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    assert "no marked work" in room.refusal("feedback", "day1")
    hand_in(room, "day1", {ADA: "skips-relu", JOSE: None})
    room.run("mark", "day1", ADA, "1a", "0", "--comment", "Show <b>your</b> {{ working }}")
    assert "While printing" not in room.run("feedback", "day1").out

    folder = room.folder / "day1" / "feedback"
    assert sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.pdf")) == [
        "period-3.pdf", f"students/{ADA}.pdf", f"students/{JOSE}.pdf",
    ]  # fmt: skip
    ada = text_of(folder / "students" / f"{ADA}.pdf")
    assert "a negative sum got past ReLU" in ada
    assert "Show <b>your</b> {{ working }}" in ada
    assert "José" not in ada
    assert "Every answer is right" in text_of(folder / "students" / f"{JOSE}.pdf")
    pages = [page.extract_text() for page in PdfReader(folder / "period-3.pdf").pages]
    assert [at % 2 for at, page in enumerate(pages) if "Feedback for" in page] == [0, 0]

    room.run("excuse", "day1", JOSE)
    room.run("feedback", "day1")
    assert [path.stem for path in folder.glob("students/*")] == [ADA]


def test_a_student_never_sees_the_copying_evidence_or_a_note_for_the_teacher(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    theirs = room.answers("day1", MINH)
    room.grade("day1", room.table({"id": ADA, **theirs, next(iter(theirs)): "1,200"}))
    with room.record() as record:
        page = unescape(feedback_html(feedback_for(next(each for each in results(record, "day1") if each.id == ADA))))
    assert "Your teacher will mark" in page
    assert not re.search("Minh|another sheet|could mean", page)


def test_feedback_on_the_assessment_waits_for_release(tmp_path):
    room = Classroom.copy(tmp_path, "assessment")
    hand_in(room, "assessment", {ADA: "rate-slip"})
    assert "handprop release assessment" in room.refusal("feedback", "assessment")
    assert "While printing" not in room.run("feedback", "assessment", "--preview").out
    assert (room.folder / "assessment" / "teacher" / "feedback-preview" / "period-3.pdf").exists()
    assert not (room.folder / "assessment" / "feedback").exists()
    room.run("release", "assessment")
    room.run("feedback", "assessment", "--print-only")
    assert "learning rate" in text_of(room.folder / "assessment" / "feedback" / "period-3.pdf")
