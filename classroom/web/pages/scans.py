"""After a scan: the grid in which readings are confirmed, and the screen on which pages are placed."""

from typing import Annotated

from flask import Response, abort, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field, TypeAdapter, ValidationError

from ....assignments.scan_layout import PageLabel
from ....grader.scan.readings import UNREADABLE
from ...record.sheets import find_handout, issued_sheet, sheets_of
from ...results import result_for, sheet_results
from ...scans import deciding, pictures
from ...scans import review as reviewing
from ...scans.readings import scanned_pages
from ...scans.review import GROUPS, WAITING, Group, Review
from ...wording import counted, named
from ..access import Pages
from ..site import record

pages = Pages("scans", "teacher")

_MOST_CARDS = 60  # the page shows as many of them as fit in its window
_MOST_PAGES = 20
_ID = f"int(max={deciding.LARGEST_ID})"
_TYPED = TypeAdapter(dict[Annotated[int, Field(ge=0, le=deciding.LARGEST_ID)], Annotated[str, Field(max_length=100)]])


@pages.get("/scans/<handout>")
def review(handout: str) -> ResponseReturnValue:
    found = reviewing.review(record(), handout)
    if found.tasks:
        return redirect(_next_task(found, after=None))
    return _screen("done", found)


@pages.get(f"/scans/<handout>/<any({', '.join(GROUPS)}):group>")
def grid(handout: str, group: Group) -> ResponseReturnValue:
    found = reviewing.review(record(), handout)
    start = _start() if _start() < len(found.cards[group]) else 0
    return _screen("grid", found, group=group, start=start, cards=found.cards[group][start : start + _MOST_CARDS])


@pages.post(f"/scans/<handout>/<any({', '.join(GROUPS)}):group>")
def confirm(handout: str, group: Group) -> ResponseReturnValue:
    """Takes what is in each card's box, by reading, and says which screen comes next."""
    handout = find_handout(record(), handout).name
    try:
        shown = _TYPED.validate_json(request.get_data())
    except ValidationError:
        abort(400)
    typed = {id: text for id, text in shown.items() if UNREADABLE not in text}
    try:
        _tell(deciding.confirm(record(), typed))
    except deciding.Unreadable as error:
        return jsonify(refused=error.reasons)
    found = reviewing.review(record(), handout)
    start = _start() + sum(card.id in shown for card in found.cards[group])
    if start < len(found.cards[group]):
        return jsonify(next=url_for(".grid", handout=handout, group=group, start=start or None))
    return jsonify(next=_next_task(found, after=group))


@pages.get("/scans/<handout>/pages")
def placing(handout: str) -> ResponseReturnValue:
    found = reviewing.review(record(), handout)
    absent = reviewing.not_handed_in(record(), found.handout)
    return _screen("placing", found, owners=_owners(found.handout), absent=absent, most=_MOST_PAGES)


@pages.post(f"/scans/<handout>/pages/<{_ID}:scan_page>")
def place(handout: str, scan_page: int) -> ResponseReturnValue:
    if "discard" in request.form:
        _tell(deciding.discard_page(record(), scan_page), "The page is set aside.")
    else:
        label = _label() if "code" in request.form else None
        _tell(deciding.place_page(record(), scan_page, label), "The page is placed and read.")
    return redirect(url_for(".placing", handout=handout))


@pages.post("/scans/<handout>/absent")
def absent(handout: str) -> ResponseReturnValue:
    label, undo = _label(), "undo" in request.form
    done = f"Page {label.page} of {label.code} {'waits for a scan' if undo else 'counts as blank'}."
    _tell(deciding.set_not_handed_in(record(), label, undo=undo), done)
    return redirect(url_for(".placing", handout=handout))


@pages.get("/scanned/sheets/<code>")
def sheet(code: str) -> ResponseReturnValue:
    issued = issued_sheet(record(), code) or abort(404)
    found, result = reviewing.review(record(), issued.handout), result_for(record(), code)
    scanned = scanned_pages(record(), code)
    return _screen("sheet", found, owners=_owners(issued.handout), result=result, scanned=scanned)


@pages.get("/scanned/sheets/<code>/<question>.jpg")
def answer(code: str, question: str) -> Response:
    return _jpeg(pictures.answer_picture(record(), code, question) or abort(404))


@pages.get(f"/scanned/readings/<{_ID}:reading>.jpg")
def reading_picture(reading: int) -> Response:
    return _jpeg(pictures.reading_picture(record(), reading))


@pages.get(f"/scanned/pages/<{_ID}:scan_page>.jpg")
def page_picture(scan_page: int) -> Response:
    return _jpeg(pictures.page_picture(record(), scan_page))


def _screen(name: str, found: Review, group: Group | None = None, **context: object) -> str:
    handout = find_handout(record(), found.handout)
    shared = {"handout": handout, "review": found, "groups": GROUPS, "waiting": WAITING, "group": group}
    return render_template(f"web/scans/{name}.html", **shared, **context)


def _next_task(found: Review, after: Group | None) -> str:
    """Pages come first, as placing one brings more to confirm. What was left for later comes round again last."""
    if after is None and found.lost:
        return url_for(".placing", handout=found.handout)
    later = WAITING[WAITING.index(after) + 1 :] if after in WAITING else WAITING
    if group := next((each for each in later if found.cards[each]), None):
        return url_for(".grid", handout=found.handout, group=group)
    return url_for(".placing" if found.lost or found.missing else ".review", handout=found.handout)


def _start() -> int:
    return max(request.args.get("start", 0, int), 0)


def _label() -> PageLabel:
    return PageLabel(request.form["code"], request.form.get("page", 0, int))


def _owners(handout: str) -> dict[str, str]:
    """Whose each sheet is, by code, in order of name."""
    results = sheet_results(record(), sheets_of(record(), find_handout(record(), handout)))
    owners = {each.code: named(each.name, each.id) for each in results if not each.issued.borrowed_from}
    return dict(sorted(owners.items(), key=lambda owner: owner[1].casefold()))


def _tell(notes: list[str], done: str = "") -> None:
    if done:
        flash(done, "good")
    # Flashed messages travel in a cookie, which is small.
    for note in notes[:3]:
        flash(note, "warn")
    if notes[3:]:
        flash(f"The history has {counted(len(notes) - 3, 'more note')} like these.", "warn")


def _jpeg(content: bytes) -> Response:
    return Response(content, mimetype="image/jpeg")
