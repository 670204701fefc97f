"""The portable sandbox: Pyodide in a new Deno process for each notebook, with no permissions."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from .contract import Guest, Limits, Unavailable
from .wasm_setup import deno_command, deno_environment, prepared_folder

_PAGE_BYTES = 2**16
# What Python and NumPy take before a notebook starts, inside WebAssembly's memory and in the whole process.
_PYTHON_BYTES = 64 * 2**20
_PROCESS_BYTES = 400 * 2**20
# The optimising compiler costs more than a notebook gains from it, and its time would count as the student's.
_ENGINE_FLAGS = "--no-wasm-tier-up,--no-wasm-dynamic-tiering,--disallow-code-generation-from-strings"


class WasmHost:
    def __init__(self, limits: Limits, on_note: Callable[[str], None]) -> None:
        self._limits = limits
        self._folder = prepared_folder(on_note)
        self._running: subprocess.Popen[bytes] | None = None
        self._closed = False

    @contextmanager
    def guest(self) -> Iterator[Guest]:
        pages = (self._limits.memory_bytes + _PYTHON_BYTES) // _PAGE_BYTES
        flags = f"--v8-flags=--wasm-max-mem-pages={pages},{_ENGINE_FLAGS}"
        try:
            process = self._running = subprocess.Popen(
                deno_command("main.mjs", flags),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self._folder,
                env=deno_environment(self._folder),
                # Ctrl-C must stop the grader, and not look like a student's code stopping.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise Unavailable(f"Deno could not be started ({error})") from None
        assert process.stdin and process.stdout
        try:
            if self._closed:
                raise Unavailable("grading was stopped")
            yield Guest(process.pid, process.stdin, process.stdout, lambda: self._is_too_large(process.pid))
        finally:
            process.kill()
            process.wait()
            process.stdout.close()
            with suppress(OSError):
                process.stdin.close()

    def _is_too_large(self, process_id: int) -> bool:
        """Its scratch files are in memory too."""
        return psutil.Process(process_id).memory_info().rss > self._limits.memory_bytes + _PROCESS_BYTES

    def close(self) -> None:
        self._closed = True
        if self._running:
            self._running.kill()
