"""Timing whole commands, with the memory of all their processes together."""

import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

HANDPROP = (sys.executable, "-m", "handprop.classroom.cli")
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the most held at once, with shared pages counted once
    output: str


def measure(command: Sequence[str | Path], folder: Path | None = None) -> Run:
    """Run a command from a cold start. It must succeed."""
    samples, ended = [0], threading.Event()
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def watch() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            samples.append(_bytes_held(process.pid))

    watcher = threading.Thread(target=watch)
    watcher.start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    ended.set()
    watcher.join()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors[-2000:]}")
    return Run(seconds, max(samples) / 10**6, output)


def handprop(*arguments: str | Path, folder: Path | None = None) -> Run:
    return measure([*HANDPROP, *arguments], folder)


def write_roster(path: Path, students: int, period_size: int = 30) -> Path:
    rows = (f"{100000 + at},Student {at + 1},{at // period_size + 1}" for at in range(students))
    path.write_text("\n".join(("id,name,period", *rows)), encoding="utf-8")
    return path


def report(work: str, figure: str, goal: str = "") -> None:
    """One row of the table that `run_all.py` gathers."""
    print(f"| {work} | {figure} | {goal} |", flush=True)


def _bytes_held(pid: int) -> int:
    held = 0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        for each in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                memory = each.memory_full_info()
                held += getattr(memory, "pss", memory.rss)
    return held
