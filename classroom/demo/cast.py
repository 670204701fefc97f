"""The made-up students, and how each of them goes wrong."""

from dataclasses import dataclass
from random import Random

from ...assignments.sheet import Sheet
from ...grader.simulation import simulated_answers
from ..school.spreadsheets import csv_bytes


@dataclass(frozen=True)
class Pupil:
    id: str
    first: str
    last: str
    period: int
    forward: str | None = None  # the mistake that they make on Day 1
    back: str | None = None  # and on the days after it
    slips: int = 0  # in arithmetic, on each sheet

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}"

    @property
    def canvas_id(self) -> str:
        return f"5{self.id[-3:]}"

    def answers(self, sheet: Sheet) -> dict[str, str]:
        random = Random(f"{self.id} {sheet.assignment}")
        steps = [name for name in sheet.key if sheet.questions[name].step]
        slips = {name: random.choice((-3, 1, 2)) for name in random.sample(steps, self.slips)}
        typed = simulated_answers(sheet, self.forward if sheet.assignment == "day1" else self.back, slips=slips)
        words = [name for name in typed if sheet.questions[name].skill == "words"]
        if self.slips and len(words) > 1:
            one, other = random.sample(words, 2)
            typed[one], typed[other] = typed[other], typed[one]
        return typed


AMARA = Pupil("004101", "Amara", "Diallo", 2)
BEN = Pupil("004102", "Ben", "Kowalski", 2, "no-bias", "target-minus-output")
CHLOE = Pupil("004103", "Chloé", "Moreau", 2, slips=1)
DEV = Pupil("004104", "Dev", "Raman", 2, "skips-relu", "error-without-weight")
ELENA = Pupil("004105", "Elena", "Muñoz", 2, "no-bias", "target-minus-output", slips=1)
FINN = Pupil("004106", "Finn", "O'Rourke", 2)
GRACE = Pupil("004107", "Grace", "Park", 4, back="one-error-not-sum")
HASAN = Pupil("004108", "Hasan", "Yılmaz", 4, "swaps-weights", slips=1)
IMANI = Pupil("004109", "Imani", "Brooks", 4, "no-bias", "target-minus-output")
JONAH = Pupil("004110", "Jonah", "Weiss", 4, "skips-relu", slips=2)
KHANH = Pupil("004111", "Khánh", "Trần", 4)
LUCA = Pupil("004112", "Luca", "Ferri", 4, slips=1)
CAST = (AMARA, BEN, CHLOE, DEV, ELENA, FINN, GRACE, HASAN, IMANI, JONAH, KHANH, LUCA)


def canvas_export() -> bytes:
    """The class as Canvas exports it, which is both its roster and its gradebook."""
    columns = ("Day 1 (301)", "Day 2 (302)", "Day 3 (303)", "Assessment (304)")
    rows = [
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns),
        ("    Points Possible", "", "", "", "", "10", "10", "10", "100"),
        *(
            (f"{each.last}, {each.first}", each.canvas_id, each.id, f"s{each.id}", f"Period {each.period}", *[""] * 4)
            for each in CAST
        ),
    ]
    return csv_bytes(rows)
