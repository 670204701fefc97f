"""Letting students in: the address, and their access codes."""

import segno
from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from ...record import has_record
from ...record.access_codes import access_codes
from ...record.openings import open_handouts
from ...record.students import students
from ..access import Pages
from ..forms import chosen
from ..jobs import Outcome
from ..site import record, site
from .jobs import finished

pages = Pages("share", "teacher")


@pages.app_template_global()
def qr_code(address: str) -> Markup:
    return Markup(segno.make(address, micro=False).svg_inline(omitsize=True, border=4, light="#fff"))


@pages.get("/share")
def index() -> ResponseReturnValue:
    is_class = has_record(site().folder)
    return render_template(
        "web/teacher/share.html",
        open=open_handouts(record()) if is_class else [],
        explorer_off=is_class and record().setting("explorer_off", False),
        is_class=is_class,
    )


@pages.post("/share/explorer")
def switch_explorer() -> ResponseReturnValue:
    is_off = chosen("explorer", ("on", "off")) == "off"
    record().set_setting("explorer_off", is_off)
    return finished(url_for(".index"), Outcome(f"The explorer is {'off' if is_off else 'on'} for students."))


@pages.get("/slips")
def slips() -> ResponseReturnValue:
    period, only = request.args.get("period", ""), request.args.get("student", "")
    codes = access_codes(record())
    chosen_students = [each for each in students(record()) if period in ("", each.period) and only in ("", each.id)]
    return render_template("web/teacher/slips.html", students=chosen_students, codes=codes, period=period)
