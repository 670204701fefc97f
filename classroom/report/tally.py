"""Counting what a class did on each question, and deciding what is worth teaching again."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...assignments.sheet import Question, Sheet
from ...engine.mistakes import MISTAKES
from ...grader.diagnosis import Diagnosis, likeliest_mistakes
from ...grader.marks import Status
from ...grader.trace import Trace
from ..feedback.workings import workings
from ..results import Result
from ..wording import listed

# The shares of a class at which something is worth the whole class's time.
_COMMON_MISTAKE, _HARD_QUESTION = 0.1, 0.3
_MOST_TO_RETEACH = 3


@dataclass
class QuestionTally:
    """Written as on the first sheet that has it. Numbers in a prompt may differ from sheet to sheet."""

    question: Question
    problem: str
    statuses: Counter[Status] = field(default_factory=Counter)

    def share(self, status: Status) -> float:
        return self.statuses[status] / self.statuses.total()


@dataclass
class MistakeTally:
    names: tuple[str, ...]  # more than one where the numbers cannot tell them apart
    students: list[str] = field(default_factory=list)
    questions: Counter[str] = field(default_factory=Counter)
    examples: dict[str, str] = field(default_factory=dict)  # by question, one student's working beside the right one

    @property
    def label(self) -> str:
        return label_of(self.names)


@dataclass(frozen=True)
class Reteach:
    heading: str
    students: int
    detail: str
    example: str = ""


def label_of(mistakes: tuple[str, ...]) -> str:
    first, *others = (MISTAKES[name].label for name in mistakes)
    return "; or ".join([first, *(label[0].lower() + label[1:] for label in others)])


class Tally:
    def __init__(self) -> None:
        self.sheets = 0
        self.questions: dict[str, QuestionTally] = {}
        self._mistakes: dict[tuple[str, ...], MistakeTally] = {}
        self._missed_words: dict[str, int] = defaultdict(int)

    def add(self, result: Result, sheet: Sheet, who: str) -> None:
        self.sheets += 1
        for problem in sheet.problems:
            for question in problem.questions:
                if (mark := result.marks.get(question.name)) and question.points:
                    tally = self.questions.setdefault(question.name, QuestionTally(question, problem.title))
                    tally.statuses[mark.status] += 1
                    # Vocabulary is shuffled, so it is counted by word rather than by question.
                    if mark.status == "wrong" and _is_vocabulary(question):
                        self._missed_words[next(c.text for c in question.choices if c.letter == question.answer)] += 1
        made = likeliest_mistakes(result.marks)
        for name, names in made.items():
            mistake = self._mistakes.setdefault(names, MistakeTally(names))
            mistake.questions[name] += 1
            if name not in mistake.examples:
                mistake.examples[name] = _example(result, sheet, name, names)
        for names in set(made.values()):
            self._mistakes[names].students.append(who)

    @property
    def mistakes(self) -> list[MistakeTally]:
        """The commonest first."""
        return sorted(self._mistakes.values(), key=lambda each: -len(each.students))

    def reteach(self) -> list[Reteach]:
        """Named mistakes come first, as they say what to teach and not only where."""
        common = [each for each in self.mistakes if len(each.students) >= max(2, _COMMON_MISTAKE * self.sheets)]
        by_mistake = list(map(self._for_mistake, common))
        explained = sum((each.questions for each in common[:_MOST_TO_RETEACH]), Counter[str]())
        others = sorted([*self._for_questions(explained), *self._for_words()], key=lambda each: -each.students)
        return [*by_mistake[: _MOST_TO_RETEACH - bool(others)], *others][:_MOST_TO_RETEACH]

    def _for_mistake(self, mistake: MistakeTally) -> Reteach:
        advice = f"Remind them: {MISTAKES[mistake.names[0]].advice}."
        for name, _ in mistake.questions.most_common():
            if place := self.questions.get(name):
                board = f"Work one like {place.question.number} ({place.problem}) on the board. {advice}"
                return Reteach(mistake.label, len(mistake.students), board, mistake.examples[name])
        return Reteach(mistake.label, len(mistake.students), advice)

    def _for_questions(self, explained: Counter[str]) -> Iterator[Reteach]:
        """The hardest question of each problem, leaving out the answers that a common mistake explains."""
        hardest: dict[str, tuple[int, QuestionTally]] = {}
        for name, tally in self.questions.items():
            lost = tally.statuses["wrong"] + tally.statuses["blank"] - explained[name]
            is_hard = lost >= _HARD_QUESTION * self.sheets and not _is_vocabulary(tally.question)
            if is_hard and tally.question.kind != "written" and lost > hardest.get(tally.problem, (0,))[0]:
                hardest[tally.problem] = lost, tally
        for _, tally in hardest.values():
            wrong, blank = tally.statuses["wrong"], tally.statuses["blank"]
            cause = (
                "Most left it blank: check that there was time." if blank > wrong else "Work it together, step by step."
            )
            detail = f"{tally.question.prompt.rstrip('.')}: {wrong} wrong and {blank} blank. {cause}"
            yield Reteach(f"Question {tally.question.number} ({tally.problem})", wrong + blank, detail)

    def _for_words(self) -> Iterator[Reteach]:
        missed = {word: count for word, count in self._missed_words.items() if count >= _HARD_QUESTION * self.sheets}
        if missed:
            words = listed(f"{word} ({missed[word]})" for word in sorted(missed, key=lambda word: -missed[word]))
            yield Reteach(
                "Vocabulary", max(missed.values()), f"Go over the words that were most often mixed up: {words}."
            )


def _example(result: Result, sheet: Sheet, name: str, mistakes: tuple[str, ...]) -> str:
    question = sheet.questions[name]
    problem = next(each for each in sheet.problems if question in each.questions)
    if not question.step or problem.is_own_design:
        return ""
    shown = workings(Diagnosis(Trace(problem), result.answers, result.marks), question.step, mistakes)
    return f"From one sheet: “{shown.theirs[0]}” for “{shown.right[0]}”." if shown.theirs else ""


def _is_vocabulary(question: Question) -> bool:
    return question.skill == "words" and question.kind == "choice"
