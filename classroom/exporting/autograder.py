"""Runs on Gradescope: marks one submission with `grade` itself, in a copy of the record that came in the zip.

What is printed goes to the teacher alone. What is returned is read by the student, so it never holds a key or a name.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...assignments.sheet import Question
from ...engine.mistakes import mistakes_sentence
from ...grader.diagnosis import likeliest_mistakes
from ...grader.marks import Mark
from ...grader.sandbox import Sandbox
from ..grading import grade, held_problems
from ..people import Clues, Directory
from ..record import RECORD_NAME, Record, open_record
from ..record.sheets import find_handout
from ..record.students import students
from ..results import Result, results
from ..school.downloads import Refused, Submission, find_submissions
from ..wording import listed, named

SETTINGS_NAME = "autograder.json"
Json = dict[str, Any]

_UNFINISHED = "Marking was stopped before it finished, perhaps for lack of memory. Send it again, or tell your teacher."
_HELD = "Its sheet code does not seem to be yours. Check `sheet_code` against your sheet, or ask your teacher."
_SAID = {"right": "Right.", "follow-through": "Right from your earlier answer.", "blank": "Blank."}


def run(root: Path) -> None:
    """`root` is Gradescope's /autograder."""
    written = root / "results" / "results.json"
    written.parent.mkdir(exist_ok=True)
    written.write_text(json.dumps(_not_marked(_UNFINISHED)), "utf-8")
    settings = json.loads((root / "source" / SETTINGS_NAME).read_bytes())
    with TemporaryDirectory() as folder:
        shutil.copyfile(root / "source" / RECORD_NAME, Path(folder, RECORD_NAME))
        with open_record(Path(folder)) as record:
            files = _files(root, _sender(record, root))
            outcome = _outcome(record, settings["handout"], files, settings["show_results"])
    written.write_text(json.dumps(outcome, indent=1), "utf-8")


def _sender(record: Record, root: Path) -> Clues:
    """Students often have another email in Gradescope than on the roster, and then their name must do."""
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes()).get("users", []) if metadata.exists() else []
    user = users[0] if len(users) == 1 else {}
    sender, directory = (
        Clues(name=user.get("name") or "", email=user.get("email") or ""),
        Directory(students(record, leavers=True)),
    )
    for clues in (sender, Clues(name=sender.name)):
        if directory.find(clues).student:
            return clues
    print("The sender is not clearly a student of this class: check that the sheet is theirs.")
    return sender


def _files(root: Path, sender: Clues) -> Iterator[Submission | Refused]:
    """Gradescope says who sent them; a student chooses the files' names."""
    for file in find_submissions([root / "submission"]):
        name = file.name.removeprefix(f"{root.as_posix()}/submission/")
        if isinstance(file, Refused):
            yield replace(file, name=name)
        elif file.kind == "notebook":
            yield Submission(name, file.kind, file.content, sender, owner_is_sure=bool(sender))
        else:
            yield Refused(name, "Only a notebook (.ipynb) is marked here.")


def _outcome(record: Record, handout: str, files: Iterator[Submission | Refused], show_results: bool) -> Json:
    with Sandbox(on_note=print) as sandbox:
        graded = grade(record, handout, files, sandbox)
    print(*graded.notes, *(f"{each.file}: {each.reason}" for each in graded.problems), sep="\n")
    found = [each for each in results(record, handout) if each.handed_in]
    held = held_problems(record, find_handout(record, handout).assignment)
    problems = [f"{each.file}: {_HELD if each in held else each.reason}" for each in graded.problems]
    if len(found) > 1:
        return _not_marked("These notebooks are for different students' sheets. Send only your own.")
    return _marked(found[0], problems, show_results) if found else _not_marked(*problems)


def _not_marked(*reasons: str) -> Json:
    """Gradescope insists on a score."""
    output = "\n".join(["NOT MARKED: this 0 is not a mark for your work.", *reasons])
    return {"score": 0, "output": output, "output_format": "text", "visibility": "visible"}


def _marked(result: Result, problems: list[str], show_results: bool) -> Json:
    visibility = "visible" if show_results else "after_published"
    mistakes = likeliest_mistakes(result.marks)
    tests = [
        _test(result.sheet.questions[name], mark.model_copy(update={"mistakes": mistakes.get(name, ())}), visibility)
        for name, mark in result.marks.items()
    ]
    blank = [slot.number for slot in result.questions if result.marks[slot.name].status == "blank"]
    waiting = [slot.number for slot in result.waiting]
    print(f"This is the sheet of {named(result.name, result.id)}.")
    print(f"Waiting for you: {listed(waiting, most=100)}." if waiting else "Nothing waits for you.")
    lines = [f"Your notebook for sheet {result.code} was read.", *problems]
    lines += [f"No answer was found for {listed(blank)}."] if blank else []
    if not show_results:
        lines.append("You will see your marks when your teacher publishes them.")
    elif waiting:
        lines.append(f"NOT FINAL: your teacher will mark {listed(waiting)}.")
    receipt = {"name": "Your notebook", "status": "passed", "output": "\n".join(lines), "visibility": "visible"}
    return {"score": result.score, "visibility": visibility, "stdout_visibility": "hidden", "tests": [receipt, *tests]}


def _test(question: Question, mark: Mark, visibility: str) -> Json:
    test: Json = {
        "name": f"{question.number} {question.prompt}",
        "visibility": visibility,
        "extra_data": {"question": question.name, "status": mark.status, "mistake": mark.mistake},
    }
    if mark.status == "needs-teacher":
        return test | {"output": f"Your teacher will mark this. {'' if question.kind == 'written' else mark.note}"}
    said = _SAID.get(mark.status) or mark.note or mistakes_sentence(mark.mistakes) or "Check this one again."
    status = "passed" if mark.earns else "failed"
    return test | {"score": mark.points, "max_score": question.points, "status": status, "output": said}


if __name__ == "__main__":
    run(Path(sys.argv[1]))
