"""A hand problem before its numbers are drawn: every draw, formula and question, checked against each other."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ..engine.formula import Formula
from ..engine.mistakes import MISTAKES
from ..engine.network import Array
from ..engine.shape import Shape, StepKind
from ..engine.steps import Step, given_names, steps_of
from .givens import draws_of, shape_of, textbook_of
from .phrasing import placeholders
from .question_specs import QuestionSpec
from .schema import Entry, Predictor
from .toml_files import Misplaced, Place, plain_key, suggestion

MAX_QUESTIONS = 52
# In `ask` and `show`, each of these words stands for all the steps of a kind.
GROUPS: dict[str, StepKind] = {
    "before_bias": "weighted",
    "sums": "sum",
    "values": "value",
    "shares": "share",
    "arriving": "arriving",
    "errors": "error",
    "adjustments": "adjustment",
    "new_weights": "new",
    "after_update": "after",
}
_USUAL_KINDS = ("value", "error", "adjustment", "new")


@dataclass(frozen=True, eq=False)
class Plan:
    source: str  # its file, for messages
    predictor: Predictor
    shape: Shape
    choices: dict[str, tuple[Fraction, ...]]  # what is drawn
    formulas: dict[str, Formula]  # everything else
    textbook: dict[str, Fraction] | None
    steps: tuple[Step, ...]
    keeps: tuple[Formula, ...] = ()
    questions: tuple[QuestionSpec, ...] = ()
    asked: tuple[str, ...] = ()  # steps, in working order
    shown: frozenset[str] = frozenset()

    @cached_property
    def givens(self) -> tuple[str, ...]:
        return (*given_names(self.shape), *self.predictor.numbers)

    @cached_property
    def fingerprint(self) -> tuple[str, ...]:
        """The numbers by which versions are told apart."""
        return self.asked or self.givens

    @cached_property
    def float_choices(self) -> dict[str, Array]:
        return {name: np.array(options, dtype=float) for name, options in self.choices.items()}

    @cached_property
    def worked(self) -> tuple[str, ...]:
        """The steps that a student has to work out, whether or not they have a box."""
        steps = {step.name: step.formula for step in self.steps if step.name not in self.shown}
        needed, waiting = set(), list(self.asked)
        while waiting:
            name = waiting.pop()
            if name in steps and name not in needed:
                needed.add(name)
                waiting += steps[name].names()
        return tuple(name for name in steps if name in needed)

    @cached_property
    def rounding(self) -> dict[str, int]:
        """The places of each step that has to be rounded: those that say so, and all that follow a smooth function."""
        places = {each.name: each.places for each in self.questions if each.places is not None}
        endless: set[str] = set()
        for name in in_order(self.formulas):
            if name in self.formulas and _is_endless(self.formulas[name], endless):
                endless.add(name)
        return dict.fromkeys(endless, self.predictor.places) | places


def plan_of(predictor: Predictor, source: str) -> Plan:
    if not predictor.rounds:
        raise Misplaced((), "needs a [[rounds]] table with the inputs to work with")
    shape = shape_of(predictor)
    draws = draws_of(predictor, shape)
    steps = steps_of(shape)
    for name, count in Counter([*given_names(shape), *predictor.numbers, *(step.name for step in steps)]).items():
        if count > 1:
            raise Misplaced(("layers",), f"two numbers would both be called {name}; rename a node")
    choices = {name: draw for name, (draw, _) in draws.items() if not isinstance(draw, Formula)}
    formulas = {name: draw for name, (draw, _) in draws.items() if isinstance(draw, Formula)}
    for name, formula in formulas.items():
        check_names(formula.names(), [*draws, *(step.name for step in steps)], draws[name][1])
    formulas |= {step.name: step.formula for step in steps}
    in_order(formulas)
    for at, mistake in enumerate(predictor.catches):
        if mistake not in MISTAKES:
            raise Misplaced(("catches", at), f"{mistake} is not a mistake we know; {suggestion(mistake, [*MISTAKES])}")
    plan = Plan(source, predictor, shape, choices, formulas, textbook_of(predictor, shape, draws), steps)
    for at, each in enumerate(predictor.rounds):
        check_names(placeholders(each.label), [*choices, *formulas], ("rounds", at, "label"))
    return _with(plan, predictor, ())


def plan_for(plan: Plan, entry: Entry, place: Place) -> Plan:
    """The predictor's plan, as one problem of an assignment changes it."""
    return _with(plan, entry, place)


def _with(plan: Plan, spec: Predictor | Entry, place: Place) -> Plan:
    formulas, steps = dict(plan.formulas), list(plan.steps)
    for at, question in enumerate(spec.questions):
        here = (*place, "questions", at)
        if question.name in (*plan.choices, *formulas, *(each.name for each in spec.questions[:at])):
            raise Misplaced((*here, "name"), f"{question.name} is already taken; choose another")
        check_names(names_in(question), [*plan.givens, *(step.name for step in steps)], here)
        if question.formula:
            formulas[question.name] = question.formula
            steps.append(Step(question.name, "extra", question.formula))
    known = [*plan.choices, *formulas]
    for at, rule in enumerate(spec.keeps):
        check_names(rule.names(), known, (*place, "keeps", at))
    for key, text in (("story", spec.story), ("task", spec.task)):
        check_names(placeholders(text), known, (*place, key))

    own = [each.name for each in spec.questions]
    questions = {each.name: each for each in (*plan.predictor.questions, *spec.questions)}
    if spec.ask is not None:
        wanted = _select(spec.ask, steps, questions, (*place, "ask"))
    elif isinstance(spec, Entry):
        wanted = {*plan.asked, *(each.name for each in plan.questions)}
    else:
        given = _select(spec.show, steps, {}, ("show",))
        wanted = {step.name for step in steps if step.kind in _USUAL_KINDS} - given | set(own)
    wanted |= set(own) if isinstance(spec, Entry) else set()
    if not 0 < len(wanted) <= MAX_QUESTIONS:
        raise Misplaced((*place, "ask"), f"would ask {len(wanted)} questions; list from 1 to {MAX_QUESTIONS} in `ask`")
    shown = plan.shown if spec.show is None else _select(spec.show, steps, {}, (*place, "show"))
    return replace(
        plan,
        formulas=formulas,
        steps=tuple(steps),
        keeps=(*plan.keeps, *spec.keeps),
        questions=tuple(each for name, each in questions.items() if name in wanted),
        asked=tuple(step.name for step in steps if step.name in wanted),
        shown=frozenset(shown - wanted),
    )


def _select(patterns: Iterable[str], steps: list[Step], questions: Mapping[str, object], place: Place) -> set[str]:
    names = [*(step.name for step in steps), *questions]
    chosen = set()
    for at, pattern in enumerate(map(plain_key, patterns)):
        found = [name for name in names if fnmatchcase(name, pattern)]
        found = found or [step.name for step in steps if step.kind == GROUPS.get(pattern)]
        if not found:
            known = [word for word, kind in GROUPS.items() if any(step.kind == kind for step in steps)] + names
            raise Misplaced((*place, at), f"this network has no step {pattern}; {suggestion(pattern, known)}")
        chosen.update(found)
    return chosen


def names_in(question: QuestionSpec) -> Iterator[str]:
    for formula in (question.formula, *(choice.when for choice in question.choices)):
        yield from formula.names() if formula else ()
    texts = (question.prompt, question.right, *question.wrong, question.model_answer, *question.rubric)
    for text in (*texts, *question.sketch, *(choice.text for choice in question.choices)):
        yield from placeholders(text)


def check_plain_questions(entry: Entry, place: Place) -> None:
    """Questions with no network have no numbers to use."""
    for at, question in enumerate(entry.questions):
        for name in names_in(question):
            raise Misplaced((*place, "questions", at), f"uses {name}, but this problem has no predictor")


def check_names(used: Iterable[str], known: list[str], place: Place) -> None:
    for name in used:
        if name not in known:
            public = [each for each in known if not each.startswith("_")]
            raise Misplaced(place, f"there is no number called {name}; {suggestion(name, public)}")


def in_order(formulas: Mapping[str, Formula]) -> list[str]:
    try:
        return list(TopologicalSorter({name: set(each.names()) for name, each in formulas.items()}).static_order())
    except CycleError as error:
        circle = " → ".join(name for name in error.args[1] if not name.startswith("_"))
        raise Misplaced((), f"these numbers each need the one before: {circle}") from None


def _is_endless(formula: Formula, endless: set[str]) -> bool:
    if formula.head == "round":
        return False
    if formula.parts and formula.head in ("sigmoid", "exp", "ln"):
        return True
    return formula.name in endless or any(_is_endless(part, endless) for part in formula.parts)
