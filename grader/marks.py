"""The mark for one question."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Status = Literal["right", "follow-through", "wrong", "blank", "needs-teacher"]


class Mark(BaseModel):
    model_config = ConfigDict(frozen=True)

    status: Status
    points: float = 0
    mistakes: tuple[str, ...] = ()  # each named mistake that gives the student's number
    note: str = ""  # why it needs the teacher, or a failed check's hint

    @property
    def mistake(self) -> str | None:
        return " or ".join(self.mistakes) or None


# One sheet's marks, by question name. Every question has one.
Marks = dict[str, Mark]
