"""Listening: on loopback, and on this computer's network addresses when the app is shared."""

import logging
import socket
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack
from ipaddress import ip_address
from pathlib import Path
from typing import Any, Self

import psutil
from waitress import wasyncore
from waitress.server import create_server

from ...engine.errors import InputError
from ..record import has_record, open_record
from .app import create_app
from .site import Site
from .uploads import most_body_bytes

_LOOPBACK = "127.0.0.1"
_THREADS = 64  # enough for a class to wait its turn at handing in, with some left for pages
# A browser keeps up to six open, and Windows watches 512 at the most.
_MOST_CONNECTIONS = 500
_VIRTUAL_ADAPTERS = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vmware", "vbox", "virtual", "tun", "utun")


def network_addresses() -> list[str]:
    """This computer's own, with those of virtual machines and tunnels last."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL_ADAPTERS), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
        if not ip_address(each.address).is_loopback and not ip_address(each.address).is_link_local
    ]
    return list(dict.fromkeys(address for _, address in sorted(found, key=lambda each: each[0])))


class Server:
    """It serves for as long as its `with` lasts. Port 0 picks a free one.

    Each address has a listener of its own, because a body is read before anyone knows who sent it, and only
    this computer may send a large one.
    """

    def __init__(self, folder: Path, port: int, shared: bool, network: Sequence[str] = ()) -> None:
        if has_record(folder):
            open_record(folder).close()  # the one check of every page
        with ExitStack() as opened:
            self._sockets = [opened.enter_context(_listening(_LOOPBACK, port))]
            port = self._sockets[0].getsockname()[1]
            self._sockets += [opened.enter_context(_listening(address, port)) for address in network]
            self.site = Site(folder.resolve(), port, shared, network)
            opened.callback(self.site.close)
            self.app = create_app(self.site)
            self._open = opened.pop_all()

    def __enter__(self) -> Self:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is usual when a class hands in
        _allow_many_files()
        for listener in self._sockets:
            self._serve(listener)
        return self

    def __exit__(self, *error: object) -> None:
        self._open.close()

    def _serve(self, listener: socket.socket) -> None:
        channels: dict[int, Any] = {}
        server: Any = create_server(
            self.app,
            map=channels,
            sockets=[listener],
            threads=_THREADS,
            connection_limit=_MOST_CONNECTIONS,
            asyncore_use_poll=True,
            channel_timeout=30,
            max_request_body_size=most_body_bytes(listener.getsockname()[0]),
            ident="handprop",
        )
        thread = threading.Thread(target=server.run, name="listener", daemon=True)
        thread.start()

        def stop() -> None:
            server.task_dispatcher.shutdown()
            server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
            thread.join()

        self._open.callback(stop)


def _listening(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError:
        raise InputError(
            f"Port {port} of {address} cannot be used: handprop or another program may be on it already. "
            "Choose another with --port."
        ) from None


def _allow_many_files() -> None:
    """macOS starts a program with room for 256, which a class's connections would fill."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < soft < (wanted := 4 * _MOST_CONNECTIONS):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard))
