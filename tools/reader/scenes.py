"""What may be in a cell, and where. Lengths are millimetres from the cell's centre, with y downwards."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from glyphs import Glyphs

from handprop.grader.scan.readings import EMPTY, UNREADABLE

DIGITS = "0123456789"
CELL_WIDTH = 8
SQUEEZES = (("point before",), ("point after",), ("minus before",), ("minus before", "point after"))


class Placed(NamedTuple):
    glyph: int
    x: float
    y: float
    x_span: float  # what the glyph's longer side would measure, across and down
    y_span: float
    turn: float
    slant: float
    strength: float = 1


@dataclass
class Scene:
    character: str
    marks: list[Placed] = field(default_factory=list)
    squeezed: tuple[str, ...] = ()


class Composer:
    def __init__(self, glyphs: Glyphs, random: Random) -> None:
        self.glyphs, self.random = glyphs, random

    def _pick(self, character: str) -> int:
        return self.random.choice(self.glyphs.by_character[character])

    def _digit(self, character: str, left: float = -4.5, right: float = 4.5) -> tuple[Placed, float]:
        """A digit somewhere between left and right, and half its width."""
        random, glyph = self.random, self._pick(character)
        height = random.triangular(3.6, 9.6, 6.5)
        span = min(height * random.uniform(0.65, 1.4), (right - left - 0.6) / self.glyphs.widths[glyph])
        half = span * self.glyphs.widths[glyph] / 2
        x, y = random.triangular(left + half, right - half), random.triangular(-1, 1) * (5.5 - height / 2)
        return Placed(glyph, x, y, span, height, random.gauss(0, 0.11), random.gauss(0, 0.17)), half

    def _point(self, x: float, y: float) -> Placed:
        random, size = self.random, self.random.triangular(0.45, 1.6, 0.7)
        if random.random() < 0.15:  # a decimal comma
            return Placed(self._pick("1"), x, y + 0.4, 1.5, random.uniform(1.2, 2.2), random.uniform(0.1, 0.6), 0)
        return Placed(self._pick("."), x, y, size, size * random.uniform(0.8, 1.25), random.uniform(-3, 3), 0)

    def _dash(self, x: float, y: float, length: float, tilt: float = 0.11) -> Placed:
        return Placed(self._pick("-"), x, y, length, self.random.uniform(3, 6), self.random.gauss(0, tilt), 0)

    def _squeezed(self, character: str) -> Scene:
        random = self.random
        what = random.choices(SQUEEZES, (2, 4, 2.5, 2))[0]
        length = random.uniform(1.3, 2.2 if "point after" in what else 3.2)
        left = length - 3.9 if "minus before" in what else -3 if "point before" in what else -4.5
        digit, half = self._digit(character, left, 3 if "point after" in what else 4.5)
        marks = [digit]
        if "minus before" in what:
            x = random.uniform(-4.6 + length / 2, digit.x - half - length / 2 - 0.2)
            marks.append(self._dash(x, digit.y + random.gauss(0, 0.6), length))
        if side := ("point after" in what) - ("point before" in what):
            x = random.uniform(digit.x + side * (half + 0.6), side * 4.3)
            marks.append(self._point(x, min(digit.y + digit.y_span * random.triangular(0.1, 0.6, 0.45), 4.4)))
        return Scene(character, marks, what)

    def _unreadable(self) -> Scene:
        random = self.random
        first, second, third = random.sample(DIGITS, 3)
        match random.choices(("struck", "line", "two", "overwritten", "crossed", "letter"), (4, 1.5, 2, 1, 1, 1))[0]:
            case "struck":
                digit = self._digit(first)[0]
                line = self._dash(random.uniform(-1.5, 1.5), digit.y + random.gauss(0, 1), random.uniform(12, 20))
                marks = [digit, line]
            case "line":
                marks = [self._dash(random.uniform(-1, 1), random.gauss(0, 1.5), random.uniform(13, 20))]
            case "two":
                marks = [self._digit(first, right=0)[0], self._digit(second, left=0)[0]]
            case "overwritten":
                marks = [self._digit(digit)[0] for digit in (first, second, third)[: random.randint(2, 3)]]
            case "crossed":
                marks = [self._digit(first)[0], self._digit(UNREADABLE)[0]]
            case _:
                marks = [self._digit(UNREADABLE)[0]]
        return Scene(UNREADABLE, marks)

    def _contents(self) -> Scene:
        random, digit = self.random, self.random.choice(DIGITS)
        match random.choices(("digit", "squeezed", "-", ".", "empty", "unreadable"), (63, 17, 4, 4, 4, 8))[0]:
            case "digit":
                return Scene(digit, [self._digit(digit)[0]])
            case "squeezed":
                return self._squeezed(digit)
            case "-":
                length = random.uniform(1.9, 7)
                x = random.triangular(-1, 1) * (4.3 - length / 2)
                return Scene("-", [self._dash(x, random.triangular(-3, 3), length, tilt=0.14)])
            case ".":
                return Scene(".", [self._point(random.triangular(-3.4, 3.4), random.triangular(-1.2, 4.5, 3))])
            case "empty":
                return Scene(EMPTY)
            case _:
                return self._unreadable()

    def scene(self) -> Scene:
        random, scene = self.random, self._contents()
        for side in (-CELL_WIDTH, CELL_WIDTH):
            if random.random() < 0.4:  # a neighbour that reaches into view
                neighbour, half = self._digit(random.choice(DIGITS))
                near_edge = random.uniform(3.6, 5.2)
                scene.marks.append(neighbour._replace(x=(near_edge + half) * side / CELL_WIDTH))
        if random.random() < 0.1:  # rubbed out, or showing through from the back
            scene.marks.append(self._digit(random.choice(DIGITS))[0]._replace(strength=random.uniform(0.04, 0.17)))
        return scene
