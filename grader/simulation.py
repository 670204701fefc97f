"""Made-up students, for the demo, the tests and the measured rates."""

from collections.abc import Mapping
from fractions import Fraction

from ..assignments.sheet import Problem, Question, Sheet
from ..engine.mistakes import MISTAKES, swapped_formulas
from ..engine.numbers import decimal_text, round_half_up
from .answers import Answers
from .own_design import read_design
from .trace import Trace, exact
from .typed import read_typed

_DESIGN_WEIGHTS = ("0.5", "-0.2", "0.3", "0.4", "0.6", "-0.1", "0.8")


def simulated_answers(
    sheet: Sheet, mistake: str | None = None, *, variant: int = 0, slips: Mapping[str, Fraction | int] | None = None
) -> dict[str, str]:
    """What a student types for each number and choice, carrying on faithfully from their own answers.

    They make the named `mistake` wherever they can, and each question in `slips` comes out wrong by that much.
    """
    typed: dict[str, str] = {}
    for problem in sheet.problems:
        typed |= simulated_problem(problem, mistake, variant=variant, slips=slips)
    return typed


def simulated_problem(
    problem: Problem, mistake: str | None = None, *, variant: int = 0, slips: Mapping[str, Fraction | int] | None = None
) -> dict[str, str]:
    typed, slips = _design(problem), slips or {}
    if typed:
        problem = read_design(problem, _read({each.name: each for each in problem.questions}, typed)).problem
    swapped = swapped_formulas(problem.shape, MISTAKES[mistake].variants[variant]) if mistake and problem.shape else {}
    trace = Trace(problem)
    filled: dict[str, Fraction] = {}
    for step, question in trace.boxes.items():
        if (value := trace.work_step(step, filled, swapped)) is not None:
            value += slips.get(question.name, 0)
            filled[step] = value
            typed[question.name] = decimal_text(
                value if question.places is None else round_half_up(value, question.places)
            )
    for question in problem.questions:
        if question.kind == "choice":
            chosen = (each.letter for each in question.choices if each.when and trace.work(each.when, filled, swapped))
            if letter := next(chosen, question.answer):
                typed[question.name] = letter
        elif question.answer is not None and question.step not in trace.boxes:
            typed[question.name] = decimal_text(exact(question.answer) + slips.get(question.name, 0))
    return {question.name: typed[question.name] for question in problem.questions if question.name in typed}


def as_answers(sheet: Sheet, typed: Mapping[str, str]) -> Answers:
    """The typing as one try, read as an answer table would be."""
    return _read(sheet.questions, typed)


def _read(questions: Mapping[str, Question], typed: Mapping[str, str]) -> Answers:
    return {name: answer for name, text in typed.items() if (answer := read_typed(text, questions[name]))}


def _design(problem: Problem) -> dict[str, str]:
    """A design with work in it: small whole inputs and targets, and weights of both signs."""
    chosen = [question for question in problem.questions if question.given]
    weights = [question for question in chosen if str(question.given).endswith(("_weight", "_bias"))]
    others = [question for question in chosen if question not in weights]
    typed = {question.name: _DESIGN_WEIGHTS[at % len(_DESIGN_WEIGHTS)] for at, question in enumerate(weights)}
    return typed | {question.name: str(at + 2) for at, question in enumerate(others)}
