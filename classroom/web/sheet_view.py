"""A sheet for the screen. Like the paper, it is made from what is given and shown, and never from an answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question, Sheet, Table, WorkedStep
from ...generator.diagrams import STANDARD, Diagram, picture_of, to_svg
from ...generator.diagrams.charts import chart_picture
from ...generator.diagrams.contents import round_label
from ...generator.exposition import (
    BLANK,
    framed,
    given_tables,
    rate_of,
    rounding_notes,
    rounds_of,
    short_label,
    with_rounding,
    worked,
)

_CHART_WIDTH = 380


@dataclass(frozen=True)
class Box:
    """Where a question is answered on a diagram, in hundredths of its width and height."""

    question: Question
    label: str
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Figure:
    svg: Markup
    description: tuple[str, ...]
    boxes: list[Box]
    note: str


@dataclass(frozen=True)
class Line:
    """A step written out, a frame, or a question with a box of its own."""

    tag: str
    label: str
    text: str = ""
    question: Question | None = None


@dataclass(frozen=True)
class RoundView:
    title: str
    figure: Figure | None
    tables: list[Table]
    lines: list[Line]


class ProblemView:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.rate = problem, rate_of(problem)
        self.charts = [to_svg(chart_picture(chart, _CHART_WIDTH, STANDARD)) for chart in problem.charts]
        self._is_framed = problem.help == "frame"
        self._asked = {each.step: each for each in reversed(problem.questions) if each.kind == "number" and each.step}
        self._unplaced = {each.name: each for each in problem.questions if each.kind != "code"}
        self.rounds = []
        for round in rounds_of(problem):
            is_plain = bool(round.diagram and round.diagram.plain)
            figure = self._figure(round.diagram) if round.diagram else None
            givens = [self._line(each) for each in list(self._unplaced.values()) if each.given and is_plain]
            lines = [*givens, *self._lines(round.steps, round.on_diagram)]
            title = round_label(problem, round.number) if lines and (is_plain or not figure) else ""
            self.rounds.append(RoundView(title, figure, given_tables(problem) if is_plain else [], lines))
        extras = tuple(step for step in problem.steps if step.kind == "extra" and step.shown)
        self.last_lines = [*self._lines(extras, frozenset()), *map(self._line, list(self._unplaced.values()))]

    def _figure(self, diagram: Diagram) -> Figure:
        across, down, boxes = 100 / diagram.width, 100 / diagram.height, []
        for question in self.problem.questions:
            if (rect := diagram.boxes.get(question.name)) and self._unplaced.pop(question.name, None):
                place = rect.x * across, rect.y * down, rect.width * across, rect.height * down
                boxes.append(Box(question, with_rounding(question.prompt, question), *(round(x, 2) for x in place)))
        note = rounding_notes([box.question for box in boxes if box.question.places is not None])
        return Figure(to_svg(picture_of(diagram)), diagram.description, boxes, note)

    def _lines(self, steps: tuple[WorkedStep, ...], on_diagram: frozenset[str]) -> Iterator[Line]:
        for step in steps:
            label, question = short_label(self.problem, step), self._asked.get(step.name)
            if self.problem.help == "worked":
                yield Line("", label, worked(self.problem, step).text)
            elif question is None:
                yield from [] if step.name in on_diagram else [Line("", label, shown_number(step.value))]
            else:
                frame = framed(self.problem, step, "").text if self._is_framed else ""
                if question.name in self._unplaced:
                    yield self._line(question, label if step.label == question.prompt else "", frame)
                elif frame:
                    yield Line(question.number, label, f"{frame} {BLANK}")

    def _line(self, question: Question, label: str = "", frame: str = "") -> Line:
        del self._unplaced[question.name]
        return Line(question.number, with_rounding(label or question.prompt, question), frame, question)


def problem_views(sheet: Sheet) -> list[ProblemView]:
    return [ProblemView(problem) for problem in sheet.problems]
