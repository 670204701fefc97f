"""The one way from HTML to PDF."""

import logging
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from .pango import require_pango
from .parts import Part, Pdf

# Pango's font map, which all presses share, is for one thread at a time.
_PRINTING = Lock()


class _Warnings(logging.Handler):
    def __init__(self, pdf: Pdf) -> None:
        super().__init__(logging.WARNING)
        self.pdf = pdf

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith(".notdef") and isinstance(record.args, tuple):
            self.pdf.missing_letters.add(str(record.args[0]))
        elif record.getMessage() not in self.pdf.warnings:
            self.pdf.warnings.append(record.getMessage())


class Press:
    """Keeps its layouts, so use one press for the PDFs of one job."""

    def __init__(self, class_dir: Path | None = None) -> None:
        require_pango()
        from .layouts import Layouts

        with _PRINTING:
            self._layouts = Layouts(class_dir)

    def pdf(self, parts: Iterable[Part], title: str) -> Pdf:
        """A PDF/UA-1 file of the parts in order. They are taken one at a time, so a generator keeps memory low."""
        from .binding import Binding

        pdf = Pdf()
        logger, handler = logging.getLogger("weasyprint"), _Warnings(pdf)
        with _PRINTING:
            logger.addHandler(handler)
            try:
                binding = Binding(self._layouts, title)
                pdf.parts = [binding.add(part) for part in parts]
                pdf.content = binding.finish()
            finally:
                logger.removeHandler(handler)
        return pdf
