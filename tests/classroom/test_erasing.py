import sqlite3
import zlib
from contextlib import closing
from zipfile import ZipFile

from pypdf import PdfReader
from support.classes import ADA, JOSE, Classroom


def readable(path):
    """All that a file holds, unpacked."""
    if path.suffix == ".pdf":
        return "".join(page.extract_text() for page in PdfReader(path).pages).encode()
    if path.suffix in (".xlsx", ".zip"):
        with ZipFile(path) as archive:
            return b"".join(name.encode() + archive.read(name) for name in archive.namelist())
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as record:
            packed = record.execute("SELECT content FROM submission_files UNION ALL SELECT body FROM sheet_bodies")
            return path.read_bytes() + b"".join(zlib.decompress(each) for (each,) in packed)
    return path.read_bytes()


def files_holding(room, *traces):
    files = (path for path in room.folder.rglob("*") if path.is_file())
    contents = {path: str(path.relative_to(room.folder)).encode() + readable(path) for path in files}
    return {path.name for path, content in contents.items() if any(trace.encode() in content for trace in traces)}


def test_nothing_of_an_erased_student_is_left_and_nobody_else_changes(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    traces = ("Okoro", "aokoro", ADA, room.key("day1")[ADA]["code"], "a private thought")
    notebook = room.notebook("day1", ADA, name="Copy of day1.ipynb", think_middle='"a private thought"')
    room.write("cut.ipynb", notebook.read_bytes()[:3000])
    room.table(room.row("day1", ADA, name="Ada Okoro"), room.row("day1", JOSE, wrong=["light_a"]))
    before = room.grade("day1", room.inbox)["students"]
    room.run("mark", "day1", ADA, "1a", "0", "--comment", "Okoro told me")
    room.run("gradebook", "--into", room.write("../export.csv", f"id,name,Day 1\n{ADA},Ada Okoro,\n"))
    room.run("retake", "day1", ADA)
    traces += (room.key("day1-retake")[ADA]["code"],)
    room.run("backup")
    key = room.key("day1")
    assert {"handprop.sqlite", "key.pdf", "period-3.pdf", "gradebook.xlsx"} <= files_holding(room, *traces)

    assert "add --yes" in room.refusal("remove-student", "Ada Okoro")
    room.run("remove-student", "Ada Okoro", "--yes")
    assert files_holding(room, *traces) == set()
    assert room.key("day1") == {id: each for id, each in key.items() if id != ADA}
    assert room.run("marks", "day1", "--json").json["students"] == {JOSE: before[JOSE]}


def test_a_table_that_the_teacher_typed_in_is_named_and_left(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    typed_in = room.folder / "day1/teacher/answers.csv"
    typed_in.write_bytes(typed := typed_in.read_bytes().replace(b"Okoro,3,", b"Okoro,3,16"))
    assert f"may still hold their name or work: {typed_in}" in room.run("remove-student", ADA, "--yes").out
    assert typed_in.read_bytes() == typed


def test_keeping_marks_erases_nothing(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    marks = room.grade("day1", room.notebook("day1", ADA))
    room.run("remove-student", ADA, "--keep-marks")
    assert room.run("marks", "day1", "--json").json == marks
    assert "has left" in room.refusal("retake", "day1", ADA)
