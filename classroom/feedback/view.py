"""One student's feedback as data, for paper and for the screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from textwrap import shorten

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question
from ...engine.mistakes import mistakes_sentence
from ...generator.diagrams import Picture
from ...grader.answers import Answer
from ...grader.closeness import agrees
from ...grader.diagnosis import Diagnosis, likeliest_mistakes
from ...grader.follow_through import number_in
from ...grader.own_design import OVERSHOOT, read_design
from ...grader.trace import Trace, exact
from ..results import Result, whole
from .diagram import marked_diagram
from .workings import Workings, workings

# More slips than this in one problem and a student stops reading.
_MOST_FIXES = 3
_LONGEST_ANSWER = 60
_STATUS_WORDS = {
    "right": "Right",
    "follow-through": "Right from your earlier answer",
    "wrong": "Look again",
    "blank": "Blank",
    "needs-teacher": "Your teacher will mark",
}
_NO_MATCH = "Check the arithmetic: work this line again, one step at a time, and watch the signs."


@dataclass(frozen=True)
class Fix:
    """One answer to look at again."""

    number: str
    prompt: str
    theirs: tuple[str, ...]
    right: tuple[str, ...]
    sentence: str
    is_working: bool = False  # rather than a bare answer
    aside: str = ""


@dataclass(frozen=True)
class Remark:
    """The teacher's own words on a question, and the lines of its rubric with whether each was met."""

    number: str
    comment: str
    rubric: tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class ProblemFeedback:
    number: int | None
    title: str
    score: float
    most: int
    outcomes: tuple[tuple[str, str], ...]  # "Right" with "1a–1c, 1e"
    fixes: tuple[Fix, ...]
    remarks: tuple[Remark, ...]
    note: str  # on a design of their own


@dataclass(frozen=True)
class Feedback:
    name: str
    code: str
    title: str
    large_print: bool
    score: float
    most: int
    waiting: int  # points that the teacher has yet to give or not
    opening: str
    problems: tuple[ProblemFeedback, ...]
    first: ProblemFeedback | None  # the problem that the diagram shows: where things first went wrong, if they did
    diagram: Picture | None


def feedback_for(result: Result) -> Feedback:
    """The caller decides whether the student may see it yet."""
    readers = [
        _ProblemReader(problem, result)
        for problem in result.sheet.problems
        if any(question.name in result.marks for question in problem.questions)
    ]
    networks = [each for each in readers if each.trace.boxes]
    troubled = [each for each in networks if each.has("wrong")] or [each for each in networks if each.feedback.fixes]
    first = next(iter(troubled or [each for each in reversed(networks) if each.written]), None)
    return Feedback(
        name=result.name or result.code,
        code=result.code,
        title=result.sheet.title,
        large_print=result.sheet.large_print,
        score=result.score,
        most=result.most,
        waiting=sum(slot.points for slot in result.waiting),
        opening=_opening(result, [each.feedback for each in readers]),
        problems=tuple(each.feedback for each in readers),
        first=first.feedback if first else None,
        diagram=first.diagram() if first else None,
    )


def _opening(result: Result, problems: Sequence[ProblemFeedback]) -> str:
    statuses = {result.marks[slot.name].status for slot in result.questions if slot.points}
    if not result.score:
        return "This is a place to start. Follow the working below, and ask about the first line that is not clear."
    if not statuses & {"wrong", "blank"}:
        return (
            "Every answer marked so far is right. Well done." if result.waiting else "Every answer is right. Well done."
        )
    full = [str(each.number) for each in problems if each.most and each.score == each.most]
    listing = " and ".join(filter(None, (", ".join(full[:-1]), *full[-1:])))
    praise = [f"You earned every point in problem{'s' * (len(full) > 1)} {listing}."] if full else []
    if "follow-through" in statuses:
        praise.append("Where you carried on correctly from a slip, those steps still earned their points.")
    if "wrong" not in statuses:
        praise.append("All that you answered is right, so try the blanks next.")
    return " ".join(praise) or "You have some of this right already. The working below shows the way to the rest."


def _runs(questions: Sequence[Question], chosen: Sequence[Question]) -> str:
    """1a–1c, 1e"""
    runs = (list(run) for is_chosen, run in groupby(questions, key=chosen.__contains__) if is_chosen)
    return ", ".join(
        f"{run[0].number}–{run[-1].number}" if len(run) > 2 else ", ".join(each.number for each in run) for run in runs
    )


def _as_written(answer: Answer) -> str:
    if answer.number and len(answer.number) <= _LONGEST_ANSWER:
        return shown_number(answer.number)
    return shorten(answer.text, _LONGEST_ANSWER, placeholder="…")


class _ProblemReader:
    def __init__(self, problem: Problem, result: Result) -> None:
        self.result, self.marks, self.answers = result, result.marks, result.answers
        self.design = read_design(problem, self.answers) if problem.is_own_design else None
        self.problem = self.design.problem if self.design else problem
        self.questions = [each for each in problem.questions if each.name in self.marks and not each.given]
        self.trace = Trace(self.problem)
        self.diagnosis = Diagnosis(self.trace, self.answers, self.marks, bool(self.design))
        self.mistakes = likeliest_mistakes(self.marks)
        self.written = {
            each.name: _as_written(self.answers[each.name])
            for each in problem.questions
            if each.kind == "number" and each.name in self.answers
        }

    def has(self, status: str) -> list[Question]:
        return [each for each in self.questions if self.marks[each.name].status == status]

    @cached_property
    def feedback(self) -> ProblemFeedback:
        outcomes = ((words, _runs(self.questions, self.has(status))) for status, words in _STATUS_WORDS.items())
        return ProblemFeedback(
            number=self.problem.number,
            title=self.problem.title,
            score=whole(sum(self.marks[each.name].points for each in self.questions)),
            most=sum(each.points for each in self.questions),
            outcomes=tuple(outcome for outcome in outcomes if outcome[1]),
            fixes=tuple(self._fixes()),
            remarks=tuple(self._remarks()),
            note=(self.design.dodge or OVERSHOOT * self.design.overshoots) if self.design else "",
        )

    def diagram(self) -> Picture | None:
        steps = (self.trace.steps[each.step] for each in self._to_fix() if each.step in self.trace.steps)
        round = next((step.round for step in steps), 1)
        return marked_diagram(self.problem, round, self.written, self.marks, self.result.sheet.large_print)

    def _to_fix(self) -> list[Question]:
        unworkable = self.design and (self.design.dodge or self.design.missing)
        wrong = [each for each in self.has("wrong") if each.kind != "written" and not self._is_overruled(each)]
        blank = [each for each in self.has("blank") if each.points and each.step]
        return [each for each in wrong or blank[:1] if not (unworkable and each.step)]

    def _is_overruled(self, question: Question) -> bool:
        """The teacher took points from an answer that is right, so only they can say why."""
        answer = self.answers.get(question.name)
        if not (question.name in self.result.hand_marks and answer and question.answer):
            return False
        number = number_in(answer)
        return (
            answer.text == question.answer
            if number is None
            else agrees(number, exact(question.answer), question.places)
        )

    def _fixes(self) -> Iterator[Fix]:
        """A mistake is explained once, where the sheet first shows it."""
        everything, shown = list(self.result.sheet.questions.values()), 0
        for question in self._to_fix():
            mistakes = self.mistakes.get(question.name)
            first, *repeats = [
                each
                for each in everything
                if each is question
                or (mistakes and each.kind == question.kind and self.mistakes.get(each.name) == mistakes)
            ]
            if first is question and (shown < _MOST_FIXES or mistakes or not question.step):
                shown += 1
                yield self._fix(question, f"The same goes for {_runs(everything, repeats)}." if repeats else "")

    def _fix(self, question: Question, again: str) -> Fix:
        answer, mistakes = self.answers.get(question.name), self.mistakes.get(question.name, ())
        note = "" if question.name in self.result.hand_marks else self.marks[question.name].note
        number, prompt = question.number, question.prompt
        if question.kind == "code":
            return Fix(number, prompt, (), (), f"{mistakes_sentence(mistakes)} {note}".strip(), aside=again)
        if question.kind == "choice":
            texts = {choice.letter: f"{choice.letter}. {choice.text}" for choice in question.choices}
            chosen = texts.get(answer.text) or _as_written(answer) if answer else "left blank"
            return Fix(number, prompt, (chosen,), (texts.get(question.answer or "", ""),), question.model_answer)

        key = (shown_number(question.answer),) if question.answer else ()
        step = question.step if question.step in self.trace.boxes else None
        shown = workings(self.diagnosis, step, mistakes) if step else Workings((), key, None)
        asides = [again]
        if key and shown.value is not None and not agrees(exact(question.answer or ""), shown.value, question.places):
            asides.insert(0, f"This uses your own earlier answers. With those put right, it comes to {key[0]}.")
        if answer is None:
            theirs, sentence = ("left blank",), "Here is how this step goes. Cover it up, try it yourself, and go on."
        else:
            theirs = (f"you wrote {self.written[question.name]}",)
            sentence = (
                mistakes_sentence(mistakes)
                or note
                or (_NO_MATCH if step else "Read the question and its numbers again.")
            )
        return Fix(
            number, prompt, shown.theirs or theirs, shown.right or key, sentence, bool(step), " ".join(asides).strip()
        )

    def _remarks(self) -> Iterator[Remark]:
        for question in self.problem.questions:
            by_hand = self.result.hand_marks.get(question.name)
            if by_hand and question.name in self.marks:
                # Points that were given without the rubric do not say which of its lines were met.
                by_rubric = by_hand.rubric or not by_hand.points
                lines = tuple((line, at in by_hand.rubric) for at, line in enumerate(question.rubric, 1) if by_rubric)
                if by_hand.comment or not all(is_met for _, is_met in lines):
                    yield Remark(question.number, by_hand.comment, lines)
