"""Gathering parts into one PDF/UA-1 file.

WeasyPrint's own writer holds every page's boxes until the end, and its tagging takes time that grows with the
square of the pages. Here a page becomes compressed bytes as soon as it is added.
"""

import zlib
from io import BytesIO
from typing import Any

import pydyf
from weasyprint import DEFAULT_OPTIONS, VERSION
from weasyprint.pdf import _use_references
from weasyprint.pdf.fonts import build_fonts_dictionary
from weasyprint.pdf.metadata import DocumentMetadata

from .ink import Ink, Piece
from .layouts import Layout, Layouts
from .parts import Part, PlacedPart
from .survey import POINTS_PER_PIXEL, FigureHole
from .tags import TagTree
from .typesetting import Line, set_lines

_KEPT = 64


class Binding:
    def __init__(self, layouts: Layouts, title: str) -> None:
        self._layouts, self._title, self._language = layouts, title, "en"
        self._pdf, self._ink = pydyf.PDF(), Ink()
        self._tags = TagTree(self._pdf)
        self._painted: dict[int, list[list[Piece]]] = {}
        self._bookmarks: list[tuple[str, bytes]] = []
        self._pdf.add_object(self._ink.resources)

    def add(self, part: Part) -> PlacedPart:
        layout, lines = self._layouts.fit(part)
        if layout.serial not in self._painted:
            if len(self._painted) >= _KEPT:
                self._painted.clear()
            self._painted[layout.serial] = [self._ink.page(page, layout.survey) for page in layout.pages]
        self._language = layout.language
        first, count = self._pdf.pages["Count"] + 1, len(layout.pages)
        for index, (page, pieces) in enumerate(zip(layout.pages, self._painted[layout.serial], strict=True)):
            commands = [self._filled(piece, part, layout, lines, f"page {index + 1} of {count}") for piece in pieces]
            if part.overlay:
                overlay = self._ink.picture(part.overlay(index + 1, count), 0, 0, 1 / POINTS_PER_PIXEL)
                commands.append(b"/Artifact BMC %b EMC" % overlay)
            reference = self._add_page(page, commands)
            self._tags.add_page(reference, layout.survey.trees[index], part.figures)
            if part.bookmark and not index:
                self._bookmarks.append((part.bookmark, reference))
        return PlacedPart(first, count, layout.survey.places)

    def _filled(
        self, piece: Piece, part: Part, layout: Layout, lines: dict[int, tuple[Line, ...]], page_number: str
    ) -> bytes:
        if isinstance(piece, FigureHole):
            picture = part.figures[piece.figure]
            scale = min(piece.rect.width / picture.width, piece.rect.height / picture.height)
            return self._ink.picture(picture, piece.rect.x, piece.rect.y, scale)
        if isinstance(piece, bytes):
            return piece
        if piece.text is None:
            return self._ink.line(set_lines(page_number, piece.face, None)[0], piece)
        text = lines[piece.text]
        spare = layout.survey.slots[piece.text].lines - len(text)
        return self._ink.line(text[piece.line], piece, spare * piece.leading / 2) if piece.line < len(text) else b""

    def _add_page(self, page: Any, commands: list[bytes]) -> bytes:
        width, height = page.width * POINTS_PER_PIXEL, page.height * POINTS_PER_PIXEL
        from_top_left = b"%g 0 0 %g 0 %f cm" % (POINTS_PER_PIXEL, -POINTS_PER_PIXEL, height)
        content = zlib.compress(b"\n".join([from_top_left, *commands]), 4)
        stream = pydyf.Stream([content], {"Filter": "/FlateDecode"})
        self._pdf.add_object(stream)
        added = pydyf.Dictionary(
            {
                "Type": "/Page",
                "Parent": self._pdf.pages.reference,
                "MediaBox": pydyf.Array([0, 0, width, height]),
                "Contents": stream.reference,
                "Resources": self._ink.resources.reference,
                "Tabs": "/S",
                "StructParents": self._pdf.pages["Count"],
            }
        )
        self._pdf.add_page(added)
        return bytes(added.reference)

    def finish(self) -> bytes:
        pdf, ink = self._pdf, self._ink
        fonts = build_fonts_dictionary(pdf, ink.fonts, True, True, DEFAULT_OPTIONS)
        pdf.add_object(fonts)
        ink.resources["Font"] = fonts.reference
        _use_references(pdf, ink.resources, ink.images, {})
        self._tags.finish()
        self._add_bookmarks()
        pdf.info.update(Title=pydyf.String(self._title), Producer=pydyf.String(f"WeasyPrint {VERSION}"))
        pdf.catalog["Lang"] = pydyf.String(self._language)
        pdf.catalog["ViewerPreferences"] = pydyf.Dictionary({"DisplayDocTitle": "true"})
        DocumentMetadata(title=self._title).include_in_pdf(pdf, "ua", 1, conformance=None, compress=False)
        output = BytesIO()
        pdf.write(output, b"1.7", compress=True)
        return output.getvalue()

    def _add_bookmarks(self) -> None:
        if len(self._bookmarks) < 2:
            return
        outline = pydyf.Dictionary({"Count": len(self._bookmarks)})
        self._pdf.add_object(outline)
        before = None
        for title, page in self._bookmarks:
            item = pydyf.Dictionary(
                {"Title": pydyf.String(title), "Dest": pydyf.Array([page, "/Fit"]), "Parent": outline.reference}
            )
            self._pdf.add_object(item)
            if before is not None:
                before["Next"], item["Prev"] = item.reference, before.reference
            outline.setdefault("First", item.reference)
            outline["Last"], before = item.reference, item
        self._pdf.catalog["Outlines"] = outline.reference
