"""What the teacher has decided: marks given by hand, excusals, and each assignment's settings."""

import json
from dataclasses import dataclass
from typing import Literal

from .database import Record

Counting = Literal["best", "latest"]


@dataclass(frozen=True)
class HandMark:
    points: float
    rubric: tuple[int, ...] = ()  # the lines that were met, counted from 1
    comment: str = ""
    replaced: bool = False  # a different answer has come in since


def hand_marks(record: Record, code: str) -> dict[str, HandMark]:
    rows = record.run("SELECT question, points, rubric, comment, replaced FROM hand_marks WHERE code = ?", code)
    return {
        question: HandMark(points, tuple(json.loads(rubric)), comment, bool(replaced))
        for question, points, rubric, comment, replaced in rows
    }


def is_excused(record: Record, assignment: str, student: str) -> bool:
    return bool(record.value("SELECT 1 FROM excusals WHERE assignment = ? AND student = ?", assignment, student))


def dropped(record: Record, assignment: str) -> set[str]:
    return set(record.setting(f"{assignment}/dropped", ()))


def counting(record: Record, assignment: str) -> Counting:
    """Which of a student's sheets counts, where they have worked more than one."""
    chosen: Counting = record.setting(f"{assignment}/counting", "best")
    return chosen


def is_released(record: Record, assignment: str) -> bool:
    """Whether students may see feedback. For an assessment, not until the teacher says so."""
    purpose = record.value("SELECT purpose FROM sheets WHERE handout = ? LIMIT 1", assignment)
    return bool(record.setting(f"{assignment}/released", purpose not in ("assessment", None)))
