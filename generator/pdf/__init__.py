"""HTML to tagged PDF, through WeasyPrint. Parts that differ only in their varying text and figures share a layout."""

from .parts import Part, Pdf, Place, part
from .press import Press

__all__ = ["Part", "Pdf", "Place", "Press", "part"]
