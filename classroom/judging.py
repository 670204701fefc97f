"""The teacher's last word. Each decision survives every regrade and goes into the history."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from string import ascii_lowercase

from ..assignments.codes import read_code
from ..engine.errors import InputError
from .record import Record
from .record.decisions import Counting, dropped, is_excused
from .record.history import log
from .record.sheets import IssuedSheet, Slot, find_handout, issued_sheets, sheets_of
from .record.students import find_student
from .results import Result, result_for, sheet_results, whole
from .wording import counted, listed, named


def find_sheet(record: Record, handout: str, who: str) -> Result:
    """The sheet with this code or label, or this student's sheet: the one they worked, where they have several."""
    found = find_handout(record, handout)
    sheets = issued_sheets(record, found.assignment)
    code = read_code(who)
    for issued in sheets:
        if issued.code == code or (issued.kind == "lettered" and issued.label.casefold() == who.casefold()):
            return result_for(record, issued.code)
    student = find_student(record, who)
    own = [each for each in sheets_of(record, found) if each.student == student.id]
    if not own:
        raise InputError(f"{named(student.name, student.id)} has no sheet for {found.name}.")
    candidates = sheet_results(record, own)
    worked = [each for each in candidates if each.attempted] or candidates[:1]
    if len(worked) > 1:
        choices = " or ".join(f"{each.code} ({each.issued.handout})" for each in worked)
        raise InputError(f"{named(student.name, student.id)} worked more than one sheet. Name it by code: {choices}.")
    return worked[0]


def find_question(questions: Sequence[Slot], typed: str) -> Slot:
    wanted = typed.strip().casefold()
    for slot in questions:
        if wanted in (slot.name.casefold(), slot.number):
            return slot
    numbers = listed((slot.number for slot in questions), most=60)
    raise InputError(f"There is no question {typed!r} here. Give its name, or one of {numbers}.")


def set_mark(record: Record, code: str, question: str, points: float, comment: str = "") -> Result:
    """Give a question these points, whatever the automatic mark says."""
    return _hand_mark(record, code, question, points, (), comment)


def set_rubric_mark(record: Record, code: str, question: str, met: Collection[int], comment: str = "") -> Result:
    """Mark a written answer by the lines of its rubric that it meets, counted from 1."""
    result = result_for(record, code)
    slot = find_question(result.issued.questions, question)
    rubric = result.sheet.questions[slot.name].rubric
    if not rubric:
        raise InputError(f"Question {slot.number} has no rubric. Give it points instead.")
    if not set(met) <= set(range(1, len(rubric) + 1)):
        raise InputError(f"The rubric of {slot.number} has lines 1 to {len(rubric)}. Name only those.")
    lines = sorted(set(met))
    return _hand_mark(record, code, question, slot.points * len(lines) / len(rubric), lines, comment)


def _hand_mark(record: Record, code: str, question: str, points: float, rubric: Sequence[int], comment: str) -> Result:
    with record.transaction():
        before = result_for(record, code)
        slot = find_question(before.issued.questions, question)
        if not 0 <= points <= slot.points:
            raise InputError(
                f"Question {slot.number} is worth {counted(slot.points, 'point')}. Give it 0 to {slot.points}."
            )
        record.run(
            "INSERT OR REPLACE INTO hand_marks (code, question, points, rubric, comment) VALUES (?, ?, ?, ?, ?)",
            *(code, slot.name, whole(points), json.dumps(rubric), comment),
        )
        old = before.marks.get(slot.name)
        was = f" (was {whole(old.points)}, {old.status})" if old else ""
        lines = f", meeting rubric lines {listed(map(str, rubric))}" if rubric else ""
        what = f"Marked {slot.number} on {code}: {whole(points)} of {slot.points}{lines}{was}. {comment}"
        log(record, before.issued.assignment, what.strip(), code=code)
        return result_for(record, code)


def clear_mark(record: Record, code: str, question: str) -> Result:
    """Go back to the automatic mark."""
    with record.transaction():
        before = result_for(record, code)
        slot = find_question(before.issued.questions, question)
        if slot.name not in before.hand_marks:
            raise InputError(f"Question {slot.number} on {code} was not marked by hand.")
        record.run("DELETE FROM hand_marks WHERE code = ? AND question = ?", code, slot.name)
        log(
            record, before.issued.assignment, f"Went back to the automatic mark for {slot.number} on {code}.", code=code
        )
        return result_for(record, code)


def excuse(record: Record, handout: str, student_id: str, comment: str = "", *, undo: bool = False) -> None:
    with record.transaction():
        assignment = _for_marks(record, handout)
        student = find_student(record, student_id).id
        if undo and not is_excused(record, assignment, student):
            raise InputError(f"{student} is not excused from {assignment}. `handprop history` lists what was decided.")
        if undo:
            record.run("DELETE FROM excusals WHERE assignment = ? AND student = ?", assignment, student)
        else:
            record.run("INSERT OR REPLACE INTO excusals VALUES (?, ?, ?)", assignment, student, comment)
        log(record, assignment, f"{'No longer excused' if undo else 'Excused'}. {comment}".strip(), student=student)


def drop(
    record: Record, handout: str, questions: Sequence[str], comment: str = "", *, undo: bool = False
) -> list[Slot]:
    """Leave questions out of everyone's marks. Each is a name, a number, a problem's number, "code" or "written"."""
    with record.transaction():
        assignment = _for_marks(record, handout)
        sheets = sheets_of(record, find_handout(record, assignment))
        known, commonest = usual_questions(sheets), _layouts(sheets)[0]
        chosen = list(dict.fromkeys(slot for typed in questions for slot in _meant(known, commonest, typed)))
        names = {slot.name for slot in chosen}
        if undo and names.isdisjoint(dropped(record, assignment)):
            raise InputError(f"{listed(questions)} was not dropped. `handprop history {assignment}` lists what was.")
        now_dropped = dropped(record, assignment) - names if undo else dropped(record, assignment) | names
        if all(slot.name in now_dropped for slot in known if slot.points):
            raise InputError(f"That would leave {assignment} with no points. Keep at least one question.")
        record.set_setting(f"{assignment}/dropped", sorted(now_dropped))
        what = listed((f"{slot.number} ({slot.name})" for slot in chosen), most=60)
        log(record, assignment, f"{'Brought back' if undo else 'Dropped'} {what}. {comment}".strip())
    return chosen


def usual_questions(sheets: Sequence[IssuedSheet]) -> list[Slot]:
    """Every question on any of the sheets, numbered as on most of them. Accommodations can change the numbering."""
    slots: dict[str, Slot] = {}
    for layout in _layouts(sheets):
        for slot in layout:
            slots.setdefault(slot.name, slot)
    return list(slots.values())


def _layouts(sheets: Sequence[IssuedSheet]) -> list[tuple[Slot, ...]]:
    """The commonest first. In a tie, that with no problem left out and no extension added."""
    counts = Counter(each.questions for each in sheets)
    return sorted(counts, key=lambda slots: (-counts[slots], -sum(slot.points for slot in slots), len(slots)))


def _meant(known: list[Slot], commonest: Sequence[Slot], typed: str) -> list[Slot]:
    """A number is always that on most of the sheets, never also a question from one that is numbered differently."""
    wanted = typed.strip().casefold()
    return (
        [slot for slot in commonest if slot.number.rstrip(ascii_lowercase) == wanted]
        or [slot for slot in known if wanted in (slot.kind, slot.name.casefold())]
        or [find_question(commonest, typed)]
    )


def set_counting(record: Record, handout: str, rule: Counting) -> None:
    with record.transaction():
        assignment = _for_marks(record, handout)
        record.set_setting(f"{assignment}/counting", rule)
        log(record, assignment, f"The {rule} of a student's sheets counts.")


def release(record: Record, handout: str, *, undo: bool = False) -> None:
    """Let students see their feedback, or stop that."""
    with record.transaction():
        assignment = _for_marks(record, handout)
        record.set_setting(f"{assignment}/released", not undo)
        log(record, assignment, "Feedback is held back." if undo else "Feedback is released.")


def waiting_for_teacher(record: Record, handout: str) -> list[Result]:
    """The sheets with an answer to mark, or with a hand mark on an answer that has since been replaced."""
    every = sheet_results(record, sheets_of(record, find_handout(record, handout)))
    return [each for each in every if not each.excused and (each.waiting or each.replaced)]


def _for_marks(record: Record, handout: str) -> str:
    found = find_handout(record, handout)
    if found.is_practice:
        raise InputError(f"{found.name} is practice, which counts for nothing. Did you mean {found.assignment}?")
    return found.assignment
