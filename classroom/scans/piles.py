"""One run's scanned files."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from ...assignments.scan_layout import SheetLayout
from ...engine.errors import InputError
from ..people import Directory
from ..progress import Progress
from ..receiving import Problem
from ..record import Record
from ..record.locks import turn_at
from ..record.sheets import Handout, IssuedSheet, sheets_of
from ..record.students import students
from ..school.downloads import Submission
from ..wording import counted
from .layouts import layouts_of
from .readings import mark_changed
from .review import review

_POOR = {
    "black-and-white": "in black and white, which loses faint minus signs and points",
    "coarse": "too coarsely to read well",
}


@dataclass
class Pile:
    record: Record
    handout: Handout
    progress: Progress
    again: bool = False
    read: int = 0
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _qualities: Counter[str] = field(default_factory=Counter)

    @cached_property
    def _sheets(self) -> list[IssuedSheet]:
        return sheets_of(self.record, self.handout)

    @cached_property
    def _layouts(self) -> dict[str, list[SheetLayout]]:
        return layouts_of(self.record, (each.code for each in self._sheets))

    @cached_property
    def _directory(self) -> Directory:
        return Directory(students(self.record, leavers=True))

    def add(self, scan: Submission) -> None:
        record, file = self.record, (self.handout.name, hashlib.sha256(scan.content).hexdigest())
        if not self.again and record.value("SELECT 1 FROM scan_files WHERE handout = ? AND digest = ?", *file):
            self.unchanged += 1
            return
        from .pages import FileReader  # slow to import, and only a new scan needs it

        try:
            reader = FileReader(record, self.handout.name, scan, self._layouts_for(scan), self.again)
            with turn_at("reading", record.folder):
                reader.read(self.progress)
        except InputError as error:
            self.problems.append(Problem(scan.name, str(error)))
            return
        self.read += 1
        self.problems += reader.problems
        self._qualities += reader.qualities
        if not reader.problems:
            record.run("INSERT OR IGNORE INTO scan_files VALUES (?, ?)", *file)

    def _layouts_for(self, scan: Submission) -> dict[str, list[SheetLayout]]:
        """A file that one student sent may answer only their own sheets."""
        if not self._layouts:
            raise InputError(
                f"It is a PDF or a picture, but the sheets of {self.handout.name} were not printed for scanning "
                "(`handprop generate --scan`). Type its answers into an answer table, or ask for the notebook."
            )
        if not scan.owner_is_sure:
            return self._layouts
        sender = self._directory.find(scan.owner).student
        own = {each.code for each in self._sheets if each.student in (None, sender.id if sender else None)}
        return {code: layouts for code, layouts in self._layouts.items() if code in own}

    def finish(self) -> None:
        """Mark what was read, and say what waits for the teacher."""
        if not self.record.value("SELECT 1 FROM scan_pages LIMIT 1"):
            return
        with turn_at("reading", self.record.folder):
            self.notes += mark_changed(self.record, self.progress)
        self.notes += [
            f"{counted(count, 'page was', 'pages were')} scanned {_POOR[quality]}, so more answers wait for you. "
            "Set the copier to greyscale at 200 or 300 dpi."
            for quality, count in self._qualities.items()
            if quality in _POOR
        ]
        found = review(self.record, self.handout.name)
        self.problems += found.problems
        if found.waiting:
            self.notes.append(f"{found.summary} Use the app (`handprop serve`), or `handprop scans {found.handout}`.")
