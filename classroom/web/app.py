"""Putting the app together."""

import secrets
from importlib import import_module

from flask import Flask
from flask_wtf.csrf import CSRFProtect
from jinja2 import StrictUndefined

from ... import templates
from ..record import has_record, open_record
from ..school.limits import MEGABYTE
from ..wording import counted
from .access import guard, is_teacher, signed_in_student
from .errors import handle_errors
from .safety import add_headers, check_host
from .site import Site, close_record

# Each module has `pages`, its blueprint.
_MODULES = [
    ".pages.entrance",
    ".explorer",
]


def create_app(site: Site) -> Flask:
    app = Flask(__name__, template_folder=templates.FOLDER, static_folder=templates.FOLDER / "web" / "static")
    app.extensions["handprop"] = site
    app.config.update(
        SECRET_KEY=_cookie_key(site),
        SESSION_COOKIE_NAME=f"handprop-{site.port}",  # cookies ignore ports, and a teacher may serve two classes
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MEGABYTE,
    )
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(templates.environment().filters, counted=counted)
    app.jinja_env.globals.update(site=site, is_teacher=is_teacher, signed_in_student=signed_in_student)
    app.before_request(check_host)
    app.before_request(guard)
    CSRFProtect(app)
    app.after_request(add_headers)
    app.teardown_request(close_record)
    handle_errors(app)
    for module in _MODULES:
        app.register_blueprint(import_module(module, __package__).pages)
    return app


def _cookie_key(site: Site) -> str:
    """Kept with the class, so that students stay signed in when the app is started again."""
    if not has_record(site.folder):
        return secrets.token_hex(32)
    with open_record(site.folder) as record, record.transaction():
        if record.setting("cookie_key") is None:
            record.set_setting("cookie_key", secrets.token_hex(32))
        return str(record.setting("cookie_key"))
