"""A picture as a PNG, the one kind of image that every notebook editor and course site shows."""

from functools import lru_cache
from io import BytesIO
from itertools import pairwise
from math import ceil, dist

from PIL import Image, ImageDraw

from .geometry import Point
from .lettering import font
from .picture import Box, Line, Picture

PIXELS_PER_POINT = 1.5
# Pillow draws shapes with hard edges, so they are drawn larger and reduced.
_SMOOTHING = 4
_GREYS = 16
_TO_PALETTE = [round(level * (_GREYS - 1) / 255) for level in range(256)]
_PALETTE = bytes(index * 255 // (_GREYS - 1) for index in range(_GREYS) for _ in "RGB")


def to_png(picture: Picture) -> bytes:
    image = _shapes(picture.width, picture.height, picture.lines, picture.boxes).copy()
    for text in picture.texts:
        mask, left, top = _letters(text.text, text.size, text.bold)
        corner = round(text.x * PIXELS_PER_POINT) + left, round(text.y * PIXELS_PER_POINT) + top
        image.paste(_level(text.grey), corner, mask)
    image = image.point(_TO_PALETTE)
    image.putpalette(_PALETTE)
    file = BytesIO()
    image.save(file, "PNG", bits=4, compress_level=3)
    return file.getvalue()


def _level(grey: float) -> int:
    return round(255 * grey)


@lru_cache(maxsize=2048)
def _letters(text: str, size: float, bold: bool) -> tuple[Image.Image, int, int]:
    face = font(round(size * PIXELS_PER_POINT * 2) / 2, bold)
    left, top, right, bottom = map(int, face.getbbox(text, anchor="ls"))
    mask = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(mask).text((-left, -top), text, fill=255, font=face, anchor="ls")
    return mask, left, top


@lru_cache(maxsize=48)
def _shapes(width: float, height: float, lines: tuple[Line, ...], boxes: tuple[Box, ...]) -> Image.Image:
    """Classmates' diagrams differ only in their text, so this part is drawn once."""
    zoom = round(PIXELS_PER_POINT * _SMOOTHING)
    image = Image.new("L", (ceil(width) * zoom, ceil(height) * zoom), 255)
    pen = ImageDraw.Draw(image)

    def stroke(line: Line) -> None:
        for points in _dashes(line.points, line.dash) if line.dash else [line.points]:
            zoomed = [(x * zoom, y * zoom) for x, y in points]
            if line.filled:
                pen.polygon(zoomed, fill=_level(line.grey))
            else:
                pen.line(zoomed, fill=_level(line.grey), width=round(line.thickness * zoom))

    for line in lines:
        stroke(line)
    for (x, y, across, down), radius, thickness, grey, dash in boxes:
        corners = x * zoom, y * zoom, (x + across) * zoom, (y + down) * zoom
        outline = _level(grey) if thickness and not dash else None
        pen.rounded_rectangle(corners, radius * zoom, 255, outline, round(thickness * zoom))
        if dash:
            stroke(
                Line(((x, y), (x + across, y), (x + across, y + down), (x, y + down), (x, y)), thickness, grey, dash)
            )
    return image.reduce(_SMOOTHING)


def _dashes(points: tuple[Point, ...], dash: tuple[float, ...]) -> list[tuple[Point, ...]]:
    dashes = []
    for (x0, y0), (x1, y1) in pairwise(points):
        length = dist((x0, y0), (x1, y1))
        for index in range(ceil(length / sum(dash))):
            ends = index * sum(dash), min(index * sum(dash) + dash[0], length)
            dashes.append(tuple((x0 + (x1 - x0) * end / length, y0 + (y1 - y0) * end / length) for end in ends))
    return dashes
