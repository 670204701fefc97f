"""A student's own work: their sheets, handing in, receipts and feedback."""

from dataclasses import dataclass
from io import BytesIO

from flask import abort, jsonify, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from ....assignments.sheet import Question
from ....engine.errors import InputError
from ....engine.mistakes import mistakes_sentence
from ....generator.copies import Copy
from ....generator.files import file_stem
from ....generator.notebooks import notebook as notebook_of
from ....grader.diagnosis import likeliest_mistakes
from ....grader.notebook import MOST_NOTEBOOK_BYTES
from ...feedback import feedback_for, feedback_html
from ...record.openings import FeedbackRule, openings
from ...record.receipts import Receipt, add_receipt, receipts_for
from ...record.sheets import Handout, IssuedSheet, issued_sheets, load_sheet
from ...results import Result, result_for, sheet_results
from ..access import Pages, me, own_sheet
from ..forms import typed_answers
from ..hand_ins import check_notebook
from ..opening import feedback_now
from ..sheet_view import problem_views
from ..site import record, site
from ..typing_in import answers_in, current_draft, save_typing, typed_work, unsent_draft
from ..uploads import takes_uploads, uploaded_file
from ..wording import to_student

pages = Pages("work", "student", "/work")


@dataclass(frozen=True)
class Piece:
    """One sheet, as its student may know it."""

    result: Result
    is_open: bool
    feedback: FeedbackRule
    receipts: list[Receipt]
    unsent: bool

    @property
    def is_being_marked(self) -> bool:
        return any(not each.is_marked for each in self.receipts)

    @property
    def shows_marks(self) -> bool:
        return self.feedback != "withheld" and self.result.handed_in and not self.result.excused


def _piece(result: Result, is_open: bool) -> Piece:
    issued = result.issued
    feedback = feedback_now(record(), Handout(issued.handout, issued.assignment, issued.title, issued.purpose))
    return Piece(
        result, is_open, feedback, receipts_for(record(), result.code), bool(unsent_draft(record(), result.code))
    )


def _is_open(issued: IssuedSheet) -> bool:
    """A handout that the teacher has never shown to students is not there for them."""
    return (openings(record()).get(issued.handout) or abort(404)).is_open


def _open_sheet(code: str) -> IssuedSheet:
    issued = own_sheet(code)
    if not _is_open(issued):
        abort(403, "Your teacher has closed this, so nothing more can be handed in. Ask them to open it again.")
    return issued


@pages.get("")
def index() -> ResponseReturnValue:
    with record().transaction(writing=False):
        shown = openings(record())
        sheets = [each for each in issued_sheets(record(), student=me().id) if each.handout in shown]
        pieces = [_piece(each, shown[each.issued.handout].is_open) for each in sheet_results(record(), sheets)]
    return render_template("web/student/index.html", pieces=pieces[::-1])


@pages.get("/<code>")
def show(code: str) -> ResponseReturnValue:
    with record().transaction(writing=False):
        is_open = _is_open(own_sheet(code))
        piece = _piece(result_for(record(), code), is_open)
    shown = piece.feedback if piece.shows_marks and not piece.is_being_marked else "withheld"
    return render_template(
        "web/student/piece.html",
        piece=piece,
        feedback=feedback_html(feedback_for(piece.result), site().folder) if shown == "released" else "",
        hints=_hints(piece.result) if shown == "at-once" else None,
    )


def _hints(result: Result) -> list[tuple[Question, str]]:
    """What to look at again, in words that give no answer away."""
    mistakes, hints = likeliest_mistakes(result.marks), []
    for name, question in result.sheet.questions.items():
        mark, by_hand = result.marks.get(name), result.hand_marks.get(name)
        if by_hand and by_hand.comment:
            hints.append((question, f"From your teacher: {by_hand.comment}"))
        elif mark and mark.status == "wrong" and not by_hand:
            sentences = mistakes_sentence(mistakes.get(name, ()))
            usual = "Work this one again, one step at a time." if question.step else "Read this one again."
            hints.append((question, sentences or (mark.note if question.kind == "code" else "") or usual))
    return hints


@pages.get("/<code>/progress")
def progress(code: str) -> ResponseReturnValue:
    return jsonify(finished=all(each.is_marked for each in receipts_for(record(), own_sheet(code).code)))


@pages.get("/<code>/sheet")
def sheet(code: str) -> ResponseReturnValue:
    if not _is_open(own_sheet(code)):
        return redirect(url_for(".show", code=code))
    site().typed_marker.expect_work()
    loaded = load_sheet(record(), code)
    return render_template(
        "web/student/sheet.html",
        sheet=loaded,
        views=problem_views(loaded),
        typed=current_draft(record(), code).typed,
        handed_in=result_for(record(), code).handed_in,
    )


def _typed(issued: IssuedSheet) -> dict[str, str]:
    """Everything typed so far, once what this request holds is saved."""
    changes = typed_answers([slot.name for slot in issued.questions if slot.kind != "code"])
    return save_typing(record(), issued.code, changes).typed


@pages.post("/<code>/draft")
def draft(code: str) -> ResponseReturnValue:
    _typed(_open_sheet(code))
    return jsonify(saved=True)


@pages.post("/<code>/sheet")
def hand_in_typed(code: str) -> ResponseReturnValue:
    typed = _typed(_open_sheet(code))
    if not answers_in(typed, load_sheet(record(), code)):
        raise InputError("Every answer is blank. Type at least one, and hand in again.")
    add_receipt(record(), code, typed_work(typed))
    site().typed_marker.wake()
    return redirect(url_for(".show", code=code))


@pages.get("/<code>/notebook")
def notebook(code: str) -> ResponseReturnValue:
    issued = _open_sheet(code)
    site().notebook_marker.expect_work()
    path = site().folder / issued.handout / "notebooks" / f"{file_stem(issued.label)}.ipynb"
    content = path.read_bytes() if path.is_file() else b""
    if code.encode() not in content:
        content = notebook_of(Copy(me().id, me().name, me().period, load_sheet(record(), code)), site().folder)
    name = f"{file_stem(f'{issued.handout} {me().name}')}.ipynb"
    return send_file(BytesIO(content), "application/x-ipynb+json", as_attachment=True, download_name=name)


@pages.post("/<code>/notebook")
@takes_uploads(MOST_NOTEBOOK_BYTES)
def hand_in_notebook(code: str) -> ResponseReturnValue:
    issued, upload = _open_sheet(code), uploaded_file()
    if upload is None:
        raise InputError("No file was chosen. Choose your notebook, whose name ends in .ipynb.")
    try:
        check_notebook(record(), issued, upload.content)
    except InputError as error:
        raise InputError(f"{upload.name} was not handed in. {to_student(str(error))}") from error
    add_receipt(record(), code, upload.content, upload.name)
    site().notebook_marker.wake()
    return redirect(url_for(".show", code=code))
