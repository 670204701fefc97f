"""A made-up student fills in a printed page."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Literal

from PIL import Image, ImageDraw

from ....assignments.scan_layout import POINTS_PER_MM, Area, Field
from . import penmanship

DPI = 200
SCALE = DPI / 72  # pixels to a point
_MM = SCALE * POINTS_PER_MM

# Gives a digit as white ink on black, cropped to the ink.
Hand = Callable[[str, Random], Image.Image]
# squeezed: the minus sign and the point share a digit's cell. corrected: `struck` is in the row, and the answer beside.
Manner = Literal["neat", "squeezed", "corrected"]


@dataclass(frozen=True)
class Entry:
    text: str
    manner: Manner = "neat"
    struck: str = ""


class Student:
    """One size of writing and one pen, from a soft pencil to black ink."""

    def __init__(self, random: Random, hand: Hand = penmanship.drawn) -> None:
        self.random, self.hand = random, hand
        self.size = random.uniform(5, 7.5)
        self.shade = random.randint(10, 125)
        self.pen = random.uniform(0.35, 0.65)

    def fill(self, page: Image.Image, field: Field, entry: Entry) -> None:
        if not field.cells:
            self._scrawl(page, field.area)
        elif entry.manner == "corrected":
            self._correct(page, field, entry)
        elif field.letters:
            for letter in entry.text:
                self._shade(page, field.cells[field.letters.index(letter)])
        else:
            for cell, characters in zip(field.cells, _by_cell(entry), strict=False):
                self._write(page, cell, characters)

    def _correct(self, page: Image.Image, field: Field, entry: Entry) -> None:
        self.fill(page, field, Entry(entry.struck))
        first, last = _pixels(field.cells[0]), _pixels(field.cells[-1])
        middle = first.y + first.height / 2
        ends = (first.x - _MM, last.x + last.width)
        self._stroke(page, [(x, middle + self.random.gauss(0, 0.6) * _MM) for x in ends])
        assert field.beside is not None
        x, y, width, height = field.beside
        each = min(width / len(entry.text), height / 2)
        for index, character in enumerate(entry.text):
            self._write(
                page, Area(x + index * each, y, each, height), character if character in "0123456789-." else "8"
            )

    def _write(self, page: Image.Image, cell: Area, characters: str) -> None:
        random, (left, top, width, height) = self.random, _pixels(cell)
        tall = min(self.size * random.uniform(0.9, 1.1) * _MM, height * 0.9)
        x, y = left + width / 2 + random.gauss(0, 0.45) * _MM, top + height / 2 + random.gauss(0, 0.5) * _MM
        if characters == "-":
            self._minus(page, x, y, min(random.uniform(2.5, 5.5) * _MM, width * 0.7))
        elif characters == ".":
            self._point(page, x, y + tall * 0.42)
        else:
            digit = self.hand(characters.strip("-."), random)
            room = width * (0.85 - 0.3 * characters.count("-") - 0.2 * characters.count("."))
            wide = min(tall * digit.width / digit.height * random.uniform(0.8, 1), room)
            x += (1.2 * characters.count("-") - 0.7 * characters.count(".")) * _MM
            ink = digit.resize((max(round(wide), 2), round(tall)), Image.Resampling.LANCZOS)
            ink = ink.rotate(random.gauss(0, 4), Image.Resampling.BILINEAR, expand=True)
            page.paste(self.shade, (round(x - ink.width / 2), round(y - ink.height / 2)), ink)
            if characters.startswith("-"):
                self._minus(page, x - wide / 2 - 1.5 * _MM, y, 1.8 * _MM)
            if characters.endswith("."):
                self._point(page, x + wide / 2 + random.uniform(0.7, 1.2) * _MM, y + tall * 0.42)

    def _minus(self, page: Image.Image, x: float, y: float, length: float) -> None:
        rise = self.random.gauss(0, 0.05) * length
        self._stroke(page, [(x - length / 2, y + rise), (x, y + self.random.gauss(0, 0.7)), (x + length / 2, y - rise)])

    def _point(self, page: Image.Image, x: float, y: float) -> None:
        ImageDraw.Draw(page).circle((x, y), self.pen * self.random.uniform(0.65, 1) * _MM, fill=self.shade)

    def _shade(self, page: Image.Image, bubble: Area) -> None:
        x, y, width, height = _pixels(bubble)
        passes = [(self.random.uniform(0, 0.25) + 0.75 * (step % 2), 0.1 + step / 14) for step in range(12)]
        self._stroke(page, [(x + across * width, y + down * height) for across, down in passes])

    def _scrawl(self, page: Image.Image, area: Area) -> None:
        """A wavy line where prose would be."""
        x, y, width, _ = _pixels(area)
        for word in range(4, int(width * 0.8 / _MM), 16):
            steps = range(word, word + self.random.randint(7, 14))
            self._stroke(
                page, [(x + step * _MM, y + (4.5 + (-1) ** step * self.random.uniform(0, 1.6)) * _MM) for step in steps]
            )

    def _stroke(self, page: Image.Image, points: list[tuple[float, float]]) -> None:
        ImageDraw.Draw(page).line(points, fill=self.shade, width=round(self.pen * _MM), joint="curve")


def _pixels(area: Area) -> Area:
    return Area(*(side * SCALE for side in area))


def _by_cell(entry: Entry) -> list[str]:
    cells: list[str] = []
    for character in entry.text:
        if entry.manner == "squeezed" and cells and re.fullmatch(r"-?[0-9]\.?", cells[-1] + character):
            cells[-1] += character
        else:
            cells.append(character)
    return cells
