"""Jinja templates, CSS and fonts. A file in a class's own `templates` folder is used in place of ours."""

import re
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError, select_autoescape
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup, escape

from ..engine.errors import InputError
from ..engine.numbers import printed

FOLDER = Path(__file__).parent
FONTS = FOLDER / "fonts"

# Jupyter reads $…$ as mathematics even after a backslash, but not across elements.
_MARKDOWN = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "<span>&#36;</span>", "\\": "&#92;", "|": "&#124;"}


def varying(text: object, lines: int = 0) -> Markup:
    """A block of plain text that differs among copies of a page, which can then share one layout.

    With `lines`, the block is that many lines tall however short the text, as suits a shuffled list.
    """
    return Markup(f"<x-text data-lines={lines:d}>{escape(text)}</x-text>")


def markdown_text(text: object) -> str:
    """Text that stays text, on one line, in a notebook's Markdown."""
    line = " ".join(str(text).split())
    return re.sub(r"[&<>$\\|`*_\[\]#~]", lambda match: _MARKDOWN.get(match[0], "\\" + match[0]), line)


def period_name(period: str) -> str:
    """`3` is Period 3; a name such as `Biology B` stands alone."""
    return f"Period {period}" if re.fullmatch(r"\d+[A-Za-z]?|[A-Za-z]\d*", period) else period


def environment(class_dir: Path | None = None) -> Environment:
    own = class_dir / "templates" if class_dir else None
    if own is None or not own.is_dir():
        return _environment(None, frozenset())
    return _environment(own.resolve(), frozenset(own.rglob("*")))


@lru_cache(maxsize=8)
def _environment(own: Path | None, files: frozenset[Path]) -> Environment:
    """Jinja notices an edited template, but not a new one that hides ours: so `files` is part of the cache's key."""
    # Teachers pass templates around, so theirs cannot reach into Python.
    made = (SandboxedEnvironment if own else Environment)(
        loader=FileSystemLoader([own, FOLDER] if own else FOLDER, encoding="utf-8-sig"),
        autoescape=select_autoescape(("html", "xml", "svg")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(varying=varying, markdown=markdown_text, printed=printed, period_name=period_name)
    return made


def render(name: str, class_dir: Path | None = None, /, **context: object) -> str:
    """A fault in a class's own template is an InputError that names its file and line."""
    try:
        return environment(class_dir).get_template(name).render(context)
    except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError, RecursionError) as error:
        own = (class_dir / "templates").resolve() if class_dir else None
        places = [(frame.filename, frame.lineno) for frame in extract_tb(error.__traceback__)]
        theirs = [f"{file}, line {line}" for file, line in places if own and Path(file).is_relative_to(own)]
        if isinstance(error, UnicodeDecodeError) and own:
            raise InputError(f"A template in {own} is not UTF-8 text. Save it again as UTF-8.") from error
        if not theirs:
            raise
        reason = str(error.message if isinstance(error, TemplateSyntaxError) else error).rstrip(".")
        raise InputError(f"{theirs[-1]}: {reason}. Mend the template, or delete it to use the built-in one.") from error
