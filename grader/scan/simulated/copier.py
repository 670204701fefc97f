"""A make-believe school copier: it shrinks, skews, blurs and speckles a page, and may feed it upside down."""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BytesIO
from math import cos, radians, sin
from random import Random

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from .writing import DPI


@dataclass(frozen=True)
class Copier:
    dpi: int = 200
    black_and_white: bool = False
    most_skew: float = 2.5  # degrees
    smallest: float = 0.92  # printers shrink a page to fit
    upside_down: float = 0.15  # the share of pages
    dust: int = 25  # specks to a page

    def scan(self, page: Image.Image, random: Random) -> Image.Image:
        size = round(page.width * self.dpi / DPI), round(page.height * self.dpi / DPI)
        turn = radians(random.triangular(-self.most_skew, self.most_skew) + 180 * (random.random() < self.upside_down))
        zoom = DPI / self.dpi / random.uniform(self.smallest, 1)
        stretch = random.uniform(0.995, 1.005)  # the feeder's speed
        a, b, d, e = zoom * cos(turn), zoom * sin(turn), -zoom * stretch * sin(turn), zoom * stretch * cos(turn)
        x, y = (side / 2 + random.gauss(0, 0.03) * self.dpi for side in size)
        matrix = a, b, page.width / 2 - a * x - b * y, d, e, page.height / 2 - d * x - e * y
        soft = page.filter(ImageFilter.BoxBlur(random.uniform(0.3, 0.8) * zoom))
        moved = soft.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR, fillcolor=255)
        noise = np.random.default_rng(random.getrandbits(32))
        black, paper = random.uniform(5, 35), random.uniform(228, 255)
        grey = np.asarray(moved, dtype=np.float32) * ((paper - black) / 255) + black
        grey += noise.integers(-6, 7, grey.shape, dtype=np.int8)
        for row, column in noise.integers(0, grey.shape, (self.dust, 2)):
            grey[row : row + 2, column : column + 2] = 90
        scanned = Image.fromarray(grey.clip(0, 255).astype(np.uint8))
        return scanned.point(lambda value: 255 * (value > 150), "1") if self.black_and_white else scanned

    def pdf(self, scans: Iterable[Image.Image]) -> bytes:
        """One picture to a page: a JPEG, or packed bits in black and white."""
        file = BytesIO()
        with pdfium.PdfDocument.new() as document:
            for scan in scans:
                page = BytesIO()
                scan.save(page, "PDF", resolution=self.dpi)
                with pdfium.PdfDocument(page.getvalue()) as single:
                    document.import_pages(single)
            document.save(file)
        return file.getvalue()
