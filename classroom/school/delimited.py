"""Separated text, split so that each cell's place is known and can be changed without touching any other byte."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

SEPARATORS = ",\t;|"
_WRITTEN_AS = ("utf_8", "cp1252", "utf_16_le", "utf_16_be")


class Field(NamedTuple):
    text: str
    start: int
    end: int
    quoted: bool

    @property
    def is_unclosed(self) -> bool:
        return not self.quoted and self.text.lstrip().startswith('"') and self.text.count('"') == 1


@cache
def _field_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    return re.compile(rf'(?:[ \xa0]*+"((?:[^"]++|"")*+)"[ \xa0]*+|([^{mark}\r\n]*+))({mark}|\r\n|\r|\n|\Z)')


def split(text: str, separator: str) -> Iterator[list[Field]]:
    """Each row's fields. Unlike the csv module, a stray quotation mark never swallows the rows after it."""
    row: list[Field] = []
    for found in _field_pattern(separator).finditer(text):
        (start, end), (quoted, bare, ending) = found.span(), found.groups()
        if not row and start == len(text):
            return
        row.append(Field(quoted.replace('""', '"') if bare is None else bare, start, end - len(ending), bare is None))
        if ending != separator:
            yield row
            row = []


def with_cells(text: str, separator: str, cells: Mapping[int, Mapping[int, str]]) -> str:
    """The text with new cells, given by row (from 1) and column (from 0). A quoted cell stays quoted."""

    def written(cell: str, quoted: bool = False) -> str:
        return '"' + cell.replace('"', '""') + '"' if quoted or {separator, '"', "\r", "\n"} & set(cell) else cell

    pieces, done = [], 0
    for number, fields in enumerate(split(text, separator), start=1):
        new = cells.get(number, {})
        for column in sorted(column for column in new if column < len(fields)):
            pieces += [text[done : fields[column].start], written(new[column], fields[column].quoted)]
            done = fields[column].end
        if beyond := range(len(fields), max(new, default=0) + 1):
            pieces.append(text[done : fields[-1].end])
            pieces += [separator + written(new.get(column, "")) for column in beyond]
            done = fields[-1].end
    return "".join(pieces) + text[done:]


def encoded_like(original: bytes, old_text: str, new_text: str) -> bytes:
    """The new text in the encoding, with or without a byte order mark, that made the original from the old text."""
    for encoding in _WRITTEN_AS:
        for mark in ("", "\ufeff"):
            if (mark + old_text).encode(encoding, errors="replace") == original:
                return (mark + new_text).encode(encoding, errors="replace")
    return new_text.encode("utf_8_sig")
