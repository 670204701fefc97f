"""The marks for one problem of one sheet."""

from collections.abc import Sequence

from ..assignments.sheet import Problem, Question
from .answers import Answer, Answers
from .closeness import agrees
from .code_marks import mark_check
from .diagnosis import Diagnosis
from .follow_through import FollowThrough, number_in
from .marks import BLANK, WRONG, Mark, Marks, earned, for_teacher
from .own_design import Design, read_design
from .scan.settling import settled_marks
from .trace import Trace, exact
from .tries import latest_answers

_WORST_FIRST = ("blank", "wrong", "needs-teacher", "follow-through", "right")


def mark_problem(problem: Problem, tries: Sequence[Answers]) -> Marks:
    return settled_marks(problem, tries, _mark_tries)


def _mark_tries(problem: Problem, tries: Sequence[Answers]) -> Marks:
    """An answer may follow from the others as they stood at its own try, or as they finally stand."""
    marks = _mark_answers(problem, latest_answers(tries))
    if len(tries) == 1:
        return marks
    given_at = {name: at for at, answers in enumerate(tries) for name in answers if name in marks}
    for at in {at for name, at in given_at.items() if not marks[name].earns} - {max(given_at.values(), default=0)}:
        for name, mark in _mark_answers(problem, latest_answers(tries[: at + 1])).items():
            if given_at.get(name) == at:
                marks[name] = max(marks[name], mark, key=_worth)
    return marks


def _worth(mark: Mark) -> tuple[int, bool]:
    return _WORST_FIRST.index(mark.status), bool(mark.mistakes)


def _mark_answers(problem: Problem, answers: Answers) -> Marks:
    if not any(question.name in answers for question in problem.questions):
        return {question.name: BLANK for question in problem.questions}
    if problem.is_code:
        return {question.name: mark_check(question, answers.get(question.name)) for question in problem.questions}
    own_design = problem.is_own_design
    if own_design:
        design = read_design(problem, answers)
        if design.missing or design.dodge:
            return {each.name: _mark_unworkable(each, answers.get(each.name), design) for each in problem.questions}
        problem = design.problem

    trace = Trace(problem)
    following = FollowThrough(trace, answers, own_design)
    marks = dict(following.marks)
    if wrong := [(step, each.name) for step, each in trace.boxes.items() if marks[each.name] == WRONG]:
        diagnosis = Diagnosis(trace, answers, marks, own_design)
        marks |= {name: Mark(status="wrong", mistakes=tuple(diagnosis.explanations(step))) for step, name in wrong}
    for question in problem.questions:
        answer = answers.get(question.name)
        if question.kind == "choice" and answer and not answer.doubt:
            marks[question.name] = following.mark_choice(question, answer.text)
        elif question.name not in marks:
            marks[question.name] = _mark_alone(question, answer)
    return {question.name: marks[question.name] for question in problem.questions}


def _mark_unworkable(question: Question, answer: Answer | None, design: Design) -> Mark:
    if answer is None or not (question.step or any(choice.when for choice in question.choices)):
        return _mark_alone(question, answer)
    if design.dodge:
        return Mark(status="wrong", note=design.dodge)
    return for_teacher(f"This cannot be checked, as the design has no clear number in {', '.join(design.missing)}.")


def _mark_alone(question: Question, answer: Answer | None) -> Mark:
    """For a question that rests on no other answer."""
    if answer is None:
        return BLANK
    if answer.doubt:
        return for_teacher(answer.doubt)
    if question.kind == "written":
        return for_teacher("A written answer: mark it against its rubric.")
    if question.given:
        return WRONG if answer.number is None else earned(question, "right")
    if question.answer is None:
        raise LookupError(f"question {question.number} has no key")
    if question.kind == "choice":
        return earned(question, "right") if answer.text == question.answer else WRONG
    number = number_in(answer)
    is_right = number is not None and agrees(number, exact(question.answer), question.places)
    return earned(question, "right") if is_right else WRONG
