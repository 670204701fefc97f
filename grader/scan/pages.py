"""Reading one scanned page. It is given where the answers are, and never what they should be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from math import dist

import numpy as np
from PIL import Image

from ...assignments.scan_layout import Field, PageLabel, SheetLayout, qr_area
from .alignment import Alignment, alignments, dark_squares, paper_shade
from .cut_outs import cut_correction, cut_prose, has_only_rules
from .files import Page
from .labels import FoundLabel, find_label
from .readings import UNREADABLE, Quality, Reading
from .rows import PIXELS_PER_POINT, Row, cut_row, read_bubbles, read_numbers

COARSEST_DPI = 130  # 150 dpi, less what shrinking to fit takes
_PAGE_LENGTH = 815  # points, between Letter and A4


@dataclass(frozen=True)
class PageReading:
    label: PageLabel | None
    is_blank: bool = False
    quality: Quality = "good"
    readings: dict[str, Reading] = field(default_factory=dict)  # by question name
    pictures: dict[str, bytes] = field(default_factory=dict)  # JPEG; none where the page could not be lined up


@dataclass(frozen=True)
class _Fitted:
    alignment: Alignment
    fields: dict[str, Field]
    rows: dict[str, Row]
    score: float


def read_page(
    page: Page, layouts: Mapping[str, Sequence[SheetLayout]], placed_as: PageLabel | None = None
) -> PageReading:
    """`layouts` has each way that each sheet has been printed, newest first. Other sheets' pages are only named."""
    scan = page.grey()
    if placed_as is None and _is_blank(scan, layouts):
        return PageReading(None, is_blank=True)
    found = find_label(scan)
    label = placed_as or (found.label if found else None)
    if label is None or label.code not in layouts:
        return PageReading(label)
    scale = found.scale if found else max(scan.size) / _PAGE_LENGTH
    fitted = _best_fit(scan, scale, found, layouts[label.code], label.page)
    quality = _quality(scan, fitted.alignment.scale if fitted else scale)
    if fitted is None:
        return PageReading(label, quality=quality, readings=_unread(layouts[label.code][0].on_page(label.page)))
    readings = _read(fitted, quality != "good")
    pictures = {}
    for name, each in fitted.fields.items():
        if not each.cells:
            picture = cut_prose(scan, fitted.alignment, each.area)
            if quality == "good" and has_only_rules(picture):
                readings[name] = Reading("empty")
        elif readings[name].finding == "corrected":
            picture = cut_correction(scan, fitted.alignment, each.area)
        else:
            picture = fitted.rows[name].picture
        pictures[name] = _jpeg(picture)
    return PageReading(label, quality=quality, readings=readings, pictures=pictures)


def _is_blank(scan: Image.Image, layouts: Mapping[str, Sequence[SheetLayout]]) -> bool:
    """Bare but for specks, shadows and punched holes at the edges, and what shows through from the front."""
    small = np.asarray(scan.reduce(max(max(scan.size) // 500, 1)))
    down, across = (side // 12 for side in small.shape)
    middle = small[down : len(small) - down, across : small.shape[1] - across]
    paper = paper_shade(middle)
    if paper <= 128 or (middle < 0.8 * paper).mean() >= 0.0004:
        return False
    # One of our pages may hold little but its corner marks.
    scale = max(scan.size) / _PAGE_LENGTH
    squares = dark_squares(scan, scale)
    papers = {(each.width, each.height) for printings in layouts.values() for each in printings}
    return not any(alignments(squares, *paper, scale) for paper in papers)


def _quality(scan: Image.Image, scale: float) -> Quality:
    counts = scan.resize((scan.width // 4 + 1, scan.height // 4 + 1), Image.Resampling.NEAREST).histogram()
    if sum(counts[64:192]) < 0.1 * sum(counts[:192]):
        return "black-and-white"
    return "coarse" if scale * 72 < COARSEST_DPI else "good"


def _best_fit(
    scan: Image.Image, scale: float, found: FoundLabel | None, layouts: Sequence[SheetLayout], page: int
) -> _Fitted | None:
    # Averaging first keeps thin strokes that sampling a fine scan would skip.
    factor = max(int(scale / PIXELS_PER_POINT + 0.3), 1)
    reduced = scan.reduce(factor)
    squares = [(x * factor, y * factor) for x, y in dark_squares(reduced, scale / factor)]
    fits = []
    for layout in layouts:
        qr, fields = qr_area(layout.width, layout.height), layout.on_page(page)
        for alignment in alignments(squares, layout.width, layout.height, scale):
            qr_centre = alignment.pixel((qr.x + qr.width / 2, qr.y + qr.height / 2))
            if found and dist(qr_centre, found.centre) > qr.width / 4 * alignment.scale:
                continue
            on_reduced = alignment.reduced(factor)
            rows = {name: cut_row(reduced, on_reduced, each) for name, each in fields.items() if each.cells}
            placed = sum(row.is_placed for row in rows.values()) / max(len(rows), 1)
            # Even an unreadable QR code shows which way is up.
            qr_darkness = 1 - float(np.asarray(on_reduced.cut(reduced, qr, 1)).mean()) / 255
            fits.append(_Fitted(alignment, fields, rows, placed + round(qr_darkness, 1)))
    return max(fits, key=lambda each: each.score, default=None)


def _unread(fields: Mapping[str, Field]) -> dict[str, Reading]:
    return {
        name: Reading("unplaced", UNREADABLE) if each.cells else Reading("picture") for name, each in fields.items()
    }


def _read(fitted: _Fitted, is_poor: bool) -> dict[str, Reading]:
    readings = _unread(fitted.fields)
    placed = {name: row for name, row in fitted.rows.items() if row.is_placed}
    if len(placed) < len(fitted.rows) / 2:
        return readings  # another page's rows, a few of which happen to lie in the same places
    numbers = {name: row for name, row in placed.items() if not row.field.letters}
    readings |= zip(numbers, read_numbers(list(numbers.values()), is_poor), strict=True)
    return readings | {name: read_bubbles(row) for name, row in placed.items() if row.field.letters}


def _jpeg(picture: Image.Image) -> bytes:
    """With the paper made white, so that pictures side by side look alike."""
    file = BytesIO()
    white = np.minimum(np.arange(256) * 255 / max(paper_shade(np.asarray(picture)), 128), 255).astype(int)
    picture.point(white.tolist()).save(file, "JPEG", quality=70, optimize=True)
    return file.getvalue()


def thumbnail(page: Page, longest: int) -> bytes:
    """Turned upright, where the QR code shows how."""
    picture = page.grey()
    if found := find_label(picture):
        x, y = found.centre
        is_right, is_low = x > picture.width / 2, y > picture.height / 2
        picture = picture.rotate((0 if is_right else 90) if is_low else (270 if is_right else 180), expand=True)
    picture.thumbnail((longest, longest))
    return _jpeg(picture)
