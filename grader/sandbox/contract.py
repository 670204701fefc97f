"""What every kind of sandbox provides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Protocol

SandboxKind = Literal["native", "wasm"]
GUEST = Path(__file__).with_name("guest")


@dataclass(frozen=True)
class Limits:
    cell_cpu_seconds: float = 10
    cell_waiting_seconds: float = 20
    notebook_seconds: float = 60
    memory_bytes: int = 2**30
    scratch_bytes: int = 16 * 2**20


class Unavailable(Exception):
    """Why this kind of sandbox cannot be had, as a clause."""


@dataclass(frozen=True)
class Guest:
    """A fresh, confined interpreter. Its first line of reply says that it is ready."""

    process_id: int
    requests: IO[bytes]
    replies: IO[bytes]
    is_over_quota: Callable[[], bool]


class Host(Protocol):
    """Provides one guest at a time. Killing the guest's process is always safe."""

    def guest(self) -> AbstractContextManager[Guest]: ...

    def close(self) -> None: ...
