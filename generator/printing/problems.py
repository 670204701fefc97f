"""A problem as blocks on a student's worksheet."""

from collections.abc import Iterator
from itertools import groupby

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question, Sheet, WorkedStep
from ..diagrams import picture_of
from ..diagrams.charts import valleys_picture
from ..diagrams.contents import round_label
from ..exposition import (
    BLANK,
    Round,
    Working,
    framed,
    given_tables,
    rate_of,
    rounding_notes,
    rounds_of,
    short_label,
    with_rounding,
    worked,
)
from ..scannable import answer_row
from .blocks import Block, Choices, Entry, Figure, FinalAnswers, Matching, Note, Prompted, Room, Writing
from .measures import Measures
from .updates import update_table

_UPDATES = ("adjustment", "new")


class ProblemOnPaper:
    def __init__(self, problem: Problem, sheet: Sheet) -> None:
        self.problem, self.sheet, self.measures = problem, sheet, Measures.of(sheet)
        self.asked = {each.step: each for each in problem.questions if each.kind == "number" and each.step}
        self.rounds = rounds_of(problem, self.measures.sizes)
        self.is_framed = problem.help == "frame"
        self.gives_hints = problem.help != "bare" or sheet.purpose != "assessment"

    def pieces(self) -> list[list[Block]]:
        """A problem that is taller than a page breaks between pieces: each round, table and question."""
        problem = self.problem
        pieces: list[list[Block]] = []
        for round in self.rounds:
            pieces.append(list(self._round(round)))
            if round is self.rounds[-1]:
                pieces += [[panels] for panels in self.measures.panels(problem.tables, problem.charts)]
                pieces[-1] += self._shown([step for step in problem.steps if step.kind == "extra" and step.shown])
                pieces[-1] += self._room()
            if self.sheet.scan and (boxed := self._boxed(round)):
                pieces[-1].append(FinalAnswers(problem.number, boxed))
        placed = {step.name for round in self.rounds for step in round.steps}
        rest = [
            each for each in problem.questions if not each.given and (each.kind != "number" or each.step not in placed)
        ]
        for choices, group in groupby(rest, lambda question: question.choices):
            questions = tuple(group)
            is_matching = choices and len(questions) > 1
            pieces += [[self._matching(questions)]] if is_matching else [[self._question(each)] for each in questions]
        return [piece for piece in pieces if piece]

    def _boxed(self, round: Round) -> tuple[Question, ...]:
        """The questions that are answered on the round's diagram or in its updates, with no prompt of their own."""
        names = {*round.on_diagram, *(step.name for step in round.steps if step.kind in _UPDATES)}
        return tuple(
            each for each in self.problem.questions if each.kind == "number" and (each.step or each.given) in names
        )

    def _round(self, round: Round) -> Iterator[Block]:
        problem = self.problem
        if round.diagram:
            yield Figure(picture_of(round.diagram))
            if round.diagram.plain:
                yield from self.measures.panels(given_tables(problem))
                yield from (self._question(question) for question in problem.questions if question.given)
        if round.steps and (round.diagram is None or round.diagram.plain) and round_label(problem, round.number):
            yield Note(round_label(problem, round.number))
        updates = problem.shape and update_table(problem, problem.shape, round, self.asked, self.gives_hints)
        if round.number == 1 and not updates and rate_of(problem) and round.steps:
            yield Note(f"Learning rate: {rate_of(problem)}")
        yield from self._steps([step for step in round.steps if step.kind not in (*_UPDATES, "after")], round)
        if updates:
            yield updates
        yield from self._steps([step for step in round.steps if step.kind == "after"], round)
        if notes := rounding_notes([each for each in self._boxed(round) if each.places is not None]):
            yield Note(notes)

    def _steps(self, steps: list[WorkedStep], round: Round) -> Iterator[Block]:
        if self.problem.help == "worked":
            yield from self._shown(steps)
            return
        boxed = [step for step in steps if step.name in round.on_diagram and step.name in self.asked]
        if self.is_framed and boxed:
            frames = [framed(self.problem, step, self.asked[step.name].number) for step in boxed]
            # In large print the tag says which box it is, and the frames stay on their diagram's page.
            lines = [
                Working(each.tag, "" if self.sheet.large_print else each.label, f"{each.text} {BLANK}", each.length)
                for each in frames
            ]
            yield self.measures.workings(lines, to_fill=True)
        for step in steps:
            if step.name not in round.on_diagram:
                yield from (
                    [self._question(self.asked[step.name], step)] if step.name in self.asked else self._shown([step])
                )

    def _shown(self, steps: list[WorkedStep]) -> Iterator[Block]:
        if self.problem.help != "worked":
            yield from (Prompted(short_label(self.problem, step), Entry(shown_number(step.value))) for step in steps)
        elif steps:
            yield self.measures.workings([worked(self.problem, step) for step in steps])

    def _room(self) -> Iterator[Room]:
        """Frames and tables have room of their own, and a lab's questions need little."""
        steps = (step for step in self.problem.steps if step.name in self.asked)
        loose = [step for step in steps if step.kind not in (*_UPDATES, "extra")]
        height = 0 if self.is_framed or not loose else min(33 + 6 * len(loose), 50 if self.sheet.scan else 72)
        if self.asked:
            yield Room((2 * height + 120 if self.sheet.extra_space else height) * self.measures.sizes.scale)

    def _question(self, question: Question, step: WorkedStep | None = None) -> Block:
        measures = self.measures
        if question.kind == "number":
            # In large print a question may land on the page after its round's heading.
            is_under_heading = step and step.label == question.prompt and not self.sheet.large_print
            prompt = short_label(self.problem, step) if step and is_under_heading else question.prompt
            frame = framed(self.problem, step, "").text if step and self.is_framed else ""
            return Prompted(with_rounding(prompt, question), Entry(question=question), frame)
        if question.kind == "choice":
            texts = [choice.text for choice in question.choices]
            lines = measures.lines(texts, measures.width - 5 * measures.type_size)
            columns = measures.columns(texts, 3)
            return Choices(question, 1 if len(texts) % columns else columns, lines)
        if question.sketch:
            return Writing(question, 0, valleys_picture(question.sketch, measures.sizes))
        lines = 2 * len(question.rubric) if self.sheet.purpose == "assessment" else len(question.rubric) + 1
        return Writing(question, max(lines, 2) * (1 + self.sheet.extra_space), None)

    def _matching(self, questions: tuple[Question, ...]) -> Matching:
        measures, words = self.measures, [choice.text for choice in questions[0].choices]
        room = measures.width - 6.5 * measures.type_size
        beside = (
            self.sheet.scan and answer_row(self.sheet, questions[0]).width * measures.sizes.scale < measures.width / 2
        )
        if beside:
            room = measures.width / 2 - measures.type_size
        prompts = (question.prompt for question in questions)
        return Matching(
            questions, measures.columns(words, 2.2), measures.lines(words, room), measures.lines(prompts, room), beside
        )
