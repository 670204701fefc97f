"""Printed worksheets, filled in by made-up students."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

import pypdfium2 as pdfium
from PIL import Image, ImageDraw, ImageFont

from ....assignments.scan_layout import PrintedLayout, qr_area
from . import penmanship
from .writing import SCALE, Entry, Hand, Student

LABEL = "MADE-UP SCAN: simulated handwriting, by no real student"


def filled_pages(
    print_folder: Path,
    printed: PrintedLayout,
    entries: Mapping[str, Entry],
    random: Random,
    hand: Hand = penmanship.drawn,
) -> list[Image.Image]:
    """Each page of one sheet, with the entries written in by question name, and a line that says it is made up."""
    student, pages = Student(random, hand), []
    with pdfium.PdfDocument(print_folder / printed.file) as document:
        for number in range(1, printed.layout.pages + 1):
            page = document[printed.first_page + number - 2].render(SCALE, grayscale=True).to_pil().copy()
            for name, field in printed.layout.on_page(number).items():
                if name in entries:
                    student.fill(page, field, entries[name])
            ImageDraw.Draw(page).text((page.width / 2, 14 * SCALE), LABEL, 0, ImageFont.load_default(8 * SCALE), "mm")
            pages.append(page)
    return pages


def blot_code(page: Image.Image) -> None:
    """A doodle over the QR code."""
    x, y, side, _ = (each * SCALE for each in qr_area(page.width / SCALE, page.height / SCALE))
    ImageDraw.Draw(page).circle((x + side / 2, y + side / 2), side * 0.42, fill=40)
