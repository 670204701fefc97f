"""The predictors to choose from, under the lesson in which each is met."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from ....assignments.catalog import UNIT, Catalog
from ....assignments.loading import LoadedPredictor
from ....engine.errors import InputError

_OTHERS = "More predictors"


class Entry(NamedTuple):
    name: str
    title: str
    sizes: tuple[int, ...] = ()  # the nodes in each column
    has_lab: bool = False
    fault: str = ""  # why its file cannot be read


def shelves_of(catalog: Catalog) -> dict[str, list[Entry]]:
    homes: dict[str, str] = {}
    for name in UNIT:
        # A fault in an assignment's file is told where it is printed. Here it costs only a heading.
        with suppress(InputError):
            lesson = catalog.assignment(name)
            for part in lesson.parts:
                if part.predictor and not part.entry.extension and lesson.purpose != "assessment":
                    homes.setdefault(part.predictor.name, lesson.title)
    shelves = defaultdict(list)
    for name in dict.fromkeys([*homes, *catalog.predictor_names]):
        try:
            entry = _entry(catalog.predictor(name))
        except InputError as error:
            entry = Entry(name, name, fault=str(error))
        shelves[homes.get(name, _OTHERS)].append(entry)
    return shelves


def title_of(predictor: LoadedPredictor) -> str:
    title = predictor.spec.title.removeprefix("Lab: ")
    return title[:1].upper() + title[1:]


def _entry(predictor: LoadedPredictor) -> Entry:
    spec = predictor.spec
    sizes = (len(spec.inputs), *(len(layer.nodes) for layer in spec.layers))
    return Entry(predictor.name, title_of(predictor), sizes, spec.lab is not None)
