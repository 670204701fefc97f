"""The gradebook: on the screen, as files, and filled into the teacher's own export."""

from io import BytesIO
from pathlib import PurePath

from flask import render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from ....engine.errors import InputError
from ....generator.files import write_file
from ...gradebook import fill_export, gradebook_csv, gradebook_xlsx, read_gradebook
from ...record import has_record
from ...record.sheets import issued_assignments
from ...school.gradebooks import UnclearColumn
from ...school.limits import MOST_TABLE_BYTES
from ...wording import counted
from ..access import Pages
from ..forms import number
from ..jobs import Outcome
from ..site import record, site
from ..uploads import ask_about, takes_uploads, uploaded_file
from .jobs import finished

pages = Pages("gradebook", "teacher")


@pages.get("/gradebook")
def index() -> ResponseReturnValue:
    has_sheets = has_record(site().folder) and issued_assignments(record())
    return render_template("web/teacher/gradebook.html", book=read_gradebook(record()) if has_sheets else None)


@pages.get("/gradebook.<any(csv, xlsx):kind>")
def download(kind: str) -> ResponseReturnValue:
    content = (gradebook_csv if kind == "csv" else gradebook_xlsx)(read_gradebook(record()))
    return send_file(BytesIO(content), as_attachment=True, download_name=f"gradebook.{kind}")


@pages.post("/gradebook")
@takes_uploads(MOST_TABLE_BYTES)
def fill() -> ResponseReturnValue:
    if (upload := uploaded_file()) is None:
        raise InputError("No file was chosen. Export your gradebook as CSV or XLSX, and choose that.")
    form = request.form
    book = read_gradebook(record(), list(filter(None, [form.get("assignment")])))
    columns = {name: form[f"column:{name}"] for name in book.results if f"column:{name}" in form}
    out_of = number("out_of", "The points possible", 0.01, 10**6) if form.get("out_of") else None
    try:
        filled = fill_export(record(), book, upload.content, upload.name, columns, out_of)
    except UnclearColumn as unclear:
        name, choices = unclear.assignment, unclear.choices
        return ask_about(upload, "web/teacher/column.html", assignment=name, choices=choices, form=form)
    name_given = PurePath(upload.name)
    path = site().folder / "exports" / f"{name_given.stem}-filled{name_given.suffix or '.csv'}"
    write_file(path, filled.content)
    summary = f"Filled in {counted(filled.filled, 'mark')}. Download the copy, and import it into your gradebook."
    return finished(url_for(".index"), Outcome(summary, filled.notes, files=[path]))
