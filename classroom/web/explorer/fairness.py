"""The explorer must not do a student's graded work: which numbers a student sees, and whether they can be changed."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock

from ....assignments.loading import LoadedPredictor
from ....assignments.sheet import Problem
from ....engine.shape import Shape
from ....generator.diagrams.contents import has_numbers
from ....generator.labs import lab_version
from ...record import Record
from ...record.openings import openings
from ...record.sheets import Handout, codes_in_use, handouts, issued_sheet, load_sheet
from .exhibit import Exhibit, weights_of
from .versions import HandVersion, lab_exhibits, spare_versions, textbook_version

_STRAIGHT = ("none", "relu")


@dataclass
class _Contents:
    """What one handout's sheets have on them."""

    predictors: set[str] = field(default_factory=set)
    shapes: set[Shape] = field(default_factory=set)  # of the networks that are worked by hand
    hand_versions: set[Hashable] = field(default_factory=set)
    lab_versions: set[tuple[str, frozenset[Hashable]]] = field(default_factory=set)

    def add(self, problem: Problem) -> None:
        self.predictors.add(problem.predictor)
        if not problem.questions:
            return
        if problem.shape and has_numbers(problem):
            self.shapes.add(problem.shape)
            self.hand_versions.add(_numbers_of(problem))
        elif problem.predictor:
            self.lab_versions.add((problem.predictor, _results_of(problem)))


class SheetIndex:
    """The contents of every sheet. A sheet never changes, so each is read once."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._codes: set[str] = set()
        self._contents: dict[str, _Contents] = {}
        self._handouts: list[Handout] = []

    def read(self, record: Record) -> list[tuple[Handout, _Contents]]:
        with self._lock, record.transaction(writing=False):
            codes = codes_in_use(record)
            if codes != self._codes:
                # Other requests may be using the old contents, so we fill new ones.
                added = defaultdict(_Contents, deepcopy(self._contents) if codes > self._codes else {})
                for code in codes - self._codes if codes > self._codes else codes:
                    issued = issued_sheet(record, code)
                    assert issued
                    for problem in load_sheet(record, code).problems:
                        added[issued.handout].add(problem)
                self._codes, self._contents, self._handouts = codes, dict(added), handouts(record)
            return [(handout, self._contents[handout.name]) for handout in self._handouts]


@dataclass(frozen=True)
class Work:
    """The class's work, as it stands at one moment."""

    open: tuple[tuple[Handout, _Contents], ...] = ()
    # Also those not yet opened, or done on paper: only closing and releasing a handout gives its answers away.
    unreleased: tuple[_Contents, ...] = ()

    @classmethod
    def of(cls, record: Record, index: SheetIndex) -> "Work":
        states, everything = openings(record), index.read(record)
        opened = {name for name, state in states.items() if state.is_open}
        released = {name for name, state in states.items() if state.feedback == "released"} - opened
        return cls(
            tuple(each for each in everything if each[0].name in opened),
            tuple(contents for handout, contents in everything if handout.name not in released),
        )

    def locked_by(self, predictor: str, shape: Shape) -> Handout | None:
        """An open handout whose problems this network could work, if a student were to type their numbers into it."""
        for handout, contents in self.open:
            if predictor in contents.predictors or any(can_work(shape, each) for each in contents.shapes):
                return handout
        return None

    def has_textbook(self, predictor: LoadedPredictor) -> bool:
        """A lab may start from its hand problem's numbers, so either one on a sheet gives the other away."""
        if predictor.plan and _is_on(textbook_version(predictor), self.unreleased):
            return True
        textbook = _textbook_results(predictor) if predictor.lab else frozenset()
        return any(
            results <= textbook if results else name == predictor.name
            for contents in self.unreleased
            for name, results in contents.lab_versions
        )

    def exhibits(self, predictor: LoadedPredictor, textbook: bool) -> tuple[Exhibit, ...]:
        """The textbook's, or spares that are on no sheet. There are none if open handouts have every version."""
        lab = lab_exhibits(predictor, textbook) if predictor.lab else ()
        if not predictor.plan:
            return lab
        if textbook:
            return (textbook_version(predictor).exhibit, *lab)
        for sheets in (self.unreleased, [contents for _, contents in self.open]):
            for version in spare_versions(predictor):
                if not _is_on(version, sheets):
                    return (version.exhibit, *lab)
        return ()


@lru_cache(maxsize=4096)
def can_work(shape: Shape, problem: Shape) -> bool:
    """Whether some run of the shape's layers holds the problem's network, with the rest of its weights set to 0."""
    for first in range(len(shape.layers) - len(problem.layers) + 1):
        columns = zip(shape.columns[first:], problem.columns, strict=False)
        # The last layer's sums are on show, so its activation is no obstacle.
        middles = zip(shape.layers[first:], problem.layers[:-1], strict=False)
        if all(len(ours) >= len(theirs) for ours, theirs in columns) and all(
            ours.activation == theirs.activation or {ours.activation, theirs.activation} <= {*_STRAIGHT}
            for ours, theirs in middles
        ):
            return True
    return False


def _is_on(version: HandVersion, sheets: Iterable[_Contents]) -> bool:
    numbers = _version_numbers(version)
    return any(numbers in contents.hand_versions for contents in sheets)


@lru_cache(maxsize=8192)
def _version_numbers(version: HandVersion) -> Hashable:
    return _numbers_of(version.problem)


def _numbers_of(problem: Problem) -> Hashable:
    """Those that settle the forward pass, under whatever names: a copy of a predictor's file has the same ones."""
    shape, given = problem.shape, problem.givens.get
    assert shape
    rounds = range(1, shape.rounds + 1)
    inputs = (tuple(given(shape.name("input", node.name, round=round)) for node in shape.inputs) for round in rounds)
    return tuple(given(weight.name) for weight in weights_of(shape)), frozenset(inputs)


@lru_cache(maxsize=64)
def _textbook_results(predictor: LoadedPredictor) -> frozenset[Hashable]:
    return _results_of(lab_version(predictor, True).problem)


def _results_of(problem: Problem) -> frozenset[Hashable]:
    """A lab's sheet does not hold its starting weights as data, so we know a version by its tables and curves."""
    return frozenset([*(table.rows for table in problem.tables), *(chart.curves for chart in problem.charts)])
