"""Breaking and shaping plain text with WeasyPrint's own text engine, outside a page's layout."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from weasyprint.text.line_break import split_first_line

# Everything about a style that changes how text is shaped or broken.
_SHAPING = (
    *("font_family", "font_size", "font_style", "font_weight", "font_stretch", "font_kerning", "font_feature_settings"),
    *("font_variant_caps", "font_variant_numeric", "font_variant_ligatures", "font_variant_position"),
    *("letter_spacing", "word_spacing", "white_space", "overflow_wrap", "word_break", "hyphens", "lang", "direction"),
)


@dataclass(frozen=True)
class Face:
    """A computed style, equal to any other that sets text alike."""

    key: str
    style: Any = field(compare=False)

    @classmethod
    def of(cls, style: Any) -> "Face":
        return cls(repr([style[name] for name in _SHAPING]), style)


class Line(NamedTuple):
    text: str
    face: Face
    width: float
    pango_layout: Any


@lru_cache(maxsize=4096)
def set_lines(text: str, face: Face, width: float | None) -> tuple[Line, ...]:
    lines = []
    while text:
        layout, _, resume, used, _, _ = split_first_line(text, face.style, None, width, 0)
        lines.append(Line(layout.text, face, used, layout))
        text = text.encode()[resume:].decode().lstrip(" ") if resume else ""
    return tuple(lines)
