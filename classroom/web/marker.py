"""Marking hand-ins behind the pages. All that arrive during one batch make up the next."""

import threading
from pathlib import Path

from ...engine.errors import InputError
from ..record import has_record, open_record
from ..record.receipts import Way, unmarked
from .hand_ins import get_ready, mark_hand_ins
from .worker import Worker

_SECONDS_BETWEEN_TRIES = 10


class Marker:
    """Each way of handing in has its own, so that a slow notebook does not hold up typed answers."""

    def __init__(self, folder: Path, way: Way) -> None:
        self.worker = Worker(folder)
        self.trouble = ""  # why work is waiting, for the teacher
        self.notes: list[str] = []
        self._folder, self._way = folder, way
        self._called = threading.Event()
        self._is_closed = self._expects_work = False
        self._thread = threading.Thread(target=self._run, name=f"marker of {way}", daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._called.set()

    def expect_work(self) -> None:
        if not self._expects_work:
            self._expects_work = True
            self.wake()

    def close(self) -> None:
        self._is_closed = True
        self._called.set()
        self.worker.close()
        self._thread.join()

    def _run(self) -> None:
        """It starts by finishing whatever an earlier run left."""
        while True:
            self._called.clear()
            if self._is_closed:
                return
            try:
                if self._has_work():
                    self.notes = list(dict.fromkeys([*self.notes, *self.worker.call(mark_hand_ins, self._way)]))
                elif self._expects_work:
                    self.worker.call(get_ready)
                self.trouble = ""
            except InputError as error:
                self.trouble = str(error)
            self._called.wait(_SECONDS_BETWEEN_TRIES if self.trouble else None)

    def _has_work(self) -> bool:
        if not has_record(self._folder):
            return False
        with open_record(self._folder, every_page=False) as record:
            return bool(unmarked(record, self._way))
