"""An assignment as a quiz, on versions that no sheet has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...assignments.loading import Assignment, Part
from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question, Sheet
from ...engine.errors import InputError
from ...generator.exports.quiz import Group, Item, Quiz
from ...generator.exports.versions import as_dealt, drawn, fresh_versions, numbers_of
from ...grader.trace import Trace
from ..progress import Progress
from ..record import Record
from ..record.sheets import issued_sheets, load_sheet
from ..wording import counted, listed
from .number_keys import number_keys

# Enough draws to tell a choice that depends on the numbers from one that never does.
_SAMPLE = 12


@dataclass
class QuizMaker:
    record: Record
    assignment: Assignment
    versions: int
    one_blank: bool  # the site takes one answer to a question, so that each part of a problem must stand alone
    notes: list[str] = field(default_factory=list)
    used: list[Sheet] = field(default_factory=list)  # each version that was drawn, for later dealing to avoid
    _issued: list[Sheet] = field(default_factory=list)
    _taken: set[int | None] = field(default_factory=set)
    _shared: list[str] = field(default_factory=list)

    def quiz(self, shows_results: bool, progress: Progress) -> Quiz:
        assignment = self.assignment
        self._read_issued()
        groups: list[Group] = []
        number = 0
        for done, part in enumerate(assignment.parts):
            progress(f"Drawing versions of {assignment.name}", done, len(assignment.parts))
            if part.entry.exercise or part.entry.extension:
                what = "code exercises, which need a notebook" if part.entry.exercise else "extension problems"
                self.notes.append(f"Left out: {what}.")
            elif part.entry.help == "worked":
                groups += self._example(part)
            else:
                groups += self._groups(part, number := number + 1)
        if not any(group.points for group in groups):
            raise InputError(f"Nothing in {assignment.name} can go in a quiz. {' '.join(dict.fromkeys(self.notes))}")
        self._note_shared()
        is_assessment = assignment.purpose == "assessment"
        return Quiz(assignment.title, assignment.aim, assignment.rules, tuple(groups), is_assessment, shows_results)

    @property
    def _hides_shared(self) -> bool:
        return bool(self._issued) and self.assignment.purpose == "assessment"

    def _read_issued(self) -> None:
        """A lesson's problem may be on an assessment too."""
        for each in issued_sheets(self.record):
            is_own = each.assignment == self.assignment.name
            if each.kind != "practice" and (is_own or each.purpose == "assessment"):
                sheet = load_sheet(self.record, each.code)
                self._taken |= {numbers_of(problem) for problem in sheet.problems if problem.questions}
                if is_own:
                    self._issued.append(as_dealt(sheet.assignment, sheet.problems))

    def _example(self, part: Part) -> Iterator[Group]:
        (problem,) = drawn(self.assignment, part, self.record.secret, 1)
        if numbers_of(problem) in self._taken:
            self.notes.append(f"Left out: the example “{problem.title}”, whose numbers are on an issued sheet.")
        else:
            yield Group(f"Example: {problem.title}", (Item(problem, {}),))

    def _groups(self, part: Part, number: int) -> Iterator[Group]:
        sample = [_numbered(each, number) for each in drawn(self.assignment, part, self.record.secret, _SAMPLE)]
        first = sample[0]
        if part.entry.words and not part.entry.task:
            first = first.model_copy(update={"task": "Choose the word that fits the meaning."})
        if first.is_own_design:
            self.notes.append(f"Left out: problem {number}, which is marked from numbers that the student chooses.")
            return
        shared = _shared_choices(sample) if self._issued else []
        self._shared += [each.number for each in shared]
        pieces = self._pieces([each for each in first.questions if not (self._hides_shared and each in shared)])
        if not pieces:
            return
        pool = self._pool(part, number, len(pieces)) if numbers_of(first) else [first]
        # One piece shows the answers to those before it, so no two pieces share a version.
        size = len(pool) // len(pieces) if numbers_of(first) else 1
        if not size:
            self.notes.append(f"Left out: problem {number}, as issued sheets have used up its versions.")
            return
        if numbers_of(first) and size < self.versions:
            self.notes.append(f"Problem {number} has only {counted(size, 'version')} to spare.")
        for at, piece in enumerate(pieces):
            versions = pool[at * size : (at + 1) * size] if numbers_of(first) else pool
            is_alone = self.one_blank or piece[0].kind == "written"
            label = f"Question {piece[0].number}" if is_alone else f"Problem {number}"
            names = {each.name for each in piece}
            yield Group(f"{label}: {first.title}", tuple(_item(problem, names) for problem in versions))

    def _pieces(self, questions: list[Question]) -> list[list[Question]]:
        alone = [each for each in questions if self.one_blank or each.kind == "written"]
        together = [each for each in questions if each not in alone]
        return [piece for piece in (together, *([each] for each in alone)) if piece]

    def _pool(self, part: Part, number: int, pieces: int) -> list[Problem]:
        count = self.versions * pieces
        pool = fresh_versions(self.assignment, part, self.record.secret, count, self._issued, self._taken)
        self._taken |= set(map(numbers_of, pool))
        self.used += [as_dealt(self.assignment.name, [problem]) for problem in pool]
        return [_numbered(problem, number) for problem in pool]

    def _note_shared(self) -> None:
        numbers = listed(self._shared, most=40)
        if numbers and self._hides_shared:
            self.notes.append(f"Left out, as their answers are the same as on the issued papers: {numbers}.")
        elif numbers:
            self.notes.append(
                f"These ask about words and ideas, so their answers are the same as on the issued sheets: {numbers}. "
                "Until the sheets are in, do not let students review the quiz."
            )


def _numbered(problem: Problem, number: int) -> Problem:
    questions = tuple(each.model_copy(update={"number": f"{number}{each.number[1:]}"}) for each in problem.questions)
    return problem.model_copy(update={"number": number, "questions": questions})


def _shared_choices(sample: Sequence[Problem]) -> list[Question]:
    """The choices of the first version that every other asks too, with the same right answer."""

    def meaning(question: Question) -> tuple[str, ...]:
        return question.prompt, *(each.text for each in question.choices if each.letter == question.answer)

    everywhere = set.intersection(*({meaning(each) for each in problem.questions} for problem in sample))
    return [each for each in sample[0].questions if each.kind == "choice" and meaning(each) in everywhere]


def _item(problem: Problem, names: set[str]) -> Item:
    """The problem with just these questions. A step gets the boxes that it rests on; others get all before them."""
    trace = Trace(problem)
    asked = tuple(each for each in problem.questions if each.name in names)
    step = trace.steps.get(asked[0].step or "") if len(asked) == 1 else None
    if step and step.kind != "extra":
        given = [trace.boxes[name] for name in trace.reach([step.formula], trace.boxes)[0]]
    else:
        step = None
        given = [each for each in problem.questions[: problem.questions.index(asked[0])] if each.kind == "number"]
    values = {each.step: each.answer for each in given}
    steps = tuple(
        each.model_copy(update={"shown": True, "value": values[each.name]}) if each.name in values else each
        for each in problem.steps
    )
    part = problem.model_copy(update={"questions": asked, "steps": steps})
    known = tuple((each.prompt, shown_number(each.answer)) for each in given if each.answer and not each.step)
    is_part = len(asked) == 1 < len(problem.questions)
    return Item(part, number_keys(part), is_part, known, step.round if step else None)
