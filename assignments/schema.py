"""What a predictor file and an assignment file may say. docs/your-own.md explains each key."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from .fields import Activation, AnyCase, DrawField, Draws, FormulaField, Loss, Name, Number, Word
from .labs import Lab
from .question_specs import MAX_CHOICES, Places, QuestionSpec
from .sheet import Help, Purpose
from .toml_files import Section

MAX_NODES = 16


def _labelled(nodes: Any) -> Any:
    """A list of labels is short for a table of name = label."""
    if isinstance(nodes, list) and all(isinstance(label, str) for label in nodes):
        if len(set(nodes)) < len(nodes):
            raise ValueError("has the same node twice")
        return {label: label for label in nodes}
    return nodes


Label = Annotated[str, Field(min_length=1, max_length=40)]
Nodes = Annotated[dict[Name, Label], BeforeValidator(_labelled), Field(min_length=1, max_length=MAX_NODES)]


class LayerSpec(Section):
    nodes: Nodes
    activation: Activation | None = None  # ReLU in the middle, none at the end
    weights: Draws
    biases: Draws = None
    shuffle: bool = False  # each version puts these nodes' rows in its own order
    textbook_weights: tuple[tuple[Number, ...], ...] | None = None
    textbook_biases: tuple[Number, ...] | None = None


class RoundSpec(Section):
    label: str = ""
    inputs: Draws
    targets: Draws = None
    errors: Draws = None  # in place of targets: how far off the prediction is
    textbook_inputs: tuple[Number, ...] | None = None
    textbook_targets: tuple[Number, ...] | None = None

    @model_validator(mode="after")
    def _one_way_to_a_target(self) -> Self:
        if self.targets is not None and self.errors is not None:
            raise ValueError("has both targets and errors; keep one, as each fixes the other")
        return self


class Predictor(Section):
    title: str
    prefix: Name | None = None
    story: str
    task: str = ""
    point: str = ""
    inputs: Nodes
    layers: tuple[LayerSpec, ...] = Field(min_length=1, max_length=5)
    rounds: tuple[RoundSpec, ...] = Field((), max_length=4)
    loss: Loss = "squared"
    learning_rate: DrawField | None = None
    textbook_learning_rate: Number | None = None
    numbers: dict[Name, DrawField] = Field(default_factory=dict)
    textbook_numbers: dict[Name, Number] = Field(default_factory=dict)
    keeps: tuple[FormulaField, ...] = ()
    catches: tuple[Word, ...] = ()
    overshoot: bool = False  # the update may make the error grow
    places: Places = 2  # for steps after a sigmoid or softmax
    ask: tuple[str, ...] | None = None
    show: tuple[str, ...] = ()
    questions: tuple[QuestionSpec, ...] = ()
    lab: Lab | None = None


class Entry(Section):
    """One problem of an assignment. What it leaves out comes from its predictor."""

    predictor: Word = ""
    lab: bool = False  # the predictor's training lab, in place of its hand problem
    exercise: Word = ""
    words: dict[str, str] = Field(default_factory=dict, max_length=MAX_CHOICES)
    design: tuple[Annotated[int, Field(ge=1, le=3)], ...] = Field((), max_length=4)
    learning_rate: Number | None = None  # for a design
    title: str = ""
    section: str = ""
    prefix: Name | None = None
    story: str = ""
    task: str = ""
    help: Annotated[Help, AnyCase] = "bare"
    ask: tuple[str, ...] | None = None
    show: tuple[str, ...] | None = None
    keeps: tuple[FormulaField, ...] = ()
    questions: tuple[QuestionSpec, ...] = ()
    optional: bool = False  # left out for a student who gets fewer problems
    extension: bool = False  # only for a student who gets a harder extension

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = sum(map(bool, (self.predictor, self.exercise, self.words, self.design)))
        if kinds > 1 or not (kinds or self.questions):
            raise ValueError("needs exactly one of predictor, exercise, words and design, or else questions")
        if len(self.words) == 1 or len(self.design) == 1:
            raise ValueError("needs at least two words to match, or two layers to design")
        if bool(self.design) != (self.learning_rate is not None):
            raise ValueError("has a learning_rate if, and only if, it is a design")
        return self


class Timing(Section):
    minutes: int = Field(ge=1)
    what: str


class Guide(Section):
    aims: tuple[str, ...] = ()
    standards: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    timing: tuple[Timing, ...] = ()
    watch_for: tuple[str, ...] = ()


class AssignmentFile(Section):
    title: str
    aim: str = ""
    purpose: Annotated[Purpose, AnyCase] = "lesson"
    rules: tuple[Word, ...] = ()
    problems: tuple[Entry, ...] = Field(min_length=1, max_length=30)
    guide: Guide = Guide()
