"""What a refused or failed request says: what happened, and what to do next."""

from flask import Flask, Response, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, default_exceptions

from ...engine.errors import InputError
from .wording import in_app

_EXPLAINED = {
    400: ("That did not arrive whole", "Go back, reload the page and try again."),
    401: ("Sign in first", "Students: sign in with your access code. Teacher: use the link that handprop printed."),
    403: ("This page is not for you", "You are signed in as someone who cannot open it."),
    404: ("There is no such page", "The link may be old. Start again from the home page."),
    405: ("That page cannot be opened by itself", "Start again from the home page."),
    413: ("That is too large", "Go back and send less at once."),
    500: ("Something went wrong in handprop", "What was saved before is safe. Try again, or tell your teacher."),
}


def handle_errors(app: Flask) -> None:
    app.register_error_handler(InputError, _refused)
    app.register_error_handler(CSRFError, _stale)
    app.register_error_handler(HTTPException, _failed)
    app.register_error_handler(OSError, _file_fault)


def _refused(error: InputError) -> ResponseReturnValue:
    return _answer(422, "That did not work", in_app(str(error)))


def _file_fault(error: OSError) -> ResponseReturnValue:
    return _answer(500, "A file could not be used", f"{error.strerror}. The teacher can mend that. Then try again.")


def _stale(error: CSRFError) -> ResponseReturnValue:
    return _answer(400, "This page is out of date", "Reload the page, and try again.")


def _failed(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    heading, advice = _EXPLAINED.get(status, (error.name, ""))
    is_ours = status in default_exceptions and error.description != default_exceptions[status].description
    return _answer(status, heading, str(error.description) if is_ours or not advice else advice)


def _answer(status: int, heading: str, advice: str) -> ResponseReturnValue:
    if _is_from_script():
        return jsonify(error=advice), status
    return render_template("web/error.html", status=status, heading=heading, advice=advice), status


def redirect_for_script(response: Response) -> Response:
    """A form that a script sends stays on the screen if it is refused. If not, the script is told where to go."""
    if response.status_code == 302 and _is_from_script():
        return jsonify(next=response.location)
    return response


def _is_from_script() -> bool:
    return request.accept_mimetypes.best == "application/json"
