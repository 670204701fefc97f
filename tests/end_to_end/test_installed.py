"""The main job, with handprop installed from a wheel and from a git URL, away from the checkout."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from support.classes import fill_notebook, spoiled
from support.programs import require

CHECKOUT = Path(__file__).parents[2]
PACKAGES = ("engine", "assignments", "templates", "generator", "grader", "classroom")
DAYS = ("day1", "day2", "day3")
ROSTER = """Student,ID,SIS User ID,SIS Login ID,Section,Current Score
    Points Possible,,,,,(read only)
"Quist, Runa",71,00420,rquist,Period 1,
"Abara, Chidi",72,00421,cabara,Period 1,
"""
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
ALONE = ("--no-deps", "--no-build-isolation", "--no-index")


def run(*command, **options):
    ran = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", errors="replace", **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def files_in(folder):
    paths = (path for package in PACKAGES for path in (folder / package).rglob("*"))
    return {path.relative_to(folder) for path in paths if path.is_file() and "__pycache__" not in path.parts}


@pytest.fixture
def source(tmp_path):
    copy = tmp_path / "source"
    for package in PACKAGES:
        shutil.copytree(CHECKOUT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, copy)
    return copy


def test_a_git_url_installs_every_file(source, tmp_path):
    git = (require("git"), "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "All")):
        run(*git, *step)
    run(*PIP, "install", *ALONE, "--no-compile", "--target", tmp_path / "site", f"git+{source.as_uri()}")
    assert [path.name for path in (tmp_path / "site").iterdir() if path.name in PACKAGES] == []
    assert files_in(tmp_path / "site" / "handprop") == files_in(source)


def test_a_wheel_takes_a_roster_to_the_right_marks(source, tmp_path):
    site, room, inbox = tmp_path / "site", tmp_path / "class", tmp_path / "inbox"
    run(*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, source)
    run(*PIP, "install", *ALONE, "--target", site, *tmp_path.glob("*.whl"))
    assert files_in(site / "handprop") == files_in(source)

    room.mkdir()
    away = {"cwd": room, "env": os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}}
    found_at = run(sys.executable, "-c", "import handprop.grader as it; print(it.__file__)", **away)
    assert Path(found_at.strip()).is_relative_to(site)

    def handprop(*arguments):
        return run(sys.executable, "-m", "handprop.classroom.cli", *arguments, **away)

    (tmp_path / "canvas.csv").write_text(ROSTER, encoding="utf-8")
    handprop("init", "--roster", tmp_path / "canvas.csv")
    handprop("generate", *DAYS)
    expected = {}
    for day in DAYS:
        key = json.loads((room / day / "teacher" / "key.json").read_bytes())["00420"]["answers"]
        last = list(key)[-1]
        filled = fill_notebook(
            (room / day / "notebooks" / "00420.ipynb").read_bytes(), key | {last: spoiled(key[last])}
        )
        notebook = NotebookClient(nbformat.reads(filled.decode(), as_version=4)).execute()
        (inbox / day).mkdir(parents=True)
        nbformat.write(notebook, inbox / day / "my work.ipynb")

        graded = json.loads(handprop("grade", day, inbox / day, "--json"))
        assert graded["problems"] == []
        marks = graded["students"]["00420"]
        assert {name: marks["questions"][name]["status"] for name in key} == dict.fromkeys(key, "right") | {
            last: "wrong"
        }
        assert marks["score"] == len(key) - 1
        expected[day] = str(marks["score"])

    handprop("gradebook")
    with (room / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["id"]: {day: row[day] for day in DAYS} for row in csv.DictReader(file)}
    assert rows == {"00420": expected, "00421": dict.fromkeys(DAYS, "")}
