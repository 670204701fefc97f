"""A diagram as lines, boxes and text: all that a PDF, PNG or SVG writer needs to know."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from math import dist
from typing import NamedTuple

from .geometry import Diagram, PlacedCell, Point, Rect, Sizes
from .lettering import CAP_HEIGHT, text_width

# Greys, from 0 for black to 1 for white.
BLACK, SOFT, FAINT = 0.0, 0.22, 0.3
DASH = (3.0, 2.0)
_LONGEST_ANSWER = 40


class Line(NamedTuple):
    points: tuple[Point, ...]
    thickness: float
    grey: float = BLACK
    dash: tuple[float, ...] = ()  # the lengths of a dash and a gap
    filled: bool = False  # closed and filled, as an arrowhead is


class Box(NamedTuple):
    """Filled with white, so that it hides the line it sits on."""

    rect: Rect
    radius: float
    thickness: float  # 0 for no outline
    grey: float = BLACK
    dash: tuple[float, ...] = ()


class Text(NamedTuple):
    text: str
    x: float  # of its left end
    y: float  # of its baseline
    size: float
    bold: bool = False
    grey: float = BLACK


@dataclass(frozen=True)
class Picture:
    """Drawn in the order of its fields."""

    width: float
    height: float
    lines: tuple[Line, ...]
    boxes: tuple[Box, ...]
    texts: tuple[Text, ...]
    alt: str

    @classmethod
    def of(cls, width: float, height: float, marks: Iterable[Line | Box | Text], alt: str) -> "Picture":
        marks = list(marks)
        lines = tuple(mark for mark in marks if isinstance(mark, Line))
        boxes = tuple(mark for mark in marks if isinstance(mark, Box))
        return cls(
            width, height, lines, boxes, tuple(mark for mark in marks if isinstance(mark, Text) and mark.text), alt
        )


def picture_of(diagram: Diagram, answers: Mapping[str, str] | None = None) -> Picture:
    """`answers` are written in the boxes, by question name: the key's, or a student's."""
    answers = answers or {}
    written = [f"{each.cell.tag}: {text}." for each in diagram.cells if (text := answers.get(each.cell.question))]
    alt = " ".join(["Network diagram.", *diagram.description, *written])
    return Picture.of(diagram.width, diagram.height, _marks(diagram, answers), alt)


def _marks(diagram: Diagram, answers: Mapping[str, str]) -> Iterator[Line | Box | Text]:
    sizes = diagram.sizes
    yield Text(diagram.title, 0, sizes.weight, sizes.weight, True)
    for heading in diagram.headings:
        yield centred(heading.text, heading.x, heading.y, sizes.caption, grey=SOFT)
    for link in diagram.links:
        if link.weight is None:
            yield Line(link.points, 0.6, FAINT)
            continue
        yield Line(link.points, 0.9, SOFT)
        yield _arrowhead(*link.points[-2:])
        if link.carries_error:
            yield _arrowhead(link.points[1], link.points[0])
        label = link.weight
        if label.cell.question:
            yield from _cell(label, answers, sizes)
        else:
            yield from (
                Box(label.rect, label.rect.height / 2, 0.6, SOFT),
                inside(label.cell.text, label.rect, sizes.weight),
            )
        if link.share:
            yield from _cell(link.share, answers, sizes)
    if diagram.back_arrow:
        start, end = diagram.back_arrow
        words = "errors flow back"
        room = text_width(words, sizes.caption, True) + 8
        gap = Rect((start[0] + end[0] - room) / 2, start[1] - 5, room, 10)
        yield from (Line((start, end), 0.9, dash=DASH), _arrowhead(start, end), Box(gap, 0, 0))
        yield inside(words, gap, sizes.caption)
    leading = sizes.name + 1.5
    for card in diagram.cards:
        yield Box(card.rect, 7, 0.8, SOFT)
        top = card.name_top + sizes.name - 1
        for index, line in enumerate(card.name_lines):
            yield centred(line, card.rect.centre[0], top + index * leading, sizes.name, True)
        for cell in card.cells:
            yield from _cell(cell, answers, sizes)


def _cell(placed: PlacedCell, answers: Mapping[str, str], sizes: Sizes) -> Iterator[Box | Text]:
    cell, rect = placed.cell, placed.rect
    dash = DASH if cell.backward else ()
    yield centred(cell.caption, rect.centre[0], rect.y - sizes.caption / 3, sizes.caption, grey=SOFT)
    if not cell.question:
        if cell.backward or cell.worked:
            yield Box(rect, 2, 0.6, SOFT, dash)
        yield inside(cell.text, rect, sizes.number)
        return
    yield Box(rect, 2, 1.2, dash=dash)
    yield Text(cell.tag, rect.x + 2.5, rect.y + sizes.caption, sizes.caption, True)
    if answer := answers.get(cell.question, "")[:_LONGEST_ANSWER]:
        tag_room = text_width(cell.tag, sizes.caption, True) + 3
        room = Rect(rect.x + tag_room, rect.y + 1, rect.width - tag_room - 2, rect.height)
        while text_width(answer, sizes.caption, True) > room.width:
            answer = answer[:-2] + "…"
        yield inside(answer, room, min(sizes.number + 1, room.width / max(text_width(answer, 1, True), 1)))


def centred(text: str, x: float, y: float, size: float, bold: bool = False, grey: float = BLACK) -> Text:
    return Text(text, x - text_width(text, size, bold) / 2, y, size, bold, grey)


def inside(text: str, rect: Rect, size: float) -> Text:
    x, y = rect.centre
    return centred(text, x, y + size * CAP_HEIGHT / 2, size, True)


def _arrowhead(behind: Point, tip: Point) -> Line:
    length = dist(behind, tip)
    x, y = (behind[0] - tip[0]) / length, (behind[1] - tip[1]) / length
    corners = ((tip[0] + 6 * x + side * y, tip[1] + 6 * y - side * x) for side in (-2.6, 2.6))
    return Line((tip, *corners), 0, filled=True)
