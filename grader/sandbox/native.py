"""The Linux sandbox: forks of a warm process, confined by Landlock, seccomp and resource limits."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from .contract import GUEST, Guest, Limits, Unavailable

_START = """
import json, socket, sys
folders, control, *settings = json.loads(sys.argv.pop())
sys.path += folders
from guest.warm import serve
serve(socket.socket(fileno=control), *settings)
"""
_MOST_SCRATCH_FILES = 1000


class NativeHost:
    def __init__(self, limits: Limits) -> None:
        if sys.platform != "linux":
            raise Unavailable("it needs Linux")
        self._limits = limits
        numpy = find_spec("numpy")
        assert numpy and numpy.origin
        folders = [str(GUEST.parent), str(Path(numpy.origin).parent.parent)]
        environment = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        # Some builds of Python cannot start without it. The warm process drops it before it forks.
        environment |= {name: os.environ[name] for name in ["LD_LIBRARY_PATH"] if name in os.environ}
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = [folders, theirs.fileno(), tempfile.gettempdir(), limits.memory_bytes, limits.scratch_bytes]
        with theirs:
            # A new program, not a fork of ours, so that it has never held a key.
            self._warm = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _START, json.dumps(settings)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=environment,
                cwd="/",
                start_new_session=True,
            )

    @contextmanager
    def guest(self) -> Iterator[Guest]:
        try:
            self._control.send(b"+")
            message, (descriptor,), *_ = socket.recv_fds(self._control, 8192, 1)
        except (OSError, ValueError):
            raise Unavailable("its Python process stopped, or could not load NumPy") from None
        process_id, scratch = json.loads(message)
        os.set_inheritable(descriptor, False)
        try:
            with os.fdopen(descriptor, "rb") as replies, os.fdopen(descriptor, "wb", 0, closefd=False) as requests:
                yield Guest(process_id, requests, replies, partial(self._is_full, Path(scratch)))
        finally:
            with suppress(OSError):
                self._control.send(b"-")

    def _is_full(self, scratch: Path) -> bool:
        sizes = []
        with suppress(FileNotFoundError), os.scandir(scratch) as files:
            for file in islice(files, _MOST_SCRATCH_FILES):
                with suppress(FileNotFoundError):
                    sizes.append(file.stat().st_size)
        return len(sizes) == _MOST_SCRATCH_FILES or sum(sizes) > self._limits.scratch_bytes

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._warm.wait()
        self._control.close()
