"""An assignment as a quiz for a course site, before it is written in either site's format."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from ...assignments.sheet import Problem, Rule


@dataclass(frozen=True)
class NumberKey:
    right: tuple[Fraction, ...]  # the key, then what carrying rounded values can give
    margin: Fraction
    wrong: Mapping[Fraction, str]  # what to tell a student who gives each of these


@dataclass(frozen=True)
class Item:
    """One version of some of a problem's questions. It stands alone: what they need of the others is shown."""

    problem: Problem
    keys: Mapping[str, NumberKey]  # by question name
    is_part: bool = False  # the problem's task asks for more than this
    known: tuple[tuple[str, str], ...] = ()  # earlier questions that are no step, with their answers
    round: int | None = None  # where only one round matters


@dataclass(frozen=True)
class Group:
    """Each student gets one of the versions."""

    title: str
    versions: tuple[Item, ...]

    @property
    def kind(self) -> str:
        questions = self.versions[0].problem.questions
        return questions[0].kind if questions else "example"

    @property
    def points(self) -> int:
        return sum(question.points for question in self.versions[0].problem.questions)


@dataclass(frozen=True)
class Quiz:
    title: str
    aim: str
    rules: tuple[Rule, ...]
    groups: tuple[Group, ...]
    is_assessment: bool
    shows_results: bool

    @property
    def points(self) -> int:
        return sum(group.points for group in self.groups)
