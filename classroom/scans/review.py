"""What waits for the teacher after a scan: readings to confirm, and pages that are lost or missing."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from ...assignments.scan_layout import PageLabel
from ...grader.scan.readings import UNREADABLE
from ..receiving import Problem
from ..record import Record
from ..record.sheets import Slot, find_handout, sheets_of
from ..results import Result, sheet_results
from ..wording import counted, listed, named
from .keeping import kept_path
from .layouts import layouts_of
from .readings import StoredReading, readings_of, scanned_pages, unscanned

Group = Literal["unsure", "corrected", "design", "wrong", "blank", "settled", "confirmed"]


class Heading(NamedTuple):
    title: str
    task: str


# In the order to take them: confirming an unclear answer often settles those that follow from it.
GROUPS: dict[Group, Heading] = {
    "unsure": Heading("Hard to read", "Check each reading, and type what is written where there is none."),
    "corrected": Heading("Corrected", "These are struck through, or have ink beside them. Type the final answer."),
    "design": Heading("Own designs", "The student chose these numbers, and their working is marked from them."),
    "wrong": Heading("Clear, but no mark", "These were read with confidence and do not earn their mark."),
    "blank": Heading("Blank", "Nothing seems to be written in these rows."),
    "settled": Heading("Settled", "These were read with confidence and earn their mark. They need nothing from you."),
    "confirmed": Heading("Confirmed", "You have confirmed these, and can still change them."),
}
WAITING: tuple[Group, ...] = ("unsure", "corrected", "design", "wrong", "blank")
SCREENFUL = 24


@dataclass(frozen=True)
class Card:
    """One reading, to be shown beside its picture."""

    id: int
    scan_page: int
    code: str
    student: str
    question: Slot
    text: str
    finding: str

    @property
    def is_read(self) -> bool:
        """Whether there is a reading to agree with: not where a cell made no sense, or two bubbles are filled."""
        return UNREADABLE not in self.text and not (self.question.kind == "choice" and len(self.text) > 1)


@dataclass(frozen=True)
class LostPage:
    id: int
    origin: str
    reason: str
    picture: Path
    code: str | None  # where it is from another of this class's assignments
    page: int | None


@dataclass(frozen=True)
class MissingPage:
    code: str
    student: str
    page: int
    questions: list[str]  # as numbered
    scan_page: int  # one of the sheet's other pages, which shows whose it is
    picture: Path


@dataclass(frozen=True)
class Review:
    handout: str
    cards: dict[Group, list[Card]]
    lost: list[LostPage]
    missing: list[MissingPage]
    discarded: list[LostPage]

    @property
    def waiting(self) -> int:
        return sum(len(self.cards[group]) for group in WAITING)

    @property
    def first_group(self) -> Group | None:
        return next((group for group in WAITING if self.cards[group]), None)

    @property
    def tasks(self) -> int:
        return self.waiting + len(self.lost) + len(self.missing)

    @property
    def summary(self) -> str:
        settled = counted(len(self.cards["settled"]), "scanned answer is", "scanned answers are")
        return f"{settled} settled, and {counted(self.waiting, 'waits', 'wait')} for you to confirm."

    @property
    def problems(self) -> list[Problem]:
        lost = [
            Problem(
                each.origin,
                f"{each.reason} Look at {each.picture}, then run `handprop place {self.handout} {each.id}"
                f"{'' if each.code else ' STUDENT PAGE'}`, or `handprop place {self.handout} {each.id} --discard`.",
            )
            for each in self.lost
        ]
        return lost + [
            Problem(
                f"{each.student}, page {each.page}",
                f"This page of {each.code} is missing, with {listed(each.questions)}. A page that did come is "
                f"{each.picture}. Scan the missing one, or if it was never handed in, run "
                f"`handprop no-page {self.handout} {each.code} {each.page}`.",
            )
            for each in self.missing
        ]


def has_scans(record: Record, handout: str) -> bool:
    return bool(
        record.value(
            "SELECT 1 FROM scan_pages LEFT JOIN sheets USING (code) WHERE ? IN "
            "(scan_pages.handout, sheets.handout, assignment) LIMIT 1",
            handout,
        )
    )


def review(record: Record, handout: str) -> Review:
    found = find_handout(record, handout)
    cards: dict[Group, list[Card]] = {group: [] for group in GROUPS}
    missing = []
    with record.transaction(writing=False):
        scanned = {row["code"] for row in record.run("SELECT code FROM scan_pages WHERE state = 'read'")}
        for result in sheet_results(record, (each for each in sheets_of(record, found) if each.code in scanned)):
            readings = readings_of(record, result.code)
            if not result.excused:
                _add_cards(cards, result, readings)
                missing += _missing_pages(record, result, readings)
        lost, discarded = (_pages(record, found.name, state) for state in ("lost", "discarded"))
    # Like beside like, so that one that does not belong stands out.
    for group in GROUPS:
        cards[group].sort(key=lambda card: (not card.is_read, card.question.kind, len(card.text), card.text))
    return Review(found.name, cards, lost, missing, discarded)


def not_handed_in(record: Record, handout: str) -> list[PageLabel]:
    codes = {each.code for each in sheets_of(record, find_handout(record, handout))}
    return [PageLabel(*row) for row in record.run("SELECT code, page FROM scan_absences") if row["code"] in codes]


def _pages(record: Record, handout: str, state: str) -> list[LostPage]:
    rows = record.run("SELECT * FROM scan_pages WHERE state = ? AND handout = ? ORDER BY id", state, handout)
    return [
        LostPage(row["id"], row["origin"], row["reason"], kept_path(record, row["file"]), row["code"], row["page"])
        for row in rows
    ]


def _add_cards(cards: dict[Group, list[Card]], result: Result, readings: dict[str, StoredReading]) -> None:
    student = named(result.name, result.id)
    for slot in result.questions:
        stored = readings.get(slot.name)
        if stored and slot.name not in result.hand_marks and (group := _group(result, slot, stored)):
            text = stored.reading.text if stored.confirmed is None else stored.confirmed
            cards[group].append(
                Card(stored.id, stored.scan_page, result.code, student, slot, text, stored.reading.finding)
            )


def _group(result: Result, slot: Slot, stored: StoredReading) -> Group | None:
    finding, mark = stored.reading.finding, result.marks[slot.name]
    if finding == "picture" or (slot.kind == "written" and not slot.points):
        return None
    if stored.confirmed is not None:
        return "confirmed"
    if mark.status != "needs-teacher":
        return "settled" if finding == "sure" and mark.earns else None
    if finding == "sure":
        return "design" if result.sheet.questions[slot.name].given else "wrong"
    return "blank" if finding == "empty" else "corrected" if finding == "corrected" else "unsure"


def _missing_pages(record: Record, result: Result, readings: dict[str, StoredReading]) -> list[MissingPage]:
    pages = unscanned(record, result.code, layouts_of(record, [result.code])[result.code][0], readings)
    waiting = defaultdict(list)
    for slot in result.questions:
        if slot.name in pages and result.marks[slot.name].status == "needs-teacher":
            waiting[pages[slot.name]].append(slot.number)
    if not waiting:
        return []
    other = scanned_pages(record, result.code)[0]
    picture = kept_path(record, record.value("SELECT file FROM scan_pages WHERE id = ?", other))
    student = named(result.name, result.id)
    return [MissingPage(result.code, student, page, numbers, other, picture) for page, numbers in waiting.items()]
