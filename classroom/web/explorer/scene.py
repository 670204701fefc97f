"""The diagram at one moment: the printed layout, with the numbers revealed so far and the lines that are lit."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ....generator.diagrams import Diagram, Rect
from ....generator.diagrams.geometry import PlacedCell, PlacedLink
from ....generator.diagrams.lettering import text_width
from .arranging import SIZES, is_compact, laid_out, slots
from .numbers import rough, shown
from .state import Numbers
from .walk import Walk

_PILL_HEIGHT = 13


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
        self.diagram = laid_out(self.exhibit, walk, self.view, narrow)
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
        diagram, compact = self.diagram, is_compact(self.exhibit.shape)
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
        last_nodes = {column[-1].name for column in self.exhibit.shape.columns}
        for card in diagram.cards:
            cells = slots(card.node, card.rect, self.exhibit.shape, self.view) if compact else card.cells
            own = [self._cell(each) for each in cells]
            # A tall network's numbers are captioned once, under each column.
            is_captioned = not compact or card.node in last_nodes
            marks += own if is_captioned else [mark._replace(caption="") for mark in own]
            said = (f"{mark.caption} {'hidden' if mark.name in self.hidden else mark.text}".strip() for mark in own)
            sentences.append(f"{labels[card.node]}{': ' if own else ''}{', '.join(said)}.")
        cards = tuple(replace(card, name_lines=(labels[card.node],)) for card in diagram.cards)
        left, right = min(card.rect.x for card in cards) - 14, max(card.rect.right for card in cards) + 14
        bounds = Rect(left, -2, right - left, diagram.height + 6 + 9 * compact)
        named = replace(diagram, cards=cards) if compact else diagram
        return Scene(named, bounds, wires, marks, self._inactive(), compact, " ".join(sentences), self._path(lights))

    def _weight_of(self, placed: PlacedLink) -> str:
        return self.exhibit.shape.name("weight", placed.link.target.name, placed.link.source.name)

    def _lights(self) -> dict[str, str]:
        """By weight: the lines of the step in hand, or a chosen line and every way to it and on from it."""
        weights = self.exhibit.weights
        if not self.state.lit and self.view == "swift":
            word = self.state.words[-1:]
            return {name: "path" for name, each in weights.items() if each.source and each.source.label in word}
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
        # Inputs never get an error, so no arrow leads back to one.
        classes.append("tipless" * (self.view == "back" and placed.link.source in self.exhibit.shape.inputs))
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
        width = text_width(self._weight_text(name), SIZES.weight, True) + 9
        return Rect(x0 + along * (x1 - x0) - width / 2, y0 + along * (y1 - y0) - _PILL_HEIGHT / 2, width, _PILL_HEIGHT)

    def _weight_text(self, name: str) -> str:
        if self.view == "swift":
            return rough(float(self.values[name]))
        old, (adjustment, new) = shown(self.values[name]), self._updates(name)
        if self.view != "update" or (new in self.hidden and not self._is_now(adjustment, new)):
            return old
        renewed = "?" if new in self.hidden else shown(self.values[new])
        # Among lines that have no labels, a bias has room for just one number.
        if not self.exhibit.weights[name].source and not any(each.weight for each in self.diagram.links):
            return old if new in self.hidden else renewed
        return f"{old} → {renewed}"

    def _updates(self, name: str) -> tuple[str, str]:
        shape, place = self.exhibit.shape, self.exhibit.weights[name].place
        return shape.name("adjustment", *place), shape.name("new", *place)

    def _is_now(self, *names: str) -> bool:
        return bool(self.step and self.step.name in names and not self.state.lit)

    def _weight(self, name: str, rect: Rect, lights: dict[str, str], caption: str = "") -> Mark:
        light = "now" if self._is_now(*self._updates(name)) else lights.get(name, "used" * (name in self.used))
        action = "light" if self.exhibit.weights[name].source else ""
        return _mark(name, rect, caption, self._weight_text(name), SIZES.weight, f"weight {light}", action)

    def _cell(self, placed: PlacedCell) -> Mark:
        cell, rect = placed.cell, placed.rect
        if cell.name in self.exhibit.weights and self.view in ("update", "swift"):
            return self._weight(cell.name, rect, {}, cell.caption)
        text = "?" * self._is_now(cell.name) if cell.name in self.hidden else shown(self.values[cell.name])
        light = "now" if self._is_now(cell.name) else "used" * (cell.name in self.used)
        is_given = cell.name in self.exhibit.columns or cell.name in self.exhibit.weights
        classes = f"{'box' * (cell.name in self.asked)} {'given' * is_given} {'backward' * cell.backward} {light}"
        return _mark(cell.name, rect, cell.caption, text, SIZES.number, classes, "jump" * (cell.name in self.asked))

    def _inactive(self) -> set[str]:
        bent = (node.name for layer in self.exhibit.shape.layers if layer.activation == "relu" for node in layer.nodes)
        return {node for node in bent if node not in self.hidden and self.values.get(node) == 0}


def _mark(name: str, rect: Rect, caption: str, text: str, size: float, classes: str, action: str) -> Mark:
    fitted = min(size, (rect.width - 4) / max(text_width(text, 1, True), 1))
    return Mark(name, rect, caption, text, round(fitted, 1), classes, action)
