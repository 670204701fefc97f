"""Reading a finished layout: its reading order, and where its varying texts, figures and named places are."""

from dataclasses import dataclass, field
from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout.absolute import AbsolutePlaceholder

from ..diagrams.geometry import Rect
from .parts import Place
from .typesetting import Face

POINTS_PER_PIXEL = 0.75
_TAGS = {
    **{f"h{level}": f"H{level}" for level in range(1, 7)},
    **{"p": "P", "pre": "P", "section": "Sect", "ul": "L", "ol": "L", "li": "LI", "caption": "Caption"},
    **{"table": "Table", "tr": "TR", "th": "TH", "td": "TD"},
}
_GROUPS = ("Part", "Sect", "Div")
_ALIGNMENTS = {"center": 0.5, "right": 1, "end": 1}


@dataclass
class Element:
    """A node of the tag tree. A number among its kids is a piece of marked content."""

    tag: str
    kids: list["Element | int"] = field(default_factory=list)
    attributes: str = ""
    alt: str = ""
    figure: int | None = None  # the part's figure, whose text form is the alternative text

    def prune(self) -> bool:
        self.kids = [kid for kid in self.kids if isinstance(kid, int) or kid.prune()]
        return bool(self.kids) or self.tag in ("TD", "TH")


@dataclass
class Slot:
    face: Face
    width: float
    is_roomy: bool  # may hold fewer lines than it has room for
    lines: int = 0


@dataclass(frozen=True)
class TextHole:
    """One line of a varying text, or of the page number. In CSS pixels."""

    text: int | None  # None for the page number
    line: int
    left: float
    width: float
    baseline: float
    leading: float
    alignment: float
    face: Face
    colour: bytes


@dataclass(frozen=True)
class FigureHole:
    figure: int
    rect: Rect


def _rect(box: Any) -> Rect:
    return Rect(box.content_box_x(), box.content_box_y(), box.width, box.height)


def _is_plain(style: Any) -> bool:
    is_decorated = style["text_transform"] != "none" or style["text_decoration_line"] != "none"
    is_spaced = (
        style["text_indent"].value or style["text_align_all"] == "justify" or style["white_space"].startswith("pre")
    )
    return not (is_decorated or is_spaced or style["direction"] == "rtl" or style["visibility"] != "visible")


class Survey:
    def __init__(self, pages: list[Any]) -> None:
        self.slots: dict[int, Slot] = {}
        self.holes: dict[Any, TextHole | FigureHole] = {}  # by box
        self.marks: dict[Any, int] = {}  # each box's marked-content number on its page; margins have none
        self.places: dict[str, list[Place]] = {}
        self.is_plain = True  # whether every varying text is styled in a way that can be set outside the layout
        self.trees: list[Element] = []  # one for each page
        for page in pages:
            self._marked = 0
            self.trees.append(Element("Part"))
            self._visit(page._page_box, self.trees[-1], None)
            self.trees[-1].prune()

    def _visit(self, box: Any, parent: Element | None, outer: Any) -> None:
        """`parent` is None in the page's margins, which are not read aloud."""
        if isinstance(box, AbsolutePlaceholder):
            box = box._box
        if isinstance(box, boxes.MarginBox):
            parent = None
        if isinstance(box, boxes.TextBox):
            self._mark(box, parent)
            return
        if box.style["opacity"] < 1:
            # See-through boxes are painted into a stream of their own, where nothing could be filled in.
            box.style["opacity"] = 1
        element = box.element
        if element is not None and element is not outer:
            self._note(box)
            if parent is not None:
                parent = self._open(box, parent)
        if parent and parent.tag in _GROUPS and box.children and isinstance(box.children[0], boxes.LineBox):
            parent.kids.append(parent := Element("P"))
        if isinstance(box, boxes.ReplacedBox):
            self._mark(box, parent)
        for child in box.children:
            self._visit(child, parent, element)

    def _mark(self, box: Any, parent: Element | None) -> None:
        if parent is None:
            return
        parent.kids.append(self._marked)
        self.marks[box] = self._marked
        self._marked += 1

    def _open(self, box: Any, parent: Element) -> Element:
        if isinstance(box, boxes.ReplacedBox):
            figure = box.element.get("data-figure")
            opened = Element("Figure", alt=box.element.get("alt") or "Picture", figure=figure and int(figure))
        elif box.element_tag == "table" and box.element.get("role") == "presentation":
            opened = Element("Div")
        elif box.element_tag in ("tr", "td", "th") and parent.tag == "Div":
            # This table only lines things up, so its cells are read as paragraphs.
            return parent
        elif box.element_tag in _TAGS:
            opened = Element(_TAGS[box.element_tag])
        else:
            return parent
        if isinstance(box, boxes.TableCellBox):
            scope = f"/Scope/{'Row' if box.element.get('scope') == 'row' else 'Column'}" * (opened.tag == "TH")
            spans = f"/ColSpan {box.colspan}" * (box.colspan > 1) + f"/RowSpan {box.rowspan}" * (box.rowspan > 1)
            opened.attributes = f"/A<</O/Table{scope}{spans}>>" if scope or spans else ""
        parent.kids.append(opened)
        if opened.tag == "LI":
            opened.kids.append(opened := Element("LBody"))
        return opened

    def _note(self, box: Any) -> None:
        attributes = box.element.attrib
        if "data-place" in attributes:
            sides = box.border_box_x(), box.border_box_y(), box.border_width(), box.border_height()
            rect = Rect(*(side * POINTS_PER_PIXEL for side in sides))
            self.places.setdefault(attributes["data-place"], []).append(Place(len(self.trees), rect))
        if "data-figure" in attributes:
            self.holes[box] = FigureHole(int(attributes["data-figure"]), _rect(box))
        elif "data-text" in attributes or box.element_tag == "x-page":
            self._note_text(box, int(attributes["data-text"]) if "data-text" in attributes else None)

    def _note_text(self, box: Any, index: int | None) -> None:
        texts = [text for text in box.descendants() if isinstance(text, boxes.TextBox)]
        face, first = Face.of(box.style), 0
        if index is not None:
            self.is_plain &= _is_plain(box.style)
            slot = self.slots.setdefault(index, Slot(face, box.width, box.element.get("data-lines") != "0"))
            # A text goes on from the page before, unless it is all here again, as a running or table heading is.
            whole = "".join("".join(box.element.itertext()).split())
            starts = whole == "".join("".join(text.text for text in texts).split())
            first = 0 if starts else slot.lines
            slot.lines = first + len(texts)
        colour = b"%g %g %g rg" % tuple(box.style["color"].to("srgb").coordinates)
        alignment = _ALIGNMENTS.get(box.style["text_align_all"], 0)
        leading = box.height / max(len(texts), 1)
        for line, text in enumerate(texts, start=first):
            baseline = text.position_y + text.baseline
            self.holes[text] = TextHole(
                index, line, box.content_box_x(), box.width, baseline, leading, alignment, face, colour
            )
