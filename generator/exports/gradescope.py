"""A Gradescope autograder: two scripts, handprop itself, and the sheets to mark against."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from ...templates import render
from .packing import zip_file

_SCRIPTS = ("setup.sh", "run_autograder")
_PACKAGES = ("engine", "assignments", "templates", "generator", "grader", "classroom")
_ROOT = Path(__file__).parents[2]
_FOR_WASM = re.compile(r"""\s*;\s*extra == ["']wasm["']""")


def autograder_zip(data: dict[str, bytes], class_dir: Path | None = None) -> bytes:
    """`data` is put in the zip as it is. Python and the libraries are pinned to those that mark here."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    scripts = {name: render(f"exports/gradescope/{name}", class_dir, python=python) for name in _SCRIPTS}
    wanted = [_FOR_WASM.sub("", line) for line in metadata.requires("handprop") or ()]
    requirements = [line for line in wanted if "extra ==" not in line]
    texts = scripts | {"requirements.txt": "\n".join(requirements), "constraints.txt": "\n".join(_pins(requirements))}
    files = {name: f"{text}\n".encode() for name, text in texts.items()}
    return zip_file(files | data | dict(_own_files()), executable=_SCRIPTS)


def _pins(requirements: list[str]) -> Iterator[str]:
    for name in sorted({re.split(r"[^\w.-]", line)[0] for line in requirements}):
        with suppress(metadata.PackageNotFoundError):  # the portable sandbox is optional on Linux
            yield f"{name}=={metadata.version(name).partition('+')[0]}"


def _own_files() -> Iterator[tuple[str, bytes]]:
    for package in _PACKAGES:
        for path in sorted((_ROOT / package).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                yield f"handprop/{path.relative_to(_ROOT).as_posix()}", path.read_bytes()
