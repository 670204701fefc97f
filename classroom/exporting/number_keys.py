"""Which numbers a course site should accept, and which it should explain. Our own marking decides both."""

from collections import defaultdict
from fractions import Fraction

from ...assignments.sheet import Problem, Question
from ...engine.mistakes import mistakes_sentence
from ...engine.numbers import decimal_places, decimal_text, round_half_up, rounding_margin
from ...generator.exports.quiz import NumberKey
from ...grader.answers import Answer, Answers
from ...grader.diagnosis import Diagnosis
from ...grader.follow_through import FollowThrough, carried_roundings
from ...grader.trace import Trace, exact

_LONGEST_WRONG_PLACES = 8
_CARRIED = "This may follow from an earlier step. "


def number_keys(problem: Problem) -> dict[str, NumberKey]:
    keys = _Keys(problem)
    return {each.name: keys.of(each) for each in problem.questions if each.kind == "number"}


def _answer(text: str) -> Answer:
    return Answer(text=text, number=text)


class _Keys:
    def __init__(self, problem: Problem) -> None:
        self.trace = Trace(problem)
        self.right: Answers = {each.name: _answer(each.answer) for each in self.trace.boxes.values() if each.answer}
        self.in_this_step = Diagnosis(self.trace, self.right, {})
        self.from_the_start = Diagnosis(self.trace, {}, {})

    def of(self, question: Question) -> NumberKey:
        assert question.answer is not None
        margin = Fraction(0) if question.places is None else rounding_margin(question.places)
        if question.step is None or question.step not in self.trace.boxes:
            return NumberKey((exact(question.answer),), margin, {})
        right = self._accepted(question, question.step, exact(question.answer))
        wrong = self._explained(question, question.step, self.from_the_start, _CARRIED)
        wrong |= self._explained(question, question.step, self.in_this_step, "")
        return NumberKey(right, margin, {value: said for value, said in wrong.items() if value not in right})

    def _accepted(self, question: Question, step: str, key: Fraction) -> tuple[Fraction, ...]:
        places = question.places
        if places is None:
            return (key,)
        formula, last_place = self.trace.steps[step].formula, Fraction(1, 10**places)
        carried = (
            self.trace.work(formula, self.in_this_step.filled, carried_places=each)
            for each in carried_roundings(places)
        )
        near = {round_half_up(value, places) for value in carried if value is not None}
        near |= {value + change for value in (key, *near) for change in (-last_place, last_place)}
        return key, *(value for value in sorted(near - {key}) if self._is_right(question, value))

    def _is_right(self, question: Question, value: Fraction) -> bool:
        answers = self.right | {question.name: _answer(decimal_text(value))}
        return FollowThrough(self.trace, answers).marks[question.name].status == "right"

    @staticmethod
    def _explained(question: Question, step: str, diagnosis: Diagnosis, lead: str) -> dict[Fraction, str]:
        named: dict[Fraction, dict[str, None]] = defaultdict(dict)
        for name, _, value in diagnosis.predictions(step):
            typed = value if question.places is None else round_half_up(value, question.places)
            if decimal_places(typed) in range(_LONGEST_WRONG_PLACES + 1):
                named[typed][name] = None
        return {value: lead + mistakes_sentence(list(names)) for value, names in named.items()}
