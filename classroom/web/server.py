"""Listening: on loopback, and on this computer's network addresses when the app is shared."""

from pathlib import Path
from typing import Any

from waitress.server import create_server

from .app import create_app
from .site import Site


class Server:
    def __init__(self, folder: Path, port: int, shared: bool) -> None:
        import socket

        listener = socket.create_server(("127.0.0.1", port))
        self.site = Site(folder.resolve(), shared, listener.getsockname()[1])
        self.app = create_app(self.site)
        self._server: Any = create_server(self.app, sockets=[listener])

    def run(self) -> None:
        self._server.run()

    def stop(self) -> None:
        self._server.trigger.pull_trigger(lambda: self._server.asyncore.close_all(self._server._map))
