"""The parts that let a worksheet be read from a scan: corner marks, a QR code, answer cells and bubbles."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

import segno

from ..assignments.scan_layout import (
    CELL_HEIGHT,
    CELL_WIDTH,
    CORNER_SIZE,
    QR_MODULES,
    Area,
    Field,
    PageLabel,
    SheetLayout,
    corner_marks,
    qr_area,
)
from ..assignments.sheet import Question, Sheet
from .diagrams.geometry import Rect
from .diagrams.lettering import text_width
from .diagrams.picture import SOFT, Box, Line, Picture, Text, inside
from .pdf.parts import PlacedPart

CELLS_IN_A_ROW = 8
_ROW_WIDTH = 252  # two rows fit across a page
_LABEL_WIDTH, _LABEL_SIZE = 23, 12
_LEAST_BESIDE = 46
_PADDING = 4
_BUBBLE, _BUBBLE_PITCH = 13, 28
# Dark enough to survive a photocopy, and light enough for pencil to stand out against it.
_RULE_GREY, _RULE_THICKNESS = 0.45, 0.85


class _Row(NamedTuple):
    picture: Picture
    cells: tuple[Area, ...]
    beside: Area
    before: Area | None


def overlay(code: str, width: float, height: float) -> Callable[[int, int], Picture]:
    """What is drawn over each page of a sheet, on paper of this size."""
    half = CORNER_SIZE / 2
    corners = [Line(((x - half, y), (x + half, y)), CORNER_SIZE) for x, y in corner_marks(width, height)]

    def on_page(page: int, _pages: int) -> Picture:
        return Picture.of(width, height, [*corners, *_qr(PageLabel(code, page), qr_area(width, height))], alt="")

    return on_page


def _qr(label: PageLabel, area: Area) -> Iterator[Line]:
    module = area.width / QR_MODULES
    for row, modules in enumerate(segno.make_qr(str(label), version=1, error="q").matrix):
        x, y = area.x, area.y + (row + 0.5) * module
        for is_dark, run in groupby(modules):
            end = x + module * len(list(run))
            if is_dark:
                yield Line(((x, y), (end, y)), module + 0.1)  # rows overlap a little, so that no seam shows
            x = end


def answer_row(sheet: Sheet, question: Question) -> Picture:
    """The cells for a number, or the bubbles for a choice, after the question's number."""
    return _row_for(sheet, question).picture


def _row_for(sheet: Sheet, question: Question) -> _Row:
    if question.kind == "choice":
        return _bubbles(question.number, tuple(choice.letter for choice in question.choices))
    longest = max((len(each.answer or "") for each in sheet.questions.values()), default=0)
    return _cells(question.number, max(CELLS_IN_A_ROW, longest))


def _cell_areas(left: float, count: int) -> list[Area]:
    return [Area(left + index * CELL_WIDTH, _PADDING, CELL_WIDTH, CELL_HEIGHT) for index in range(count)]


def _ruled(cells: Sequence[Area]) -> list[Box]:
    return [Box(Rect(*cell), 0, _RULE_THICKNESS, _RULE_GREY) for cell in cells]


def _row(number: str, cells: Sequence[Area], marks: Sequence[Box | Text], alt: str) -> _Row:
    end, height = cells[-1].x + cells[-1].width, cells[-1].height + 2 * _PADDING
    width = max(_ROW_WIDTH, end + _LEAST_BESIDE)
    size = min(_LABEL_SIZE, (_LABEL_WIDTH - _PADDING) / text_width(number, 1, True))
    label = Text(number, 0, height / 2 + size / 3, size, bold=True)
    beside = Area(end + _PADDING, 1, width - end - 2 * _PADDING, height - 2)
    label_end = text_width(number, size, True) + 1.5
    gap = _LABEL_WIDTH - 2 - label_end
    before = Area(label_end, _PADDING, gap, cells[0].height) if gap > 2 else None
    return _Row(Picture.of(width, height, [label, *marks], alt), tuple(cells), beside, before)


@lru_cache(maxsize=512)
def _cells(number: str, count: int) -> _Row:
    cells = _cell_areas(_LABEL_WIDTH, count)
    return _row(number, cells, _ruled(cells), f"Final answer to {number}: {count} cells, one for each character.")


@lru_cache(maxsize=512)
def _bubbles(number: str, letters: tuple[str, ...]) -> _Row:
    left = _LABEL_WIDTH + _BUBBLE_PITCH - _BUBBLE
    bubbles = [Area(left + index * _BUBBLE_PITCH, _PADDING, _BUBBLE, _BUBBLE) for index in range(len(letters))]
    marks: list[Box | Text] = []
    for letter, bubble in zip(letters, bubbles, strict=True):
        x = bubble.x - 2 - text_width(letter, _LABEL_SIZE, False)
        marks += [Text(letter, x, bubble.y + 10.5, _LABEL_SIZE), Box(Rect(*bubble), _BUBBLE / 2, 0.8, SOFT)]
    return _row(number, bubbles, marks, f"Final answer to {number}: a bubble for each of {', '.join(letters)}.")


INSTRUCTIONS = (
    "Copy each final answer into its row, one character to a cell. The minus sign and the point each get a cell. "
    "For a choice, fill in one bubble. To change an answer, strike the whole row through and write beside it."
)


@cache
def example() -> Picture:
    """A row filled in well, and a row corrected. It goes under INSTRUCTIONS."""
    good, struck = _cell_areas(1, 5), _cell_areas(7 * CELL_WIDTH, 5)
    marks: list[Line | Box | Text] = [*_ruled(good), *_ruled(struck)]
    for cells, text in ((good, "−4.75"), (struck, "61")):
        marks += [inside(character, Rect(*cell), 18) for character, cell in zip(text, cells, strict=False)]
    # A box, as lines are drawn under the cells.
    marks.append(Box(Rect(struck[0].x - 4, _PADDING + CELL_HEIGHT / 2, 5 * CELL_WIDTH + 8, 0.1), 0, 1.2))
    marks.append(inside("16", Rect(12.3 * CELL_WIDTH, _PADDING, CELL_WIDTH, CELL_HEIGHT), 18))
    alt = "Two example rows. One holds −4.75 in five cells. The other holds 61, struck through, with 16 beside it."
    return Picture.of(14 * CELL_WIDTH, CELL_HEIGHT + 2 * _PADDING, marks, alt)


def layout_of(sheet: Sheet, placed: PlacedPart, width: float, height: float) -> SheetLayout:
    """Where the answers are, from where each element with a question's name as its `data-place` landed."""
    fields = {}
    for name, question in sheet.questions.items():
        if name not in placed.places:
            continue
        page, rect = max(placed.places[name], key=lambda place: place.rect.height)
        area = Area(*(round(side, 2) for side in rect))
        if question.kind == "written":
            fields[name] = Field(page=page, area=area)
            continue
        row = _row_for(sheet, question)
        on_page = partial(_on_page, row=area, scale=area.width / row.picture.width)
        fields[name] = Field(
            page=page,
            area=area,
            cells=tuple(map(on_page, row.cells)),
            letters=tuple(choice.letter for choice in question.choices),
            beside=on_page(row.beside),
            before=on_page(row.before) if row.before and not question.choices else None,
        )
    return SheetLayout(width=width, height=height, pages=placed.pages, fields=fields)


def _on_page(part: Area, row: Area, scale: float) -> Area:
    sides = row.x + part.x * scale, row.y + part.y * scale, part.width * scale, part.height * scale
    return Area(*(round(side, 2) for side in sides))
