"""Dealing sheets, storing them, and then writing their files. A sheet that has been issued is never replaced."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from ..assignments.catalog import Catalog
from ..assignments.loading import Assignment
from ..assignments.sheet import Sheet
from ..engine.errors import InputError
from ..generator.copies import Paper
from ..generator.dealing import Dealer
from .people import Student
from .printing import print_handout
from .progress import Progress, unseen_progress
from .record import Record, create_record, has_record, open_record
from .record.locks import turn_at
from .record.quizzes import quiz_versions
from .record.sheets import (
    Handout,
    IssuedSheet,
    SheetKind,
    add_sheet,
    codes_in_use,
    find_handout,
    handouts,
    issued_sheets,
    load_sheet,
    sheets_in,
)
from .record.students import find_student, students
from .results import results
from .wording import counted, listed

USUAL_COPIES = 30
_CODE_ALONE = "code"  # the assignment that is nothing but code exercises


@dataclass(frozen=True)
class Choices:
    """None means as before: paper and code exercises are remembered for the class, the others for each assignment."""

    paper: Paper | None = None
    code_exercises: bool | None = None
    textbook: bool | None = None
    scan: bool | None = None
    versions: int | None = None
    copies: int | None = None  # lettered copies in all, counting those already issued
    class_notebook: bool | None = None  # unless chosen, every assignment but an assessment has one


@dataclass(frozen=True)
class Issued:
    handout: str
    new: int
    total: int
    files: list[Path]
    late: list[Path]  # among `files`, each late student's own worksheet
    notes: list[str]


def generate(
    folder: Path, names: Sequence[str], choices: Choices, progress: Progress = unseen_progress
) -> list[Issued]:
    """Give a sheet of each assignment to whoever has none, and write whatever files are missing or out of date."""
    catalog = Catalog(folder)
    needs_no_roster = bool(choices.versions or choices.textbook)
    with open_record(folder) if has_record(folder) or not needs_no_roster else nullcontext() as record:
        rounds = {each.name: each for each in handouts(record) if each.name != each.assignment} if record else {}
        has_code = record.setting("code_exercises", True) if record else True
    has_code = has_code if choices.code_exercises is None else choices.code_exercises
    every = [name for name in catalog.assignment_names if has_code or name != _CODE_ALONE]
    wanted = dict.fromkeys(each for name in names for each in (every if name.lower() == "all" else [name]))
    # Every file is loaded first, so that a mistake in one changes nothing.
    jobs = [rounds.get(name) or catalog.assignment(name) for name in wanted]
    with create_record(folder) as record, turn_at("printing", folder, progress):
        dealt = [_deal(record, job, choices, progress) if isinstance(job, Assignment) else (job, 0, []) for job in jobs]
        return [_print(record, handout, new, notes, choices, progress) for handout, new, notes in dealt]


def retake(
    record: Record, name: str, who: Sequence[str], choices: Choices, progress: Progress = unseen_progress
) -> Issued:
    """A new version, with its own code, for each of these students."""
    with turn_at("printing", record.folder, progress):
        source = _source(record, name)
        chosen = _chosen(record, who)
        if begun := _cut_short(record, source, "retake", chosen):
            return _print(record, begun, len(chosen), [], choices, progress)
        handout = _next_round(record, source, "retake")
        dealer = _dealer(
            record, Catalog(record.folder).assignment(source.assignment), handout, replace(choices, textbook=False)
        )
        sheets = dealer.deal([student.accommodations for student in chosen])
        _store(record, handout, "retake", [student.id for student in chosen], sheets)
        return _print(record, handout, len(sheets), [], choices, progress)


def practice(
    record: Record, name: str, who: Sequence[str], choices: Choices, progress: Progress = unseen_progress
) -> Issued:
    """A fresh sheet for each of these students, or for all who have handed in, aimed at their own mistakes."""
    with turn_at("printing", record.folder, progress):
        worked = {each.id: each for each in results(record, name) if each.attempted}
        source = find_handout(record, find_handout(record, name).assignment)
        asked = _chosen(record, who) if who else students(record)
        chosen = [student for student in asked if student.id in worked]
        if not chosen:
            raise InputError(f"There is no marked work to aim practice at. Run `handprop grade {name} FILES` first.")
        without = [student.label for student in asked if student.id not in worked]
        notes = [f"No practice for those with no marked work: {listed(without)}."] if without else []
        if begun := _cut_short(record, source, "practice", chosen):
            return _print(record, begun, len(chosen), notes, choices, progress)
        handout = replace(
            _next_round(record, source, "practice"), purpose="practice", title=f"{source.title} (practice)"
        )
        dealer = _dealer(
            record, Catalog(record.folder).assignment(source.assignment), handout, replace(choices, textbook=False)
        )
        sheets = dealer.practice(
            [(worked[each.id].sheet, worked[each.id].marks, each.accommodations) for each in chosen]
        )
        _store(record, handout, "practice", [student.id for student in chosen], sheets)
        return _print(record, handout, len(sheets), notes, choices, progress)


def scoring_below(record: Record, name: str, percent: float) -> list[str]:
    """The ids of the students whose score cannot reach this share, even with what is still to be marked."""
    present = {student.id for student in students(record)}
    return [
        each.id
        for each in results(record, name)
        if each.id in present and each.handed_in and not each.excused and each.could_reach * 100 < percent
    ]


def _deal(
    record: Record, assignment: Assignment, choices: Choices, progress: Progress
) -> tuple[Handout, int, list[str]]:
    handout = Handout(assignment.name, assignment.name, assignment.title, assignment.purpose)
    if any(each.name == handout.name != each.assignment for each in handouts(record)):
        raise InputError(f"This class already has a round of sheets called {handout.name}. Rename that assignment.")
    issued = sheets_in(record, handout)
    lettered = sum(each.kind == "lettered" for each in issued)
    has_sheet = {each.student for each in issued}
    waiting = [student for student in students(record) if student.id not in has_sheet]
    textbook = _remembered(record, f"{assignment.name}/textbook", choices.textbook, False)
    has_roster = record.setting("has_roster")
    versions = choices.versions or (
        None if has_roster else record.setting(f"{assignment.name}/versions", 1 if textbook else None)
    )
    if choices.copies and not versions:
        raise InputError("--copies says how many lettered copies to make, so it goes with --versions.")
    if not versions and not waiting and not issued:
        raise InputError(
            "This class has no students. Add them with `handprop init --roster FILE`, or use --versions N."
        )

    sheets: list[Sheet] = []
    if versions:
        usual = lettered or max(len(waiting) if has_roster and waiting else USUAL_COPIES, versions)
        more = (choices.copies or usual) - lettered
        if more > 0:
            progress(f"Dealing {handout.name}", 0, more)
            sheets = _dealer(record, assignment, handout, choices).lettered(versions, more)
        labels = _copy_labels(record, handout, sheets)
    else:
        if waiting:
            progress(f"Dealing {handout.name}", 0, len(waiting))
            sheets = _dealer(record, assignment, handout, choices).deal([each.accommodations for each in waiting])
        labels = [student.id for student in waiting]
    with record.transaction():
        _store(record, handout, "lettered" if versions else "own", labels, sheets)
        chosen = {name: getattr(choices, name) for name in ("textbook", "scan", "versions", "class_notebook")}
        for name, value in chosen.items():
            if value is not None and (sheets or name != "versions"):
                record.set_setting(f"{assignment.name}/{name}", value)
    notes = _kept_notes(handout, issued, choices, bool(versions) and not sheets)
    if versions and sheets and (unserved := [each.label for each in waiting if each.accommodations]):
        notes.append(
            f"Lettered copies have no accommodations. For {listed(unserved)}: "
            f"handprop retake {handout.name} STUDENT makes a sheet of their own."
        )
    if lettered and sheets and not versions:
        notes.append("The lettered copies can still be graded too, each by its own sheet code.")
    return handout, len(sheets), notes


def _kept_notes(handout: Handout, issued: list[IssuedSheet], choices: Choices, no_more_copies: bool) -> list[str]:
    notes = []
    if issued and (choices.textbook is not None or choices.scan is not None or choices.code_exercises is not None):
        notes.append(
            f"The {counted(len(issued), 'sheet')} already issued stay as they are: your choices apply to new ones."
        )
    if choices.code_exercises is False and any(slot.kind == "code" for each in issued for slot in each.questions):
        notes.append(f"To leave their code exercises out of the marks: handprop drop {handout.name} code")
    if no_more_copies:
        notes.append("For more lettered copies, give the number that you want in all with --copies.")
    return notes


def _remembered(record: Record, setting: str, chosen: bool | None, usual: bool) -> bool:
    return bool(record.setting(setting, usual)) if chosen is None else chosen


def _dealer(record: Record, assignment: Assignment, handout: Handout, choices: Choices) -> Dealer:
    earlier = [each for each in issued_sheets(record, handout.assignment) if each.kind != "borrowed"]
    return Dealer(
        assignment,
        # Once a student is erased there are fewer sheets, and the next draw must not be theirs again.
        f"{record.secret}/{handout.name}/{record.setting('students_erased', 0)}",
        issued=[*(load_sheet(record, each.code) for each in earlier), *quiz_versions(record, assignment.name)],
        codes_in_use=codes_in_use(record),
        textbook=_remembered(record, f"{assignment.name}/textbook", choices.textbook, False),
        code_exercises=_remembered(record, "code_exercises", choices.code_exercises, True),
        scan=_remembered(record, f"{assignment.name}/scan", choices.scan, False),
    )


def _copy_labels(record: Record, handout: Handout, sheets: Sequence[Sheet]) -> list[str]:
    taken = {each.label for each in issued_sheets(record, handout.assignment)}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    labels = []
    for sheet in sheets:
        while (label := f"{handout.name}-{sheet.version}{next(numbers[sheet.version]):02}") in taken:
            pass
        labels.append(label)
    return labels


def _store(record: Record, handout: Handout, kind: SheetKind, labels: Sequence[str], sheets: Sequence[Sheet]) -> None:
    with record.transaction():
        for label, sheet in zip(labels, sheets, strict=True):
            add_sheet(record, sheet, handout, kind, label)


def _print(
    record: Record, handout: Handout, new: int, notes: list[str], choices: Choices, progress: Progress
) -> Issued:
    for setting, value in (("paper", choices.paper), ("code_exercises", choices.code_exercises)):
        if value is not None:
            record.set_setting(setting, value)
    printed = print_handout(record, handout, progress)
    return Issued(handout.name, new, printed.sheets, printed.files, printed.late, notes + printed.notes)


def _source(record: Record, name: str) -> Handout:
    found = find_handout(record, name)
    if found.is_practice:
        raise InputError(f"{found.name} is practice. For more of it: handprop practice {found.name}")
    return find_handout(record, found.assignment)


def _chosen(record: Record, who: Sequence[str]) -> list[Student]:
    present = students(record)
    ids = {find_student(record, typed).id for typed in who}
    if gone := ids - {student.id for student in present}:
        raise InputError(f"{listed(sorted(gone))} has left the class. A roster with them on it brings them back.")
    if not ids:
        raise InputError("There is nobody to make a sheet for. Name at least one student.")
    return [student for student in present if student.id in ids]


def _cut_short(record: Record, source: Handout, kind: SheetKind, chosen: Sequence[Student]) -> Handout | None:
    """A round for just these students that was dealt, and stopped before its files were written."""
    unprinted: dict[str, set[str | None]] = defaultdict(set)
    for each in issued_sheets(record, source.assignment):
        if each.kind == kind and not each.printed:
            unprinted[each.handout].add(each.student)
    ids = {student.id for student in chosen}
    return next((find_handout(record, name) for name, theirs in unprinted.items() if theirs == ids), None)


def _next_round(record: Record, source: Handout, kind: SheetKind) -> Handout:
    taken = {each.name for each in handouts(record)} | set(Catalog(record.folder).assignment_names)
    names = (f"{source.name}-{kind}{f'-{number}' if number > 1 else ''}" for number in count(1))
    return replace(source, name=next(name for name in names if name not in taken))
