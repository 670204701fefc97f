"""The teacher's guide to an assignment: how to teach it, with the textbook version worked for the board."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from ..assignments.catalog import Catalog
from ..assignments.exercises import EXERCISES
from ..assignments.exercises.solutions import MODEL
from ..assignments.loading import Assignment, Part
from ..assignments.phrasing import shown_number
from ..assignments.sheet import Problem, Question
from ..engine.mistakes import MISTAKES, Mistake, mistaken_formulas
from ..engine.values import Values
from . import pdf
from .copies import Paper
from .dealing import Dealer
from .diagrams import STANDARD, diagrams_of, picture_of
from .diagrams.charts import valleys_picture
from .drawing import standard_of
from .printing.blocks import Answered, Block, Figure
from .printing.measures import Measures
from .printing.solutions import solution_blocks

# The share of the error that each update leaves. These are for a sketch, so they are not any run's own.
_STRIDES = {"Too small: it crawls": 0.88, "About right: it settles": 0.35, "Too large: it overshoots": -1.2}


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
    blocks: list[Block]
    slips: list[Slip]


def guide_stamp(name: str, class_dir: Path | None) -> str:
    """Changes whenever the guide would."""
    assignment = Catalog(class_dir).assignment(name)
    parts = [(part.entry, part.predictor and part.predictor.spec) for part in assignment.parts]
    return repr((assignment.title, assignment.aim, assignment.rules, assignment.guide, parts))


def guide(name: str, paper: Paper, class_dir: Path | None = None) -> pdf.Part:
    assignment = Catalog(class_dir).assignment(name)
    problems = _textbook_problems(assignment)
    plain = [(part.entry, problem) for part, problem in problems.items() if not (part.predictor or part.entry.design)]
    talk = [question for entry, problem in plain for question in problem.questions[len(entry.words) :]]
    exercises = [EXERCISES[part.entry.exercise] for part in assignment.parts if part.entry.exercise]
    return pdf.part(
        "print/guide.html",
        class_dir,
        assignment=assignment,
        boards=list(_boards(problems)),
        words=[pair for part in problems for pair in part.entry.words.items()],
        discussion=[_answered(each) for each in talk],
        code=[(each.title, [MODEL[function.name] for function in each.functions]) for each in exercises],
        paper=paper,
        scale=1,
    )


def _textbook_problems(assignment: Assignment) -> dict[Part, Problem]:
    """What a student with no accommodations answers on paper, under the same numbers."""
    parts = [
        replace(part, entry=part.entry.changed(title="", story="")) if part.plan else part
        for part in assignment.parts
        if not (part.entry.help == "worked" or part.entry.extension)
    ]
    [sheet] = Dealer(replace(assignment, parts=tuple(parts)), "guide", textbook=True).deal([frozenset()])
    return {part: problem for part, problem in zip(parts, sheet.problems, strict=True) if not problem.is_code}


def _boards(problems: dict[Part, Problem]) -> Iterator[Board]:
    """Each predictor's hand problem goes on the board only once."""
    worked = set()
    for part, problem in problems.items():
        if part.entry.design:
            yield Board(problem, "", list(_blocks(part, problem)), [])
        elif part.predictor and (part.predictor, part.entry.lab) not in worked:
            worked.add((part.predictor, part.entry.lab))
            spec = part.predictor.spec
            point = (spec.lab.point if spec.lab and part.entry.lab else "") or spec.point
            yield Board(problem, point, list(_blocks(part, problem)), list(_slips(part, problem)))


def _blocks(part: Part, problem: Problem) -> Iterator[Block]:
    if part.entry.lab:
        yield from (Figure(picture_of(diagram)) for diagram in diagrams_of(problem))
    yield from Measures().panels(problem.tables, problem.charts)
    for block in solution_blocks(problem.model_copy(update={"tables": (), "charts": ()})):
        yield _answered(block.question) if isinstance(block, Answered) and block.question.choices else block
    lab = part.predictor.spec.lab if part.predictor and part.entry.lab else None
    if lab and lab.kind == "rates" and any(question.sketch for question in problem.questions):
        steps = [[stride**update for update in (1, 2, 3)] for stride in _STRIDES.values()]
        yield Figure(valleys_picture(list(_STRIDES), STANDARD, steps))


def _answered(question: Question) -> Answered:
    """A choice goes without its letter, which differs from sheet to sheet."""
    right = next((choice.text for choice in question.choices if choice.letter == question.answer), None)
    return Answered(question, right or question.model_answer, 0)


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
