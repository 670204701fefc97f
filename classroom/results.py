"""Final marks: the automatic ones, with the teacher's word over them. Every report and export reads these."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ..engine.errors import InputError
from ..grader.answers import Answers
from ..grader.marks import Mark, Marks
from .people import Student
from .record import Record
from .record.decisions import Counting, HandMark, counting, dropped, hand_marks, is_excused
from .record.sheets import Handout, IssuedSheet, Slot, find_handout, issued_sheet, load_sheet, sheets_of
from .record.students import leaver_ids, stored_student, students
from .record.tries import Try, answers_in_order, in_order, stored_marks, stored_tries
from .wording import counted, listed

if TYPE_CHECKING:
    from ..assignments.sheet import Sheet

_NOT_ENTERED = Mark(status="needs-teacher", note="No answers have been entered for this sheet.")
_ON_PAPER = Mark(status="needs-teacher", note="The answer is on the paper: read it there.")


@dataclass(frozen=True)
class Result:
    """One sheet's standing. `sheet`, `tries` and `answers` are read on first use, so the record must still be open."""

    record: Record = field(repr=False, compare=False)
    issued: IssuedSheet
    name: str
    period: str
    marks: Marks  # for each question that counts; empty where nothing was handed in
    not_counted: tuple[Slot, ...]  # questions that this student's way of handing in had no place for
    hand_marks: dict[str, HandMark]
    handed_in: bool
    attempted: bool  # something on it is answered or marked
    late: bool
    held: int  # pieces of held work that could change these marks
    excused: bool
    last_try: int  # orders results by when their work came in

    @property
    def id(self) -> str:
        return self.issued.owner

    @property
    def code(self) -> str:
        return self.issued.code

    @property
    def questions(self) -> list[Slot]:
        """Those that count, in order."""
        return [slot for slot in self.issued.questions if slot.name in self.marks]

    @property
    def score(self) -> float:
        return whole(sum(mark.points for mark in self.marks.values()))

    @property
    def most(self) -> int:
        return sum(slot.points for slot in self.questions)

    @property
    def waiting(self) -> list[Slot]:
        """The questions whose points wait for the teacher."""
        return [slot for slot in self.questions if slot.points and self.marks[slot.name].status == "needs-teacher"]

    @property
    def could_reach(self) -> float:
        """The share of the points that it comes to if all that waits is right."""
        return (self.score + sum(slot.points for slot in self.waiting)) / (self.most or 1)

    @property
    def is_final(self) -> bool:
        return self.handed_in and not self.waiting and not self.held

    @property
    def remarks(self) -> list[str]:
        """What a teacher should know beside the score."""
        replaced = [slot.number for slot in self.questions if slot.name in self.replaced]
        said = {
            self.issued.handout.removeprefix(f"{self.issued.assignment}-"): self.issued.kind == "retake",
            "worked a classmate's numbers": self.issued.borrowed_from,
            "late": self.late,
            "work held for you": self.held,
            f"to mark: {listed((slot.number for slot in self.waiting), most=6)}": self.waiting,
            f"new answer since you marked {listed(replaced)}": replaced,
        }
        return [remark for remark, applies in said.items() if applies]

    @property
    def replaced(self) -> set[str]:
        """The hand-marked questions that have had a different answer since."""
        return {name for name, mark in self.hand_marks.items() if mark.replaced}

    @cached_property
    def sheet(self) -> Sheet:
        return load_sheet(self.record, self.code)

    @cached_property
    def tries(self) -> list[Try]:
        """Oldest first."""
        return in_order(stored_tries(self.record, self.code))

    @cached_property
    def answers(self) -> Answers:
        """The answer that counts for each question."""
        from ..grader.tries import latest_answers

        return latest_answers(answers_in_order(self.tries))


def whole(points: float) -> float:
    """9 rather than 9.0, and no float noise from half points."""
    points = round(points, 4)
    return int(points) if points == int(points) else points


def results(record: Record, handout: str) -> list[Result]:
    """One for each student with a sheet, handed in or not, in the roster's order.

    An assignment's name gives the sheet that counts; the name of a round of retakes or practice gives that round.
    """
    with record.transaction(writing=False):
        found = find_handout(record, handout)
        by_owner: dict[str, list[Result]] = defaultdict(list)
        for result in sheet_results(record, sheets_of(record, found)):
            by_owner[result.id].append(result)
        rule = counting(record, found.assignment)
        roster = students(record, leavers=True)
        present = {student.id for student in roster} - leaver_ids(record)
    owners = dict.fromkeys([*(student.id for student in roster if student.id in by_owner), *by_owner])
    chosen = (_counted(by_owner[owner], rule) for owner in owners)
    return [each for each in chosen if each.handed_in or each.held or each.id in present]


def result_for(record: Record, code: str) -> Result:
    if issued := issued_sheet(record, code):
        return sheet_results(record, [issued])[0]
    raise InputError(f"No sheet in this class has the code {code}.")


def sheet_results(record: Record, sheets: Iterable[IssuedSheet]) -> list[Result]:
    """One for each of these sheets, whether or not it is the one that counts."""
    with record.transaction(writing=False):
        return [_result(record, issued) for issued in sheets]


def without_sheets(record: Record, handout: Handout) -> list[Student]:
    """Those in the class whom `results` leaves out: late students, and those whom no lettered copy has named."""
    have_one = {each.student for each in sheets_of(record, handout)}
    return [each for each in students(record) if each.id not in have_one] if handout.name == handout.assignment else []


def unread_notes(found: Iterable[Result], handout: str) -> list[str]:
    """Tells the teacher which questions some scores leave out, and why."""
    found = [each for each in found if not each.excused]
    left_out = [[slot.kind for slot in each.not_counted] for each in found]
    code = [{each.marks[slot.name].status for slot in each.questions if slot.kind == "code"} for each in found]
    notes = []
    if (untried := code.count({"blank"})) * 2 > (notebooks := sum(map(bool, code))):
        notes.append(
            f"The code exercises are blank in {untried:,} of {counted(notebooks, 'notebook')}. "
            f"If you did not set them: handprop drop {handout} code"
        )
    if paper_only := sum("code" in kinds for kinds in left_out):
        notes.append(f"Code exercises do not count for the {counted(paper_only, 'student')} with no notebook.")
    if unread := sum("written" in kinds for kinds in left_out):
        notes.append(
            f"Written answers that are only on paper ({counted(unread, 'student')}) count once you mark them: "
            f"handprop mark {handout} STUDENT QUESTION POINTS"
        )
    return notes


def _counted(candidates: list[Result], rule: Counting) -> Result:
    worked = [each for each in candidates if each.attempted] or [each for each in candidates if each.handed_in]
    if not worked:
        return candidates[0]
    if rule == "latest":
        rounds = list(dict.fromkeys(each.issued.handout for each in candidates if each.issued.kind == "retake"))
        rank = {handout: at for at, handout in enumerate(rounds, start=1)}
        return max(worked, key=lambda each: (rank.get(each.issued.handout, 0), each.last_try))
    # By the most that each could still come to, so a sheet is final only when no other could overtake it.
    return max(worked, key=lambda each: (each.could_reach, each.is_final))


def _result(record: Record, issued: IssuedSheet) -> Result:
    student = stored_student(record, issued.student) if issued.student else None
    counts = issued.kind != "practice"
    tries = record.run("SELECT id, late, unseen, answers != '{}' AS answered FROM tries WHERE code = ?", issued.code)
    by_hand = hand_marks(record, issued.code)
    left_out = dropped(record, issued.assignment) if counts else set()
    slots = [slot for slot in issued.questions if slot.name not in left_out] if tries or by_hand else []
    answered = [each for each in tries if each["answered"]]
    unseen = [set(json.loads(each["unseen"])) for each in answered or tries]
    automatic = stored_marks(record, issued.code) or {}
    marks = {
        slot.name: mark
        for slot in slots
        if (mark := _final(slot, automatic.get(slot.name), by_hand.get(slot.name), unseen, issued))
    }
    return Result(
        record=record,
        issued=issued,
        name=student.name if student else issued.written_name,
        period=student.period if student else "",
        marks=marks,
        not_counted=tuple(slot for slot in slots if slot.name not in marks),
        hand_marks=by_hand,
        handed_in=bool(tries or by_hand),
        attempted=bool(by_hand or answered),
        late=any(each["late"] for each in answered or tries),
        held=_held(record, issued),
        excused=counts and is_excused(record, issued.assignment, issued.owner),
        last_try=max((each["id"] for each in answered or tries), default=0),
    )


def _final(
    slot: Slot, automatic: Mark | None, by_hand: HandMark | None, unseen: list[set[str]], issued: IssuedSheet
) -> Mark | None:
    """The mark that counts, or None where the question does not count for this student."""
    if by_hand:
        if by_hand.points >= slot.points:
            return Mark(status="right", points=by_hand.points, note=by_hand.comment)
        mistakes = automatic.mistakes if automatic else ()
        return Mark(status="wrong", points=by_hand.points, mistakes=mistakes, note=by_hand.comment)
    if slot.kind == "written" and automatic:
        # A notebook that leaves it blank says nothing of what is written on the paper.
        is_unseen = automatic.status == "blank" and any(slot.name in each for each in unseen)
    else:
        is_unseen = slot.kind in ("code", "written") and all(slot.name in each for each in unseen)
    if not is_unseen:
        return automatic or _NOT_ENTERED
    return _ON_PAPER if slot.kind == "written" and issued.purpose == "assessment" else None


def _held(record: Record, issued: IssuedSheet) -> int:
    """Held work that bears this student's code or came from them, on any sheet that could count in this one's place."""
    return int(
        record.value(
            "SELECT count(*) FROM held JOIN sheets USING (code) WHERE state = 'waiting' "
            "AND held.id IN (SELECT id FROM held WHERE code = ?1 UNION SELECT id FROM held WHERE sender = ?2 "
            "UNION SELECT held.id FROM sheets JOIN held USING (code) WHERE student = ?2) "
            "AND assignment = ?3 AND (kind = 'practice') = ?4",
            issued.code,
            issued.student,
            issued.assignment,
            issued.kind == "practice",
        )
    )
