"""What goes into a PDF, and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ...templates import render
from ..diagrams.geometry import Rect
from ..diagrams.picture import Picture


@dataclass(frozen=True)
class Part:
    """An HTML document that starts a new page and counts its own pages: one student's sheet, say."""

    html: str
    figures: tuple[Picture, ...] = ()
    bookmark: str = ""
    two_sided: bool = False  # gets a spare page where it would end on the front of a sheet of paper
    overlay: Callable[[int, int], Picture] | None = None  # given the page and the count, what is drawn over the page


class Place(NamedTuple):
    """Where an element with a `data-place` attribute landed."""

    page: int  # from 1, within its part
    rect: Rect  # in points from the page's top left


class PlacedPart(NamedTuple):
    first_page: int  # from 1, within the PDF
    pages: int
    places: dict[str, list[Place]]  # more than one where the element is split across pages


@dataclass
class Pdf:
    content: bytes = b""
    parts: list[PlacedPart] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what WeasyPrint logged, but for missing letters
    missing_letters: set[str] = field(default_factory=set)  # those that no font on this system has


def part(template: str, class_dir: Path | None = None, /, **context: object) -> Part:
    """Fill a template, in which `figure(picture)` places a picture."""
    figures: list[Picture] = []

    def figure(picture: Picture, scale: float = 1, place: str = "") -> Markup:
        figures.append(picture)
        width, height = round(picture.width * scale, 1), round(picture.height * scale, 1)
        named = Markup(' data-place="{}"').format(place) if place else ""
        return Markup('<img src="figure:{}x{}" data-figure="{}"{}>').format(width, height, len(figures) - 1, named)

    html = render(template, class_dir, figure=figure, **context)
    return Part(html, tuple(figures))
