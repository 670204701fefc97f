"""How well each student has forward, back and update in hand, across the assignments."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ...assignments.sheet import Skill
from ..record import Record
from ..record.sheets import Slot, issued_assignments, load_sheet
from ..results import Result, results

PASSES: tuple[Skill, ...] = ("forward", "back", "update")
SECURE, GROWING = 85, 60
# A level rests on the latest work, so that a bad first day does not follow a student round.
_RECENT = 2


@dataclass(frozen=True)
class Share:
    earned: float = 0
    most: float = 0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.earned + other.earned, self.most + other.most)

    @property
    def percent(self) -> int:
        return round(100 * self.earned / self.most) if self.most else 0


@dataclass(frozen=True)
class Mastery:
    """Of one skill."""

    days: dict[str, Share]  # by assignment, in the order of the unit

    @property
    def level(self) -> str:
        if not self.days:
            return ""
        percent = sum(list(self.days.values())[-_RECENT:], Share()).percent
        return "secure" if percent >= SECURE else "growing" if percent >= GROWING else "needs help"


class Skills:
    """Sheets with the same questions have the same skills, so only one of each is read."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, tuple[Slot, ...]], dict[str, Skill]] = {}

    def shares(self, result: Result) -> dict[Skill, Share]:
        """A blank counts as not earned. An answer that waits for the teacher does not count yet."""
        layout = result.issued.assignment, result.issued.questions
        if layout not in self._known:
            questions = load_sheet(result.record, result.code).questions
            self._known[layout] = {name: question.skill for name, question in questions.items()}
        shares: dict[Skill, Share] = defaultdict(Share)
        for slot in result.questions:
            mark = result.marks[slot.name]
            if slot.points and mark.status != "needs-teacher":
                shares[self._known[layout][slot.name]] += Share(mark.points, slot.points)
        return dict(shares)


def mastery_of(record: Record, ids: Iterable[str], skills: Skills) -> dict[str, dict[Skill, Mastery]]:
    """By student. Each assignment gives the sheet that counts, so practice is left out."""
    found = {id: {skill: Mastery({}) for skill in PASSES} for id in ids}
    for assignment in issued_assignments(record):
        for result in results(record, assignment):
            if result.id in found and result.attempted and not result.excused:
                for skill, share in skills.shares(result).items():
                    if skill in PASSES:
                        found[result.id][skill].days[assignment] = share
    return found
