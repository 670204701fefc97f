"""Start-up, and how time and memory grow with ten times the students.

    python benchmarks/scaling.py [STUDENTS]

Every figure is a whole command from a cold start. Sheets are dealt but not printed: printing has its own benchmark.
"""

import csv
import json
import sys
import tempfile
from pathlib import Path
from statistics import median
from zipfile import ZIP_DEFLATED, ZipFile

from measure import Run, handprop, measure, report, write_roster

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.classes import fill_notebook

from handprop.assignments.catalog import Catalog
from handprop.classroom.record import open_record
from handprop.classroom.record.sheets import Handout, add_sheet
from handprop.classroom.record.students import students
from handprop.engine.mistakes import MISTAKES
from handprop.generator.copies import Copy
from handprop.generator.dealing import Dealer
from handprop.generator.notebooks import notebook
from handprop.grader.simulation import simulated_answers

ASSIGNMENT = "day2"
EXPORTS = ("moodle", "canvas", "gradescope")


def deal(folder: Path) -> list[Copy]:
    assignment = Catalog().assignment(ASSIGNMENT)
    handout = Handout(ASSIGNMENT, ASSIGNMENT, assignment.title, assignment.purpose)
    with open_record(folder) as record, record.transaction():
        everyone = students(record)
        sheets = Dealer(assignment, record.secret).deal([frozenset()] * len(everyone))
        for student, sheet in zip(everyone, sheets, strict=True):
            add_sheet(record, sheet, handout, "own", student.id)
    return [Copy(each.id, each.name, each.period, sheet) for each, sheet in zip(everyone, sheets, strict=True)]


def typed_answers(copies: list[Copy]) -> list[dict[str, str]]:
    """Two students in three make one of the named mistakes throughout."""
    mistakes = list(MISTAKES)
    return [
        simulated_answers(copy.sheet, mistakes[at % len(mistakes)] if at % 3 else None)
        for at, copy in enumerate(copies)
    ]


def write_zip(path: Path, copies: list[Copy]) -> Path:
    """As Moodle lays it out. One notebook is drawn, and each student's has its size, their code and their answers."""
    drawn = notebook(copies[0])
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as download:
        for at, (copy, answers) in enumerate(zip(copies, typed_answers(copies), strict=True)):
            own = drawn.replace(copies[0].sheet.code.encode(), copy.sheet.code.encode())
            download.writestr(f"{copy.name}_{at}_assignsubmission_file/{ASSIGNMENT}.ipynb", fill_notebook(own, answers))
    return path


def write_table(path: Path, copies: list[Copy]) -> Path:
    rows = [{"code": copy.sheet.code, **answers} for copy, answers in zip(copies, typed_answers(copies), strict=True)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def graded(path: Path, folder: Path, count: int) -> Run:
    run = handprop("grade", ASSIGNMENT, path, "--json", folder=folder)
    marks = json.loads(run.output)
    assert (len(marks["students"]), marks["problems"]) == (count, []), marks["problems"][:3]
    return run


def runs_for(parent: Path, count: int) -> dict[str, Run]:
    folder, on_paper = parent / f"class-{count}", parent / f"paper-{count}"
    roster = write_roster(parent / "roster.csv", count)
    runs = {"`init`": handprop("init", "--roster", roster, "--class", folder)}
    copies = deal(folder)
    handprop("backup", on_paper / "handprop.sqlite", folder=folder)
    runs["`grade` of a zip"] = graded(write_zip(parent / f"{count}.zip", copies), folder, count)
    runs["`grade` of a table"] = graded(write_table(parent / "answers.csv", copies), on_paper, count)
    export = parent / "export.csv"
    export.write_text("id,name,Day 2\n" + "".join(f"{each.student_id},{each.name},\n" for each in copies))
    runs["`gradebook --into`"] = handprop("gradebook", "--into", export, folder=folder)
    for system in EXPORTS:
        runs[f"`export --to {system}`"] = handprop("export", ASSIGNMENT, "--to", system, folder=folder)
    return runs


def thirty_notebooks(parent: Path) -> Run:
    folder = parent / "thirty"
    handprop("init", "--roster", write_roster(parent / "roster.csv", 30), "--class", folder)
    return graded(write_zip(parent / "thirty.zip", deal(folder)), folder, 30)


def start_up(parent: Path, count: int) -> None:
    regrade = ("grade", ASSIGNMENT, parent / f"{count}.zip")
    commands = {
        "`--help`": ("--help",),
        "`list`": ("list",),
        f"A regrade of {count} notebooks with nothing new": regrade,
    }
    for name, arguments in commands.items():
        pairs = [
            (handprop(*arguments, folder=parent / f"class-{count}"), measure([sys.executable, "-c", "import numpy"]))
            for _ in range(7)
        ]
        ours, numpy = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
        report(name, f"{ours / numpy:.1f}× `import numpy` ({ours:.2f} s)", "under 5×")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        parent = Path(name)
        small = runs_for(parent, count)
        start_up(parent, count)
        table, notebooks = small["`grade` of a table"].seconds, thirty_notebooks(parent).seconds
        report(
            f"A table of {count} students against 30 notebooks",
            f"{table / notebooks:.1f}× ({table:.1f} s)",
            "at most 3×",
        )
        for work, large in runs_for(parent, count * 10).items():
            ratio = large.seconds / small[work].seconds
            figure = f"{ratio:.1f}× ({large.seconds:.1f} s), {large.megabytes:.0f} MB"
            report(f"{work}, {count * 10:,} students against {count}", figure, "at most 12×, within 1 GB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 150)
