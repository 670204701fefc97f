"""Answers typed in the wrong place. They are looked for only where a question would otherwise be blank."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import islice

from ...assignments.sheet import Question
from ..answers import Answer, Answers
from ..typed import quoted, read_typed
from .lines import read_line
from .parsing import Notebook
from .splitting import answer_line, split_cell

Blank = Mapping[str, Question]

_COMPARED_OR_COMMENTED = re.compile(r"[\s#]*(\w+)\s*(?:==|=|\s)([^#]*)")
_ANY_ASSIGNMENT = re.compile(r"(?m)^([\w-]{1,60}(?: [\w-]{1,60}){0,5}) ?=(?!=)([^#\n]*)(?:# ?(\d+[a-z]+)\b)?")
_BACKWARDS = re.compile(r"([^#=]+)=\s*(\w+)\s*(?:#.*)?")
_CODE = re.compile(r"\s*(\w+\s*=|[\w.]+\(|import |from )")
# Each text cell of ours that comes under an answer starts with a heading, a rule, a list or a bold number.
_OUR_TEXT = re.compile(r"\s*(#|---|(- )?\*\*)")
_SHORT = ("number", "choice")
_MOST_WORDS_OF_ADVICE = 6  # in our own comment beside a written answer
_LONGEST = 5000
_ALIKE = 0.88
_MOST_UNKNOWN_NAMES = 500


def stray_answers(notebook: Notebook, blank: Blank, questions: Mapping[str, Question]) -> Answers:
    answers: Answers = {}
    for question, name, typed in islice(_misnamed(notebook, questions), _MOST_UNKNOWN_NAMES):
        if question and question.name in blank and (answer := read_typed(typed.strip("'\" "), question)):
            doubt = f"{quoted(answer.text)} is given to {quoted(name)}, which may be a slip for {question.name}."
            answers[question.name] = Answer(text=answer.text, doubt=doubt)
    for question, typed in (*_in_code(notebook, blank), *_under_code(notebook, blank)):
        if (answer := read_typed(typed[:_LONGEST], question)) and not answer.doubt:
            doubt = f"{quoted(answer.text)} is typed near {question.name}, but not after its equals sign."
            answers[question.name] = Answer(text=answer.text, doubt=doubt)
    for cell in notebook.text_cells:
        answers |= _in_text(cell, blank)
    return answers


def _misnamed(notebook: Notebook, questions: Mapping[str, Question]) -> Iterator[tuple[Question | None, str, str]]:
    """Each line that sets an unknown name, with the question that its comment or its spelling points to."""
    asked = {name: each for name, each in questions.items() if each.kind != "code"}
    numbered = {each.number: each for each in asked.values()}
    for cell in notebook.code_cells:
        for name, typed, commented in _ANY_ASSIGNMENT.findall(cell):
            spelled = re.sub("[ -]", "_", name.lower())
            if name.lower() not in questions:
                near = get_close_matches(spelled, asked, 1, _ALIKE)
                by_number = numbered.get(commented) or numbered.get(spelled.lstrip("q_"))
                yield by_number or (asked[near[0]] if near else None), name, typed[:_LONGEST]


def _in_text(cell: str, blank: Blank) -> Answers:
    """One key press turns a code cell into text."""
    answers = {}
    if any("=" in line and answer_line(line, blank) for line in cell.split("\n")):
        for piece in split_cell(cell, blank):
            if (found := answer_line(piece.source, blank)) and isinstance(read := read_line(*found, ()), Answer):
                answers[found[0].name] = read
    for name, question in blank.items():
        if question.kind == "code" and f"def {question.function}(" in cell:
            doubt = f"The function {question.function} is in a text cell, where it cannot be run."
            answers[name] = Answer(text=cell[:_LONGEST], doubt=doubt)
    return answers


def _under_code(notebook: Notebook, blank: Blank) -> Iterator[tuple[Question, str]]:
    """Writing in a text cell of the student's own goes to each written question of the cell above it."""
    for code, text in notebook.text_under_code:
        if not _OUR_TEXT.match(text):
            asked = (answer_line(line, blank) for line in code[:_LONGEST].split("\n"))
            yield from ((found[0], text) for found in asked if found and found[0].kind == "written")


def _in_code(notebook: Notebook, blank: Blank) -> Iterator[tuple[Question, str]]:
    for cell in notebook.code_cells:
        lines = cell.split("\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if found := answer_line(line, blank):
                question, rest = found
                yield from ((question, typed) for typed in _beside(question, rest.partition("#")[2].strip(), following))
            elif (other := _COMPARED_OR_COMMENTED.match(line)) and _is_short(other[1], blank):
                yield blank[other[1]], other[2]
            elif (other := _BACKWARDS.fullmatch(line)) and _is_short(other[2], blank):
                yield blank[other[2]], other[1]


def _is_short(name: str, blank: Blank) -> bool:
    return name in blank and blank[name].kind in _SHORT


def _beside(question: Question, comment: str, following: str) -> Iterator[str]:
    """What is typed in an unanswered line's comment, or on the line below."""
    added = comment.removeprefix(question.number).lstrip(":.) ")
    if question.kind == "written":
        if (len(added.split()) > _MOST_WORDS_OF_ADVICE or re.search("[\"'“]", added)) and added != question.prompt:
            yield added
        if len(following.split()) > 2 and not _CODE.match(following):
            yield following.lstrip("# ")
        return
    yield from (part.strip() for part in added.removeprefix(question.prompt).lstrip(":= ").split("#"))
    if "=" not in following and not following.lstrip().startswith("#"):
        yield following.partition("#")[0]
