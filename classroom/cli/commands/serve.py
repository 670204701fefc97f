"""`handprop serve`."""

from typing import Annotated

import typer

from ..console import say
from ..options import HERE, ClassFolder


def register(app: typer.Typer) -> None:
    app.command()(serve)


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 picks a free one.")] = 8150,
    share: Annotated[bool, typer.Option("--share", help="Let students on this network sign in.")] = False,
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open the app in your browser.")] = True,
    folder: ClassFolder = HERE,
) -> None:
    """Teach the unit from your browser."""
    from ...web.server import Server

    server = Server(folder, port, share)
    say(f"Your private link: {server.site.teacher_link}")
    server.run()
