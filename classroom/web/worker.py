"""Long work, done in another process so that pages stay quick.

A worker is a fresh interpreter, because forking a threaded server is unsafe. It ends when its pipe closes.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, TypeVar

from ...engine.errors import InputError
from ..progress import Progress, unseen_progress
from ..record import Record, open_record

if TYPE_CHECKING:
    from ...grader.sandbox import Sandbox

Value = TypeVar("Value")


@dataclass(frozen=True)
class Desk:
    """What a task has to work with."""

    folder: Path
    sandbox: "Sandbox"
    progress: Progress

    def record(self) -> Record:
        return open_record(self.folder, every_page=False)


class WorkerFault(InputError):
    """The task did not finish, through no fault of its input."""


class Worker:
    """Runs one task at a time. Its process starts with the first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: subprocess.Popen[bytes] | None = None
        self._busy, self._changing = threading.Lock(), threading.Lock()
        self._is_closed = False

    def call(self, task: Callable[..., Value], *arguments: object, progress: Progress = unseen_progress) -> Value:
        """`task` is a module's own function, whose first argument is a Desk."""
        with self._busy:
            try:
                requests, replies = self._pipes()
                pickle.dump((task, arguments), requests)
                requests.flush()
                while (reply := pickle.load(replies))[0] == "progress":
                    progress(*reply[1])
            except (OSError, EOFError, ValueError, pickle.UnpicklingError):
                self._end()
                raise WorkerFault("The work was cut short. Nothing saved is lost: start it again.") from None
        kind, value = reply
        if kind == "refused":
            raise InputError(value)
        if kind == "failed":
            raise WorkerFault(value)
        result: Value = value
        return result

    def close(self) -> None:
        self._is_closed = True
        self._end()

    def _pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        with self._changing:
            if self._is_closed:
                raise EOFError
            if self._process is None or self._process.poll() is not None:
                command = [sys.executable, "-P", "-c", f"import {__name__} as w; w.serve()", str(self._folder)]
                self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            assert self._process.stdin and self._process.stdout
            return self._process.stdin, self._process.stdout

    def _end(self) -> None:
        with self._changing:
            process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass


def serve() -> None:
    from ...grader.sandbox import Sandbox

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Whatever a library prints must not land among the replies.
    replies, requests, sending = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any](), threading.Lock()
    os.dup2(2, 1)
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()

    def reply(kind: str, value: object) -> None:
        with sending:
            replies.write(pickle.dumps((kind, value)))
            replies.flush()

    def progress(stage: str, done: int, total: int) -> None:
        reply("progress", (stage, done, total))

    desk = Desk(Path(sys.argv[1]), Sandbox(on_note=lambda note: progress(note, 0, 0)), progress)
    while True:
        task, arguments = requests.get()
        try:
            reply("done", task(desk, *arguments))
        except InputError as error:
            reply("refused", str(error))
        except OSError as error:
            reply("refused", f"{error.filename or 'A file'}: {error.strerror or error}. Mend that, and try again.")
        except Exception as error:
            traceback.print_exc()
            reply("failed", f"handprop met a fault of its own ({type(error).__name__}). Its terminal has the details.")


def _listen(requests: SimpleQueue[Any]) -> None:
    """Even in the middle of a task, the worker goes when the app does. The record is safe against that."""
    try:
        with os.fdopen(os.dup(0), "rb") as pipe, Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), 0)  # on Windows, a child that inherits a pipe that is being read can hang
            while True:
                requests.put(pickle.load(pipe))
    finally:
        os._exit(0)
