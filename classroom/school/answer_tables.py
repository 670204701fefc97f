"""Tables of answers: one that the teacher typed from paper, or a form's export."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from difflib import get_close_matches
from functools import partial
from typing import Literal

from ...assignments.codes import read_code
from ...assignments.sheet import Question, Sheet
from ...engine.errors import InputError
from ...generator.copies import Copy
from ...grader.answers import Answer, Answers
from ...grader.typed import quoted, read_typed
from ..people import Clues, name_words
from .columns import Columns, header_score, heading_key, is_known, one_line
from .spreadsheets import csv_bytes, xlsx_bytes
from .tables import Row, Table, read_tables
from .timestamps import read_times

NOT_ON_SHEET = "n/a"
_CODE = re.compile(r"(whatis|whats|enter|type)?(your|the)?(sheet|worksheet)?code(onyoursheet)?")
_TIMES = ("timestamp", "completiontime", "submitted", "submittedat", "submittedon", "submissiondate", "time", "date")
# What forms add of their own.
_FORM_COLUMN = re.compile(
    r"(?i)((total |quiz )?(score|points|feedback)|start time|last modified time|grade posted time|version)$"
    r"|(points|feedback) - |.*\[(score|feedback)\]$"
)
_NUMBER = re.compile(
    r"(?i)(?:q(?:uestion)?|problem|no\.?|#)?\s*0*(\d{1,3})(?:\s*[.(]?([a-z]{1,2})\)?)?(?=$|[\s.:)\-–])"
)


@dataclass(frozen=True)
class AnswerRow:
    row: int
    code: str  # as typed
    owner: Clues
    sent_at: datetime | None
    cells: tuple[tuple[str, str], ...]  # each heading and what is typed under it
    headings: tuple[str, ...]  # of every question's column, with those that this row leaves blank
    sheet_title: str = ""  # where a workbook has several

    @property
    def place(self) -> str:
        return f"row {self.row} of “{self.sheet_title}”" if self.sheet_title else f"row {self.row}"


@dataclass(frozen=True)
class TableTry:
    row: AnswerRow
    sheet: Sheet
    answers: Answers
    asked: frozenset[str]  # the sheet's questions that the table has a column for, blank or not


@dataclass
class Placed:
    tries: list[TableTry] = field(default_factory=list)  # oldest first
    problems: list[str] = field(default_factory=list)


@dataclass
class AnswerTable:
    rows: list[AnswerRow] = field(default_factory=list)  # those with any answer
    problems: list[str] = field(default_factory=list)

    def place(self, sheet_for: Callable[[AnswerRow], Sheet]) -> Placed:
        """Read each row as a try at its sheet. `sheet_for` raises InputError, saying why, where a row has none."""
        placed = Placed()
        keys = {heading: _question_keys(heading) for heading in {name for row in self.rows for name in row.headings}}
        for row in sorted(self.rows, key=lambda row: row.sent_at or datetime.min):
            try:
                sheet = sheet_for(row)
            except InputError as reason:
                placed.problems.append(_at(row, str(reason)))
                continue
            questions = _questions_by_key(sheet)
            columns = {
                heading: question
                for heading in row.headings
                if (question := next((questions[key] for key in keys[heading] if key in questions), None))
            }
            if answers := _answers(row, sheet, columns, placed.problems):
                placed.tries.append(TableTry(row, sheet, answers, frozenset(each.name for each in columns.values())))
        _doubt_disagreements(placed)
        return placed


def _at(row: AnswerRow, what: str) -> str:
    return f"R{row.place[1:]}: {what.rstrip('.')}."


def _name_key(text: str) -> str:
    return "name:" + "".join(name_words(text))


def _question_keys(heading: str) -> list[str]:
    """The names and numbers that a heading may stand for, best first: `2b`, `Q2(b). The error`, `Talent top`."""
    heading = heading[:500]
    keys = [_name_key(heading), *map(_name_key, re.findall(r"\w+_\w+|(?<=[(\[])\w+(?=[)\]])", heading))]
    for found in filter(None, map(_NUMBER.match, [heading, *re.findall(r"[(\[](\w+)[)\]]", heading)])):
        keys.append(f"{found[1]}{found[2] or ''}".lower())
    return keys


def _questions_by_key(sheet: Sheet) -> dict[str, Question]:
    questions = sheet.questions.values()
    return {_name_key(each.name): each for each in questions} | {each.number.lower(): each for each in questions}


def read_answer_table(content: bytes, file_name: str, sheets: Iterable[Sheet]) -> AnswerTable:
    """The rows of a table of answers to any of these sheets."""
    known: dict[str, str] = {}
    seen = set()
    for sheet in sheets:
        for question in sheet.questions.values():
            if (question.name, question.number) not in seen:
                seen.add((question.name, question.number))
                known |= {_name_key(question.name): question.name, question.number.lower(): question.number}
    tables = [table for table in read_tables(content, file_name, partial(_score, known)) if table.header]
    if not tables:
        raise InputError(
            f"{file_name} has no header that says whose answers these are. Give it a first row with "
            "“code” or “id”, then each question's number, such as 1a."
        )
    answer_table = AnswerTable()
    for table in tables:
        _add_rows(answer_table, table, known, table.title if len(tables) > 1 else "")
    return answer_table


def _is_code_heading(heading: str) -> bool:
    key = heading_key(heading)
    return bool(_CODE.fullmatch(key)) or "sheetcode" in key


def _is_question(heading: str, known: dict[str, str]) -> bool:
    return not _FORM_COLUMN.match(heading) and any(key in known for key in _question_keys(heading))


def _score(known: dict[str, str], cells: Sequence[str]) -> int:
    whose = header_score(cells) + any(map(_is_code_heading, cells))
    return whose and whose + sum(_is_question(cell, known) for cell in cells)


def _add_rows(answer_table: AnswerTable, table: Table, known: dict[str, str], title: str) -> None:
    assert table.header
    headings = table.header.cells
    keys = [heading_key(heading) for heading in headings]
    code_at = next((place for place, heading in enumerate(headings) if _is_code_heading(heading)), None)
    time_at = next((keys.index(key) for key in _TIMES if key in keys), None)
    asked = [place for place, heading in enumerate(headings) if place != code_at and _is_question(heading, known)]
    # Microsoft Forms numbers its responses in a first column headed ID.
    not_identity = {*asked, *([0] if keys[0] == "id" and "completiontime" in keys else [])}
    identity = tuple("" if place in not_identity else heading for place, heading in enumerate(headings))
    columns = Columns.of(Row(table.header.number, identity), ())
    rows = [row for row in table.rows if row.cells != headings]

    for place in range(max((len(row.cells) for row in rows), default=0)):
        heading = table.header[place]
        if place in (code_at, time_at, *not_identity) or is_known(heading) or _FORM_COLUMN.match(heading):
            continue
        if first := next((row for row in rows if row[place]), None):
            answer_table.problems.append(_unknown_column(heading, place, table.header.number, first.number, known))

    question_headings = tuple(headings[place] for place in asked)
    times = read_times([row[time_at] for row in rows])
    for row, sent_at in zip(rows, times, strict=True):
        if cells := tuple((headings[place], row[place]) for place in asked if row[place]):
            code, owner = _whose(row[code_at], columns.clues(row))
            answer_row = AnswerRow(row.number, code, owner, sent_at, cells, question_headings, title)
            if len(row.cells) > len(headings) and table.separator == ",":
                why = "it has more cells than the header, so it was not marked. Put quotes around a comma, as in “1,5”"
                answer_table.problems.append(_at(answer_row, why))
            else:
                answer_table.rows.append(answer_row)
    if not asked:
        answer_table.problems.append("No column is headed by a question's name or number, so nothing was marked.")


def _whose(code: str, clues: Clues) -> tuple[str, Clues]:
    typed_id = clues.number
    if not code and read_code(typed_id):
        code, typed_id = typed_id, ""
    return one_line(code), replace(clues, id=typed_id, number="", name=clues.name or typed_id)


def _unknown_column(heading: str, place: int, header_row: int, first_row: int, known: dict[str, str]) -> str:
    near = get_close_matches(heading.lower(), set(known.values()), n=1, cutoff=0.8)
    return (
        f"Row {header_row}: column {place + 1}, {quoted(heading) if heading else 'with no heading'}, is no question "
        f"of this assignment, so what it holds from row {first_row} on was not marked. "
        + (f"Did you mean {near[0]}?" if near else "Head it with the question's number or name.")
    )


def _answers(row: AnswerRow, sheet: Sheet, columns: dict[str, Question], problems: list[str]) -> Answers:
    answers: Answers = {}
    for heading, text in row.cells:
        question = columns.get(heading)
        if question is None or question.kind == "code":
            if text.lower() != NOT_ON_SHEET:
                why = "is marked from the notebook" if question else f"is not on sheet {sheet.code}"
                problems.append(_at(row, f"{quoted(heading)} {why}, so {quoted(text)} was not marked"))
        elif answer := read_typed(text, question):
            if (other := answers.get(question.name)) and _disagree(other, answer):
                doubt = f"Two columns give {quoted(other.text)} and {quoted(answer.text)}."
                answer = Answer(text=answer.text, doubt=doubt)
                problems.append(_at(row, f"two columns disagree about {question.number}, which waits for you"))
            answers[question.name] = answer
    return answers


def _disagree(one: Answer, other: Answer) -> bool:
    return (one.number or one.text.casefold()) != (other.number or other.text.casefold())


def _doubt_disagreements(placed: Placed) -> None:
    """Where no time says which of two rows is the later try, an answer that differs between them is in doubt."""
    latest: dict[tuple[str, str], tuple[AnswerRow, Answer]] = {}
    for attempt in placed.tries:
        row, unclear = attempt.row, []
        for name, answer in attempt.answers.items():
            earlier_row, earlier = latest.get((attempt.sheet.code, name), (row, answer))
            in_order = earlier_row.sent_at and row.sent_at and earlier_row.sent_at < row.sent_at
            if earlier_row is not row and not in_order:
                if _disagree(earlier, answer):
                    doubt = (
                        f"Rows {earlier_row.row} and {row.row} give {quoted(earlier.text)} and {quoted(answer.text)}."
                    )
                    attempt.answers[name] = Answer(text=answer.text, doubt=doubt)
                    unclear.append((earlier_row.place, attempt.sheet.questions[name].number))
                elif earlier.doubt:
                    attempt.answers[name] = earlier
            latest[attempt.sheet.code, name] = row, attempt.answers[name]
        if unclear:
            numbers = ", ".join(number for _, number in unclear)
            what = f"it and {unclear[0][0]} are both for sheet {attempt.sheet.code}, and disagree about {numbers}"
            placed.problems.append(_at(row, f"{what}. Remove one of them and grade again, or mark those by hand"))


def blank_table(copies: Sequence[Copy], kind: Literal["csv", "xlsx"]) -> bytes:
    """A row for each copy, and a column for each question that can be typed in from paper."""
    typed = [
        {each.number for each in copy.sheet.questions.values() if each.kind != "code" and not each.sketch}
        for copy in copies
    ]
    numbers = sorted(set().union(*typed), key=lambda number: (int(re.sub(r"\D", "", number) or 0), len(number), number))
    rows = [["code", "name", "period", *numbers]]
    for copy, own in zip(copies, typed, strict=True):
        rows.append(
            [copy.sheet.code, copy.name, copy.period, *("" if each in own else NOT_ON_SHEET for each in numbers)]
        )
    return csv_bytes(rows) if kind == "csv" else xlsx_bytes({"Answers": rows}, frozen_columns=2)
