"""A class made by each format, which this release must open whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest
from support.browser import serving
from support.classes import ADA, JOSE, MINH, Classroom

from handprop.classroom.record.access_codes import access_codes
from handprop.classroom.record.database import format_version
from handprop.classroom.record.drafts import stored_draft

FORMATS = Path(__file__).with_name("formats")


@pytest.fixture(params=range(1, format_version() + 1))
def version(request):
    return request.param


@pytest.fixture
def room(tmp_path, version):
    room = Classroom.at(tmp_path)
    with ZipFile(FORMATS / f"{version}.zip") as kept:
        kept.extractall(room.folder)
    return room


@pytest.fixture
def said(version):
    return json.loads((FORMATS / f"{version}.json").read_bytes())


def marks(room):
    return {name: room.run("marks", name, "--json").json["students"] for name in ("quiz", "talent-show")}


def layout(room):
    room.record().close()
    with closing(sqlite3.connect(room.folder / "handprop.sqlite")) as record:
        names = record.execute("SELECT type, name FROM sqlite_master").fetchall()
        return {name: record.execute(f"PRAGMA {kind}_info({name})").fetchall() for kind, name in names}


def test_it_has_the_tables_of_a_new_class(room, tmp_path):
    assert layout(room) == layout(Classroom.make(tmp_path / "new")), "a change of schema needs a new format"


def test_its_marks_and_decisions_are_there_and_stand_a_regrade(room, said):
    assert marks(room) == said["marks"]
    history = room.run("history").out
    assert all(each in history for each in said["decisions"])
    assert "came from Minh" in room.run("settle").out
    assert room.run("scans", "quiz", "--json", "--all").json["readings"]
    room.run("grade", "quiz", "--again")
    again = marks(room)["quiz"]
    assert [again[each] for each in (ADA, MINH)] == [said["marks"]["quiz"][each] for each in (ADA, MINH)]


def test_its_sheets_print_as_they_were_issued(room, said):
    room.run("generate", "quiz-retake")
    assert room.key("quiz-retake") == said["keys"]["quiz-retake"]


def test_the_app_has_its_sign_ins_drafts_and_receipts(room, said):
    code = said["keys"]["quiz"][JOSE]["code"]
    with room.record() as record:
        assert access_codes(record) == said["access codes"]
        assert list(stored_draft(record, code, "student").typed.values()) == ["12"]
        assert record.value("SELECT code FROM receipts") == code
    with serving(room) as served:
        assert served.student(JOSE).get(f"/work/{code}").status_code == 200
