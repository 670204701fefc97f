"""The teacher's long jobs: done in turn by one worker, with their progress and outcome kept for the pages."""

import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ...engine.errors import InputError
from .worker import Worker

_MOST_KEPT = 100


@dataclass(frozen=True)
class Outcome:
    summary: str
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what the teacher should act on
    files: list[Path] = field(default_factory=list)  # to offer for download
    failed: bool = False
    then: str = ""  # a new handout, whose page shows this


@dataclass
class Job:
    title: str
    then: str  # the address of the page that shows its outcome
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    stage: str = "Waiting to start"
    done: int = 0
    total: int = 0
    outcome: Outcome | None = None

    @property
    def outcome_address(self) -> str:
        return f"{self.then}{'&' if '?' in self.then else '?'}done={self.id}"

    def advance(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


class Jobs:
    def __init__(self, folder: Path) -> None:
        self._worker, self._thread = Worker(folder), ThreadPoolExecutor(1, "jobs")
        self._jobs: dict[str, Job] = {}

    def start(
        self, job: Job, task: Callable[..., Outcome], *arguments: object, uploads: TemporaryDirectory[str] | None = None
    ) -> None:
        """`uploads` is deleted once the job is over."""

        def run() -> None:
            job.advance("Starting", 0, 0)
            try:
                outcome = self._worker.call(task, *arguments, progress=job.advance)
            except InputError as error:
                outcome = Outcome(str(error), failed=True)
            if uploads:
                uploads.cleanup()
            job.outcome = outcome

        self.keep(job)
        self._thread.submit(run)

    def keep(self, job: Job) -> None:
        for old in [each for each in list(self._jobs.values()) if each.outcome][:-_MOST_KEPT]:
            self._jobs.pop(old.id, None)
        self._jobs[job.id] = job

    def find(self, id: str) -> Job | None:
        return self._jobs.get(id)

    @property
    def running(self) -> list[Job]:
        return [each for each in list(self._jobs.values()) if each.outcome is None]

    def close(self) -> None:
        self._worker.close()
        self._thread.shutdown(cancel_futures=True)
