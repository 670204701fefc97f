"""The roster, and each student's accommodations and access code."""

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....assignments.sheet import Accommodation
from ....engine.errors import InputError
from ...enrolling import Enrolled, enrol, set_accommodations
from ...people import Student
from ...record import has_record
from ...record.access_codes import access_codes, replace_access_code
from ...record.sheets import issued_sheets
from ...record.students import leaver_ids, set_left, stored_student, students
from ...results import sheet_results
from ...school.limits import MOST_TABLE_BYTES
from ...school.rosters import Roster, read_roster
from ...wording import counted, listed
from .. import tasks
from ..access import Pages
from ..jobs import Outcome
from ..site import record, site
from ..uploads import Upload, ask_about, takes_uploads, uploaded_file
from .jobs import finished, started

pages = Pages("students", "teacher")

ACCOMMODATIONS: dict[Accommodation, tuple[str, str]] = {
    "large-print": ("Large print", "18 point, diagrams included"),
    "extra-space": ("Extra working space", "more room under each problem"),
    "fewer-problems": ("Fewer problems", "scored out of those that are set"),
    "gentler-numbers": ("Gentler numbers", "the same problems, with easier arithmetic"),
    "frames": ("A frame on every problem", "the working is laid out, to fill in"),
    "extension": ("A harder extension", "a further problem"),
}


@pages.get("/students")
def index() -> ResponseReturnValue:
    if not has_record(site().folder):
        return render_template("web/teacher/welcome.html")
    everyone, left = students(record(), leavers=True), leaver_ids(record())
    return render_template("web/teacher/students.html", students=everyone, left=left, words=ACCOMMODATIONS)


@pages.post("/students")
@takes_uploads(MOST_TABLE_BYTES)
def add_roster() -> ResponseReturnValue:
    pasted, period = request.form.get("pasted", ""), request.form.get("period", "").strip()
    upload = uploaded_file() or (Upload("The pasted list", pasted.encode()) if pasted.strip() else None)
    if upload is None:
        raise InputError("There is no roster to read. Go back, and choose a file or paste the names.")
    roster = read_roster(upload.content, upload.name, period)
    answers = {entry.row: request.form.get(f"row:{entry.row}") for entry in roster.entries}
    decided = {
        row: answer.removeprefix("is:") if answer != "new" else None for row, answer in answers.items() if answer
    }
    enrolled = enrol(site().folder, roster, decided, remove_missing="remove_missing" in request.form)
    outcome = _outcome(roster, enrolled)
    if doubts := enrolled.enrolment.doubts:
        return ask_about(upload, "web/teacher/doubts.html", doubts=doubts, said=outcome, form=request.form)
    return finished(url_for("assignments.index" if enrolled.is_new_class else ".index"), outcome)


def _outcome(roster: Roster, enrolled: Enrolled) -> Outcome:
    enrolment = enrolled.enrolment
    groups = {"added": enrolment.added, "updated": enrolment.updated, "unchanged": enrolment.unchanged}
    changes = ", ".join(f"{len(group):,} {change}" for change, group in groups.items() if group)
    named = {
        "Added": enrolment.added,
        "Updated": enrolment.updated,
        "Back in the class": enrolled.returned,
        "Left the class, with their marks kept": enrolled.left,
        "Not on this roster, and still in the class": enrolled.absent,
    }
    return Outcome(
        f"Read {counted(len(roster.entries), 'student')}{f' from {roster.system}' * bool(roster.system)}: "
        f"{changes or 'none applied yet'}.",
        [*roster.notes, *(f"{what}: {listed((each.name for each in who), 8)}." for what, who in named.items() if who)],
        [f"Skipped row {each.row} ({each.text}): {each.reason}" for each in roster.skipped],
    )


def _student() -> Student:
    """An id may hold any character, so it goes in the query."""
    return stored_student(record(), request.args["id"]) or abort(404, "That student is not in this class.")


def _done(student: Student, summary: str, *notes: str) -> ResponseReturnValue:
    return finished(url_for(".show", id=student.id), Outcome(summary, list(notes)))


@pages.get("/student")
def show() -> ResponseReturnValue:
    student = _student()
    return render_template(
        "web/teacher/student.html",
        student=student,
        has_left=student.id in leaver_ids(record()),
        code=access_codes(record())[student.id],
        results=sheet_results(record(), issued_sheets(record(), student=student.id)),
        words=ACCOMMODATIONS,
    )


@pages.post("/student/accommodations")
def accommodate() -> ResponseReturnValue:
    student, ticked = _student(), request.form.getlist("accommodation")
    set_accommodations(record(), student.id, [each for each in ACCOMMODATIONS if each in ticked])
    kept = "Sheets that they already have stay as they are. For a new one, make a retake on its Marks tab."
    return _done(student, "Saved their accommodations.", *[kept] * bool(issued_sheets(record(), student=student.id)))


@pages.post("/student/code")
def new_code() -> ResponseReturnValue:
    student = _student()
    replace_access_code(record(), student.id)
    return _done(student, "They have a new access code. The old one no longer works, and is signed out.")


@pages.post("/student/left")
def leave() -> ResponseReturnValue:
    student, has_left = _student(), "undo" not in request.form
    set_left(record(), student.id, has_left)
    return _done(student, "They have left the class. Their marks are kept." if has_left else "They are back.")


@pages.post("/student/erase")
def erase() -> ResponseReturnValue:
    student = _student()
    if "sure" not in request.form:
        raise InputError("Nothing was erased. To erase them, go back and tick the box first.")
    return started("Erasing a student", url_for(".index"), tasks.erase, student.id)
