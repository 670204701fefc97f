"""Looking at a finished PDF, with a reader that shares nothing with the code that made it."""

import numpy as np
import pypdfium2 as pdfium
from pypdfium2.raw import FPDF_PAGEOBJ_TEXT

# No printer reaches the last quarter inch.
UNPRINTABLE = 18
COPIER_DPI = 150


def page_texts(content):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pdfium.PdfDocument(content)]


def _runs(page):
    """Each run of text: its object, its words, and its box as left, bottom, right, top."""
    text = page.get_textpage()
    objects = list(page.get_objects([FPDF_PAGEOBJ_TEXT], textpage=text))
    return objects, [each.extract() for each in objects], np.array([each.get_bounds() for each in objects])


def text_under(content, words, height):
    """What is printed on the first page in the band below these words."""
    text = pdfium.PdfDocument(content)[0].get_textpage()
    bottom = text.get_charbox(text.search(words).get_next()[0])[1]
    return " ".join(text.get_text_bounded(bottom=bottom - height, top=bottom - 3).split())


def _grey(page, dpi):
    return np.array(page.render(scale=dpi / 72, grayscale=True).to_pil().convert("L"))


def _patch(image, box, height, dpi):
    left, bottom, right, top = (side * dpi / 72 for side in box)
    rows = height * dpi / 72
    return image[round(rows - top) : round(rows - bottom) + 1, round(left) : round(right) + 1]


def faults(content, struck_through=()):
    """Text that overlaps other text, leaves the printable area, or has a line through it."""
    found = []
    for number, page in enumerate(pdfium.PdfDocument(content), start=1):
        width, height = page.get_size()
        objects, words, boxes = _runs(page)
        if not objects:
            continue
        left, bottom, right, top = boxes.T
        outside = (
            (np.minimum(left, bottom) < UNPRINTABLE) | (right > width - UNPRINTABLE) | (top > height - UNPRINTABLE)
        )
        found += [f"page {number}: {words[at]!r} is clipped" for at in np.flatnonzero(outside)]
        across = np.minimum.outer(right, right) - np.maximum.outer(left, left)
        down = np.minimum.outer(top, top) - np.maximum.outer(bottom, bottom)
        for one, other in zip(*np.nonzero(np.triu((across > 0.5) & (down > 0.5), 1)), strict=True):
            found.append(f"page {number}: {words[one]!r} overlaps {words[other]!r}")
        for each in objects:
            pdfium.raw.FPDFPageObj_SetIsActive(each, False)
        lines = _grey(page, 100)
        for word, box in zip(words, boxes + np.array([0.7, 0.7, -0.7, -0.7]), strict=True):
            if word.strip() not in struck_through and (_patch(lines, box, height, 100) < 150).any():
                found.append(f"page {number}: a line crosses {word!r}")
    return found


def smallest_type(content):
    """In points, as printed."""
    return min(
        each.get_font_size() * abs(each.get_matrix().a)
        for page in pdfium.PdfDocument(content)
        for each in _runs(page)[0]
    )


def lost_in_a_copy(content, pages=None):
    """Characters that vanish, and the share of all marks that vanish, when each dot is made black or white."""
    lost, worst = [], 0
    for page in list(pdfium.PdfDocument(content))[:pages]:
        grey = _grey(page, COPIER_DPI)
        black = grey < 150
        near_black = np.logical_or.reduce([np.roll(black, (x, y), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1)])
        worst = max(worst, ((grey < 215) & ~near_black).sum() / (grey < 215).sum())
        text = page.get_textpage()
        for at, character in enumerate(text.get_text_range()):
            if character.strip() and not _patch(black, text.get_charbox(at), page.get_height(), COPIER_DPI).any():
                lost.append(character)
    return lost, worst
