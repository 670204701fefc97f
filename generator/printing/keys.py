"""The compact key: a strip of answers for each sheet, to mark a pile from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from ...assignments.sheet import Question, Sheet
from ...engine.numbers import printed
from ..copies import Copy, Paper
from ..diagrams import STANDARD, Picture, Rect
from ..diagrams.lettering import text_width
from ..diagrams.picture import FAINT, SOFT, Box, Line, Text, centred
from ..exposition import points_on_paper
from ..pdf import Part, part

_ROW, _GAP = 23, 5
_TAG_SIZE, _ANSWER_SIZE = 7.5, 10.5
# One part of the key is laid out whole, so this bounds the memory that it takes.
_SHEETS_IN_A_PART = 200


def alike(copies: Iterable[Copy]) -> list[list[Copy]]:
    """Nameless copies of one version together, and each other copy alone."""
    groups: dict[object, list[Copy]] = {}
    for copy in copies:
        sheet = copy.sheet
        groups.setdefault(sheet.code if copy.name else (sheet.version, *sheet.key.items()), []).append(copy)
    return list(groups.values())


def whose(copies: Sequence[Copy]) -> tuple[str, str]:
    """A name for copies that are alike, and their sheet codes."""
    first = copies[0]
    name = first.name or (f"Version {first.sheet.version}" if first.sheet.version else "No name")
    return name, ", ".join(copy.sheet.code for copy in copies)


def key_parts(copies: Sequence[Copy], paper: Paper, class_dir: Path | None = None) -> Iterator[Part]:
    """`copies` are in the order of their periods."""
    for period, group in groupby(copies, lambda copy: copy.period):
        groups = alike(group)
        for start in range(0, len(groups), _SHEETS_IN_A_PART):
            some = groups[start : start + _SHEETS_IN_A_PART]
            sheets = [each[0].sheet for each in some]
            entries = [
                (*whose(each), points_on_paper(sheet), _strip(sheet)) for each, sheet in zip(some, sheets, strict=True)
            ]
            context = {"sheet": sheets[0], "period": period, "entries": entries, "written": _written(sheets)}
            yield replace(part("print/key.html", class_dir, paper=paper, **context), bookmark="" if start else period)


def _written(sheets: Sequence[Sheet]) -> list[tuple[Question, bool]]:
    """Each written question once, and whether its wording or number differs from sheet to sheet."""
    found: dict[str, list[Question]] = {}
    for sheet in sheets:
        for question in sheet.questions.values():
            if question.kind == "written":
                found.setdefault(question.name, []).append(question)
    return [(each[0], any(other != each[0] for other in each)) for each in found.values()]


def _strip(sheet: Sheet) -> Picture:
    marks: list[Line | Box | Text] = []
    spoken = []
    x = y = 0.5
    for problem in sheet.problems:
        answers = [(each.number, printed(each.answer)) for each in problem.questions if each.answer is not None]
        widths = [max(19 if text.isalpha() else 27, text_width(text, _ANSWER_SIZE, True) + 7) for _, text in answers]
        if x + sum(widths) > STANDARD.page_width >= sum(widths):
            x, y = 0.5, y + _ROW + 3
        for (tag, text), width in zip(answers, widths, strict=True):
            if x + width > STANDARD.page_width:
                x, y = 0.5, y + _ROW + 3
            marks.append(Box(Rect(x, y, width, _ROW), 0, 0.6, FAINT))
            marks.append(centred(tag, x + width / 2, y + 8, _TAG_SIZE, grey=SOFT))
            marks.append(centred(text, x + width / 2, y + 19, _ANSWER_SIZE, True))
            spoken.append(f"{tag}: {text}.")
            x += width
        x += _GAP * bool(answers)
    return Picture.of(STANDARD.page_width, y + _ROW + 0.5, marks, " ".join(spoken) or "No fixed answers.")
