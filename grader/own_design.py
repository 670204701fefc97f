"""A problem in which the student chooses the network's numbers."""

from dataclasses import dataclass
from fractions import Fraction

from ..assignments.sheet import Problem
from ..engine.numbers import decimal_text
from ..engine.shape import Shape
from ..engine.steps import steps_of
from ..engine.values import Values
from .answers import Answers
from .follow_through import number_in
from .trace import Trace, exact

OVERSHOOT = (
    "After your update the error is larger than before. That is not a mistake: it is called overshoot. "
    "The learning rate is too large for your numbers, so the step jumps past the target."
)


@dataclass(frozen=True)
class Design:
    problem: Problem  # with the student's givens, and with every step's value unless a given is missing
    missing: tuple[str, ...] = ()  # the printed numbers of the givens that are blank or cannot be read
    dodge: str = ""  # how the design leaves no work to do, as told to the student
    overshoots: bool = False


def read_design(problem: Problem, answers: Answers) -> Design:
    givens, missing = dict(problem.givens), []
    for question in problem.questions:
        if question.given:
            answer = answers.get(question.name)
            number = None if answer and answer.doubt else number_in(answer)
            if number is None:
                missing.append(question.number)
            else:
                givens[question.given] = decimal_text(number)
    problem = problem.model_copy(update={"givens": givens})
    if missing or problem.shape is None:
        return Design(problem, tuple(missing))

    shape, trace = problem.shape, Trace(problem)
    worked: dict[str, Fraction] = {}
    for step in problem.steps:
        if (value := trace.work_step(step.name, worked)) is not None:
            worked[step.name] = value
    steps = tuple(
        step.model_copy(update={"value": decimal_text(worked[step.name])}) if step.name in worked else step
        for step in problem.steps
    )
    values = Values(
        {name: exact(text) for name, text in givens.items()}, {step.name: step.formula for step in steps_of(shape)}
    )
    dodge = _dodge(shape, values)
    return Design(
        problem.model_copy(update={"steps": steps}),
        dodge=dodge and f"{dodge}, so this design leaves no real work to mark. Choose new numbers and try again.",
        overshoots=not dodge and shape.has_rate and _squared_miss(shape, values, True) > _squared_miss(shape, values),
    )


def _dodge(shape: Shape, values: Values) -> str:
    if not any(values[shape.name("input", node.name)] for node in shape.inputs):
        return "Every input is 0"
    for layer in shape.layers[:-1]:
        if not any(values[shape.name("value", node.name)] for node in layer.nodes):
            return "No middle node is active"
    if shape.has_targets and not _squared_miss(shape, values):
        return "The target is the same as the output"
    return ""


def _squared_miss(shape: Shape, values: Values, updated: bool = False) -> Fraction:
    misses = (
        values[shape.name("after" if updated else "value", node.name)] - values[shape.name("target", node.name)]
        for node in shape.layers[-1].nodes
    )
    return sum((miss * miss for miss in misses), Fraction(0))
