"""Whose sheet a piece of work answers, and whether the one who sent it is that sheet's student."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from ...assignments.codes import likely_code
from ...engine.errors import InputError
from ..people import Clues, Directory, Student, name_words
from ..record import Record
from ..record.sheets import Handout, IssuedSheet, issued_sheet, issued_sheets, sheets_of
from ..record.students import store_student, stored_student, students
from ..wording import named


@dataclass(frozen=True)
class Verdict:
    code: str  # the sheet that the work goes to
    doubt: str = ""  # why the teacher must settle it


class Owners:
    """An assignment's sheets and their students, for one round of marking."""

    def __init__(self, record: Record, handout: Handout) -> None:
        self.record, self.handout = record, handout
        self.sheets = {each.code: each for each in issued_sheets(record, handout.assignment)}
        self.notes: list[str] = []
        self._new_names: dict[tuple[str, ...], Student] = {}

    @cached_property
    def directory(self) -> Directory:
        return Directory(students(self.record, leavers=True))

    @cached_property
    def by_label(self) -> dict[str, IssuedSheet]:
        return {each.label.casefold(): each for each in self.sheets.values() if each.kind == "lettered"}

    @cached_property
    def by_student(self) -> dict[str | None, list[IssuedSheet]]:
        """The sheets that work with no code could be for."""
        found = defaultdict(list)
        for each in sheets_of(self.record, self.handout):
            found[each.student].append(each)
        return found

    def student_name(self, id: str) -> str:
        student = stored_student(self.record, id)
        return student.label if student else id

    def owner_name(self, issued: IssuedSheet) -> str:
        return self.student_name(issued.student) if issued.student else named(issued.written_name, issued.label)

    def likely(self, typed: str) -> IssuedSheet | None:
        return self.sheets.get(likely_code(typed, self.sheets) or "")

    def unknown(self, code: str) -> InputError:
        """Why a valid code is none of this assignment's."""
        if other := issued_sheet(self.record, code):
            return InputError(
                f"The sheet code {code} is for {other.handout}, not {self.handout.name}. "
                f"Give this to `handprop grade {other.handout}`."
            )
        return InputError(f"No sheet in this class has the code {code}. It may be from another class.")

    def judge(self, code: str, sender: str | None, written_name: str) -> Verdict:
        """Call it in a transaction: the first to put a name to a lettered copy becomes its student."""
        issued = self.sheets[code] = issued_sheet(self.record, code) or self.sheets[code]
        if issued.student is None and not issued.written_name:
            self._claim(issued, sender, written_name)
            return Verdict(code)
        if (
            issued.kind == "lettered"
            and sender is None
            and written_name
            and not _alike(written_name, issued.written_name)
        ):
            other = self.known_by(written_name)
            if other is None:
                return Verdict(
                    code, f"It has the name {written_name}, but {self.owner_name(issued)} sent this code too."
                )
            sender = other.id
        if sender in (None, issued.student):
            return Verdict(code)
        assert sender
        if borrowed := self.record.value(
            "SELECT code FROM sheets WHERE student = ? AND borrowed_from = ?", sender, code
        ):
            return Verdict(borrowed)
        if issued.student is None and _alike(written_name, issued.written_name):
            self._claim(issued, sender, written_name)
            return Verdict(code)
        whose = f"its sheet code, {code}, is that of {self.owner_name(issued)}"
        return Verdict(code, f"It came from {self.student_name(sender)}, but {whose}.")

    def known_by(self, name: str) -> Student | None:
        return self._new_names.get(_name_key(name)) or self.directory.find(Clues(id=name, name=name)).student

    def student_called(self, name: str) -> Student | None:
        """The student of this name. A class with no roster learns its students from the names on their work."""
        if student := self.known_by(name):
            return student
        if self.record.setting("has_roster") or not name_words(name) or self.directory.by_name(name):
            return None
        name = " ".join(name.split())
        student = self._new_names[_name_key(name)] = Student(id=name, name=name)
        store_student(self.record, student)
        return student

    def _claim(self, issued: IssuedSheet, sender: str | None, written_name: str) -> None:
        if sender is None and written_name:
            student = self.student_called(written_name)
            has_a_copy = "SELECT 1 FROM sheets WHERE student = ? AND handout = ? AND kind = 'lettered'"
            if student and not self.record.value(has_a_copy, student.id, issued.handout):
                sender = student.id
            else:
                why = "is on another copy too" if student else "is not clearly one student of this class"
                self.notes.append(
                    f"The name {written_name} {why}, so these marks are kept under {issued.label}. "
                    f"If it is a student you know: handprop assign {issued.code} STUDENT"
                )
        self.record.run(
            "UPDATE sheets SET student = ?, written_name = ? WHERE code = ?", sender, written_name, issued.code
        )


def _name_key(name: str) -> tuple[str, ...]:
    return tuple(sorted(name_words(name)))


def _alike(name: str, other: str) -> bool:
    """One name, perhaps shortened."""
    words, other_words = set(name_words(name)), set(name_words(other))
    return bool(words and other_words) and (words <= other_words or other_words <= words)
