"""Slowing down guesses at access codes."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

FREE_MISSES = 10
_REMEMBERED_SECONDS = 10 * 60
_SECONDS_AFTER_A_MISS = 1
_MOST_WAITING = 8  # each holds one of the server's threads


class Crowded(Exception):
    """Too many are waiting their turn. The code was not looked at."""


@dataclass
class _Source:
    misses: deque[float] = field(default_factory=lambda: deque(maxlen=FREE_MISSES))
    turn: threading.Lock = field(default_factory=threading.Lock)


class Throttle:
    """After a few misses, an address gets one more each second.

    The wait comes before the code is looked at, so it tells a guesser nothing. A right code adds no wait and is never
    refused for the misses of others, because a whole class may come from one address.
    """

    def __init__(
        self, clock: Callable[[], float] = time.monotonic, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._clock, self._sleep = clock, sleep
        self._sources: dict[str, _Source] = {}
        self._places = threading.Semaphore(_MOST_WAITING)

    def attempt(self, address: str, look_up: Callable[[], str | None]) -> str | None:
        source = self._sources.setdefault(address, _Source())
        if not self._is_slowed(source):
            return self._look(source, look_up)
        if not self._places.acquire(blocking=False):
            raise Crowded
        try:
            with source.turn:
                self._sleep(max(source.misses[-1] + _SECONDS_AFTER_A_MISS - self._clock(), 0))
                return self._look(source, look_up)
        finally:
            self._places.release()

    def _is_slowed(self, source: _Source) -> bool:
        return len(source.misses) == FREE_MISSES and self._clock() - source.misses[0] < _REMEMBERED_SECONDS

    def _look(self, source: _Source, look_up: Callable[[], str | None]) -> str | None:
        if (found := look_up()) is None:
            source.misses.append(self._clock())
        return found
