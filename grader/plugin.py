"""The pytest plugin. Each problem, and each check of code, is one item, so a fault of ours touches that item alone."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pytest

from ..assignments.sheet import Problem, Sheet
from .answers import Answers
from .marks import BLANK, Marks, for_teacher
from .problem_marks import mark_problem

Work = Sequence[tuple[Sheet, Sequence[Answers]]]
Progress = Callable[[str, int, int], None]


class MarksLost(AssertionError):
    """How an item fails when the student, not the grader, went wrong."""


class ProblemItem(pytest.Item):
    def __init__(self, *, index: int, problem: Problem, tries: Sequence[Answers], **node: Any) -> None:
        super().__init__(**node)
        self.index, self.problem, self.tries = index, problem, tries
        self.marks: Marks = {}

    def runtest(self) -> None:
        self.marks = mark_problem(self.problem, self.tries)
        if lost := [name for name, mark in self.marks.items() if not mark.earns]:
            raise MarksLost(", ".join(lost))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        """pytest's own account reads source files, which would take longer than the marking."""
        return f"{excinfo.typename}: {excinfo.value}"

    def referred(self, fault: str) -> Marks:
        mark = for_teacher(f"handprop could not mark this, through no fault of the student's ({fault}).")
        names = (question.name for question in self.problem.questions)
        return {name: mark if any(name in answers for answers in self.tries) else BLANK for name in names}


def _marked_apart(sheet: Sheet) -> Iterator[Problem]:
    for problem in sheet.problems:
        if problem.is_code:
            yield from (problem.model_copy(update={"questions": (check,)}) for check in problem.questions)
        elif problem.questions:
            yield problem


class MarkingPlugin:
    def __init__(self, work: Work, progress: Progress | None = None) -> None:
        self.work, self.progress = work, progress
        self.marks: list[Marks] = [{} for _ in work]
        self.stopped_by: BaseException | None = None

    def pytest_collection(self, session: pytest.Session) -> bool:
        """The items come from the stored sheets; no folder is searched."""
        session.items = list(self._items(session))
        session.testscollected = len(session.items)
        return True

    def _items(self, session: pytest.Session) -> Iterator[pytest.Item]:
        for index, (sheet, tries) in enumerate(self.work):
            for problem in _marked_apart(sheet):
                name = f"{sheet.code}-{problem.questions[0].name}"
                yield ProblemItem.from_parent(session, name=name, index=index, problem=problem, tries=tries)

    def pytest_runtest_makereport(self, item: ProblemItem, call: pytest.CallInfo[None]) -> None:
        if call.when != "call":
            return
        marks, (sheet, _) = self.marks[item.index], self.work[item.index]
        if call.excinfo and not call.excinfo.errisinstance(MarksLost):
            item.marks = item.referred(item.repr_failure(call.excinfo))
        marks |= item.marks
        if self.progress and len(marks) == len(sheet.questions):
            try:
                self.progress("Marking", item.index + 1, len(self.work))
            except Exception as error:  # the caller's own, which pytest would print as a crash of its own
                self.stopped_by = error
                item.session.shouldstop = "the caller stopped the run"

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.stopped_by = self.stopped_by or excinfo.value
