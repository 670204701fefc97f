"""Talks to one guest, trusts nothing that it says, and kills it when it passes a limit."""

import json
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import psutil
from pydantic import JsonValue

from ..answers import Outcome
from .contract import Guest, Host, Limits, Unavailable

_LONGEST_REPLY = 2**20
_DEEPEST_VALUE = 20
_POLL_SECONDS = 0.05
_SECONDS_TO_START = 120


class Stopped(Exception):
    """The guest is gone. The text says what the code did, as in "used too much memory"."""


def read_reply(line: bytes) -> Outcome:
    """Raises Stopped unless the line is a whole reply that can be stored and compared."""
    with suppress(ValueError):
        outcome = Outcome.model_validate_json(line)
        if line.endswith(b"\n") and _is_tame(outcome.value, _DEEPEST_VALUE):
            return outcome
    raise Stopped("stopped Python")


def _is_tame(value: JsonValue, depth: int) -> bool:
    if isinstance(value, list | dict):
        members = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_tame(member, depth - 1) for member in members)
    return not isinstance(value, int | float) or abs(value) <= sys.float_info.max


class Session:
    def __init__(self, guest: Guest, limits: Limits) -> None:
        self._guest, self._limits = guest, limits
        self._process = psutil.Process(guest.process_id)
        self._cell: tuple[float, float, float] | None = None
        self._deadline = time.monotonic() + _SECONDS_TO_START
        self._verdict = ""

    def start_cell(self, deadline: float, share: float = 1) -> None:
        """Requests from now on have, together, this share of a cell's time. None may pass the deadline."""
        self._deadline = deadline
        with suppress(psutil.Error):
            self._cell = (self._cpu_seconds(), time.monotonic(), share)

    def ask(self, request: Mapping[str, JsonValue]) -> Outcome:
        with suppress(OSError):
            self._guest.requests.write(json.dumps(request).encode() + b"\n")
            self._guest.requests.flush()
        outcome = self.listen()
        if outcome.error and outcome.error.startswith("MemoryError"):
            # What it has taken so far would starve the cells after it.
            raise Stopped("used too much memory")
        return outcome

    def listen(self) -> Outcome:
        try:
            return read_reply(self._guest.replies.readline(_LONGEST_REPLY))
        except (OSError, Stopped):
            raise Stopped(self._verdict or "stopped Python") from None

    def watch(self, finished: threading.Event) -> None:
        with suppress(psutil.Error):
            while not finished.wait(_POLL_SECONDS):
                if verdict := self._limit_passed():
                    self._verdict = verdict
                    self._process.kill()
                    return

    def _limit_passed(self) -> str | None:
        if time.monotonic() > self._deadline:
            return f"passed the notebook's limit of {self._limits.notebook_seconds:g} s"
        if self._cell is None:
            return None
        cpu_at_start, started, share = self._cell
        working = self._cpu_seconds() - cpu_at_start
        if working > self._limits.cell_cpu_seconds * share:
            return f"did not finish in {self._limits.cell_cpu_seconds * share:g} s"
        if time.monotonic() - started - working > self._limits.cell_waiting_seconds * share:
            return f"waited for over {self._limits.cell_waiting_seconds * share:g} s"
        return "used too much memory or file space" if self._guest.is_over_quota() else None

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system


@contextmanager
def open_session(host: Host, limits: Limits) -> Iterator[Session]:
    """Raises Unavailable unless the guest says that it is confined and ready."""
    with host.guest() as guest:
        try:
            session = Session(guest, limits)
        except psutil.Error:
            raise Unavailable("it stopped as it was starting") from None
        finished = threading.Event()
        watchdog = threading.Thread(target=session.watch, args=[finished], daemon=True)
        watchdog.start()
        try:
            try:
                greeting = session.listen()
            except Stopped:
                raise Unavailable("it stopped as it was starting") from None
            if greeting.error:
                raise Unavailable(greeting.error)
            yield session
        finally:
            finished.set()
            watchdog.join()
