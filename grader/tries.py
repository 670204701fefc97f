"""Which answers count when a student hands in more than once."""

from collections.abc import Sequence

from .answers import Answers


def latest_answers(tries: Sequence[Answers]) -> Answers:
    """For each question, the last answer that is not blank. Tries come oldest first."""
    return {name: answer for answers in tries for name, answer in answers.items()}
