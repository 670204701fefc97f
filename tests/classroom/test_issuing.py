import pytest
from pypdf import PdfReader
from support.classes import ADA, JOSE, MINH, ROSTER, Classroom

from handprop.classroom.record.sheets import issued_sheets, load_sheet

OWN = """title = "Quiz"
[[problems]]
predictor = "{}"
"""


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


def stored(room, assignment):
    with room.record() as record:
        return {each.label: load_sheet(record, each.code) for each in issued_sheets(record, assignment)}


def test_each_student_has_their_own_sheet_in_the_fixed_places(room):
    key = room.key("day1")
    assert set(key) == {ADA, JOSE, MINH}
    assert len({each["code"] for each in key.values()}) == len({str(each["answers"]) for each in key.values()}) == 3
    assert {path.name for path in (room.folder / "day1/notebooks").iterdir()} == {f"{id}.ipynb" for id in key}
    assert {path.name for path in (room.folder / "day1/print").glob("*.pdf")} == {"period-3.pdf", "period-5.pdf"}


def test_a_late_student_changes_nobody_else_and_has_their_own_pdf(room):
    before, typed_in = room.key("day1"), room.folder / "day1/teacher/answers.csv"
    notebook = (room.folder / f"day1/notebooks/{ADA}.ipynb").read_bytes()
    typed_in.write_bytes(typed := typed_in.read_bytes().replace(b"Okoro,3,", b"Okoro,3,16"))
    room.run("init", "--roster", room.write("roster.csv", ROSTER + "9,Lena Fox,3,\n"))
    room.run("accommodate", "Lena Fox", "large-print", "fewer problems")
    assert "1 new sheet, and 3 already issued" in room.run("generate", "day1").out

    after = room.key("day1")
    assert {id: after[id] for id in before} == before
    assert (room.folder / f"day1/notebooks/{ADA}.ipynb").read_bytes() == notebook
    (own,) = (room.folder / "day1/print/late").iterdir()
    text = "".join(page.extract_text() for page in PdfReader(own).pages)
    assert after["9"]["code"] in text
    assert "Okoro" not in text
    assert stored(room, "day1")["9"].large_print
    assert len(after["9"]["answers"]) < len(after[ADA]["answers"])
    assert typed_in.read_bytes() == typed
    assert after["9"]["code"] in typed_in.with_name("answers-2.csv").read_text(encoding="utf-8")


def test_the_paper_size_is_remembered_and_missing_files_come_back(tmp_path):
    room = Classroom.make(tmp_path, "talent-show", "--paper", "A4", roster="id,name\n1,Ada\n")
    key, pdf = room.key("talent-show"), room.folder / "talent-show/print/worksheets.pdf"
    pdf.unlink()
    room.run("generate", "talent-show")
    assert round(PdfReader(pdf).pages[0].mediabox.width) == 595
    assert room.key("talent-show") == key


def test_two_classes_with_one_roster_have_different_sheets(tmp_path):
    one, other = (Classroom.at(tmp_path / name) for name in "ab")
    for each in (one, other):
        each.run("init", "--roster", each.write("roster.csv", "id,name\n1,Ada\n"))
        each.run("generate", "talent-show")
    assert one.key("talent-show")["1"]["code"] != other.key("talent-show")["1"]["code"]


def test_a_mistake_in_one_assignment_issues_none(room):
    (room.folder / "quiz.toml").write_text(OWN.format("no-such-predictor"))
    assert "quiz.toml" in room.refusal("generate", "day2", "quiz")
    assert not stored(room, "day2")


def test_grading_uses_what_was_issued_though_its_file_has_gone(tmp_path):
    room = Classroom.make(tmp_path, roster="id,name\n1,Ada\n")
    (room.folder / "quiz.toml").write_text(OWN.format("talent-show"))
    room.run("generate", "quiz")
    (room.folder / "quiz.toml").unlink()
    marks = room.grade("quiz", room.notebook("quiz", "1"))["students"]["1"]
    assert marks["score"] == marks["max"] > 0


def test_the_textbook_needs_no_roster_and_replaces_nothing(tmp_path):
    room = Classroom.at(tmp_path)
    room.run("generate", "talent-show", "--textbook", "--copies", "2")
    key = room.key("talent-show")
    first, second = key.values()
    assert first["answers"] == second["answers"]
    assert first["code"] != second["code"]
    assert "--copies" in room.run("generate", "talent-show", "--versions", "2").out
    assert room.key("talent-show") == key


def test_a_student_whom_lettered_copies_do_not_serve_can_have_a_sheet_that_counts(tmp_path):
    room = Classroom.make(tmp_path, roster="id,name,accommodations\n1,Ada Okoro,large print\n")
    assert "no accommodations. For Ada" in room.run("generate", "talent-show", "--versions", "1").out
    room.run("retake", "talent-show", "1")
    assert stored(room, "talent-show")["1"].large_print
    assert room.grade("talent-show", room.notebook("talent-show-retake", "1"))["students"]["1"]["score"] > 0


def test_practice_is_marked_but_never_counts(room):
    marks = room.grade("day1", room.notebook("day1", ADA, wrong=["light_a"]))["students"][ADA]
    assert "José" in room.run("practice", "day1").out
    (key,) = room.key("day1-practice").values()
    assert all(name.startswith("light_") for name in key["answers"])

    practised = room.notebook("day1-practice", ADA, name="practice.ipynb")
    assert room.grade("day1", practised)["students"][ADA] == marks
    shown = room.run("marks", "day1-practice", "--json").json["students"][ADA]
    assert shown["score"] == len(key["answers"])
    assert "day1-practice" not in room.gradebook()[ADA]


def test_another_assignments_table_gets_one_message(room):
    room.run("generate", "talent-show")
    marks = room.grade("talent-show", room.table(room.row("day1", ADA), room.row("day1", JOSE)))
    (problem,) = marks["problems"]
    assert "handprop grade day1" in problem["reason"]


def test_practice_needs_marked_work(room):
    assert "no marked work" in room.refusal("practice", "day1")


def test_a_retake_that_was_cut_short_is_finished_and_not_dealt_twice(room):
    (room.folder / "day1-retake").write_text("in the way")
    assert "day1-retake" in room.refusal("retake", "day1", ADA)
    (room.folder / "day1-retake").unlink()
    room.run("retake", "day1", ADA)
    assert [path.name for path in room.folder.glob("day1-retake*")] == ["day1-retake"]


def test_the_best_or_the_latest_retake_counts(room):
    first = room.grade("day1", room.notebook("day1", ADA, blank=["talent_top"]), room.notebook("day1", JOSE))
    score = first["students"][ADA]["score"]
    below = 100 * (score + 0.5) / first["students"][ADA]["max"]
    room.run("retake", "day1", "--below", below)
    assert list(room.key("day1-retake")) == [ADA]
    assert room.key("day1-retake")[ADA]["answers"] != room.key("day1")[ADA]["answers"]

    room.run("retake", "day1", "--count", "latest")
    untouched = room.folder / f"day1-retake/notebooks/{ADA}.ipynb"
    assert room.grade("day1", untouched)["students"][ADA]["score"] == score
    worse = room.notebook("day1-retake", ADA, blank=["talent_top", "talent_bottom"])
    assert room.grade("day1", worse)["students"][ADA]["score"] == score - 1
    room.run("retake", "day1", "--count", "best")
    assert room.gradebook()[ADA]["day1"] == str(score)

    by_id = room.table({"id": ADA, "talent_top": room.answers("day1-retake", ADA)["talent_top"], "1b": "0"})
    assert "more than one sheet" in room.grade("day1", by_id)["problems"][0]["reason"]
    assert not room.grade("day1-retake", by_id)["problems"]
