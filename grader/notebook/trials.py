"""The calls that code checks need. A function that may use helpers is also tried with right ones."""

from collections.abc import Sequence

from ...assignments.exercises import FUNCTIONS
from ...assignments.exercises.solutions import right_helpers
from ...assignments.sheet import Question
from ..sandbox.program import Trial


def has_helpers(check: Question) -> bool:
    return check.function in FUNCTIONS and bool(FUNCTIONS[check.function].helpers)


def helped_name(check: Question) -> str:
    return f"{check.name} with right helpers"


def trials_of(checks: Sequence[Question]) -> tuple[Trial, ...]:
    """No right helper enters the sandbox until all of the student's own have been tried."""
    own = [Trial(check.name, check.function, check.calls) for check in checks]
    helped = [
        Trial(helped_name(check), check.function, check.calls, right_helpers(FUNCTIONS[check.function].helpers))
        for check in filter(has_helpers, checks)
    ]
    return (*own, *helped)
