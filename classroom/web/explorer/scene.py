"""The diagram at one moment: the printed layout, with the numbers revealed so far and the lines that are lit."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from ....assignments.phrasing import worked_step
from ....assignments.sheet import Problem
from ....engine.shape import Node, Shape, StepKind
from ....engine.steps import steps_of
from ....generator.diagrams import STANDARD, Diagram, Rect
from ....generator.diagrams.contents import Card, Cell, Link, columns_of
from ....generator.diagrams.geometry import PlacedCell, PlacedLink
from ....generator.diagrams.layout import MOST_LABELLED_NODES, lay_out
from ....generator.diagrams.lettering import text_width
from ....generator.problems import step_question
from .exhibit import Exhibit
from .numbers import rough, shown
from .state import Numbers, View
from .walk import KINDS, Walk

# Nobody writes in these boxes, so they can be smaller than on paper.
_WIDE = replace(STANDARD, box_width=46, box_height=19, page_width=480)
_NARROW = replace(_WIDE, page_width=290)
_MOST_LABELLED_LINES = 16
_SLOT = 44
_PILL_HEIGHT = 13
_ON_NODES: dict[View, tuple[StepKind, ...]] = {
    "forward": KINDS["forward"],
    "back": ("value", *KINDS["back"]),
    "update": ("value", "error"),
    "swift": (),
}


class Mark(NamedTuple):
    """A number, in the place of a box or a weight's label."""

    name: str
    rect: Rect
    caption: str
    text: str
    size: float
    classes: str
    action: str  # what a click on it does


class Wire(NamedTuple):
    weight: str
    points: str
    classes: str
    thickness: float


@dataclass(frozen=True)
class Scene:
    diagram: Diagram
    bounds: Rect
    wires: list[Wire]
    marks: list[Mark]
    inactive: set[str]
    is_compact: bool
    summary: str  # for a screen reader
    path: str  # the lit one, in words


def scene_of(numbers: Numbers, walk: Walk | None, narrow: bool) -> Scene:
    """Swift mode has no walk, and shows the weights alone."""
    return _Stage(numbers, walk, narrow).scene()


class _Stage:
    def __init__(self, numbers: Numbers, walk: Walk | None, narrow: bool) -> None:
        self.exhibit, self.state, self.view = numbers.exhibit, numbers.state, numbers.state.view
        self.values = walk.values if walk else numbers.weights
        self.diagram = _laid_out(self.exhibit, walk, self.view, narrow)
        steps = walk.steps(self.view) if walk else ()
        at, is_answered = divmod(self.state.position, 2)
        self.step = steps[at] if at < len(steps) else None
        self.asked = {step.name for step in steps}
        self.hidden = {step.name for step in steps[self.state.revealed :]}
        self.used: set[str] = set()
        if walk and self.step:
            self.hidden |= set() if is_answered else {self.step.name}
            if not self.state.lit:
                self.used = set(walk.written_out(self.step).names())

    def scene(self) -> Scene:
        diagram, is_compact = self.diagram, _is_compact(self.exhibit.shape)
        lights = self._lights()
        wires, marks, sentences = [], [], []
        links = {self._weight_of(placed): placed for placed in diagram.links}
        for name, placed in sorted(links.items(), key=lambda pair: pair[0] in lights):
            wires.append(self._wire(name, placed, lights))
            if placed.weight:
                marks.append(self._weight(name, placed.weight.rect, lights))
            elif lights.get(name) in ("used", "chosen"):
                marks.append(self._weight(name, self._pill(name, placed), lights))
        labels = {node.name: node.label for column in self.exhibit.shape.columns for node in column}
        for card in diagram.cards:
            cells = _slots(card.node, card.rect, self.exhibit.shape, self.view) if is_compact else card.cells
            own = [self._cell(each) for each in cells]
            marks += own
            said = (f"{mark.caption} {'hidden' if mark.name in self.hidden else mark.text}".strip() for mark in own)
            sentences.append(f"{labels[card.node]}{': ' if own else ''}{', '.join(said)}.")
        cards = tuple(replace(card, name_lines=(labels[card.node],)) for card in diagram.cards)
        left, right = min(card.rect.x for card in cards) - 14, max(card.rect.right for card in cards) + 14
        return Scene(
            replace(diagram, cards=cards) if is_compact else diagram, Rect(left, -2, right - left, diagram.height + 6),
            wires, marks, self._inactive(), is_compact, " ".join(sentences), self._path(lights),
        )  # fmt: skip

    def _weight_of(self, placed: PlacedLink) -> str:
        return self.exhibit.shape.name("weight", placed.link.target.name, placed.link.source.name)

    def _lights(self) -> dict[str, str]:
        """By weight: the lines of the step in hand, or a chosen line and every way to it and on from it."""
        weights = self.exhibit.weights
        if not self.state.lit:
            own = self.step and self.view == "update" and (self.step.node, self.step.source)
            return {name: "used" for name, weight in weights.items() if name in self.used or weight.place == own}
        chosen, lights = weights[self.state.lit], {self.state.lit: "chosen"}
        lines = [(self._weight_of(each), each.link.source, each.link.target) for each in self.diagram.links]
        onward, earlier = {chosen.node}, {chosen.source}
        for name, source, target in lines:
            if source in onward:
                onward.add(target)
                lights[name] = "path"
        for name, source, target in reversed(lines):
            if target in earlier:
                earlier.add(source)
                lights[name] = "path"
        return lights

    def _path(self, lights: dict[str, str]) -> str:
        if not self.state.lit:
            return ""
        chosen, lit = self.exhibit.weights[self.state.lit], [self.exhibit.weights[name] for name in lights]
        passed = {node for each in lit for node in (each.source, each.node)}
        columns = (", ".join(node.label for node in column if node in passed) for column in self.exhibit.shape.columns)
        return f"{chosen.label}: {self._weight_text(chosen.name)}. Its path: {'; then '.join(filter(None, columns))}."

    def _wire(self, name: str, placed: PlacedLink, lights: dict[str, str]) -> Wire:
        points = placed.points[::-1] if self.view == "back" else placed.points
        classes = [lights.get(name, "faded" if lights else ""), "bare" * (placed.weight is None)]
        thickness = 0.0
        if self.view == "swift":
            size = abs(float(self.values[name]))
            thickness = round(0.3 + 3.2 * size / (size + 3), 2)
            classes.append("negative" * (self.values[name] < 0))
        return Wire(name, " ".join(f"{x:.1f},{y:.1f}" for x, y in points), " ".join(classes), thickness)

    def _pill(self, name: str, placed: PlacedLink) -> Rect:
        """A label for a line that has none, toward the end at which the lit lines are furthest apart."""
        along = 0.5 if self.state.lit or self.view == "update" else 0.72 if self.view == "back" else 0.28
        (x0, y0), (x1, y1) = placed.points[0], placed.points[-1]
        width = text_width(self._weight_text(name), _WIDE.weight, True) + 9
        return Rect(x0 + along * (x1 - x0) - width / 2, y0 + along * (y1 - y0) - _PILL_HEIGHT / 2, width, _PILL_HEIGHT)

    def _weight_text(self, name: str) -> str:
        if self.view == "swift":
            return rough(float(self.values[name]))
        old, (adjustment, new) = shown(self.values[name]), self._updates(name)
        if self.view != "update" or (new in self.hidden and not self._is_now(adjustment, new)):
            return old
        return f"{old} → {'?' if new in self.hidden else shown(self.values[new])}"

    def _updates(self, name: str) -> tuple[str, str]:
        shape, place = self.exhibit.shape, self.exhibit.weights[name].place
        return shape.name("adjustment", *place), shape.name("new", *place)

    def _is_now(self, *names: str) -> bool:
        return bool(self.step and self.step.name in names and not self.state.lit)

    def _weight(self, name: str, rect: Rect, lights: dict[str, str], caption: str = "") -> Mark:
        light = "now" if self._is_now(*self._updates(name)) else lights.get(name, "used" * (name in self.used))
        action = "light" if self.exhibit.weights[name].source else ""
        return _mark(name, rect, caption, self._weight_text(name), _WIDE.weight, f"weight {light}", action)

    def _cell(self, placed: PlacedCell) -> Mark:
        cell, rect = placed.cell, placed.rect
        if cell.name in self.exhibit.weights and self.view in ("update", "swift"):
            return self._weight(cell.name, rect, {}, cell.caption)
        text = "?" * self._is_now(cell.name) if cell.name in self.hidden else shown(self.values[cell.name])
        light = "now" if self._is_now(cell.name) else "used" * (cell.name in self.used)
        is_given = cell.name in self.exhibit.columns or cell.name in self.exhibit.weights
        classes = f"{'box' * (cell.name in self.asked)} {'given' * is_given} {'backward' * cell.backward} {light}"
        return _mark(cell.name, rect, cell.caption, text, _WIDE.number, classes, "jump" * (cell.name in self.asked))

    def _inactive(self) -> set[str]:
        bent = (node.name for layer in self.exhibit.shape.layers if layer.activation == "relu" for node in layer.nodes)
        return {node for node in bent if node not in self.hidden and self.values.get(node) == 0}


def _mark(name: str, rect: Rect, caption: str, text: str, size: float, classes: str, action: str) -> Mark:
    fitted = min(size, (rect.width - 4) / max(text_width(text, 1, True), 1))
    return Mark(name, rect, caption, text, round(fitted, 1), classes, action)


def _is_compact(shape: Shape) -> bool:
    """A tall network's nodes are one line each: the name, and then the numbers."""
    return max(map(len, shape.columns)) > MOST_LABELLED_NODES


@lru_cache(maxsize=4096)
def _slot_cells(node: str, shape: Shape, view: View) -> tuple[Cell, ...]:
    steps = [step for step in steps_of(shape) if step.node == node and step.kind in _ON_NODES[view]]
    if not steps:
        return (Cell(node, ""),) * (view != "swift")
    return tuple(Cell(step.name, step.kind, backward=step.kind in KINDS["back"]) for step in steps)


def _slots(node: str, card: Rect, shape: Shape, view: View) -> list[PlacedCell]:
    cells = _slot_cells(node, shape, view)
    left = card.right - _SLOT * len(cells)
    return [
        PlacedCell(cell, Rect(left + at * _SLOT, card.y + 2, _SLOT - 3, card.height - 4))
        for at, cell in enumerate(cells)
    ]


@lru_cache(maxsize=256)
def _laid_out(exhibit: Exhibit, walk: Walk | None, view: View, narrow: bool) -> Diagram:
    """It has room for all that the view will reveal, so nothing moves from one step to the next."""
    shape = exhibit.shape
    columns = columns_of(_as_problem(exhibit, walk, view))
    is_labelled = not _is_compact(shape) and sum(len(column.links) for column in columns) <= _MOST_LABELLED_LINES

    def roomy(cell: Cell) -> Cell:
        if cell.name not in exhibit.weights:
            return replace(cell, text=shown(walk.values[cell.name])) if walk else cell
        if walk is None:
            return replace(cell, text="−00.00")
        new = walk.values[shape.name("new", *exhibit.weights[cell.name].place)]
        return replace(cell, text=shown(walk.values[cell.name]) + f" → {shown(new)}" * (view == "update"))

    def card(plain: Card) -> Card:
        if not _is_compact(shape):
            return Card(plain.node, tuple(map(roomy, plain.cells)))
        # The layout sizes a card to its name, so a longer name of one word makes room for the numbers.
        room = _SLOT * len(_slot_cells(plain.node.name, shape, view)) / text_width("_", _WIDE.name, True)
        return Card(Node(plain.node.name, plain.node.label.replace(" ", "_") + "_" * ceil(room)), ())

    def link(plain: Link) -> Link:
        return Link(plain.source, plain.target, roomy(plain.weight) if plain.weight and is_labelled else None, None)

    fitted = (replace(each, cards=tuple(map(card, each.cards)), links=tuple(map(link, each.links))) for each in columns)
    return lay_out(tuple(fitted), _NARROW if narrow else _WIDE)


def _as_problem(exhibit: Exhibit, walk: Walk | None, view: View) -> Problem:
    """The view as a worksheet would pose it: its own steps are asked, and the results of earlier views are shown."""
    shape = exhibit.shape
    givens = dict.fromkeys(exhibit.weights, "1")
    if walk:
        examples = list(exhibit.columns)[: None if view == "back" else len(shape.inputs)]
        givens |= dict.fromkeys(examples, "1")
        # As on paper, a weight of 0 has no line, unless it is about to change or belongs to a language model.
        if view != "update" and not exhibit.is_words:
            givens |= {name: "0" for name in exhibit.weights if not walk.values[name]}
    steps = [worked_step(step, "", "0", True) for step in steps_of(shape) if step.kind in _ON_NODES[view]]
    questions = tuple(step_question("", step) for step in steps if step.kind in KINDS[view])
    return Problem(number=None, title="", shape=shape, givens=givens, steps=tuple(steps), questions=questions)
