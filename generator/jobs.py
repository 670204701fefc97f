"""Making one output file from the copies that go into it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal

from ..assignments.scan_layout import PrintedLayout
from ..engine.errors import InputError
from ..templates import period_name
from .copies import PAPER_SIZES, Copy, Paper
from .files import stand_in, write_file
from .guide import guide
from .notebooks import class_notebook, notebook
from .pdf import Part, Pdf, Press
from .pdf.pango import has_pango, pango_advice
from .printing.keys import alike, key_parts
from .printing.slips import slip_pages
from .printing.solutions import solution
from .printing.worksheets import worksheet
from .scannable import layout_of

Kind = Literal["worksheets", "solutions", "key", "key data", "notebook", "class notebook", "slips", "guide", "parts"]


@dataclass(frozen=True)
class Job:
    kind: Kind
    file: PurePosixPath  # within the assignment's folder
    copies: Sequence[Copy] = ()
    parts: Sequence[Part] = ()  # pages that the caller has filled in, such as feedback
    title: str = ""  # of those parts
    basis: str = ""  # anything else that the file is made from
    earlier: bytes = b""  # the file as we last made it, where only its copies have changed since


@dataclass
class Made:
    content: bytes | None  # None where it could not be made, and a note says why
    notes: list[str] = field(default_factory=list)
    layouts: dict[str, PrintedLayout] = field(default_factory=dict)  # by sheet code, for scannable sheets

    def save(self, path: Path) -> Path:
        """Windows locks a file that is open in a viewer. The new one then goes beside it, and a note says so."""
        if self.content is None:
            return path
        beside = stand_in(path)
        try:
            write_file(path, self.content)
        except InputError as error:
            if not (isinstance(error.__cause__, PermissionError) and path.exists()):
                raise
            write_file(beside, self.content)
            self.notes.append(
                f"{path.name} is open in another program, so it is out of date: use {beside}. "
                "Or close it, and run this again."
            )
            return beside
        with suppress(OSError):
            beside.unlink()
        return path


class Workshop:
    def __init__(self, paper: Paper, class_dir: Path | None) -> None:
        self.paper, self.class_dir = paper, class_dir

    @cached_property
    def press(self) -> Press:
        return Press(self.class_dir)

    def make(self, job: Job) -> Made:
        copies, paper, class_dir = job.copies, self.paper, self.class_dir
        if job.kind == "parts":
            pdf = self.press.pdf(job.parts, job.title)
            return Made(pdf.content, _notes(pdf, copies))
        if job.kind == "notebook":
            return Made(notebook(copies[0], class_dir))
        if job.kind == "class notebook":
            return Made(class_notebook(copies, class_dir, job.earlier))
        if job.kind == "key data":
            key = {copy.student_id: {"code": copy.sheet.code, "answers": copy.sheet.key} for copy in copies}
            return Made(json.dumps(key, indent=1).encode())
        if not has_pango():
            return Made(None, [f"No PDFs were made, as Pango was not found. {pango_advice()} Then generate again."])
        if job.kind == "guide":
            return self._guide(job.title)
        title = ", ".join(filter(None, (copies[0].sheet.title, period_name(copies[0].period))))
        layouts = {}
        if job.kind == "key":
            pdf = self.press.pdf(key_parts(copies, paper, class_dir), f"{copies[0].sheet.title}: answer key")
        elif job.kind == "slips":
            pdf = self.press.pdf(slip_pages(copies, paper, class_dir), f"{title}: sheet codes")
        elif job.kind == "solutions":
            pdf = self.press.pdf((solution(each, paper, class_dir) for each in alike(copies)), f"{title}: solutions")
        else:
            pdf = self.press.pdf((worksheet(copy, paper, class_dir) for copy in copies), title)
            for copy, placed in zip(copies, pdf.parts, strict=True):
                if copy.sheet.scan:
                    layout = layout_of(copy.sheet, placed, *PAPER_SIZES[paper])
                    layouts[copy.sheet.code] = PrintedLayout(job.file.name, placed.first_page, layout)
        return Made(pdf.content, _notes(pdf, copies), layouts)

    def _guide(self, assignment: str) -> Made:
        """The guide comes from the assignment's file, which may have changed or gone since the sheets were issued."""
        press = self.press
        try:
            pdf = press.pdf([guide(assignment, self.paper, self.class_dir)], f"Teacher's guide to {assignment}")
        except InputError as error:
            return Made(None, [f"The teacher's guide was not brought up to date. {error}"])
        return Made(pdf.content, _notes(pdf, ()))


def _notes(pdf: Pdf, copies: Sequence[Copy]) -> list[str]:
    notes = [f"While printing: {warning}" for warning in pdf.warnings]
    advice = "Install one that does, such as Noto Sans for that script, and generate again."
    letters = set(pdf.missing_letters)
    for copy in copies:
        if missing := pdf.missing_letters.intersection(copy.name):
            notes.append(f"The name {copy.name} prints with empty boxes, as no font here has all its letters. {advice}")
            letters -= missing
    if letters:
        notes.append(f"No font here has {' '.join(sorted(letters))}, so an empty box is printed. {advice}")
    return notes
