"""No student loses a mark on the scan reader's word alone."""

from collections.abc import Callable, Sequence

from ...assignments.sheet import Problem
from ..answers import Answer, Answers
from ..marks import Marks
from ..tries import latest_answers

UNCONFIRMED = "Read from the scan: confirm the reading."


Marker = Callable[[Problem, Sequence[Answers]], Marks]


def settled_marks(problem: Problem, tries: Sequence[Answers], mark: Marker) -> Marks:
    """One unsure number in a student's own design does not hold back the working that agrees with its reading."""
    marks, latest = _without_losses(problem, tries, mark), latest_answers(tries)
    unsure = {
        name: answer.model_copy(update={"doubt": None})
        for name in (each.name for each in problem.questions if each.given)
        if (answer := latest.get(name)) and answer.unconfirmed and answer.doubt and answer.number
    }
    if not unsure:
        return marks
    as_read = mark(problem, [latest | unsure])
    return marks | {name: each for name, each in as_read.items() if each.earns and name not in unsure}


def _without_losses(problem: Problem, tries: Sequence[Answers], mark: Marker) -> Marks:
    """A reading that nobody has confirmed is marked as a doubt wherever it would cost a mark."""
    while True:
        marks = mark(problem, tries)
        latest = latest_answers(tries)
        readings = {name: latest[name] for name in marks if name in latest and _is_on_trust(latest[name])}
        wrong = {name for name, each in marks.items() if each.status == "wrong"}
        costly = wrong & readings.keys()
        if wrong and not costly:
            # Any number earns its mark in a student's own design, but a misread one makes the working look wrong.
            costly = {each.name for each in problem.questions if each.given} & readings.keys()
        if not costly:
            return marks
        tries = [
            {
                name: answer.model_copy(update={"doubt": UNCONFIRMED})
                if name in costly and answer is readings[name]
                else answer
                for name, answer in answers.items()
            }
            for answers in tries
        ]


def _is_on_trust(answer: Answer) -> bool:
    return answer.unconfirmed and not answer.doubt
