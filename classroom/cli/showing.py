"""How marks are shown by the commands that show them."""

from collections.abc import Sequence
from dataclasses import asdict

from ..receiving import Problem
from ..record import Record
from ..record.sheets import Handout
from ..results import Result, unread_notes, whole, without_sheets
from ..wording import counted, listed, named
from .console import say, say_table


def marks_json(found: Sequence[Result], problems: Sequence[Problem]) -> dict[str, object]:
    students = {each.id: _student_json(each) for each in found if each.handed_in and not each.excused}
    return {"students": students, "problems": [asdict(problem) for problem in problems]}


def _student_json(result: Result) -> dict[str, object]:
    questions: dict[str, object] = {}
    for slot in result.issued.questions:
        if mark := result.marks.get(slot.name):
            questions[slot.name] = {"status": mark.status, "points": whole(mark.points), "mistake": mark.mistake}
        elif slot in result.not_counted:
            questions[slot.name] = {"status": "blank", "points": 0, "mistake": None}
    return {"score": result.score, "max": result.most, "questions": questions}


def show_class(record: Record, found: Sequence[Result], handout: Handout) -> None:
    shown = [each for each in found if each.handed_in or each.held or each.excused]
    if shown:
        rows = [(each.id, each.name, each.period, score_text(each), "; ".join(each.remarks)) for each in shown]
        say_table(("Id", "Name", "Period", "Score", "Notes"), rows, right={"Score"})
        say()
    if missing := [each for each in found if not (each.handed_in or each.held or each.excused)]:
        say(f"Not handed in ({len(missing):,}): {listed(named(each.name, each.id) for each in missing)}.")
    if unissued := without_sheets(record, handout):
        say(
            f"No sheet has their name ({len(unissued):,}): {listed(each.label for each in unissued)}. "
            "`handprop generate` makes late students one, and `handprop assign` names a lettered copy."
        )
    if waiting := sum(len(each.waiting) for each in shown if not each.excused):
        say(f"Waiting for you: {counted(waiting, 'answer')}. See them with `handprop mark {handout.name}`.")
    for note in unread_notes(shown, handout.name):
        say(note)


def score_text(result: Result | None) -> str:
    if result and result.excused:
        return "EX"
    return f"{result.score}/{result.most}" if result and result.handed_in else ""


def show_sheet(result: Result) -> None:
    score = score_text(result) or "not handed in"
    say(f"{named(result.name, result.id)}, {result.issued.handout}, sheet {result.code}: {score}")
    if result.remarks:
        say(f"Notes: {'; '.join(result.remarks)}")
    if not result.handed_in:
        return
    rows = []
    for slot in result.questions:
        mark, answer = result.marks[slot.name], result.answers.get(slot.name)
        given = "(code)" if answer and slot.kind == "code" else shorten(answer.text, 30) if answer else ""
        status = "by hand" if slot.name in result.hand_marks else mark.status
        key = result.sheet.questions[slot.name].answer or ""
        rows.append(
            (
                slot.number,
                slot.name,
                given,
                key,
                f"{whole(mark.points)}/{slot.points}",
                status,
                mark.mistake or mark.note,
            )
        )
    say()
    say_table(("No.", "Name", "Answer", "Key", "Points", "Status", "Notes"), rows, right={"Points"})
    say()
    for number, each in enumerate(result.tries, start=1):
        when = (each.sent_at or each.received_at)[:16].replace("T", " ")
        late = ", late" if each.late else ""
        say(f"Try {number}: {each.origin or each.source}, {when}, {counted(len(each.answers), 'answer')}{late}")


def shorten(text: str, longest: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 3]}..."
