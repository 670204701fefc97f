"""Making the problems of a sheet. They come back unnumbered."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from string import ascii_uppercase

import numpy as np

from ..assignments.loading import Part
from ..assignments.phrasing import SKILLS, filled, step_label, worked_step
from ..assignments.plan import Plan
from ..assignments.question_specs import QuestionSpec
from ..assignments.sheet import Choice, Problem, Question, Skill, WorkedStep
from ..engine.errors import InputError
from ..engine.numbers import ENDLESS_DIGITS, decimal_text, round_half_up
from ..engine.steps import Step, given_names
from ..engine.values import Values
from .drawing import Version


def hand_problem(part: Part, version: Version, random: np.random.Generator) -> Problem:
    """The version worked once, exactly. Everything on the page and in the key comes from this."""
    assert part.plan
    assert part.predictor
    plan, entry, spec = part.plan, part.entry, part.plan.predictor
    values = Values(version, plan.formulas)
    is_worked = entry.help == "worked"
    shown = plan.shown | set(plan.asked) if is_worked else plan.shown
    try:
        labels = tuple(filled(each.label, values) or f"Round {at}" for at, each in enumerate(spec.rounds, start=1))
        steps = {step.name: _worked_step(plan, step, values, labels, step.name in shown) for step in plan.steps}
        own = {each.name for each in plan.questions}
        questions = [step_question(part.prefix, steps[name], plan.rounding.get(name)) for name in plan.asked]
        questions = [question for question in questions if question.step not in own]
        skill: Skill = questions[-1].skill if questions else "forward"
        for each in plan.questions:
            if each.formula:
                question = step_question(part.prefix, steps[each.name], plan.rounding.get(each.name))
                questions.append(question.model_copy(update={"skill": each.skill or skill}))
            else:
                questions.append(own_question(part.prefix, each, values, random, skill))
        return Problem(
            number=None,
            title=entry.title or spec.title,
            story=filled(entry.story or spec.story, values),
            task=filled(entry.task or ("" if is_worked else spec.task), values),
            help=entry.help,
            predictor=part.predictor.name,
            shape=plan.shape,
            round_labels=labels if len(labels) > 1 else (),
            givens={name: decimal_text(values[name]) for name in _stored_givens(plan)},
            steps=tuple(steps.values()),
            questions=() if is_worked else tuple(questions),
        )
    except (ArithmeticError, ValueError) as error:
        raise InputError(f"{plan.source}: a version cannot be worked ({error}). Check its numbers.") from None


@lru_cache(maxsize=256)
def _stored_givens(plan: Plan) -> tuple[str, ...]:
    """The network's numbers, and those of the file's own that a question works with."""
    formulas = [step.formula for step in plan.steps] + [c.when for each in plan.questions for c in each.choices]
    used = {name for formula in formulas for name in formula.names()} | set(plan.fingerprint)
    return (*given_names(plan.shape), *(name for name in plan.predictor.numbers if name in used))


def _worked_step(plan: Plan, step: Step, values: Values, round_labels: Sequence[str], shown: bool) -> WorkedStep:
    if step.kind == "extra":
        label = filled(next((each.prompt for each in plan.questions if each.name == step.name), step.name), values)
    else:
        label = step_label(plan.shape, step, round_labels[step.round - 1])
    digits = ENDLESS_DIGITS if step.name in plan.rounding else None
    return worked_step(step, label, decimal_text(values[step.name], digits), shown)


def step_question(prefix: str, step: WorkedStep, places: int | None = None) -> Question:
    answer = step.value if places is None else decimal_text(round_half_up(Fraction(step.value), places))
    return Question(
        name=f"{prefix}_{step.name}", number="", kind="number", prompt=step.label,
        skill=SKILLS[step.kind], answer=answer or None, step=step.name, places=places,
    )  # fmt: skip


def own_question(
    prefix: str, spec: QuestionSpec, values: Values, random: np.random.Generator, skill: Skill = "words"
) -> Question:
    """A choice or a written answer from a TOML file."""
    name, prompt = f"{prefix}_{spec.name}", filled(spec.prompt, values)
    if spec.rubric:
        rubric = tuple(filled(line, values) for line in spec.rubric)
        return Question(
            name=name, number="", kind="written", prompt=prompt, skill="writing", points=len(rubric), rubric=rubric,
            model_answer=filled(spec.model_answer, values), sketch=tuple(filled(each, values) for each in spec.sketch),
        )  # fmt: skip
    if spec.right:
        texts = [filled(text, values) for text in (spec.right, *spec.wrong)]
        question = choice_question(name, prompt, shuffled(texts, random), texts[0], spec.skill or skill)
        return question.model_copy(update={"model_answer": filled(spec.model_answer, values)})
    # Choices that depend on the numbers keep the file's order: the right one moves by itself.
    whens = {filled(choice.text, values): str(choice.when) for choice in spec.choices}
    rights = [filled(choice.text, values) for choice in spec.choices if values.of(choice.when)]
    if len(rights) != 1 or len(whens) < len(spec.choices):
        raise ValueError(f"{spec.name} needs different choices, of which exactly one is right")
    question = choice_question(name, prompt, list(whens), rights[0], spec.skill or skill, whens)
    return question.model_copy(update={"model_answer": filled(spec.model_answer, values)})


def choice_question(
    name: str, prompt: str, texts: Sequence[str], right: str, skill: Skill, whens: Mapping[str, str] | None = None
) -> Question:
    choices = tuple(
        Choice(letter=letter, text=text, when=(whens or {}).get(text, ""))
        for letter, text in zip(ascii_uppercase, texts, strict=False)
    )
    answer = choices[texts.index(right)].letter
    return Question(name=name, number="", kind="choice", prompt=prompt, skill=skill, choices=choices, answer=answer)


def shuffled(texts: Sequence[str], random: np.random.Generator) -> list[str]:
    return [texts[at] for at in random.permutation(len(texts))]


def words_problem(part: Part, random: np.random.Generator) -> Problem:
    entry = part.entry
    bank = shuffled(list(entry.words), random)
    order = shuffled(bank, random)
    # Never A, B, C… straight down the page.
    order = order[1:] + order[:1] if order == bank else order
    questions = [
        choice_question(f"{part.prefix}_{at}", entry.words[word], bank, word, "words")
        for at, word in enumerate(order, start=1)
    ]
    task = entry.task or "Give the letter of the word that fits each meaning."
    return _plain_problem(part, entry.title or "Words", task, questions, random)


def questions_problem(part: Part, random: np.random.Generator) -> Problem:
    return _plain_problem(part, part.entry.title or "Think it over", part.entry.task, [], random)


def _plain_problem(part: Part, title: str, task: str, first: list[Question], random: np.random.Generator) -> Problem:
    values = Values({}, {})
    questions = (*first, *(own_question(part.prefix, each, values, random) for each in part.entry.questions))
    story = " ".join(part.entry.story.split())
    return Problem(number=None, title=title, story=story, task=" ".join(task.split()), questions=questions)
