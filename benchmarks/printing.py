"""The speed of `generate`, against batched pdflatex and as a class grows.

    python benchmarks/printing.py [--latex PRINT_LATEX.PY] [--students 150] [--every-assignment]

Every figure is a whole command from a cold start. Ours also deals the sheets and writes every notebook and table.
The script given to --latex takes --students N --batch, and typesets four pages for each student.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import pypdfium2 as pdfium
from measure import Run, handprop, measure, report, write_roster

from handprop.assignments.catalog import UNIT

ASSIGNMENT = "day2"
COMPARED = 60
LATEX_PAGES_EACH = 4
# Less text than this is only a page's head and foot.
LEAST_TEXT = 150


def generated(folder: Path, students: int, assignment: str = ASSIGNMENT) -> Run:
    folder.mkdir(exist_ok=True)
    handprop("init", "--roster", write_roster(folder / "roster.csv", students), "--class", folder)
    return handprop("generate", assignment, folder=folder)


def pages_in(folder: Path) -> int:
    """The spare pages that keep two-sided printing in step are not counted."""
    documents = map(pdfium.PdfDocument, folder.rglob("*.pdf"))
    return sum(page.get_textpage().count_chars() >= LEAST_TEXT for document in documents for page in document)


def pages_a_second(parent: Path, students: int, assignment: str) -> tuple[float, str]:
    run = generated(parent / assignment, students, assignment)
    pages = pages_in(parent / assignment)
    return pages / run.seconds, f"{pages} pages in {run.seconds:.1f} s, {pages / run.seconds:.0f} a second"


def against_latex(parent: Path, students: int, script: Path | None) -> None:
    ours, figure = pages_a_second(parent, students, ASSIGNMENT)
    if script:
        peer = measure([sys.executable, script, "--students", str(students), "--batch"])
        theirs = LATEX_PAGES_EACH * students / peer.seconds
        figure = f"{ours / theirs:.1f}× batched pdflatex ({figure}, against {theirs:.0f})"
    report(f"`generate {ASSIGNMENT}` for {students}, in PDF pages a second", figure, "2× batched pdflatex")


def growth(parent: Path, students: int) -> None:
    folder = parent / "class"
    whole = generated(folder, students)
    with (folder / "roster.csv").open("a", encoding="utf-8") as roster:
        roster.write("\n999999,Late Comer,1")
    handprop("init", "--roster", folder / "roster.csv", "--class", folder)
    start = time.time()
    late = handprop("generate", ASSIGNMENT, folder=folder)
    [own] = (folder / ASSIGNMENT / "print" / "late").iterdir()
    ready = own.stat().st_mtime - start
    figure = (
        f"{ready / whole.seconds:.2f} of the class's time ({ready:.1f} s against {whole.seconds:.1f} s); "
        f"{late.seconds / whole.seconds:.2f} with their period's files and the keys brought up to date"
    )
    report(f"A late student's own PDF, in a class of {students}", figure, "under 0.1")
    large = generated(parent / "large", 10 * students)
    figure = f"{large.seconds / whole.seconds:.1f}× the time ({large.seconds:.0f} s), {large.megabytes:.0f} MB"
    report(f"`generate {ASSIGNMENT}` for {10 * students:,} against {students}", figure, "at most 12×, within 1 GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--latex", type=Path)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--every-assignment", action="store_true")
    options = parser.parse_args()
    compared = min(COMPARED, options.students)
    with tempfile.TemporaryDirectory() as name:
        against_latex(Path(name), compared, options.latex)
        for other in (each for each in UNIT if each != ASSIGNMENT and options.every_assignment):
            report(f"`generate {other}` for {compared}", pages_a_second(Path(name), compared, other)[1])
        growth(Path(name), options.students)


if __name__ == "__main__":
    main()
