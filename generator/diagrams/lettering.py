"""The bundled font's measurements, which let a diagram be laid out before anything draws it."""

from functools import cache, lru_cache
from unicodedata import east_asian_width

from PIL import ImageFont

from ...templates import FONTS

CAP_HEIGHT = 0.66
_MEASURED_AT = 1000


@cache
def font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    file = FONTS / f"SourceSans3-{'SemiBold' if bold else 'Regular'}.ttf"
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=8192)
def text_width(text: str, size: float, bold: bool = False) -> float:
    narrow = "".join(letter for letter in text if east_asian_width(letter) not in "WF")
    return size * (font(_MEASURED_AT, bold).getlength(narrow) / _MEASURED_AT + len(text) - len(narrow))


def wrapped(text: str, size: float, width: float, bold: bool = True) -> tuple[str, ...]:
    """Text broken at spaces; a word wider than `width` gets a line to itself."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return tuple(lines)
