"""`handprop generate`, `retake` and `practice`."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ....engine.errors import InputError
from ...wording import counted, listed
from ..console import progress_bar, say
from ..options import HERE, AssignmentName, ClassFolder

if TYPE_CHECKING:
    from ...issuing import Issued

MOST_COPIES = 5000
PaperSize = Annotated[
    Literal["letter", "a4"] | None,
    typer.Option(case_sensitive=False, help="Remembered for the class. At first it is letter."),
]
Scan = Annotated[
    bool | None,
    typer.Option("--scan/--no-scan", help="Print answer cells, so that `grade` can read a scan of the pile."),
]
Students = Annotated[list[str] | None, typer.Argument(metavar="STUDENT...", help="Ids, emails, usernames or names.")]
Below = Annotated[
    float | None, typer.Option(metavar="PERCENT", min=0, max=100, help="Also everyone who scored under this.")
]


def register(app: typer.Typer) -> None:
    app.command()(generate)
    app.command()(practice)
    app.command()(retake)


def generate(
    assignments: Annotated[list[str], typer.Argument(metavar="ASSIGNMENT...", help="Such as day1, or all.")],
    paper: PaperSize = None,
    code: Annotated[
        bool | None,
        typer.Option("--code/--no-code", help="Whether notebooks have code exercises. Remembered for the class."),
    ] = None,
    scan: Scan = None,
    textbook: Annotated[
        bool | None, typer.Option("--textbook/--no-textbook", help="Give everyone the textbook's numbers.")
    ] = None,
    versions: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=26, help="Make N lettered versions, with a blank for the name."),
    ] = None,
    copies: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, max=MOST_COPIES, help="Lettered copies in all: by default one a student, or 30."
        ),
    ] = None,
    class_notebook: Annotated[
        bool | None,
        typer.Option(
            "--class-notebook/--no-class-notebook",
            help="Make one notebook to post to everyone. At first, for all but the assessment.",
        ),
    ] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Make worksheets, notebooks and keys for whoever has none."""
    from ... import issuing

    choices = issuing.Choices(paper, code, textbook, scan, versions, copies, class_notebook)
    with progress_bar() as progress:
        issued = issuing.generate(folder, assignments, choices, progress)
    for each in issued:
        _report(each, folder)


def practice(
    assignment: AssignmentName,
    students: Students = None,
    below: Below = None,
    paper: PaperSize = None,
    folder: ClassFolder = HERE,
) -> None:
    """Make fresh sheets aimed at each student's mistakes.

    With no students named, everyone who has handed in gets one. Practice is marked by `grade`, and counts for nothing.
    """
    from ... import issuing
    from ...record import open_record

    with open_record(folder) as record, progress_bar() as progress:
        who = [*(students or ()), *(issuing.scoring_below(record, assignment, below) if below is not None else ())]
        if below is not None and not who:
            raise InputError(f"Nobody scored under {below:g}% on {assignment}.")
        issued = issuing.practice(record, assignment, who, issuing.Choices(paper), progress)
    _report(issued, folder)


def retake(
    assignment: AssignmentName,
    students: Students = None,
    below: Below = None,
    everyone: Annotated[bool, typer.Option("--all", help="The whole class.")] = False,
    count: Annotated[
        Literal["best", "latest"] | None,
        typer.Option(case_sensitive=False, help="Which of a student's sheets counts. At first, the best."),
    ] = None,
    paper: PaperSize = None,
    scan: Scan = None,
    folder: ClassFolder = HERE,
) -> None:
    """Make new versions, with their own codes, for a second go.

    With --count and no students, it only changes which sheet counts.
    """
    from ... import issuing
    from ...judging import set_counting
    from ...record import open_record
    from ...record.decisions import counting
    from ...record.sheets import find_handout
    from ...record.students import students as class_students

    if not (students or everyone or count or below is not None):
        raise InputError("Say who is retaking it: name the students, or give --below PERCENT or --all.")
    with open_record(folder) as record:
        name = find_handout(record, assignment).assignment
        who = [each.id for each in class_students(record)] if everyone else list(students or ())
        who += issuing.scoring_below(record, name, below) if below is not None else ()
        if who:
            with progress_bar() as progress:
                issued = issuing.retake(record, assignment, who, issuing.Choices(paper, scan=scan), progress)
            _report(issued, folder)
        elif below is not None:
            raise InputError(f"Nobody scored under {below:g}% on {name}.")
        if count:
            set_counting(record, assignment, count)
        say(f"For {name}, the {counting(record, name)} of each student's sheets counts.")


def _report(issued: Issued, folder: Path) -> None:
    kept = issued.total - issued.new
    said = [counted(issued.new, "new sheet")] * bool(issued.new) + [f"{kept:,} already issued"] * bool(kept)
    say(f"{issued.handout}: {', and '.join(said)}, in {folder / issued.handout}")
    files = sorted((path.parent, path.name) for path in issued.files if path.parent.name != "late")
    for parent, inside in groupby(files, key=itemgetter(0)):
        names = [name for _, name in inside]
        say(f"  {parent}: {counted(len(names), 'notebook') if parent.name == 'notebooks' else listed(names)}")
    for path in issued.late:
        say(f"  Just the new sheet: {path}")
    for note in issued.notes:
        say(f"  {note}")
