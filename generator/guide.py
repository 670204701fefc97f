"""The teacher's guide to an assignment: how to teach it, with the textbook version worked for the board."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ..assignments.catalog import Catalog
from ..assignments.loading import Assignment, Part
from ..assignments.phrasing import shown_number
from ..assignments.sheet import Problem
from ..engine.mistakes import MISTAKES, Mistake, mistaken_formulas
from ..engine.values import Values
from . import pdf
from .copies import Paper
from .dealing import Dealer
from .drawing import standard_of
from .printing.solutions import solution_blocks


@dataclass(frozen=True)
class Slip:
    """A mistake, and the first answer on the board that it would change."""

    mistake: Mistake
    step: str
    wrong: str
    right: str


@dataclass(frozen=True)
class Board:
    problem: Problem
    point: str
    slips: list[Slip]


def guide_stamp(name: str, class_dir: Path | None) -> str:
    """Changes whenever the guide would."""
    assignment = Catalog(class_dir).assignment(name)
    parts = [(part.entry, part.predictor and part.predictor.spec) for part in assignment.parts]
    return repr((assignment.title, assignment.aim, assignment.rules, assignment.guide, parts))


def guide(name: str, paper: Paper, class_dir: Path | None = None) -> pdf.Part:
    assignment = Catalog(class_dir).assignment(name)
    parts = _parts_to_show(assignment)
    [sheet] = Dealer(replace(assignment, parts=tuple(parts)), "guide", textbook=True).deal([frozenset()])
    pairs = list(zip(parts, sheet.problems, strict=True))
    boards = [
        Board(problem, part.predictor.spec.point if part.plan else "", list(_slips(part, problem)))
        for part, problem in pairs
        if part.predictor
    ]
    return pdf.part(
        "print/guide.html",
        class_dir,
        assignment=assignment,
        sheet=sheet,
        boards=boards,
        words=[pair for part in parts for pair in part.entry.words.items()],
        discussion=[
            each for part, problem in pairs if not part.predictor for each in problem.questions if each.model_answer
        ],
        blocks_of=solution_blocks,
        paper=paper,
        scale=1,
    )


def _parts_to_show(assignment: Assignment) -> list[Part]:
    """What every student answers on paper, with each predictor's hand problem only once."""
    parts: list[Part] = []
    for part in assignment.parts:
        entry = part.entry
        is_repeat = part.plan and any(each.plan and each.predictor is part.predictor for each in parts)
        if not (is_repeat or entry.help == "worked" or entry.exercise or entry.extension):
            parts.append(replace(part, entry=entry.changed(title="", story="")) if part.plan else part)
    return parts


def _slips(part: Part, problem: Problem) -> Iterator[Slip]:
    if part.plan is None:
        return
    steps = {step.name: step for step in problem.steps}
    printed = problem.givens | {name: step.value for name, step in steps.items() if step.shown}
    known = {name: Fraction(text) for name, text in printed.items()}
    exact = [name for name in part.plan.asked if name not in part.plan.rounding]
    for mistake in (MISTAKES[name] for name in part.plan.predictor.catches or standard_of(part.plan).catches):
        mistaken = Values(known, part.plan.formulas | mistaken_formulas(part.plan.shape, mistake))
        if name := next((name for name in exact if mistaken[name] != Fraction(steps[name].value)), None):
            yield Slip(mistake, steps[name].label, shown_number(mistaken[name]), shown_number(steps[name].value))
