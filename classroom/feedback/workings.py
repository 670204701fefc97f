"""A student's working beside the right working, both from their own earlier answers."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ...assignments.sheet import Problem, WorkedStep
from ...assignments.working import working
from ...engine.formula import Formula
from ...grader.diagnosis import Diagnosis, Swap

# A step of these kinds is never written inside another's working.
_STANDING_ALONE = ("value", "error", "new", "after", "extra")


class Workings(NamedTuple):
    theirs: tuple[str, ...]  # empty where no named mistake gives their number
    right: tuple[str, ...]
    value: Fraction | None  # that the right working comes to


def workings(diagnosis: Diagnosis, step: str, mistakes: tuple[str, ...]) -> Workings:
    """Where the mistake lies in an earlier step that has no box, that step gets a line too."""
    trace, explained = diagnosis.trace, diagnosis.explanations(step)
    right = _values(diagnosis, step, {})
    if step not in right:
        return Workings((), (), None)
    swap = next((explained[name] for name in mistakes if name in explained), None)
    if swap is None:
        return Workings((), _lines(trace.problem, [trace.steps[step]], right), right[step])
    theirs = _values(diagnosis, step, swap)
    unboxed = trace.reach([trace.steps[step].formula], diagnosis.filled)[1]
    origins = [
        each
        for name, each in trace.steps.items()
        if name in unboxed and (each.kind in _STANDING_ALONE or name in trace.boxes) and theirs[name] != right[name]
    ]
    steps = [*origins[:1], trace.steps[step]]
    mistaken = _as_they_worked_it(trace.problem, swap, theirs)
    return Workings(_lines(mistaken, steps, theirs), _lines(trace.problem, steps, right), right[step])


def _values(diagnosis: Diagnosis, step: str, swap: Swap) -> dict[str, Fraction]:
    """The givens, and the steps up to this one."""
    trace = diagnosis.trace
    values = {name: Fraction(text) for name, text in trace.printed.items()}
    for name in trace.steps:
        if name in diagnosis.filled and name != step:
            values[name] = diagnosis.filled[name]
        elif name not in values and (value := trace.work_step(name, values, swap)) is not None:
            values[name] = value
        if name == step:
            break
    return values


def _as_they_worked_it(problem: Problem, swap: Swap, values: dict[str, Fraction]) -> Problem:
    """A student who drops a sign or rounds writes the changed number, so `values` gains a name for each."""

    def as_written(part: Formula) -> Formula | None:
        if part.head not in ("abs", "round") or not part.parts or part.parts[0].name not in values:
            return None
        name = f"written_{len(values)}"
        values[name] = part.evaluate(values.__getitem__)
        return Formula(name)

    def rewritten(step: WorkedStep) -> WorkedStep:
        if step.name not in swap:
            return step
        inner = tuple(part.replace(as_written) for part in swap[step.name].parts)
        return step.model_copy(update={"formula": str(Formula(swap[step.name].head, inner))})

    return problem.model_copy(update={"steps": tuple(map(rewritten, problem.steps))})


def _lines(problem: Problem, steps: list[WorkedStep], values: Mapping[str, Fraction]) -> tuple[str, ...]:
    lines = []
    for step in steps:
        line = working(problem, step.name, values)
        left, _, result = line.partition(" = ")
        line = f"{result}, unchanged" if left == result else line
        lines.append(f"{step.label}: {line}" if step is not steps[-1] else line)
    return tuple(lines)
