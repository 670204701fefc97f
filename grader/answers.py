"""What a student gave, as plain data, wherever it came from."""

from pydantic import BaseModel, ConfigDict, JsonValue


class Outcome(BaseModel):
    """What one call to a student's function returned (arrays and tuples as lists), or why it did not."""

    model_config = ConfigDict(frozen=True)

    value: JsonValue = None
    error: str | None = None


class Answer(BaseModel):
    """One answer that is not blank. With no `number` and no `doubt`, it is plainly not a number, like `True`."""

    model_config = ConfigDict(frozen=True)

    text: str  # as the student gave it
    number: str | None = None  # what it means, as text that Fraction reads
    doubt: str | None = None  # why a teacher must look at it
    unconfirmed: bool = False  # read from a scan, and not yet checked by the teacher
    outcomes: tuple[Outcome, ...] = ()  # for a code check, one for each of the question's calls
    helped: tuple[Outcome, ...] = ()  # the same with right helpers in place of the student's, where that differs


# One try, by question name. A blank question is left out.
Answers = dict[str, Answer]
