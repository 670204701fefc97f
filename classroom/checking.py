"""Trying out a teacher's own predictor or assignment file, without issuing anything."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..assignments.catalog import Catalog, kind_of
from ..assignments.loading import Assignment, assignment_on, load_assignment, load_predictor
from ..assignments.sheet import Problem, Sheet
from ..generator.copies import Copy, Paper
from ..generator.dealing import Dealer
from ..generator.drawing import draw_pool, standard_of
from ..generator.files import write_file
from ..generator.labs import lab_problems
from ..generator.pdf import Press
from ..generator.printing.solutions import solution
from ..generator.printing.worksheets import worksheet

COUNTED_UP_TO = 1000
# Each of a lab's versions has to be trained, so they are counted only this far.
A_CLASS = 150
_A_PERIOD = 30


@dataclass(frozen=True)
class Versions:
    title: str
    count: int
    is_all: bool  # otherwise there are at least this many
    catches: tuple[str, ...]


@dataclass(frozen=True)
class Checked:
    assignment: Assignment
    versions: list[Versions]
    sample: Sheet
    unvarying: dict[str, str]  # by question number, each answer that a whole period would share


def check_file(path: Path, class_dir: Path) -> Checked:
    if kind_of(path) == "assignment":
        # Its predictors may lie beside it, or in the class folder.
        folder = path.parent if path.parent.name != "assignments" else path.parent.parent
        assignment = load_assignment(path, Catalog(class_dir, folder))
    else:
        assignment = assignment_on(load_predictor(path))
    random = np.random.default_rng(0)
    versions = {}
    for part in assignment.parts:
        if part.plan and part.entry.help != "worked":
            pool = draw_pool(part.plan, COUNTED_UP_TO, random)
            title = part.entry.title or part.plan.predictor.title
            versions[title] = Versions(title, len(pool.picks), pool.is_whole, standard_of(part.plan).catches)
        elif part.entry.lab:
            problems = lab_problems(part, A_CLASS, random)
            count = len({_numbers_asked(problem) or problem.tables for problem in problems})
            versions[problems[0].title] = Versions(problems[0].title, count, count < A_CLASS, ())
    sample, *others = Dealer(assignment, "preview").deal([frozenset()] * _A_PERIOD)
    keys = [each.key for each in others]
    unvarying = {
        sample.questions[name].number: answer
        for name, answer in sample.key.items()
        if all(key.get(name) == answer for key in keys)
    }
    return Checked(assignment, list(versions.values()), sample, unvarying)


def _numbers_asked(problem: Problem) -> tuple[str | None, ...]:
    return tuple(question.answer for question in problem.questions if question.kind == "number")


def write_preview(checked: Checked, path: Path, paper: Paper, class_dir: Path) -> list[str]:
    """One student's worksheet, then its solutions. Returns any warnings from printing."""
    copy = Copy("", "A Student", "", checked.sample)
    parts = (worksheet(copy, paper, class_dir), solution([copy], paper, class_dir))
    pdf = Press(class_dir).pdf(parts, f"{checked.sample.title}: preview")
    write_file(path, pdf.content)
    return pdf.warnings
