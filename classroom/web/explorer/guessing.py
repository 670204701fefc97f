"""Judging a guess. Nothing is recorded: it is only for the one who guessed."""

from dataclasses import replace
from fractions import Fraction

from ....assignments.phrasing import SKILLS, worked_step
from ....assignments.sheet import Problem
from ....engine.mistakes import MISTAKES
from ....engine.numbers import round_half_up
from ....engine.steps import Step, given_names, steps_of
from ....generator.problems import step_question
from ....grader.answers import Answer
from ....grader.closeness import is_rounding_of, is_same
from ....grader.diagnosis import Diagnosis
from ....grader.trace import Trace
from .numbers import is_shown_exactly, shown
from .walk import INNER_KINDS, Walk

# Trying every named mistake on a larger network would hold up the page.
_MOST_STEPS_DIAGNOSED = 80
_SHORT_PLACES = 4


def is_right(walk: Walk, step: Step, guess: Fraction) -> bool:
    """A long value may be rounded to two places that tell something, and worked from the numbers as they are shown."""
    value, formula = walk.values[step.name], walk.written_out(step)
    if is_same(guess, value):
        return True
    as_shown = {name: _as_shown(walk.values[name]) for name in formula.names()}
    if value == round_half_up(value, _SHORT_PLACES) and all(walk.values[name] == as_shown[name] for name in as_shown):
        return False
    places = next((places for places in (2, 3) if abs(value) * 10**places >= 10), _SHORT_PLACES)
    return any(is_rounding_of(guess, each, places) for each in (value, formula.evaluate(as_shown.__getitem__)))


def advice(walk: Walk, step: Step, guess: Fraction) -> str:
    """For a wrong guess. It never gives the value away."""
    value = walk.values[step.name]
    if mistake := _mistake(walk, step, guess):
        return f"Not {shown(guess)}. {MISTAKES[mistake].sentence}"
    if is_right(walk, step, -guess):
        return f"Not {shown(guess)}. Check the sign."
    if abs(guess - value) <= abs(value) / 20:
        return f"{shown(guess)} is close. Check your arithmetic, and give every decimal place that you can."
    return f"Not {shown(guess)}: it is {'higher' if value > guess else 'lower'}. Try again, or reveal it."


def _as_shown(number: Fraction) -> Fraction:
    return number if is_shown_exactly(number) else round_half_up(number, _SHORT_PLACES)


def _mistake(walk: Walk, step: Step, guess: Fraction) -> str | None:
    """As a sheet's box is diagnosed, with every other step already printed."""
    skill = SKILLS[step.kind]
    shape = replace(walk.shape, has_targets=skill != "forward", has_rate=skill == "update")
    if len(steps_of(shape)) > _MOST_STEPS_DIAGNOSED:
        return None
    steps = {
        each.name: worked_step(each, "", str(walk.values[each.name]), each.kind not in INNER_KINDS)
        for each in steps_of(shape)
    }
    question = step_question("guess", steps[step.name])
    problem = Problem(
        number=None, title="", shape=shape, steps=tuple(steps.values()), questions=(question,),
        givens={name: str(walk.values[name]) for name in given_names(shape)},
    )  # fmt: skip
    diagnosis = Diagnosis(Trace(problem), {question.name: Answer(text="", number=str(guess))}, {})
    return next(iter(diagnosis.explanations(step.name)), None)
