"""Marks a problem's steps in working order, each against the key and then against the student's own earlier answers."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from ..assignments.sheet import Question
from .answers import Answer, Answers
from .closeness import DESIGN_PLACES, agrees, without_noise
from .marks import BLANK, WRONG, Mark, Marks, earned, for_teacher
from .trace import Trace, exact

# Each earlier box may have been used as the student wrote it or as it should be. Their own numbers are tried first.
_MOST_MIXES = 128


class Carried(NamedTuple):
    """A number that the student may have carried on with."""

    value: Fraction
    sound: bool  # no slip lies behind it
    wrong_zero: str = ""  # the printed number of the question whose wrong 0 this is, or was made by


def number_in(answer: Answer | None) -> Fraction | None:
    return None if answer is None or answer.number is None else without_noise(exact(answer.number))


def carried_roundings(places: int) -> tuple[int | None, ...]:
    """The places to which a student may have rounded on the way to a rounded answer. None is not at all."""
    return None, places, places + 1, places + 2


class FollowThrough:
    def __init__(self, trace: Trace, answers: Answers, own_design: bool = False) -> None:
        self.trace, self.answers, self.own_design = trace, answers, own_design
        self.marks: Marks = {}
        self._carried: dict[str, list[Carried]] = {}
        self._doubts: dict[str, str] = {}  # for a step, the printed number of the unread answer that it hangs on
        for step, question in trace.boxes.items():
            self.marks[question.name] = self._mark_step(step, question)

    def mark_choice(self, question: Question, letter: str) -> Mark:
        if letter == question.answer:
            return earned(question, "right")
        when = next((choice.when for choice in question.choices if choice.letter.upper() == letter.upper()), "")
        if not when:
            return WRONG
        holds = [result for result in self._results(when, None) if result.value]
        if holds:
            return earned(question, "right" if any(result.sound for result in holds) else "follow-through")
        return self._referral(when) or WRONG

    def _mark_step(self, step: str, question: Question) -> Mark:
        answer, formula = self.answers.get(question.name), self.trace.steps[step].formula
        number = number_in(answer)
        if answer is None:
            mark = BLANK
        elif answer.doubt:
            mark = for_teacher(answer.doubt)
            self._doubts[step] = question.number
        else:
            mark = WRONG if number is None else self._judge(number, question, formula)
        # A doubt reaches on through a box with no number, and through a 0 that may yet prove to be earned.
        if not number and not mark.earns and (doubt := self._doubt(formula)):
            self._doubts.setdefault(step, doubt)
        self._carried[step] = self._to_carry(step, question, number, mark)
        return mark

    def _judge(self, number: Fraction, question: Question, formula: str) -> Mark:
        if question.answer is not None and agrees(number, exact(question.answer), question.places):
            return earned(question, "right")
        places = DESIGN_PLACES if self.own_design else question.places
        matches = [
            result
            for result in self._results(formula, places)
            if agrees(number, result.value, question.places, self.own_design)
        ]
        if any(result.sound for result in matches):
            return earned(question, "right")
        if any(number or not result.wrong_zero for result in matches):
            return earned(question, "follow-through")
        if referral := self._referral(formula):
            return referral
        if matches:
            return Mark(status="wrong", note=f"This 0 comes from the 0 in {matches[0].wrong_zero}, which is not right.")
        return WRONG

    def _results(self, formula: str, places: int | None) -> Iterator[Carried]:
        """The formula's value for each mix of the numbers before it."""
        boxes, unasked = self.trace.reach([formula], self._carried)
        # Where a question allows rounding, the steps that have no box may have been rounded too.
        roundings = carried_roundings(places) if places is not None and unasked else (None,)
        for mix in islice(product(*(self._carried[box] for box in boxes)), _MOST_MIXES):
            filled = {box: each.value for box, each in zip(boxes, mix, strict=True)}
            sound = all(each.sound for each in mix)
            wrong_zero = next((each.wrong_zero for each in mix if each.wrong_zero), "")
            for carried_places in roundings:
                value = self.trace.work(formula, filled, carried_places=carried_places)
                if value is not None:
                    yield Carried(value, sound, wrong_zero)

    def _to_carry(self, step: str, question: Question, number: Fraction | None, mark: Mark) -> list[Carried]:
        worked = self.trace.steps[step]
        options = []
        if number is not None:
            options.append(Carried(number, mark.status == "right", "" if number or mark.earns else question.number))
        # A calculator keeps the digits that the box leaves out, and a blank box stands for what the working implies.
        if number is None or (mark.earns and (question.places is not None or self.own_design)):
            for implied in islice(self._results(worked.formula, None), 1):
                options.append(implied._replace(wrong_zero="") if implied.value else implied)
        options += [Carried(exact(text), True) for text in (worked.value, question.answer) if text]
        best: dict[Fraction, Carried] = {}
        for option in options:
            if option.value not in best or option.sound:
                best[option.value] = option
        return list(best.values())

    def _doubt(self, formula: str) -> str:
        boxes = self.trace.reach([formula], self._carried)[0] if self._doubts else []
        return next((self._doubts[box] for box in boxes if box in self._doubts), "")

    def _referral(self, formula: str) -> Mark | None:
        doubt = self._doubt(formula)
        return for_teacher(f"This may follow from the answer to {doubt}, which is in doubt.") if doubt else None
