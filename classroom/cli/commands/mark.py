"""The teacher's last word: `handprop mark`, `excuse`, `drop`, `release` and `history`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated

import typer

from ....engine.errors import InputError
from ...wording import counted, listed, named
from ..console import say, say_table
from ..options import HERE, AssignmentName, ClassFolder, Comment, StudentName, Undo

if TYPE_CHECKING:
    from ...record.sheets import Slot
    from ...results import Result


def register(app: typer.Typer) -> None:
    for command in (mark, excuse, drop, release, history):
        app.command()(command)


def mark(
    assignment: AssignmentName,
    student: Annotated[str | None, typer.Argument(metavar="STUDENT", help="A student or a sheet code.")] = None,
    question: Annotated[str | None, typer.Argument(metavar="QUESTION", help="Its number, such as 2b, or name.")] = None,
    points: Annotated[str | None, typer.Argument(metavar="POINTS", help="Such as 1 or 0.5.")] = None,
    rubric: Annotated[
        str | None, typer.Option(metavar="LINES", help="The lines of the rubric that are met, such as 1,3, or none.")
    ] = None,
    comment: Annotated[str, typer.Option(metavar="TEXT", help="For the student's feedback, and the history.")] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Go back to the automatic mark.")] = False,
    ask: Annotated[bool, typer.Option("--ask", help="Go through all that waits, asking for each mark.")] = False,
    folder: ClassFolder = HERE,
) -> None:
    """See what waits for you, and mark by hand.

    With no points, it shows the answers. A mark given by hand survives every regrade.
    """
    from ... import judging
    from ...record import open_record
    from ...results import whole

    ways = (points is not None) + (rubric is not None) + undo
    if ways > 1 or (comment and not ways) or (ways and question is None):
        raise InputError("Name a student and a question, then give one of POINTS, --rubric LINES and --undo.")
    if ask and question:
        raise InputError("--ask goes through all that waits, so leave out the question.")
    with open_record(folder) as record:
        if student is None:
            _show_waiting(judging.waiting_for_teacher(record, assignment), assignment, ask)
            return
        result = judging.find_sheet(record, assignment, student)
        if question is None:
            _show_waiting([result], assignment, ask)
            return
        slot = judging.find_question(result.issued.questions, question)
        if points is not None:
            result = judging.set_mark(record, result.code, slot.name, _points(points), comment)
        elif rubric is not None:
            result = judging.set_rubric_mark(record, result.code, slot.name, _lines(rubric), comment)
        elif undo:
            result = judging.clear_mark(record, result.code, slot.name)
        else:
            _show_question(result, slot)
            _show_answer(result, slot)
            return
    given = result.marks.get(slot.name)
    now = f"has {whole(given.points)} of {slot.points}" if given else "does not count"
    say(f"{named(result.name, result.id)}: {slot.number} {now}. The score is {result.score}/{result.most}.")


def _points(typed: str) -> float:
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise InputError(f"“{typed}” is not a number of points. Type one such as 1 or 0.5.") from None


def _lines(typed: str) -> list[int]:
    if typed.strip().lower() in ("none", "0", ""):
        return []
    if not re.fullmatch(r"[\s,]*(\d{1,3}([\s,]+|$))+", typed):
        raise InputError(f"“{typed}” should list the lines of the rubric that are met, such as 1,3, or say none.")
    return [int(number) for number in re.findall(r"\d+", typed)]


def _show_waiting(found: list[Result], handout: str, ask: bool) -> None:
    by_question: dict[str, list[tuple[Result, Slot]]] = {}
    for result in found:
        waiting = result.waiting
        for slot in result.questions:
            if slot in waiting or slot.name in result.replaced:
                by_question.setdefault(slot.name, []).append((result, slot))
    for answers in by_question.values():
        _show_question(*answers[0])
        for result, slot in answers:
            _show_answer(result, slot)
            while ask and not _asked(result, slot):
                pass
        say()
    if not by_question:
        say("No answer waits for you.")
    elif not ask:
        say(f"To mark one: handprop mark {handout} STUDENT QUESTION POINTS, or --rubric 1,3 in place of POINTS.")
        say(f"To be asked for each in turn: handprop mark {handout} --ask")


def _asked(result: Result, slot: Slot) -> bool:
    """Each mark is saved as it is typed. False if it must be typed again."""
    from ... import judging

    rubric = ", r and the rubric lines met" if result.sheet.questions[slot.name].rubric else ""
    prompt = f"    Points out of {slot.points}{rubric}, or Enter to skip"
    typed = typer.prompt(prompt, default="", show_default=False).strip()
    try:
        if typed.lower().startswith("r"):
            judging.set_rubric_mark(result.record, result.code, slot.name, _lines(typed[1:]))
        elif typed:
            judging.set_mark(result.record, result.code, slot.name, _points(typed))
    except InputError as error:
        say(f"    {error}")
        return False
    return True


def _show_question(result: Result, slot: Slot) -> None:
    question = result.sheet.questions[slot.name]
    say(f"{slot.number} ({slot.name}, {counted(slot.points, 'point')}): {question.prompt}")
    for number, line in enumerate(question.rubric, start=1):
        say(f"  Rubric {number}: {line}")
    if question.model_answer:
        say(f"  Model answer: {question.model_answer}")


def _show_answer(result: Result, slot: Slot) -> None:
    answer, mark = result.answers.get(slot.name), result.marks.get(slot.name)
    say(f"  {named(result.name, result.id)}, sheet {result.code}, {slot.number}:")
    for line in answer.text.splitlines() if answer else ():
        say(f"      {line}")
    key = result.sheet.questions[slot.name].answer
    by_hand = result.hand_marks.get(slot.name)
    said = [
        f"The key is {key}." if key else "",
        f"You gave {by_hand.points:g}{' to an earlier answer' if by_hand.replaced else ''}." if by_hand else "",
        mark.note if mark else "",
    ]
    if any(said):
        say(f"    {' '.join(filter(None, said))}")


def excuse(
    assignment: AssignmentName,
    student: StudentName,
    comment: Comment = "",
    undo: Undo = False,
    folder: ClassFolder = HERE,
) -> None:
    """Excuse a student from an assignment."""
    from ... import judging
    from ...record import open_record
    from ...record.students import find_student

    with open_record(folder) as record:
        found = find_student(record, student)
        judging.excuse(record, assignment, found.id, comment, undo=undo)
    say(f"{found.label} is {'no longer ' if undo else ''}excused from {assignment}.")


def drop(
    assignment: AssignmentName,
    questions: Annotated[
        list[str],
        typer.Argument(
            metavar="QUESTION...", help="A number such as 2b, a name, a whole problem such as 2, code or written."
        ),
    ],
    comment: Comment = "",
    undo: Undo = False,
    folder: ClassFolder = HERE,
) -> None:
    """Leave questions out of everyone's marks.

    Numbers are those on most of the sheets. The same question goes for a student whose sheet numbers it differently.
    """
    from ... import judging
    from ...record import open_record

    with open_record(folder) as record:
        slots = judging.drop(record, assignment, questions, comment, undo=undo)
    what = listed((f"{slot.number} ({slot.name})" for slot in slots), most=60)
    say(f"{'Brought back' if undo else 'Dropped'} for everyone: {what}.")


def release(assignment: AssignmentName, undo: Undo = False, folder: ClassFolder = HERE) -> None:
    """Let students have their feedback on an assessment."""
    from ... import judging
    from ...record import open_record

    with open_record(folder) as record:
        judging.release(record, assignment, undo=undo)
    say(f"Feedback on {assignment} is {'held back' if undo else 'released'}.")


def history(
    assignment: Annotated[str | None, typer.Argument(metavar="ASSIGNMENT")] = None,
    student: Annotated[str | None, typer.Option(metavar="WHO", help="Only what concerns this student.")] = None,
    folder: ClassFolder = HERE,
) -> None:
    """List every decision made by hand."""
    from ...record import open_record
    from ...record.history import history as entries_of
    from ...record.sheets import find_handout
    from ...record.students import find_student

    with open_record(folder) as record:
        entries = entries_of(
            record,
            find_handout(record, assignment).assignment if assignment else None,
            find_student(record, student).id if student else None,
        )
    rows = [
        (each.at[:16].replace("T", " "), each.assignment, each.student or "everyone", each.what) for each in entries
    ]
    if rows:
        say_table(("When", "Assignment", "Student", "Decision"), rows)
    else:
        say("Nothing has been decided by hand.")
