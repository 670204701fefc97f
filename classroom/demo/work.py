"""What the made-up students hand in, broken in the usual ways."""

import json
import re
from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat

from ...assignments.exercises.solutions import MODEL, SLIPS, solved
from ...assignments.sheet import Sheet
from ..school.spreadsheets import csv_bytes
from .cast import AMARA, BEN, CHLOE, DEV, ELENA, FINN, GRACE, HASAN, JONAH, KHANH, LUCA, Pupil

Sheets = Mapping[Pupil, Sheet]

VAGUE_ANSWER = "Because it makes the network work better."
VAGUE_WRITERS = (BEN, JONAH)
_UNANSWERED = re.compile(r"(?m)^(\w+) = \.\.\.")


def notebook_download(sheets: Sheets, issued: Mapping[Pupil, bytes]) -> bytes:
    """A zip as Canvas lays it out. Finn's file is empty, and Luca sent nothing."""
    saved = BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
        for at, (pupil, sheet) in enumerate(sheets.items()):
            if pupil != LUCA:
                sender = re.sub(r"[^a-z]", "", f"{pupil.last}{pupil.first}".lower()) + "_LATE" * (pupil == JONAH)
                title = "Copy of Untitled (2)" if pupil == GRACE else sheet.assignment
                content = "" if pupil == FINN else _filled_notebook(pupil, sheet, issued[pupil])
                archive.writestr(f"{sender}_{pupil.canvas_id}_{9000 + at}_{title}.ipynb", content)
    return saved.getvalue()


def _filled_notebook(pupil: Pupil, sheet: Sheet, issued: bytes) -> str:
    typed = {
        name: text if sheet.questions[name].kind == "number" else json.dumps(text)
        for name, text in (pupil.answers(sheet) | _writing(pupil, sheet)).items()
    }
    if pupil == CHLOE:
        typed = {name: text.replace("-", "−") for name, text in typed.items()}
        typed["book_left_2"] = f"${typed['book_left_2']}"
    mistake = "prints" if pupil == HASAN else pupil.forward
    functions = MODEL | {name: slips[mistake] for name, slips in SLIPS.items() if mistake in slips}
    notebook = nbformat.reads(issued.decode(), as_version=4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            answered = _UNANSWERED.sub(lambda line: f"{line[1]} = {typed.get(line[1], '...')}", cell.source)
            cell.source = solved(answered, functions)
    if stray := {DEV: "!pip install tensorflow\nprint(my_answer)", HASAN: "exit()"}.get(pupil):
        notebook.cells.insert(2, nbformat.v4.new_code_cell(stray))
    return str(nbformat.writes(notebook))


def _writing(pupil: Pupil, sheet: Sheet) -> dict[str, str]:
    written = (each for each in sheet.questions.values() if each.kind == "written" and not each.sketch)
    return {each.name: VAGUE_ANSWER if pupil in VAGUE_WRITERS else each.model_answer for each in written}


def form_export(sheets: Sheets) -> bytes:
    """Paper answers, typed into a form. Finn gives Amara's, Elena tries twice, and Khánh's is in doubt."""
    rows = []
    for pupil, sheet in sheets.items():
        typed = (AMARA.answers(sheets[AMARA]) if pupil == FINN else pupil.answers(sheet)) | _writing(pupil, sheet)
        first = next(iter(typed))
        if pupil == CHLOE:
            typed = {name: re.sub(r"^-(.*)", r"(− \1)", text) for name, text in typed.items()}
        if pupil == KHANH:
            typed[first] = "1,200"
        if pupil == ELENA:
            rows.append({"code": sheet.code, first: "7"})
        rows.append({"code": sheet.code.lower(), **typed})
    return _table([{"Timestamp": f"2027/01/26 10:{10 + at}:00", **row} for at, row in enumerate(rows)])


def typed_table(sheets: Sheets) -> bytes:
    """Paper answers, as a teacher types them."""
    return _table([{"code": sheet.code, **pupil.answers(sheet)} for pupil, sheet in sheets.items()])


def _table(rows: list[dict[str, str]]) -> bytes:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    return csv_bytes([headings, *([row.get(heading, "") for heading in headings] for row in rows)])
