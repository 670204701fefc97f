"""`handprop serve`."""

import os
import signal
import sys
import threading
import time
from contextlib import suppress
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
    from ...web.server import Server, network_addresses

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), Server(folder, port, share, network_addresses() if share else ()) as server:
        site = server.site
        say(f"handprop is serving {site.folder}\n\nYour private link. Keep it from students:\n  {site.teacher_link}\n")
        if site.student_addresses:
            say(f"Students go to {' or '.join(site.student_addresses)} and sign in with their access codes.")
            _show_qr_code(site.student_addresses[0])
        elif share:
            say("This computer is on no network, so students cannot reach it. Join one, and start again.")
        else:
            say("Only this computer can reach it. To let students in, start it with --share.")
        say("Leave this window open. Ctrl-C stops the app.")
        if browser:
            _open_in_browser(site.teacher_link)
        while True:
            time.sleep(60)


def _show_qr_code(address: str) -> None:
    import segno

    if sys.stdout.isatty():
        segno.make(address, micro=False).terminal(compact=True, border=2)


def _open_in_browser(link: str) -> None:
    import webbrowser

    # With no desktop, a text browser would take over the terminal.
    if sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
