"""XLSX workbooks, read as the text that a teacher sees in each cell."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime, time
from decimal import Decimal
from io import BytesIO
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from ...engine.errors import InputError
from .limits import MEGABYTE, MOST_TABLE_COLUMNS, MOST_UNPACKED_TABLE_BYTES

if TYPE_CHECKING:
    from openpyxl import Workbook

_FILLED_ROW_ENDS = (b"</v></c></row>", b"</is></c></row>")
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_LAST_ROW = 1_048_576


@contextmanager
def _reading(file_name: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we don't use
            yield
    except InputError:
        raise
    except Exception as error:  # openpyxl reports a damaged file by whatever its parsers happen to raise
        raise InputError(
            f"{file_name} is damaged, or is not an XLSX workbook. Download it again, or save it as XLSX or CSV."
        ) from error


def _open(content: bytes, **options: bool) -> "Workbook":
    from openpyxl import load_workbook

    return load_workbook(BytesIO(content), **options)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        text = f"{Decimal(f'{value:.15g}'):f}" if isinstance(value, float) else str(value)
        zeros = (cell.number_format or "") if text.isdigit() else ""
        return text if zeros.strip("0") else text.zfill(len(zeros))
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    return "" if value is None else str(value)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for _, row in zip(range(_LAST_ROW), sheet.iter_rows(), strict=False):
        yield [_shown(cell) for cell in row[: MOST_TABLE_COLUMNS + 1]]


def _or_formulas(values: Iterator[list[str]], formulas: Iterator[list[str]]) -> Iterator[list[str]]:
    """A formula that was never worked out, or that failed, is still what somebody typed."""
    for value_row, formula_row in zip(values, formulas, strict=True):
        pairs = zip(value_row, formula_row, strict=True)
        yield [formula if not value or value.startswith("#") else value for value, formula in pairs]


def read_workbook(content: bytes, file_name: str, most_rows: int, too_long: str) -> dict[str, dict[int, list[str]]]:
    """The rows that are not empty, by sheet title and row number."""
    with _reading(file_name):
        has_formulas = _check_size(content, file_name, most_rows, too_long)
        sheets: dict[str, dict[int, list[str]]] = {}
        count = 0
        with closing(_open(content, read_only=True, data_only=True)) as book:
            as_typed = _open(content, read_only=True) if has_formulas else None
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                rows = _or_formulas(_rows(sheet), _rows(as_typed[sheet.title])) if as_typed else _rows(sheet)
                for number, row in enumerate(rows, start=1):
                    if any(row):
                        sheets.setdefault(sheet.title, {})[number] = row
                        count += 1
                    if count > most_rows:
                        raise InputError(too_long)
        return sheets


def _check_size(content: bytes, file_name: str, most_rows: int, too_long: str) -> bool:
    """Refuse before parsing, which is slow. Returns whether any cell is a formula."""
    with ZipFile(BytesIO(content)) as package:
        if sum(part.file_size for part in package.infolist()) > MOST_UNPACKED_TABLE_BYTES:
            raise InputError(
                f"{file_name} unpacks to more than {MOST_UNPACKED_TABLE_BYTES // MEGABYTE} MB, the limit for a "
                "workbook. Save the sheet that you need as CSV."
            )
        count, has_formulas = 0, False
        for name in (name for name in package.namelist() if "worksheets/" in name):
            sheet = package.read(name)
            count += sum(sheet.count(end) for end in _FILLED_ROW_ENDS)
            has_formulas = has_formulas or bool(_FORMULA.search(sheet))
        if count > most_rows:
            raise InputError(too_long)
        return has_formulas


def with_cells(content: bytes, file_name: str, title: str, cells: Mapping[int, Mapping[int, float]]) -> bytes:
    """The workbook with new cells in one sheet, given by row (from 1) and column (from 0)."""
    with _reading(file_name):
        book = _open(content, rich_text=True)
        for row, new in cells.items():
            for column, value in new.items():
                book[title].cell(row, column + 1, value)
        saved = BytesIO()
        book.save(saved)
        return saved.getvalue()
