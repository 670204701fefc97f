"""Marks come from one pytest run, inside this process and deaf to the user's own pytest settings."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from .marks import Marks
from .plugin import MarkingPlugin, Progress, Work

# These print, write files, or take over the streams and hooks of the whole process.
_UNWANTED_PLUGINS = (
    "cacheprovider", "capture", "debugging", "doctest", "faulthandler", "junitxml", "legacypath", "logging",
    "pastebin", "setuponly", "setupplan", "stepwise", "subtests", "terminal", "terminalprogress", "threadexception",
    "tmpdir", "unittest", "unraisableexception", "warnings",
)  # fmt: skip
_ARGUMENTS = (
    *("-c", str(Path(__file__).with_name("marking.ini"))),
    *("--noconftest", "--disable-plugin-autoload", "--assert=plain"),
    *(f"-pno:{name}" for name in _UNWANTED_PLUGINS),
)
_ONE_RUN_AT_A_TIME = threading.Lock()


def mark_sheets(work: Work, progress: Progress | None = None) -> list[Marks]:
    """Each sheet's marks, from its tries, oldest first. `progress` is told a stage, the sheets done and the total."""
    plugin = MarkingPlugin(work, progress)
    if not any(sheet.questions for sheet, _ in work):
        return plugin.marks
    with _ONE_RUN_AT_A_TIME, _without_pytest_variables():
        outcome = pytest.main(list(_ARGUMENTS), plugins=[plugin])
    if plugin.stopped_by:
        raise plugin.stopped_by
    if outcome not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise RuntimeError(f"pytest could not finish marking: {outcome!r}")
    return plugin.marks


@contextmanager
def _without_pytest_variables() -> Iterator[None]:
    hidden = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(hidden)
