"""Marking paper from the keyboard. Nothing counts until a sheet is confirmed."""

from flask import jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....assignments.codes import likely_code, read_code
from ....engine.errors import InputError
from ....grader.diagnosis import likeliest_mistakes
from ...people import name_words
from ...record.drafts import amend_draft
from ...record.sheets import find_handout, sheets_of
from ...results import Result, result_for, sheet_results, whole
from ...wording import listed
from .. import paper, tasks
from ..access import Pages
from ..forms import typed_answers
from ..jobs import Outcome
from ..site import record, site
from ..wording import STATUS_WORDS, mistake_labels
from .jobs import finished

pages = Pages("paper", "teacher")


@pages.get("/handouts/<handout>/paper")
def pick(handout: str) -> ResponseReturnValue:
    found, wanted = find_handout(record(), handout), request.args.get("find", "").strip()
    every = sheet_results(record(), sheets_of(record(), found))
    matches = _matching(every, wanted) if wanted else every
    if wanted and len(matches) == 1:
        return redirect(url_for(".enter", code=matches[0].code))
    near = likely_code(wanted, (each.code for each in every)) if not matches else None
    return render_template(
        "web/teacher/paper-pick.html",
        handout=found,
        wanted=wanted,
        matches=matches,
        near=next((each for each in every if each.code == near), None),
        every=every,
    )


def _matching(every: list[Result], wanted: str) -> list[Result]:
    """By code or id, or else by the starts of the words of a name."""
    if exact := [each for each in every if each.code == read_code(wanted) or each.id.casefold() == wanted.casefold()]:
        return exact
    starts = name_words(wanted)
    return [
        each
        for each in every
        if starts and all(any(word.startswith(start) for word in name_words(each.name)) for start in starts)
    ]


@pages.get("/sheets/<code>/paper")
def enter(code: str) -> ResponseReturnValue:
    result = result_for(record(), code)
    typed = paper.entered(record(), code, result.sheet)
    return render_template(
        "web/teacher/paper.html",
        handout=find_handout(record(), result.issued.handout),
        result=result,
        asked=paper.asked_on_paper(result.sheet),
        typed=typed,
        keys=paper.keys_for(result.sheet, typed),
        blank=paper.BLANK,
    )


@pages.post("/sheets/<code>/paper/draft")
def draft(code: str) -> ResponseReturnValue:
    """Keep the typing, and say what it would score."""
    sheet = result_for(record(), code).sheet
    asked = paper.asked_on_paper(sheet)
    typed = amend_draft(record(), code, "teacher", typed_answers(asked)).typed
    (marks,) = site().typed_marker.worker.call(paper.trial_marks, [(code, paper.written(typed))])
    mistakes = likeliest_mistakes(marks)
    return jsonify(
        keys=paper.keys_for(sheet, typed),
        score=whole(sum(marks[name].points for name in asked)),
        marks={
            name: {
                "status": marks[name].status,
                "word": STATUS_WORDS[marks[name].status],
                "why": mistake_labels(mistakes.get(name, ())) or marks[name].note,
            }
            for name in typed
        },
    )


@pages.post("/sheets/<code>/paper")
def confirm(code: str) -> ResponseReturnValue:
    result = result_for(record(), code)
    asked, worker = paper.asked_on_paper(result.sheet), site().typed_marker.worker
    typed = amend_draft(record(), code, "teacher", typed_answers(asked)).typed
    if missing := [result.sheet.questions[name].number for name in asked if name not in typed]:
        raise InputError(f"Nothing is entered for {listed(missing)}. Go back, and enter each, or type “{paper.BLANK}”.")
    if who := request.form.get("student", "").strip():
        worker.call(tasks.assign, code, who)
    notes = worker.call(paper.confirm, code, typed)
    result = result_for(record(), code)
    summary = f"Confirmed: {result.name or result.id} has {result.score} of {result.most}."
    return finished(url_for(".pick", handout=result.issued.handout), Outcome(summary, notes))
