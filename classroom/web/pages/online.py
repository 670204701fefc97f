"""A handout online: opening it, what its students see, and who is stuck."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....engine.errors import InputError
from ...record.openings import FeedbackRule, openings
from ...record.receipts import add_receipt
from ...record.sheets import Handout, find_handout, sheets_in
from ...record.students import students
from ...wording import counted
from ..access import Pages
from ..forms import chosen
from ..jobs import Outcome
from ..live import standings, sticking_points
from ..opening import feedback_now, opening_of, set_feedback, set_open
from ..site import record, site
from ..typing_in import typed_work, unsent_draft
from .jobs import finished

pages = Pages("online", "teacher")

_RULES: tuple[FeedbackRule, ...] = ("withheld", "at-once", "released")


@pages.get("/handouts/<handout>/online")
def show(handout: str) -> ResponseReturnValue:
    found = find_handout(record(), handout)
    return render_template(
        "web/teacher/online.html",
        opening=opening_of(record(), found),
        is_listed=found.name in openings(record()),
        feedback_now=feedback_now(record(), found),
        **_live(found),
    )


@pages.get("/handouts/<handout>/live")
def live(handout: str) -> ResponseReturnValue:
    return render_template("web/teacher/live.html", **_live(find_handout(record(), handout)))


def _live(handout: Handout) -> dict[str, object]:
    period = request.args.get("period", "")
    every = standings(record(), handout, site().typed_marker.worker, period)
    return {
        "handout": handout,
        "period": period,
        "standings": every,
        "sticking_points": sticking_points(every),
        "markers": (site().typed_marker, site().notebook_marker),
    }


@pages.post("/handouts/<handout>/open")
def switch(handout: str) -> ResponseReturnValue:
    found, is_open = find_handout(record(), handout), chosen("state", ("open", "closed")) == "open"
    set_open(record(), found, is_open)
    summary = "Open: students can work on it and hand it in." if is_open else "Closed: nothing more can be handed in."
    return finished(url_for(".show", handout=found.name), Outcome(summary))


@pages.post("/handouts/<handout>/feedback-rule")
def allow(handout: str) -> ResponseReturnValue:
    found = find_handout(record(), handout)
    set_feedback(record(), found, chosen("rule", _RULES))
    return finished(url_for(".show", handout=found.name), Outcome("Saved what students see."))


@pages.post("/handouts/<handout>/collect")
def collect(handout: str) -> ResponseReturnValue:
    """Hand in, for them, what students typed and never sent."""
    found, collected, problems = find_handout(record(), handout), 0, []
    period = request.args.get("period", "")
    ids = {each.id for each in students(record()) if period in ("", each.period)}
    with record().transaction():
        for issued in sheets_in(record(), found):
            if issued.student in ids and (draft := unsent_draft(record(), issued.code)):
                try:
                    add_receipt(record(), issued.code, typed_work(draft.typed))
                    collected += 1
                except InputError as error:
                    problems.append(f"{issued.code}: {error}")
    site().typed_marker.wake()
    summary = f"Collected the typed answers of {counted(collected, 'student')}."
    return finished(url_for(".show", handout=found.name, period=period or None), Outcome(summary, problems=problems))
