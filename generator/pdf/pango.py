"""WeasyPrint needs the Pango library, which pip cannot install."""

import importlib
import platform
import sys
from contextlib import redirect_stdout, suppress
from functools import cache
from io import StringIO

from ...engine.errors import InputError

_LINUX = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "rhel": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "alpine": "apk add pango harfbuzz-subset",
    "suse": "sudo zypper install libpango-1_0-0 libharfbuzz-subset0",
}


def pango_advice() -> str:
    """How to get Pango on this system."""
    ways = {
        "darwin": "Run `brew install pango`",
        "win32": "Install MSYS2 from msys2.org, and in its UCRT64 shell run `pacman -S mingw-w64-ucrt-x86_64-pango`",
    }
    way = ways.get(sys.platform, "Install the `pango` package with your system's package manager")
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        families = [release["ID"], *release.get("ID_LIKE", "").split()]
        way = next((f"Run `{_LINUX[family]}`" for family in families if family in _LINUX), way)
    return (
        f"{way}. Or, with no administrator's rights, run `micromamba create -y -f environment.yml` in handprop's "
        "folder, as docs/installing.md describes."
    )


class NoPango(InputError):
    def __init__(self) -> None:
        super().__init__(f"Printing needs the Pango library, which was not found. {pango_advice()}")


@cache
def has_pango() -> bool:
    try:
        # WeasyPrint prints advice of its own before it fails.
        with redirect_stdout(StringIO()):
            importlib.import_module("weasyprint")
    except OSError:
        return False
    return True


def require_pango() -> None:
    if not has_pango():
        raise NoPango
