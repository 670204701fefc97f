"""Telling the files that we wrote in a class folder from those that were handed in."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .record import Record

_OF_THE_CLASS = ("handprop.sqlite*", "gradebook*", "*.toml", ".*", "backups", "scans", "exports")
_OF_THE_TEACHER = ("templates", "predictors", "assignments")
_OF_A_HANDOUT = ("print", "notebooks", "class-notebook", "feedback", "exports", "teacher", ".*")


def without_outputs(record: Record, paths: Iterable[Path], on_note: Callable[[str], None]) -> Iterator[Path]:
    """Given the whole class folder, or a handout's, leave out what we issued: it would be a zero for the absent."""
    home = record.folder.resolve()
    ours: dict[Path, tuple[str, ...]] = {
        home / row["handout"]: _OF_A_HANDOUT for row in record.run("SELECT DISTINCT handout FROM sheets")
    }
    ours[home] = _OF_THE_CLASS + _OF_THE_TEACHER

    def inside(path: Path) -> Iterator[Path]:
        place = path.resolve()
        if place not in ours and place not in home.parents:
            yield path
        elif path.is_dir():
            for each in sorted(path.iterdir()):
                is_loop = each.is_symlink() and each.is_dir()
                if not is_loop and not any(map(each.match, ours.get(place, (".*",)))):
                    yield from inside(each)

    for given in paths:
        found = list(inside(given))
        if found != [given]:
            on_note(
                f"{given} holds the class's own files, which were left out. "
                "To mark an answer table or notebooks among them, name that file or folder."
            )
        yield from found
