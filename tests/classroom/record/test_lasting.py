import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.classes import ADA, JOSE, ROSTER, Classroom

from handprop.classroom.record import database
from handprop.classroom.record.backups import backups_in
from handprop.classroom.record.tries import Try, in_order
from handprop.engine.errors import InputError


@pytest.fixture
def room(tmp_path):
    room = Classroom.copy(tmp_path, "day1")
    room.grade("day1", room.notebook("day1", ADA))
    return room


def marked(room):
    return list(room.run("marks", "day1", "--json").json["students"])


def test_the_one_file_is_the_whole_class(room, tmp_path):
    assert [path.name for path in room.folder.glob("handprop*")] == ["handprop.sqlite"]
    elsewhere = Classroom.at(tmp_path / "Ms Núñez #1 (100%)")
    elsewhere.folder.mkdir()
    shutil.copy(room.folder / "handprop.sqlite", elsewhere.folder)
    elsewhere.run("generate", "day1")
    assert elsewhere.key("day1") == room.key("day1")
    assert elsewhere.gradebook() == room.gradebook()


def test_restoring_keeps_the_record_that_it_replaces(room):
    room.run("backup")
    room.grade("day1", room.notebook("day1", JOSE))
    (backup,) = backups_in(room.folder)
    assert str(backup) in room.run("restore").out
    room.run("restore", backup)
    assert marked(room) == [ADA]
    (kept,) = set(backups_in(room.folder)) - {backup}
    room.run("restore", kept)
    assert marked(room) == [JOSE, ADA]


def test_a_backup_makes_a_class_in_an_empty_folder_and_never_replaces_a_file(room, tmp_path):
    backup, elsewhere = tmp_path / "stick" / "friday.sqlite", Classroom.at(tmp_path / "new")
    room.run("backup", backup)
    assert "already exists" in room.refusal("backup", backup)
    elsewhere.run("restore", backup)
    assert marked(elsewhere) == [ADA]


DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "not a database": lambda content: b"id,name\n" * 500,
    "pages zeroed": lambda content: content[:8192] + bytes(40960) + content[49152:],
    "header zeroed": lambda content: bytes(100) + content[100:],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_is_refused_untouched_and_can_be_restored(room, damage):
    room.run("backup")
    file = room.folder / "handprop.sqlite"
    file.write_bytes(damaged := DAMAGE[damage](file.read_bytes()))
    roster = room.write("roster.csv", ROSTER)
    for command in (["gradebook"], ["init", "--roster", roster], ["generate", "day2", "--textbook"], ["backup"]):
        assert "is damaged" in room.refusal(*command)
    assert "not a backup" in room.refusal("restore", room.write("bad.sqlite", damaged))
    assert file.read_bytes() == damaged
    room.run("restore", *backups_in(room.folder))
    assert marked(room) == [ADA]
    assert [path.read_bytes() for path in (room.folder / "backups").glob("*.damaged")] == [damaged]


def test_a_class_whose_record_has_gone_is_not_started_afresh_over_its_keys(room):
    room.run("backup")
    (room.folder / "handprop.sqlite").unlink()
    for command in (["init", "--roster", room.write("roster.csv", ROSTER)], ["generate", "day1", "--textbook"]):
        assert "is missing" in room.refusal(*command)
    room.run("restore", *backups_in(room.folder))
    assert marked(room) == [ADA]


def test_a_record_from_a_newer_release_is_refused_untouched(room):
    file = room.folder / "handprop.sqlite"
    with closing(sqlite3.connect(file)) as newer:
        newer.execute(f"PRAGMA user_version = {database.format_version() + 1}")
    before = file.read_bytes()
    for command in (["grade", "day1", room.inbox], ["init", "--roster", room.write("roster.csv", ROSTER)]):
        assert "newer handprop" in room.refusal(*command)
    assert file.read_bytes() == before


@pytest.fixture
def next_format(room, tmp_path, monkeypatch):
    """The script that a later release would have."""
    folder = shutil.copytree(database.SCHEMA, tmp_path / "schema") / str(database.format_version() + 1)
    folder.mkdir()
    monkeypatch.setattr(database, "SCHEMA", folder.parent)
    return folder / "change.sql"


def test_a_migration_takes_a_backup_first(room, next_format):
    next_format.write_text(
        "-- Seats; for a plan.\nALTER TABLE students ADD seat TEXT;\nUPDATE students SET seat = ';';\n"
    )
    assert marked(room) == [ADA]
    (backup,) = backups_in(room.folder)
    with room.record() as record, database.Record(backup) as old:
        assert (record.value("SELECT seat FROM students"), record.version) == (";", old.version + 1)


def test_a_migration_that_fails_changes_nothing(room, next_format):
    next_format.write_text("DELETE FROM marks;\nUPDATE nothing SET at = 'all';\n")
    before = (room.folder / "handprop.sqlite").read_bytes()
    with pytest.raises(sqlite3.OperationalError):
        room.record()
    assert (room.folder / "handprop.sqlite").read_bytes() == before


def test_a_full_disk_undoes_the_whole_transaction(room):
    with room.record() as record:
        record.run(f"PRAGMA max_page_count = {record.value('PRAGMA page_count')}")
        with pytest.raises(InputError, match="disk is full"), record.transaction():
            record.run("DELETE FROM marks")
            record.set_setting("large", "x" * 10**6)
        assert record.value("SELECT count(*) FROM marks") == 1


@given(st.lists(st.none() | st.integers(1, 5)))
def test_numbered_tries_are_put_in_order_and_the_others_keep_their_places(attempts):
    tries = [Try(code="", answers={}, source="notebook", attempt=each, id=id) for id, each in enumerate(attempts)]
    ordered = in_order(tries)
    numbered = [(each.attempt, each.id) for each in ordered if each.attempt]
    assert numbered == sorted((each.attempt, each.id) for each in tries if each.attempt)
    assert all(ordered[each.id] is each for each in tries if each.attempt is None)
