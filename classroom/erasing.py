"""Erasing a student: from the outputs, the backups and, last, the record, so that a run cut short can be repeated."""

import shutil
from pathlib import Path

from ..engine.errors import InputError
from .people import Student
from .printing import is_blank_table, print_handout
from .progress import Progress, unseen_progress
from .record import Record
from .record.backups import FOLDER
from .record.database import format_version, prepare
from .record.locks import every_turn
from .record.sheets import Handout, handouts, issued_sheets
from .record.students import stored_student
from .record.submissions import content_of
from .scans.keeping import sweep
from .wording import listed

# Outputs that hold the whole class and that their own commands make again.
_OF_THE_CLASS = ("gradebook.csv", "gradebook.xlsx", "exports")
_OF_A_HANDOUT = ("feedback", "teacher/feedback-preview", "teacher/report*.pdf", "exports")


def erase_student(record: Record, student: Student, progress: Progress = unseen_progress) -> list[str]:
    """Returns notes for the teacher on what is left for them to do."""
    with every_turn(record.folder):
        theirs = {each.assignment for each in issued_sheets(record, student=student.id)}
        touched = [each for each in handouts(record) if each.assignment in theirs]
        notes, typed_in = [], []
        for handout in touched:
            notes += print_handout(record, handout, progress, without=student.id).notes
            typed_in += _typed_in_tables(record, handout)
        made_again = [record.folder / name for name in _OF_THE_CLASS]
        made_again += [
            path for each in touched for name in _OF_A_HANDOUT for path in (record.folder / each.name).glob(name)
        ]
        deleted = [str(path) for path in made_again if _delete(path)]
        for unfinished in record.folder.rglob(".????????.part*"):  # left by a command that was killed as it wrote
            unfinished.unlink()
        backups = sorted(path for path in (record.folder / FOLDER).glob("handprop-*"))
        untouched = [path for path in backups if not _erase_from_backup(path, student)]
        _erase_rows(record, student)
        sweep(record)
    if deleted:
        notes.append(f"Deleted, for you to make again when you need them: {listed(deleted, most=40)}.")
    if typed_in or untouched:
        notes.append(f"These may still hold their name or work: {listed(map(str, typed_in + untouched), most=40)}.")
    return [*notes, "Files of your own, such as rosters, downloads and backups kept elsewhere, were not touched."]


def _typed_in_tables(record: Record, handout: Handout) -> list[Path]:
    tables = sorted((record.folder / handout.name / "teacher").glob("answers*.*"))
    return [path for path in tables if not is_blank_table(record, handout, path)]


def _delete(path: Path) -> bool:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()
    else:
        return False
    return True


def _erase_from_backup(path: Path, student: Student) -> bool:
    try:
        with Record(path) as backup:
            backup.check()
            if backup.version != format_version():
                return False
            prepare(backup)
            if stored_student(backup, student.id):
                _erase_rows(backup, student)
    except InputError:
        return False
    return True


def _erase_rows(record: Record, student: Student) -> None:
    """Their rows go by the schema's cascades. Files go by what they hold, as a stranger may have sent one."""
    codes = [each.code for each in issued_sheets(record, student=student.id)]
    traces = [each.encode() for each in (*codes, student.name, student.email) if each]
    with record.transaction():
        theirs = {
            row["submission"]
            for table in ("tries", "held")
            for row in record.run(
                f"SELECT submission FROM {table} JOIN sheets USING (code) WHERE student = ?", student.id
            )
        }
        record.run("DELETE FROM students WHERE id = ?", student.id)
        for id, kind, name, state in record.run("SELECT id, kind, name, state FROM submissions"):
            in_use = record.value(
                "SELECT 1 FROM tries WHERE submission = ?1 UNION SELECT 1 FROM held WHERE submission = ?1", id
            )
            if kind == "table" and (id in theirs or state != "done"):
                # Its other rows are safe as tries. A row that could not be placed may have been theirs.
                record.run("DELETE FROM submission_files WHERE submission = ?", id)
                record.run("UPDATE submissions SET digest = '', problems = '[]', state = 'done' WHERE id = ?", id)
            elif kind == "notebook" and not in_use:
                held = name.encode() + (content_of(record, id) or b"")
                if id in theirs or any(trace in held for trace in traces):
                    record.run("DELETE FROM submissions WHERE id = ?", id)
        record.set_setting("students_erased", record.setting("students_erased", 0) + 1)
