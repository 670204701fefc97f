"""Versions for a quiz. A course site shows students the answers, so none may be on a sheet that earns marks."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ...assignments.loading import Assignment, Part
from ...assignments.sheet import Problem, Sheet
from ..dealing import Dealer
from ..diagrams.contents import has_numbers

# Drawn beyond those wanted, to stand in for any that turn out to be taken.
_SPARES = 5


def numbers_of(problem: Problem) -> int | None:
    """Equal for two problems with the same numbers. None where there are no numbers, as in vocabulary."""
    if not (problem.givens or problem.tables or problem.charts):
        return None
    tables = tuple(table.rows for table in problem.tables)
    return hash((problem.predictor, frozenset(problem.givens.items()), tables, problem.charts))


def as_dealt(assignment: str, problems: Iterable[Problem]) -> Sheet:
    """Just what dealing reads to keep clear of these versions. A district's whole sheets would fill the memory."""
    bare = (
        Problem(
            number=None,
            title="",
            givens=problem.givens | {step.name: step.value for step in problem.steps},
            questions=problem.questions[:1] if has_numbers(problem) else problem.questions,
        )
        for problem in problems
        if problem.predictor
    )
    return Sheet(code="", assignment=assignment, title="", problems=tuple(bare))


def drawn(assignment: Assignment, part: Part, secret: str, count: int, issued: Sequence[Sheet] = ()) -> list[Problem]:
    """Versions of one problem, numbered 1. There are none of one that the usual sheet leaves out."""
    own_secret = f"{secret}/quiz/{assignment.parts.index(part)}"
    dealer = Dealer(replace(assignment, parts=(part,)), own_secret, issued)
    return [problem for sheet in dealer.deal([frozenset()] * count) for problem in sheet.problems]


def fresh_versions(
    assignment: Assignment, part: Part, secret: str, count: int, issued: Sequence[Sheet], taken: Collection[int | None]
) -> list[Problem]:
    """Up to `count`, all different. `taken` holds the `numbers_of` each problem that is to be kept clear of."""
    by_numbers = {numbers_of(each): each for each in drawn(assignment, part, secret, count + _SPARES, issued)}
    return [problem for numbers, problem in by_numbers.items() if numbers not in taken][:count]
