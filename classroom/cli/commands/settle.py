"""Whose work is whose: `handprop settle`, `assign` and `withdraw`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ....engine.errors import InputError
from ...wording import counted, named
from ..console import say, warn
from ..options import HERE, AssignmentName, ClassFolder, SandboxChoice, StudentName

if TYPE_CHECKING:
    from ...record.submissions import Held
    from ...results import Result

_RULINGS = """To settle it:
  handprop settle {0} owner     count it for the student whose sheet code it has
  handprop settle {0} sender    count it for the one who sent it, marked against the numbers they worked from
  handprop settle {0} discard   count it for nobody"""


def register(app: typer.Typer) -> None:
    for command in (settle, assign, withdraw):
        app.command()(command)


def settle(
    number: Annotated[
        str | None, typer.Argument(metavar="NUMBER", help="As listed, or several: 3,4,7, or all.")
    ] = None,
    ruling: Annotated[
        Literal["owner", "sender", "discard"] | None, typer.Argument(case_sensitive=False, help="Whom it counts for.")
    ] = None,
    student: Annotated[str | None, typer.Option(metavar="WHO", help="Count it for this student.")] = None,
    code: Annotated[
        str | None, typer.Option("--code", metavar="CODE", help="The sheet that it really answers.")
    ] = None,
    set_aside: Annotated[
        bool, typer.Option("--set-aside", help="List what you discarded or withdrew, which can still be counted.")
    ] = False,
    sandbox_kind: SandboxChoice = None,
    folder: ClassFolder = HERE,
) -> None:
    """List held work, and say whom it counts for."""
    from ....grader.sandbox import Sandbox
    from ... import settling
    from ...record import open_record
    from ...record.submissions import held_work
    from ...results import result_for

    if student and ruling not in (None, "sender"):
        raise InputError(f"--student counts the work for that student, so leave out “{ruling}”.")
    ruling = "sender" if student else ruling or ("owner" if code else None)
    with open_record(folder) as record, Sandbox(sandbox_kind, on_note=warn) as sandbox:
        if number is None and ruling:
            raise InputError("Say which held work, by its number. `handprop settle` lists it.")
        if number in (None, "all"):
            chosen = held_work(record, state="set aside" if set_aside else "waiting")
        else:
            chosen = [settling.find_held(record, id) for id in _ids(number)]
        if ruling is None or not chosen:
            _show(chosen)
            return
        for held in chosen:
            settled = settling.settle(record, held.id, ruling, sandbox, student=student, code=code)
            if settled.code:
                say(f"{held.id}: {_standing(result_for(record, settled.code))}")
            else:
                say(f"{held.id}: It counts for nobody. To change your mind: handprop settle {held.id}")
            for note in settled.notes:
                say(note)


def _ids(typed: str | None) -> list[int]:
    parts = (typed or "").replace(",", " ").split()
    if not parts or not all(part.isdecimal() for part in parts):
        raise InputError(f"“{typed}” is not the number of any held work. `handprop settle` lists it.")
    return list(dict.fromkeys(map(int, parts)))


def _show(held: list[Held]) -> None:
    for each in held:
        say(f"{each.id}. {each.handout}: {each.work.origin or each.work.source}\n   {each.reason}")
    say(f"\n{_RULINGS.format(held[0].id)}" if held else "No work is held.")


def _standing(result: Result) -> str:
    score = f"has {result.score}/{result.most}" if result.handed_in else "has no work"
    return f"{named(result.name, result.id)} {score} on sheet {result.code} of {result.issued.handout}."


def assign(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The copy's sheet code.")],
    student: StudentName,
    folder: ClassFolder = HERE,
) -> None:
    """Say whose a lettered copy is."""
    from ...record import open_record
    from ...settling import assign_copy

    with open_record(folder) as record:
        say(_standing(assign_copy(record, code, student)))


def withdraw(
    assignment: AssignmentName,
    student: Annotated[str | None, typer.Argument(metavar="STUDENT", help="A student or a sheet code.")] = None,
    number: Annotated[
        int | None, typer.Argument(metavar="TRY", help="As `handprop marks ASSIGNMENT STUDENT` numbers it.")
    ] = None,
    file: Annotated[
        str | None, typer.Option(metavar="NAME", help="In place of one try: all that came from this file or folder.")
    ] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Stop a try, or a whole file, from counting.

    For a row typed against the wrong student, say. It is set aside, and `settle` can count it again.
    """
    from ...judging import find_sheet
    from ...record import open_record
    from ...results import result_for
    from ...settling import withdraw_file, withdraw_try

    with open_record(folder) as record:
        if file and not student:
            ids = withdraw_file(record, assignment, file)
            say(f"Withdrew {counted(len(ids), 'try', 'tries')}.")
        elif student and number is not None and not file:
            code = find_sheet(record, assignment, student).code
            ids = [withdraw_try(record, code, number)]
            say(_standing(result_for(record, code)))
            say(f"To move it to another sheet: handprop settle {ids[0]} --code SHEET_CODE")
        else:
            raise InputError("Name a student and the number of their try, or else give --file NAME.")
    say(f"To take this back: handprop settle {','.join(map(str, ids))} owner")
