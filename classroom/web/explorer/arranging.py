"""Laying a view out with the printed pages' own layout, so that the screen and the worksheet look alike."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import ceil

from ....assignments.phrasing import worked_step
from ....assignments.sheet import Problem
from ....engine.shape import Node, Shape, StepKind
from ....engine.steps import steps_of
from ....generator.diagrams import STANDARD, Diagram, Rect
from ....generator.diagrams.contents import Card, Cell, Column, Link, columns_of
from ....generator.diagrams.geometry import PlacedCell
from ....generator.diagrams.layout import MOST_LABELLED_NODES, lay_out
from ....generator.diagrams.lettering import text_width
from ....generator.problems import step_question
from .exhibit import Exhibit
from .numbers import shown
from .state import View
from .walk import KINDS, Walk

# Nobody writes in these boxes, so they can be smaller than on paper.
SIZES = replace(STANDARD, box_width=44, box_height=19)
_PAGE_WIDTHS = (1100, 900, 780, 690, 620, 560, 510, 460, 420, 380, 340, 300, 260)
# In pixels: the room for the diagram on a 1366 × 768 screen, and on a phone.
_FRAME, _SWIFT_FRAME, _PHONE = (860, 470), (640, 260), (310, 440)
_LARGEST_SCALE = 2.4
_LEAST_GAP = 60  # between columns, for the labels of lit lines
_MOST_LABELLED_LINES = 16
_SLOT = 44
_ON_NODES: dict[View, tuple[StepKind, ...]] = {
    "forward": KINDS["forward"],
    "back": ("value", *KINDS["back"]),
    "update": ("value", "error"),
    "swift": (),
}


def is_compact(shape: Shape) -> bool:
    """A tall network's nodes are one line each: the name, and then the numbers."""
    return max(map(len, shape.columns)) > MOST_LABELLED_NODES


@lru_cache(maxsize=4096)
def _slot_cells(node: str, shape: Shape, view: View) -> tuple[Cell, ...]:
    steps = [step for step in steps_of(shape) if step.node == node and step.kind in _ON_NODES[view]]
    if not steps:
        return (Cell(node, ""),) * (view != "swift")
    return tuple(Cell(step.name, step.kind, backward=step.kind in KINDS["back"]) for step in steps)


def slots(node: str, card: Rect, shape: Shape, view: View) -> list[PlacedCell]:
    cells = _slot_cells(node, shape, view)
    left = card.right - _SLOT * len(cells)
    return [
        PlacedCell(cell, Rect(left + at * _SLOT, card.y + 2, _SLOT - 3, card.height - 4))
        for at, cell in enumerate(cells)
    ]


@lru_cache(maxsize=256)
def laid_out(exhibit: Exhibit, walk: Walk | None, view: View, narrow: bool) -> Diagram:
    """It has room for all that the view will reveal, so nothing moves from one step to the next."""
    shape = exhibit.shape
    columns = columns_of(_as_problem(exhibit, walk, view))
    is_labelled = not is_compact(shape) and sum(len(column.links) for column in columns) <= _MOST_LABELLED_LINES

    def roomy(cell: Cell) -> Cell:
        if cell.name not in exhibit.weights:
            return replace(cell, text=shown(walk.values[cell.name])) if walk else cell
        if walk is None:
            return replace(cell, text="−00.00")
        new = walk.values[shape.name("new", *exhibit.weights[cell.name].place)]
        texts = [shown(walk.values[cell.name]), *[shown(new)] * (view == "update")]
        return replace(cell, text=" → ".join(texts) if is_labelled else max(texts, key=len))

    def card(plain: Card) -> Card:
        if not is_compact(shape):
            return Card(plain.node, tuple(map(roomy, plain.cells)))
        # The layout sizes a card to its name, so a longer name of one word makes room for the numbers.
        room = _SLOT * len(_slot_cells(plain.node.name, shape, view)) / text_width("_", SIZES.name, True)
        return Card(Node(plain.node.name, plain.node.label.replace(" ", "_") + "_" * ceil(room)), ())

    def link(plain: Link) -> Link:
        return Link(plain.source, plain.target, roomy(plain.weight) if plain.weight and is_labelled else None, None)

    fitted = (replace(each, cards=tuple(map(card, each.cards)), links=tuple(map(link, each.links))) for each in columns)
    return _largest(tuple(fitted), is_labelled, _PHONE if narrow else _SWIFT_FRAME if walk is None else _FRAME)


def _largest(columns: tuple[Column, ...], is_labelled: bool, frame: tuple[int, int]) -> Diagram:
    """Of the layouts for pages of several widths, the one that the frame can show largest."""
    # Lines without labels take no room, and a large network has too many to place more than once.
    measured = columns if is_labelled else tuple(replace(column, links=()) for column in columns)
    least_gap = _LEAST_GAP if frame != _PHONE else _LEAST_GAP / 2

    def scale(width: int) -> float:
        diagram = lay_out(measured, replace(SIZES, page_width=width))
        sides = sorted({(card.rect.x, card.rect.right) for card in diagram.cards})
        gap = min(after[0] - before[1] for before, after in pairwise(sides))
        fit = min(frame[0] / (sides[-1][1] - sides[0][0]), frame[1] / diagram.height, _LARGEST_SCALE)
        return round(fit * min(gap / least_gap, 1), 2)

    return lay_out(columns, replace(SIZES, page_width=max(_PAGE_WIDTHS, key=scale)))


def _as_problem(exhibit: Exhibit, walk: Walk | None, view: View) -> Problem:
    """The view as a worksheet would pose it: its own steps are asked, and the results of earlier views are shown."""
    shape = exhibit.shape
    # A bias plays no part on the way back. Swift mode leaves it off a network whose lines have no numbers.
    has_biases = view != "back" and (walk is not None or len(exhibit.weights) <= 2 * _MOST_LABELLED_LINES)
    givens = {name: "1" for name, weight in exhibit.weights.items() if weight.source or has_biases}
    if walk:
        examples = list(exhibit.columns)[: None if view == "back" else len(shape.inputs)]
        givens |= dict.fromkeys(examples, "1")
        # As on paper, a weight of 0 has no line, unless it is about to change or belongs to a language model.
        if view != "update" and not exhibit.is_words:
            givens |= {name: "0" for name, weight in exhibit.weights.items() if weight.source and not walk.values[name]}
    steps = [worked_step(step, "", "0", True) for step in steps_of(shape) if step.kind in _ON_NODES[view]]
    questions = tuple(step_question("", step) for step in steps if step.kind in KINDS[view])
    return Problem(number=None, title="", shape=shape, givens=givens, steps=tuple(steps), questions=questions)
