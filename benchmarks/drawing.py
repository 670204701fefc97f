"""Drawing and training the whole unit, against printing it, and the memory that `generate all` takes.

    python benchmarks/drawing.py [STUDENTS]

Both are wall times within one cold run of what `handprop generate all` calls. Drawing is all the time spent dealing
sheets, on one core. Printing is every file (worksheets, keys, solutions, guides and notebooks), on as many as it uses.
"""

import json
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from measure import handprop, measure, report, write_roster

from handprop.assignments.sheet import Sheet
from handprop.classroom.issuing import Choices, generate
from handprop.generator.dealing import Accommodations, Dealer


def generate_all(folder: Path) -> None:
    drawing: list[float] = []
    printing_at: list[float] = []
    deal = Dealer.deal

    def note(stage: str, *_: int) -> None:
        if stage.startswith("Printing"):
            printing_at.append(time.perf_counter())

    def timed_deal(dealer: Dealer, needs: Sequence[Accommodations]) -> list[Sheet]:
        start = time.perf_counter()
        sheets = deal(dealer, needs)
        if not printing_at:  # a guide deals a sheet of its own
            drawing.append(time.perf_counter() - start)
        return sheets

    with patch.object(Dealer, "deal", timed_deal):
        generate(folder, ["all"], Choices(), note)
    print(json.dumps([sum(drawing), time.perf_counter() - printing_at[0]]))


def main(students: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        handprop("init", "--roster", write_roster(folder / "roster.csv", students), folder=folder)
        run = measure([sys.executable, Path(__file__).resolve(), "--in", folder])
    drawing, printing = json.loads(run.output)
    figure = f"{drawing / printing:.2f} ({drawing:.1f} s against {printing:.1f} s)"
    report(f"Drawing and training the unit for {students} students, as a share of printing it", figure, "under 0.25")
    report(f"Memory of `generate all` for {students} students", f"{run.megabytes:.0f} MB", "within 1 GB")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--in"]:
        generate_all(Path(sys.argv[2]))
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 150)
