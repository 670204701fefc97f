"""`handprop backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from ..console import say
from ..options import HERE, ClassFolder


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)


def backup(
    to: Annotated[
        Path | None, typer.Argument(metavar="FILE_OR_FOLDER", help="By default, the class's backups folder.")
    ] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Copy the record: every sheet, submission and mark."""
    from ...record import open_record
    from ...record.backups import back_up

    with open_record(folder) as record:
        say(f"Backed up to {back_up(record, to)}")


def restore(
    file: Annotated[Path | None, typer.Argument(metavar="BACKUP", help="Leave it out to list the backups.")] = None,
    folder: ClassFolder = HERE,
) -> None:
    """Go back to a backup. The record that it replaces is kept."""
    from ...record import backups

    if file is None:
        found = backups.backups_in(folder)
        for path in found:
            say(str(path))
        say(
            "To go back to one: handprop restore BACKUP"
            if found
            else f"There is no backup in {folder / backups.FOLDER}."
        )
        return
    kept = backups.restore(folder, file)
    say(f"Restored {file}.")
    if kept:
        say(f"The record that it replaced is kept as {kept}")
    say("To make an assignment's files match it again: handprop generate ASSIGNMENT")
