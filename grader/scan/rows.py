"""Reading a row of cells or bubbles that has been cut from the scan."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
from PIL import Image

from ...assignments.scan_layout import CELL_HEIGHT, POINTS_PER_MM, Area, Field
from .alignment import Alignment, darkness_of
from .network import CHARACTERS, PIXELS_PER_MM, VIEW_HEIGHT, VIEW_WIDTH, Floats, read_cells
from .readings import EMPTY, UNREADABLE, Reading

PIXELS_PER_POINT = PIXELS_PER_MM / POINTS_PER_MM
# How likely a reading must be to count as confident, on a good scan and on a poor one.
SURE, SURE_WHEN_POOR = 0.8, 0.97

_TRACE, _INK = 0.11, 0.2  # darkness
_FAINTEST_RULE = 0.05
# In pixels:
_SLACK = 6  # how far a row may be from where the corner marks put it
_RULE_CLEARANCE = 3
_SPECK = 9
_HALF_A_MINUS = 5
_STRIKE = 2.25  # cells: two wide digits may touch, but ink that runs on unbroken past this is a line
_NUMBER = re.compile(r"-?([0-9]+\.?[0-9]*|\.[0-9]+)")


@dataclass(frozen=True)
class Row:
    field: Field
    picture: Image.Image
    darkness: Floats
    origin: tuple[float, float]  # where the top left pixel is on the printed page
    scale: float
    fit: float  # how clearly the printed rules or circles show where they should

    def pixels(self, area: Area, inset: int = 0) -> Floats:
        left, top = (round((side - start) * self.scale) for side, start in zip(area[:2], self.origin, strict=True))
        width, height = round(area.width * self.scale), round(area.height * self.scale)
        return self.darkness[top + inset : top + height - inset, left + inset : left + width - inset]

    @property
    def is_placed(self) -> bool:
        return self.fit > _FAINTEST_RULE

    @property
    def has_ink_beside(self) -> bool:
        return self._ink_in(self.field.beside, 1) > _SPECK or self._ink_in(self.field.before, 0) > _HALF_A_MINUS

    @property
    def is_struck(self) -> bool:
        """The network knows a line through one cell. This finds a long one, however it wavers."""
        first = self.field.cells[0]
        along = self.pixels(first._replace(width=first.width * len(self.field.cells)))
        is_bare = along[_RULE_CLEARANCE:-_RULE_CLEARANCE].max(axis=0) < _INK
        longest = np.diff(np.flatnonzero(np.pad(is_bare, 1, constant_values=True))).max()
        return bool(longest > _STRIKE * first.width * self.scale)

    def _ink_in(self, area: Area | None, inset: int) -> int:
        return int((self.pixels(area, inset) > _INK).sum()) if area else 0


def cut_row(scan: Image.Image, alignment: Alignment, field: Field) -> Row:
    # A large-print cell is shrunk to the size that the network knows.
    scale = PIXELS_PER_POINT * (1 if field.letters else CELL_HEIGHT / field.cells[0].height)
    margin = (_SLACK + 3) / scale
    area = field.area.grown(margin, margin)
    picture = alignment.cut(scan, area, scale)
    darkness = darkness_of(picture)
    cells = [Area((x - area.x) * scale, (y - area.y) * scale, w * scale, h * scale) for x, y, w, h in field.cells]
    across, down, fit = (_find_bubbles if field.letters else _find_rules)(darkness, cells)
    return Row(field, picture, darkness, (area.x - across / scale, area.y - down / scale), scale, fit)


def _find_rules(darkness: Floats, cells: Sequence[Area]) -> tuple[int, int, float]:
    """How far across and down the cells really are, and how well their rules show."""
    first, last = cells[0], cells[-1]
    uprights = [cell.x for cell in cells] + [last.x + last.width]
    band = darkness[round(first.y) + _SLACK : round(first.y + first.height) - _SLACK]
    across, upright_fit = _best_shift(band.mean(axis=0), uprights)
    span = darkness[:, round(first.x) : round(last.x + last.width)]
    down, level_fit = _best_shift(span.mean(axis=1), [first.y, first.y + first.height])
    return across, down, min(upright_fit, level_fit)


def _best_shift(profile: Floats, rules: Sequence[float]) -> tuple[int, float]:
    shifts = np.arange(-_SLACK, _SLACK + 1)
    places = np.add.outer(shifts, rules) - 0.5
    on, before, after = (np.interp(places + step, np.arange(len(profile)), profile) for step in (0, -2, 2))
    # The weaker rules decide, so that a few strokes of the pen cannot pass for all of them.
    fits = np.sort(on - (before + after) / 2, axis=1)[:, len(rules) // 4]
    return int(shifts[fits.argmax()]), float(fits.max())


@cache
def _distances_from_centre(side: int) -> Floats:
    steps = np.arange(side, dtype=np.float32) - (side - 1) / 2
    return np.asarray(np.hypot(steps[:, None], steps))


def _find_bubbles(darkness: Floats, bubbles: Sequence[Area]) -> tuple[int, int, float]:
    turns = np.exp(2j * np.pi * np.arange(16) / 16)
    centres = np.array([complex(x + width / 2, y + height / 2) for x, y, width, height in bubbles])
    steps = np.arange(-_SLACK, _SLACK + 1)
    shifts = np.add.outer(steps * 1j, steps).ravel()

    def along_circles(radius: float) -> Floats:
        spots = shifts[:, None, None] + centres[:, None] + radius * turns
        return np.asarray(darkness[spots.imag.astype(int), spots.real.astype(int)])

    radius = bubbles[0].width / 2
    fits = (np.minimum(along_circles(radius), 0.4) - np.minimum(along_circles(radius + 2.5), 0.4)).mean(axis=(1, 2))
    best = shifts[fits.argmax()]
    return int(best.real), int(best.imag), float(fits.max())


def read_bubbles(row: Row) -> Reading:
    shares = []
    for bubble in row.field.cells:
        pixels = row.pixels(bubble)
        inside = _distances_from_centre(len(pixels)) < len(pixels) / 2 - _RULE_CLEARANCE
        shares.append(float((pixels[inside] > _INK).mean()))
    marked = [letter for letter, share in zip(row.field.letters, shares, strict=True) if share > 0.04]
    if row.has_ink_beside:
        return Reading("corrected", marked[0] if len(marked) == 1 else UNREADABLE)
    if not marked:
        return Reading("empty")
    is_sure = len(marked) == 1 and max(shares) > 0.3
    return Reading("sure" if is_sure else "unsure", "".join(marked), max(shares))


def read_numbers(rows: Sequence[Row], is_poor: bool) -> list[Reading]:
    """All of a page's rows, as the network is quicker on many cells at once."""
    inked = [[_has_ink(row, cell) for cell in row.field.cells] for row in rows]
    views = [
        _view(row, cell)
        for row, flags in zip(rows, inked, strict=True)
        for cell, has_ink in zip(row.field.cells, flags, strict=True)
        if has_ink
    ]
    guesses = zip(*read_cells(np.stack(views)), strict=True) if views else iter(())
    return [
        _number(row, [next(guesses) if has_ink else None for has_ink in flags], is_poor)
        for row, flags in zip(rows, inked, strict=True)
    ]


def _has_ink(row: Row, cell: Area) -> bool:
    return bool(row.pixels(cell, _RULE_CLEARANCE).max() > _TRACE)


def _view(row: Row, cell: Area) -> Floats:
    width, height = VIEW_WIDTH / row.scale, VIEW_HEIGHT / row.scale
    return row.pixels(cell.grown((width - cell.width) / 2, (height - cell.height) / 2))


class _Cell(NamedTuple):
    text: str
    confidence: float
    bare: float  # how likely it is to hold no more than a point


def _cell(characters: Floats, squeezed: Floats) -> _Cell:
    text, confidence = CHARACTERS[characters.argmax()], float(characters.max())
    if text.isdigit():
        confidence *= float(np.maximum(squeezed, 1 - squeezed).prod())
        point_before, point_after, minus_before = (bool(each > 0.5) for each in squeezed)
        text = "-" * minus_before + "." * point_before + text + "." * point_after
    return _Cell(text, confidence, float(characters[CHARACTERS.index(EMPTY)] + characters[CHARACTERS.index(".")]))


def _number(row: Row, guesses: Sequence[tuple[Floats, Floats] | None], is_poor: bool) -> Reading:
    cells = [_cell(*guess) if guess else _Cell(EMPTY, 1, 1) for guess in guesses]
    # Past the end of the number, a point changes nothing, and is most likely dust.
    end = len(cells)
    while end and cells[end - 1].text in (EMPTY, "."):
        end -= 1
    written = "".join(cell.text for cell in cells[:end])
    confidence = prod(cell.confidence for cell in cells[:end]) * prod(cell.bare for cell in cells[end:])
    # A point on the rule between two cells is seen from both.
    text = written.strip().replace("..", ".").removesuffix(".").replace(EMPTY, UNREADABLE)
    if row.has_ink_beside or row.is_struck:
        return Reading("corrected", text if _NUMBER.fullmatch(text) and not row.is_struck else UNREADABLE)
    if not text:
        return Reading("empty") if confidence > SURE else Reading("unsure", UNREADABLE)
    # An empty cell before the number may have held a minus sign or a point too faint for the scan.
    lead = len(written) - len(written.lstrip())
    may_have_lost_ink = lead > 0 and (is_poor or guesses[lead - 1] is not None)
    is_sure = confidence > (SURE_WHEN_POOR if is_poor else SURE) and _NUMBER.fullmatch(text) and not may_have_lost_ink
    return Reading("sure" if is_sure else "unsure", text, confidence)
