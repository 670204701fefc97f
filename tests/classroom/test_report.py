import pytest
from pypdf import PdfReader
from support.classes import ADA, JOSE, MINH, Classroom
from support.marked import hand_in

from handprop.classroom.report import report_for, report_html
from handprop.engine.mistakes import HAND_MISTAKES


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1", "day2")


def report(room, name, period=""):
    with room.record() as record:
        return report_for(record, name, period)


def test_it_says_what_to_reteach_who_needs_it_and_who_is_missing(room):
    hand_in(room, "day2", {ADA: "error-without-weight", JOSE: "error-without-weight"})
    found = report(room, "day2")
    assert (found.handed_in, found.expected, found.missing) == (2, 3, ["Minh Nguyễn"])
    assert (found.reteach[0].heading, found.reteach[0].students) == ("Passes the error back without its weight", 2)
    assert [each.students for each in found.mistakes] == [["José Núñez", "Ada Okoro"]]
    assert found.skills["forward"].percent == 100 > found.skills["back"].percent

    said = room.run("report", "day2").out
    assert "Reteach: Passes the error back" in said
    assert "While printing" not in said
    first, second = (page.extract_text() for page in PdfReader(room.folder / "day2" / "teacher" / "report.pdf").pages)
    assert all(
        heading in first for heading in ("Reteach tomorrow", "Each question", "Not handed in", "Waiting for you")
    )
    assert "mastery" in second


def test_mastery_runs_across_days(room):
    hand_in(room, "day1", {ADA: "adds-input-and-weight", JOSE: None})
    hand_in(room, "day2", {ADA: None})
    students = {row.id: row.mastery for row in report(room, "day2").students}
    first, second = (share.percent for share in students[ADA]["forward"].days.values())
    assert first < 50 < second == 100
    assert [students[id]["back"].level for id in (ADA, JOSE)] == ["secure", ""]
    assert students[JOSE]["forward"].level == "secure" != students[ADA]["forward"].level


def test_copying_is_reported_with_its_evidence_and_changes_no_mark(room):
    graded = room.grade("day2", room.table({"id": ADA, **room.answers("day2", MINH)}))
    (case,) = report(room, "day2").copying
    assert (case.student, case.sources) == ("Ada Okoro", ("Minh Nguyễn",))
    assert "is right for Minh Nguyễn" in room.run("report", "day2").out
    assert room.run("marks", "day2", "--json").json == graded
    assert not report(room, "day2", "Period 5").copying


def test_the_teachers_decisions_count(room):
    first, second, *_ = room.answers("day2", ADA)
    room.grade("day2", room.table(room.row("day2", ADA, **{first: "1,200"})))
    assert report(room, "day2").waiting == ["1 answer to check: Ada Okoro 1a."]
    room.run("mark", "day2", ADA, first, "1")
    room.run("excuse", "day2", MINH)
    room.run("drop", "day2", second)
    found = report(room, "day2")
    assert (found.waiting, found.missing, found.median_percent) == ([], ["José Núñez"], 100)
    assert second not in [each.question.name for each in found.questions]


def test_before_any_work_it_lists_who_is_missing_and_an_unknown_period_is_refused(room):
    assert "0 of 3 handed in" in room.run("report", "day1").out
    assert "Choose from 3, 5" in room.refusal("report", "day1", "--period", "9")


def test_a_troubled_class_with_long_names_still_fits_one_page_and_names_stay_text(tmp_path):
    ids = [str(100 + at) for at in range(42)]
    roster = "id,name\n" + "".join(f"{id},Maximiliana <i>Featherstonehaugh{id}\n" for id in ids)
    room = Classroom.make(tmp_path, "day3", roster=roster)
    hand_in(room, "day3", {id: HAND_MISTAKES[2 + at % 8].name for at, id in enumerate(ids[:28])})
    assert "<i>" not in report_html(report(room, "day3"))
    room.run("report", "day3")
    assert "Waiting for you" in PdfReader(room.folder / "day3" / "teacher" / "report.pdf").pages[0].extract_text()
