"""The Gradescope autograder, unpacked and run as Gradescope lays it out."""

import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile

import pytest
from support.classes import ADA, JOSE, Classroom
from support.submissions import require_sandbox

from handprop.classroom.exporting.autograder import run
from handprop.classroom.record import open_record
from handprop.grader.sandbox import Unavailable, pool

USERS = {ADA: {"name": "A. Okoro", "email": "AOkoro@example.org"}, JOSE: {"name": "José Núñez", "email": "j@else.org"}}


@pytest.fixture
def room(tmp_path):
    return Classroom.copy(tmp_path, "day1")


def unpacked(room, *options, name="day1"):
    room.run("export", name, "--to", "gradescope", *options)
    root = room.folder.parent / "autograder"
    with zipfile.ZipFile(room.folder / name / "exports" / f"{name}-gradescope.zip") as package:
        package.extractall(root / "source")
        assert package.getinfo("run_autograder").external_attr >> 16 & stat.S_IXUSR
    return root


def submit(root, sender, *files, how=run):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    for file in files:
        shutil.copy(file, root / "submission")
    (root / "submission_metadata.json").write_text(json.dumps({"users": [USERS[sender]] if sender else []}))
    how(root)
    return json.loads((root / "results" / "results.json").read_bytes())


def by_question(outcome):
    return {test["extra_data"]["question"]: test for test in outcome["tests"] if "extra_data" in test}


def with_script(root):
    """In place of setup.sh, which downloads, the tools folder gets this Python."""
    python = root / "tools" / "venv" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    subprocess.run(["bash", "-n", root / "source" / "setup.sh"], check=True)
    with (root / "source" / "handprop" / "classroom" / "__init__.py").open("a") as carried:
        carried.write("print('the carried copy')\n")
    ran = subprocess.run(["bash", shutil.copy(root / "source" / "run_autograder", root)], capture_output=True)
    assert (ran.returncode, ran.stdout[:16]) == (0, b"the carried copy"), ran.stderr


@pytest.mark.parametrize(
    "how", [run, pytest.param(with_script, marks=pytest.mark.skipif(os.name == "nt", reason="bash"))]
)
def test_it_gives_the_marks_that_grade_gives(room, how):
    top, bottom = (int(room.answers("day1", ADA)[name]) for name in ("talent_top", "talent_bottom"))
    room.run("drop", "day1", "2a")
    notebook = room.notebook(
        "day1", ADA, wrong=["talent_audience"], blank=["book_books_1"], talent_top=f"{top} + 1", talent_bottom=bottom
    )
    outcome = submit(unpacked(room), ADA, notebook, how=how)
    ours = room.grade("day1", notebook)["students"][ADA]
    assert outcome["score"] == ours["score"] < ours["max"]
    assert {name: (test["extra_data"]["status"], test["score"]) for name, test in by_question(outcome).items()} == {
        name: (mark["status"], mark["points"]) for name, mark in ours["questions"].items()
    }
    assert {test["visibility"] for test in outcome["tests"]} == {"visible"}
    assert not any(character.isdigit() for test in by_question(outcome).values() for character in test["output"])


def test_a_classmates_notebook_is_not_marked_and_names_nobody(room):
    outcome = submit(unpacked(room), JOSE, room.notebook("day1", ADA, "work.ipynb"))
    assert "tests" not in outcome
    assert "does not seem to be yours" in outcome["output"]
    assert "Okoro" not in outcome["output"]


def test_an_unknown_sender_is_found_by_sheet_code_but_may_send_only_one(room):
    root, notebooks = unpacked(room), [room.notebook("day1", each) for each in (ADA, JOSE)]
    assert submit(root, None, notebooks[0])["score"] == len(room.answers("day1", ADA))
    assert "Send only your own" in submit(root, None, *notebooks)["output"]


def test_what_is_no_notebook_gets_a_reason(room):
    files = room.table(room.row("day1", ADA)), room.write("cut.ipynb", '{"cells": [')
    output = submit(unpacked(room), ADA, *files)["output"]
    assert all(words in output for words in ("NOT MARKED", "answers.csv: Only a notebook", "cut off"))


def test_an_assessment_shows_no_marks_until_they_are_published(tmp_path):
    room = Classroom.make(tmp_path)
    (room.folder / "quiz.toml").write_text('title = "Q"\npurpose = "assessment"\n[[problems]]\npredictor = "yawn"\n')
    room.run("generate", "quiz")
    outcome = submit(unpacked(room, name="quiz"), ADA, room.notebook("quiz", ADA))
    receipt, *tests = outcome["tests"]
    assert {outcome["visibility"], *(test["visibility"] for test in tests)} == {"after_published"}
    assert (receipt["visibility"], "score" in receipt, "output" in outcome) == ("visible", False, False)
    assert (
        submit(unpacked(room, "--show-results", name="quiz"), ADA, room.notebook("quiz", ADA))["visibility"]
        == "visible"
    )


@pytest.mark.parametrize("kind", ["native", "wasm", None])
def test_student_code_cannot_read_the_key_and_with_no_sandbox_is_not_run(room, monkeypatch, kind):
    def absent(*arguments):
        raise Unavailable("it is not here")

    if kind:
        require_sandbox(kind)
    for other, host in (("native", "NativeHost"), ("wasm", "_wasm_host")):
        if other != kind:
            monkeypatch.setattr(pool, host, absent)
    monkeypatch.delenv("HANDPROP_SANDBOX", raising=False)
    root, top = unpacked(room), room.answers("day1", ADA)["talent_top"]
    reads_key = f"len(open({str(root / 'source' / 'handprop.sqlite')!r}, 'rb').read())"
    notebook = room.notebook("day1", ADA, talent_top=f"max(x for x in [{top}])", book_books_2=reads_key)
    tests = by_question(submit(root, ADA, notebook))
    assert tests["talent_top"]["extra_data"]["status"] == ("right" if kind else "needs-teacher")
    assert "score" not in tests["book_books_2"]
    assert ("handprop.sqlite" if kind else "no sandbox") in tests["book_books_2"]["output"]


def test_it_carries_neither_the_class_secret_nor_anyones_work(room):
    room.grade("day1", room.notebook("day1", ADA))
    room.run("accommodate", ADA, "large-print")
    root = unpacked(room)
    with room.record() as record, open_record(root / "source") as carried:
        assert record.secret.encode() not in carried.path.read_bytes()
        assert not carried.value("SELECT count(*) FROM tries")
        assert "large" not in carried.value("SELECT group_concat(details) FROM students")
