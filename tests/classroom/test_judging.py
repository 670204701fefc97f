import io

import pytest
from support.classes import ADA, JOSE, MINH, Classroom

from handprop.classroom.record.decisions import is_released
from handprop.classroom.results import result_for
from handprop.classroom.scoring import add_tries, new_try
from handprop.grader.simulation import as_answers

TOP, WHY = "talent_top", "think_middle"


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


def ada(room):
    return room.run("marks", "day1", "--json").json["students"][ADA]


def test_an_override_survives_a_regrade_and_is_in_the_history(room):
    file = room.notebook("day1", ADA, wrong=[TOP])
    before = room.grade("day1", file)["students"][ADA]
    room.run("mark", "day1", "Ada Okoro", "1A", "0.5", "--comment", "Right method")
    after = room.run("grade", "day1", file, "--again", "--json").json["students"][ADA]
    assert after["score"] == before["score"] + 0.5
    assert "Right method" in room.run("marks", "day1", ADA).out
    room.run("mark", "day1", ADA, TOP, "--undo")
    assert ada(room) == before
    first, second = room.run("history", "day1", "--student", ADA).out.splitlines()[2:]
    assert "0.5 of 1 (was 0, wrong). Right method" in first
    assert "automatic" in second


def test_new_work_over_a_hand_marked_answer_is_pointed_out_and_the_mark_stands(room):
    room.grade("day1", room.notebook("day1", ADA, wrong=[TOP]))
    room.run("mark", "day1", ADA, TOP, "0.5")
    assert "replaces" not in room.run("grade", "day1", room.notebook("day1", ADA, wrong=[TOP, "light_a"])).out
    assert "replaces the answer to 1a" in room.run("grade", "day1", room.notebook("day1", ADA)).out
    assert ada(room)["questions"][TOP]["points"] == 0.5
    assert "You gave 0.5 to an earlier answer" in room.run("mark", "day1").out
    room.run("mark", "day1", ADA, TOP, "1")
    assert room.run("mark", "day1").out == "No answer waits for you.\n"


def test_a_written_answer_waits_and_is_marked_by_its_rubric(room):
    before = room.grade("day1", room.notebook("day1", ADA, **{WHY: '"It adds things up"'}))["students"][ADA]
    assert before["questions"][WHY]["status"] == "needs-teacher"
    waiting = room.run("mark", "day1").out
    assert "It adds things up" in waiting
    assert "Rubric 1:" in waiting
    assert room.gradebook()[ADA]["day1 status"].startswith("NOT FINAL")
    room.run("mark", "day1", ADA, WHY, "--rubric", "1")
    assert ada(room)["score"] == before["score"] + 1
    assert room.gradebook()[ADA]["day1 status"] == ""


def test_the_teacher_can_be_asked_for_each_waiting_mark_in_turn(room, monkeypatch):
    room.grade("day1", *(room.notebook("day1", each, **{WHY: '"It adds"'}) for each in (ADA, JOSE, MINH)))
    monkeypatch.setattr("sys.stdin", io.StringIO("7\n0,5\nr 1\n\n"))
    assert "Give it 0 to 1" in room.run("mark", "day1", "--ask").out
    marks = room.run("marks", "day1", "--json").json["students"]
    given = [marks[each]["questions"][WHY] for each in (JOSE, ADA, MINH)]
    assert ([each["points"] for each in given], given[2]["status"]) == ([0.5, 1, 0], "needs-teacher")


def test_writing_that_is_only_on_paper_is_not_a_zero(room):
    ran = room.run("grade", "day1", room.table(room.row("day1", ADA)))
    assert "only on paper" in ran.out
    before = ada(room)
    assert before["score"] == before["max"]
    room.run("mark", "day1", ADA, WHY, "--rubric", "none")
    assert (ada(room)["score"], ada(room)["max"]) == (before["score"], before["max"] + 1)


def test_one_mark_on_a_sheet_with_no_answers_entered_does_not_zero_the_rest(room):
    room.run("mark", "day1", ADA, WHY, "1")
    assert ada(room)["questions"][TOP]["status"] == "needs-teacher"
    ran = room.run("grade", "day1", room.table(room.row("day1", ADA)))
    assert "replaces" not in ran.out
    assert ada(room)["score"] == ada(room)["max"] == len(room.answers("day1", ADA)) + 1


def test_a_dropped_question_leaves_everyones_marks_and_can_come_back(room):
    before = room.grade("day1", room.notebook("day1", ADA, blank=[TOP]))["students"][ADA]
    room.run("drop", "day1", "1a", "--comment", "Smudged")
    marks = room.grade("day1", room.notebook("day1", JOSE))["students"]
    assert (marks[ADA]["score"], marks[ADA]["max"]) == (before["score"], before["max"] - 1)
    assert marks[JOSE] == marks[ADA]
    assert TOP not in marks[ADA]["questions"]
    assert "1c (talent_audience)" in room.run("drop", "day1", "1", "written").out
    assert WHY not in ada(room)["questions"]
    room.run("drop", "day1", "1", "written", "--undo")
    assert ada(room) == before


def test_a_number_drops_the_same_question_from_a_sheet_with_fewer_problems(tmp_path):
    room = Classroom.make(tmp_path, roster="id,name,accommodations\n1,Al Abe,fewer problems\n2,Bo Bell,\n")
    room.run("generate", "day2")
    both = room.table(room.row("day2", "1"), room.row("day2", "2"))
    before = room.grade("day2", both)["students"]
    assert before["1"]["score"] == before["1"]["max"] < before["2"]["max"]
    room.run("drop", "day2", "4")
    after = room.grade("day2", both)["students"]
    fewer, usual = (before[id]["questions"].keys() - after[id]["questions"].keys() for id in "12")
    assert fewer == usual != set()


def test_new_work_over_a_mark_given_before_any_came_in_is_pointed_out(room):
    room.run("mark", "day1", ADA, TOP, "0")
    assert "replaces the answer to 1a" in room.run("grade", "day1", room.notebook("day1", ADA)).out


def test_an_excusal_survives_new_work(room):
    room.run("excuse", "day1", ADA, "--comment", "Ill")
    assert not room.grade("day1", room.notebook("day1", ADA))["students"]
    assert room.gradebook()[ADA]["day1"] == "EX"
    room.run("excuse", "day1", ADA, "--undo")
    assert room.gradebook()[ADA]["day1"] == str(len(room.answers("day1", ADA)))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["mark", "day1", ADA, "1a", "2"], "0 to 1"),
        (["mark", "day1", ADA, "1a", "nan"], "0 to 1"),
        (["mark", "day1", ADA, "99z", "1"], "no question '99z'"),
        (["mark", "day1", "Nobody Here", "1a", "1"], "nobody in this class"),
        (["mark", "day1", ADA, "1a", "--rubric", "1"], "no rubric"),
        (["mark", "day1", ADA, WHY, "--rubric", "9"], "lines 1 to"),
        (["mark", "day1", ADA, "1a", "--undo"], "not marked by hand"),
        (["drop", "day1", "number", "choice", "written", "code"], "no points"),
        (["drop", "day1", "1a", "--undo"], "was not dropped"),
        (["excuse", "day1", ADA, "--undo"], "is not excused"),
        (["withdraw", "day1", "--file", "answers.csv"], "No try at day1 came from"),
        (["excuse", "day4", ADA], "no sheets for 'day4'"),
        (["accommodate", ADA, "wings"], "large-print"),
    ],
)
def test_a_bad_decision_changes_nothing(room, arguments, says):
    before = (room.folder / "handprop.sqlite").read_bytes()
    assert says in room.refusal(*arguments)
    assert (room.folder / "handprop.sqlite").read_bytes() == before


def test_a_corrected_try_keeps_its_place(room):
    code, right = room.key("day1")[ADA]["code"], room.answers("day1", ADA)
    with room.record() as record:
        sheet = result_for(record, code).sheet
        for source, key, typed in [
            ("scan", "pile", {TOP: "-999", "light_a": "-999"}),
            ("typed", None, {TOP: right[TOP]}),
            ("typed", None, {}),
            ("scan", "pile", {TOP: "-999", "light_a": right["light_a"]}),
        ]:
            add_tries(record, [new_try(record, code, as_answers(sheet, typed), source, key=key)])
        result = result_for(record, code)
        assert (result.score, [each.source for each in result.tries]) == (2, ["scan", "typed"])


def test_an_assessment_waits_for_its_paragraph_and_for_release(tmp_path):
    room = Classroom.make(tmp_path, "assessment", roster="id,name\n1,Ada\n")
    marks = room.grade("assessment", room.table(room.row("assessment", "1")))["students"]["1"]
    assert "needs-teacher" in {each["status"] for each in marks["questions"].values()}
    with room.record() as record:
        assert not is_released(record, "assessment")
        room.run("release", "assessment")
        assert is_released(record, "assessment")
