"""Every figure of speed and memory, as one table. Run it on a quiet machine.

    python benchmarks/run_all.py [--peers FOLDER]

FOLDER holds the scripts that time the peers: grade_notebooks.py (see grading.py) and print_latex.py (see printing.py).
"""

import argparse
import compileall
import subprocess
import sys
from pathlib import Path

from measure import report

HERE = Path(__file__).parent
PACKAGES = ("engine", "assignments", "templates", "generator", "grader", "classroom")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peers", type=Path, metavar="FOLDER")
    peers = parser.parse_args().peers
    benchmarks = {
        "grading": ("--peers", peers / "grade_notebooks.py") if peers else (),
        "printing": ("--latex", peers / "print_latex.py") if peers else (),
        **dict.fromkeys(("scaling", "drawing", "serving", "explorer", "scans"), ()),
    }
    for package in PACKAGES:  # as pip does when it installs
        compileall.compile_dir(HERE.parent / package, quiet=1)
    report("Work", "Measured", "Goal")
    report("---", "---", "---")
    failed = [
        name
        for name, options in benchmarks.items()
        if subprocess.run([sys.executable, HERE / f"{name}.py", *options]).returncode
    ]
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")


if __name__ == "__main__":
    main()
