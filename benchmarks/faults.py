"""Breaks commands on purpose, and counts how often the class came through whole.

    python benchmarks/faults.py [KILLS]

A fault is survived when the record opens, every mark given before it is there, every file that looks finished is,
no process is left, and running the command again gives what a run with no fault gives. Needs Linux or macOS.
"""

import ctypes
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psutil
from pypdf import PdfReader

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.classes import HANDPROP, Classroom

from handprop.classroom.record import has_record

ASSIGNMENT, NEXT_ASSIGNMENT = "talent-show", "birthday-book"
COMMANDS = ("init", "generate", "grade", "gradebook")
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


@dataclass
class Job:
    """A command, the class that it starts from, and what a run with no fault comes to."""

    arguments: list[str]
    start: Path | None
    before: dict
    after: dict
    seconds: float


class Bench:
    def __init__(self, folder: Path, students: int) -> None:
        self.folder = folder
        ids = [str(1000 + number) for number in range(students)]
        roster = "id,name,period\n" + "".join(f"{id},Student {id},{int(id) % 2 + 1}\n" for id in ids)
        room = Classroom.make(folder / "start", ASSIGNMENT, roster=roster)
        first, second, *_ = room.answers(ASSIGNMENT, ids[0])
        room.grade(ASSIGNMENT, room.notebook(ASSIGNMENT, ids[0], name="early.ipynb"))
        room.run("mark", ASSIGNMENT, ids[0], first, "0.5")
        for id in ids[2:]:
            # An answer that has to be worked out, so that there is a sandbox to leave behind.
            computed = {second: f"sum([{room.answers(ASSIGNMENT, id)[second]} for _ in range(1)])"}
            room.notebook(ASSIGNMENT, id, name=f"work/{id}.ipynb", wrong=[first], **computed)
        room.table(room.row(ASSIGNMENT, ids[1]), name="work/paper.csv")
        self.jobs = {
            "init": self._job(["init", "--roster", folder / "start" / "roster.csv"], None),
            "generate": self._job(["generate", NEXT_ASSIGNMENT], room.folder),
            "grade": self._job(["grade", ASSIGNMENT, room.inbox / "work"], room.folder),
            "gradebook": self._job(["gradebook"], room.folder),
        }

    def _job(self, arguments: list, start: Path | None) -> Job:
        job = Job([str(each) for each in arguments], start, {}, {}, 0)
        room = self._fresh(job)
        job.before = _state(room)
        began = time.perf_counter()
        assert _start(job, room).wait() == 0
        job.seconds, job.after = time.perf_counter() - began, _state(room)
        return job

    def _fresh(self, job: Job) -> Classroom:
        room = Classroom.at(self.folder / "trial")
        shutil.rmtree(room.folder, ignore_errors=True)
        if job.start:
            shutil.copytree(job.start, room.folder)
        return room

    def signalled(self, command: str, share: float, sign: signal.Signals) -> bool:
        """Send a signal this far through the command. False if it had finished by then."""
        job = self.jobs[command]
        room = self._fresh(job)
        process = _start(job, room)
        with suppress(subprocess.TimeoutExpired):
            process.wait(share * job.seconds)
        helpers = []
        if process.returncode is None:
            helpers = psutil.Process(process.pid).children(recursive=True)
            # A terminal sends Ctrl-C to the whole group. A kill reaches only the command, and its helpers must notice.
            (os.killpg if sign == signal.SIGINT else os.kill)(process.pid, sign)
        status = process.wait()
        _check_they_end(helpers)
        self._check(job, room, finished=status == 0)
        return status != 0

    def out_of_room(self, command: str, share: float) -> bool:
        """Let no file grow past this share of the largest that the command writes. False if that was enough."""
        job = self.jobs[command]
        room = self._fresh(job)
        most = int(share * (5000 if command == "gradebook" else 200_000))
        process = _start(job, room, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)), piped=True)
        return self._refused(job, room, process)

    def read_only(self, command: str) -> bool:
        job = self.jobs[command]
        room = self._fresh(job)
        room.folder.mkdir(exist_ok=True)
        modes = {path: path.stat().st_mode for path in (room.folder, *room.folder.rglob("*"))}
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        process = _start(job, room, _obey_permissions, piped=True)
        process.wait()
        for path, mode in modes.items():
            path.chmod(mode)
        return self._refused(job, room, process)

    def at_once(self, *commands: str) -> bool:
        jobs = [self.jobs[command] for command in commands]
        room = self._fresh(jobs[0])
        processes = [_start(job, room) for job in jobs]
        assert [process.wait() for process in processes] == [0] * len(jobs), "a command failed"
        _check_nothing_is_left(room)
        expected = jobs[0].before | {
            name: value for job in jobs for name, value in job.after.items() if value != job.before.get(name)
        }
        assert _state(room) == expected, "the class is not as it would be after one command and then the other"
        return True

    def _refused(self, job: Job, room: Classroom, process: subprocess.Popen) -> bool:
        errors = process.communicate()[1].decode()
        assert process.returncode in (0, 1) and "Traceback" not in errors, errors
        assert process.returncode == 0 or errors.splitlines()[-1].startswith("Error: "), errors
        self._check(job, room, finished=process.returncode == 0)
        return process.returncode != 0

    def _check(self, job: Job, room: Classroom, finished: bool) -> None:
        _check_nothing_is_left(room)
        state = _state(room)
        assert state == job.after or not finished, "the command ended well, but its work is not all there"
        for id, marks in job.before.get("marks", {}).items():
            assert state["marks"][id] == marks, "a mark from before the fault has changed"
        room.run(*job.arguments)
        assert _state(room) == job.after, "running it again did not finish the job"


def _start(job: Job, room: Classroom, before=None, piped: bool = False) -> subprocess.Popen:
    return subprocess.Popen(
        [*HANDPROP, *job.arguments, "--class", room.folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE if piped else subprocess.DEVNULL,
        start_new_session=True,
        preexec_fn=before,
        # Python would leave cut-off bytecode behind when it is out of room.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": str(room.inbox)},
    )


def _obey_permissions() -> None:
    """Root writes to read-only folders unless it gives up the right to."""
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE, 0, 0, 0) == 0


def _check_nothing_is_left(room: Classroom) -> None:
    """A command's processes are known by its temporary folder, which they inherit or work in."""

    def is_ours(process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            places = (process.environ().get("TMPDIR", ""), process.cwd(), *process.cmdline())
            return any(place.startswith(str(room.inbox)) for place in places)
        return False

    _check_they_end(list(filter(is_ours, psutil.process_iter())))


def _check_they_end(processes: list[psutil.Process]) -> None:
    def is_alive(process: psutil.Process) -> bool:
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    deadline = time.monotonic() + 20
    while (processes := list(filter(is_alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not processes, f"processes were left: {processes}"


def _state(room: Classroom) -> dict:
    """What a teacher can see. Every file that has its final name is read to its end."""
    state: dict = {}
    if has_record(room.folder):
        state["students"] = room.run("students").out
        with room.record() as record:
            assert record.value("PRAGMA integrity_check") == "ok"
            assert not record.run("PRAGMA foreign_key_check")
            state["tries"] = record.value("SELECT count(*) FROM tries")
        if (room.folder / ASSIGNMENT).exists():
            state["marks"] = room.run("marks", ASSIGNMENT, "--json").json["students"]
    for path in room.folder.rglob("[!.]*.*"):
        if read := _READERS.get(path.suffix):
            state[path.relative_to(room.folder).as_posix()] = read(path.read_bytes())
    return state


def _pages(content: bytes) -> int:
    assert content.rstrip().endswith(b"%%EOF")
    return len(PdfReader(BytesIO(content), strict=True).pages)


def _parts(content: bytes) -> list[str]:
    with ZipFile(BytesIO(content)) as workbook:
        assert workbook.testzip() is None
        return workbook.namelist()


_READERS = {".pdf": _pages, ".xlsx": _parts, ".json": json.loads, ".ipynb": json.loads, ".csv": bytes}


def main(kills: int) -> None:
    from measure import report

    chance, struck, survived = random.Random(7), Counter(), Counter()

    def attempt(fault: str, trial, *arguments) -> None:
        try:
            hit = trial(*arguments)
            survived[fault] += hit
        except AssertionError as failure:
            hit = True
            print(f"{fault}, {arguments}: {failure}", file=sys.stderr)
        struck[fault] += hit

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), students=6)
        plan = {"killed": (signal.SIGKILL, kills), "Ctrl-C": (signal.SIGINT, kills // 10)}
        for fault, (sign, wanted) in plan.items():
            while struck[fault] < wanted:
                # The start of a command is Python's own start-up, when nothing is open.
                attempt(fault, bench.signalled, chance.choice(COMMANDS), chance.uniform(0.3, 1), sign)
        for command in COMMANDS:
            attempt("a read-only folder", bench.read_only, command)
            for _ in range(max(kills // 50, 1)):
                attempt("no room to write", bench.out_of_room, command, chance.random())
        for pair in (("init",) * 2, ("generate",) * 2, ("grade",) * 2, ("grade", "generate")):
            attempt("two commands at once", bench.at_once, *pair)
    for fault, count in struck.items():
        report(f"Faults: {fault}", f"{survived[fault]} of {count} survived", "all")
    sys.exit(survived != struck)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
