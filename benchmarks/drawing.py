"""Drawing and training the whole unit, against printing it, and the memory that `generate all` takes.

    python benchmarks/drawing.py [STUDENTS]

Both come from one cold run of what `handprop generate all` calls, split at the moment that printing starts. Drawing
includes loading the unit's files and storing the sheets. Printing is every file: worksheets, keys, solutions, guides
and notebooks.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from measure import handprop, measure, report, write_roster

from handprop.classroom.issuing import Choices, generate


def generate_all(folder: Path) -> None:
    printing_at: list[float] = []

    def note(stage: str, *_: int) -> None:
        if stage.startswith("Printing"):
            printing_at.append(time.perf_counter())

    start = time.perf_counter()
    generate(folder, ["all"], Choices(), note)
    print(json.dumps([printing_at[0] - start, time.perf_counter() - printing_at[0]]))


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
