"""A quiz's words and pictures as HTML, which both course sites take."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question, WorkedStep
from ...assignments.working import working
from ...templates import render
from ..diagrams import STANDARD, Picture, picture_of, to_png
from ..diagrams.charts import chart_picture
from ..exposition import framed, given_tables, rate_of, rounds_of, with_rounding, worked
from .quiz import Item, Quiz

_CHART_WIDTH = 380


class Statements:
    """Collects the pictures that the HTML refers to, each under `address` and a name made from its content."""

    def __init__(self, quiz: Quiz, address: str, class_dir: Path | None) -> None:
        self.quiz, self.address, self.class_dir = quiz, address, class_dir
        self.pictures: dict[str, bytes] = {}

    def introduction(self) -> Markup:
        return self._html("introduction", quiz=self.quiz)

    def statement(self, item: Item) -> Markup:
        """All that comes before the questions."""
        problem = item.problem
        rounds = rounds_of(problem)
        is_plain = any(each.diagram and each.diagram.plain for each in rounds)
        extras = tuple(step for step in problem.steps if step.kind == "extra" and step.shown)
        sections = [
            (each.diagram, list(_lines(problem, each.steps, each.on_diagram)))
            for each in rounds
            if is_plain or item.round in (None, each.number)
        ]
        return self._html(
            "statement",
            item=item,
            problem=problem,
            rate=rate_of(problem),
            given_tables=given_tables(problem) if is_plain else [],
            sections=sections,
            known=[*item.known, *_lines(problem, extras, frozenset())],
            charts=[chart_picture(chart, _CHART_WIDTH, STANDARD) for chart in problem.charts],
            picture_of=picture_of,
            address=self._address,
        )

    def prompt(self, item: Item, question: Question) -> Markup:
        problem = item.problem
        is_framed = problem.help == "frame" and not self.quiz.is_assessment and question.kind == "number"
        step = next((each for each in problem.steps if each.name == question.step and each.kind != "extra"), None)
        frame = framed(problem, step, "").text if step and is_framed else ""
        return self._html("prompt", question=question, prompt=with_rounding(question.prompt, question), frame=frame)

    def solution(self, item: Item, with_mistakes: bool = False) -> Markup:
        """The working, for after an attempt. It is empty where results are held back."""
        problem = item.problem
        steps = {step.name for step in problem.steps if step.kind != "extra"}
        lines = [(each.number, working(problem, each.step)) for each in problem.questions if each.step in steps]
        mistakes = [pair for key in item.keys.values() for pair in key.wrong.items()] if with_mistakes else []
        return self._html("solution", lines=lines, mistakes=mistakes) if self.quiz.shows_results else Markup()

    def _html(self, name: str, **context: object) -> Markup:
        return Markup(render(f"exports/{name}.html", self.class_dir, **context).strip())

    def _address(self, picture: Picture) -> str:
        png = to_png(picture)
        name = f"{hashlib.sha256(png).hexdigest()[:16]}.png"
        self.pictures[name] = png
        return f"{self.address}/{name}"


def _lines(problem: Problem, steps: tuple[WorkedStep, ...], on_diagram: frozenset[str]) -> Iterator[tuple[str, str]]:
    for step in steps:
        if problem.help == "worked":
            yield (line := worked(problem, step)).label, line.text
        elif step.shown and step.name not in on_diagram:
            yield step.label, shown_number(step.value)
