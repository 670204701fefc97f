"""After a scan: `handprop scans`, `confirm`, `place` and `no-page`."""

import re
from dataclasses import asdict
from typing import Annotated

import typer

from ....engine.errors import InputError
from ...wording import counted
from ..console import say, say_json, say_table
from ..options import HERE, AsJson, AssignmentName, ClassFolder, Undo

_STUDENT_HELP = "A student or a sheet code."


def register(app: typer.Typer) -> None:
    for command in (scans, confirm, place, no_page):
        app.command()(command)


def scans(
    assignment: AssignmentName,
    everything: Annotated[bool, typer.Option("--all", help="List settled and confirmed readings too.")] = False,
    as_json: AsJson = False,
    folder: ClassFolder = HERE,
) -> None:
    """List the scanned answers and pages that wait for you."""
    from ...record import open_record
    from ...scans.contact_sheet import write_contact_sheet
    from ...scans.review import GROUPS, WAITING, review

    with open_record(folder) as record:
        found = review(record, assignment)
        groups = [group for group in (GROUPS if everything else WAITING) if found.cards[group]]
        if as_json:
            readings = [
                {**asdict(card), "question": card.question.name, "group": group}
                for group in groups
                for card in found.cards[group]
            ]
            lost, missing = (
                [{**asdict(page), "picture": str(page.picture)} for page in pages]
                for pages in (found.lost, found.missing)
            )
            say_json({"readings": readings, "lost": lost, "missing": missing})
            return
        pictures = write_contact_sheet(record, found, groups) if groups else None
    for group in groups:
        say(f"{GROUPS[group].title}. {GROUPS[group].task}")
        rows = ((card.id, card.student, card.question.number, card.text, card.scan_page) for card in found.cards[group])
        say_table(("Reading", "Student", "Question", "Read as", "Scanned page"), rows)
        say()
    for problem in found.problems:
        say(f"{problem.file}: {problem.reason}")
    say(found.summary)
    if pictures:
        say(f"Open {pictures} to see each picture, with the `handprop confirm` command for each screenful.")


def confirm(
    readings: Annotated[
        list[str],
        typer.Argument(
            metavar="READING...",
            help="41 agrees with reading 41; 41=-1.5 corrects it; 41= says it is blank; 41=x says it is no answer.",
        ),
    ],
    folder: ClassFolder = HERE,
) -> None:
    """Say what is written in scanned answers.

    Name them by the numbers that `handprop scans` gives them.
    """
    from ...record import open_record
    from ...scans import deciding

    typed: dict[int, str | None] = {}
    for each in readings:
        if not (match := re.fullmatch(r"([0-9]{1,15})(?:=(.*))?", each)):
            raise InputError(
                f"“{each}” is not a reading. Give its number, as in 41 or 41=-1.5. `handprop scans` lists them."
            )
        typed[int(match[1])] = match[2]
    with open_record(folder) as record:
        notes = deciding.confirm(record, typed)
    say("\n".join([f"Confirmed {counted(len(typed), 'reading')}. `handprop scans` shows what still waits.", *notes]))


def place(
    assignment: AssignmentName,
    scanned: Annotated[int, typer.Argument(metavar="SCANNED_PAGE", max=10**15, help="As `handprop scans` numbers it.")],
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]", help=_STUDENT_HELP)] = None,
    page: Annotated[int | None, typer.Argument(metavar="[PAGE]", help="The page number printed on it.")] = None,
    discard: Annotated[bool, typer.Option("--discard", help="Count it for nobody.")] = False,
    folder: ClassFolder = HERE,
) -> None:
    """Say whose page a scanned page is.

    With no student, it goes where its own code says.
    """
    from ....assignments.scan_layout import PageLabel
    from ...judging import find_sheet
    from ...record import open_record
    from ...scans.deciding import discard_page, place_page

    if (student is None) != (page is None) or (discard and student):
        raise InputError("Give both the student and the page number, or --discard alone.")
    with open_record(folder) as record:
        label = PageLabel(find_sheet(record, assignment, student).code, page) if student and page is not None else None
        notes = discard_page(record, scanned) if discard else place_page(record, scanned, label)
    say("\n".join([f"Scanned page {scanned} is {'set aside' if discard else 'placed and read'}.", *notes]))


def no_page(
    assignment: AssignmentName,
    student: Annotated[str, typer.Argument(metavar="STUDENT", help=_STUDENT_HELP)],
    page: Annotated[int, typer.Argument(metavar="PAGE", help="The page of their sheet.")],
    undo: Undo = False,
    folder: ClassFolder = HERE,
) -> None:
    """Say that a missing page was never handed in.

    Its questions count as blank, until a scan of it turns up.
    """
    from ....assignments.scan_layout import PageLabel
    from ...judging import find_sheet
    from ...record import open_record
    from ...scans.deciding import set_not_handed_in

    with open_record(folder) as record:
        code = find_sheet(record, assignment, student).code
        notes = set_not_handed_in(record, PageLabel(code, page), undo=undo)
    say("\n".join([f"Page {page} of {code} {'waits for a scan' if undo else 'counts as blank'}.", *notes]))
