"""The tag tree, from which a screen reader takes a PDF's headings, tables, figures and reading order."""

from collections.abc import Sequence

import pydyf

from ..diagrams.picture import Picture
from .survey import Element


class _Written(pydyf.Object):  # type: ignore[misc]
    """An object that is already bytes: a year group's file has hundreds of thousands."""

    data = b""


class TagTree:
    def __init__(self, pdf: pydyf.PDF) -> None:
        self._pdf = pdf
        self._root, self._document = self._new(), self._new()
        self._kids: list[bytes] = []
        self._pages: list[bytes] = []

    def _new(self) -> _Written:
        self._pdf.add_object(written := _Written())
        return written

    def add_page(self, page: bytes, tree: Element, figures: Sequence[Picture]) -> None:
        owners: dict[int, bytes] = {}

        def add(element: Element, parent: bytes) -> bytes:
            written = self._new()
            reference: bytes = written.reference
            kids = []
            for kid in element.kids:
                if isinstance(kid, int):
                    owners[kid] = reference
                kids.append(b"%d" % kid if isinstance(kid, int) else add(kid, reference))
            rest = element.attributes.encode()
            if element.tag == "Figure":
                rest += (
                    b"/Alt" + pydyf.String(element.alt if element.figure is None else figures[element.figure].alt).data
                )
            written.data = b"<</S/%b/P %b/Pg %b/K[%b]%b>>" % (element.tag.encode(), parent, page, b" ".join(kids), rest)
            return reference

        self._kids += [add(kid, self._document.reference) for kid in tree.kids if isinstance(kid, Element)]
        self._pages.append(b"%d[%b]" % (len(self._pages), b" ".join(owners[mark] for mark in sorted(owners))))

    def finish(self) -> None:
        parents = self._new()
        parents.data = b"<</Nums[%b]>>" % b" ".join(self._pages)
        self._document.data = b"<</S/Document/P %b/K[%b]>>" % (self._root.reference, b" ".join(self._kids))
        self._root.data = b"<</Type/StructTreeRoot/K[%b]/ParentTree %b>>" % (
            self._document.reference,
            parents.reference,
        )
        self._pdf.catalog["StructTreeRoot"] = self._root.reference
        self._pdf.catalog["MarkInfo"] = pydyf.Dictionary({"Marked": "true"})
