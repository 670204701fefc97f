"""The explorer's pages. What a student may see and change is decided afresh for every request."""

from dataclasses import dataclass

from flask import abort, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer
from pydantic import BaseModel, Field, ValidationError

from ....assignments.catalog import Catalog
from ....assignments.loading import LoadedPredictor
from ....engine.errors import InputError
from ...record import has_record
from ...record.openings import explorer_is_off
from ..access import Pages, is_teacher
from ..site import record, site
from .actions import ACTIONS, Turn
from .exhibit import Exhibit
from .fairness import SheetIndex, Work
from .numbers import shown
from .screen import screen_of
from .shelves import shelves_of, title_of
from .state import State
from .swift import unit_of

pages = Pages("explorer", "signed-in", url_prefix="/explore")
pages.record_once(lambda setup: setup.app.extensions.update(explorer=SheetIndex()))


class Press(BaseModel):
    action: str = "look"
    name: str = Field("", max_length=200)
    text: str = ""
    state: str = ""  # as the last reply gave it; empty at the start
    narrow: bool = False
    weights: bool = False  # the table of weights is open


@dataclass(frozen=True)
class Visit:
    """A predictor as this user may see it now."""

    predictor: LoadedPredictor
    exhibits: tuple[Exhibit, ...]
    exhibit: Exhibit
    is_textbook: bool
    textbook_is_issued: bool
    lock: str  # why its numbers cannot be changed


@pages.before_request
def _off_during_an_assessment() -> None:
    if not is_teacher() and explorer_is_off(record()):
        abort(403, "The explorer is off during the assessment. It comes back when your teacher says so.")


@pages.get("/")
def index() -> ResponseReturnValue:
    return render_template("web/explorer/index.html", shelves=shelves_of(Catalog(site().folder)))


@pages.get("/<name>")
def network(name: str) -> ResponseReturnValue:
    visit = _visit(name)
    return render_template(
        "web/explorer/network.html", visit=visit, exhibit=visit.exhibit, title=title_of(visit.predictor),
        unit=unit_of(visit.exhibit), shown=shown,
    )  # fmt: skip


@pages.post("/<name>")
def press(name: str) -> ResponseReturnValue:
    visit = _visit(name)
    try:
        pressed = Press.model_validate_json(request.get_data())
        act = ACTIONS[pressed.action]
    except (ValidationError, KeyError):
        abort(400)
    signer = URLSafeSerializer(str(current_app.secret_key), salt="explorer")
    try:
        state = State.model_validate_json(signer.loads(pressed.state)) if pressed.state else State.start(visit.exhibit)
    except BadData:
        abort(409, "This page is out of date. Reload it.")
    if state.stamp != visit.exhibit.stamp or (state.has_typed and visit.lock):
        abort(409, f"{visit.lock or 'This network has changed.'} Reload the page to start again.")
    turn = Turn(visit.exhibit, state, visit.lock)
    act(turn, pressed.name, pressed.text)
    screen = screen_of(turn, pressed.narrow, pressed.weights)
    return jsonify(screen | {"state": signer.dumps(turn.state.model_dump_json())})


def _visit(name: str) -> Visit:
    predictor = _predictor(name)
    work = Work.of(record(), current_app.extensions["explorer"]) if has_record(site().folder) else Work()
    is_issued = work.has_textbook(predictor)
    is_textbook = "spare" not in request.args if is_teacher() else not is_issued
    exhibits = work.exhibits(predictor, is_textbook)
    if not exhibits:
        abort(403, "Every version of this predictor is on a sheet that is still open. Come back when it has closed.")
    part = request.args.get("part", 0, int)
    exhibit = exhibits[part] if 0 <= part < len(exhibits) else abort(404)
    handout = None if is_teacher() else work.locked_by(predictor.name, exhibit.shape)
    lock = f"These numbers cannot be changed while “{handout.title}” is open." if handout else ""
    return Visit(predictor, exhibits, exhibit, is_textbook, is_issued, lock)


def _predictor(name: str) -> LoadedPredictor:
    try:
        catalog = Catalog(site().folder)
        return catalog.predictor(name) if name in catalog.predictor_names else abort(404)
    except InputError:
        if is_teacher():
            raise
        # The message may quote the teacher's file.
        abort(404, "This predictor's file needs mending. Tell your teacher.")
