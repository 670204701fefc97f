"""How long the explorer takes to answer a student's press, over HTTP, in a class that has the whole unit issued.

    python benchmarks/explorer.py [--students 150]

Every step of every view of all the predictors is pressed once, from a cold start and with an assignment open. So is
the start of each view of the largest network that a teacher's file may have.
"""

import argparse
import json
import sys
import tempfile
import time
from collections import defaultdict
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from typing import Any

sys.path += [str(Path(__file__).parent), str(Path(__file__).parents[1] / "tests")]
from measure import report, write_roster
from support.browser import serving
from support.exploring import class_with

from handprop.assignments.catalog import UNIT, Catalog
from handprop.assignments.schema import MAX_NODES

GOAL = "under 50 ms"
_LARGEST_LAYERS = 5
_PRESSES_OF_THE_LARGEST = 40


class Student:
    """One connection, which notes how long each kind of press takes."""

    def __init__(self, served: Any) -> None:
        client, cookie = served.student("100000"), served.app.config["SESSION_COOKIE_NAME"]
        self.headers = {
            "Cookie": f"{cookie}={client.get_cookie(cookie).value}",
            "X-CSRFToken": client.environ_base["HTTP_X_CSRFTOKEN"],
            "Content-Type": "application/json",
        }
        self.connection = HTTPConnection("127.0.0.1", served.site.port)
        self.milliseconds: dict[str, list[float]] = defaultdict(list)
        self.predictor = ""
        self.screen: dict[str, Any] = {}

    def press(self, kind: str, action: str, name: str = "", text: str = "") -> dict[str, Any]:
        body = json.dumps({"action": action, "name": name, "text": text, "state": self.screen.get("state", "")})
        start = time.perf_counter()
        self.connection.request("POST", f"/explore/{self.predictor}", body, self.headers)
        reply = self.connection.getresponse()
        content = reply.read()
        self.milliseconds[kind].append(1000 * (time.perf_counter() - start))
        if reply.status != 200:
            raise SystemExit(f"{self.predictor}: {action} gave {reply.status}: {content[:500]!r}")
        self.screen = json.loads(content)
        return self.screen

    def explore(self, predictor: str, prefix: str = "", most: int = sys.maxsize) -> None:
        self.predictor, self.screen = predictor, {}
        self.press(f"{prefix}first opening of a predictor", "look")
        for view in ("forward", "back", "update"):
            self.press(f"{prefix}change of view", "view", view)
            self.press(f"{prefix}wrong guess", "next", text="987654")
            for _ in range(most):
                if self.press(f"{prefix}step", "next")["onward"] not in ("Next", "Reveal"):
                    break
        while self.press(f"{prefix}frame of swift mode", "train")["isTraining"]:
            pass


def largest_predictor() -> str:
    def nodes(column: int) -> str:
        return json.dumps([f"n{column}x{at}" for at in range(MAX_NODES)])

    layers = (
        f'[[layers]]\nnodes = {nodes(column)}\nweights = "-0.3 to 0.4 by 0.1"\nbiases = 0.5\n'
        for column in range(1, _LARGEST_LAYERS + 1)
    )
    lab = (
        '[lab]\nkind = "training"\nrate = 0.001\nepochs = 30\n'
        f"data = {[[(row * at) % 3 for at in range(2 * MAX_NODES)] for row in range(1, 9)]}\n"
        '[[lab.questions]]\nname = "end"\nprompt = "What is the last miss?"\nformula = "train_end"\n'
    )
    return f'title = "Largest"\nstory = "As large as can be."\ninputs = {nodes(0)}\n{"".join(layers)}{lab}'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=150)
    count = parser.parse_args().students
    with tempfile.TemporaryDirectory() as folder:
        roster = write_roster(Path(folder) / "students.csv", count).read_text(encoding="utf-8")
        room = class_with(Path(folder), *UNIT, roster=roster)
        (room.folder / "largest.toml").write_text(largest_predictor(), encoding="utf-8")
        with serving(room) as served:
            served.set_open("day2")
            student = Student(served)
            for predictor in Catalog().predictor_names:
                student.explore(predictor)
            student.explore("largest", f"{_LARGEST_LAYERS} layers of {MAX_NODES}, ", _PRESSES_OF_THE_LARGEST)
    for kind, times in student.milliseconds.items():
        usual = f"median {median(times):.0f} ms, " if len(times) > 1 else ""
        nearly_all = f"95th percentile {quantiles(times, n=20)[-1]:.0f} ms, " if len(times) >= 40 else ""
        figure = f"{usual}{nearly_all}slowest of {len(times):,} {max(times):.0f} ms"
        report(f"Explorer, {count} students: {kind}", figure, GOAL if kind.endswith("step") else "")


if __name__ == "__main__":
    main()
