"""One notebook for everyone, in which a student types their sheet code and sees their own problems.

Each problem is compressed against the same problem of one classmate, so a sheet adds little more than its numbers.
"""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from ...assignments import sealing
from ...assignments.sheet import Problem, Question, Sheet
from ...templates import markdown_text, render
from ..copies import Copy
from ..diagrams import Picture, to_svg
from .file import Cell, notebook_file
from .literals import cut_at_literals, one_for_all
from .self_check import check_call, checker
from .student import NAME_LINE, answer_line, questions_text, statement

_CHECK = "Self-check"
_PIXELS_PER_POINT = 1.45
_BETWEEN = "\0"  # text and pictures


def class_notebook(copies: Sequence[Copy], class_dir: Path | None = None, earlier: bytes = b"") -> bytes:
    """`earlier` is this notebook before some of the sheets were issued. What it has sealed is not made again."""
    sheets = [copy.sheet for copy in copies]
    sheet = sheets[0]
    identity = 'sheet_code = ""  # Type the code from your slip between the quotes.'
    opener = render("notebook/sealed.py.jinja", class_dir, lines=_sealed(sheets, class_dir, earlier), sealing=sealing)
    cells = [
        Cell("markdown", render("notebook/opening.md", class_dir, copy=None, sheet=sheet)),
        Cell("code", identity if all(copy.name for copy in copies) else f"{identity}\n{NAME_LINE}"),
        Cell("code", opener, folded=True),
    ]
    if sheet.purpose == "practice":
        checkers = [checker(each, class_dir) for each in sheets]
        cells.append(Cell("code", one_for_all(checkers, _address(_CHECK, 0)), folded=True))
    closing = Cell("markdown", render("notebook/closing.md", class_dir, copy=None, sheet=sheet))
    return notebook_file([*cells, *_problem_cells(sheets), closing])


def _by_key(sheet: Sheet) -> dict[str, Problem]:
    """A problem has one key on every sheet, whatever its number there."""
    seen: Counter[str] = Counter()
    problems = {}
    for problem in sheet.problems:
        title = problem.title if problem.questions else f"Example: {problem.title}"
        seen[title] += 1
        problems[f"{title} ({seen[title]})" if seen[title] > 1 else title] = problem
    return problems


def _merged(orders: Iterable[tuple[str, ...]]) -> list[str]:
    """Every name once, as near as can be to where each list has it."""
    merged: list[str] = []
    for order in dict.fromkeys(orders):
        at = 0
        for name in order:
            if name not in merged:
                merged.insert(at, name)
            at = merged.index(name) + 1
    return merged


def _address(key: str, *numbers: int) -> str:
    return ", ".join([json.dumps(key, ensure_ascii=False), *map(str, numbers)])


def _problem_cells(sheets: Sequence[Sheet]) -> Iterator[Cell]:
    keyed = [_by_key(sheet) for sheet in sheets]
    already_run: set[str] = set()
    for key in _merged(map(tuple, keyed)):
        problems = [each[key] for each in keyed if key in each]
        cells = max((problem.cells for problem in problems), key=len)
        yield Cell("markdown", f"## {markdown_text(key)}")
        yield Cell("code", f"show({_address(key)})")
        for at, cell in enumerate(cells):
            sources = [problem.cells[at].source if at < len(problem.cells) else "" for problem in problems]
            if (source := one_for_all(sources, _address(key, at))) not in already_run:
                yield from [Cell("markdown", markdown_text(cell.note))] if cell.note else []
                yield Cell("code", source)
            if len(problems) == len(sheets):
                already_run.add(source)
        if cells:
            yield Cell("code", f'show({_address(key)}, "questions")')
        if lines := _answer_lines(problems, sheets[0].purpose == "practice"):
            yield Cell("code", "\n".join(lines))


def _answer_lines(problems: Sequence[Problem], is_practice: bool) -> list[str]:
    asked: dict[str, list[Question]] = defaultdict(list)
    for question in chain.from_iterable(problem.questions for problem in problems):
        asked[question.name].append(question)
    names = _merged(tuple(each.name for each in problem.questions if each.kind != "code") for problem in problems)
    lines = [answer_line(*asked[name]) for name in names]
    call = check_call([asked[name][0] for name in names]) if is_practice else ""
    return [*lines, "", call] if call else lines


def _sealed(sheets: Sequence[Sheet], class_dir: Path | None, earlier: bytes) -> str:
    labelled = {sealing.label_of(sheet.code): sheet for sheet in sheets}
    sources = ("".join(cell["source"]) for cell in json.loads(earlier)["cells"]) if earlier else ()
    lines = sealing.read_lines("\n".join(sources))
    # What is shared may have come from a sheet that has since been removed, and nothing of that may stay.
    if sealing.SHARED not in lines or lines.keys() - labelled.keys() != {sealing.SHARED}:
        lines = {}
    shared: dict[str, str] = json.loads(zlib.decompress(lines[sealing.SHARED])) if lines else {}
    for label, sheet in labelled.items():
        if label not in lines:
            packed = []
            for key, content in _contents(sheet, class_dir):
                # The self-check holds its sheet's code.
                known = shared.setdefault(key, "" if key == _CHECK else content)
                packer = zlib.compressobj(zdict=known.encode())
                packed += [json.dumps(key).encode(), b"\n", packer.compress(content.encode()), packer.flush()]
            lines[label] = sealing.seal(sheet.code, b"".join(packed))
    return sealing.write_lines(lines | {sealing.SHARED: zlib.compress(json.dumps(shared).encode())})


def _contents(sheet: Sheet, class_dir: Path | None) -> Iterator[tuple[str, str]]:
    if sheet.purpose == "practice":
        yield _CHECK, json.dumps({"cells": [cut_at_literals(checker(sheet, class_dir))]})
    for key, problem in _by_key(sheet).items():
        stated = statement(problem, class_dir, _set_apart, headed=False)
        asked = questions_text(problem.questions, class_dir, named=True)
        content = {
            "problem": (stated if problem.cells else f"{stated}\n{asked}").split(_BETWEEN),
            "questions": [asked] if problem.cells else [],
            "cells": [cut_at_literals(cell.source) for cell in problem.cells],
        }
        yield key, json.dumps(content, ensure_ascii=False)


def _set_apart(picture: Picture, alt: str) -> str:
    size = f'width="{picture.width * _PIXELS_PER_POINT:.0f}" style="max-width: 100%; background: #fff"'
    return _BETWEEN + str(to_svg(picture)).replace("<svg ", f"<svg {size} ", 1) + _BETWEEN
