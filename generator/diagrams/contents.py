"""What one round of a problem puts on its diagram. Steps that are neither shown nor asked never get here."""

from dataclasses import dataclass
from typing import Literal

from ...assignments.phrasing import ACTIVATION_NAMES, shown_number
from ...assignments.sheet import Problem
from ...engine.shape import GivenKind, LayerShape, Node, Shape, StepKind

# How much a diagram carries, from most to least. Each includes the next.
Detail = Literal["boxes", "shown", "givens"]


@dataclass(frozen=True)
class Cell:
    """A printed number, or a box in which a question's answer is written."""

    name: str  # of the given or step
    caption: str
    text: str = ""
    question: str = ""
    tag: str = ""  # the question's printed number
    backward: bool = False
    worked: bool = False  # an example's own answer, boxed to tell it from the givens


@dataclass(frozen=True)
class Card:
    node: Node
    cells: tuple[Cell, ...]


@dataclass(frozen=True)
class Link:
    source: Node
    target: Node
    weight: Cell | None  # None where the problem does not give it
    share: Cell | None  # the error carried back along it


@dataclass(frozen=True)
class Column:
    heading: str
    activation: str
    cards: tuple[Card, ...]
    links: tuple[Link, ...]  # those that come into it, but for weights of 0

    @property
    def has_errors(self) -> bool:
        return any(cell.backward for card in self.cards for cell in card.cells)


def round_label(problem: Problem, round: int) -> str:
    if round <= len(problem.round_labels):
        return problem.round_labels[round - 1]
    return f"Round {round}" if problem.shape and problem.shape.rounds > 1 else ""


def has_numbers(problem: Problem) -> bool:
    """Whether the network is worked by hand. A lab's is only pictured, and its givens may be answers."""
    return problem.is_own_design or any(name.endswith("_weight") for name in problem.givens)


def columns_of(problem: Problem, round: int = 1, detail: Detail = "boxes") -> tuple[Column, ...]:
    return _Round(problem, problem.shape, round, detail).columns() if problem.shape else ()


class _Round:
    def __init__(self, problem: Problem, shape: Shape, round: int, detail: Detail) -> None:
        self.givens, self.shape, self.round = problem.givens, shape, round
        self.asked = {each.step: each for each in reversed(problem.questions) if each.kind == "number"}
        self.is_worked = problem.help == "worked"
        self.chosen = {each.given: each for each in problem.questions}
        self.steps = {
            (step.kind, step.node, step.source): step
            for step in problem.steps
            if step.round == round and (step.shown or step.name in self.asked)
        }
        self.worked_links = {(node, source) for _, node, source in self.steps}
        if detail != "boxes":
            self.steps = {
                at: step for at, step in self.steps.items() if detail == "shown" and step.name not in self.asked
            }

    def columns(self) -> tuple[Column, ...]:
        inputs = tuple(_card(node, self.given("input", node, "")) for node in self.shape.inputs)
        columns = [Column(_plural("Input", len(inputs)), "", inputs, ())]
        for sources, layer in zip(self.shape.columns, self.shape.layers, strict=False):
            is_last = len(columns) == len(self.shape.layers)
            middle = "Middle" if len(self.shape.layers) == 2 else f"Middle {len(columns)}"
            links = (self.link(source, target) for target in layer.nodes for source in sources)
            columns.append(
                Column(
                    _plural("Output", len(layer.nodes)) if is_last else middle,
                    ACTIVATION_NAMES[layer.activation],
                    tuple(self.card(node, layer, is_last) for node in layer.nodes),
                    tuple(link for link in links if link),
                )
            )
        return tuple(columns)

    def card(self, node: Node, layer: LayerShape, is_last: bool) -> Card:
        activation = ACTIVATION_NAMES[layer.activation]
        value = "prediction" if is_last else "value"
        if activation and ("sum", node.name, "") in self.steps:
            value = f"after {activation}"
        return _card(
            node,
            self.step("weighted", node, "before bias"),
            self.given("bias", node, "bias"),
            self.step("sum", node, "sum"),
            self.step("value", node, value),
            self.given("target", node, "target"),
            self.step("arriving", node, "arriving"),
            self.step("error", node, "error"),
        )

    def link(self, source: Node, target: Node) -> Link | None:
        weight = self.given("weight", target, "", source.name)
        if weight and weight.text == "0" and (target.name, source.name) not in self.worked_links:
            return None
        return Link(source, target, weight, self.step("share", target, "", source.name))

    def given(self, kind: GivenKind, node: Node, caption: str, source: str = "") -> Cell | None:
        name = self.shape.name(kind, node.name, source, self.round)
        if question := self.chosen.get(name):
            return Cell(name, caption, "", question.name, question.number)
        return Cell(name, caption, shown_number(self.givens[name])) if name in self.givens else None

    def step(self, kind: StepKind, node: Node, caption: str, source: str = "") -> Cell | None:
        step = self.steps.get((kind, node.name, source))
        if step is None:
            return None
        backward = kind in ("share", "arriving", "error")
        if question := self.asked.get(step.name):
            return Cell(step.name, caption, "", question.name, question.number, backward)
        return Cell(step.name, caption, shown_number(step.value), backward=backward, worked=self.is_worked)


def _card(node: Node, *cells: Cell | None) -> Card:
    return Card(node, tuple(cell for cell in cells if cell))


def _plural(word: str, count: int) -> str:
    return word if count == 1 else f"{word}s"
