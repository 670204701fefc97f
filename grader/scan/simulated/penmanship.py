"""Characters drawn from pen strokes, a little differently each time. They are nobody's real handwriting."""

from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

# Each way of writing a character is its strokes, split by "|". A stroke is a smooth curve through "xy" points on a
# grid of 0 to 9, with y downwards.
_FORMS = {
    "0": ("50 22 15 28 49 78 85 72 50 31", "40 12 16 39 69 86 82 50 30"),
    "1": ("50 55 59", "60 55 49", "33 60|60 65 69", "32 50|50 55 59|29 59 89"),
    "2": ("22 30 60 72 55 19|19 59 89", "12 40 71 74 48 19 17 37 69 89"),
    "3": ("21 50 71 63 44|44 75 87 59 18", "10 70|70 34|34 74 87 59 18"),
    "4": ("20 15|15 95|70 75 79", "60 16|16 96|60 65 69", "20 23 35 75|70 75 69"),
    "5": ("30 24|24 53 85 78 49 18|30 80", "80 30|30 24|24 64 87 59 28"),
    "6": ("70 32 16 39 69 87 65 35 27", "60 33 27 49 78 76 55 37"),
    "7": ("10 80|80 54 39", "10 80|80 64 49|35 85", "12 10|10 80|80 64 59"),
    "8": ("71 50 21 33 66 78 49 28 36 63 71", "50 21 33 54 73 71 50|54 26 28 59 88 76 54"),
    "9": ("71 50 21 23 44 73 71|71 75 69", "71 50 21 23 45 74 81|81 85 78 49 28"),
    "-": ("15 55 95",),
}
CHARACTERS = tuple(_FORMS)
_GRID_STEP = 8  # pixels
_WOBBLE = 0.22  # grid steps


def _curve(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The Catmull-Rom spline through the points."""
    padded = np.vstack([points[:1], points, points[-1:]])
    a, b, c, d = (padded[start : start + len(points) - 1, None] for start in range(4))
    t = np.linspace(0, 1, 8)[None, :, None]
    spans = 2 * b + (c - a) * t + (2 * a - 5 * b + 4 * c - d) * t**2 + (3 * (b - c) + d - a) * t**3
    return np.asarray(spans / 2).reshape(-1, 2)


def drawn(character: str, random: Random) -> Image.Image:
    """One of CHARACTERS, as white ink on black, cropped to the ink."""
    picture = Image.new("L", (13 * _GRID_STEP, 13 * _GRID_STEP))
    pen = ImageDraw.Draw(picture)
    width, slant, thickness = random.uniform(0.65, 0.9), random.uniform(-0.05, 0.2), random.randint(5, 7)
    strokes = [stroke.split() for stroke in random.choice(_FORMS[character]).split("|")]
    # A point that two strokes share moves with both, so that corners stay closed.
    moved = {name: [int(digit) + random.gauss(0, _WOBBLE) for digit in name] for stroke in strokes for name in stroke}
    for stroke in strokes:
        path = _curve(np.array([moved[name] for name in stroke]))
        line = [((2 + x * width + (9 - y) * slant) * _GRID_STEP, (2 + y) * _GRID_STEP) for x, y in path]
        pen.line(line, fill=255, width=thickness, joint="curve")
    return picture.crop(picture.getbbox())
