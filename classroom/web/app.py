"""Putting the app together."""

from importlib import import_module

from flask import Flask
from flask_wtf.csrf import CSRFProtect

from ... import templates
from ..school.limits import MEGABYTE
from .access import cookie_key, guard
from .errors import handle_errors, redirect_for_script
from .safety import add_headers, check_host
from .site import Site, close_record
from .templating import equip
from .turns import end_turn, take_turn
from .uploads import limit_size

# Each module has `pages`, its blueprint.
_MODULES = [
    ".pages.entrance",
    ".pages.assignments",
    ".pages.handouts",
    ".pages.sheets",
    ".pages.paper",
    ".pages.marking",
    ".pages.scans",
    ".pages.online",
    ".pages.share",
    ".pages.students",
    ".pages.gradebook",
    ".pages.jobs",
    ".pages.work",
    ".explorer",
]


def create_app(site: Site) -> Flask:
    app = Flask(__name__, template_folder=templates.FOLDER, static_folder=templates.FOLDER / "web" / "static")
    app.extensions["handprop"] = site
    app.config.update(
        SECRET_KEY=cookie_key(site),
        SESSION_COOKIE_NAME=f"handprop-{site.port}",  # cookies ignore ports, and a teacher may serve two classes
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=MEGABYTE,
    )
    equip(app, site)
    app.before_request(check_host)
    app.before_request(guard)
    app.before_request(limit_size)
    app.before_request(take_turn)
    CSRFProtect(app)
    app.after_request(add_headers)
    app.after_request(redirect_for_script)
    app.teardown_request(close_record)
    app.teardown_request(end_turn)
    handle_errors(app)
    for module in _MODULES:
        app.register_blueprint(import_module(module, __package__).pages)
    return app
