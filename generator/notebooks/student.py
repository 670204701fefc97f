"""A sheet as notebook cells."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from ...assignments.phrasing import shown_number
from ...assignments.sheet import Problem, Question, Sheet, WorkedStep
from ...templates import markdown_text, render
from ..copies import Copy
from ..diagrams import STANDARD, Picture, picture_of, to_png
from ..diagrams.charts import chart_picture
from ..exposition import BLANK, framed, given_tables, rate_of, rounds_of, with_rounding, worked
from .file import Cell, notebook_file
from .self_check import check_call, checker

_CHART_WIDTH = 380


def notebook(copy: Copy, class_dir: Path | None = None) -> bytes:
    return notebook_file(_cells(copy, class_dir))


def _cells(copy: Copy, class_dir: Path | None) -> Iterator[Cell]:
    sheet = copy.sheet
    yield Cell("markdown", render("notebook/opening.md", class_dir, copy=copy, sheet=sheet))
    identity = f"sheet_code = {json.dumps(sheet.code)}  # Leave this: it says which sheet is yours."
    if not copy.name:
        identity += '\nstudent_name = ""  # Type your full name between the quotes.'
    yield Cell("code", identity)
    if sheet.purpose == "practice":
        yield Cell("code", checker(sheet, class_dir), folded=True)
    sources: set[str] = set()
    for problem in sheet.problems:
        yield Cell("markdown", statement(problem, sheet, class_dir))
        for cell in problem.cells:
            # Labs share a trainer, which needs running only once.
            if cell.source not in sources:
                sources.add(cell.source)
                yield from [Cell("markdown", markdown_text(cell.note))] if cell.note else []
                yield Cell("code", cell.source)
        yield from answer_cells(problem, sheet, class_dir)
    yield Cell("markdown", render("notebook/closing.md", class_dir, copy=copy, sheet=sheet))


def _image(picture: Picture) -> str:
    """Colab shows no attachments, but every editor shows a data address."""
    return f"data:image/png;base64,{b64encode(to_png(picture)).decode()}"


def statement(problem: Problem, sheet: Sheet, class_dir: Path | None, image: Callable[[Picture], str] = _image) -> str:
    rounds = rounds_of(problem)
    numbers = {each.step: each.number for each in problem.questions if each.kind == "number"}
    is_framed = problem.help == "frame" and sheet.purpose != "assessment"

    def lines(steps: tuple[WorkedStep, ...], on_diagram: frozenset[str]) -> Iterator[tuple[str, str, str]]:
        for step in steps:
            if problem.help == "worked":
                yield "", (line := worked(problem, step)).label, line.text
            elif step.name not in numbers and step.name not in on_diagram:
                yield "", step.label, shown_number(step.value)
            elif step.name in numbers and is_framed:
                yield numbers[step.name], (line := framed(problem, step, "")).label, f"{line.text} {BLANK}"

    extras = tuple(step for step in problem.steps if step.kind == "extra" and step.shown)
    is_plain = any(round.diagram and round.diagram.plain for round in rounds)
    return render(
        "notebook/problem.md",
        class_dir,
        problem=problem,
        sheet=sheet,
        rate=rate_of(problem),
        given_tables=given_tables(problem) if is_plain else [],
        rounds=[(round.diagram, list(lines(round.steps, round.on_diagram))) for round in rounds]
        + [(None, list(lines(extras, frozenset())))],
        charts=[] if problem.cells else [chart_picture(chart, _CHART_WIDTH, STANDARD) for chart in problem.charts],
        picture_of=picture_of,
        image=image,
    )


def answer_cells(problem: Problem, sheet: Sheet, class_dir: Path | None) -> Iterator[Cell]:
    for kind, group in groupby(problem.questions, lambda question: question.kind):
        questions = list(group)
        if kind != "number":
            runs = [list(run) for _, run in groupby(questions, lambda question: question.choices)]
            yield Cell("markdown", render("notebook/questions.md", class_dir, kind=kind, runs=runs, sheet=sheet))
        if kind == "code":
            continue
        lines = [f"# Sheet {sheet.code}, problem {problem.number}", *map(answer_line, questions)]
        if sheet.purpose == "practice" and (call := check_call(questions)):
            lines += ["", call]
        yield Cell("code", "\n".join(lines))


def answer_line(question: Question) -> str:
    advice = {"choice": 'A letter in quotes, such as "A"', "written": "Your answer, in quotes"}
    comment = advice.get(question.kind) or with_rounding(question.prompt, question)
    return f"{question.name} = ...  # {question.number} {' '.join(comment.split())}"
