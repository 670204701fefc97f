"""Reading a TOML file into a schema, with errors that name the file, the line and the fix."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ..engine.errors import InputError
from .text import decoded

MAX_BYTES = 1_000_000
Place = tuple[str | int, ...]
Schema = TypeVar("Schema", bound=BaseModel)

_HEADER = re.compile(r"\s*(\[\[?)([\w\s.-]+)\]\]?\s*(#.*)?")
_KEY = re.compile(r"""\s*["']?([\w -]+?)["']?\s*=""")
_EXPECTED = {
    "missing": "is missing",
    "tuple_type": "should be a list in [square brackets]",
    "dict_type": "should be a table of name = value lines",
    "model_type": "should be a table of name = value lines",
    "string_type": 'should be text in "quotes"',
    "too_short": "should not be empty",
}


class Misplaced(Exception):
    """A fault at a place in a file, such as ("layers", 0, "weights")."""

    def __init__(self, place: Place, message: str) -> None:
        super().__init__(message)
        self.place = place


def plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


class Section(BaseModel):
    """A TOML table. Its keys are read in any letter case, and an unknown one is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, arbitrary_types_allowed=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        plain = {plain_key(key): value for key, value in table.items()}
        if len(plain) < len(table):
            raise ValueError("has the same key twice, spelled differently; keep one")
        for key in plain.keys() - cls.model_fields.keys():
            raise _UnknownKey(key, f"is not a key here; {suggestion(key, list(cls.model_fields))}")
        return plain

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)


class _UnknownKey(ValueError):
    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def suggestion(word: str, known: list[str]) -> str:
    near = get_close_matches(word, known, n=1)
    return f"did you mean {near[0]}?" if near else f"choose from {', '.join(known[:30])}"


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} could not be read: {error.strerror}. Check the file's name.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_BYTES // 10**6} MB for a TOML file.")
    text = decoded(content)
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as plain text, in UTF-8.")
    # Text pasted from a web page or a word processor brings no-break spaces.
    return "\n".join(str(text).replace("\N{NO-BREAK SPACE}", " ").splitlines())


def load(path: Path, schema: type[Schema]) -> Schema:
    try:
        table = tomllib.loads(read_text(path) + "\n", parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{path} is not valid TOML: {error}. Each line is key = value, with text in straight "quotes", '
            "numbers like -0.5, and # before a title or comment."
        ) from None
    with locating(path):
        try:
            return schema.model_validate(table)
        except ValidationError as errors:
            raise _misplaced(errors.errors()[0]) from None


@contextmanager
def locating(path: Path) -> Iterator[None]:
    """Turn a fault at a place into a message with its line."""
    try:
        yield
    except Misplaced as fault:
        line = _line_of(read_text(path), fault.place)
        where = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in fault.place)
        message = f"{path}{f', line {line}' if line else ''}: {f'{where}: ' if where else ''}{fault}"
        raise InputError(message if message.endswith("?") else f"{message}.") from None


def _misplaced(error: ErrorDetails) -> Misplaced:
    place, cause = error["loc"], error.get("ctx", {}).get("error")
    if isinstance(cause, _UnknownKey):
        place = (*place, cause.key)
    message = str(cause) if cause else _EXPECTED.get(error["type"], error["msg"].removeprefix("Input "))
    return Misplaced(tuple(part for part in place if part != "[key]"), message)


def _line_of(text: str, place: Place) -> int | None:
    """The line that sets the longest start of the place. tomllib keeps no positions."""
    lines: dict[Place, int] = {}
    counts: dict[Place, int] = {}
    table: Place = ()
    for number, line in enumerate(text.splitlines(), start=1):
        if header := _HEADER.fullmatch(line):
            table = ()
            *parents, last = map(plain_key, header[2].split("."))
            for key in parents:
                table = (*table, key)
                table = (*table, counts[table]) if table in counts else table
            table = (*table, last)
            lines.setdefault(table, number)
            if header[1] == "[[":
                counts[table] = counts.get(table, -1) + 1
                table = (*table, counts[table])
            lines.setdefault(table, number)
        elif assigned := _KEY.match(line):
            lines.setdefault((*table, plain_key(assigned[1])), number)
    return next((lines[place[:length]] for length in range(len(place), 0, -1) if place[:length] in lines), None)
