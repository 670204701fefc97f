"""Finds wrong answers that are another sheet's right ones. This is evidence for the teacher, and changes no mark."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import log, prod
from typing import NamedTuple

from ..assignments.sheet import Sheet
from .answers import Answers
from .follow_through import number_in
from .marks import Marks
from .trace import exact

FEWEST_ANSWERS = 3
FEWEST_PROBLEMS = 2
# Copying must explain the answers this many times better than chance does, after allowing for the size of the class.
_ODDS_NEEDED = 300
# Within a problem that was copied, the share of answers that come out the same.
_FAITHFUL = 0.9
# A small class says little about how common an answer is, so it is mixed with imagined sheets of ordinary variety.
_IMAGINED_SHEETS, _ORDINARY_CHANCE = 10, 0.05
_SOURCES_WEIGHED = 8

Value = Fraction | str


@dataclass(frozen=True)
class Borrowed:
    number: str  # the question, as printed
    given: str  # the student's answer, which is right on the other sheet
    own_key: str


@dataclass(frozen=True)
class Suspicion:
    code: str
    sources: tuple[str, ...]  # the other sheet's code; several where copies share their answers
    answers: tuple[Borrowed, ...]
    unexplained: int  # all of the student's wrong answers that no named mistake gives


class _Wrong(NamedTuple):
    problem: int
    name: str
    value: Value
    ordinary_chance: float
    shown: Borrowed


class CopyFinder:
    """Add every sheet of an assignment, handed in or not. Only the little that is needed of each is kept."""

    def __init__(self) -> None:
        self._versions: dict[frozenset[tuple[str, str]], int] = {}
        self._codes: dict[int, list[str]] = defaultdict(list)
        self._right_on: dict[tuple[str, Value], set[int]] = defaultdict(set)
        self._wrong: dict[str, list[_Wrong]] = {}

    def add(self, sheet: Sheet, answers: Answers, marks: Marks) -> None:
        key = sheet.key
        version = self._versions.setdefault(frozenset(key.items()), len(self._versions))
        self._codes[version].append(sheet.code)
        for name, text in key.items():
            self._right_on[name, text if sheet.questions[name].choices else exact(text)].add(version)
        wrong = []
        for at, problem in enumerate(sheet.problems):
            for question in problem.questions:
                mark, answer = marks.get(question.name), answers.get(question.name)
                if not (answer and question.answer and mark and mark.status == "wrong") or mark.mistakes:
                    continue
                # A 0 is what students write when they give up, so it points at nobody.
                if value := answer.text if question.choices else number_in(answer):
                    chance = 1 / len(question.choices) if question.choices else _ORDINARY_CHANCE
                    shown = Borrowed(question.number, answer.number or answer.text, question.answer)
                    wrong.append(_Wrong(at, question.name, value, chance, shown))
        if _is_several(wrong):
            self._wrong[sheet.code] = wrong

    def suspicions(self) -> list[Suspicion]:
        return [found for code, wrong in self._wrong.items() if (found := self._likeliest(code, wrong))]

    def _likeliest(self, code: str, wrong: list[_Wrong]) -> Suspicion | None:
        shared: Counter[int] = Counter()
        for each in wrong:
            shared.update(self._holders(each))
        best, found = log(_ODDS_NEEDED * len(self._versions)), None
        for version, _ in shared.most_common(_SOURCES_WEIGHED):
            same = [each for each in wrong if version in self._holders(each)]
            if _is_several(same) and (evidence := self._evidence(wrong, version)) > best:
                answers = tuple(each.shown for each in same)
                best, found = evidence, Suspicion(code, tuple(self._codes[version]), answers, len(wrong))
        return found

    def _evidence(self, wrong: list[_Wrong], version: int) -> float:
        """The log of the odds for copying over chance, where each problem is as likely copied as not."""
        evidence = 0.0
        for _, in_problem in groupby(wrong, key=lambda each: each.problem):
            answers = list(in_problem)
            same = [each for each in answers if version in self._holders(each)]
            if_copied = _FAITHFUL ** len(same) * (1 - _FAITHFUL) ** (len(answers) - len(same))
            evidence += log((1 + if_copied / self._chance(same)) / 2)
        return evidence

    def _chance(self, same: list[_Wrong]) -> float:
        """That any one sheet has all these answers. A problem's answers go together, so count whole sheets too."""
        if not same:
            return 1
        sheets = len(self._versions) - 1 + _IMAGINED_SHEETS
        distinct = {each.value: each for each in same}.values()
        apart = prod(
            (len(self._holders(each)) - 1 + _IMAGINED_SHEETS * each.ordinary_chance) / sheets for each in distinct
        )
        together = (len(set.intersection(*map(self._holders, same))) - 1) / sheets
        return max(apart, together)

    def _holders(self, wrong: _Wrong) -> set[int]:
        return self._right_on.get((wrong.name, wrong.value), set())


def _is_several(wrong: list[_Wrong]) -> bool:
    return len(wrong) >= FEWEST_ANSWERS and len({each.problem for each in wrong}) >= FEWEST_PROBLEMS
