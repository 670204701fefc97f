import pytest
from openpyxl import load_workbook
from support.classes import ADA, JOSE, MINH, Classroom

CANVAS = (
    "Student,ID,SIS User ID,Section,{} (4412),Essay (9)\r\n    Points Possible,,,,10.00,5.00\r\n"
    f'"Okoro, Ada",5501,{ADA},3,8.00,4\r\n"Núñez, José",5502,{JOSE},3,7.00,\r\n"Nguyễn, Minh",5503,{MINH},5,6.00,3\r\n'
)


@pytest.fixture
def room(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    room.table(room.row("day1", ADA), room.row("day1", JOSE, think_middle="Because"))
    room.grade("day1", room.inbox)
    return room


def test_only_final_marks_go_into_a_new_copy_of_the_export(room):
    export = room.write("canvas.csv", CANVAS.format("Day 1"))
    said = room.run("gradebook", "--into", export).out
    assert export.read_bytes() == CANVAS.format("Day 1").encode()
    assert (room.folder / "exports/canvas-filled.csv").read_bytes() == export.read_bytes().replace(b"8.00", b"10")
    assert "8.00 becomes 10" in said
    assert "waits for you: José" in said


def test_an_excused_or_held_student_is_left_as_they_were(room):
    room.run("excuse", "day1", JOSE)
    room.grade("day1", room.notebook("day1", ADA, name="Minh Nguyễn - day1.ipynb"))
    export = room.write("canvas.csv", CANVAS.format("Day 1"))
    assert "Excused from day1" in room.run("gradebook", "--into", export, "--output", room.inbox / "out.csv").out
    assert (room.inbox / "out.csv").read_bytes() == export.read_bytes()


def test_an_unclear_column_is_asked_about(room):
    export = room.write("canvas.csv", CANVAS.format("Networks"))
    assert "Networks (4412)" in room.refusal("gradebook", "--into", export)
    assert not (room.folder / "exports").exists()
    room.run("gradebook", "--into", export, "--column", "Networks", "--out-of", "20")
    assert b",3,20,4" in (room.folder / "exports/canvas-filled.csv").read_bytes()


def test_the_export_itself_is_never_written_over(room):
    export = room.write("canvas.csv", CANVAS.format("Day 1"))
    assert "another name" in room.refusal("gradebook", "--into", export, "--output", export)


def test_the_workbook_has_a_column_for_each_question(room):
    room.run("init", "--roster", room.write("more.csv", "id,name\n9,=1+1\n"))
    assert room.gradebook()["9"]["name"] == "'=1+1"
    headings, *rows = load_workbook(room.folder / "gradebook.xlsx")["day1"].values
    by_id = {row[0]: dict(zip(headings, row, strict=True)) for row in rows}
    assert by_id[ADA]["1a talent_top"] == 1
    assert by_id[ADA]["score"] == len(room.answers("day1", ADA))
    assert [value for heading, value in by_id[JOSE].items() if "think_middle" in heading] == ["to mark"]
    assert by_id[MINH]["score"] is None
