"""The check of many versions of every assignment's pages, on both papers and in large print.

    python benchmarks/pages.py [VERSIONS]

The finished PDFs are read back with PDFium. The exit status is 1 if anything is found.
"""

import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

sys.path += [str(Path(__file__).parent), str(Path(__file__).parents[1] / "tests")]
from measure import report
from support.copies import copies
from support.pages import faults, lost_in_a_copy, page_texts, smallest_type

from handprop.assignments.catalog import Catalog
from handprop.generator.copies import Copy
from handprop.generator.pdf import Pdf, Press
from handprop.generator.pdf.parts import PlacedPart
from handprop.generator.printing.keys import key_parts
from handprop.generator.printing.solutions import solution
from handprop.generator.printing.worksheets import worksheet

SETTINGS = {
    "letter": ("letter", (), False),
    "a4": ("a4", (), False),
    "large letter": ("letter", ("large-print",), False),
    "large a4": ("a4", ("large-print",), False),
    "roomy": ("letter", ("extra-space", "frames", "extension"), False),
    "gentle": ("a4", ("fewer-problems", "gentler-numbers"), False),
    "scan": ("letter", (), True),
    "large scan": ("a4", ("large-print", "frames", "extension"), True),
}
TEACHER = "key and solutions"
MOST_PAGES = 4
# The example of how to correct a row of cells.
STRUCK = ("6", "1")


def printed(name: str, setting: str, versions: int) -> tuple[list[Copy], Pdf]:
    if setting == TEACHER:
        some = copies(name, versions)
        return some, Press().pdf([*key_parts(some, "a4"), *(solution([copy], "a4") for copy in some)], name)
    paper, accommodations, scan = SETTINGS[setting]
    some = copies(name, versions, accommodations, **({"scan": True} if scan else {}))
    return some, Press().pdf((worksheet(copy, paper) for copy in some), name)


def findings(setting: str, some: Sequence[Copy], pdf: Pdf) -> Iterator[str]:
    yield from pdf.warnings
    yield from (f"no font has {letter}" for letter in pdf.missing_letters)
    yield from faults(pdf.content, STRUCK if some[0].sheet.scan else ())
    if setting == TEACHER:
        return
    texts = page_texts(pdf.content)
    for copy, placed in zip(some, pdf.parts, strict=True):
        pages = texts[placed.first_page - 1 :][: placed.pages]
        is_plain = setting in ("letter", "a4", "gentle") and not copy.sheet.scan
        yield from (f"{copy.sheet.code}: {fault}" for fault in sheet_faults(copy, placed, pages, is_plain))
    if some[0].sheet.large_print and (size := smallest_type(pdf.content)) < 17.99:
        yield f"type of {size:.1f} points"
    characters, share = lost_in_a_copy(pdf.content, pdf.parts[0].pages)
    if characters or share >= 0.01:
        yield f"a black-and-white copy loses {characters} and {share:.1%} of a page's marks"


def sheet_faults(copy: Copy, placed: PlacedPart, pages: list[str], is_plain: bool) -> Iterator[str]:
    """With large print, extra room or answer cells, a problem that is taller than a whole page may go on overleaf."""
    if len(pages) % 2 or (is_plain and len(pages) > MOST_PAGES):
        yield f"{len(pages)} pages"
    for number, text in enumerate(pages, start=1):
        if not all(each in text for each in (copy.name.split()[0], copy.sheet.code, f"page {number} of {len(pages)}")):
            yield f"page {number} lacks its name, code or number"
    problems = {name: places for name, places in placed.places.items() if name.startswith("problem ")}
    for name, (first, *rest) in problems.items():
        above = [each for places in problems.values() for each in places if each.page == first.page and each < first]
        if rest and (is_plain or above or "continues on the next page" not in pages[first.page - 1]):
            yield f"{name} is split"


def check(name: str, setting: str, versions: int) -> tuple[int, int]:
    """How many pages were read, and how many faults were found."""
    some, pdf = printed(name, setting, versions)
    found = list(findings(setting, some, pdf))
    for each in found:
        print(f"{name}, {setting}: {each}", file=sys.stderr)
    return sum(part.pages for part in pdf.parts), len(found)


def main(versions: int) -> None:
    cases = list(product(Catalog().assignment_names, [*SETTINGS, TEACHER], [versions]))
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(check, *zip(*cases, strict=True)))
    pages, found = map(sum, zip(*results, strict=True))
    work = f"Faults on {pages:,} pages: {versions} versions of every assignment in each of {len(SETTINGS)} settings"
    report(work, str(found), "0")
    sys.exit(bool(found))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 8)
