"""Drawing a problem's good versions: many candidates at a time, of which we keep those that pass every rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..assignments.plan import Plan
from ..engine.errors import InputError
from ..engine.mistakes import HAND_MISTAKES
from ..engine.network import Array
from .goodness import Candidates

# Limits on candidates × formulas, so that ranges that nothing satisfies are refused in a second or two.
_BATCH_WORK = 400_000
_SURVEY_WORK = 40_000_000
_POOL_WORK = 400_000_000
_SURVEY_SIZE = 1500
_GENTLE_SHARE = 0.15

Version = dict[str, Fraction]


@dataclass(frozen=True)
class Standard:
    """What all of a problem's versions share. It is the same for every class, and so for a late student too."""

    catches: tuple[str, ...]
    difficulty: Array
    gentle_effort: float
    example: Array  # the picks of one good version


@dataclass(frozen=True)
class Pool:
    """Good versions, no two with the same answers."""

    picks: Array
    answers: Array
    is_whole: bool  # drawing more finds no others


def version_of(plan: Plan, picks: Array) -> Version:
    return {name: options[pick] for (name, options), pick in zip(plan.choices.items(), picks, strict=True)}


def textbook_version(plan: Plan) -> Version:
    """A predictor with no textbook numbers has one fixed draw in their place."""
    return plan.textbook or version_of(plan, standard_of(plan).example)


@lru_cache(maxsize=256)
def standard_of(plan: Plan) -> Standard:
    lost: Counter[str] = Counter()
    found: list[Array] = []
    with np.errstate(all="ignore"):
        for batch in _batches(plan, np.random.default_rng(0), _SURVEY_WORK):
            found.append(_passing(batch, plan.predictor.catches, lost).picks)
            if sum(map(len, found)) >= _SURVEY_SIZE:
                break
        good = Candidates(plan, np.concatenate(found)[: 2 * _SURVEY_SIZE])
        if not len(good):
            raise InputError(_refusal(plan, lost))

        # Beyond the mistakes that the file names, catch each one that most versions reveal anyway.
        catches, kept = list(plan.predictor.catches), np.ones(len(good), bool)
        for mistake in (each.name for each in HAND_MISTAKES):
            revealed = None if mistake in catches else good.reveal(mistake)
            if revealed is not None and revealed[kept].mean() > 0.6:
                catches.append(mistake)
                kept &= revealed
        good = good.only(kept)
        good = good.only(np.unique(good.answers(), axis=0, return_index=True)[1])
        levels, first, counts = np.unique(good.difficulty(), axis=0, return_index=True, return_counts=True)
        gentle = float(np.quantile(good.effort(), _GENTLE_SHARE))
        typical = np.flatnonzero((good.difficulty() == good.difficulty()[first[counts.argmax()]]).all(axis=1))
        return Standard(tuple(catches), levels[counts.argmax()], gentle, good.picks[typical[len(typical) // 2]])


def draw_pool(plan: Plan, wanted: int, random: np.random.Generator, gentle: bool = False) -> Pool:
    """About `wanted` versions, or all there are. Gentle ones are the easiest good ones, whatever their difficulty."""
    standard = standard_of(plan)
    found: dict[bytes, Array] = {}
    repeats_in_a_row = 0
    with np.errstate(all="ignore"):
        for batch in _batches(plan, random, _POOL_WORK):
            good = _passing(batch, ())
            if gentle:
                fits = good.effort() <= standard.gentle_effort
            else:
                fits = np.asarray((good.difficulty() == standard.difficulty).all(axis=1))
            good = _revealing(good.only(fits), standard.catches)
            before = len(found)
            for answers, picks in zip(good.answers(), good.picks, strict=True):
                found.setdefault(answers.tobytes(), picks)
            repeats_in_a_row = 0 if len(found) > before else repeats_in_a_row + len(good)
            if len(found) >= wanted or repeats_in_a_row > 100 + len(found):
                break
        pool = Candidates(plan, np.array([*found.values()][:wanted] or [standard.example]))
        return Pool(pool.picks, pool.answers(), len(found) < wanted and repeats_in_a_row > 0)


def _batches(plan: Plan, random: np.random.Generator, work: int) -> Iterator[Candidates]:
    each = len(plan.formulas) + len(plan.choices) + sum(len(list(rule.names())) for rule in plan.keeps) + 20
    size = max(_BATCH_WORK // each, 64)
    counts = [len(options) for options in plan.choices.values()]
    for _ in range(max(work // (each * size), 1)):
        yield Candidates(plan, np.asfortranarray(random.integers(0, counts, (size, len(counts)))))


def _passing(candidates: Candidates, catches: tuple[str, ...], lost: Counter[str] | None = None) -> Candidates:
    kept = np.ones(len(candidates), bool)
    for rule, passes in candidates.tests():
        if not (kept & passes).any():
            if lost is not None:
                lost[rule] += 1
            return candidates.only(kept & False)
        kept &= passes
    return _revealing(candidates.only(kept), catches, lost)


def _revealing(candidates: Candidates, catches: tuple[str, ...], lost: Counter[str] | None = None) -> Candidates:
    kept = np.ones(len(candidates), bool)
    for mistake in catches:
        revealed = candidates.reveal(mistake) if kept.any() else None
        if revealed is not None:
            kept &= revealed
            if lost is not None and not kept.any():
                lost[f"the mistake {mistake} changes an answer"] += 1
    return candidates.only(kept)


def _refusal(plan: Plan, lost: Counter[str]) -> str:
    """Names the rule that most often turned away a batch's last candidates."""
    return (
        f"{plan.source}: no version keeps the rule “{lost.most_common(1)[0][0]}” together with the rules before it. "
        "Widen the ranges, or change the rule."
    )
