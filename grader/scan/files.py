"""The pages of a scanned PDF, JPEG, PNG or TIFF."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from threading import Lock
from typing import Any
from warnings import catch_warnings

import pypdfium2 as pdfium
from PIL import Image, ImageOps, ImageSequence

from ...engine.errors import InputError

MOST_PAGES = 2_000
MOST_PIXELS = 50_000_000  # a Letter or A4 page at 600 dpi has 35 million
_ENOUGH_PIXELS = 2_200  # along a page: 200 dpi
_MOST_RENDERED = 3_600
_FORMATS = ("JPEG", "PNG", "TIFF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, pdfium.PdfiumError)
_PDFIUM = Lock()  # it is for one thread at a time


@dataclass(frozen=True)
class Page:
    """One side of a sheet of paper, as a picture file."""

    content: bytes
    suffix: str

    def grey(self) -> Image.Image:
        with _explained(), Image.open(BytesIO(self.content), formats=_FORMATS) as picture:
            shrink = max(max(picture.size) // _ENOUGH_PIXELS, 1)
            picture.draft("L", (picture.width // shrink, picture.height // shrink))
            ImageOps.exif_transpose(picture, in_place=True)
            return _grey(picture)


@dataclass(frozen=True)
class Scan:
    count: int
    pages: Iterator[Page | InputError]  # an error for a page that is damaged


@contextmanager
def open_scan(content: bytes) -> Iterator[Scan]:
    """Refuses a file that is past a limit before it decodes any page. Errors leave the file's name to the caller."""
    if b"%PDF-" in content[:1024]:
        with _PDFIUM, _explained():
            document = pdfium.PdfDocument(content)
        try:
            with _PDFIUM, _explained():
                _check_count(count := len(document))
                for index in range(count):
                    _check_pdf_page(document, index)
            yield Scan(count, (_pdf_page(document, index) for index in range(count)))
        finally:
            with _PDFIUM:
                document.close()
        return
    with _explained(), catch_warnings(action="ignore", category=Image.DecompressionBombWarning):  # our limit is lower
        picture = Image.open(BytesIO(content), formats=_FORMATS)
        # The further frames of a phone's JPEG or of a PNG are previews, not pages.
        for count, frame in enumerate(ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture], 1):
            _check_count(count)
            _check_pixels(count, *frame.size)
    with picture:
        if picture.format == "TIFF":
            yield Scan(count, (_tiff_page(picture, index) for index in range(count)))
        else:
            yield Scan(1, iter([Page(content, ".png" if picture.format == "PNG" else ".jpg")]))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_fine("A page") from error
    except _DAMAGE as error:
        if getattr(error, "err_code", None) == pdfium.raw.FPDF_ERR_PASSWORD:
            raise InputError("It is locked with a password. Save or scan it again without one.") from error
        raise InputError("It is damaged, or is not a PDF, JPEG, PNG or TIFF. Scan it again.") from error


def _check_count(pages: int) -> None:
    if pages > MOST_PAGES:
        raise InputError(f"It has more than {MOST_PAGES:,} pages, the limit for one file. Scan the pile in parts.")


def _check_pixels(page: int, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise _too_fine(f"Page {page}")


def _too_fine(page: str) -> InputError:
    return InputError(f"{page} is past the limit of {MOST_PIXELS // 10**6} million pixels. Scan it at 200 or 300 dpi.")


def _pictures_on(page: Any) -> list[Any]:
    return list(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _check_pdf_page(document: Any, index: int) -> None:
    with closing(document[index]) as page:
        for picture in _pictures_on(page):
            _check_pixels(index + 1, *picture.get_px_size())


def _pdf_page(document: Any, index: int) -> Page | InputError:
    try:
        with _PDFIUM, _explained(), closing(document[index]) as page:
            pictures = _pictures_on(page)
            if _is_one_jpeg(page, pictures):
                return Page(bytes(pictures[0].get_data()), ".jpg")
            # At the scan's own resolution and with no smoothing, so that a coarse or 1-bit scan still shows as one.
            finest = max((max(picture.get_px_size()) for picture in pictures), default=0)
            longest = min(finest, _MOST_RENDERED) if finest > _ENOUGH_PIXELS / 4 else _ENOUGH_PIXELS
            with closing(page.render(longest / max(page.get_size()), grayscale=True, no_smoothimage=True)) as bitmap:
                return _saved(bitmap.to_pil())
    except InputError as error:
        return error


def _is_one_jpeg(page: Any, pictures: list[Any]) -> bool:
    """Most copiers make such pages, whose JPEG can be kept as it came."""
    if not pictures or pdfium.raw.FPDFPage_CountObjects(page) != 1 or pdfium.raw.FPDFPage_GetAnnotCount(page):
        return False
    matrix = pictures[0].get_matrix()
    is_mirrored = matrix.a * matrix.d < matrix.b * matrix.c
    return pictures[0].get_filters() == ["DCTDecode"] and pictures[0].level == 0 and not is_mirrored


def _tiff_page(picture: Image.Image, index: int) -> Page | InputError:
    try:
        with _explained():
            picture.seek(index)
            return _saved(_grey(picture))
    except InputError as error:
        return error


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):
        picture = picture.convert("I").point(lambda value: value / 257)
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return picture.convert("L")


def _saved(grey: Image.Image) -> Page:
    file = BytesIO()
    if grey.getcolors(2):
        grey.convert("1", dither=Image.Dither.NONE).save(file, "PNG", compress_level=1)
        return Page(file.getvalue(), ".png")
    grey.save(file, "JPEG", quality=85)
    return Page(file.getvalue(), ".jpg")
