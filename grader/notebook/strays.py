"""Answers typed in the wrong place. They are looked for only where a question would otherwise be blank."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ...assignments.sheet import Question
from ..answers import Answer, Answers
from ..typed import quoted, read_typed
from .lines import read_line
from .splitting import answer_line, split_cell

_COMPARED_OR_COMMENTED = re.compile(r"[\s#]*(\w+)\s*(?:==|=|\s)([^#]*)")
_SHORT = ("number", "choice")


def stray_answers(code_cells: Sequence[str], text_cells: Sequence[str], blank: Mapping[str, Question]) -> Answers:
    answers: Answers = {}
    for cell in code_cells:
        lines = cell.split("\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            for question, typed in _near_misses(line, following, blank):
                if (answer := read_typed(typed, question)) and not answer.doubt:
                    doubt = f"{quoted(answer.text)} is typed near {question.name}, but not after its equals sign."
                    answers[question.name] = Answer(text=answer.text, doubt=doubt)
    # One key press turns a code cell into text.
    for cell in text_cells:
        if any(answer_line(line, blank) and "=" in line for line in cell.split("\n")):
            for piece in split_cell(cell, blank):
                if (found := answer_line(piece.source, blank)) and isinstance(read := read_line(*found, ()), Answer):
                    answers[found[0].name] = read
    return answers


def _near_misses(line: str, following: str, blank: Mapping[str, Question]) -> Iterator[tuple[Question, str]]:
    if found := answer_line(line, blank):
        question, rest = found
        comment = rest.partition("#")[2].strip()
        if question.kind != "written" and comment.startswith(question.number):
            yield question, comment.removeprefix(question.number).lstrip(":.) ")
        is_prose = len(following.split()) > 2 and not re.match(r"\s*(\w+\s*=|[\w.]+\(|import |from )", following)
        is_typing = is_prose if question.kind == "written" else "=" not in following
        if is_typing and not following.lstrip().startswith("#"):
            yield question, following.partition("#")[0]
    elif (other := _COMPARED_OR_COMMENTED.match(line)) and other[1] in blank and blank[other[1]].kind in _SHORT:
        yield blank[other[1]], other[2]
