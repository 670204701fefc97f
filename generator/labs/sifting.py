"""Drawing a lab's versions: train many, and keep those that make its point clearly on any computer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from math import ceil

import numpy as np

from ...assignments.lab_plan import LabPlan
from ...assignments.labs import MAX_RATES_EPOCHS, LabKind
from ...assignments.plan import names_in
from ...assignments.question_specs import QuestionSpec
from ...engine.errors import InputError
from ...engine.formula import Formula
from ...engine.functions import FLOAT_PLACES, rounded
from ...engine.network import Array
from ...engine.passes import forward
from ...engine.values import Values
from ..goodness import HAND_PLACES
from .batch import Batch
from .kind import Kind
from .long_runs import LongRuns
from .next_word import NextWord
from .one_by_one import OneByOne
from .rates import Rates

KINDS: dict[LabKind, type[Kind]] = {"one-by-one": OneByOne, "rates": Rates, "training": LongRuns, "next-word": NextWord}

# In units of LabPlan.work. An epoch has a fixed cost too, however few networks it trains.
_EPOCH_WORK, _DRAWING_WORK = 20_000, 10_000
_FIRST_BATCH_WORK, _LARGEST_BATCH_WORK, _REFUSAL_WORK, _WORK_A_VERSION = 4e7, 2e9, 6e8, 5e7
_LARGEST_BATCH = 5000
# Computers differ in the last digit of a float. A run that such a difference could change is drawn again.
_NUDGE, _NOISE = 1e-12, 10.0**-FLOAT_PLACES
# A choice is a close call if it would change with a measured number off by this share of itself.
_CLEAR_MARGIN = 0.05
# Choosing from more than are needed keeps classmates' answers apart.
_CHOICE_AMONG = 8
_REPEAT = 1e6

# A version's answers, by the names of its questions.
Key = Mapping[str, str | None]


class Sifter:
    def __init__(
        self,
        plan: LabPlan,
        questions: Sequence[QuestionSpec],
        asked: Sequence[QuestionSpec],
        keeps: Sequence[Formula],
        source: str,
        textbook: bool = False,
    ) -> None:
        self.kind, self.plan = KINDS[plan.lab.kind](plan, textbook), plan
        self.asked, self.keeps, self.source = asked, keeps, source
        self.formulas = {each.name: each.formula for each in questions if each.formula}
        self._lost: Counter[str] = Counter()

    @cached_property
    def sample(self) -> Batch:
        """One version, barely trained and not sifted, from which to learn the names of a lab's numbers."""
        kind = type(self.kind)(replace(self.plan, epochs=min(self.plan.epochs, MAX_RATES_EPOCHS)))
        with np.errstate(all="ignore"):
            return _measured(kind, kind.draw(1, np.random.default_rng(0)))

    def fixed(self) -> Batch:
        """The textbook's version, which need not keep the rules."""
        with np.errstate(all="ignore"):
            return _measured(self.kind, self.kind.draw(1, np.random.default_rng(0))).only(0)

    def versions(
        self, count: int, random: np.random.Generator, taken: Iterable[Key] = (), example: Batch | None = None
    ) -> list[Batch]:
        """With new answers, if the lab has that many. Otherwise the repeats are spread evenly."""
        each, overhead = self.plan.work + _DRAWING_WORK, self.kind.epochs * len(self.kind.runs) * _EPOCH_WORK
        found: dict[bytes, Batch] = {}
        keys = [[key.get(name) for name in self._telling] for key in taken]
        answers = np.array([key for key in keys if all(key)], dtype=float).reshape(-1, len(self._telling))
        tried, spent, size = 0, 0.0, max(count + count // 4, int((_FIRST_BATCH_WORK + overhead / 2) / each), 8)
        while len(found) < count and spent < _REFUSAL_WORK + _WORK_A_VERSION * len(found):
            size = min(size, _LARGEST_BATCH, int((_LARGEST_BATCH_WORK if found else _REFUSAL_WORK) / each))
            wanted = count - len(found)
            with np.errstate(all="ignore"):
                good = self._unlike(example, self._good(self.kind.draw(size, random)))
                good = good.only(slice(_CHOICE_AMONG * (wanted + 4)))
                good = good.only(_most_different(self._answers(good), answers, wanted + 2 + wanted // 8))
                good = self._keeping(good, self._steadiness(good))
            for version in map(good.only, range(len(good))):
                found.setdefault(np.array([*version.measured.values()]).tobytes(), version)
            answers = np.concatenate([answers, self._answers(good)])
            tried, spent = tried + size, spent + size * each + overhead
            size = ceil(1.25 * tried * (count - len(found) + 3) / (len(found) + 1))
        if not found:
            raise InputError(
                f"{self.source}: no version of the lab keeps the rule “{self._lost.most_common(1)[0][0]}” together "
                "with the rules before it. Change the ranges, the rate or the rule."
            )
        versions = list(found.values())[:count]
        return [versions[at % len(versions)] for at in random.permutation(count)]

    def _unlike(self, example: Batch | None, batch: Batch) -> Batch:
        """Without the versions that have the example's answers, unless there are no others."""
        if example is None:
            return batch
        with np.errstate(all="ignore"):
            differs = (self._answers(batch) != self._answers(example.only(np.newaxis))).any(axis=1)
        return batch.only(differs) if differs.any() else batch

    def _good(self, batch: Batch) -> Batch:
        """A rule is tried as soon as its numbers are known, which spares the later runs."""
        waiting = list(self.keeps)
        for prefix, run in self.kind.runs.items():
            ready = [rule for rule in waiting if batch.numbers.keys() >= set(rule.names())]
            waiting = [rule for rule in waiting if rule not in ready]
            batch = self._keeping(batch, self._holding(batch, ready))
            self.kind.measure(batch, prefix, run)
        self.kind.conclude(batch)
        return self._keeping(batch, (*self.kind.rules(batch), *self._holding(batch, waiting), *self._fairness(batch)))

    def _keeping(self, batch: Batch, rules: Iterable[tuple[str, Array]]) -> Batch:
        kept = np.ones(len(batch), bool)
        for rule, holds in rules:
            self._lost[rule] += bool(kept.any() and not (kept & holds).any())
            kept &= holds
        return batch.only(kept)

    def _values(self, numbers: dict[str, Array]) -> Values:
        return Values(numbers, self.formulas, np.float64)

    def _holding(self, batch: Batch, rules: Iterable[Formula]) -> Iterator[tuple[str, Array]]:
        values = self._values(batch.numbers)
        return ((str(rule), np.abs(values.of(rule)) > 0) for rule in rules)

    def numbers_under(self, names: Iterable[str]) -> list[str]:
        """The names, and all that those of them which are answers rest on."""
        found: dict[str, None] = {}
        for name in names:
            found |= dict.fromkeys(
                [*(self.numbers_under(self.formulas[name].names()) if name in self.formulas else ()), name]
            )
        return list(found)

    def _fairness(self, batch: Batch) -> Iterator[tuple[str, Array]]:
        values = self._values(batch.numbers)
        for question in self.asked:
            used = [name for name in self.numbers_under(names_in(question)) if name in batch.run_of]
            for run in sorted({batch.run_of[name] for name in used}):
                if question.formula:
                    yield (
                        f"{question.name} asks for no number from a run that diverges",
                        batch.numbers[run + "diverges"] == 0,
                    )
            for name in used:
                yield f"{name} has not blown up", np.isfinite(values[name])
            if question.formula:
                places = HAND_PLACES if question.places is None else question.places
                beyond = np.abs(values[question.name]) * 10**places % 1
                if question.places is None:
                    yield f"{question.name} has at most {places} decimal places", np.abs(beyond - 0.5) > 0.5 - 1e-5
                else:
                    yield f"{question.name} is not a close call to round", np.abs(beyond - 0.5) > 0.01
            if question.choices:
                rights = self._rights(question, batch.numbers)
                yield f"{question.name} has exactly one right choice", np.equal(sum(rights), 1)
                for name, change in ((name, sign * _CLEAR_MARGIN) for name in used for sign in (-1, 1)):
                    shifted = self._rights(question, batch.numbers | {name: values[name] * (1 + change)})
                    for right, still in zip(rights, shifted, strict=True):
                        yield f"{question.name} is not a close call", right == still

    def _rights(self, question: QuestionSpec, numbers: dict[str, Array]) -> list[Array]:
        values = self._values(numbers)
        return [1 * (values.of(choice.when) != 0) for choice in question.choices]

    def _steadiness(self, batch: Batch) -> Iterator[tuple[str, Array]]:
        if not len(batch):
            return
        twin = _measured(self.kind, batch.nudged(_NUDGE))
        for name, values in batch.measured.items():
            doubt, places = 10 * np.abs(values - twin.measured[name]) + _NOISE, batch.places[name]
            both_blown = np.isnan(values) & np.isnan(twin.measured[name])
            yield (
                "any computer prints the same numbers",
                both_blown | (np.round(values - doubt, places) == np.round(values + doubt, places)),
            )
        # Short decimals often cancel exactly, and then the last digit of a float decides whether the node is active.
        sums = (forward(each.start, batch.data.inputs).sums for each in (batch, twin))
        for layer, own, nudged in zip(batch.start, *sums, strict=True):
            if layer.activation == "relu":
                yield (
                    "no ReLU starts with a sum of exactly 0",
                    ((np.abs(own) > _NOISE) | (own == nudged)).all(axis=(1, 2)),
                )

    @cached_property
    def _telling(self) -> list[str]:
        """The numbers by which versions are told apart: the answers, or else what the questions rest on."""
        answers = [each.name for each in self.asked if each.formula]
        return answers or list(self.sample.measured)

    def _answers(self, batch: Batch) -> Array:
        values, places = self._values(batch.numbers), {each.name: each.places for each in self.asked}
        columns = (
            rounded(values[name], FLOAT_PLACES if places.get(name) is None else places[name]) for name in self._telling
        )
        answers: Array = np.column_stack([np.broadcast_to(column, len(batch)) for column in columns]) + 0.0
        return np.nan_to_num(answers)


def _measured(kind: Kind, batch: Batch) -> Batch:
    for prefix, run in kind.runs.items():
        kind.measure(batch, prefix, run)
    kind.conclude(batch)
    return batch


def _most_different(answers: Array, taken: Array, count: int) -> Array:
    """The places of the rows that share least with those already taken, and with each other."""
    costs = np.zeros(len(answers))

    def avoid(row: Array) -> None:
        shared = answers == row
        costs[:] += shared.sum(axis=1) + _REPEAT * shared.all(axis=1)

    for row in taken:
        avoid(row)
    chosen: list[int] = []
    # Where most rows repeat another, drawing more would bring few new answers.
    too_costly = np.inf if len(answers) >= 2 * len(np.unique(answers[costs < _REPEAT], axis=0)) + 4 else _REPEAT
    while len(chosen) < count and costs.min(initial=np.inf) < too_costly:
        chosen.append(int(costs.argmin()))
        avoid(answers[chosen[-1]])
        costs[chosen[-1]] = np.inf
    return np.array(chosen, dtype=int)
