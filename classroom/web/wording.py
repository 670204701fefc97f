"""Messages and times as the app shows them."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from pathlib import PurePath

from ...templates import period_name
from ..report.tally import label_of

STATUS_WORDS = {
    "right": "Right",
    "follow-through": "Follows through",
    "wrong": "Wrong",
    "blank": "Blank",
    "needs-teacher": "To mark",
}
# Where the app does what each command does.
_PLACES = {
    "assign": "the Paper tab",
    "drop": "the Marks tab",
    "feedback": "the Marks tab",
    "generate": "the Assignments page",
    "grade": "the Marks tab",
    "gradebook": "the “Out of” box",
    "init": "the Students page",
    "mark": "the To mark tab",
    "marks": "the Marks tab",
    "practice": "the Marks tab",
    "release": "the Online tab",
    "retake": "the Marks tab",
    "scans": "the Scans tab",
    "settle": "the To mark tab",
    "students": "the Students page",
}
_OPTIONS = {
    "Name them with --student": "Choose the student first",
    "in all with --copies": "in all, under Preview and choices",
    ", or use --versions N": ", or choose lettered versions in the preview",
    ", or name its folder with --class": "",
}
_COMMANDS = "|".join(_PLACES)
_COMMAND = re.compile(rf"`handprop ({_COMMANDS})\b[^`]*`|(?:(?<=: )|(?<=\())handprop ({_COMMANDS})\b[^)\n]*")
_FILE_TITLES = {
    "students": "A file for each student, as a zip",
    "key.pdf": "Answer key",
    "key.json": "Answer key, as JSON",
    "guide.pdf": "Teacher’s guide",
    "answers.xlsx": "Blank answer table, XLSX",
    "answers.csv": "Blank answer table, CSV",
}


def in_app(message: str) -> str:
    """A message that names a command, with the app's page in its place."""
    for typed, pressed in _OPTIONS.items():
        message = message.replace(typed, pressed)
    message = re.sub(rf"\bRun (?=`handprop ({_COMMANDS})\b)", "Use ", message)
    return _COMMAND.sub(lambda found: _PLACES[found[1] or found[2]], message)


def to_student(message: str) -> str:
    """A message about a student's file, said to the student."""
    return re.sub(r"Ask the student to (\w)", lambda found: found[1].upper(), message)


def mistake_labels(mistakes: Sequence[str]) -> str:
    return label_of(tuple(mistakes[:2])) if mistakes else ""


def moment(stamp: str) -> str:
    when = datetime.fromisoformat(stamp)
    return f"{when:%H:%M}" if when.date() == date.today() else f"{when:%b} {when.day}, {when:%H:%M}"


def file_title(path: PurePath) -> str:
    if path.suffix == ".pdf" and (parts := re.fullmatch(r"(?:(\w+)-)?period-(.+)", path.stem)):
        period = period_name(
            parts[2].replace("-", " ").upper() if len(parts[2]) < 4 else parts[2].replace("-", " ").title()
        )
        return f"{parts[1].capitalize()}, {period}" if parts[1] else period
    return _FILE_TITLES.get(path.name) or (
        path.stem[:1].upper() + path.stem[1:] if path.suffix == ".pdf" else path.name
    )
