"""The mark for one question."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from ..assignments.sheet import Question

Status = Literal["right", "follow-through", "wrong", "blank", "needs-teacher"]


class Mark(BaseModel):
    model_config = ConfigDict(frozen=True)

    status: Status
    points: float = 0
    mistakes: tuple[str, ...] = ()  # each named mistake that gives the student's number
    note: str = ""  # why it needs the teacher, a failed check's hint, or why it earns nothing

    @property
    def mistake(self) -> str | None:
        return " or ".join(self.mistakes) or None

    @property
    def earns(self) -> bool:
        return self.status in ("right", "follow-through")


# One sheet's marks, by question name. Every question has one.
Marks = dict[str, Mark]

BLANK = Mark(status="blank")
WRONG = Mark(status="wrong")


def earned(question: Question, status: Literal["right", "follow-through"]) -> Mark:
    return Mark(status=status, points=question.points)


def for_teacher(reason: str) -> Mark:
    return Mark(status="needs-teacher", note=reason)
