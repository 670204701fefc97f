"""Cuts a cell into its statements, so that a line that is not Python spoils only itself."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from ...assignments.sheet import Question
from ..spelling import plain_signs

_FILE_NAME = "<notebook>"
_LONGEST_STATEMENT = 60  # lines, in a cell that does not parse as a whole
_ASSIGNMENT = re.compile(r"\s*(\w+)\s*(?:[=＝](?!=)|:=?)")
_BLOCK = re.compile(r"(def|class|if|for|while|try|with|async)\b|@")
_SAME_BLOCK = re.compile(r"(else|elif|except|finally)\b|[)\]}#]")
_OPENS_OR_CLOSES = re.compile(r"\"{3}|'{3}|[][(){}]")
_MAGIC = re.compile(r"^([ \t]+)[%!][A-Za-z].*", re.MULTILINE)
_NEXT_ANSWER = re.compile(r"(?<=[\d)\"'])[ ,]+(?=\w+ *=(?!=))|;")
# Python would run the first line of a sum alone, and take that for the answer.
_WORKING_THAT_GOES_ON = re.compile(
    r"^ *\w+ *=.*(?:\n[ \t]*(?:[+*/×÷=]|[-−] )[-−+*/×÷=().\d \t]+(?:#.*)?$)+",
    re.MULTILINE,
)

warnings.filterwarnings("ignore", module=_FILE_NAME)


@dataclass(frozen=True)
class Piece:
    source: str
    tree: ast.stmt | None  # None where it is not Python


def parse(source: str) -> list[ast.stmt] | None:
    try:
        return ast.parse(source, _FILE_NAME).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def answer_line(source: str, questions: Mapping[str, Question]) -> tuple[Question, str] | None:
    """The question that the source starts by answering, in any letter case, and all after the equals sign."""
    if start := _ASSIGNMENT.match(source):
        question = questions.get(start[1]) or questions.get(start[1].lower())
        if question and question.kind != "code":
            return question, source[start.end() :]
    return None


def split_cell(cell: str, questions: Mapping[str, Question]) -> Iterator[Piece]:
    cell = _WORKING_THAT_GOES_ON.sub(lambda found: _joined(found[0], questions), cell)
    if (statements := parse(cell)) is not None:
        yield from _pieces(cell, statements)
        return
    lines = [part for line in cell.split("\n") for part in _separate_answers(line, questions)]
    start = 0
    while start < len(lines):
        first = lines[start].strip()
        end = start + 1
        if first and first[0] not in "#%!":
            end = _end_of_statement(lines, start, questions)
            yield from _repaired("\n".join(lines[start:end]), questions)
        start = end


def _pieces(source: str, statements: list[ast.stmt]) -> Iterator[Piece]:
    # The parser counts columns in bytes.
    lines = source.encode().split(b"\n")
    for statement, following in zip(statements, [*statements[1:], None], strict=False):
        decorators = getattr(statement, "decorator_list", [])
        own = lines[(decorators[0] if decorators else statement).lineno - 1 : statement.end_lineno]
        if following and following.lineno == statement.end_lineno:
            own[-1] = own[-1][: statement.end_col_offset]
        own[0] = own[0][statement.col_offset :]
        yield Piece(b"\n".join(own).decode(), statement)


def _separate_answers(line: str, questions: Mapping[str, Question]) -> list[str]:
    parts = _NEXT_ANSWER.split(line.partition("#")[0])
    return parts if len(parts) > 1 and all(_is_short_answer(part, questions) for part in parts) else [line]


def _joined(lines: str, questions: Mapping[str, Question]) -> str:
    if not _is_short_answer(lines, questions):
        return lines
    return " ".join(line.partition("#")[0].strip() for line in lines.split("\n"))


def _is_short_answer(source: str, questions: Mapping[str, Question]) -> bool:
    found = answer_line(source, questions)
    return found is not None and found[0].kind != "written"


def _end_of_statement(lines: list[str], start: int, questions: Mapping[str, Question]) -> int:
    answer = answer_line(lines[start], questions)
    if not answer and _BLOCK.match(lines[start].lstrip()):
        return _end_of_block(lines, start)
    is_prose = answer is not None and answer[0].kind == "written"
    repair = str if is_prose else plain_signs
    ahead = lines[start : start + _LONGEST_STATEMENT]
    if parse(repair(ahead[0].lstrip())) is not None and not (is_prose and not re.search("[\"']", ahead[0])):
        return start + 1
    # A bracket or a quote that is left open never swallows the next answer.
    own = ahead[: None if is_prose else _lines_until_closed(ahead)]
    own = [own[0].lstrip(), *takewhile(lambda line: not answer_line(line, questions), own[1:])]
    length = _lines_until_closed(own)
    if length > 1 and parse(repair("\n".join(own[:length]))) is not None:
        return start + length
    return start + (len(own) if is_prose else 1)


def _lines_until_closed(lines: list[str]) -> int:
    brackets = quotes = 0
    for count, line in enumerate(lines, start=1):
        for mark in _OPENS_OR_CLOSES.findall(line):
            if len(mark) == 3:
                quotes += 1
            elif quotes % 2 == 0:
                brackets += 1 if mark in "([{" else -1
        if brackets <= 0 and quotes % 2 == 0 and not line.endswith("\\"):
            return count
    return 1


def _end_of_block(lines: list[str], start: int) -> int:
    depth = _indent(lines[start])
    end = start + 1
    while end < len(lines) and (
        not lines[end].strip()
        or _indent(lines[end]) > depth
        or _SAME_BLOCK.match(lines[end].lstrip())
        or lines[end - 1].lstrip().startswith("@")
    ):
        end += 1
    return end


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _repaired(source: str, questions: Mapping[str, Question]) -> Iterator[Piece]:
    if answer_line(source, questions):
        # What an answer means depends on its question, so it is left as typed.
        attempts = [source.lstrip()]
    else:
        repaired = _MAGIC.sub(r"\1pass", textwrap.dedent(plain_signs(source).expandtabs(4)))
        attempts = [textwrap.dedent(source), repaired]
    for attempt in attempts:
        if (statements := parse(attempt)) is not None:
            yield from _pieces(attempt, statements)
            return
    yield Piece(source.lstrip(), None)
