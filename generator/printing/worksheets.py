"""A student's worksheet."""

from dataclasses import dataclass, replace
from pathlib import Path

from ...assignments.sheet import Problem, Sheet
from .. import scannable
from ..copies import PAPER_SIZES, Copy, Paper
from ..exposition import on_paper
from ..pdf import Part, part
from .measures import Measures
from .problems import ProblemOnPaper


@dataclass(frozen=True)
class Section:
    name: str
    problems: list[Problem]

    @property
    def numbers(self) -> str:
        numbers = [problem.number for problem in self.problems if problem.number]
        return "–".join(map(str, dict.fromkeys(numbers[:1] + numbers[-1:])))

    @property
    def points(self) -> int:
        return sum(question.points for problem in self.problems for question in problem.questions)


def sections_of(sheet: Sheet) -> list[Section]:
    sections: list[Section] = []
    for problem in on_paper(sheet):
        if problem.section or not sections:
            sections.append(Section(problem.section, []))
        sections[-1].problems.append(problem)
    return sections


def worksheet(copy: Copy, paper: Paper, class_dir: Path | None = None) -> Part:
    sheet = copy.sheet
    made = part(
        "print/worksheet.html",
        class_dir,
        copy=copy,
        sheet=sheet,
        paper=paper,
        scale=Measures.of(sheet).sizes.scale,
        scannable=scannable,
        sections=sections_of(sheet),
        pieces_of=lambda problem: ProblemOnPaper(problem, sheet).pieces(),
    )
    overlay = scannable.overlay(sheet.code, *PAPER_SIZES[paper]) if sheet.scan else None
    return replace(made, bookmark=copy.name or sheet.code, two_sided=True, overlay=overlay)
