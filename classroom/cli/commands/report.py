"""`handprop report`: the teacher's page."""

from typing import Annotated

import typer

from ...wording import counted, listed
from ..console import say
from ..options import HERE, AssignmentName, ClassFolder


def register(app: typer.Typer) -> None:
    app.command()(report)


def report(
    assignment: AssignmentName,
    period: Annotated[str, typer.Option(metavar="NAME", help="Only this period.", show_default=False)] = "",
    folder: ClassFolder = HERE,
) -> None:
    """Say what to reteach, and write the class report."""
    from ....generator.pdf.pango import NoPango, has_pango
    from ...record import open_record
    from ...report import report_for, write_report

    with open_record(folder) as record:
        found = report_for(record, assignment, period)
        path, notes = write_report(record, found) if has_pango() else (None, [str(NoPango())])
    say(f"{found.title}: {found.handed_in:,} of {found.expected:,} handed in.")
    for item in found.reteach:
        say(f"\nReteach: {item.heading} ({counted(item.students, 'student')})\n  {item.detail}")
    say()
    if found.missing:
        say(f"Not handed in: {listed(found.missing)}.")
    for line in found.waiting:
        say(f"Waiting for you: {line}")
    for case in found.copying:
        numbers, sources = listed(each.number for each in case.answers), listed(case.sources, 4)
        say(f"Answers from another sheet: what {case.student} gave for {numbers} is right for {sources}.")
    for note in notes:
        say(note)
    if path:
        say(f"The report, for you alone: {path}")
