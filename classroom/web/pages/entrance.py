"""Signing in and out."""

from flask import abort, redirect, render_template, request, send_from_directory, session, url_for
from flask.typing import ResponseReturnValue

from ....assignments.codes import read_code
from ....templates import FONTS
from ...record import has_record
from ...record.access_codes import holder_of
from ..access import Pages, is_teacher, sign_in_student, sign_in_teacher, signed_in_student
from ..site import record, site
from ..throttle import Crowded

pages = Pages("entrance", "anyone")


@pages.get("/")
def home() -> ResponseReturnValue:
    if is_teacher():
        return redirect(url_for("assignments.index"))
    if signed_in_student():
        return redirect(url_for("work.index"))
    return render_template("web/sign-in.html", refusal="")


@pages.get("/teacher")
def teacher() -> ResponseReturnValue:
    if not sign_in_teacher(request.args.get("secret", "")):
        abort(401, "This link does not sign you in. Use the one that handprop printed when it last started.")
    return redirect(url_for("assignments.index"))


@pages.post("/")
def student() -> ResponseReturnValue:
    typed = request.form["code"]
    if not (site().shared and has_record(site().folder)):
        abort(401, "Students cannot sign in yet. Ask your teacher.")
    try:
        id = site().throttle.attempt(request.remote_addr or "", lambda: holder_of(record(), typed))
    except Crowded:
        refusal = "Too many are trying at once. Count to five, and try again."
        return render_template("web/sign-in.html", refusal=refusal), 429, {"Retry-After": "5"}
    if id is None:
        refusal = (
            "That is the code from a worksheet. Use the longer one, from your private slip."
            if read_code(typed)
            else "That code does not work. Check it against your slip, or ask your teacher for it."
        )
        return render_template("web/sign-in.html", refusal=refusal), 401
    sign_in_student(id)
    return redirect(url_for("work.index"))


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".home"))


@pages.get("/fonts/<name>")
def font(name: str) -> ResponseReturnValue:
    return send_from_directory(FONTS, name, max_age=24 * 60 * 60)
