"""The warm process: it loads NumPy once, then forks a confined child for each notebook, one at a time.

It never sees a notebook. It hands each child's connection to the grader, and ends when the grader does.
"""

import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from .confinement import confine
from .interpreter import Interpreter

# Some of these load system libraries, which a confined child may not read.
_PRELOADED = ("statistics", "zlib", "zipfile", "hashlib", "numpy.linalg")


def serve(control: socket.socket, scratch_root: str, memory: int, file_size: int) -> None:
    for name in _PRELOADED:
        import_module(name)
    os.environ.clear()
    own_library = Path(os.__file__).parent
    sys.path[:] = [str(own_library), *(entry for entry in sys.path if entry.endswith("lib-dynload"))]
    listable = [folder for folder in (*map(Path, sys.path), Path(np.__file__).parent) if folder.exists()]
    readable = [path for path in own_library.iterdir() if path.exists() and not path.name.endswith("-packages")]
    readable += [folder for folder in listable[1:] if folder not in readable]
    interpreter = Interpreter()
    while control.recv(1):
        scratch = Path(tempfile.mkdtemp(prefix="handprop-", dir=scratch_root))
        ours, theirs = socket.socketpair()
        child = os.fork()
        if child == 0:
            try:
                control.close()
                ours.close()
                os.chdir(scratch)
                _answer(theirs, interpreter, partial(confine, listable, readable, scratch, memory, file_size))
            finally:
                os._exit(0)
        try:
            with ours, theirs:
                socket.send_fds(control, [json.dumps([child, str(scratch)]).encode()], [ours.fileno()])
            control.recv(1)
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            shutil.rmtree(scratch, ignore_errors=True)


def _answer(connection: socket.socket, interpreter: Interpreter, confine_self: Callable[[], None]) -> None:
    def send(reply: str) -> None:
        replies.write(reply + "\n")
        replies.flush()

    descriptor = connection.detach()
    requests, replies = os.fdopen(descriptor, encoding="utf-8"), os.fdopen(descriptor, "w", encoding="utf-8")
    try:
        confine_self()
    except OSError as error:
        send(json.dumps({"error": str(error)}))
        return
    send("{}")
    for request in requests:
        send(interpreter.reply(request))
