"""A sheet as notebook cells."""

import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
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

NAME_LINE = 'student_name = ""  # Type your full name between the quotes.'
_ADVICE = {"choice": 'A letter in quotes, such as "A"', "written": "Your answer, in quotes"}
_CHART_WIDTH = 380


def notebook(copy: Copy, class_dir: Path | None = None) -> bytes:
    return notebook_file(_cells(copy, class_dir))


def _cells(copy: Copy, class_dir: Path | None) -> Iterator[Cell]:
    sheet = copy.sheet
    yield Cell("markdown", render("notebook/opening.md", class_dir, copy=copy, sheet=sheet))
    identity = f"sheet_code = {json.dumps(sheet.code)}  # Leave this: it says which sheet is yours."
    yield Cell("code", identity if copy.name else f"{identity}\n{NAME_LINE}")
    if sheet.purpose == "practice":
        yield Cell("code", checker(sheet, class_dir), folded=True)
    sources: set[str] = set()
    for problem in sheet.problems:
        yield Cell("markdown", statement(problem, class_dir, _image))
        for cell in problem.cells:
            # Labs share a trainer, which needs running only once.
            if cell.source not in sources:
                sources.add(cell.source)
                yield from [Cell("markdown", markdown_text(cell.note))] if cell.note else []
                yield Cell("code", cell.source)
        yield from _answer_cells(problem, sheet, class_dir)
    yield Cell("markdown", render("notebook/closing.md", class_dir, copy=copy, sheet=sheet))


def _image(picture: Picture, alt: str) -> str:
    """Colab shows no attachments, but every editor shows a data address."""
    return f"![{markdown_text(alt)}](data:image/png;base64,{b64encode(to_png(picture)).decode()})"


def statement(
    problem: Problem, class_dir: Path | None, image: Callable[[Picture, str], str], headed: bool = True
) -> str:
    """The problem as Markdown. `image` gives what stands for a picture with its alternative text."""
    rounds = rounds_of(problem)
    numbers = {each.step: each.number for each in problem.questions if each.kind == "number"}
    is_framed = problem.help == "frame"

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
        headed=headed,
        rate=rate_of(problem),
        given_tables=given_tables(problem) if is_plain else [],
        rounds=[(round.diagram, list(lines(round.steps, round.on_diagram))) for round in rounds]
        + [(None, list(lines(extras, frozenset())))],
        charts=[] if problem.cells else [chart_picture(chart, _CHART_WIDTH, STANDARD) for chart in problem.charts],
        picture_of=picture_of,
        image=image,
    )


def questions_text(questions: Sequence[Question], class_dir: Path | None, named: bool = False) -> str:
    """With `named`, each says which variable takes its answer."""
    runs = [list(run) for _, run in groupby(questions, lambda question: (question.kind, question.choices))]
    return render("notebook/questions.md", class_dir, runs=runs, named=named, with_rounding=with_rounding)


def _answer_cells(problem: Problem, sheet: Sheet, class_dir: Path | None) -> Iterator[Cell]:
    for kind, group in groupby(problem.questions, lambda question: question.kind):
        questions = list(group)
        if kind != "number":
            yield Cell("markdown", questions_text(questions, class_dir))
        if kind == "code":
            continue
        lines = [f"# Sheet {sheet.code}, problem {problem.number}", *map(answer_line, questions)]
        if sheet.purpose == "practice" and (call := check_call(questions)):
            lines += ["", call]
        yield Cell("code", "\n".join(lines))


def answer_line(question: Question, *on_other_sheets: Question) -> str:
    """Its comment says only what is true on all the sheets."""
    number = question.number * all(each.number == question.number for each in on_other_sheets)
    prompt = with_rounding(question.prompt, question) * all(each.prompt == question.prompt for each in on_other_sheets)
    comment = f"{number} {_ADVICE.get(question.kind) or prompt or 'A number'}"
    return f"{question.name} = ...  # {' '.join(comment.split())}"
