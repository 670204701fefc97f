"""How long `handprop grade` takes on a class's notebooks, from a cold start, and the peers on work of the same size.

The work is `day2`: first only its numbers, then also its three functions and a cell that trains XOR for 5,000 epochs.
Student k gets k % 4 numbers wrong, and every score is checked. `--peers SCRIPT` names a script that is run as
`SCRIPT nbgrader|otter --students N [--numbers-only]` and prints that grader's seconds.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measure import Run, handprop, report, write_roster

from handprop.assignments.exercises.solutions import solved

PEERS = ("nbgrader", "otter")
TRAINING = """\
X, y = np.array([[0., 0], [0, 1], [1, 0], [1, 1]]), np.array([[0.], [1], [1], [0]])
rng = np.random.default_rng(0)
w1, b1, w2, b2 = rng.normal(size=(8, 2)), np.zeros(8), rng.normal(size=(1, 8)), np.zeros(1)
for epoch in range(5000):
    h, o = forward(X, w1, b1, w2, b2)
    e = (o - y) / len(X)
    d = (e @ w2) * (h > 0)
    w1, b1, w2, b2 = w1 - 0.05 * d.T @ X, b1 - 0.05 * d.sum(0), w2 - 0.05 * e.T @ h, b2 - 0.05 * e.sum(0)
learned = np.allclose(forward(X, w1, b1, w2, b2)[1], y, atol=0.1)"""


def hand_in(room: Path, inbox: Path, with_code: bool) -> dict[str, set[str]]:
    """Writes each student's notebook, and returns the questions that each has wrong."""
    inbox.mkdir()
    wrong = {}
    for at, (student, key) in enumerate(json.loads((room / "day2/teacher/key.json").read_bytes()).items()):
        typed = {name: f'"{text}"' if text.isalpha() else text for name, text in key["answers"].items()}
        *numbers, last = (name for name, text in key["answers"].items() if not text.isalpha())
        wrong[student] = set(numbers[: at % 4])
        typed |= dict.fromkeys(wrong[student], "-777.7")
        book = json.loads((room / f"day2/notebooks/{student}.ipynb").read_bytes())
        for cell in book["cells"]:
            source = "".join(cell["source"])
            for name, text in typed.items():
                source = re.sub(rf"(?m)^{name} = \.\.\.", f"{name} = {text}", source)
            cell["source"] = solved(source) if with_code else source
        if with_code:
            # One answer rests on the training, so that it cannot be skipped.
            source = f"{TRAINING}\n{last} = {typed[last]} if learned else None"
            book["cells"].append({"cell_type": "code", "metadata": {}, "source": source})
        (inbox / f"{student}.ipynb").write_text(json.dumps(book), encoding="utf-8")
    return wrong


def time_grading(room: Path, inbox: Path, wrong: dict[str, set[str]], sandbox: str, repeats: int) -> Run:
    """The middle run of several, each on a class that has graded nothing."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            fresh = shutil.copytree(room, Path(folder, "class"))
            runs.append(handprop("grade", "day2", inbox, "--json", "--sandbox", sandbox, "--class", fresh))
        students = json.loads(runs[-1].output)["students"]
        for student, names in wrong.items():
            statuses = {name: mark["status"] for name, mark in students[student]["questions"].items()}
            unearned = {name for name, status in statuses.items() if status != "right"}
            left_blank = {name for name in unearned if statuses[name] == "blank"}
            is_code_missed = inbox.name == "code" and any(name.startswith("code_") for name in unearned)
            if unearned - left_blank != names or is_code_missed:
                raise SystemExit(f"Unexpected marks for {student}: {statuses}")
    return Run(median(run.seconds for run in runs), max(run.megabytes for run in runs), "")


def time_peers(script: Path | None, students: int, *options: str) -> dict[str, float]:
    commands = {peer: [sys.executable, str(script), peer, "--students", str(students), *options] for peer in PEERS}
    return {peer: float(subprocess.check_output(command)) for peer, command in commands.items() if script}


def figure(run: Run, peers: dict[str, float]) -> str:
    ours = f"{run.seconds:.2f} s in {run.megabytes:.0f} MB"
    theirs = ", ".join(f"{peer} {seconds:.1f} s" for peer, seconds in peers.items())
    return f"{min(peers.values()) / run.seconds:.1f}× the faster peer: {ours}; {theirs}" if peers else ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--peers", type=Path, metavar="SCRIPT")
    options = parser.parse_args()
    students, native = options.students, "native" if sys.platform == "linux" else "wasm"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        room = folder / "class"
        handprop("init", "--roster", write_roster(folder / "roster.csv", students), "--class", room)
        handprop("generate", "day2", "--class", room)
        # The portable sandbox's one download is not timed, as installing a peer is not.
        handprop("doctor", "--sandbox", "wasm")

        wrong = hand_in(room, folder / "numbers", with_code=False)
        run = time_grading(room, folder / "numbers", wrong, native, repeats=3)
        peers = time_peers(options.peers, students, "--numbers-only")
        report(f"Grade {students} notebooks of numbers", figure(run, peers), "20×")

        wrong = hand_in(room, folder / "code", with_code=True)
        peers = time_peers(options.peers, students)
        run = time_grading(room, folder / "code", wrong, native, repeats=3)
        report("The same with three functions and a 5,000-epoch training cell", figure(run, peers), "8×")
        run = time_grading(room, folder / "code", wrong, "wasm", repeats=1)
        report("That again in the portable (wasm) sandbox", figure(run, peers), "1×, within 2,000 MB")


if __name__ == "__main__":
    main()
