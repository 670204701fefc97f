"""The predictors and assignments that a class can use: ours, and the teacher's own files in the class folder."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ..engine.errors import InputError

if TYPE_CHECKING:
    from .loading import Assignment, LoadedPredictor

Kind = Literal["predictor", "assignment"]
UNIT = ("primer", "day1", "day2", "day3", "day4", "day5", "assessment")
_BUILT_IN: dict[Kind, Path] = {
    "predictor": Path(__file__).parent / "predictors",
    "assignment": Path(__file__).parent / "unit",
}
# An assignment's name is also its folder in the class.
_RESERVED = ("all", "predictors", "assignments", "templates", "backups", "exports")


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")


def kind_of(path: Path) -> Kind | None:
    """Judged from its tables alone, so that a file with a mistake in it is still found and its mistake reported."""
    from .toml_files import read_text

    text = read_text(path)
    if re.search(r"(?im)^\s*(\[+\s*problems?\b|problems\s*=)", text):
        return "assignment"
    return "predictor" if re.search(r"(?im)^\s*(\[+\s*(inputs|rounds)\b|story\s*=)", text) else None


class Catalog:
    """A teacher's file takes the place of ours of the same name. Files are read when they are first used."""

    def __init__(self, *class_dirs: Path | None) -> None:
        self.class_dirs = list(dict.fromkeys(folder.resolve() for folder in class_dirs if folder))

    @cached_property
    def _files(self) -> dict[Kind, dict[str, Path]]:
        files = {
            kind: {path.stem: path for path in sorted(folder.glob("*.toml"))} for kind, folder in _BUILT_IN.items()
        }
        own: dict[tuple[Kind, str], Path] = {}
        for class_dir, inside in product(self.class_dirs, (".", "predictors", "assignments")):
            for path in sorted((class_dir / inside).glob("[!.]*.[tT][oO][mM][lL]")):
                if kind := kind_of(path):
                    name = plain_name(path.stem)
                    if not name or name in _RESERVED:
                        raise InputError(f"{path} needs another name: handprop uses {path.stem!r} itself.")
                    if own.setdefault((kind, name), path) != path:
                        raise InputError(f"{path} and {own[kind, name]} are both the {kind} {name}. Rename one.")
                    files[kind][name] = path
        return files

    @property
    def predictor_names(self) -> list[str]:
        return list(self._files["predictor"])

    @property
    def assignment_names(self) -> list[str]:
        names = self._files["assignment"]
        return [name for name in UNIT if name in names] + [name for name in names if name not in UNIT]

    def predictor(self, name: str) -> LoadedPredictor:
        from .loading import load_predictor

        return load_predictor(self._path("predictor", name))

    def assignment(self, name: str) -> Assignment:
        """A predictor's name gives a short assignment on that predictor alone."""
        from .loading import assignment_on, load_assignment

        if plain_name(name) in self._files["predictor"].keys() - self._files["assignment"].keys():
            return assignment_on(self.predictor(name))
        return load_assignment(self._path("assignment", name), self)

    def _path(self, kind: Kind, name: str) -> Path:
        files = self._files[kind]
        squashed = {each.replace("-", ""): path for each, path in files.items()}
        if path := files.get(plain_name(name)) or squashed.get(plain_name(name).replace("-", "")):
            return path
        known = self.assignment_names if kind == "assignment" else self.predictor_names
        raise InputError(f"There is no {kind} called {name!r}. Choose from {', '.join(known)}.")
