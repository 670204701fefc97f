"""A class to test with, driven through the command line as a teacher would.

    room = Classroom.make(tmp_path, "day1")
    marks = room.grade("day1", room.notebook("day1", "007123", wrong=["talent_top"]))

`Classroom.copy` gives the same in a fraction of the time, from one that is made once for the whole run.
"""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from handprop.classroom.cli import main
from handprop.classroom.record import open_record

HANDPROP = (sys.executable, "-m", "handprop.classroom.cli")
ADA, JOSE, MINH = "007123", "007124", "007126"
ROSTER = f"""id,name,period,email
{ADA},Ada Okoro,3,aokoro@example.org
{JOSE},José Núñez,3,jnunez@example.org
{MINH},Minh Nguyễn,5,mnguyen@example.org
"""


@dataclass(frozen=True)
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def handprop(*arguments, status=0):
    """Run a command in this process. It must end with `status`, unless that is None."""
    out, err, ended = io.StringIO(), io.StringIO(), 0
    try:
        with redirect_stdout(out), redirect_stderr(err):
            main([str(each) for each in arguments])
    except SystemExit as stop:
        ended = stop.code or 0
    assert status in (None, ended), out.getvalue() + err.getvalue()
    return Ran(ended, out.getvalue(), err.getvalue())


def handprop_process(*arguments, **options):
    """Run a command in a process of its own."""
    ran = subprocess.run([*HANDPROP, *map(str, arguments)], capture_output=True, **options)
    return Ran(ran.returncode, ran.stdout.decode(errors="replace"), ran.stderr.decode(errors="replace"))


def spoiled(answer):
    """A wrong answer of the same kind that no named mistake gives."""
    return ("B" if answer == "A" else "A") if answer.isalpha() else str(Decimal(answer) + Decimal("777.7"))


def fill_notebook(content, answers, **lines):
    """The notebook with its `name = ...` lines answered. `lines` replaces others, as in student_name='"Ada"'."""
    notebook = json.loads(content)
    typed = {name: json.dumps(text) if text[:1].isalpha() else text for name, text in answers.items()} | lines
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = re.sub(
                r"(?m)^(\w+) = [^#\n]*",
                lambda line: f"{line[1]} = {typed[line[1]]}  " if line[1] in typed else line[0],
                "".join(cell["source"]),
            )
    return json.dumps(notebook).encode()


@dataclass(frozen=True)
class Classroom:
    folder: Path  # the class
    inbox: Path  # where its students' files go

    @classmethod
    def at(cls, parent):
        (parent / "inbox").mkdir(parents=True, exist_ok=True)
        return cls(parent / "class", parent / "inbox")

    @classmethod
    def make(cls, parent, *generate, roster=ROSTER):
        """`generate` holds the arguments of `handprop generate`."""
        room = cls.at(parent)
        if roster:
            room.run("init", "--roster", room.write("../roster.csv", roster))
            with room.record() as record:
                record.set_setting("secret", "a class for tests")  # the same sheets on every run
        if generate:
            room.run("generate", *generate)
        return room

    @classmethod
    def copy(cls, parent, *generate, roster=ROSTER):
        room = cls.at(parent)
        shutil.copytree(Path(_made_once(generate, roster).name) / "class", room.folder)
        return room

    def run(self, *arguments, status=0):
        return handprop(*arguments, "--class", self.folder, status=status)

    def refusal(self, *arguments):
        """The one message that a refused command gives."""
        ran = self.run(*arguments, status=None)
        assert ran.status in (1, 2), ran.out
        assert not ran.out
        return ran.err

    def grade(self, handout, *paths):
        return self.run("grade", handout, *paths, "--json").json

    def record(self):
        return open_record(self.folder)

    def key(self, handout):
        return json.loads((self.folder / handout / "teacher" / "key.json").read_bytes())

    def answers(self, handout, student, wrong=(), blank=()):
        right = self.key(handout)[student]["answers"]
        return {name: spoiled(text) if name in wrong else text for name, text in right.items() if name not in blank}

    def write(self, name, content):
        path = self.inbox / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def notebook(self, handout, student, name=None, wrong=(), blank=(), **lines):
        """Fill in a student's notebook from the key, and save it in the inbox."""
        issued = (self.folder / handout / "notebooks" / f"{student}.ipynb").read_bytes()
        filled = fill_notebook(issued, self.answers(handout, student, wrong, blank), **lines)
        return self.write(name or f"{student}.ipynb", filled)

    def row(self, handout, student, wrong=(), blank=(), **cells):
        return {"code": self.key(handout)[student]["code"], **self.answers(handout, student, wrong, blank), **cells}

    def table(self, *rows, name="answers.csv"):
        """Save rows, each a dictionary by heading, as an answer table in the inbox."""
        text = io.StringIO()
        writer = csv.DictWriter(text, list(dict.fromkeys(heading for row in rows for heading in row)))
        writer.writeheader()
        writer.writerows(rows)
        return self.write(name, text.getvalue())

    def gradebook(self):
        """The rows of gradebook.csv, by id."""
        self.run("gradebook")
        with (self.folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["id"]: row for row in csv.DictReader(file)}


@cache
def _made_once(generate, roster):
    parent = tempfile.TemporaryDirectory(prefix="handprop-tests-")
    Classroom.make(Path(parent.name), *generate, roster=roster)
    return parent
