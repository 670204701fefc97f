"""Writing spreadsheets in which text stays text: a name or an answer never becomes a formula."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO, StringIO

from ...generator.exports.xml_text import NOT_IN_XML

Cell = str | float | None

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"-\d+(\.\d+)?|-")
_LONGEST_TITLE = 31
_NARROWEST, _WIDEST = 8, 40


def number_text(number: float) -> str:
    """A mark to two decimal places at most."""
    return f"{round(number, 2) + 0:.2f}".rstrip("0").rstrip(".")


def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else number_text(cell)
    text = NOT_IN_XML.sub("\ufffd", cell)
    return f"'{text}" if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def csv_bytes(rows: Iterable[Sequence[Cell]]) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    text = StringIO()
    csv.writer(text).writerows([_csv_cell(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf_8_sig")


def xlsx_bytes(sheets: Mapping[str, Sequence[Sequence[Cell]]], frozen_columns: int = 0) -> bytes:
    """A sheet for each title, with its first row as headings. What is typed into a "" cell is kept as typed."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    bold = Font(bold=True)
    for title, rows in sheets.items():
        plain_title = re.sub(r"[\[\]:*?/\\']", " ", NOT_IN_XML.sub(" ", title)).strip()
        sheet = book.create_sheet(plain_title[:_LONGEST_TITLE] or "Sheet")
        sheet.freeze_panes = f"{get_column_letter(frozen_columns + 1)}2"
        for place in range(len(rows[0]) if rows else 0):
            longest = max(len(str(row[place] or "")) for row in rows if place < len(row))
            sheet.column_dimensions[get_column_letter(place + 1)].width = min(max(longest + 2, _NARROWEST), _WIDEST)
        for number, row in enumerate(rows):
            cells: list[object] = list(row)
            for place, value in enumerate(row):
                if isinstance(value, str):
                    cells[place] = cell = WriteOnlyCell(sheet, NOT_IN_XML.sub("\ufffd", value) or None)
                    cell.data_type, cell.number_format = "s", "@"
                    if number == 0:
                        cell.font = bold
            sheet.append(cells)
    saved = BytesIO()
    book.save(saved)
    return saved.getvalue()
