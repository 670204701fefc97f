"""A handout's files, made from the stored sheets."""

import hashlib
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Literal

from ..generator.copies import Copy
from ..generator.files import write_file
from ..generator.outputs import write_outputs
from .progress import Progress, unseen_progress
from .record import Record
from .record.sheets import Handout, load_sheet, sheets_in
from .record.students import students
from .scans.layouts import store_layouts, write_cells
from .school.answer_tables import blank_table

_TABLE_KINDS: tuple[Literal["csv", "xlsx"], ...] = ("xlsx", "csv")


@dataclass(frozen=True)
class Printed:
    sheets: int
    files: list[Path]
    late: list[Path]
    notes: list[str]


def copies_of(record: Record, handout: Handout, without: str | None = None) -> list[Copy]:
    """The sheets in this handout's folder, in printing order: by period and last name, then the lettered ones."""
    with record.transaction(writing=False):
        issued = [each for each in sheets_in(record, handout) if not each.borrowed_from and each.owner != without]
        own = {each.student: each.code for each in issued if each.kind != "lettered"}
        named = [student for student in students(record, leavers=True) if student.id in own]
    return [
        *(Copy(each.id, each.name, each.period, load_sheet(record, own[each.id])) for each in named),
        *(Copy(each.label, "", "", load_sheet(record, each.code)) for each in issued if each.kind == "lettered"),
    ]


def print_handout(
    record: Record, handout: Handout, progress: Progress = unseen_progress, without: str | None = None
) -> Printed:
    """Write what is missing or out of date. The caller holds the turn at printing."""
    copies = copies_of(record, handout, without)
    new = {row["code"] for row in record.run("SELECT code FROM sheets WHERE handout = ? AND NOT printed", handout.name)}
    written = write_outputs(
        record.folder / handout.name,
        copies,
        new=new,
        paper=record.setting("paper", "letter"),
        class_dir=record.folder,
        class_notebook=record.setting(f"{handout.assignment}/class_notebook"),
        progress=progress,
    )
    printed = Printed(len(copies), written.files, written.late, written.notes)
    store_layouts(record, written.layouts)
    printed.files.extend(write_cells(record, handout.name, written.layouts))
    for kind in _TABLE_KINDS:
        _write_blank_table(record, handout, copies, kind, printed)
    if new:
        record.run("UPDATE sheets SET printed = 1 WHERE handout = ? AND NOT printed", handout.name)
    return printed


def is_blank_table(record: Record, handout: Handout, path: Path) -> bool:
    """Whether the file is still as we wrote it, with nothing typed into it."""
    return _digest(path.read_bytes()) in record.setting(f"{handout.name}/blank tables", [])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _write_blank_table(
    record: Record, handout: Handout, copies: list[Copy], kind: Literal["csv", "xlsx"], printed: Printed
) -> None:
    """Teachers type straight into this file, so one that has been changed is never written over."""
    folder = record.folder / handout.name / "teacher"
    usual = folder / f"answers.{kind}"
    rows = _digest(ascii([(copy.sheet.code, copy.name, copy.period) for copy in copies]).encode())
    rows_setting, ours_setting = f"{handout.name}/rows of {kind}", f"{handout.name}/blank tables"
    if usual.exists() and record.setting(rows_setting) == rows:
        printed.files.append(usual)
        return
    paths = chain([usual], (folder / f"answers-{number}.{kind}" for number in count(2)))
    path = next(path for path in paths if not path.exists() or is_blank_table(record, handout, path))
    content = blank_table(copies, kind)
    record.set_setting(ours_setting, [*record.setting(ours_setting, []), _digest(content)])
    write_file(path, content)
    record.set_setting(rows_setting, rows)
    printed.files.append(path)
    if path != usual:
        printed.notes.append(
            f"{usual} has been typed in, so it is left as it is. {path.name} has a row for every sheet."
        )
