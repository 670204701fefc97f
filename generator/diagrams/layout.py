"""Placing nodes and lines.

Every line ends in a level stretch of its own just before its node, and its weight sits there.
Lines cross only before those stretches, so no label can meet a crossing, however full the network.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import get_args

from ...assignments.sheet import Problem
from .cards import card_width, cell_width, place_card
from .contents import Card, Column, Detail, Link, columns_of, has_numbers, round_label
from .description import describe, describe_shape
from .geometry import STANDARD, Diagram, Heading, PlacedCard, PlacedCell, PlacedLink, Point, Rect, Sizes
from .lettering import text_width

MOST_LABELLED_NODES = 5
_ARROW_ROOM = 9
_MARGIN = 1
_WIDEST_RUN = 110
_SQUEEZE = 16


def diagrams_of(problem: Problem, sizes: Sizes = STANDARD) -> tuple[Diagram, ...]:
    """A diagram for each round, with as much on it as fits.

    First the boxes go, then the shown steps. Last comes one plain picture of the network, for all rounds.
    A diagram may come out a little wider than the page; scale it to fit.
    """
    if problem.shape is None:
        return ()
    numbers = range(1, problem.shape.rounds + 1)
    if has_numbers(problem) and max(map(len, problem.shape.columns)) <= MOST_LABELLED_NODES:
        for detail in get_args(Detail):
            diagrams = tuple(
                lay_out(columns_of(problem, number, detail), sizes, round_label(problem, number), number == 1)
                for number in numbers
            )
            widest = sizes.page_width * sizes.most_shrinking
            if all(each.width <= widest and each.height <= sizes.tallest for each in diagrams):
                return diagrams
    rounds = [columns_of(problem, number, "givens") for number in numbers]
    texts = (line for number in numbers for line in describe(rounds[number - 1], round_label(problem, number)))
    plain = lay_out(tuple(map(_without_numbers, rounds[0])), sizes)
    return (
        replace(plain, description=tuple(texts) if has_numbers(problem) else describe_shape(rounds[0]), plain=True),
    )


def lay_out(columns: tuple[Column, ...], sizes: Sizes = STANDARD, title: str = "", headed: bool = True) -> Diagram:
    return _Drawing(columns, sizes).diagram(title, headed)


def _without_numbers(column: Column) -> Column:
    cards = tuple(Card(card.node, ()) for card in column.cards)
    return replace(
        column, cards=cards, links=tuple(Link(link.source, link.target, None, None) for link in column.links)
    )


@dataclass(frozen=True)
class _Approach:
    """The level stretches in which lines reach a column."""

    label_width: float
    label_height: float
    length: float
    pitch: float  # the distance between them


def _approach(column: Column, sizes: Sizes) -> _Approach:
    weights = [link.weight for link in column.links if link.weight]
    if not weights:
        return _Approach(0, 0, 0, 0)
    if any(weight.question for weight in weights):
        width, height = sizes.box_width - 8, sizes.box_height - 2
    else:
        width = max(2.7 * sizes.weight, *(text_width(weight.text, sizes.weight, True) + 8 for weight in weights))
        height = sizes.weight + 2.5
    share = max((cell_width(link.share, sizes) + 7 for link in column.links if link.share), default=0)
    return _Approach(width, height, _ARROW_ROOM + width + share + 3, (sizes.box_height if share else height) + 4)


class _Drawing:
    def __init__(self, columns: tuple[Column, ...], sizes: Sizes) -> None:
        self.columns, self.sizes = columns, sizes
        self.approaches = [_approach(column, sizes) for column in columns]
        self.cards: dict[str, PlacedCard] = {}

    def diagram(self, title: str, headed: bool) -> Diagram:
        sizes, columns = self.sizes, self.columns
        across, widths, gaps = self._fit()
        stacks = [self._stack(*each) for each in zip(columns, self.approaches, across, widths, strict=True)]
        spacing = 8 if any(card.cells for column in columns for card in column.cards) else 4
        height = max(sum(card.rect.height + spacing for card in stack) for stack in stacks)
        used = sum(widths) + sum(gaps)
        width = max(sizes.page_width, round(used + 2 * _MARGIN, 2))
        title_height = (sizes.weight + 4) * bool(title)
        top = _MARGIN + title_height + (sizes.caption + 4) * headed - spacing / 2
        x = (width - used) / 2
        headings, error_middles = [], []
        for index, (column, stack, gap) in enumerate(zip(columns, stacks, [*gaps, 0], strict=True)):
            slack = (height - sum(card.rect.height for card in stack)) / len(stack)
            y = top + slack / 2
            for card in stack:
                self.cards[card.node] = card.moved(x, y)
                y += card.rect.height + slack
            if headed:
                headings += self._headings(index, Rect(x, title_height + sizes.caption, widths[index], 0), width)
            if column.has_errors:
                error_middles.append(x + widths[index] / 2)
            x += widths[index] + gap
        links = tuple(link for index in range(1, len(columns)) for link in self._links(index))
        bottom = top + height - spacing / 2 + _MARGIN
        back_arrow = None
        if headed and len(error_middles) > 1:
            middle = bottom + 3 + sizes.caption / 2
            back_arrow = (error_middles[-1], middle), (error_middles[0], middle)
            bottom += sizes.caption + 5
        cards, description = tuple(self.cards.values()), describe(columns, title)
        return Diagram(width, bottom, cards, links, tuple(headings), sizes, back_arrow, title, description)

    def _fit(self) -> tuple[list[int], list[float], list[float]]:
        """For each column the cells in a row and the width, and the gaps between: as few rows as the page allows."""
        columns = self.columns
        gaps = [
            approach.length + 28 + 10 * min(len(before.cards) + len(column.cards) - 2, 5) * bool(approach.length)
            for (before, column), approach in zip(pairwise(columns), self.approaches[1:], strict=True)
        ]
        across = [max(1, *(len(card.cells) for card in column.cards)) for column in columns]
        while True:
            widths = [
                max(card_width(card, most, self.sizes) for card in column.cards)
                for column, most in zip(columns, across, strict=True)
            ]
            spare = (self.sizes.page_width - 2 * _MARGIN - sum(widths) - sum(gaps)) / len(gaps)
            foldable = [index for index, most in enumerate(across) if most > 1]
            if spare >= -_SQUEEZE / 2 or not foldable:
                return across, widths, [gap + min(max(spare, -_SQUEEZE), _WIDEST_RUN) for gap in gaps]
            # Folding the shortest column costs the least height.
            across[min(foldable, key=lambda index: (len(columns[index].cards) / across[index], -index))] -= 1

    def _stack(self, column: Column, approach: _Approach, across: int, width: float) -> list[PlacedCard]:
        arriving = max(sum(link.target == card.node for link in column.links) for card in column.cards)
        return [place_card(card, across, width, arriving * approach.pitch + 4, self.sizes) for card in column.cards]

    def _headings(self, index: int, above: Rect, width: float) -> list[Heading]:
        column, label = self.columns[index], self.approaches[index].label_width
        text = column.heading.upper() + (f" · {column.activation}" if column.activation else "")
        if self.sizes.scale > 1:
            text = column.activation or column.heading
        half = text_width(text, self.sizes.caption) / 2
        middle = min(above.centre[0], width - half)
        headings = [Heading(text, middle, above.y)]
        weights = above.x - _ARROW_ROOM - label / 2
        if label and weights + text_width("weights", self.sizes.caption) / 2 + 6 < middle - half:
            headings.append(Heading("weights", weights, above.y))
        return headings

    def _links(self, index: int) -> list[PlacedLink]:
        column, approach = self.columns[index], self.approaches[index]
        placed = []
        for link in column.links:
            source, target = self.cards[link.source.name].rect, self.cards[link.target.name].rect
            if not link.weight:
                placed.append(PlacedLink(link, ((source.right, source.centre[1]), (target.x, target.centre[1]))))
                continue
            leaving = [each.target.name for each in column.links if each.source.name == link.source.name]
            arriving = [each.source.name for each in column.links if each.target.name == link.target.name]
            spread = min(12, (source.height - 12) / len(leaving))
            start = source.right, source.centre[1] + spread * (leaving.index(link.target.name) - (len(leaving) - 1) / 2)
            y = target.centre[1] + approach.pitch * (arriving.index(link.source.name) - (len(arriving) - 1) / 2)
            size = approach.label_width, approach.label_height
            label = Rect(target.x - _ARROW_ROOM - size[0], y - size[1] / 2, *size)
            share = None
            if link.share:
                size = cell_width(link.share, self.sizes), self.sizes.box_height if link.share.question else 15
                share = PlacedCell(link.share, Rect(label.x - 7 - size[0], y - size[1] / 2, *size))
            points = (*_curve(start, (target.x - approach.length, y)), (target.x, y))
            carries_error = self.columns[index - 1].has_errors or share is not None
            placed.append(PlacedLink(link, points, PlacedCell(link.weight, label), share, carries_error))
        return placed


def _curve(start: Point, end: Point) -> list[Point]:
    """Straight for most of the way, which the eye can follow through crossings, then bending to arrive level."""
    (x0, y0), (x2, y2) = start, end
    corner = x2 - min(14, (x2 - x0) / 4)
    x1, y1 = x0 + (corner - x0) * 0.8, y0 + (y2 - y0) * 0.8
    parts = [step / 6 for step in range(7)]
    bend = [((1 - t) ** 2 * x1 + 2 * t * (1 - t) * corner + t * t * x2, y2 + (1 - t) ** 2 * (y1 - y2)) for t in parts]
    return [start, *bend]
