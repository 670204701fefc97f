"""One handout, for the teacher: its files, grading, the marks, feedback and the report."""

from pathlib import Path
from typing import get_args

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....engine.errors import InputError
from ... import judging
from ...exporting.targets import Target
from ...record.decisions import counting, dropped
from ...record.history import history
from ...record.sheets import find_handout, sheets_in, sheets_of
from ...record.students import students
from ...record.submissions import held_work
from ...report import report_for, report_html
from ...results import results, unread_notes
from ...school.limits import MOST_UNPACKED_BYTES
from ...wording import listed
from .. import tasks
from ..access import Pages
from ..forms import chosen
from ..jobs import Outcome
from ..site import record, site
from ..uploads import saved_uploads, takes_uploads
from .jobs import finished, is_output, started

pages = Pages("handouts", "teacher", "/handouts/<handout>")


@pages.get("")
def printing(handout: str) -> ResponseReturnValue:
    found = find_handout(record(), handout)
    folder = site().folder / found.name
    sheets = sheets_in(record(), found)
    have = {each.student for each in sheets}
    is_for_all = found.name == found.assignment and any(each.kind == "own" for each in sheets)
    return render_template(
        "web/teacher/print.html",
        handout=found,
        folder=folder,
        sheets=len(sheets),
        worksheets=_files(folder / "print"),
        late=_files(folder / "print" / "late"),
        class_notebooks=_files(folder / "class-notebook"),
        slips=_files(folder / "print" / "slips"),
        for_teacher=_files(folder / "teacher"),
        has_notebooks=(folder / "notebooks").is_dir(),
        without=[each for each in students(record()) if each.id not in have] if is_for_all else [],
    )


def _files(folder: Path) -> list[Path]:
    """PDFs first, and period 9 before period 10."""
    return sorted(
        filter(is_output, folder.glob("*")),
        key=lambda path: (path.suffix != ".pdf", path.stem.rstrip("0123456789"), len(path.stem), path.name),
    )


@pages.post("/export")
def export(handout: str) -> ResponseReturnValue:
    target: Target = chosen("to", get_args(Target))
    return started(f"The {target.title()} export", url_for(".printing", handout=handout), tasks.export, handout, target)


@pages.get("/marks")
def marks(handout: str) -> ResponseReturnValue:
    found = find_handout(record(), handout)
    every = results(record(), found.name)
    return render_template(
        "web/teacher/marks.html",
        handout=found,
        results=every,
        notes=unread_notes(every, found.name),
        waiting=sum(len(each.waiting) for each in every if not each.excused),
        held=len(held_work(record(), found.assignment)),
        questions=judging.usual_questions(sheets_of(record(), found)),
        dropped=dropped(record(), found.assignment),
        counting=counting(record(), found.assignment),
        history=[each for each in history(record(), found.assignment) if not each.student],
    )


@pages.post("/work")
@takes_uploads(MOST_UNPACKED_BYTES)
def grade(handout: str) -> ResponseReturnValue:
    name, uploads = find_handout(record(), handout).name, saved_uploads()
    return started("Marking", url_for(".marks", handout=name), tasks.grade, name, Path(uploads.name), uploads=uploads)


@pages.post("/feedback")
def feedback(handout: str) -> ResponseReturnValue:
    return started("Writing the feedback", url_for(".marks", handout=handout), tasks.feedback, handout)


@pages.post("/second-go")
def second_go(handout: str) -> ResponseReturnValue:
    kind, who = chosen("kind", ("practice", "retake")), request.form.getlist("student")
    if kind == "retake" and not who:
        raise InputError("Go back, and tick the students who are to have a retake.")
    return started(f"Making the {kind} sheets", url_for(".marks", handout=handout), tasks.second_go, kind, handout, who)


@pages.post("/counting")
def set_counting(handout: str) -> ResponseReturnValue:
    is_best = chosen("rule", ("best", "latest")) == "best"
    judging.set_counting(record(), handout, "best" if is_best else "latest")
    return finished(url_for(".marks", handout=handout), Outcome(f"Each student’s {request.form['rule']} sheet counts."))


@pages.post("/drop")
def drop(handout: str) -> ResponseReturnValue:
    undo = "undo" in request.form
    numbers = listed(each.number for each in judging.drop(record(), handout, [request.form["question"]], undo=undo))
    summary = f"{numbers} counts again." if undo else f"{numbers} is left out of everyone’s marks."
    return finished(url_for(".marks", handout=handout), Outcome(summary))


@pages.get("/report")
def report(handout: str) -> ResponseReturnValue:
    found, period = find_handout(record(), handout), request.args.get("period", "")
    shown = report_for(record(), found.name, period)
    body = report_html(shown, site().folder)
    return render_template(
        "web/teacher/report.html", handout=found, body=body, period=period, with_sheets=shown.periods
    )


@pages.post("/report")
def print_report(handout: str) -> ResponseReturnValue:
    period = request.form.get("period", "")
    then = url_for(".report", handout=handout, period=period or None)
    return started("Printing the report", then, tasks.report, handout, period)
