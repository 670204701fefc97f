"""Where things are on a scannable sheet, in points from a page's top left. Printing and reading both go by it."""

import re
from typing import NamedTuple

from .codes import read_code
from .sheet import Issued

POINTS_PER_MM = 72 / 25.4
CELL_WIDTH, CELL_HEIGHT = 8 * POINTS_PER_MM, 10 * POINTS_PER_MM
CORNER_SIZE, CORNER_INSET = 12, 26  # a corner mark's side, and how far its centre is from each edge
QR_MODULES, QR_SIZE = 21, 42

Point = tuple[float, float]


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def grown(self, across: float, down: float) -> "Area":
        return Area(self.x - across, self.y - down, self.width + 2 * across, self.height + 2 * down)

    @property
    def corners(self) -> list[Point]:
        """Clockwise from the top left."""
        right, bottom = self.x + self.width, self.y + self.height
        return [(self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)]


class Field(Issued):
    """Where one question is answered."""

    page: int  # from 1, within the sheet
    area: Area  # all of it: what the teacher is shown
    cells: tuple[Area, ...] = ()  # a number's cells or a choice's bubbles, left to right
    letters: tuple[str, ...] = ()  # of a choice's bubbles
    beside: Area | None = None  # the room for a correction
    before: Area | None = None  # the gap after the question's number, where a forgotten minus sign may go


class SheetLayout(Issued):
    width: float
    height: float
    pages: int
    fields: dict[str, Field]  # by question name

    def on_page(self, page: int) -> dict[str, Field]:
        return {name: field for name, field in self.fields.items() if field.page == page}


class PrintedLayout(NamedTuple):
    file: str  # the PDF's name
    first_page: int  # from 1, within the PDF
    layout: SheetLayout


class PageLabel(NamedTuple):
    """What a page's QR code says."""

    code: str
    page: int

    def __str__(self) -> str:
        return f"HP:{self.code}:{self.page}"

    @classmethod
    def read(cls, text: str) -> "PageLabel | None":
        match = re.fullmatch(r"HP:(.{9}):([1-9][0-9]{0,2})", text)
        return cls(code, int(match[2])) if match and (code := read_code(match[1])) else None


def corner_marks(width: float, height: float) -> list[Point]:
    """Their centres, clockwise from the top left."""
    return Area(0, 0, width, height).grown(-CORNER_INSET, -CORNER_INSET).corners


def qr_area(width: float, height: float) -> Area:
    """At the bottom right, away from any staple."""
    return Area(width - 44 - QR_SIZE, height - 20 - QR_SIZE, QR_SIZE, QR_SIZE)
