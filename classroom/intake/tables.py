"""From a received answer table to tries, held work and problems."""

from collections import defaultdict
from collections.abc import Iterator

from ...assignments.codes import read_code
from ...assignments.sheet import Sheet
from ...engine.errors import InputError
from ..people import Student, name_words
from ..receiving import local_time
from ..record.sheets import IssuedSheet, issued_sheet, load_sheet
from ..record.submissions import Held, Received, content_of, ever_held
from ..record.tries import Source, Try, in_order, stored_tries
from ..school.answer_tables import AnswerRow, TableTry, read_answer_table
from ..scoring import unseen
from .outcome import Intake
from .ownership import Owners


def take_table(owners: Owners, file: Received, intake: Intake) -> None:
    content = content_of(owners.record, file.id)
    if content is None:
        return
    rows = _Rows(owners, file)
    try:
        table = read_answer_table(content, file.name, rows.layouts())
        _refuse_if_for_another(owners, table.rows)
        placed = table.place(rows.sheet_for)
    except InputError as error:
        intake.problems[file.id].append(str(error))
        return
    intake.problems[file.id] += dict.fromkeys([*table.problems, *placed.problems])
    by_code: dict[str, list[TableTry]] = defaultdict(list)
    for each in placed.tries:
        by_code[each.sheet.code.split()[0]].append(each)
    with owners.record.transaction():
        for code, given in by_code.items():
            rows.offer(owners.sheets[code], given, intake)


def _refuse_if_for_another(owners: Owners, rows: list[AnswerRow]) -> None:
    """Another assignment's table gets one message, not one for each of its rows and columns."""
    codes = [read_code(row.code) or "" for row in rows]
    if codes and all(code not in owners.sheets and issued_sheet(owners.record, code) for code in codes):
        raise owners.unknown(codes[0])


class _Rows:
    def __init__(self, owners: Owners, file: Received) -> None:
        self.owners, self.file, self.record = owners, file, owners.record
        self._sheets: dict[str, Sheet] = {}
        self._choices: dict[str, list[IssuedSheet]] = {}  # for a row with no code, whose student has several sheets

    def layouts(self) -> Iterator[Sheet]:
        """One sheet for each different set of questions."""
        one_of_each = {each.questions: each.code for each in reversed(self.owners.sheets.values())}
        return map(self._sheet, reversed(one_of_each.values()))

    def _sheet(self, code: str) -> Sheet:
        if code not in self._sheets:
            # Reading cells takes only the questions, and a whole class's steps and curves would fill the memory.
            sheet = load_sheet(self.record, code)
            bare: dict[str, object] = {
                "steps": (),
                "charts": (),
                "tables": (),
                "cells": (),
                "shape": None,
                "givens": {},
            }
            problems = tuple(problem.model_copy(update=bare) for problem in sheet.problems)
            self._sheets[code] = sheet.model_copy(update={"problems": problems})
        return self._sheets[code]

    def sheet_for(self, row: AnswerRow) -> Sheet:
        owners = self.owners
        if code := read_code(row.code):
            if code not in owners.sheets:
                raise owners.unknown(code)
            return self._as_sent_by(row, owners.sheets[code])
        if labelled := owners.by_label.get((row.code or next(iter(row.owner.identifiers), "")).casefold()):
            return self._sheet(labelled.code)
        if row.code:
            likely = owners.likely(row.code)
            guess = f" It is most likely {likely.code}, that of {owners.owner_name(likely)}." if likely else ""
            raise InputError(f"The sheet code {row.code} is mistyped.{guess} Correct it and grade the table again.")
        match = owners.directory.find(row.owner)
        if match.student is None:
            raise InputError(f"{match.reason}. Give the row its sheet code.")
        theirs = owners.by_student[match.student.id]
        if not theirs:
            raise InputError(
                f"{match.student.label} has no sheet for {owners.handout.name}. Give the row its sheet code."
            )
        if len(theirs) > 1:
            self._choices[row.place] = theirs
        return self._sheet(theirs[0].code)

    def _as_sent_by(self, row: AnswerRow, issued: IssuedSheet) -> Sheet:
        """Two students' rows with one code are not two tries that disagree, so the reader gets a sheet for each."""
        sheet, student = self._sheet(issued.code), self._student_of(row)
        if student:
            other = student.label if student.id != issued.student else ""
        else:
            other = " ".join(name_words(row.owner.name)).title() if issued.kind == "lettered" else ""
        return sheet.model_copy(update={"code": f"{issued.code} from {other}"}) if other else sheet

    def offer(self, issued: IssuedSheet, given: list[TableTry], intake: Intake) -> None:
        """Offer one sheet's rows, but for those that are tries already."""
        works = [self._try(issued, each) for each in given]
        held_before = ever_held(self.record, issued.code)
        for each, work in zip(given, works, strict=True):
            if any(_same(work, old) for old in held_before):
                continue
            if choices := self._choices.get(each.row.place):
                if not any(_same(work, old) for sheet in choices for old in stored_tries(self.record, sheet.code)):
                    codes = " and ".join(f"{sheet.code} ({sheet.handout})" for sheet in choices)
                    intake.problems[self.file.id].append(
                        f"R{each.row.place[1:]}: {self.owners.owner_name(issued)} has more than one sheet: {codes}. "
                        "Give the row its sheet code."
                    )
                continue
            sender = self.file.sender or (student.id if (student := self._student_of(each.row)) else None)
            verdict = self.owners.judge(issued.code, sender, each.row.owner.name)
            work = work.model_copy(update={"code": verdict.code})
            was_withdrawn = work.code != issued.code and any(
                _same(work, old) for old in ever_held(self.record, work.code)
            )
            if was_withdrawn or self._is_known(work, works, intake):
                continue
            if verdict.doubt:
                intake.held.append(Held(work, self.file.handout, verdict.doubt, sender, each.row.owner.name))
            else:
                intake.offer(work, may_lower=bool(self.file.sender) or not self.file.named_sender)

    def _student_of(self, row: AnswerRow) -> Student | None:
        is_label = any(each.casefold() in self.owners.by_label for each in row.owner.identifiers)
        if not row.owner or is_label or not self.record.setting("has_roster"):
            return None
        return self.owners.directory.find(row.owner).student

    def _try(self, issued: IssuedSheet, given: TableTry) -> Try:
        source: Source = "form" if given.row.sent_at else "table"
        return Try(
            code=issued.code,
            answers=given.answers,
            source=source,
            origin=f"{self.file.name}, {given.row.place}",
            submission=self.file.id,
            arrival=self.file.id,
            late=self.file.late,
            sent_at=local_time(given.row.sent_at),
            received_at=self.file.received_at,
            unseen=unseen(issued, source, given.answers, given.asked),
        )

    def _is_known(self, work: Try, in_table: list[Try], intake: Intake) -> bool:
        """A row seen before is no new try, unless a table had changed it and this one changes it back."""
        earlier = stored_tries(self.record, work.code) + intake.offered_for(work.code)
        if not any(_same(work, old) for old in earlier):
            return False
        alike = [old for old in in_order(earlier) if old.source == work.source and (old.arrival or 0) <= self.file.id]
        last = ([old for old in alike if old.file_name == self.file.name] or alike)[-1:]
        return bool(work.sent_at) or all(any(_same(old, row) for row in in_table) for old in last)


def _same(work: Try, other: Try) -> bool:
    return (work.source, work.sent_at, work.answers) == (other.source, other.sent_at, other.answers)
