"""Laying a page out once for all the parts that fit it.

A part fits a layout when its HTML is the same but for its varying texts, and each of those takes as many lines.
So every part comes out just as it would alone, whatever was printed before it.
"""

import re
from dataclasses import dataclass
from functools import cache
from html import unescape
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from weasyprint import CSS, HTML
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher

from ...templates import FOLDER, FONTS
from .growing import fill_page
from .parts import Part
from .survey import POINTS_PER_PIXEL, Survey
from .typesetting import Line, set_lines

_KEPT = 24
_VARYING = re.compile(r"<x-text data-lines=(\d+)>([^<]*)</x-text>")
_FIGURE = re.compile(r'src="(figure:([\d.]+)x([\d.]+))"')
_HTML_SPACE = re.compile(r"[ \t\r\n\f]+")
# Makes WeasyPrint add a spare page where one is needed. The page that this lands on is dropped.
_NEXT_FRONT = '<div style="break-before: right"></div>'
_BASE_CSS = """
@font-face { font-family: Handprop; src: url(SourceSans3-Regular.ttf) }
@font-face { font-family: Handprop; src: url(SourceSans3-SemiBold.ttf); font-weight: bold }
x-text, x-page, img[data-figure] { display: block }
img[data-figure] { max-width: 100% }
"""


class _LocalFiles(URLFetcher):  # type: ignore[misc]
    """Nothing is fetched from the network, nor from outside the template folders."""

    def __init__(self, *folders: Path) -> None:
        super().__init__(allowed_protocols=("file", "data"))
        self.folders = [folder.resolve() for folder in folders]

    def fetch(self, url: str, headers: object = None) -> Any:
        address = urlsplit(url)
        if address.scheme == "file":
            file = Path(url2pathname(address.path))
            if address.netloc or not any(file.resolve().is_relative_to(folder) for folder in self.folders):
                raise ValueError("only files in the class's templates folder can be used")
        return super().fetch(url, headers)


@dataclass(frozen=True)
class _EmptyImage:
    """Holds a figure's room."""

    width: float
    height: float

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        return self.width / POINTS_PER_PIXEL, self.height / POINTS_PER_PIXEL, self.width / self.height

    def draw(self, stream: object, width: float, height: float, style: object) -> None:
        """Each part's own figure is drawn in its place."""


@cache
def _fonts() -> tuple[FontConfiguration, CSS]:
    fonts = FontConfiguration()
    return fonts, CSS(
        string=_BASE_CSS, base_url=f"{FONTS.as_uri()}/", font_config=fonts, url_fetcher=_LocalFiles(FONTS)
    )


@cache
def figure_styles() -> tuple[Any, Any]:
    """The regular and bold styles in which figures are lettered."""
    fonts, css = _fonts()
    html = '<body style="font: 100px Handprop, sans-serif"><p></p><p style="font-weight: bold"></p>'
    page = HTML(string=html).render(font_config=fonts, stylesheets=[css]).pages[0]
    regular, bold = (box.style for box in page._page_box.descendants() if box.element_tag == "p")
    return regular, bold


@dataclass(frozen=True, eq=False)
class Layout:
    serial: int
    pages: list[Any]
    survey: Survey
    language: str


class Layouts:
    def __init__(self, class_dir: Path | None) -> None:
        self._own = (class_dir / "templates").resolve() if class_dir else FOLDER
        self._fetcher = _LocalFiles(self._own, FOLDER)
        self._fonts, self._css = _fonts()
        self._recent: list[tuple[str, Layout]] = []
        self._serials = count()

    def fit(self, part: Part) -> tuple[Layout, dict[int, tuple[Line, ...]]]:
        """A layout for the part, and the lines of each of its varying texts."""
        html = part.html + _NEXT_FRONT * part.two_sided
        texts = [_HTML_SPACE.sub(" ", unescape(text)).strip(" ") for _, text in _VARYING.findall(html)]
        # An empty text takes no room, so it changes the frame.
        frame = _VARYING.sub(lambda match: f"<x-text {match[1]} {bool(match[2].strip())}>", html)
        for index, (known, layout) in enumerate(self._recent):
            if known == frame and (lines := _lines(layout, texts)) is not None:
                self._recent.insert(0, self._recent.pop(index))
                return layout, lines
        layout = self._lay_out(_with_slots(html), part.two_sided)
        if not layout.survey.is_plain or (lines := _lines(layout, texts)) is None:
            # A text overruns its room, or has a style such as text-indent: WeasyPrint sets it all.
            return self._lay_out(html, part.two_sided), {}
        self._recent = [(frame, layout), *self._recent[: _KEPT - 1]]
        return layout, lines

    def _lay_out(self, html: str, two_sided: bool) -> Layout:
        images = {url: _EmptyImage(float(width), float(height)) for url, width, height in _FIGURE.findall(html)}
        source = HTML(string=html, base_url=f"{(self._own / 'print').as_uri()}/", url_fetcher=self._fetcher)
        document = source.render(font_config=self._fonts, stylesheets=[self._css], cache=images)
        pages = document.pages[:-1] if two_sided else document.pages
        for page in pages if "data-grows" in html else ():
            fill_page(page)
        return Layout(next(self._serials), pages, Survey(pages), document.metadata.lang or "en")


def _with_slots(html: str) -> str:
    numbers = count()

    def slot(match: re.Match[str]) -> str:
        content = "<br>".join("x" * int(match[1])) or match[2]
        return f"<x-text data-text={next(numbers)} data-lines={match[1]}>{content}</x-text>"

    return _VARYING.sub(slot, html)


def _lines(layout: Layout, texts: list[str]) -> dict[int, tuple[Line, ...]] | None:
    lines = {}
    for index, slot in layout.survey.slots.items():
        lines[index] = set_lines(texts[index], slot.face, slot.width)
        if len(lines[index]) > slot.lines or (len(lines[index]) < slot.lines and not slot.is_roomy):
            return None
    return lines
