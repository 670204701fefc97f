"""The handwritten characters to train on, each kept as a map of the distance from its ink.

A distance map can be drawn at any size and with any width of pen.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from scipy.ndimage import distance_transform_edt, gaussian_filter
from skimage.morphology import skeletonize

from handprop.grader.scan.simulated import penmanship

CANVAS, INK_SPAN = 56, 42  # pixels: the map's side, and the longer side of the ink in it
STEPS_PER_PIXEL = 8  # distances are stored in a byte
PEN_RADIUS = 1.6
BHMSDS_NAMES = {"minus": "-", "dot": ".", "x": "?", "w": "?", "plus": "?"} | {digit: digit for digit in "0123456789"}


@dataclass(frozen=True)
class Glyphs:
    distances: NDArray[np.int8]
    widths: list[float]  # of the ink, as a share of INK_SPAN
    by_character: dict[str, list[int]]


def _pictures(folder: Path, held_out: bool) -> Iterator[tuple[str, Image.Image]]:
    """Each character, as white ink on black. MNIST's test writers and a tenth of BHMSDS are held out."""
    for path in sorted(folder.glob(f"mnist/{'test' if held_out else 'train'}/*/*.png")):
        yield path.parent.name, Image.open(path).convert("L")
    for path in sorted(folder.glob("bhmsds/symbols/*.png")):
        name, number = path.stem.split("-")
        if name in BHMSDS_NAMES and number.endswith("0") == held_out:
            yield BHMSDS_NAMES[name], ImageOps.invert(Image.open(path).convert("L"))
    if not held_out:
        random = Random(0)
        for character in penmanship.CHARACTERS * 500:
            yield character, penmanship.drawn(character, random)


def _centred(picture: Image.Image) -> tuple[NDArray[np.bool_], float]:
    ink = picture.crop(picture.point(lambda value: value > 60).getbbox())
    scale = INK_SPAN / max(ink.size)
    ink = ink.resize((max(round(ink.width * scale), 2), max(round(ink.height * scale), 2)), Image.Resampling.BICUBIC)
    canvas = Image.new("L", (CANVAS, CANVAS))
    canvas.paste(ink, ((CANVAS - ink.width) // 2, (CANVAS - ink.height) // 2))
    grey = np.asarray(canvas)
    return grey > 0.42 * grey.max(), ink.width / INK_SPAN


def load_glyphs(folder: Path, held_out: bool = False) -> Glyphs:
    """Every character as it was written, and again as a fine pen would have drawn it."""
    distances, widths, by_character = [], [], defaultdict(list)
    for character, picture in _pictures(folder, held_out):
        ink, width = _centred(picture)
        forms = [np.where(ink, 0.5 - distance_transform_edt(ink), distance_transform_edt(~ink) - 0.5)]
        if character != ".":
            forms.append(gaussian_filter(distance_transform_edt(~skeletonize(ink)), 0.6) - PEN_RADIUS)
        for form in forms:
            by_character[character].append(len(distances))
            distances.append(np.clip(form * STEPS_PER_PIXEL, -127, 127).astype(np.int8))
            widths.append(width)
    return Glyphs(np.stack(distances), widths, dict(by_character))
