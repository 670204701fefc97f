"""What commands print. Names and answers are always plain text: never markup, and never terminal controls."""

import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import typer

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def say(text: str = "") -> None:
    print(_plain(text), flush=True)


def warn(text: str) -> None:
    """Print on standard error, which keeps --json clean."""
    print(_plain(text), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2), flush=True)


def say_table(headings: Sequence[str], rows: Iterable[Sequence[object]], right: Collection[str] = ()) -> None:
    """Print columns, one line for each row, with those headed by `right` aligned as numbers.

    Rich's own tables would wrap or cut ids to fit the window, and take a millisecond a cell.
    """
    from rich.cells import cell_len

    cells = [[" ".join(str(cell).split()) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])

    def padded(cell: str, heading: str, width: int) -> str:
        space = " " * (width - cell_len(cell))
        return space + cell if heading in right else cell + space

    say("\n".join("  ".join(map(padded, row, headings, widths)).rstrip() for row in cells))


def choose(choices: Sequence[str]) -> int:
    """Ask for one of these, and return its place in them."""
    for number, choice in enumerate(choices, start=1):
        say(f"  {number}  {choice}")
    while not 1 <= (chosen := int(typer.prompt("Number", type=int))) <= len(choices):
        say(f"Type a number from 1 to {len(choices)}.")
    return chosen - 1


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yield `progress(stage, done, total)`. On standard error: a bar in a terminal, or else a line for each stage."""
    if not sys.stderr.isatty():
        stages: set[str] = set()

        def announce(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages.add(stage)
                warn(f"{stage}...")

        yield announce
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    # No refreshing thread: printing and the sandbox start processes while the bar shows.
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("", visible=False)

        def advance(stage: str, done: int, total: int) -> None:
            redraw = done == total or done % max(total // 50, 1) == 0
            bar.update(task, description=_plain(stage), completed=done, total=total, visible=True, refresh=redraw)

        yield advance
