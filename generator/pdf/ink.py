"""PDF drawing commands for laid-out pages, lines of text and pictures, each worked out once for a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

import pydyf
from weasyprint.draw import draw_page
from weasyprint.draw.text import draw_emojis, draw_first_line
from weasyprint.matrix import Matrix
from weasyprint.pdf.stream import Stream

from ..diagrams import picture as pictures
from ..diagrams.picture import Picture
from .layouts import figure_styles
from .survey import FigureHole, Survey, TextHole
from .typesetting import Face, Line, set_lines

Piece = bytes | TextHole | FigureHole
# How far a Bézier handle sits from the corner that it rounds, as a share of the radius.
_HANDLE = 0.4477


class _PageStream(Stream):  # type: ignore[misc]
    """Paints a page, but leaves a hole wherever copies differ."""

    survey: Survey

    @contextmanager
    def marked(self, box: Any, tag: str) -> Iterator[None]:
        mark = self.survey.marks.get(box)
        self.stream.append(b"/Artifact BMC" if mark is None else b"/%b<</MCID %d>>BDC" % (tag.encode(), mark))
        start, colours = len(self.stream), (self._current_color, self._current_alpha)  # type: ignore[has-type]
        yield
        if hole := self.survey.holes.get(box):
            self.stream[start:] = [hole]
            self._current_color, self._current_alpha = colours
        self.stream.append(b"EMC")


def _bytes(command: bytes | str) -> bytes:
    return command if isinstance(command, bytes) else command.encode()


class Ink:
    def __init__(self) -> None:
        self.fonts: dict[str, Any] = {}
        self.images: dict[str, Any] = {}
        kinds = "ExtGState", "XObject", "Pattern", "Shading", "ColorSpace"
        self.resources = pydyf.Dictionary({kind: pydyf.Dictionary() for kind in kinds})
        self._lines: dict[tuple[str, Face], bytes] = {}
        self._words: dict[tuple[str, bool], bytes] = {}
        self._faces = [Face.of(style) for style in figure_styles()]
        self._pen = self._stream(Stream, (0, 0, 1, 1))

    def _stream(self, kind: Any, page: tuple[float, ...]) -> Any:
        return kind(self.fonts, page, self.resources, self.images, {}, {}, None)

    def page(self, page: Any, survey: Survey) -> list[Piece]:
        stream = self._stream(_PageStream, (0, 0, page.width, page.height))
        stream.survey = survey
        draw_page(page._page_box, stream)
        pieces: list[Piece] = []
        commands: list[bytes] = []
        for command in stream.stream:
            if isinstance(command, TextHole | FigureHole):
                pieces += [b"\n".join(commands), command]
                commands = []
            else:
                commands.append(_bytes(command))
        return [*pieces, b"\n".join(commands)]

    def line(self, line: Line, hole: TextHole, lowered: float = 0) -> bytes:
        x = hole.left + (hole.width - line.width) * hole.alignment
        return b"q %b 1 0 0 1 %.2f %.2f cm %b Q" % (hole.colour, x, hole.baseline + lowered, self._glyphs(line))

    def _glyphs(self, line: Line) -> bytes:
        if (key := (line.text, line.face)) not in self._lines:
            style, pen = line.face.style, self._pen
            box = SimpleNamespace(text=line.text, style=style, pango_layout=line.pango_layout, baseline=0)
            line.pango_layout.reactivate(style)
            pen.stream = []
            pen.begin_text()
            emojis = draw_first_line(pen, box, "clip", "none", Matrix(d=-1))
            pen.end_text()
            draw_emojis(pen, style, 0, 0, emojis)
            line.pango_layout.deactivate()
            self._lines[key] = b" ".join(map(_bytes, pen.stream))
        return self._lines[key]

    def picture(self, picture: Picture, x: float, y: float, scale: float) -> bytes:
        commands = [b"q %.4f 0 0 %.4f %.2f %.2f cm" % (scale, scale, x, y), _shapes(picture.lines, picture.boxes)]
        for text, left, baseline, size, bold, grey in picture.texts:
            if (text, bold) not in self._words:
                self._words[text, bold] = b"".join(map(self._glyphs, set_lines(text, self._faces[bold], None)[:1]))
            size /= self._faces[bold].style["font_size"]
            glyphs = self._words[text, bold]
            commands.append(b"q %g g %.4f 0 0 %.4f %.2f %.2f cm %b Q" % (grey, size, size, left, baseline, glyphs))
        return b"\n".join([*commands, b"Q"])


@lru_cache(maxsize=128)
def _shapes(lines: tuple[pictures.Line, ...], boxes: tuple[pictures.Box, ...]) -> bytes:
    commands = ["1 j"]
    for line in lines:
        path = " ".join(f"{x:.2f} {y:.2f} {'l' if index else 'm'}" for index, (x, y) in enumerate(line.points))
        commands.append(f"{line.grey} g {path} f" if line.filled else f"{_stroke(line)} {path} S")
    commands += [f"1 g {_stroke(box)} {_outline(box)} {'b' if box.thickness else 'f'}" for box in boxes]
    return "\n".join(commands).encode()


def _stroke(shape: pictures.Line | pictures.Box) -> str:
    return f"{shape.grey} G {shape.thickness} w [{' '.join(map(str, shape.dash))}] 0 d"


def _outline(box: pictures.Box) -> str:
    (left, top, width, height), radius = box.rect, box.radius
    if not radius:
        return f"{left:.2f} {top:.2f} {width:.2f} {height:.2f} re"
    right, bottom, handle = left + width, top + height, radius * _HANDLE
    steps = (
        ("m", left + radius, top),
        ("l", right - radius, top),
        ("c", right - handle, top, right, top + handle, right, top + radius),
        ("l", right, bottom - radius),
        ("c", right, bottom - handle, right - handle, bottom, right - radius, bottom),
        ("l", left + radius, bottom),
        ("c", left + handle, bottom, left, bottom - handle, left, bottom - radius),
        ("l", left, top + radius),
        ("c", left, top + handle, left + handle, top, left + radius, top),
    )
    return " ".join(" ".join([*(f"{number:.2f}" for number in numbers), verb]) for verb, *numbers in steps)
