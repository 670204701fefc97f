"""The command line. Each module in `commands` adds its commands through `register(app)`."""

import atexit
import errno
import gc
import io
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from ...engine.errors import InputError
from . import commands
from .console import warn
from .group import Commands

_ROOM = "Make some room on the disk, and try again. Nothing already saved is lost."
_RIGHTS = "Check that it is not read-only or open in another program, and try again."
_ADVICE = {errno.ENOSPC: _ROOM, errno.EFBIG: _ROOM, errno.EACCES: _RIGHTS, errno.EPERM: _RIGHTS, errno.EROFS: _RIGHTS}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"handprop {version('handprop')}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Neural networks by hand: a different worksheet and notebook for every student, marked automatically."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        cls=Commands,
        callback=_about,
        epilog="For more on any of them: handprop COMMAND --help",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # Python looks for garbage all through its imports, and again as it exits: a tenth of a short command's time.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the console cannot show must not stop a command
    try:
        build_app()(arguments, prog_name="handprop")
    except InputError as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        sys.unraisablehook = lambda _: None  # files that were cut short fail again as Python closes them
        what = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error
        warn(f"Error: {what}. {_ADVICE.get(error.errno or 0, '')}".strip())
        sys.exit(1)
