"""How a long operation tells a front end where it is."""

from collections.abc import Callable

# The stage, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def unseen_progress(stage: str, done: int, total: int) -> None:
    """For a caller with nothing to show it on."""
