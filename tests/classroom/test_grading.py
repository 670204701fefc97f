import json
import os
import threading
from datetime import datetime, timedelta
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.classes import ADA, JOSE, MINH, Classroom, handprop_process

from handprop.classroom.grading import mark_received
from handprop.classroom.people import Clues
from handprop.classroom.receiving import receive
from handprop.classroom.record.submissions import content_of
from handprop.classroom.results import results
from handprop.classroom.school.downloads import Submission
from handprop.grader.sandbox import Sandbox, Unavailable

TOP, BOTTOM = "talent_top", "talent_bottom"


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


def status(marks, student, name):
    return marks["students"][student]["questions"][name]["status"]


def tries(room, student):
    with room.record() as record:
        return next(each.tries for each in results(record, "day1") if each.id == student)


def test_json_is_all_that_is_printed_and_has_the_fixed_shape(room):
    room.notebook("day1", ADA, name="whatever", wrong=["light_ignored"], blank=[TOP])
    room.write("cut.ipynb", (room.inbox / "whatever").read_bytes()[:500])
    ran = handprop_process("grade", "day1", room.inbox, "--json", "--class", room.folder)
    assert ran.status == 0
    assert list(ran.json) == ["students", "problems"]
    assert list(ran.json["students"]) == [ADA]
    marks = ran.json["students"][ADA]
    assert list(marks) == ["score", "max", "questions"]
    assert marks["score"] == len(room.answers("day1", ADA)) - 2
    assert marks["questions"][BOTTOM] == {"status": "right", "points": 1, "mistake": None}
    assert [status(ran.json, ADA, name) for name in (TOP, "light_ignored")] == ["blank", "wrong"]
    ((file, reason),) = (each.values() for each in ran.json["problems"])
    assert file.endswith("cut.ipynb")
    assert "cut off" in reason
    assert room.gradebook()[ADA]["day1"] == str(marks["score"])


def test_an_untouched_notebook_scores_nothing_and_missing_work_stays_blank(room):
    marks = room.grade("day1", room.folder / f"day1/notebooks/{ADA}.ipynb")
    assert marks["students"][ADA]["score"] == 0
    book = room.gradebook()
    assert (book[ADA]["day1"], book[JOSE]["day1"]) == ("0", "")


def test_the_table_names_who_has_not_handed_in(room):
    shown = room.run("grade", "Day 1", room.notebook("day1", ADA)).out
    assert "Not handed in (2): José Núñez (007124), Minh Nguyễn (007126)." in shown
    assert "talent_top" in room.run("marks", "day1", "aokoro@example.org").out


def test_notebooks_from_elsewhere_are_problems(room, tmp_path):
    other = Classroom.make(tmp_path / "other", "talent-show", roster="id,name\n1,Zed\n")
    no_code = room.write("notes.ipynb", json.dumps({"cells": [{"cell_type": "code", "source": "x = 1"}]}))
    named = room.write(f"{ADA}.ipynb", no_code.read_bytes())
    marks = room.grade("day1", other.notebook("talent-show", "1"), no_code, named)
    assert not marks["students"]
    reasons = sorted(each["reason"] for each in marks["problems"])
    assert ["no sheet code" in reasons[0], "no sheet code" in reasons[1], "another class" in reasons[2]] == [True] * 3


def test_the_latest_answer_that_is_not_blank_counts_across_paper_and_notebooks(room):
    room.grade("day1", room.table(room.row("day1", ADA, wrong=[TOP, "light_ignored"])))
    marks = room.grade("day1", room.notebook("day1", ADA, blank=[BOTTOM, "light_ignored"]))
    assert [status(marks, ADA, name) for name in (TOP, BOTTOM, "light_ignored")] == ["right", "right", "wrong"]

    # The same row in a longer table is no new try, so it does not undo the notebook.
    longer = room.table(room.row("day1", ADA, wrong=[TOP, "light_ignored"]), room.row("day1", JOSE))
    assert room.grade("day1", longer)["students"][ADA] == marks["students"][ADA]
    assert len(tries(room, ADA)) == 2


def test_mending_one_cell_of_a_row_does_not_undo_a_notebook_sent_since(room):
    room.grade("day1", room.table(room.row("day1", ADA, wrong=[TOP, "light_a"])))
    room.grade("day1", room.notebook("day1", ADA, blank=["light_a"]))
    marks = room.grade("day1", room.table(room.row("day1", ADA, wrong=[TOP])))
    assert [status(marks, ADA, name) for name in (TOP, "light_a")] == ["right", "right"]
    assert room.run("grade", "day1", "--again", "--json").json == marks
    assert len(tries(room, ADA)) == 3


@settings(max_examples=6, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from(["right", "wrong", "blank"])), min_size=2, max_size=4))
def test_the_last_answer_counts_and_reading_everything_again_changes_nothing(tmp_path_factory, sent):
    room, expected = Classroom.copy(tmp_path_factory.mktemp("tries"), "day1"), "blank"
    for number, (on_paper, how) in enumerate(sent):
        slips = {} if how == "right" else {how: [TOP]}
        if on_paper:
            file = room.table(room.row("day1", ADA, **slips, light_a=number), name=f"{number}.csv")
        else:
            file = room.notebook("day1", ADA, **slips, light_a=number)
        marks, expected = room.grade("day1", file), expected if how == "blank" else how
        assert status(marks, ADA, TOP) == expected
    assert room.run("grade", "day1", "--again", "--json").json == marks


def test_a_notebook_takes_nothing_from_what_is_only_on_paper(room):
    on_paper = room.grade("day1", room.table(room.row("day1", ADA)))["students"][ADA]
    assert on_paper["score"] == on_paper["max"]
    assert room.grade("day1", room.folder / f"day1/notebooks/{ADA}.ipynb")["students"][ADA] == on_paper
    ran = room.run("grade", "day1", room.notebook("day1", ADA))
    assert "only on paper (1 student)" in ran.out
    assert "handprop drop day1 code" in ran.out
    room.run("drop", "day1", "code")
    assert room.gradebook()[ADA]["day1 out of"] == str(on_paper["max"])


def test_grading_the_whole_class_folder_gives_the_absent_no_zero(room):
    room.notebook("day1", ADA, name="../class/handed in/mine.ipynb")
    room.run("gradebook")
    ran = room.run("grade", "day1", room.folder, room.folder / "day1", "--json")
    assert (list(ran.json["students"]), ran.json["problems"]) == ([ADA], [])
    assert "own files" in ran.err


def test_a_sandbox_that_comes_and_goes_costs_no_mark(room, monkeypatch):
    def refuse(limits):
        raise Unavailable("this system is too old")

    def grade_without_sandbox(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr("handprop.grader.sandbox.pool.NativeHost", refuse)
            return room.run("grade", "day1", *arguments, "--sandbox", "native", "--json")

    right = room.answers("day1", ADA)
    computed = {name: f"sum([{right[name]} for _ in range(1)])" for name in (TOP, BOTTOM)}
    ran = grade_without_sandbox(room.notebook("day1", ADA, **computed))
    assert [status(ran.json, ADA, name) for name in (TOP, "light_a")] == ["needs-teacher", "right"]
    assert "too old" in ran.err
    room.run("mark", "day1", ADA, BOTTOM, "1")

    ran = room.run("grade", "day1", room.notebook("day1", JOSE), "--json")
    assert status(ran.json, ADA, TOP) == "right"
    assert "replaces" not in ran.err
    assert grade_without_sandbox("--again").json == ran.json


def test_a_fault_of_ours_on_one_file_stops_neither_the_others_nor_the_next_run(room, monkeypatch):
    from handprop.classroom.intake.notebooks import parse_notebook

    files = [room.notebook("day1", student) for student in (ADA, JOSE, MINH)]
    with monkeypatch.context() as patch:
        patch.setattr(
            "handprop.classroom.intake.notebooks.parse_notebook",
            lambda content: 1 / 0 if content == files[1].read_bytes() else parse_notebook(content),
        )
        marks = room.grade("day1", *files)
    (problem,) = marks["problems"]
    assert (set(marks["students"]), "fault in handprop" in problem["reason"]) == ({ADA, MINH}, True)
    assert JOSE in room.grade("day1", *files)["students"]


def test_a_late_student_with_no_sheet_is_pointed_out(room):
    room.run("init", "--roster", room.write("roster.csv", "id,name\n9,Lena Fox\n"))
    assert "No sheet has their name (1): Lena Fox (9)" in room.run("marks", "day1").out


def test_work_that_has_not_changed_is_skipped_even_after_a_move(room):
    room.notebook("day1", ADA, name=f"first/{ADA}.ipynb", wrong=[TOP])
    room.grade("day1", room.inbox / "first")
    room.grade("day1", room.notebook("day1", ADA, name=f"second/{ADA}.ipynb"))
    record = (room.folder / "handprop.sqlite").read_bytes()
    moved = (room.inbox / "first").rename(room.inbox / "old")
    assert "Read 0 files, and skipped 1" in room.run("grade", "day1", moved).out
    assert (room.folder / "handprop.sqlite").read_bytes() == record
    assert status(room.run("grade", "day1", moved, "--again", "--json").json, ADA, TOP) == "right"
    assert len(tries(room, ADA)) == 2


@pytest.mark.parametrize("kind", ["notebook", "table"])
def test_a_file_that_is_changed_back_counts_again(room, kind):
    seen = []
    for wrong in ([], [TOP], [], [], [TOP]):
        row = room.row("day1", ADA, wrong=wrong)
        file = room.notebook("day1", ADA, wrong=wrong) if kind == "notebook" else room.table(row)
        seen.append(status(room.grade("day1", file), ADA, TOP))
    assert seen == ["right", "wrong", "right", "right", "wrong"]
    assert len(tries(room, ADA)) == 4


def test_a_download_keeps_every_try_in_its_own_order_and_says_what_was_late(room):
    revisions = {"Revision 2 - Late": [], "Revision 1 - On time": [TOP]}
    for revision, wrong in revisions.items():
        content = room.notebook("day1", ADA, wrong=wrong).read_bytes()
        with ZipFile(room.inbox / f"{revision}.zip", "w") as download:
            download.writestr(f"Okoro, Ada - s{ADA}/{revision}/day1.ipynb", content)
        marks = room.grade("day1", room.inbox / f"{revision}.zip")
    assert (status(marks, ADA, TOP), marks["problems"]) == ("right", [])
    assert room.gradebook()[ADA]["day1 status"] == "late"
    with room.record() as record:
        assert content_of(record, tries(room, ADA)[0].submission) == content


def test_a_form_counts_by_its_timestamps(room):
    later = {"Timestamp": "2027-01-28 10:00:00", **room.row("day1", ADA, wrong=[BOTTOM])}
    earlier = {"Timestamp": "2027-01-28 09:00:00", **room.row("day1", ADA, wrong=[TOP])}
    marks = room.grade("day1", room.table(later, earlier))
    assert ([status(marks, ADA, name) for name in (TOP, BOTTOM)], marks["problems"]) == (["right", "wrong"], [])


def test_a_form_counts_only_the_written_questions_that_it_asks(room):
    sent = {"Timestamp": "2027-01-28 10:00:00"}
    bare = room.table(sent | room.row("day1", ADA), name="bare.csv")
    asking = room.table(sent | room.row("day1", JOSE, think_middle=""), name="asking.csv")
    marks = room.grade("day1", bare, asking)["students"]
    assert marks[ADA]["score"] == marks[ADA]["max"] == marks[JOSE]["max"] - 1


def test_paper_and_notebooks_get_the_same_marks(room, tmp_path):
    other = Classroom.copy(tmp_path / "other", "day1")
    slips = {"wrong": [TOP], "blank": ["light_a"]}
    on_paper = room.grade("day1", room.table(room.row("day1", ADA, **slips)))["students"][ADA]
    in_notebook = other.grade("day1", other.notebook("day1", ADA, **slips))["students"][ADA]
    assert (on_paper["score"], on_paper["questions"]) == (in_notebook["score"], in_notebook["questions"])


def test_the_blank_table_is_no_try_until_it_is_typed_in(room):
    blank = room.folder / "day1/teacher/answers.csv"
    assert room.grade("day1", blank, blank.with_suffix(".xlsx")) == {"students": {}, "problems": []}
    answer = room.answers("day1", ADA)[TOP]
    blank.write_bytes(blank.read_bytes().replace(b"Okoro,3,", f"Okoro,3,{answer}".encode()))
    assert {id: each["score"] for id, each in room.grade("day1", blank)["students"].items()} == {ADA: 1}


def test_bad_rows_are_named_each_time_and_the_rest_are_marked(room):
    code = room.key("day1")[JOSE]["code"]
    mistyped = room.row("day1", JOSE) | {"code": code[:-1] + ("A" if code[-1] != "A" else "C")}
    rows = [room.row("day1", ADA) | {"code": room.key("day1")[ADA]["code"].lower()}, mistyped, {"id": "42", TOP: "1"}]
    for _ in range(2):
        marks = room.grade("day1", room.table(*rows))
        assert list(marks["students"]) == [ADA]
        first, second = (each["reason"] for each in marks["problems"])
        assert first.startswith("Row 3")
        assert f"most likely {code}, that of José Núñez" in first
        assert second.startswith("Row 4")
    marks = room.grade("day1", room.table(rows[0], room.row("day1", JOSE), {"id": "7126", TOP: "1"}))
    assert (set(marks["students"]), marks["problems"]) == ({ADA, JOSE, MINH}, [])


@pytest.mark.parametrize("saved_as", ["answers.csv", "mended.csv"])
def test_rows_that_disagree_wait_until_one_is_removed(room, saved_as):
    right = room.row("day1", ADA)
    marks = room.grade("day1", room.table(right, room.row("day1", ADA, wrong=[TOP])))
    assert status(marks, ADA, TOP) == "needs-teacher"
    assert "Row 3" in marks["problems"][0]["reason"]
    assert status(room.grade("day1", room.table(right, name=saved_as)), ADA, TOP) == "right"


def test_work_that_was_received_is_marked_by_the_next_run(room):
    file = room.notebook("day1", ADA)
    with room.record() as record:
        receive(record, "day1", [Submission("day1.ipynb", "notebook", file.read_bytes(), Clues())])
    assert set(room.grade("day1", room.notebook("day1", JOSE))["students"]) == {ADA, JOSE}


def test_students_handing_in_at_once_lose_nothing(room):
    start = datetime(2027, 1, 28, 9)
    work = [
        Submission("day1.ipynb", "notebook", content, Clues(id=student), True, sent_at=start + timedelta(minutes=at))
        for student in (ADA, JOSE, MINH)
        for at, wrong in enumerate(([TOP], []))
        for content in [room.notebook("day1", student, wrong=wrong).read_bytes()]
    ]

    def hand_in(submission):
        with room.record() as record:
            receive(record, "day1", [submission])
            mark_received(record, sandbox)

    with Sandbox() as sandbox:
        threads = [threading.Thread(target=hand_in, args=[each]) for each in reversed(work)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    with room.record() as record:
        assert [(len(each.tries), each.marks[TOP].status) for each in results(record, "day1")] == [(2, "right")] * 3


@pytest.mark.skipif(not os.supports_bytes_environ, reason="file names are always text here")
def test_a_file_name_that_is_not_text_is_graded(room):
    file = room.notebook("day1", ADA)
    try:
        file = file.rename(file.with_name(os.fsdecode(b"d\xe9j\xe0.ipynb")))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert list(room.grade("day1", file)["students"]) == [ADA]
