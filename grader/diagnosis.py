"""Names the mistakes that give a student's wrong numbers."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache

from ..engine.formula import Formula
from ..engine.mistakes import HAND_MISTAKES, swapped_formulas
from ..engine.shape import Shape
from .answers import Answers
from .closeness import agrees
from .follow_through import number_in
from .marks import BLANK, Marks
from .trace import Trace

Swap = Mapping[str, Formula]


@lru_cache(maxsize=128)
def _swaps(shape: Shape) -> list[tuple[str, Swap]]:
    """Each distinct way in which a mistake changes this network's formulas."""
    swaps: list[tuple[str, Swap]] = []
    for mistake in HAND_MISTAKES:
        for rules in mistake.variants:
            swap = mistake.name, swapped_formulas(shape, rules)
            if swap[1] and swap not in swaps:
                swaps.append(swap)
    return swaps


class Diagnosis:
    """Each box is worked from the student's own earlier boxes, so that one mistake does not hide the next."""

    def __init__(self, trace: Trace, answers: Answers, marks: Marks, own_design: bool = False) -> None:
        self.trace, self.own_design = trace, own_design
        statuses = {step: marks.get(question.name, BLANK).status for step, question in trace.boxes.items()}
        self._wrong = {step for step, status in statuses.items() if status == "wrong"}
        self.filled: dict[str, Fraction] = {
            step: number
            for step, question in trace.boxes.items()
            if statuses[step] != "needs-teacher" and (number := number_in(answers.get(question.name))) is not None
        }
        self._worked: dict[str, tuple[set[str], Fraction | None]] = {}

    def explanations(self, step: str) -> dict[str, Swap]:
        """The mistakes that give this box's number. Of several, those that best fit the student's other boxes."""
        if step not in self.filled:
            return {}
        matches = [(name, swap) for name, swap, value in self.predictions(step) if self._is_in_box(step, value)]
        if len({name for name, _ in matches}) > 1:
            fits = [self._fit(swap) for _, swap in matches]
            matches = [match for match, fit in zip(matches, fits, strict=True) if fit == max(fits)]
        found: dict[str, Swap] = {}
        for name, swap in matches:
            found.setdefault(name, swap)
        return found

    def predictions(self, step: str) -> Iterator[tuple[str, Swap, Fraction]]:
        """The wrong number that each mistake would put in a box."""
        shape = self.trace.problem.shape
        for name, swap in _swaps(shape) if shape else ():
            if (value := self._predict(step, swap)) is not None:
                yield name, swap, value

    def _predict(self, step: str, swap: Swap) -> Fraction | None:
        """None where the mistake makes no difference."""
        if step not in self._worked:
            unfilled = self.trace.reach([self.trace.steps[step].formula], self.filled)[1]
            self._worked[step] = {step, *unfilled}, self.trace.work_step(step, self.filled)
        steps, right = self._worked[step]
        if not any(name in swap for name in steps):
            return None
        value = self.trace.work_step(step, self.filled, swap)
        return None if value == right else value

    def _fit(self, swap: Swap) -> int:
        """The wrong boxes that the mistake explains, less the boxes in which the student did not make it."""
        fit = 0
        for step in self.filled:
            if (value := self._predict(step, swap)) is not None:
                fit += (step in self._wrong) if self._is_in_box(step, value) else -1
        return fit

    def _is_in_box(self, step: str, value: Fraction) -> bool:
        return agrees(self.filled[step], value, self.trace.boxes[step].places, self.own_design)


def likeliest_mistakes(marks: Marks) -> dict[str, tuple[str, ...]]:
    """Each question's mistakes. Where a problem left two open, one that the student made elsewhere is the likelier."""
    sure = {mark.mistakes[0] for mark in marks.values() if len(mark.mistakes) == 1}
    return {
        name: tuple(each for each in mark.mistakes if each in sure) or mark.mistakes
        for name, mark in marks.items()
        if mark.mistakes
    }
