"""What a variable's value means as an answer, whether it was worked out here or in the sandbox."""

import json

from pydantic import JsonValue

from ...assignments.sheet import Question
from ..answers import Answer
from ..typed import quoted, read_typed


def is_unfinished(value: JsonValue) -> bool:
    """Whether a function gave back nothing but the dots that it was handed out with."""
    if isinstance(value, list) and value:
        return all(map(is_unfinished, value))
    return value == {"python": "ellipsis"}


def answer_from_value(value: JsonValue, question: Question) -> Answer | None:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    match value:
        case {"python": "ellipsis"}:
            return None
        case {"python": kind}:
            return Answer(text=f"a Python {kind}"[:100], doubt=f"It is a Python {quoted(str(kind))}, not an answer.")
        case list() | dict():
            text = json.dumps(value, ensure_ascii=False)[:1000].encode(errors="replace").decode()
            return Answer(text=text, doubt=f"{quoted(text)} is not one value.")
    return read_typed(str(value), question)
