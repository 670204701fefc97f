"""The kinds of thing on a printed page. `templates/print/blocks.html` has a macro for each, named by its `kind`."""

from dataclasses import dataclass
from typing import ClassVar

from ...assignments.sheet import Question, Table
from ..diagrams import Picture
from ..exposition import Working


@dataclass(frozen=True)
class Figure:
    kind: ClassVar[str] = "picture"
    picture: Picture


@dataclass(frozen=True)
class Note:
    kind: ClassVar[str] = "note"
    text: str


@dataclass(frozen=True)
class Panel:
    content: Table | Picture
    width: float
    shares: tuple[float, ...] = ()  # of a table's width, for each column


@dataclass(frozen=True)
class Panels:
    """Tables and charts, side by side."""

    kind: ClassVar[str] = "panels"
    panels: tuple[Panel, ...]


@dataclass(frozen=True)
class Workings:
    kind: ClassVar[str] = "workings"
    lines: tuple[Working, ...]
    columns: int
    to_fill: bool
    label_width: float  # where labels stand beside their lines; 0 where they stand above


@dataclass(frozen=True)
class Entry:
    """A printed number, a question's box, or (with neither) a space for working."""

    text: str = ""
    question: Question | None = None


@dataclass(frozen=True)
class UpdateRow:
    label: str
    incoming: Entry
    error: Entry
    adjustment: Entry
    weight: Entry
    new: Entry


@dataclass(frozen=True)
class Updates:
    kind: ClassVar[str] = "updates"
    rate: str
    rows: tuple[UpdateRow, ...]
    with_rules: bool


@dataclass(frozen=True)
class Prompted:
    """A number that has no place on the diagram."""

    kind: ClassVar[str] = "prompted"
    prompt: str
    entry: Entry
    frame: str = ""


@dataclass(frozen=True)
class Choices:
    kind: ClassVar[str] = "choices"
    question: Question
    columns: int
    lines: int  # of the longest choice


@dataclass(frozen=True)
class Matching:
    kind: ClassVar[str] = "matching"
    questions: tuple[Question, ...]
    columns: int  # of the word bank
    bank_lines: int
    lines: int  # of the longest prompt
    beside: bool  # bubbles fit beside the prompts


@dataclass(frozen=True)
class Writing:
    kind: ClassVar[str] = "writing"
    question: Question
    lines: int
    valleys: Picture | None


@dataclass(frozen=True)
class Room:
    kind: ClassVar[str] = "room"
    height: float  # at the least: it grows into what is left of its page. With 0, it appears only where it can.


@dataclass(frozen=True)
class Answered:
    """In the worked solutions, a question that is not a step of the network."""

    kind: ClassVar[str] = "answered"
    question: Question
    answer: str
    lines: int


@dataclass(frozen=True)
class FinalAnswers:
    """On a sheet that will be scanned, the cells for answers that were worked on a diagram or in a table."""

    kind: ClassVar[str] = "final_answers"
    problem: int | None
    questions: tuple[Question, ...]


Block = (
    FinalAnswers
    | Figure
    | Note
    | Panels
    | Workings
    | Updates
    | Prompted
    | Choices
    | Matching
    | Writing
    | Room
    | Answered
)
