"""A sheet with every answer worked out, for the teacher."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ...assignments.sheet import Problem, Question
from ...engine.numbers import printed
from ..copies import Copy, Paper
from ..diagrams import picture_of
from ..diagrams.contents import round_label
from ..exposition import given_tables, points_on_paper, rounds_of, worked
from ..pdf import Part, part
from .blocks import Answered, Block, Figure, Note
from .keys import whose
from .measures import Measures

_MEASURES = Measures()


def solution(copies: Sequence[Copy], paper: Paper, class_dir: Path | None = None) -> Part:
    """`copies` share their problems."""
    name, codes = whose(copies)
    context = {"sheet": copies[0].sheet, "name": name, "codes": codes, "paper": paper, "blocks_of": solution_blocks}
    return replace(
        part("print/solution.html", class_dir, scale=1, points=points_on_paper(copies[0].sheet), **context),
        bookmark=name,
    )


def solution_blocks(problem: Problem) -> Iterator[Block]:
    numbers = [question for question in problem.questions if question.kind == "number"]
    if problem.is_own_design:
        yield Note("Students choose their own numbers, and handprop marks the working from those.")
    elif numbers:
        yield from _working(problem, numbers)
    if any(question.kind != "number" for question in problem.questions):
        yield from _MEASURES.panels((), problem.charts)
    others = [question for question in problem.questions if question.kind != "number"]
    for question in others:
        alike = [each.prompt for each in others if each.choices and each.choices == question.choices]
        lines = _MEASURES.lines(alike, _MEASURES.width * 0.7) if len(alike) > 1 else 0
        yield Answered(question, _answer(question), lines)


def _working(problem: Problem, numbers: list[Question]) -> Iterator[Block]:
    answers = {question.name: printed(question.answer or "") for question in numbers}
    tags = {question.step: question.number for question in numbers}
    for round in rounds_of(problem):
        steps = [step for step in round.steps if step.name in tags]
        if round.diagram and not round.diagram.plain:
            yield Figure(picture_of(round.diagram, answers))
        elif steps:
            yield from _MEASURES.panels(given_tables(problem)) if round.number == 1 else ()
            yield from [Note(label)] if (label := round_label(problem, round.number)) else ()
        if steps:
            yield _MEASURES.workings([worked(problem, step, tags[step.name]) for step in steps])
    extras = {step.name: step for step in problem.steps if step.kind == "extra"}
    for question in numbers:
        if question.step in extras:
            yield Answered(question, worked(problem, extras[question.step]).text, 0)
        elif question.step is None:
            yield Answered(question, answers[question.name], 0)


def _answer(question: Question) -> str:
    if question.kind == "choice":
        return next(f"{each.letter}.  {each.text}" for each in question.choices if each.letter == question.answer)
    return question.model_answer
