"""Every file for one assignment.

print/period-1.pdf          notebooks/ID.ipynb           teacher/key.pdf, key.json, guide.pdf
print/late/NAME.pdf         class-notebook/NAME.ipynb    teacher/solutions-period-1.pdf
print/slips/period-1.pdf
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..assignments.scan_layout import PrintedLayout
from ..assignments.sheet import Sheet
from ..engine.errors import InputError
from .copies import Copy, Paper
from .files import distinct_stems, file_stem, period_stem
from .guide import guide_stamp
from .helpers import make_all
from .jobs import Job, Workshop
from .ledger import OUTPUT_FOLDERS, Ledger

_PRINT, _NOTEBOOKS, _CLASS_NOTEBOOK, _TEACHER = map(PurePosixPath, OUTPUT_FOLDERS)


@dataclass
class Written:
    files: list[Path] = field(default_factory=list)  # all that are now up to date, whether or not they had to be made
    notes: list[str] = field(default_factory=list)  # for the teacher
    late: list[Path] = field(default_factory=list)  # among `files`, a worksheet for each new student of an old period
    layouts: dict[str, PrintedLayout] = field(default_factory=dict)  # by sheet code, for scannable sheets


def write_outputs(
    folder: Path,
    copies: Sequence[Copy],
    *,
    new: Collection[str] = (),
    paper: Paper = "letter",
    class_dir: Path | None = None,
    class_notebook: bool | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Written:
    """Bring the folder up to date with `copies`: all the current ones, in printing order, with distinct student ids.

    `new` holds the codes of the sheets that were just issued. Files that would not change are left alone, and files
    that an earlier call made for copies that are no longer there are deleted. There is a notebook for the whole
    class where `class_notebook` asks for one, and by default for all but an assessment.
    """
    ledger = Ledger(folder, paper, class_dir)
    periods: dict[str, list[Copy]] = {period: [] for period in sorted({copy.period for copy in copies}, key=_natural)}
    for copy in copies:
        periods[copy.period].append(copy)
    late = _late_jobs(periods.values(), set(new), ledger)
    jobs = [*late, *_class_jobs(periods), *_guide_jobs(copies[0].sheet, class_dir)] if copies else []
    if copies and (copies[0].sheet.purpose != "assessment" if class_notebook is None else class_notebook):
        jobs += _class_notebook_jobs(folder.name, periods, ledger)
    due = [job for job in jobs if not ledger.is_current(job)]
    written = Written(notes=ledger.remove_all_but(jobs))
    ledger.expect(due)
    total, done = sum(len(job.copies) for job in due), 0
    report = progress or (lambda stage, done, total: None)
    stage = f"Printing {folder.name}"
    report(stage, done, total)
    paths = {job.file: folder / job.file for job in jobs}
    with closing(make_all(due, Workshop(paper, class_dir))) as results:
        for job, made in results:
            paths[job.file] = made.save(paths[job.file])
            ledger.note(job, made)
            report(stage, done := done + len(job.copies), total)
    ledger.save()
    written.late = [paths[job.file] for job in late if job.copies[0].sheet.code in new and paths[job.file].exists()]
    written.files = [path for path in paths.values() if path.exists()]
    for job in jobs:
        entry = ledger.entries[str(job.file)]
        written.notes += entry.notes
        written.layouts.update(entry.layouts)
    written.notes = list(dict.fromkeys(written.notes))
    return written


def _natural(text: str) -> list[tuple[int, str]]:
    """Period 2 comes before period 10."""
    return [(len(piece) if piece.isdigit() else 0, piece.casefold()) for piece in re.split(r"(\d+)", text)]


def _late_jobs(periods: Iterable[list[Copy]], new: set[str], ledger: Ledger) -> list[Job]:
    """A late student's own file is kept for as long as their sheet is."""
    jobs = []
    for copies in periods:
        has_old = any(copy.sheet.code not in new for copy in copies)
        for copy in copies:
            file = _PRINT / "late" / f"{file_stem(f'{copy.name} {copy.sheet.code}')}.pdf"
            if copy.name and ((has_old and copy.sheet.code in new) or str(file) in ledger.entries):
                jobs.append(Job("worksheets", file, [copy]))
    return jobs


def _guide_jobs(sheet: Sheet, class_dir: Path | None) -> list[Job]:
    basis = ""
    with suppress(InputError):  # making the guide meets the same fault, and reports it
        basis = guide_stamp(sheet.assignment, class_dir)
    job = Job("guide", _TEACHER / "guide.pdf", title=sheet.assignment, basis=basis)
    return [] if sheet.purpose == "practice" else [job]


def _class_notebook_jobs(name: str, periods: dict[str, list[Copy]], ledger: Ledger) -> list[Job]:
    file, everyone = _CLASS_NOTEBOOK / f"{name}.ipynb", [copy for copies in periods.values() for copy in copies]
    stems = distinct_stems(period_stem(period, without="slips") for period in periods)
    slips = zip(stems, periods.values(), strict=True)
    return [
        *(Job("slips", _PRINT / "slips" / f"{stem}.pdf", copies) for stem, copies in slips),
        Job("class notebook", file, everyone, earlier=ledger.earlier(file)),
    ]


def _class_jobs(periods: dict[str, list[Copy]]) -> list[Job]:
    """Helpers start from the end, so the two kinds of page are each laid out in one process."""
    everyone = [copy for copies in periods.values() for copy in copies]
    named = list(zip(distinct_stems(map(period_stem, periods)), periods.values(), strict=True))
    notebooks = zip(distinct_stems(copy.student_id for copy in everyone), everyone, strict=True)
    return [
        *(Job("worksheets", _PRINT / f"{stem}.pdf", copies) for stem, copies in named),
        Job("key data", _TEACHER / "key.json", everyone),
        *(Job("notebook", _NOTEBOOKS / f"{stem}.ipynb", [copy]) for stem, copy in notebooks),
        Job("key", _TEACHER / "key.pdf", everyone),
        *(
            Job("solutions", _TEACHER / f"solutions-{stem}.pdf".replace("-worksheets", ""), copies)
            for stem, copies in named
        ),
    ]
