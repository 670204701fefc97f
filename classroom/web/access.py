"""Who may reach what. Every route belongs to `Pages`, which names its audience; any other is refused."""

import hmac
import secrets
from typing import Literal

from flask import Blueprint, abort, current_app, g, request, session

from ..people import Student
from ..record import has_record, open_record
from ..record.access_codes import access_code
from ..record.sheets import IssuedSheet, issued_sheet
from ..record.students import stored_student
from .site import Site, record, site

Audience = Literal["teacher", "student", "signed-in", "anyone"]


class Pages(Blueprint):
    def __init__(self, name: str, audience: Audience, url_prefix: str | None = None) -> None:
        super().__init__(name, __name__, url_prefix=url_prefix)
        self.audience = audience


def guard() -> None:
    if request.endpoint in (None, "static"):
        return
    pages = current_app.blueprints.get(request.blueprint or "")
    audience = pages.audience if isinstance(pages, Pages) else None
    if audience == "anyone" or (is_teacher() and audience in ("teacher", "signed-in")):
        return
    if signed_in_student() and audience in ("student", "signed-in"):
        return
    abort(403 if is_teacher() or signed_in_student() else 401)


def is_teacher() -> bool:
    return _holds("teacher", site().teacher_secret)


def signed_in_student() -> Student | None:
    """A student is signed out by leaving the class, by getting a new code, and while the app is not shared."""
    if "student" not in g:
        id = session.get("id")
        code = access_code(record(), id) if id and site().shared and has_record(site().folder) else None
        g.student = stored_student(record(), session["id"]) if code and _holds("student", code) else None
    student: Student | None = g.student
    return student


def me() -> Student:
    """The student, on a page that only students reach."""
    return signed_in_student() or abort(401)


def own_sheet(code: str) -> IssuedSheet:
    """Another student's sheet is answered just like one that does not exist."""
    sheet = issued_sheet(record(), code)
    return sheet if sheet and sheet.student == me().id else abort(404)


def sign_in_teacher(secret: str) -> bool:
    if not secrets.compare_digest(secret.encode(), site().teacher_secret.encode()):
        return False
    if not is_teacher():
        session.clear()
        session["teacher"] = _proof(secret)
    return True


def cookie_key(of: Site) -> str:
    """Kept with the class once a student has signed in, so that they stay signed in when the app starts again."""
    fresh = secrets.token_hex(32)
    if not has_record(of.folder):
        return fresh
    with open_record(of.folder, every_page=False) as opened:
        return str(opened.setting("cookie_key", fresh))


def sign_in_student(id: str) -> None:
    if record().setting("cookie_key") is None:
        record().set_setting("cookie_key", current_app.secret_key)
    session.clear()
    session.update(id=id, student=_proof(access_code(record(), id) or ""))


def _holds(role: str, secret: str) -> bool:
    return secrets.compare_digest(session.get(role, ""), _proof(secret))


def _proof(secret: str) -> str:
    """A cookie is signed but can be read, so it holds this in place of the secret."""
    return hmac.new(str(current_app.secret_key).encode(), secret.encode(), "sha256").hexdigest()
