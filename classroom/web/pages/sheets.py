"""One student's sheet, for the teacher: every answer, every try, and the last word on each."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....grader.diagnosis import likeliest_mistakes
from ... import judging
from ...feedback import feedback_for, feedback_html
from ...record.history import history
from ...record.receipts import receipts_for
from ...record.sheets import find_handout, issued_sheets
from ...record.students import students
from ...results import result_for
from .. import tasks
from ..access import Pages
from ..forms import number
from ..jobs import Outcome
from ..site import record, site
from .jobs import finished, started

pages = Pages("sheets", "teacher", "/sheets/<code>")


@pages.get("")
def show(code: str) -> ResponseReturnValue:
    result = result_for(record(), code)
    issued = result.issued
    return render_template(
        "web/teacher/sheet.html",
        handout=find_handout(record(), issued.handout),
        result=result,
        mistakes=likeliest_mistakes(result.marks),
        others=[each for each in issued_sheets(record(), issued.assignment, student=result.id) if each.code != code],
        receipts=[each for each in receipts_for(record(), code) if each.problems or not each.is_marked],
        history=history(record(), issued.assignment, result.id),
        students=students(record()) if issued.kind == "lettered" else [],
    )


@pages.get("/feedback")
def feedback(code: str) -> ResponseReturnValue:
    result = result_for(record(), code)
    return render_template(
        "web/teacher/feedback.html",
        handout=find_handout(record(), result.issued.handout),
        result=result,
        body=feedback_html(feedback_for(result), site().folder) if result.handed_in else "",
    )


@pages.post("/excuse")
def excuse(code: str) -> ResponseReturnValue:
    result, undo = result_for(record(), code), "undo" in request.form
    judging.excuse(record(), result.issued.handout, result.id, request.form.get("comment", ""), undo=undo)
    return finished(url_for(".show", code=code), Outcome("No longer excused." if undo else "Excused."))


@pages.post("/withdraw")
def withdraw(code: str) -> ResponseReturnValue:
    which = int(number("try", "The try", 1, 10**6))
    return started("Withdrawing the try", url_for(".show", code=code), tasks.withdraw, code, which)


@pages.post("/owner")
def assign(code: str) -> ResponseReturnValue:
    return started(
        "Giving the copy its student", url_for(".show", code=code), tasks.assign, code, request.form["student"]
    )
