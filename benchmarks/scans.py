"""Reading scanned piles: how fast, and how well. The paper and the copier are simulated.

    python benchmarks/scans.py                        time and memory for 600 pages
    python benchmarks/scans.py --digits zip.test.gz   accuracy, in the handwriting of the USPS files named

A USPS file has a line for each digit: its value, then 16 × 16 greys from -1 to 1.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from measure import handprop, report, write_roster
from PIL import Image

from handprop.assignments.sheet import Sheet
from handprop.classroom.record import open_record
from handprop.classroom.record.sheets import issued_sheets, load_sheet
from handprop.classroom.scans.layouts import printed_layout
from handprop.classroom.scans.made_up import made_up_pile, written_pages
from handprop.generator.scannable import CELLS_IN_A_ROW
from handprop.grader.marking import mark_sheets
from handprop.grader.scan.simulated.copier import Copier
from handprop.grader.scan.simulated.writing import Entry, Hand
from handprop.grader.simulation import as_answers, simulated_answers

COPIERS = {
    "grey": Copier(),
    "black-and-white": Copier(black_and_white=True),
    "coarse": Copier(dpi=100),
}
ON_PAPER = ("assessment", "primer", "day1", "day2", "day3", "day4", "day5")
EARNS = ("right", "follow-through")
WRONG_SHARE, SQUEEZING_SHARE, CORRECTED_SHARE = 0.3, 0.15, 0.02


def make_class(folder: Path, students: int) -> Path:
    folder.mkdir()
    handprop("init", "--roster", write_roster(folder / "roster.csv", students), folder=folder)
    with open_record(folder) as record:
        record.set_setting("secret", "the same sheets every run")
    return folder


def speed(scratch: Path, pages: int) -> None:
    trial = make_class(scratch / "trial", 1)
    handprop("generate", "assessment", folder=trial)
    with open_record(trial) as record:
        pages_each = printed_layout(record, issued_sheets(record)[0].code).layout.pages
    folder = make_class(scratch / "class", -(-pages // pages_each))
    printing = handprop("generate", "assessment", folder=folder)
    with open_record(folder) as record:
        codes = [each.code for each in issued_sheets(record)]
        pages = sum(printed_layout(record, code).layout.pages for code in codes)
        (folder / "pile.pdf").write_bytes(made_up_pile(record, codes))
    reading = handprop("grade", "assessment", "pile.pdf", "--json", folder=folder)
    graded = json.loads(reading.output)
    if graded["problems"] or len(graded["students"]) != len(codes):
        raise SystemExit(f"The pile was not read whole: {graded['problems'][:3]}")
    times = f"{reading.seconds / printing.seconds:.1f}× ({reading.seconds:.1f} s against {printing.seconds:.1f} s)"
    report(f"Grade {pages} scanned pages, against generating them", times, "at most 5×")
    report(f"Memory to grade {pages} scanned pages", f"{reading.megabytes:.0f} MB", "within 1 GB")


def hand_of(pictures: Sequence[tuple[str, Image.Image]]) -> Hand:
    """Writes with these small pictures of digits, enlarged and given a pen's sharp edge."""
    by_digit = defaultdict(list)
    for digit, picture in pictures:
        by_digit[digit].append(picture)

    def hand(digit: str, random: Random) -> Image.Image:
        picture = random.choice(by_digit[digit])
        ink = picture.resize((picture.width * 5, picture.height * 5), Image.Resampling.BICUBIC)
        ink = ink.point(lambda grey: min(max((grey - 64) * 2.5, 0), 255))
        return ink.crop(ink.getbbox())

    return hand


def usps_digits(paths: Sequence[Path]) -> list[tuple[str, Image.Image]]:
    rows = np.vstack([np.loadtxt(path) for path in paths])
    return [
        (str(int(row[0])), Image.fromarray(((row[1:] + 1) * 127.5).astype(np.uint8).reshape(16, 16))) for row in rows
    ]


def near_miss(right: str, random: Random) -> tuple[str, str]:
    """A wrong answer that looks much like the right one, and how it differs."""
    at = random.choice([at for at, character in enumerate(right) if character.isdigit()])
    other = random.choice("0123456789".replace(right[at], ""))
    moved = right.replace(".", "") if "." in right else f"{right[:-1]}.{right[-1]}"
    misses = (
        (right[:at] + other + right[at + 1 :], "one digit off"),
        (right[1:] if right.startswith("-") else f"-{right}", "sign"),
        (moved, "point"),
        (right + other, "one digit more"),
    )
    miss = random.choices(misses, (5, 2, 2, 1))[0]
    return miss if len(miss[0]) <= CELLS_IN_A_ROW else misses[0]


def entries_for(sheet: Sheet, random: Random) -> tuple[dict[str, Entry], dict[str, str]]:
    """What a student writes, and how each wrong answer differs."""
    manner = "squeezed" if random.random() < SQUEEZING_SHARE else "neat"
    entries, kinds = {}, {}
    for name, right in simulated_answers(sheet).items():
        question, text = sheet.questions[name], right
        if question.kind == "number" and not question.given and random.random() < WRONG_SHARE:
            text, kinds[name] = near_miss(right, random)
        if question.kind == "number" and random.random() < CORRECTED_SHARE:
            entries[name] = Entry(text, "corrected", struck=right if name in kinds else near_miss(right, random)[0])
        else:
            entries[name] = Entry(text, manner)
    return entries, kinds


def tally(folder: Path, digits: Sequence[Path], copier: Copier, assignment: str) -> Counter[str]:
    """Compares the marks from a scan with the marks for the same answers typed in."""
    hand, random, pile = hand_of(usps_digits(digits)), Random(assignment), folder / f"{assignment}.pdf"
    with open_record(folder) as record:
        sheets = {each.owner: load_sheet(record, each.code) for each in issued_sheets(record, assignment)}
        written = {owner: entries_for(sheet, random) for owner, sheet in sheets.items()}

        def scans() -> Iterator[Image.Image]:
            for owner, sheet in sheets.items():
                pages = written_pages(record, sheet.code, written[owner][0], random, hand)
                for number in sorted({each.page for each in printed_layout(record, sheet.code).layout.fields.values()}):
                    yield copier.scan(pages[number - 1], random)

        pile.write_bytes(copier.pdf(scans()))
    graded = json.loads(handprop("grade", assignment, pile, "--json", folder=folder).output)
    typed = {owner: {name: entry.text for name, entry in entries.items()} for owner, (entries, _) in written.items()}
    truths = mark_sheets([(sheet, [as_answers(sheet, typed[owner])]) for owner, sheet in sheets.items()])
    counts = Counter({"lost or missing": len(graded["problems"])})
    for (owner, sheet), truth in zip(sheets.items(), truths, strict=True):
        for name in (name for name in typed[owner] if sheet.questions[name].kind == "number"):
            status = graded["students"][owner]["questions"][name]["status"]
            groups = ["right"] if truth[name].earns else ["wrong", written[owner][1].get(name, "other")]
            outcome = "settled" if status in EARNS else "referred" if status == "needs-teacher" else "marked wrong"
            counts.update([*groups, *(f"{group}, {outcome}" for group in groups)])
    return counts


def accuracy(scratch: Path, digits: Sequence[Path], students: int, copier: str) -> None:
    folder = make_class(scratch / "class", students)
    handprop("generate", *ON_PAPER, "--scan", folder=folder)
    with ProcessPoolExecutor(2) as processes:
        counts = sum(processes.map(partial(tally, folder, digits, COPIERS[copier]), ON_PAPER), Counter[str]())

    def share(group: str, outcome: str) -> str:
        part, whole = counts[f"{group}, {outcome}"], counts[group]
        return f"{part / whole:.2%} ({part:,} of {whole:,})"

    report(f"Right answers settled with no teacher ({copier} scan)", share("right", "settled"), "at least 85%")
    report("Wrong answers settled as right", share("wrong", "settled"), "at most 0.2%")
    for kind in ("one digit off", "sign", "point", "one digit more"):
        report(f"Of those, {kind}", share(kind, "settled"))
    report("Right answers marked wrong", share("right", "marked wrong"), "none")
    report("Pages lost or missing", str(counts["lost or missing"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--digits", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--students", type=int, default=32, help="for accuracy: each works the whole unit")
    parser.add_argument("--copier", choices=COPIERS, default="grey")
    parser.add_argument("--pages", type=int, default=600, help="for time and memory")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.digits:
            accuracy(Path(scratch), arguments.digits, arguments.students, arguments.copier)
        else:
            speed(Path(scratch), arguments.pages)


if __name__ == "__main__":
    main()
