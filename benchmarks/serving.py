"""A class hands in at the same moment through `handprop serve`, against `handprop grade` on the same notebooks.

The notebooks are those of grading.py. Each student signs in and downloads theirs, which starts the app's marking
process but not its sandbox. After a pause all send their notebooks at once, and each does what a browser does: loads
the receipt, asks for progress at the page's own pace, and loads the marks. The teacher's live page is fetched every
second. The time runs from the first byte sent to the last page of marks, and those marks must be the command line's.
The students' threads share the cores with the app.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from threading import Barrier
from urllib.parse import urlencode, urlsplit

from grading import hand_in
from measure import HANDPROP, handprop, report, write_roster

from handprop.classroom.record import open_record
from handprop.classroom.record.access_codes import access_codes

PAUSE_SECONDS = 2
FORM = "application/x-www-form-urlencoded"


class Browser:
    def __init__(self, address: str) -> None:
        self.connection, self.cookie, self.token = HTTPConnection(address), "", ""
        self.seconds: list[float] = []

    def ask(self, path: str, body: bytes | None = None, kind: str = FORM) -> str:
        headers = {"Cookie": self.cookie, "X-CSRFToken": self.token, "Content-Type": kind}
        start = time.perf_counter()
        self.connection.request("GET" if body is None else "POST", path, body, headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        self.seconds.append(time.perf_counter() - start)
        if response.status >= 400:
            raise SystemExit(f"{path} answered {response.status}:\n{text[-1000:]}")
        self.cookie = response.headers.get("Set-Cookie", self.cookie).partition(";")[0]
        if token := re.search(r'name="csrf-token" content="([^"]+)"', text):
            self.token = token[1]
        return text


class Student(Browser):
    def __init__(self, address: str, access_code: str, sheet_code: str, notebook: Path) -> None:
        super().__init__(address)
        self.page, self.notebook = f"/work/{sheet_code}", notebook.read_bytes()
        self.ask("/")
        self.ask("/", urlencode({"code": access_code}).encode())
        self.ask(self.page)
        self.ask(f"{self.page}/notebook")
        self.seconds.clear()

    def hand_in(self, together: Barrier) -> str:
        """Returns the page with their marks."""
        head = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="mine.ipynb"\r\n\r\n'
        together.wait()
        self.ask(f"{self.page}/notebook", head + self.notebook + b"\r\n--edge--", "multipart/form-data; boundary=edge")
        page, wait = self.ask(self.page), 0.5
        while "data-watch" in page:
            time.sleep(wait)
            wait = min(wait * 1.2, 2)
            if json.loads(self.ask(f"{self.page}/progress"))["finished"]:
                page = self.ask(self.page)
        return page


@contextmanager
def serving(room: Path) -> Iterator[tuple[str, Browser]]:
    """The app's address, and the teacher."""
    command = [*HANDPROP, "serve", "--share", "--port", "0", "--no-browser", "--class", str(room)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as serve:
        assert serve.stdout
        try:
            link = urlsplit(next(found[0] for line in serve.stdout if (found := re.search(r"http://\S+", line))))
            teacher = Browser(link.netloc)
            teacher.ask(f"{link.path}?{link.query}")
            teacher.ask("/handouts/day2/online")
            teacher.ask("/handouts/day2/open", b"state=open")
            teacher.seconds.clear()
            yield link.netloc, teacher
        finally:
            serve.terminate()


def rush(room: Path, inbox: Path, expected: dict[str, dict[str, object]]) -> tuple[float, list[float], list[float]]:
    """Seconds until all have their marks, then those of each page and of each upload."""
    with open_record(room) as record:
        codes = access_codes(record)
    key = json.loads((room / "day2/teacher/key.json").read_bytes())
    with serving(room) as (address, teacher), ThreadPoolExecutor(len(key)) as threads:
        students = {id: Student(address, codes[id], key[id]["code"], inbox / f"{id}.ipynb") for id in key}
        time.sleep(PAUSE_SECONDS)
        together, ended = Barrier(len(students) + 1), []
        pages = {id: threads.submit(student.hand_in, together) for id, student in students.items()}
        for page in pages.values():
            page.add_done_callback(lambda _: ended.append(time.perf_counter()))
        together.wait()
        start = time.perf_counter()
        while len(ended) < len(students):
            time.sleep(1)
            teacher.ask("/handouts/day2/live")
    for id, page in pages.items():
        if f"{expected[id]['score']} of {expected[id]['max']} points" not in page.result():
            raise SystemExit(f"Student {id} was not shown the command line's score.")
    if json.loads(handprop("marks", "day2", "--json", "--class", room).output)["students"] != expected:
        raise SystemExit("The app's marks are not the command line's.")
    page_seconds = [seconds for student in students.values() for seconds in student.seconds[1:]] + teacher.seconds
    return max(ended) - start, page_seconds, [student.seconds[0] for student in students.values()]


def slow(seconds: list[float]) -> str:
    return f"{1000 * quantiles(seconds, n=20, method='inclusive')[-1]:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=35)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        room = folder / "class"
        handprop("init", "--roster", write_roster(folder / "roster.csv", options.students, 35), "--class", room)
        handprop("generate", "day2", "--class", room)
        for name, with_code in (("numbers", False), ("code and training", True)):
            inbox = folder / name
            hand_in(room, inbox, with_code)
            commands, apps, pages, uploads = [], [], [], []
            for repeat in range(options.repeats):
                by_command, by_app = (shutil.copytree(room, folder / f"{name} {repeat}{way}") for way in "ab")
                graded = handprop("grade", "day2", inbox, "--json", "--class", by_command)
                seconds, page_seconds, upload_seconds = rush(by_app, inbox, json.loads(graded.output)["students"])
                commands.append(graded.seconds)
                apps.append(seconds)
                pages += page_seconds
                uploads += upload_seconds
            work, app, command = f"{options.students} hand in at once ({name})", median(apps), median(commands)
            report(
                f"{work}: until all have marks",
                f"{app / command:.2f}× the command line ({app:.1f} s against {command:.1f} s), none lost",
                "under 2×",
            )
            report(f"{work}: pages, 95th percentile", f"{slow(pages)} (uploads: {slow(uploads)})", "200 ms")


if __name__ == "__main__":
    main()
