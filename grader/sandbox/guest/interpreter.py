"""One notebook's variables, behind requests and replies that are each a line of JSON."""

import builtins
import io
import json
import math
import random
import sys
import types
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import numpy.random

from .display import Inert, silence_displays

_MOST_VALUES = 20_000
_LONGEST_TEXT = 20_000
_LONGEST_ERROR = 200


class _Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Interpreter:
    def __init__(self) -> None:
        silence_displays()
        warnings.simplefilter("ignore")
        # A regrade should give the same marks.
        random.seed(0)
        np.random.seed(0)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Discard(), _Discard()
        vars(builtins).update(input=_no_input, exit=sys.exit, quit=sys.exit)
        vars(builtins).update(dict.fromkeys(("display", "get_ipython", "help", "breakpoint"), Inert()))
        notebook = sys.modules["__main__"] = types.ModuleType("__main__")
        self._variables = vars(notebook)

    def reply(self, line: str) -> str:
        try:
            return json.dumps({"value": _Flattener().plain(self._act(json.loads(line)))})
        except BaseException as error:
            kind = next(each.__name__ for each in type(error).__mro__ if not each.__name__.startswith("_"))
            kind = "MemoryError" if isinstance(error, MemoryError) else kind
            return json.dumps({"error": f"{kind}: {error}"[:_LONGEST_ERROR].encode(errors="replace").decode()})

    def _act(self, request: dict[str, Any]) -> object:
        if "run" in request:
            exec(compile(request["run"], "<cell>", "exec"), self._variables)
            return None
        if "read" in request:
            return self._variables.get(request["read"], ...)
        arguments = [np.array(each) if isinstance(each, list) else each for each in request["arguments"]]
        with self._lent(request["helpers"]):
            return eval(request["call"], self._variables)(*arguments)

    @contextmanager
    def _lent(self, source: str) -> Iterator[None]:
        """What the source defines takes the place of the notebook's own, for one call."""
        helpers: dict[str, object] = {}
        exec(source, helpers)
        own = {name: self._variables[name] for name in helpers if name in self._variables}
        self._variables.update(helpers)
        try:
            yield
        finally:
            for name in helpers:
                self._variables.pop(name, None)
            self._variables.update(own)


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is here to type for input()")


class _Flattener:
    """Turns a value into JSON's types. Anything else becomes {"python": its type's name}."""

    def __init__(self) -> None:
        self._room = _MOST_VALUES

    def plain(self, value: object) -> object:
        self._room -= 1
        if self._room < (value.size if isinstance(value, np.ndarray) else 0):
            raise ValueError("the result is too large")
        match value:
            case None | bool():
                return value
            case int():
                return int(value) if value.bit_length() < 64 else self.plain(float(value))
            case str():
                return value[:_LONGEST_TEXT].encode(errors="replace").decode()
            case np.floating() | float():
                # Through text, a 32-bit 1.12 stays 1.12.
                return float(str(value)) if math.isfinite(value) else str(float(value))
            case Fraction() | Decimal():
                return self.plain(float(value))
            case np.ndarray():
                return self.plain(list(np.asarray(value)) if value.ndim else value[()])
            case np.integer() | np.bool_():
                return value.item()
            case list() | tuple():
                return [self.plain(each) for each in value]
            case dict():
                return {str(key): self.plain(each) for key, each in value.items()}
        return {"python": type(value).__name__}
