"""One version of a lab, as a problem on a sheet."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...assignments.lab_plan import shown_in
from ...assignments.loading import Part
from ...assignments.phrasing import filled, worked_step
from ...assignments.plan import names_in
from ...assignments.question_specs import QuestionSpec
from ...assignments.sheet import Chart, Problem, Question, Table, WorkedStep
from ...engine.numbers import decimal_text
from ...engine.steps import Step
from ...engine.values import Values
from ..problems import own_question, step_question
from .batch import Batch
from .cells import cells_of
from .kind import exact
from .sifting import Sifter


class _Numbers(Values):
    """A version's numbers, each made exact when it is first used."""

    def __init__(self, sifter: Sifter, version: Batch) -> None:
        super().__init__(sifter.kind.words(version), sifter.formulas)
        self.version = version

    def __missing__(self, name: str) -> object:
        return exact(self.version.numbers[name]) if name in self.version.numbers else super().__missing__(name)


def lab_problem(part: Part, sifter: Sifter, version: Batch, random: np.random.Generator) -> Problem:
    assert part.predictor
    entry, spec, kind = part.entry, part.predictor.spec, sifter.kind
    values, views = _Numbers(sifter, version), shown_in(sifter.plan, entry)
    used = _worked_with(sifter)
    prompts = {each.name: each.prompt for each in (*kind.lab.questions, *entry.questions)}
    steps = {
        name: worked_step(Step(name, "extra", formula), filled(prompts[name], values), decimal_text(values[name]))
        for name, formula in sifter.formulas.items()
        if name in used
    }
    results = [each for view, each in kind.results(version) if view in views]
    tables = [*(kind.data_tables(version) if "data" in views else ())]
    tables += [each.model_copy(update={"paper_only": "code" in views}) for each in results if isinstance(each, Table)]
    return Problem(
        number=None,
        title=entry.title or kind.lab.title or spec.title,
        story=filled(entry.story or kind.lab.story or spec.story, values),
        task=filled(entry.task or kind.lab.task or spec.task, values),
        help=entry.help,
        predictor=part.predictor.name,
        shape=kind.shape(version) if "diagram" in views else None,
        givens={name: decimal_text(values[name]) for name in used if name not in steps},
        steps=tuple(steps.values()),
        tables=tuple(tables),
        charts=tuple(each for each in results if isinstance(each, Chart)),
        cells=cells_of(kind, version, part.prefix, views) if "code" in views else (),
        questions=tuple(_question(part.prefix, each, steps, values, random) for each in sifter.asked),
    )


def _worked_with(sifter: Sifter) -> list[str]:
    """The numbers that are asked for or that a choice follows from, and all that they rest on."""

    def names() -> Iterator[str]:
        for question in sifter.asked:
            if question.formula:
                yield question.name
            elif _follows_answers(question, sifter.formulas):
                yield from (name for choice in question.choices for name in choice.when.names())

    return sifter.numbers_under(names())


def _follows_answers(question: QuestionSpec, answers: Mapping[str, object]) -> bool:
    return bool(question.choices) and any(name in answers for name in names_in(question))


def _question(
    prefix: str,
    spec: QuestionSpec,
    steps: dict[str, WorkedStep],
    values: Values,
    random: np.random.Generator,
) -> Question:
    if spec.formula:
        return step_question(prefix, steps[spec.name], spec.places).model_copy(
            update={"skill": spec.skill or "training"}
        )
    question = own_question(prefix, spec, values, random, "training")
    if _follows_answers(spec, steps):
        return question
    choices = tuple(choice.model_copy(update={"when": ""}) for choice in question.choices)
    return question.model_copy(update={"choices": choices})
