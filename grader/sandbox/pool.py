"""Chooses a kind of sandbox when one is first needed, and runs a notebook on each core."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self, get_args

from ...engine.errors import InputError
from .contract import Host, Limits, SandboxKind, Unavailable
from .native import NativeHost
from .program import Program, Results, run_program
from .session import open_session

KINDS: tuple[SandboxKind, ...] = get_args(SandboxKind)
# Each notebook may take a gigabyte.
_MOST_AT_ONCE = 4
# The app keeps one Sandbox all day, and a download that failed may work later.
_SECONDS_BETWEEN_TRIES = 60


class Sandbox:
    """Starts nothing until a program is submitted. Threads may share one.

    With no `kind`, the HANDPROP_SANDBOX environment variable chooses, or else the first kind that works here.
    """

    def __init__(
        self,
        kind: SandboxKind | None = None,
        limits: Limits | None = None,
        on_note: Callable[[str], None] | None = None,
    ) -> None:
        chosen = kind or os.environ.get("HANDPROP_SANDBOX")
        self._kinds = [each for each in KINDS if each == chosen or not chosen]
        if not self._kinds:
            raise InputError(f"There is no sandbox called “{chosen}”. Choose {' or '.join(KINDS)}.")
        self.limits = limits or Limits()
        self.kind: SandboxKind | None = None
        self.problems: dict[SandboxKind, str] = {}
        self._has_refused = False
        self._on_note = on_note or (lambda note: None)
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE), "sandbox")
        self._choosing = threading.Lock()
        self._lock = threading.Lock()
        self._hosts: list[Host] = []
        self._idle: list[Host] = []
        self._closed = False
        self._next_try = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @property
    def refusal(self) -> str | None:
        """Why some student code could not be run, for the teacher."""
        reasons = " ".join(f"The {kind} sandbox cannot be used: {reason}." for kind, reason in self.problems.items())
        return (
            f"Student code was not run, so answers that need it wait for you. {reasons}" if self._has_refused else None
        )

    def submit(self, program: Program) -> Future[Results]:
        """The future raises Unavailable where no sandbox can be had. Then nothing has been run."""
        return self._threads.submit(self._run, program)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for host in self._hosts:
            host.close()
        self._threads.shutdown()

    def _run(self, program: Program) -> Results:
        kind = self._choose()
        try:
            with self._lock:
                host = self._idle.pop() if self._idle else None
            host = host or self._new_host(kind)
            results = run_program(program, host, self.limits)
        except Unavailable as reason:
            self.problems[kind], self._has_refused = str(reason), True
            raise
        self._idle.append(host)
        return results

    def _choose(self) -> SandboxKind:
        with self._choosing:
            for kind in self._kinds:
                if self.kind or time.monotonic() < self._next_try:
                    break
                try:
                    host = self._new_host(kind)
                    with open_session(host, self.limits):
                        self.kind, self._has_refused = kind, False
                    self._idle.append(host)
                except (Unavailable, OSError) as reason:  # a school's computer may forbid starting the program
                    self.problems[kind] = str(reason)
            if self.kind is None:
                self._has_refused = True
                if time.monotonic() >= self._next_try:
                    self._next_try = time.monotonic() + _SECONDS_BETWEEN_TRIES
                raise Unavailable(self.refusal)
            return self.kind

    def _new_host(self, kind: SandboxKind) -> Host:
        host = NativeHost(self.limits) if kind == "native" else _wasm_host(self.limits, self._on_note)
        with self._lock:
            if not self._closed:
                self._hosts.append(host)
                return host
        host.close()
        raise Unavailable("grading was stopped")


def _wasm_host(limits: Limits, on_note: Callable[[str], None]) -> Host:
    try:
        from .wasm import WasmHost
    except ModuleNotFoundError:
        raise Unavailable("it is not installed. Install handprop again with its extra “wasm”") from None
    return WasmHost(limits, on_note)


def sandbox_report(
    kinds: tuple[SandboxKind, ...] = KINDS, on_note: Callable[[str], None] | None = None
) -> dict[SandboxKind, str | None]:
    """Why each kind of sandbox cannot be had here, or None where it works. Each is really started."""
    report = {}
    for kind in kinds:
        with Sandbox(kind, on_note=on_note) as sandbox, suppress(Unavailable):
            sandbox.submit(Program(())).result()
        report[kind] = sandbox.problems.get(kind)
    return report
