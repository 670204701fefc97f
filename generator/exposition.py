"""What a problem shows, in order, whether on paper or in a notebook."""

from dataclasses import dataclass
from itertools import groupby

from ..assignments.phrasing import shown_number
from ..assignments.sheet import Problem, Question, Sheet, Table, WorkedStep
from ..assignments.working import frame, working
from ..engine.formula import parse
from ..engine.shape import GivenKind, LayerShape, Node
from .diagrams import STANDARD, Diagram, diagrams_of
from .diagrams.contents import has_numbers, round_label
from .diagrams.geometry import Sizes

BLANK = "_____"


@dataclass(frozen=True)
class Working:
    """A step written out, or its frame."""

    tag: str
    label: str
    text: str
    length: int  # roughly how many characters it takes, whatever the numbers


@dataclass(frozen=True)
class Round:
    number: int
    diagram: Diagram | None
    steps: tuple[WorkedStep, ...]  # those that are shown or asked
    on_diagram: frozenset[str]  # names of givens and steps


def on_paper(sheet: Sheet) -> list[Problem]:
    """Code exercises are in the notebook alone."""
    return [problem for problem in sheet.problems if not problem.is_code]


def points_on_paper(sheet: Sheet) -> int:
    return sum(question.points for problem in on_paper(sheet) for question in problem.questions)


def rounds_of(problem: Problem, sizes: Sizes = STANDARD) -> list[Round]:
    diagrams = diagrams_of(problem, sizes)
    asked = {question.step for question in problem.questions}
    visible = [step for step in problem.steps if step.shown or step.name in asked]
    rounds = []
    for number in range(1, (problem.shape.rounds if problem.shape else 1) + 1):
        diagram = diagrams[number - 1] if number <= len(diagrams) else None
        steps = tuple(step for step in visible if step.round == number and step.kind != "extra")
        rounds.append(
            Round(
                number, diagram, steps, frozenset(each.cell.name for each in diagram.cells) if diagram else frozenset()
            )
        )
    return rounds


def short_label(problem: Problem, step: WorkedStep) -> str:
    """The step's label for use under its round's own heading."""
    label = step.label.removeprefix(f"{round_label(problem, step.round)}: ")
    return label[:1].upper() + label[1:]


def worked(problem: Problem, step: WorkedStep, tag: str = "") -> Working:
    length = sum(4 if piece is None else len(piece) for piece in frame(problem, step.name)) + 8
    return Working(tag, short_label(problem, step), working(problem, step.name), length)


def framed(problem: Problem, step: WorkedStep, tag: str) -> Working:
    pieces = frame(problem, step.name)
    text = "".join(BLANK if piece is None else piece for piece in pieces)
    # Judged from the givens alone, so that the frame does not say which nodes are inactive.
    may_be_inactive = problem.is_own_design or any(given.startswith("-") for given in problem.givens.values())
    if may_be_inactive and parse(step.formula).head == "gate" and not text.endswith("inactive"):
        text += " if active, 0 if inactive"
    text += " →" if text.endswith("inactive") else " ="
    return Working(tag, short_label(problem, step), text, len(text) + len(BLANK) + 1)


def with_rounding(prompt: str, question: Question) -> str:
    if question.places is None or "decimal place" in prompt:
        return prompt
    return f"{prompt}{'' if prompt.endswith(('.', '?')) else '.'} Round to {_places(question.places)}."


def rounding_notes(questions: list[Question]) -> str:
    """For rounded questions whose prompts are not printed."""
    return " ".join(
        f"Round {', '.join(question.number for question in group)} to {_places(places or 0)}."
        for places, group in groupby(questions, lambda question: question.places)
    )


def _places(count: int) -> str:
    return f"{count} decimal place{'s' * (count > 1)}" if count else "a whole number"


def rate_of(problem: Problem) -> str:
    rate = problem.givens.get(problem.shape.name("rate")) if problem.shape and has_numbers(problem) else None
    return shown_number(rate) if rate else ""


def given_tables(problem: Problem) -> list[Table]:
    """The network's numbers, for where its diagram is too full to carry them."""
    shape = problem.shape
    if shape is None or not has_numbers(problem):
        return []

    def number(name: str) -> str:
        return shown_number(problem.givens[name]) if name in problem.givens else ""

    def by_round(kind: GivenKind, nodes: tuple[Node, ...]) -> Table:
        rounds = range(1, shape.rounds + 1)
        rows = ((node.label, *(number(shape.name(kind, node.name, round=each)) for each in rounds)) for node in nodes)
        headings = ("Node", *(round_label(problem, each) or kind.title() for each in rounds))
        return Table(title=f"{kind.title()}s", headings=headings, rows=tuple(rows))

    def weights(sources: tuple[Node, ...], layer: LayerShape) -> Table:
        rows = [
            (f"from {of.label}", *(number(shape.name("weight", to.name, of.name)) for to in layer.nodes))
            for of in sources
        ]
        if layer.has_biases:
            rows.append(("bias", *(number(shape.name("bias", node.name)) for node in layer.nodes)))
        return Table(
            title="Weights", headings=("Weight", *(f"to {node.label}" for node in layer.nodes)), rows=tuple(rows)
        )

    tables = [
        by_round("input", shape.inputs),
        *map(weights, shape.columns, shape.layers),
        by_round("target", shape.columns[-1]),
    ]
    return [table for table in tables if any(any(row[1:]) for row in table.rows)]
