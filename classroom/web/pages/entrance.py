"""Signing in and out."""

from flask import abort, redirect, render_template, request, send_from_directory, session, url_for
from flask.typing import ResponseReturnValue

from ....templates import FONTS
from ...record import has_record
from ...record.access_codes import holder_of
from ..access import Pages, sign_in_student, sign_in_teacher
from ..site import record, site

pages = Pages("entrance", "anyone")


@pages.get("/")
def home() -> ResponseReturnValue:
    return render_template("web/sign-in.html", refusal="")


@pages.get("/teacher")
def teacher() -> ResponseReturnValue:
    if not sign_in_teacher(request.args.get("secret", "")):
        abort(401, "This link is from an earlier start. Use the one that handprop printed last.")
    return redirect(url_for(".home"))


@pages.post("/")
def student() -> ResponseReturnValue:
    id = holder_of(record(), request.form["code"]) if site().shared and has_record(site().folder) else None
    if id is None:
        return render_template("web/sign-in.html", refusal="That is nobody's access code."), 401
    sign_in_student(id)
    return redirect(url_for(".home"))


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".home"))


@pages.get("/fonts/<name>")
def font(name: str) -> ResponseReturnValue:
    return send_from_directory(FONTS, name, max_age=24 * 60 * 60)
