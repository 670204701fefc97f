"""What every request and reply goes through, whoever is signed in."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Response, abort, request

from .site import site

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def check_host() -> None:
    """Another site's name can be pointed at this computer, so we answer only to our own."""
    if not _is_ours(request.headers.get("Host", "")):
        abort(Response("Open handprop by the address that it printed when it started.", 400, mimetype="text/plain"))


def _is_ours(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        own = socket.gethostname().lower()
        if name == "localhost" or (site().shared and name in (own, f"{own}.local")):
            return True
        return ip_address(name).is_loopback or site().shared
    except ValueError:
        return False


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    # Computers are shared, and Back must not show the last student's work.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
