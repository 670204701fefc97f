"""Network diagrams: contents → layout → picture, which PDF, PNG and SVG each draw in their own way."""

from .geometry import LARGE, STANDARD, Diagram, Rect
from .layout import diagrams_of
from .picture import Picture, picture_of
from .png import to_png
from .svg import to_svg

__all__ = ["LARGE", "STANDARD", "Diagram", "Picture", "Rect", "diagrams_of", "picture_of", "to_png", "to_svg"]
