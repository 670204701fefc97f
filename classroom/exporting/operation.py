"""`export`, for both front ends."""

from dataclasses import dataclass
from pathlib import Path

from ...assignments.catalog import Catalog
from ...engine.errors import InputError
from ...generator.exports.canvas import canvas_zip
from ...generator.exports.moodle import moodle_xml
from ...generator.files import write_file
from ..progress import Progress, unseen_progress
from ..record import Record
from ..record.decisions import dropped, is_released
from ..record.quizzes import add_quiz_versions
from ..record.sheets import find_handout, issued_sheets
from ..wording import counted
from .gradescope import gradescope_package
from .quizzes import QuizMaker
from .targets import MOST_VERSIONS, USUAL_VERSIONS, Target

_NO_FOLLOW_THROUGH = "Left out: follow-through marks. Moodle marks each box against the key alone."
_HOW = {
    "moodle": "In Moodle: Question bank, Import, Moodle XML format. Then add to a quiz one random question from each "
    "numbered category.",
    "canvas": "In Canvas: Settings, Import Course Content, QTI .zip file. The quiz arrives unpublished.",
}


@dataclass(frozen=True)
class Exported:
    path: Path  # for the teacher alone: it holds answers
    notes: list[str]  # what is in it, what is left out, and how to use it


def export(
    record: Record,
    name: str,
    target: Target,
    progress: Progress = unseen_progress,
    *,
    versions: int | None = None,
    show_results: bool | None = None,
) -> Exported:
    """Write the package under the class folder. Results are shown, by default, unless they are held back here."""
    if target == "gradescope":
        if versions is not None:
            raise InputError("Gradescope marks the sheets that you have issued, so it takes no number of versions.")
        handout = find_handout(record, name)
        shown = handout.is_practice or is_released(record, handout.assignment)
        content, notes = gradescope_package(record, handout, shown if show_results is None else show_results, progress)
        return _written(record, handout.name, "gradescope.zip", content, notes)

    count = USUAL_VERSIONS if versions is None else versions
    if not 1 <= count <= MOST_VERSIONS:
        raise InputError(f"Ask for 1 to {MOST_VERSIONS} versions, not {count}.")
    assignment = Catalog(record.folder).assignment(name)
    is_issued = bool(issued_sheets(record, assignment.name))
    if show_results is None:
        show_results = is_released(record, assignment.name) if is_issued else assignment.purpose != "assessment"
    maker = QuizMaker(record, assignment, count, one_blank=target == "canvas")
    quiz = maker.quiz(show_results, progress)
    add_quiz_versions(record, assignment.name, maker.used)
    progress("Writing the quiz", 0, 1)
    content = (canvas_zip if target == "canvas" else moodle_xml)(quiz, record.folder)
    written = sum(group.points for group in quiz.groups if group.kind == "written")
    by_hand = f", {written} of them for written answers that you mark there" if written else ""
    notes = [f"It is out of {counted(quiz.points, 'point')}{by_hand}."]
    notes.append("Its numbers are on no sheet of this assignment, and later sheets will keep clear of them too.")
    notes += [*maker.notes, "Left out: accommodations. Every student gets the usual problems."]
    if dropped(record, assignment.name):
        notes.append("Questions that you dropped from the sheets' marks are still in the quiz.")
    if target == "moodle":
        notes.append(_NO_FOLLOW_THROUGH)
    else:
        notes.append("Each step is a question of its own, with the earlier steps given, so one slip costs one point.")
    if not show_results and target == "moodle":
        notes.append("Moodle keeps review options in the quiz, not in this file: switch them off until it closes.")
    elif not show_results:
        notes.append("Students do not see which answers were right until you change the quiz's settings.")
    file_name = "canvas.zip" if target == "canvas" else "moodle.xml"
    return _written(record, assignment.name, file_name, content, [*notes, _HOW[target]])


def _written(record: Record, name: str, ending: str, content: bytes, notes: list[str]) -> Exported:
    path = record.folder / name / "exports" / f"{name}-{ending}"
    write_file(path, content)
    return Exported(path, list(dict.fromkeys(notes)))
