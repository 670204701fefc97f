"""The one reader of tables: CSV, TSV or XLSX, however a spreadsheet re-saved them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...assignments.text import decoded
from ...engine.errors import InputError
from . import delimited
from .limits import MEGABYTE, MOST_TABLE_BYTES, MOST_TABLE_CELLS, MOST_TABLE_COLUMNS, MOST_TABLE_ROWS
from .workbooks import read_workbook

# How much a row looks like the header that is wanted; 0 for not at all.
HeaderScore = Callable[[Sequence[str]], int]

_ROWS_ABOVE_HEADER = 40
_SAMPLE_LENGTH = 200_000
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
# What keeps a spreadsheet from changing a cell: ="007123", '007123, '=1+1.
_GUARDED = re.compile(r"""="([^"]*)"|'([=+\-@].*|\d+)""", re.DOTALL)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    cells: tuple[str, ...]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A file, or one sheet of a workbook. Empty rows are left out."""

    above: tuple[Row, ...]
    header: Row | None
    rows: tuple[Row, ...]
    title: str = ""  # of the sheet
    separator: str = ""  # where it is text


def read_file(path: Path) -> bytes:
    """A table's bytes, up to just past the limit, so that a huge file is refused without being loaded."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_TABLE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} could not be read: {error.strerror}. Check the name and the folder.") from error


def text_of(content: bytes, file_name: str) -> str:
    match = decoded(content)
    text = None if match is None else str(match)
    if text is None or "\0" in text:
        raise InputError(f"{file_name} is not text that can be read. Save it as “CSV UTF-8” or XLSX.")
    return text


def read_tables(
    content: bytes, file_name: str, score: HeaderScore, most_rows: int = MOST_TABLE_ROWS, too_long: str = ""
) -> list[Table]:
    """A table for each sheet that has anything in it. Its header is the first of the rows that score best."""
    too_long = too_long or f"{file_name} has more than {most_rows:,} rows, the limit for a table. Split it."
    if len(content) > MOST_TABLE_BYTES:
        raise InputError(f"{file_name} is larger than {MOST_TABLE_BYTES // MEGABYTE} MB, the limit for a table.")
    for start, what in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise InputError(f"{file_name} is {what}. Save the table as XLSX or CSV, and give that.")
    if content.startswith(b"PK\x03\x04"):
        sheets = read_workbook(content, file_name, most_rows, too_long)
        tables = [_table(_rows(rows.items(), file_name), score, title=title) for title, rows in sheets.items()]
    else:
        tables = [_text_table(text_of(content, file_name), file_name, score, most_rows, too_long)]
    if not (tables := [table for table in tables if table.header or table.rows]):
        raise InputError(f"{file_name} is empty. Check that it was saved or downloaded whole.")
    return tables


def _text_table(text: str, file_name: str, score: HeaderScore, most_rows: int, too_long: str) -> Table:
    separator = max(delimited.SEPARATORS, key=lambda each: _fit(text[:_SAMPLE_LENGTH], each, score))
    if text.count(separator) > MOST_TABLE_CELLS:
        raise InputError(f"{file_name} has more than {MOST_TABLE_CELLS:,} cells, the limit for a table. Split it.")
    rows: dict[int, list[str]] = {}
    # Empty rows at the end may run to the bottom of the sheet.
    for number, fields in enumerate(delimited.split(text.rstrip(f"{separator} \r\n"), separator), start=1):
        if any(field.is_unclosed for field in fields if '"' in field.text):
            raise InputError(
                f"{file_name}, row {number}: a quotation mark is never closed. "
                "Remove it, or download the file again if it was cut off."
            )
        if any(cells := [field.text for field in fields]):
            rows[number] = cells
        if len(rows) > most_rows or number > most_rows + MOST_TABLE_ROWS:
            raise InputError(too_long)
    return _table(_rows(rows.items(), file_name), score, separator=separator)


def _fit(text: str, separator: str, score: HeaderScore) -> tuple[int, int, bool]:
    """How well a separator fits: by the header that it gives, or else by how many rows it splits."""
    rows = (tuple(_cleaned(field.text) for field in fields) for fields in delimited.split(text, separator))
    first = list(islice((row for row in rows if any(row)), _ROWS_ABOVE_HEADER))
    # Names hold commas more often than any other separator.
    split = sum(len(row) > 1 for row in first)
    return max(map(score, first), default=0), split, bool(split) and separator != ","


@lru_cache(maxsize=1024)  # most of a gradebook's cells repeat
def _cleaned(cell: str) -> str:
    cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).strip()
    guarded = _GUARDED.fullmatch(cell)
    return (guarded[1] or guarded[2] or "") if guarded else cell


def _rows(numbered: Iterable[tuple[int, list[str]]], file_name: str) -> list[Row]:
    rows = []
    for number, raw in numbered:
        cells = [cell and _cleaned(cell) for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MOST_TABLE_COLUMNS:
            raise InputError(
                f"{file_name}, row {number}: more than {MOST_TABLE_COLUMNS:,} columns, which is the limit."
            )
        if cells and not (number == 1 and cells[0].lower().startswith("sep=")):
            rows.append(Row(number, tuple(cells)))
    return rows


def _table(rows: list[Row], score: HeaderScore, title: str = "", separator: str = "") -> Table:
    scores = [score(row.cells) for row in rows[:_ROWS_ABOVE_HEADER]]
    if not any(scores):
        return Table((), None, tuple(rows), title, separator)
    at = scores.index(max(scores))
    return Table(tuple(rows[:at]), rows[at], tuple(rows[at + 1 :]), title, separator)
