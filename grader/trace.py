"""A problem's stored steps, ready to be worked again with other numbers in the boxes."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from ..assignments.sheet import Problem, Question
from ..engine.formula import Formula, parse
from ..engine.numbers import round_half_up

exact: Callable[[str], Fraction] = lru_cache(maxsize=8192)(Fraction)


@lru_cache(maxsize=8192)
def _read(text: str) -> tuple[Formula, tuple[str, ...]]:
    formula = parse(text)
    return formula, tuple(dict.fromkeys(formula.names()))


class Trace:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.steps = {step.name: step for step in problem.steps}
        asked = {each.step: each for each in problem.questions if each.kind == "number" and each.step}
        # The questions that ask for a step, by the step's name and in working order.
        self.boxes: dict[str, Question] = {name: asked[name] for name in self.steps if name in asked}
        self.printed = problem.givens | {
            step.name: step.value for step in problem.steps if step.shown and step.value and step.name not in asked
        }

    def reach(self, formulas: Iterable[str], stop_at: Mapping[str, object]) -> tuple[list[str], list[str]]:
        """What the formulas rest on: the steps in `stop_at` that they meet, and the steps passed on the way."""
        met: dict[str, None] = {}
        passed: dict[str, None] = {}
        waiting = list(formulas)
        while waiting:
            for name in _read(waiting.pop())[1]:
                if name in stop_at:
                    met[name] = None
                elif name in self.steps and name not in self.printed and name not in passed:
                    passed[name] = None
                    waiting.append(self.steps[name].formula)
        return list(met), list(passed)

    def work(
        self,
        formula: str | Formula,
        filled: Mapping[str, Fraction],
        swapped: Mapping[str, Formula] | None = None,
        carried_places: int | None = None,
    ) -> Fraction | None:
        """The formula's value with these boxes filled in, or None where it has none, as in dividing by a slip of 0.

        The other steps are worked out on the way, by any `swapped` formula, and rounded to any `carried_places`.
        """
        found: dict[str, Fraction] = {}

        def look_up(name: str) -> Fraction:
            if name in filled:
                return filled[name]
            if name in self.printed:
                return exact(self.printed[name])
            if name not in found:
                rule = swapped[name] if swapped and name in swapped else _read(self.steps[name].formula)[0]
                value = rule.evaluate(look_up)
                found[name] = value if carried_places is None else round_half_up(value, carried_places)
            return found[name]

        try:
            value: Fraction = (_read(formula)[0] if isinstance(formula, str) else formula).evaluate(look_up)
        except ArithmeticError:
            return None
        return value

    def work_step(
        self, name: str, filled: Mapping[str, Fraction], swapped: Mapping[str, Formula] | None = None
    ) -> Fraction | None:
        """What belongs in a step's box, given the boxes before it."""
        return self.work(swapped[name] if swapped and name in swapped else self.steps[name].formula, filled, swapped)
