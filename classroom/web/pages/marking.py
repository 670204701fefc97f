"""What waits for the teacher: answers, marked one question at a time across the class, and held work."""

from dataclasses import dataclass

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ....engine.errors import InputError
from ... import judging
from ...record.decisions import dropped
from ...record.sheets import Handout, Slot, find_handout, load_sheet, sheets_of
from ...record.students import students
from ...record.submissions import Held, HeldState, held_work
from ...results import Result, result_for, sheet_results
from ...scans.pictures import answer_picture
from ...scans.review import has_scans, review
from ...settling import Ruling, find_held
from .. import tasks
from ..access import Pages
from ..forms import chosen, number
from ..jobs import Outcome
from ..site import record
from .jobs import finished, started

pages = Pages("marking", "teacher")

_RULINGS: tuple[Ruling, ...] = ("owner", "sender", "discard")


@dataclass(frozen=True)
class Pile:
    """The sheets on which one question waits for the teacher, or has been marked by them."""

    slot: Slot
    sheets: list[Result]

    @property
    def open(self) -> list[Result]:
        name = self.slot.name
        return [each for each in self.sheets if name not in each.hand_marks or name in each.replaced]

    def after(self, code: str) -> Result | None:
        """The next that is still open, going round to the start."""
        at = next((at for at, each in enumerate(self.sheets) if each.code == code), -1)
        still = {each.code for each in self.open} - {code}
        return next((each for each in (*self.sheets[at + 1 :], *self.sheets) if each.code in still), None)


def _piles(handout: Handout) -> dict[str, Pile]:
    every = sheet_results(record(), sheets_of(record(), handout))
    left_out = set() if handout.is_practice else dropped(record(), handout.assignment)
    piles = {slot.name: Pile(slot, []) for slot in judging.usual_questions([each.issued for each in every])}
    for result in every:
        on_paper = [slot for slot in result.not_counted if slot.kind == "written" and slot.points]
        names = {*(slot.name for slot in (*result.waiting, *on_paper)), *result.hand_marks} - left_out
        for name in () if result.excused else names:
            piles[name].sheets.append(result)
    return {name: pile for name, pile in piles.items() if pile.sheets}


@pages.get("/handouts/<handout>/to-mark")
def index(handout: str) -> ResponseReturnValue:
    found = find_handout(record(), handout)
    scan_tasks = review(record(), found.name).tasks if has_scans(record(), found.name) else 0
    # Readings from a scan are quicker to check in its own grid.
    piles = [pile for pile in _piles(found).values() if pile.slot.kind == "written" or not scan_tasks]
    sheets = {code: load_sheet(record(), code) for code in {pile.sheets[0].code for pile in piles}}
    return render_template(
        "web/teacher/to-mark.html",
        handout=found,
        piles=[(pile, sheets[pile.sheets[0].code].questions[pile.slot.name]) for pile in piles],
        held=_held(found, "waiting"),
        set_aside=_held(found, "set aside"),
        students={each.id: each for each in students(record(), leavers=True)},
        scan_tasks=scan_tasks,
    )


def _held(handout: Handout, state: HeldState) -> list[tuple[Held, Result]]:
    return [(each, result_for(record(), each.work.code)) for each in held_work(record(), handout.assignment, state)]


@pages.get("/sheets/<code>/questions/<question>")
def answer(code: str, question: str) -> ResponseReturnValue:
    """With `?pile=HANDOUT` it is one of a pile; without, the teacher has come from the sheet."""
    result = result_for(record(), code)
    asked = result.sheet.questions.get(question) or abort(404)
    handout = find_handout(record(), request.args.get("pile", result.issued.handout))
    pile = _piles(handout).get(question) if "pile" in request.args else None
    codes = [each.code for each in pile.sheets] if pile else []
    sources = [each.source for each in result.tries if question in each.answers]
    is_scanned = sources[-1] == "scan" if sources else any(each.source == "scan" for each in result.tries)
    return render_template(
        "web/teacher/answer.html",
        handout=handout,
        result=result,
        question=asked,
        pile=pile if code in codes else None,
        at=codes.index(code) if code in codes else 0,
        has_picture=is_scanned and answer_picture(record(), code, question) is not None,
    )


@pages.post("/sheets/<code>/questions/<question>")
def mark(code: str, question: str) -> ResponseReturnValue:
    result, comment = result_for(record(), code), request.form.get("comment", "").strip()
    asked = result.sheet.questions.get(question) or abort(404)
    if "clear" in request.form:
        judging.clear_mark(record(), code, question)
    elif request.form.get("points", "").strip() or not asked.rubric:
        judging.set_mark(record(), code, question, number("points", "The points", 0, asked.points), comment)
    elif not {"met", "none"} & request.form.keys():
        raise InputError("Nothing is ticked. Tick what the answer does, or press 0 to give it no points.")
    else:
        judging.set_rubric_mark(record(), code, question, request.form.getlist("met", type=int), comment)
    if "pile" not in request.args:
        said = "is back to its automatic mark" if "clear" in request.form else "is marked"
        return finished(url_for("sheets.show", code=code), Outcome(f"{asked.number} {said}."))
    handout = find_handout(record(), request.args["pile"])
    pile = _piles(handout).get(question)
    if following := pile and pile.after(code):
        return redirect(url_for(".answer", code=following.code, question=question, pile=handout.name))
    return finished(url_for(".index", handout=handout.name), Outcome(f"That was the last answer to {asked.number}."))


@pages.post("/held/<int:id>")
def settle(id: int) -> ResponseReturnValue:
    held, ruling = find_held(record(), id), chosen("ruling", _RULINGS)
    student = request.form.get("student") if ruling == "sender" else None
    return started("Settling", url_for(".index", handout=held.handout), tasks.settle, id, ruling, student or None)
