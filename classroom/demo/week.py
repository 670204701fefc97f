"""The demo's week, as the commands that a teacher would type."""

import secrets
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...engine.errors import InputError
from ...generator.files import write_file
from ...generator.pdf.pango import has_pango
from ..judging import waiting_for_teacher
from ..record import open_record
from ..record.sheets import load_sheet
from ..results import results
from . import work
from .cast import AMARA, BEN, CAST, CHLOE, DEV, GRACE, LUCA, canvas_export

_INBOX = "made-up"
_ABOUT = "Everything in this folder is made up, by `handprop demo`: the students, their work and their handwriting.\n"
_TO_OPEN = {
    "day2/print/period-2.pdf": "worksheets, different for each student",
    f"day1/notebooks/{AMARA.id}.ipynb": "one student's notebook",
    "day2/teacher/key.pdf": "the key to them all",
    "day2/teacher/guide.pdf": "how to teach the lesson",
    f"day2/feedback/students/{BEN.id}.pdf": "feedback that names the mistake",
    "day2/teacher/report.pdf": "what to reteach tomorrow",
    f"{_INBOX}/day3-scan.pdf": "the made-up scanned pile",
    "gradebook.xlsx": "every mark",
    "exports/canvas-filled.csv": "the marks, ready for Canvas",
}


@dataclass(frozen=True)
class Step:
    """A command to run. Each is made only once the one before it has run."""

    command: tuple[str | Path, ...]
    story: str = ""  # with none, the step only repeats the one before for other students
    shows_output: bool = False


def demo_steps(folder: Path, sandbox: str | None = None) -> Generator[Step, None, None]:
    about = folder / _INBOX / "README.txt"
    if not about.exists() and folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} already holds other files. Give the demo a new folder, such as demo-class.")
    write_file(about, _ABOUT.encode())
    return _Week(folder, ("--sandbox", sandbox) if sandbox else ()).steps()


def what_to_open(folder: Path) -> dict[Path, str]:
    return {folder / name: what for name, what in _TO_OPEN.items() if (folder / name).exists()}


@dataclass(frozen=True)
class _Week:
    folder: Path
    sandbox: tuple[str, ...]

    def steps(self) -> Generator[Step, None, None]:
        roster = self._hand_in("canvas.csv", canvas_export())
        yield Step(("init", "--roster", roster), f"A class of {len(CAST)} made-up students, from a Canvas export.")
        # Every demo draws the same sheets, but a class that goes on from here gets a real secret.
        self._set_secret("demo")
        try:
            yield from self._lessons(can_print=has_pango())
        finally:
            self._set_secret(secrets.token_hex(32))
        yield Step(("gradebook",), "The marks so far.", True)
        yield Step(("gradebook", "--into", roster), "The same marks, in the Canvas export.")

    def _lessons(self, can_print: bool) -> Iterator[Step]:
        yield Step(("generate", "day1", "day2", "assessment"), "Everyone gets their own numbers.")
        yield from self._notebooks()
        yield from self._paper()
        if can_print:
            yield from self._scans()
        yield from self._assessment()
        yield Step(("practice", "day2", "--below", "80"), "Practice, aimed at each student's own mistakes.")
        yield Step(("retake", "day2", DEV.name, "--count", "best"), "A retake, with new numbers.")
        if can_print:
            yield Step(("feedback", "day1"), "Feedback for each student.")
            yield Step(("feedback", "day2"))
            yield Step(("feedback", "assessment"))
        yield Step(("report", "day1"))
        yield Step(("report", "day2"), "What to teach tomorrow.", True)

    def _notebooks(self) -> Iterator[Step]:
        issued = {each: (self.folder / "day1" / "notebooks" / f"{each.id}.ipynb").read_bytes() for each in CAST}
        download = self._hand_in("day1-submissions.zip", work.notebook_download(self._sheets("day1"), issued))
        yield Step(("grade", "day1", download, *self.sandbox), "Day 1 comes back as notebooks, some broken.", True)
        yield from self._mark_writing("day1")
        yield Step(("excuse", "day1", LUCA.name, "--comment", "Away at a match"), "Luca was away.")

    def _paper(self) -> Iterator[Step]:
        sheets = self._sheets("day2")
        form = self._hand_in("day2-form.csv", work.form_export(sheets))
        yield Step(("grade", "day2", form), "Day 2 is worked on paper, and typed into a form.")
        yield from self._mark_writing("day2")
        with open_record(self.folder) as record:
            marks = next(each.marks for each in results(record, "day2") if each.id == CHLOE.id)
        slip = next((name for name, mark in marks.items() if mark.status == "wrong"), None)
        if slip:
            question = sheets[CHLOE].questions[slip]
            yield Step(
                ("mark", "day2", CHLOE.name, question.number, str(question.points), "--comment", "Right on paper."),
                "The teacher has the last word on any mark.",
            )
        *_, last = (each for each in sheets[CHLOE].questions.values() if each.kind == "written")
        yield Step(("drop", "day2", last.number, "--comment", "The bell went"), "A question is dropped for everyone.")

    def _scans(self) -> Iterator[Step]:
        from ..scans.made_up import made_up_pile

        yield Step(("generate", "day3", "--scan"), "Day 3 is printed for scanning.")
        codes = [sheet.code for pupil, sheet in self._sheets("day3").items() if pupil in (AMARA, BEN, GRACE)]
        with open_record(self.folder) as record:
            pile = self._hand_in("day3-scan.pdf", made_up_pile(record, codes, mishaps=True))
        yield Step(("grade", "day3", pile), "Three sheets in made-up handwriting come back from the copier.")
        yield Step(("scans", "day3"), "What the reader is not sure of waits for the teacher.")

    def _assessment(self) -> Iterator[Step]:
        sheets = {pupil: sheet for pupil, sheet in self._sheets("assessment").items() if pupil.period == 2}
        table = self._hand_in("assessment-answers.csv", work.typed_table(sheets))
        yield Step(("grade", "assessment", table), "One period has sat the assessment.")
        yield Step(("release", "assessment"), "Its feedback is held back until the teacher says so.")

    def _mark_writing(self, handout: str) -> Iterator[Step]:
        """Grace's answers are left waiting, to try marking on."""
        with open_record(self.folder) as record:
            waiting = [
                (result, result.sheet.questions[slot.name], result.answers[slot.name].text)
                for result in waiting_for_teacher(record, handout)
                for slot in result.waiting
                if slot.kind == "written" and result.id != GRACE.id and slot.name in result.answers
            ]
        for at, (result, question, text) in enumerate(waiting):
            met = ",".join(str(line + 1) for line in range(len(question.rubric)))
            judged = ("none", "--comment", "Say how, with an example.") if text == work.VAGUE_ANSWER else (met,)
            story = "Written answers are marked by a person, against a rubric." * (not at and handout == "day1")
            yield Step(("mark", handout, result.name, question.number, "--rubric", *judged), story)

    def _sheets(self, handout: str) -> work.Sheets:
        with open_record(self.folder) as record:
            codes = {each.id: each.code for each in results(record, handout)}
            return {pupil: load_sheet(record, codes[pupil.id]) for pupil in CAST}

    def _hand_in(self, name: str, content: bytes) -> Path:
        path = self.folder / _INBOX / name
        write_file(path, content)
        return path

    def _set_secret(self, secret: str) -> None:
        with open_record(self.folder) as record:
            record.set_setting("secret", secret)
