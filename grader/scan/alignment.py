"""Finding a printed page in its scan, by the marks in its corners."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from math import dist

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...assignments.scan_layout import CORNER_SIZE, Area, Point, corner_marks

_MARK_PIXELS = 7  # marks are looked for in a copy so small that they are about this wide
_MOST_CANDIDATES = 14
_SHAPE_TOLERANCE = 0.05


@dataclass(frozen=True)
class Alignment:
    """The map from points on the printed page to pixels of the scan."""

    matrix: NDArray[np.float64]
    scale: float  # pixels to a point

    @classmethod
    def through(cls, printed: Sequence[Point], scanned: Sequence[Point]) -> "Alignment":
        """From four points on the page, and where they are in the scan."""
        equations = []
        for (x, y), (u, v) in zip(printed, scanned, strict=True):
            equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
        matrix = np.append(np.linalg.solve(equations, np.ravel(scanned)), 1).reshape(3, 3)
        return cls(matrix, dist(scanned[0], scanned[2]) / dist(printed[0], printed[2]))

    def pixel(self, point: Point) -> Point:
        x, y, divisor = self.matrix @ (*point, 1)
        return x / divisor, y / divisor

    def reduced(self, factor: int) -> "Alignment":
        return Alignment(self.matrix / np.array([[factor], [factor], [1]]), self.scale / factor)

    def cut(self, scan: Image.Image, area: Area, scale: float) -> Image.Image:
        """The area, upright, at `scale` pixels to a point."""
        matrix = self.matrix @ np.array([[1 / scale, 0, area.x], [0, 1 / scale, area.y], [0, 0, 1]])
        size = max(round(area.width * scale), 1), max(round(area.height * scale), 1)
        coefficients = (matrix / matrix[2, 2]).ravel()[:8].tolist()
        return scan.transform(size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR, fillcolor=255)


def paper_shade(grey: NDArray[np.uint8]) -> float:
    """Most of any part of a page is paper."""
    sample = np.sort(grey[::4, ::4], axis=None, kind="stable")
    return max(float(sample[len(sample) // 2]), 1)


def darkness_of(picture: Image.Image) -> NDArray[np.float32]:
    """From 0 for the paper to 1 for black."""
    grey = np.asarray(picture)
    return np.maximum(1 - grey.astype(np.float32) / paper_shade(grey), 0)


def _box_means(totals: NDArray[np.int32], radius: int, reach: int) -> NDArray[np.float32]:
    """The mean of the square around each pixel, from the running totals of a picture padded by `reach`."""
    low, high = slice(reach - radius - 1, -reach - radius - 1), slice(reach + radius, radius - reach or None)
    sums = totals[high, high] - totals[low, high] - totals[high, low] + totals[low, low]
    return np.asarray(sums.astype(np.float32) / (2 * radius + 1) ** 2)


def dark_squares(scan: Image.Image, scale: float) -> list[Point]:
    """The centres of dark blots of a corner mark's size with paper all round, furthest from the middle first."""
    factor = max(round(CORNER_SIZE * scale / _MARK_PIXELS), 1)
    small = np.asarray(scan.reduce(factor))
    side = CORNER_SIZE * scale / factor
    inner, gap = max(round(side * 0.3 - 0.5), 1), round(side * 0.5 + 0.5)
    outer, reach = gap + 2, gap + 3
    padded = np.pad(small, reach, mode="edge")
    totals = padded.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
    inside, near, far = (_box_means(totals, radius, reach) for radius in (inner, gap, outer))
    near_count, far_count = (2 * gap + 1) ** 2, (2 * outer + 1) ** 2
    ring = (far * far_count - near * near_count) / (far_count - near_count)
    rows, columns = np.nonzero((inside < 0.5 * ring) & (ring > 0.72 * paper_shade(small)))
    outwards = np.hypot(rows / small.shape[0] - 0.5, columns / small.shape[1] - 0.5)
    centres: list[Point] = []
    while len(rows) and len(centres) < _MOST_CANDIDATES:
        furthest = outwards.argmax()
        blot = np.hypot(rows - rows[furthest], columns - columns[furthest]) < side
        row, column = round(rows[blot].mean()), round(columns[blot].mean())
        around = padded[row + reach - gap : row + reach + gap + 1, column + reach - gap : column + reach + gap + 1]
        ink = np.maximum(0.85 * ring[row, column] - around, 1e-3)
        offsets = np.arange(-gap, gap + 1) / ink.sum()
        x, y = column + ink.sum(axis=0) @ offsets, row + ink.sum(axis=1) @ offsets
        centres.append(((x + 0.5) * factor, (y + 0.5) * factor))
        rows, columns, outwards = rows[~blot], columns[~blot], outwards[~blot]
    return centres


def alignments(squares: Sequence[Point], width: float, height: float, scale: float) -> list[Alignment]:
    """The page one way up and the other, where at least three squares lie as its corner marks do."""
    printed = corner_marks(width, height)
    across, down = dist(printed[0], printed[1]), dist(printed[0], printed[3])
    spots = [complex(*square) for square in squares]
    found: list[tuple[float, list[complex]]] = []
    for first, second in permutations(spots, 2):
        if not 0.7 < abs(second - first) / (across * scale) < 1.25:
            continue
        downwards = (second - first) * 1j * down / across
        expected = [second + downwards, first + downwards]
        nearest = [min(spots, key=lambda spot: abs(spot - corner)) for corner in expected]
        misses = [abs(spot - corner) / abs(downwards) for spot, corner in zip(nearest, expected, strict=True)]
        third, fourth = nearest
        if max(misses) < _SHAPE_TOLERANCE:
            found.append((max(misses), [first, second, third, fourth]))
        # One mark may be under a staple, or torn off. A feeder's scan is a parallelogram.
        if min(misses) < _SHAPE_TOLERANCE / 2:
            side = third - second if misses[0] < misses[1] else fourth - first
            found.append((_SHAPE_TOLERANCE + min(misses), [first, second, second + side, first + side]))
    if not found:
        return []
    corners = [(spot.real, spot.imag) for spot in min(found, key=lambda each: each[0])[1]]
    return [Alignment.through(printed, turned) for turned in (corners, corners[2:] + corners[:2])]
