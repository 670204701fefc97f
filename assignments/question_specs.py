"""A question as a predictor, lab or assignment file writes it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from .fields import AnyCase, FormulaField, Name
from .sheet import Skill
from .toml_files import Section

MAX_CHOICES = 12
Places = Annotated[int, Field(ge=0, le=6)]


class ChoiceSpec(Section):
    text: str
    when: FormulaField


class QuestionSpec(Section):
    """A number (formula), a choice (choices, or right and wrong) or a written answer (rubric)."""

    name: Name
    prompt: str
    skill: Annotated[Skill, AnyCase] | None = None
    formula: FormulaField | None = None
    places: Places | None = None
    choices: tuple[ChoiceSpec, ...] = Field((), max_length=MAX_CHOICES)
    right: str = ""
    wrong: tuple[str, ...] = Field((), max_length=MAX_CHOICES - 1)
    rubric: tuple[str, ...] = ()
    model_answer: str = ""
    sketch: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.formula, self.choices, self.right, self.rubric))) != 1:
            raise ValueError("needs exactly one of formula, choices, right (with wrong) and rubric")
        if bool(self.right) != bool(self.wrong) or self.right in self.wrong:
            raise ValueError("needs one right answer and a list of different wrong ones")
        if self.rubric and not self.model_answer:
            raise ValueError("needs a model_answer beside its rubric")
        return self
