"""Breaks commands on purpose, and counts how often the class came through whole.

    python benchmarks/faults.py [KILLS] [--small-disk DIR] [--only COMMAND...]

A fault is survived when the record opens, all that was acknowledged is there, every file that looks finished is,
no process is left, and running the command again gives what a run with no fault gives. Needs Linux or macOS.
DIR is an empty folder on a disk of a few megabytes, which is then really filled.
"""

import argparse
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
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import psutil
from pypdf import PdfReader
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.classes import HANDPROP, Classroom
from support.lesson import SERVE, HandIn, Lesson

from handprop.classroom.record import has_record
from handprop.classroom.record.access_codes import access_codes
from handprop.classroom.record.openings import Opening, store_opening

ASSIGNMENT, NEXT_ASSIGNMENT = "talent-show", "birthday-book"
KILLED = ("init", "generate", "grade", "serve")
COMMANDS = (*KILLED, "gradebook")
_PR_CAPBSET_DROP, _CAP_DAC_OVERRIDE = 24, 1


@dataclass
class Job:
    """A command, the class that it starts from, and what a run with no fault comes to."""

    command: list
    start: Path | None
    hand_ins: list[HandIn] = field(default_factory=list)
    before: dict = field(default_factory=dict)
    after: dict = field(default_factory=dict)
    seconds: float = 0
    growth: int = 0  # in bytes


class Running:
    def __init__(self, job: Job, room: Classroom, before=None) -> None:
        def prepare() -> None:
            signal.signal(
                signal.SIGINT, signal.SIG_DFL
            )  # a shell's background job ignores it, and so would its children
            if before:
                before()

        self.process = subprocess.Popen(
            [*job.command, "--class", room.folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE if job.hand_ins else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            preexec_fn=prepare,
            # Python would leave cut-off bytecode behind when it is out of room.
            env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "TMPDIR": str(room.inbox)},
        )
        self.lesson = Lesson(self.process, job.hand_ins) if job.hand_ins else None
        self.errors = ""

    def finishes(self) -> bool:
        """Wait for its end, and say whether it did its whole job."""
        with self.process:
            self.errors = self.process.stderr.read().decode()
            if self.lesson:
                self.lesson.join()
        return self.lesson.finished if self.lesson else self.process.returncode == 0


class Bench:
    def __init__(self, folder: Path, students: int, disk: Path | None = None) -> None:
        self.folder, self.disk = folder, disk
        self.writes_cut = 0  # kills that left a journal or an unfinished file behind
        ids = [str(1000 + number) for number in range(students)]
        roster = "id,name,period\n" + "".join(f"{id},Student {id},{int(id) % 2 + 1}\n" for id in ids)
        room = Classroom.make(folder / "start", ASSIGNMENT, roster=roster)
        early, on_paper, typing, uploading, *others = ids
        first, second, *_ = room.answers(ASSIGNMENT, early)
        room.grade(ASSIGNMENT, room.notebook(ASSIGNMENT, early, name="early.ipynb"))
        room.run("mark", ASSIGNMENT, early, first, "0.5")

        def notebook(id: str, name: str) -> Path:
            # An answer that has to be worked out, so that there is a sandbox to leave behind.
            computed = {second: f"sum([{room.answers(ASSIGNMENT, id)[second]} for _ in range(1)])"}
            return room.notebook(ASSIGNMENT, id, name=name, wrong=[first], **computed)

        for id in others:
            notebook(id, f"work/{id}.ipynb")
        room.table(room.row(ASSIGNMENT, on_paper), name="work/paper.csv")
        with room.record() as record:
            store_opening(record, ASSIGNMENT, Opening(True, "withheld"))
            private, key = access_codes(record), room.key(ASSIGNMENT)
        upload = {"file": FileStorage(BytesIO(notebook(uploading, "mine.ipynb").read_bytes()), "mine.ipynb")}
        typed = {f"q:{name}": text for name, text in room.answers(ASSIGNMENT, typing).items()}
        hand_ins = [
            HandIn(private[id], key[id]["code"], way, encode_multipart(form))
            for id, way, form in ((uploading, "notebook", upload), (typing, "sheet", typed))
        ]
        self._jobs = {
            "init": Job([*HANDPROP, "init", "--roster", folder / "start" / "roster.csv"], None),
            "generate": Job([*HANDPROP, "generate", NEXT_ASSIGNMENT], room.folder),
            "grade": Job([*HANDPROP, "grade", ASSIGNMENT, room.inbox / "work"], room.folder),
            "gradebook": Job([*HANDPROP, "gradebook"], room.folder),
            "serve": Job([*SERVE], room.folder, hand_ins),
        }

    def job(self, command: str) -> Job:
        job = self._jobs[command]
        if not job.after:
            room = self._fresh(job)
            job.before, size, began = _state(room), _size(room), time.perf_counter()
            running = Running(job, room)
            assert running.finishes(), (running.errors, running.lesson and running.lesson.refusals)
            job.seconds, job.after, job.growth = time.perf_counter() - began, _state(room), _size(room) - size
        return job

    def _fresh(self, job: Job) -> Classroom:
        room = Classroom.at(self.folder / "trial")
        room = Classroom(self.disk / "class", room.inbox) if self.disk else room
        shutil.rmtree(room.folder, ignore_errors=True)
        if job.start:
            shutil.copytree(job.start, room.folder)
        return room

    def signalled(self, command: str, share: float, sign: signal.Signals, mid_write: bool = False) -> bool:
        """Send a signal this far through the command, or at its next write. False if it had finished by then."""
        job = self.job(command)
        room = self._fresh(job)
        running = Running(job, room)
        process, helpers, began = running.process, [], time.perf_counter()
        with suppress(subprocess.TimeoutExpired):
            process.wait(share * job.seconds)
        with suppress(psutil.Error, ProcessLookupError):
            helpers = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
            while mid_write and process.poll() is None and not _is_being_written(room):
                time.sleep(0.0005)
            if process.poll() is None:
                # A terminal sends Ctrl-C to the whole group. A kill reaches only the command, and helpers must notice.
                (os.killpg if sign == signal.SIGINT else os.kill)(process.pid, sign)
        process.wait()
        seconds = time.perf_counter() - began
        _check_they_end(helpers)
        _check_nothing_is_left(room)
        finished = running.finishes()
        # The machine's load changes, so keep feeling for where the command ends.
        job.seconds = seconds if finished else job.seconds * 1.03
        self.writes_cut += sign == signal.SIGKILL and _is_being_written(room)
        self._check(job, room, running, finished)
        return not finished

    def out_of_room(self, command: str, share: float) -> bool:
        """Leave room for this share of what the command writes. False if that was enough."""
        job = self.job(command)
        room = self._fresh(job)
        if self.disk is None:
            most = int(share * (5000 if command == "gradebook" else 200_000))
            running = Running(job, room, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)))
            return self._refused(job, room, running, running.finishes())
        ballast = self.disk / "ballast"
        ballast.write_bytes(bytes(max(shutil.disk_usage(self.disk).free - int(share * 2 * job.growth), 0)))
        running = Running(job, room)
        with suppress(subprocess.TimeoutExpired):
            running.process.wait(2 * job.seconds if job.hand_ins else None)  # the app waits for room to mark in
        ballast.unlink()
        return self._refused(job, room, running, running.finishes())

    def read_only(self, command: str) -> bool:
        job = self.job(command)
        room = self._fresh(job)
        room.folder.mkdir(exist_ok=True)
        modes = {path: path.stat().st_mode for path in (room.folder, *room.folder.rglob("*"))}
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        running = Running(job, room, _obey_permissions)
        finished = running.finishes()
        for path, mode in modes.items():
            path.chmod(mode)
        return self._refused(job, room, running, finished)

    def at_once(self, *commands: str) -> bool:
        jobs = [self.job(command) for command in commands]
        room = self._fresh(jobs[0])
        for running in [Running(job, room) for job in jobs]:
            assert running.finishes(), running.errors
        _check_nothing_is_left(room)
        expected = jobs[0].before | {
            name: value for job in jobs for name, value in job.after.items() if value != job.before.get(name)
        }
        assert _state(room) == expected, "the class is not as it would be after one command and then the other"
        return True

    def _refused(self, job: Job, room: Classroom, running: Running, finished: bool) -> bool:
        errors = running.errors
        assert running.process.returncode in (0, 1) and "Traceback" not in errors, errors
        assert finished or job.hand_ins or errors.splitlines()[-1].startswith("Error: "), errors
        _check_nothing_is_left(room)
        self._check(job, room, running, finished)
        return not finished

    def _check(self, job: Job, room: Classroom, running: Running, finished: bool) -> None:
        state = _state(room)
        assert state == job.after or not finished, "the command ended well, but its work is not all there"
        for name, value in job.before.items():
            assert state[name] == value or job.after[name] != value, f"{name} has changed"
        if running.lesson:
            for code in running.lesson.acknowledged:
                assert ("receipts", code) in state, "work that was acknowledged is not there"
            again = Running(job, room)
            assert again.finishes(), again.errors
        else:
            room.run(*job.command[len(HANDPROP) :])
        assert _state(room) == job.after, "running it again did not finish the job"


def _size(room: Classroom) -> int:
    return sum(path.stat().st_size for path in room.folder.rglob("*"))


def _is_being_written(room: Classroom) -> bool:
    return any(name.endswith(("-journal", ".part")) for _, _, names in os.walk(room.folder) for name in names)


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
            for table in ("tries", "receipts"):
                state |= {
                    (table, code): count for code, count in record.run(f"SELECT code, count(*) FROM {table} GROUP BY 1")
                }
        if (room.folder / ASSIGNMENT).exists():
            marked = room.run("marks", ASSIGNMENT, "--json").json["students"]
            state |= {("marks", id): marks for id, marks in marked.items()}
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


def main(kills: int, disk: Path | None, only: list[str]) -> None:
    from measure import report

    chance, failures = random.Random(7), []

    def attempts(fault: str, wanted: int, trial: Callable[[], bool]) -> None:
        """A trial in which the command finished all the same is not counted."""
        struck, failed_before = 0, len(failures)
        while struck < max(wanted, 1):
            try:
                struck += trial()
            except AssertionError as failure:
                struck += 1
                failures.append(failure)
                print(f"{fault}: {failure}", file=sys.stderr)
        report(f"Faults: {fault}", f"{struck - len(failures) + failed_before} of {struck} survived", "all")

    def signalled(command: str, sign: signal.Signals) -> bool:
        # The start of a command is Python's own start-up, when nothing is open.
        return bench.signalled(command, chance.uniform(0.2, 1), sign, mid_write=chance.random() < 0.5)

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), students=8, disk=disk)
        for command in only:
            each = kills // len(KILLED)
            attempts(f"`{command}` in a read-only folder", 1, partial(bench.read_only, command))
            if disk or command != "serve":  # a limit on its files cannot be lifted while it waits
                fault = f"`{command}` with {'a full disk' if disk else 'a limit on file size'}"
                attempts(fault, each // 10, lambda command=command: bench.out_of_room(command, chance.random()))
            together = ("grade", "generate", "serve") if command == "serve" else (command, command)
            attempts(f"{', '.join(f'`{name}`' for name in together)} at once", 1, partial(bench.at_once, *together))
            if command in KILLED:
                attempts(f"`{command}` and Ctrl-C", each // 10, partial(signalled, command, signal.SIGINT))
                attempts(f"`{command}` killed", each, partial(signalled, command, signal.SIGKILL))
    report("Faults: kills that cut a write short", str(bench.writes_cut))
    sys.exit(bool(failures))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kills", type=int, nargs="?", default=20)
    parser.add_argument("--small-disk", type=Path, metavar="DIR")
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=COMMANDS)
    given = parser.parse_args()
    main(given.kills, given.small_disk, given.only)
