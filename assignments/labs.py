"""What the [lab] table of a predictor file may say. docs/labs.md explains each key."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from .fields import AnyCase, DrawField, FormulaField, Name, Number
from .question_specs import Places, QuestionSpec
from .toml_files import Section

MAX_EXAMPLES = 60
MAX_EPOCHS = 10_000
# A lab of this kind prints a column for every epoch.
MAX_RATES_EPOCHS = 10

LabKind = Literal["one-by-one", "rates", "training", "next-word"]
Measure = Literal["mean-miss", "mean-squared-error"]
View = Literal["diagram", "data", "progress", "predictions", "curves", "code"]

Count = Annotated[int, Field(ge=1, le=MAX_EXAMPLES)]
Epochs = Annotated[int, Field(ge=1, le=MAX_EPOCHS)]
Rows = Annotated[tuple[tuple[Number, ...], ...], Field(max_length=2 * MAX_EXAMPLES)]
Sentences = Annotated[tuple[Annotated[str, Field(max_length=80)], ...], Field(max_length=200)]


class Run(Section):
    """One training run. All of a lab's runs start from the same weights."""

    rate: DrawField
    textbook_rate: Number | None = None
    label: str = Field("", max_length=30)
    examples: Count | None = None  # it sees only the first few training examples
    middle: bool = True  # if not, the first nodes of the first layer are the outputs


class Lab(Section):
    kind: Annotated[LabKind, AnyCase]
    title: str = ""
    story: str = ""
    task: str = ""
    point: str = ""
    example: str = Field("Example", min_length=1, max_length=20)  # what one is called
    examples: Count | None = None
    testing: int = Field(0, ge=0, le=MAX_EXAMPLES)
    each: dict[Name, DrawField] = Field(default_factory=dict)  # drawn afresh for every example
    data: Rows = ()  # in place of `each`: the same inputs and targets for everyone
    textbook_data: Rows = ()
    sentences: Sentences = ()
    textbook_sentences: Sentences = ()
    after: tuple[str, ...] = Field((), max_length=4)
    rate: DrawField | None = None  # short for a single run
    textbook_rate: Number | None = None
    runs: dict[Name, Run] = Field(default_factory=dict, max_length=6)
    shuffle: bool = False  # each version calls its runs Run 1, Run 2… in its own order
    epochs: Epochs | None = None
    textbook_epochs: Epochs | None = None
    measure: Annotated[Measure, AnyCase] = "mean-miss"
    places: Places = 1
    measure_places: Places | None = None
    show: tuple[Annotated[View, AnyCase], ...] | None = None
    keeps: tuple[FormulaField, ...] = ()
    questions: tuple[QuestionSpec, ...] = Field(min_length=1, max_length=26)

    @model_validator(mode="after")
    def _one_way_to_run(self) -> Self:
        if (self.rate is None) == (not self.runs):
            raise ValueError("needs either a rate, or [lab.runs] with a rate for each run")
        if self.runs and self.textbook_rate is not None:
            raise ValueError("has several runs, so textbook_rate belongs in each of them")
        return self

    @property
    def all_runs(self) -> dict[str, Run]:
        """Each run, by what starts the names of its numbers."""
        if self.rate is not None:
            return {"": Run.model_construct(rate=self.rate, textbook_rate=self.textbook_rate)}
        return {f"{name}_": run for name, run in self.runs.items()}
