"""A sheet together with whom it is for."""

from dataclasses import dataclass
from typing import Literal

from ..assignments.sheet import Sheet

Paper = Literal["letter", "a4"]
PAPER_SIZES: dict[Paper, tuple[float, float]] = {"letter": (612, 792), "a4": (595.276, 841.89)}  # in points


@dataclass(frozen=True)
class Copy:
    student_id: str
    name: str  # empty where the student writes it in
    period: str  # empty where the roster has none
    sheet: Sheet
