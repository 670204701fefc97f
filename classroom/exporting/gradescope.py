"""What a Gradescope autograder carries: a class record of its own, with one assignment's sheets and no marks."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from ...generator.exports.gradescope import autograder_zip
from ..progress import Progress
from ..record import RECORD_NAME, Record, create_record
from ..record.decisions import dropped
from ..record.sheets import Handout, IssuedSheet, add_sheet, load_sheet, sheets_of
from ..record.students import store_student, students
from ..wording import counted
from .autograder import SETTINGS_NAME


def gradescope_package(
    record: Record, handout: Handout, show_results: bool, progress: Progress
) -> tuple[bytes, list[str]]:
    """The zip, and notes for the teacher."""
    sheets = sheets_of(record, handout)
    settings = json.dumps({"handout": handout.name, "show_results": show_results}).encode()
    data = {RECORD_NAME: _bare_record(record, handout, sheets, progress), SETTINGS_NAME: settings}
    left_out = set() if handout.is_practice else dropped(record, handout.assignment)
    counting = [[slot for slot in each.questions if slot.name not in left_out] for each in sheets]
    automatic = {sum(slot.points for slot in slots if slot.kind != "written") for slots in counting}
    written = max(sum(slot.points for slot in slots if slot.kind == "written") for slots in counting)
    notes = [
        f"It marks notebooks for the {counted(len(sheets), 'sheet')} issued so far. Export again when you issue more.",
        "It holds their keys, and the students' names and emails: give it to Gradescope and to nobody else.",
        "Students see which answers are right, but never the key."
        if show_results
        else "Students see no marks until you publish them in Gradescope.",
        "Left out: paper, earlier tries (each submission is marked alone) and marks that you gave by hand here.",
    ]
    if written:
        notes.append(f"Left out: written answers. Turn on manual grading for their {counted(written, 'point')}.")
    if len(automatic) > 1:
        notes.append(f"Some sheets are out of as few as {min(automatic)}, and Gradescope does not scale: adjust those.")
    notes.append(
        f"In Gradescope: make a Programming Assignment with {max(automatic)} autograder points, "
        "and upload the zip under Configure Autograder."
    )
    return autograder_zip(data, record.folder), notes


def _bare_record(record: Record, handout: Handout, sheets: list[IssuedSheet], progress: Progress) -> bytes:
    """It has a secret of its own, so it tells nothing about the class's other assignments."""
    with TemporaryDirectory() as folder, create_record(Path(folder)) as bare:
        with record.transaction(writing=False), bare.transaction():
            for student in students(record, leavers=True):
                store_student(bare, student.model_copy(update={"accommodations": frozenset(), "period": ""}))
            for name in ("has_roster", f"{handout.assignment}/dropped"):
                if (value := record.setting(name)) is not None:
                    bare.set_setting(name, value)
            for done, each in enumerate(sheets):
                progress("Packing sheets", done, len(sheets))
                round = Handout(each.handout, each.assignment, each.title, each.purpose)
                add_sheet(bare, load_sheet(record, each.code), round, each.kind, each.label, each.borrowed_from)
                claimed = each.student, each.written_name, each.code
                bare.run("UPDATE sheets SET student = ?, written_name = ? WHERE code = ?", *claimed)
        return bare.connection.serialize()
