"""`handprop gradebook`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ....engine.errors import InputError
from ...wording import counted
from ..console import choose, say, say_table
from ..options import HERE, ClassFolder

if TYPE_CHECKING:
    from ...gradebook import Gradebook
    from ...record import Record


def register(app: typer.Typer) -> None:
    app.command()(gradebook)


def gradebook(
    assignments: Annotated[list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="By default, all.")] = None,
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="LMS_EXPORT", exists=True, dir_okay=False, help="Also fill in a copy of your gradebook's export."
        ),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ASSIGNMENT=HEADING", help="Which of its columns an assignment goes in.")
    ] = None,
    out_of: Annotated[float | None, typer.Option(metavar="POINTS", help="What to scale its marks to.")] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Where to write the filled copy.")
    ] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Write the marks as CSV and XLSX, or into your own gradebook."""
    from ....generator.files import write_file
    from ...gradebook import gradebook_csv, gradebook_xlsx, read_gradebook
    from ...record import open_record

    if into is None and (column or output or out_of is not None):
        raise InputError("--column, --out-of and --output are for filling in an export. Name it with --into FILE.")
    with open_record(folder) as record:
        book = read_gradebook(record, assignments or ())
        if into:
            _fill(record, book, into, output, column or [], out_of)
        else:
            _show(book)
    for note in book.notes:
        say(note)
    for name, content in (("gradebook.csv", gradebook_csv(book)), ("gradebook.xlsx", gradebook_xlsx(book))):
        write_file(folder / name, content)
    say(f"Wrote {folder / 'gradebook.csv'}, and {folder / 'gradebook.xlsx'} with a column for each question.")


def _show(book: Gradebook) -> None:
    from ..showing import score_text

    rows = [
        (person.id, person.name, person.period, *(score_text(found.get(person.id)) for found in book.results.values()))
        for person in book.people
    ]
    say_table(("Id", "Name", "Period", *book.results), rows, right=book.results)
    say()


def _fill(
    record: Record, book: Gradebook, into: Path, output: Path | None, typed: list[str], out_of: float | None
) -> None:
    from ....generator.files import write_file
    from ...gradebook import fill_export
    from ...school.gradebooks import UnclearColumn
    from ...school.tables import read_file

    output = output or record.folder / "exports" / f"{into.stem}-filled{into.suffix}"
    if output.exists() and (output.samefile(into) or output.samefile(record.path)):
        raise InputError(f"{output} must stay as it is. Give --output another name.")
    content, columns = read_file(into), dict(_column(record, book, each) for each in typed)
    while True:
        try:
            filled = fill_export(record, book, content, str(into), columns, out_of)
            break
        except UnclearColumn as unclear:
            if not sys.stdin.isatty():
                raise
            say(f"Which column is for {unclear.assignment}?")
            columns[unclear.assignment] = unclear.choices[choose(unclear.choices)]
    write_file(output, filled.content)
    say(f"Wrote {output}, with {counted(filled.filled, 'mark')} filled in.")
    for note in filled.notes:
        say(note)


def _column(record: Record, book: Gradebook, typed: str) -> tuple[str, str]:
    from ...record.sheets import find_handout

    name, equals, heading = typed.partition("=")
    if equals:
        return find_handout(record, name).assignment, heading
    with_work = [name for name, found in book.results.items() if any(each.handed_in for each in found.values())]
    if len(with_work) != 1:
        raise InputError(
            f'Say which assignment goes in that column, as in --column "{next(iter(book.results))}={typed}".'
        )
    return with_work[0], typed
