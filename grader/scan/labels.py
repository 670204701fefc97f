"""Reading a page's QR code."""

from collections.abc import Iterator
from math import dist
from typing import NamedTuple

import zxingcpp
from PIL import Image, ImageFilter

from ...assignments.scan_layout import QR_SIZE, PageLabel, Point

_CORNER_SHARE = 0.22


class FoundLabel(NamedTuple):
    label: PageLabel
    centre: Point
    scale: float  # pixels to a point, roughly


def _views(scan: Image.Image) -> Iterator[tuple[Image.Image, Point, float]]:
    """Parts of the scan to look in, cheapest first, each with its top left corner and its enlargement."""
    side = round(max(scan.size) * _CORNER_SHARE)
    right, bottom = scan.width - side, scan.height - side
    corners = [(x, y) for x, y in ((right, bottom), (0, 0), (0, bottom), (right, 0))]
    crops = []
    for x, y in corners:
        crops.append(scan.crop((x, y, x + side, y + side)))
        yield crops[-1], (x, y), 1
    yield scan, (0, 0), 1
    # Smoothing mends the ragged edges of a 1-bit scan, and enlarging helps a coarse one.
    zoom = 800 / side
    for crop, corner in zip(crops, corners, strict=True):
        enlarged = crop.resize((800, 800), Image.Resampling.BICUBIC)
        yield enlarged.filter(ImageFilter.UnsharpMask(3, 150, 0)), corner, zoom
        yield enlarged.filter(ImageFilter.BoxBlur(1)), corner, zoom


def find_label(scan: Image.Image) -> FoundLabel | None:
    only_qr = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)  # as a global, it is reported as a leak at exit
    for view, (left, top), zoom in _views(scan):
        for code in zxingcpp.read_barcodes(view, formats=only_qr, try_downscale=False):
            if label := PageLabel.read(code.text):
                start, end = (
                    (each.x / zoom, each.y / zoom) for each in (code.position.top_left, code.position.bottom_right)
                )
                centre = left + (start[0] + end[0]) / 2, top + (start[1] + end[1]) / 2
                return FoundLabel(label, centre, dist(start, end) / (QR_SIZE * 2**0.5))
    return None
