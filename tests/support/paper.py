"""Sheets printed for scanning, written on and put through the simulated copier. The same every run.

paper = Paper.copy(tmp_path)
marks = paper.grade(paper.pdf(paper.pages(ADA, quiz_top="7")))
"""

import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from random import Random

from support.classes import Classroom

from handprop.classroom.record.sheets import load_sheet
from handprop.classroom.scans.layouts import printed_layout
from handprop.classroom.scans.made_up import written_pages
from handprop.generator.pdf.pango import require_pango
from handprop.grader.scan.simulated.copier import Copier
from handprop.grader.scan.simulated.writing import Entry
from handprop.grader.simulation import simulated_answers

# Numbers on page 1; more numbers, choices and a written answer on page 2.
QUIZ = """
title = "Quiz"

[[problems]]
predictor = "city-park"
prefix = "park"
ask = ["*_error_1"]

[[problems]]
predictor = "street-musician"
prefix = "music"

[[problems]]
prefix = "word"
words = { bias = "A fixed number that a node adds.", error = "Prediction minus target." }

[[problems]]
title = "Explain"
prefix = "say"
questions = [{ name = "why", prompt = "Why send errors back?", rubric = ["Says why."], model_answer = "To learn." }]
"""
GREY = Copier(dust=0)  # a speck in the wrong place is a decimal point


def make_class(parent, *generate, large_print=None):
    require_pango()
    room = Classroom.make(parent)
    with room.record() as record:
        record.set_setting("secret", "paper")
    (room.folder / "quiz.toml").write_text(QUIZ, encoding="utf-8")
    if large_print:
        room.run("accommodate", large_print, "large-print")
    room.run("generate", *generate)
    return room


@cache
def _made_once():
    parent = tempfile.TemporaryDirectory(prefix="handprop-tests-")
    make_class(Path(parent.name), "quiz", "--scan")
    return parent


def picture_file(picture, kind="JPEG", **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


@dataclass(frozen=True)
class Paper:
    room: Classroom
    handout: str = "quiz"

    @classmethod
    def copy(cls, parent):
        room = Classroom.at(parent)
        shutil.copytree(Path(_made_once().name) / "class", room.folder)
        return cls(room)

    def code(self, student):
        return self.room.key(self.handout)[student]["code"]

    def sheet(self, student):
        with self.room.record() as record:
            return load_sheet(record, self.code(student))

    def layout(self, student):
        with self.room.record() as record:
            return printed_layout(record, self.code(student)).layout

    def right(self, student, **slips):
        """The right answers, or those that follow from slips."""
        return simulated_answers(self.sheet(student), slips=slips)

    def pages(self, student, seed=0, **changes):
        """The sheet answered rightly, but for `changes`: text, an Entry, or None for a blank."""
        written = {name: "words" for name, each in self.sheet(student).questions.items() if each.kind == "written"}
        entries = {
            name: Entry(entry) if isinstance(entry, str) else entry
            for name, entry in (self.right(student) | written | changes).items()
            if entry is not None
        }
        with self.room.record() as record:
            return written_pages(record, self.code(student), entries, Random(seed))

    def pdf(self, pages, name="pile.pdf", copier=GREY, seed=0):
        random = Random(seed)
        return self.room.write(name, copier.pdf(copier.scan(page, random) for page in pages))

    def grade(self, *paths):
        return self.room.grade(self.handout, *paths)

    def review(self, *options):
        return self.room.run("scans", self.handout, "--json", *options).json

    def cards(self, student):
        """Every reading of the student's, by question."""
        code = self.code(student)
        return {card["question"]: card for card in self.review("--all")["readings"] if card["code"] == code}

    def statuses(self, student):
        marks = self.room.run("marks", self.handout, "--json").json["students"][student]["questions"]
        return {name: mark["status"] for name, mark in marks.items()}

    def confirm_all(self, student, **changes):
        """As a teacher who can read what `pages` wrote."""
        written = self.right(student) | changes
        typed = [
            f"{card['id']}={written[name] or ''}"
            for name, card in self.cards(student).items()
            if card["group"] not in ("settled", "confirmed")
        ]
        if typed:
            self.room.run("confirm", *typed)
