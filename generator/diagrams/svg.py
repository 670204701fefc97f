"""A picture as SVG, for web pages."""

from markupsafe import Markup

from ...templates import render
from .lettering import text_width
from .picture import Picture


def to_svg(picture: Picture) -> Markup:
    """An `<svg>` element that fills its container's width, with the text form as its label."""
    return Markup(render("picture.svg", picture=picture, text_width=text_width))
