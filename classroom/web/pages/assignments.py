"""The teacher's home: choosing an assignment, previewing it, and making its sheets."""

from dataclasses import dataclass

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....assignments.catalog import Catalog
from ....engine.errors import InputError
from ....generator.dealing import Dealer
from ...issuing import Choices
from ...record import has_record
from ...record.openings import openings
from ...record.sheets import Handout, handouts
from ...record.students import students
from ...results import results
from .. import tasks
from ..access import Pages
from ..forms import chosen, number
from ..sheet_view import problem_views
from ..site import record, site
from .jobs import started

pages = Pages("assignments", "teacher")


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    aim: str = ""
    fault: str = ""  # in the teacher's own file
    is_issued: bool = False
    is_round: bool = False  # of retakes or practice
    is_open: bool = False
    expected: int = 0
    handed_in: int = 0
    to_mark: int = 0


@pages.get("/assignments")
def index() -> ResponseReturnValue:
    if not has_record(site().folder):
        return render_template("web/teacher/welcome.html")
    catalog, issued = Catalog(site().folder), handouts(record())
    rows = []
    for name in dict.fromkeys([*catalog.assignment_names, *(each.assignment for each in issued)]):
        rows += [_issued_row(each) for each in issued if each.assignment == name] or [_fresh_row(catalog, name)]
    return render_template(
        "web/teacher/assignments.html", rows=rows, students=len(students(record())), predictors=catalog.predictor_names
    )


def _fresh_row(catalog: Catalog, name: str) -> Row:
    try:
        assignment = catalog.assignment(name)
    except InputError as error:
        return Row(name, name, fault=str(error))
    return Row(name, assignment.title, assignment.aim)


def _issued_row(handout: Handout) -> Row:
    found = [each for each in results(record(), handout.name) if not each.excused]
    opening = openings(record()).get(handout.name)
    return Row(
        handout.name,
        handout.title,
        is_issued=True,
        is_round=handout.name != handout.assignment,
        is_open=bool(opening and opening.is_open),
        expected=len(found),
        handed_in=sum(each.handed_in for each in found),
        to_mark=sum(len(each.waiting) + each.held for each in found),
    )


@pages.get("/preview")
def choose() -> ResponseReturnValue:
    return redirect(url_for(".preview", name=request.args["name"]))


@pages.get("/preview/<name>")
def preview(name: str) -> ResponseReturnValue:
    """It is dealt from no class's secret, and has the textbook's numbers, which are quick to find."""
    assignment = Catalog(site().folder).assignment(name)
    (sheet,) = Dealer(assignment, "preview", textbook=True).deal([frozenset()])
    is_class = has_record(site().folder)
    return render_template(
        "web/teacher/preview.html",
        name=assignment.name,
        sheet=sheet,
        views=problem_views(sheet),
        paper=record().setting("paper", "letter") if is_class else "letter",
        code_exercises=record().setting("code_exercises", True) if is_class else True,
        has_roster=is_class and record().setting("has_roster", False),
        is_issued=is_class and any(each.name == assignment.name for each in handouts(record())),
    )


@pages.post("/assignments/<name>")
def generate(name: str) -> ResponseReturnValue:
    choices = Choices()
    if "paper" in request.form:
        numbers = chosen("numbers", ("own", "textbook", "lettered"))
        choices = Choices(
            paper="a4" if chosen("paper", ("letter", "a4")) == "a4" else "letter",
            code_exercises="code" in request.form if "has_code" in request.form else None,
            textbook=numbers == "textbook",
            scan="scan" in request.form,
            class_notebook="class_notebook" in request.form,
            versions=int(number("versions", "The number of versions", 1, 26)) if numbers == "lettered" else None,
            copies=int(number("copies", "The number of copies", 1, 5000))
            if numbers == "lettered" and request.form.get("copies")
            else None,
        )
    return started("Making the worksheets", url_for(".index"), tasks.generate, name, choices)
