"""Sharing jobs between this process and helpers, one for each spare core.

A helper is a fresh interpreter, the same on every system: forking is unsafe under Pango and the web app's threads,
and multiprocessing's spawn would run the caller's script again. A helper writes no file, and ends when its pipe closes.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

from .jobs import Job, Made, Workshop

# Each process takes about 150 MB.
_MOST_HELPERS = 3
# A helper takes about as long to start as this many copies take to make.
_COPIES_FOR_A_HELPER = 24
# A larger job stays here, as sending it would hold its sheets in memory twice.
_MOST_COPIES_SENT = 400


def _spare_cores() -> int:
    usable: Callable[[int], set[int]] | None = getattr(os, "sched_getaffinity", None)
    return (len(usable(0)) if usable else os.cpu_count() or 1) - 1


class _Helper(Thread):
    """Takes jobs from the far end of the queue. One that it fails at goes back, for the caller to meet the fault."""

    def __init__(self, workshop: Workshop, waiting: deque[Job], done: SimpleQueue[tuple[Job, Made | None]]) -> None:
        super().__init__(daemon=True)
        self.settings, self.waiting, self.done = (workshop.paper, workshop.class_dir), waiting, done
        command = [sys.executable, "-P", "-m", __name__]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def run(self) -> None:
        job = None
        try:
            self._ask(self.settings)
            while True:
                job = self.waiting.pop()
                self.done.put((job, self._ask(job)))
                job = None
        except (IndexError, OSError, EOFError, ValueError, pickle.UnpicklingError):
            pass
        finally:
            if job is not None:
                self.done.put((job, None))

    def _ask(self, request: object) -> Made | None:
        assert self.process.stdin
        assert self.process.stdout
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        made: Made | None = pickle.load(self.process.stdout)
        return made

    def stop(self) -> None:
        self.process.kill()
        self.join()
        with suppress(OSError), self.process:
            pass


def make_all(jobs: Sequence[Job], workshop: Workshop) -> Generator[tuple[Job, Made], None, None]:
    """In the order in which they finish. Put like jobs together: each process lays out the pages that it meets."""
    kept = [job for job in jobs if len(job.copies) > _MOST_COPIES_SENT]
    waiting = deque(job for job in jobs if len(job.copies) <= _MOST_COPIES_SENT)
    shared = len(waiting)
    done: SimpleQueue[tuple[Job, Made | None]] = SimpleQueue()
    work = sum(len(job.copies) for job in jobs if job.kind in ("worksheets", "solutions", "notebook"))
    work += sum(len(job.parts) for job in jobs)
    helpers: list[_Helper] = []
    try:
        for _ in range(min(_spare_cores(), _MOST_HELPERS, work // _COPIES_FOR_A_HELPER) if sys.executable else 0):
            with suppress(OSError):
                helpers.append(_Helper(workshop, waiting, done))
                helpers[-1].start()
        yield from ((job, workshop.make(job)) for job in kept)
        for _ in range(shared):
            try:
                job, made = (waiting.popleft(), None) if done.empty() else done.get()
            except IndexError:
                job, made = done.get()
            yield job, made or workshop.make(job)
    finally:
        waiting.clear()
        for helper in helpers:
            helper.stop()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    workshop, made = Workshop(*pickle.load(requests)), None
    with suppress(EOFError, OSError):
        while True:
            pickle.dump(made, replies)
            replies.flush()
            made = workshop.make(pickle.load(requests))


if __name__ == "__main__":
    _serve()
