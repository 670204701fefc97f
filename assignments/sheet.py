"""What is issued to one student, as data. It is stored whole, so printing and marking never draw again.

Numbers are exact decimal text, such as "-1.12".
"""

from functools import cached_property
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from ..engine.shape import Shape, StepKind

Help = Literal["worked", "frame", "bare"]
Skill = Literal["forward", "back", "update", "training", "words", "writing", "code"]
QuestionKind = Literal["number", "choice", "written", "code"]
Purpose = Literal["lesson", "assessment", "practice"]
Accommodation = Literal["large-print", "extra-space", "fewer-problems", "gentler-numbers", "frames", "extension"]


class Issued(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class WorkedStep(Issued):
    """One value of the version's trace."""

    name: str
    kind: StepKind
    label: str  # "Top node's error"
    formula: str  # over the names of givens and other steps
    value: str
    node: str = ""
    source: str = ""  # for a connection, the node it comes from; BIAS for a bias
    round: int = 1
    shown: bool = False  # printed for the student, who uses it like a given


class Choice(Issued):
    letter: str
    text: str
    when: str = ""  # the formula that makes this choice right, where that depends on the numbers


class Call(Issued):
    """One call that a check makes to a student's function. Lists among the arguments arrive as NumPy arrays."""

    arguments: list[JsonValue]


class Question(Issued):
    name: str  # the notebook variable and answer-table column
    number: str  # as printed: "2b"
    kind: QuestionKind
    prompt: str
    skill: Skill
    points: int = 1
    answer: str | None = None  # a number, or a choice's letter
    step: str | None = None  # the step whose value is asked for
    given: str | None = None  # in a student's own design, the given that they choose here
    places: int | None = None  # set where the student is told to round
    choices: tuple[Choice, ...] = ()  # questions in a row with the same choices are printed as matching
    rubric: tuple[str, ...] = ()  # a written answer earns a point for each
    model_answer: str = ""
    sketch: tuple[str, ...] = ()  # a written answer that is drawn: the caption of each empty valley
    function: str = ""  # for a code check, the student's function
    check: str = ""  # which of that function's checks
    calls: tuple[Call, ...] = ()


class Table(Issued):
    title: str
    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    paper_only: bool = False  # in the notebook, the student's own run shows it


class Curve(Issued):
    label: str
    points: tuple[tuple[float, float], ...]


class Chart(Issued):
    """Curves of a training run, for paper. In the notebook, the student's own run draws them."""

    title: str
    x_label: str
    y_label: str
    curves: tuple[Curve, ...]
    log_scale: bool = False


class CodeCell(Issued):
    """A notebook cell that comes before a problem's answers: a lab to run, or a function to finish."""

    note: str  # plain text shown above it
    source: str


class Problem(Issued):
    """A worked problem has no number and no questions: its steps are shown."""

    number: int | None
    title: str
    section: str = ""  # "Warm-up", "Exit ticket"; set on the first problem of each
    story: str = ""
    task: str = ""  # what to do, in a sentence or two
    help: Help = "bare"
    predictor: str = ""
    shape: Shape | None = None  # None where there is no network, as in vocabulary
    round_labels: tuple[str, ...] = ()
    givens: dict[str, str] = {}  # by Shape.name
    steps: tuple[WorkedStep, ...] = ()  # in working order; those neither shown nor asked stay off the page
    tables: tuple[Table, ...] = ()
    charts: tuple[Chart, ...] = ()
    cells: tuple[CodeCell, ...] = ()
    questions: tuple[Question, ...] = ()

    @property
    def is_own_design(self) -> bool:
        """The student chooses the givens, so the steps have formulas but no values."""
        return any(question.given for question in self.questions)

    @property
    def is_code(self) -> bool:
        """A code exercise is in the notebook alone."""
        return any(question.kind == "code" for question in self.questions)


class Rule(Issued):
    """A line of the reminder box at the top of a sheet."""

    name: str
    text: str


class Sheet(Issued):
    code: str
    assignment: str
    title: str
    purpose: Purpose = "lesson"
    version: str = ""  # the letter of a lettered version
    large_print: bool = False
    extra_space: bool = False
    scan: bool = False  # printed with corner marks and answer cells
    aim: str = ""
    rules: tuple[Rule, ...] = ()
    problems: tuple[Problem, ...]

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {question.name: question for problem in self.problems for question in problem.questions}

    @property
    def key(self) -> dict[str, str]:
        """The questions that have one fixed number or choice as their answer."""
        return {name: question.answer for name, question in self.questions.items() if question.answer is not None}

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions.values())
