"""A made-up scanned pile, for the demo. Each page says that it is made up."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

from PIL import Image

from ...assignments.sheet import Sheet
from ...grader.scan.simulated import penmanship
from ...grader.scan.simulated.copier import Copier
from ...grader.scan.simulated.pile import blot_code, filled_pages
from ...grader.scan.simulated.writing import Entry, Hand
from ...grader.simulation import simulated_answers
from ..record import Record
from ..record.sheets import load_sheet
from .layouts import printed_layout


def written_pages(
    record: Record, code: str, entries: Mapping[str, Entry], random: Random, hand: Hand = penmanship.drawn
) -> list[Image.Image]:
    """A sheet that was printed for scanning, with these entries written on it."""
    folder = record.folder / record.value("SELECT handout FROM sheets WHERE code = ?", code) / "print"
    return filled_pages(folder, printed_layout(record, code), entries, random, hand)


def made_up_pile(record: Record, codes: Sequence[str], seed: int = 0, *, mishaps: bool = False) -> bytes:
    """A copier's PDF of these sheets: mostly right, with slips, blanks and corrections for the teacher to confirm.

    With `mishaps`, one page of the first sheet has its QR code blotted out, and one of the last sheet is left out.
    """
    random, copier = Random(seed), Copier()

    def scans() -> Iterator[Image.Image]:
        for code in codes:
            pages = written_pages(record, code, _entries(load_sheet(record, code), random), random)
            answered = sorted(field.page for field in printed_layout(record, code).layout.fields.values())
            if mishaps and code == codes[0]:
                blot_code(pages[answered[0] - 1])
            if mishaps and code == codes[-1]:
                del pages[answered[-1] - 1]
            yield from (copier.scan(page, random) for page in pages)

    return copier.pdf(scans())


def _entries(sheet: Sheet, random: Random) -> dict[str, Entry]:
    numbers = [name for name in sheet.key if sheet.questions[name].kind == "number"]
    unusual = random.sample(numbers, min(3, len(numbers)))
    slipped, blank, corrected = (unusual[at::3] for at in range(3))
    typed = simulated_answers(sheet, slips=dict.fromkeys(slipped, random.choice((-2, -1, 1, 2))))
    entries = {name: Entry(text) for name, text in typed.items() if name not in blank}
    entries |= {name: Entry(typed[name], "corrected", struck=str(random.randint(2, 99))) for name in corrected}
    return entries | {
        name: Entry("some words") for name, question in sheet.questions.items() if question.kind == "written"
    }
