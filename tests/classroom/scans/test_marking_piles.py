"""From the copier's file to the marks, at the command line."""

from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from PIL import Image
from support.classes import ADA, JOSE, MINH, spoiled
from support.paper import GREY, Paper, picture_file

from handprop.classroom.scans.made_up import made_up_pile
from handprop.classroom.scans.pictures import answer_picture
from handprop.grader.scan.simulated.copier import Copier
from handprop.grader.scan.simulated.pile import blot_code
from handprop.grader.scan.simulated.writing import Entry

FIRST_PAGE = ("park_wrappers_error_1", "park_bottles_error_1", "park_top_error_1", "park_bottom_error_1")


@pytest.fixture
def paper(tmp_path):
    return Paper.copy(tmp_path)


def kept(paper):
    return sorted((paper.room.folder / "scans").glob("page-*"))


def not_right(paper, student):
    """The written answer always waits for the teacher."""
    return {name: status for name, status in paper.statuses(student).items() if status != "right" and name != "say_why"}


def test_any_order_with_blank_backs_and_a_page_scanned_twice(paper):
    pages = [*paper.pages(ADA), *paper.pages(JOSE, 1)]
    pages += [pages[0], Image.new("L", pages[0].size, 255)]
    Random(1).shuffle(pages)
    graded = paper.grade(pile := paper.pdf(pages, copier=replace(GREY, upside_down=0.5)))
    assert graded["problems"] == []
    assert graded["students"].keys() == {ADA, JOSE}
    assert not_right(paper, ADA) == not_right(paper, JOSE) == {}
    assert len(kept(paper)) == 5
    assert paper.grade(pile) == graded
    assert paper.room.run("grade", "quiz", pile, "--again", "--json").json == graded
    with paper.room.record() as record:
        record.run("UPDATE scan_readings SET text = '7'")
    assert paper.room.run("grade", "quiz", "--again", "--json").json == graded
    assert paper.room.gradebook()[MINH]["quiz"] == ""


def test_jpeg_png_and_tiff_pages_add_up_to_sheets(paper):
    scans = [GREY.scan(page, Random(2)) for page in (*paper.pages(ADA), *paper.pages(JOSE, 1))]
    paper.room.write("scans/1.jpg", picture_file(scans[0].convert("RGB")))
    paper.room.write("scans/2.PNG", picture_file(scans[1], "PNG", compress_level=0))
    paper.room.write("scans/3.tif", picture_file(scans[2], "TIFF", save_all=True, append_images=scans[3:]))
    paper.room.write("scans/4.pdf", b"%PDF-1.4 and no more")
    (problem,) = paper.grade(paper.room.inbox / "scans")["problems"]
    assert "4.pdf" in problem["file"]
    assert "damaged" in problem["reason"]
    assert not_right(paper, ADA) == not_right(paper, JOSE) == {}


def test_nothing_is_lost_until_the_teacher_confirms_it(paper):
    right = paper.right(ADA)
    written = {"park_top_error_1": "7", "park_bottom_error_1": None, "word_1": spoiled(right["word_1"])}
    corrected = Entry(right["music_crowd_error"], "corrected", struck="61")
    paper.grade(paper.pdf(paper.pages(ADA, **written, music_crowd_error=corrected, say_why=None)))
    groups = {name: card["group"] for name, card in paper.cards(ADA).items() if card["group"] != "settled"}
    assert groups == {
        "park_top_error_1": "wrong",
        "word_1": "wrong",
        "park_bottom_error_1": "blank",
        "say_why": "blank",
        "music_crowd_error": "corrected",
    }
    assert {paper.statuses(ADA)[name] for name in groups} == {"needs-teacher"}
    assert "NOT FINAL" in paper.room.gradebook()[ADA]["quiz status"]

    said = paper.room.run("scans", "quiz").out
    assert "6 scanned answers are settled, and 5 wait for you" in said
    assert (paper.room.folder / "scans" / "review.html").read_text(encoding="utf-8").count("<img") == 5

    paper.confirm_all(ADA, **written, say_why=None)
    assert not_right(paper, ADA) == {"park_top_error_1": "wrong", "word_1": "wrong", "park_bottom_error_1": "blank"}
    assert [paper.room.gradebook()[ADA][column] for column in ("quiz", "quiz status")] == ["7", ""]


def test_paper_gets_follow_through_and_diagnosis(paper):
    error = int(paper.right(ADA)["music_dollars_error"])
    written = paper.right(ADA, music_dollars_error=-2 * error)
    pile = paper.pdf(paper.pages(ADA, **written))
    paper.grade(pile)
    assert not_right(paper, ADA) == {"music_dollars_error": "needs-teacher", "music_crowd_error": "follow-through"}
    paper.room.run("confirm", paper.cards(ADA)["music_dollars_error"]["id"])
    scanned = paper.room.run("grade", "quiz", pile, "--again", "--json").json["students"][ADA]["questions"]
    assert scanned["music_dollars_error"]["status"] == "wrong"
    assert scanned["music_dollars_error"]["mistake"]
    typed = paper.grade(paper.room.table({"code": paper.code(ADA), **written}))["students"][ADA]["questions"]
    assert scanned == typed


def test_a_settled_reading_can_be_corrected_and_nonsense_changes_nothing(paper):
    paper.grade(paper.pdf(paper.pages(ADA)))
    number, choice = (paper.cards(ADA)[name]["id"] for name in ("park_top_error_1", "word_1"))
    for typed in (f"{choice}=AB", f"{choice}=?", "99999", "first"):
        assert "reading" in paper.room.refusal("confirm", f"{number}=7", typed).lower()
    assert not_right(paper, ADA) == {}
    paper.room.run("confirm", f"{number}=7", f"{choice}=X")
    assert not_right(paper, ADA) == {"park_top_error_1": "wrong", "word_1": "wrong"}


def test_a_written_answer_is_kept_as_a_picture_for_the_teacher(paper):
    paper.grade(paper.pdf(paper.pages(ADA)))
    assert paper.statuses(ADA)["say_why"] == "needs-teacher"
    with paper.room.record() as record:
        assert Image.open(BytesIO(answer_picture(record, paper.code(ADA), "say_why"))).width > 800
        assert answer_picture(record, paper.code(JOSE), "say_why") is None


def test_a_missing_page_is_never_a_zero(paper):
    first, second = paper.pages(ADA)
    (problem,) = paper.grade(paper.pdf([second]))["problems"]
    assert "missing" in problem["reason"]
    assert str(kept(paper)[0]) in problem["reason"]
    assert not_right(paper, ADA) == dict.fromkeys(FIRST_PAGE, "needs-teacher")
    paper.room.run("no-page", "quiz", ADA, 1)
    assert not_right(paper, ADA) == dict.fromkeys(FIRST_PAGE, "blank")
    paper.room.run("no-page", "quiz", ADA, 1, "--undo")
    assert [page["page"] for page in paper.review()["missing"]] == [1]
    assert "pages 1 to 2" in paper.room.refusal("no-page", "quiz", ADA, 3)
    assert paper.grade(paper.pdf([first], "found.pdf"))["problems"] == []
    assert not_right(paper, ADA) == {}


def test_a_page_with_no_readable_code_can_be_placed_moved_and_set_aside(paper):
    first, second = paper.pages(ADA)
    blot_code(first)
    paper.grade(paper.pdf([first, second], copier=replace(GREY, upside_down=1)))
    (lost,) = paper.review()["lost"]
    assert Image.open(lost["picture"]).size == first.size
    assert "does not say whose" in paper.room.refusal("place", "quiz", lost["id"])

    assert "Is it the right page?" in paper.room.run("place", "quiz", lost["id"], MINH, 2).out
    assert set(paper.statuses(MINH).values()) == {"needs-teacher"}
    paper.room.run("place", "quiz", lost["id"], ADA, 1)
    assert not_right(paper, ADA) == {}
    assert paper.grade(paper.room.inbox / "pile.pdf")["students"].keys() == {ADA}

    paper.room.run("place", "quiz", lost["id"], "--discard")
    assert paper.review()["lost"] == []
    assert not_right(paper, ADA) == dict.fromkeys(FIRST_PAGE, "needs-teacher")


def test_pages_of_another_class_or_assignment_are_listed_and_not_marked(paper, tmp_path):
    other = Paper.copy(tmp_path / "other")
    with other.room.record() as record:
        record.set_setting("secret", "another class")
    for room in (paper.room, other.room):
        (room.folder / "next.toml").write_bytes((room.folder / "quiz.toml").read_bytes())
        room.run("generate", "next", "--scan")
    ours, theirs = Paper(paper.room, "next"), Paper(other.room, "next")
    graded = paper.grade(paper.pdf([ours.pages(ADA)[0], theirs.pages(ADA)[0]]))
    assert graded["students"] == {}
    assignment, stranger = paper.review()["lost"]
    assert "a page of next, not of quiz" in assignment["reason"]
    assert f"{theirs.code(ADA)}, which is not one of this class's" in stranger["reason"]
    assert [each["file"].rpartition("pile.pdf, ")[2] for each in graded["problems"]] == ["page 1", "page 2"]
    paper.room.run("place", "quiz", assignment["id"])
    assert {ours.statuses(ADA)[name] for name in FIRST_PAGE} == {"right"}


@pytest.mark.parametrize(
    ("copier", "advice"), [(Copier(black_and_white=True), "in black and white"), (Copier(dpi=90), "too coarsely")]
)
def test_a_poor_scan_gets_advice_and_no_wrong_mark(paper, copier, advice):
    said = paper.room.run("grade", "quiz", paper.pdf(paper.pages(ADA), copier=copier))
    assert advice in said.out + said.err
    assert "greyscale at 200 or 300 dpi" in said.out + said.err
    assert set(paper.statuses(ADA).values()) <= {"right", "needs-teacher"}


def test_a_pile_fed_face_down_says_so(paper):
    (problem,) = paper.grade(paper.pdf([Image.new("L", (850, 1100), 255)] * 2))["problems"]
    assert "Every page is blank" in problem["reason"]


def test_blank_paper_leaves_a_notebook_s_answers_standing(paper):
    paper.grade(paper.room.notebook("quiz", ADA, say_why='"So that each weight learns its share."'))
    before = paper.statuses(ADA)
    blank = paper.pages(ADA, **dict.fromkeys(before))
    assert paper.grade(paper.pdf(blank[1:]))["problems"] == []
    assert paper.statuses(ADA) == before
    assert [card["question"] for card in paper.review()["readings"] if card["question"] != "say_why"] == []
    assert "its share" in paper.room.run("mark", "quiz", ADA, "say_why").out


def test_erasing_a_student_deletes_their_scans(paper):
    paper.grade(paper.pdf([paper.pages(ADA)[0], paper.pages(JOSE)[0]]))
    paper.room.run("remove-student", ADA, "--yes")
    assert len(kept(paper)) == 1
    assert {card["code"] for card in paper.review("--all")["readings"]} == {paper.code(JOSE)}


def test_the_made_up_pile_has_something_of_each_kind(paper):
    with paper.room.record() as record:
        pile = made_up_pile(record, [paper.code(ADA), paper.code(JOSE), paper.code(MINH)], mishaps=True)
    paper.grade(paper.room.write("made-up.pdf", pile))
    found = paper.review()
    assert {"wrong", "blank", "corrected"} <= {card["group"] for card in found["readings"]}
    assert (len(found["lost"]), len(found["missing"])) == (1, 2)
