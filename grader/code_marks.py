"""The mark for one check of a student's function."""

from collections.abc import Sequence
from functools import partial

from ..assignments.exercises import FUNCTIONS, CheckFailed
from ..assignments.sheet import Question
from ..engine.mistakes import MISTAKES
from ..engine.passes import RULES, Rules
from .answers import Answer, Outcome
from .marks import BLANK, Mark, earned, for_teacher


def mark_check(question: Question, answer: Answer | None) -> Mark:
    if answer is None:
        return BLANK
    if answer.outcomes and _failure(question, answer.outcomes) is None:
        return earned(question, "right")
    if answer.helped and _failure(question, answer.helped) is None:
        return earned(question, "follow-through")
    if answer.doubt:
        return for_teacher(answer.doubt)
    # With right helpers, what is left is this function's own mistake.
    outcomes = answer.helped or answer.outcomes
    mistakes = tuple(
        name
        for name, mistake in MISTAKES.items()
        if any(_failure(question, outcomes, rules) is None for rules in mistake.variants)
    )
    hint = FUNCTIONS[question.function].checks[question.check].hint
    return Mark(status="wrong", mistakes=mistakes, note=f"{_failure(question, outcomes)} {hint}".strip())


def _failure(question: Question, outcomes: Sequence[Outcome], rules: Rules = RULES) -> CheckFailed | None:
    try:
        for call, outcome in zip(question.calls, outcomes, strict=True):
            FUNCTIONS[question.function].check(question.check, partial(_proxy, outcome), call.arguments, rules)
    except CheckFailed as failure:
        return failure
    return None


def _proxy(outcome: Outcome, *arguments: object) -> object:
    """Stands for the student's function, which the sandbox has called with these arguments."""
    if outcome.error:
        raise CheckFailed(f"Python stopped with “{outcome.error.strip()}”.")
    return outcome.value
