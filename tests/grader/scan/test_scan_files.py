import struct
import zlib
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfWriter
from support.paper import picture_file

from handprop.engine.errors import InputError
from handprop.grader.scan.files import MOST_PAGES, open_scan

PAGE = Image.new("L", (600, 800), 255)
PAGE.paste(0, (0, 0, 300, 200))


def greys(content):
    with open_scan(content) as scan:
        pages = [page if isinstance(page, InputError) else page.grey() for page in scan.pages]
        assert len(pages) == scan.count
        return pages


def turned_jpeg():
    exif = Image.Exif()
    exif[0x0112] = 6
    return picture_file(PAGE.rotate(90, expand=True), exif=exif)


def ink_on_nothing():
    picture = Image.new("RGBA", PAGE.size)
    picture.paste((0, 0, 0, 255), (0, 0, 300, 200))
    return picture_file(picture, "PNG")


FILES = {
    "JPEG": (picture_file(PAGE.convert("RGB")), 1),
    "CMYK JPEG": (picture_file(PAGE.convert("CMYK")), 1),
    "a phone's JPEG": (turned_jpeg(), 1),
    "palette PNG": (picture_file(PAGE.convert("P"), "PNG"), 1),
    "16-bit PNG": (picture_file(Image.fromarray(np.asarray(PAGE, dtype=np.uint16) * 250 + 900), "PNG"), 1),
    "clear PNG": (ink_on_nothing(), 1),
    "TIFF": (picture_file(PAGE, "TIFF", save_all=True, append_images=[PAGE, PAGE], compression="tiff_lzw"), 3),
    "fax TIFF": (picture_file(PAGE.convert("1"), "TIFF", compression="group4"), 1),
    "PDF of JPEGs": (picture_file(PAGE, "PDF", save_all=True, append_images=[PAGE]), 2),
    "1-bit PDF": (picture_file(PAGE.convert("1"), "PDF"), 1),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_file_gives_the_same_pages(kind):
    content, count = FILES[kind]
    pages = greys(content)
    assert len(pages) == count
    for page in pages:
        assert np.abs(np.asarray(page.resize(PAGE.size), dtype=int) - np.asarray(PAGE)).mean() < 4


def test_too_many_pages_are_refused():
    with pdfium.PdfDocument.new() as document:
        for _ in range(MOST_PAGES + 1):
            document.new_page(612, 792)
        document.save(file := BytesIO())
    with pytest.raises(InputError, match="more than 2,000 pages"):
        greys(file.getvalue())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", [8_000, 11_000, 60_000])
def test_too_many_pixels_are_refused_before_decoding(side):
    png = bytearray(picture_file(PAGE, "PNG"))
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(InputError, match="limit of 50 million pixels"):
        greys(bytes(png))


def test_a_pdf_page_of_too_many_pixels_is_refused():
    with pytest.raises(InputError, match="Page 1 is past the limit"):
        greys(picture_file(Image.new("1", (7_200, 7_200)), "PDF"))


def test_a_locked_pdf_says_so():
    writer = PdfWriter(clone_from=BytesIO(FILES["PDF of JPEGs"][0]))
    writer.encrypt("secret")
    writer.write(file := BytesIO())
    with pytest.raises(InputError, match="password"):
        greys(file.getvalue())


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(sorted(FILES)), st.floats(0, 1))
def test_a_file_cut_short_gives_pages_or_advice(kind, share):
    content = FILES[kind][0]
    try:
        pages = greys(content[: int(len(content) * share)])
    except InputError as error:
        pages = [error]
    assert all(isinstance(page, Image.Image) or "Scan it again" in str(page) for page in pages)
