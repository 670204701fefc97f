"""Fetches the two parts of the portable sandbox that pip cannot install. Each is pinned by its hash."""

import hashlib
import html
import os
import re
import ssl
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import truststore

from .contract import Unavailable

_SECONDS_TO_ANSWER = 30
_MOST_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Part:
    title: str
    file_name: str
    sha256: str
    size: int
    locate: Callable[[str], str]


def _on_npm(file_name: str) -> str:
    registry = os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry")  # noqa: SIM112
    settings = Path.home() / ".npmrc"
    if not registry and settings.is_file():
        registry = "".join(re.findall(r"^registry *= *(\S+)", settings.read_text("utf-8"), re.MULTILINE)[-1:])
    return f"{(registry or 'https://registry.npmjs.org').rstrip('/')}/pyodide/-/{file_name}"


def _on_pypi(file_name: str) -> str:
    ask_pip = [sys.executable, "-m", "pip", "config", "get", "global.index-url"]
    index = os.environ.get("PIP_INDEX_URL") or subprocess.run(ask_pip, capture_output=True, text=True).stdout.strip()
    page = f"{(index or 'https://pypi.org/simple').rstrip('/')}/numpy/"
    link = re.search(rf'href="((?:[^"]*/)?{re.escape(file_name)})[#"]', _download(page).decode())
    if not link:
        raise OSError("the package index does not list it")
    return urljoin(page, html.unescape(link[1]))


PYODIDE = Part(
    "Pyodide",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    6_487_361,
    _on_npm,
)
NUMPY = Part(
    "NumPy",
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    5_494_273,
    _on_pypi,
)


def fetch(part: Part, folder: Path, on_note: Callable[[str], None]) -> bytes:
    """The part, from the folder if it is there and whole, and otherwise downloaded to it."""
    kept = folder / part.file_name
    if kept.is_file() and hashlib.sha256(content := kept.read_bytes()).hexdigest() == part.sha256:
        return content
    on_note(f"Downloading {part.title} for the sandbox ({part.size / 1e6:.1f} MB, only once)…")
    try:
        content = _download(part.locate(part.file_name))
    except (OSError, HTTPException, ValueError) as error:
        # Other errors quote the address, which may hold a password.
        cause = getattr(error, "reason", error) if isinstance(error, OSError) else "no usable reply"
        raise Unavailable(
            f"{part.title} could not be downloaded ({cause}). Connect to the internet and try again, "
            f"or copy {part.file_name} into {folder}"
        ) from None
    if hashlib.sha256(content).hexdigest() != part.sha256:
        raise Unavailable(f"the download of {part.file_name} is not the expected file. Try again on another network")
    kept.write_bytes(content)
    return content


def _download(address: str) -> bytes:
    # The system's own certificates, since many schools' networks add one.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    with urlopen(address, timeout=_SECONDS_TO_ANSWER, context=context) as response:
        content: bytes = response.read(_MOST_BYTES)
    return content
