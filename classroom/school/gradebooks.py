"""Filling in a teacher's own gradebook export, so that it imports as it is."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from ...engine.errors import InputError
from ..people import Directory, Student
from . import delimited, workbooks
from .columns import Columns, header_score, heading_key
from .enrolment import is_someone_else
from .grade_columns import GradeColumn, UnclearColumn, grade_columns, read_mark
from .spreadsheets import number_text
from .tables import Row, Table, read_tables, text_of

__all__ = ["Change", "Filled", "Result", "Score", "UnclearColumn", "fill_gradebook"]

_NO_MARK = {"", "-", "–", "—"}
_NO_IMPORT = {"Google Classroom", "Teams"}


@dataclass(frozen=True)
class Score:
    points: float
    out_of: float
    waiting: bool = False  # some of the work still waits for the teacher


@dataclass(frozen=True)
class Result:
    assignment: str
    title: str
    scores: Mapping[str, Score]  # by student id; those with no mark are left out


@dataclass(frozen=True)
class Change:
    student: Student
    column: str
    old: str
    new: str


@dataclass
class Filled:
    content: bytes
    filled: int = 0  # cells that now hold our mark
    changes: list[Change] = field(default_factory=list)  # marks that were there, and are now different
    unmatched: list[str] = field(default_factory=list)  # rows that are nobody we know
    notes: list[str] = field(default_factory=list)  # all there is to tell the teacher, the two above included


def fill_gradebook(
    content: bytes,
    file_name: str,
    students: Sequence[Student],
    results: Sequence[Result],
    columns: Mapping[str, str] = MappingProxyType({}),
    out_of: float | None = None,
) -> Filled:
    """`columns` gives an assignment's heading where that is not clear, and `out_of` what to scale marks to."""
    tables = [table for table in read_tables(content, file_name, header_score) if table.header]
    if not tables:
        raise InputError(f"{file_name} has no column of names or ids. Give the export from your gradebook.")
    if out_of is not None and not 0 < out_of < 1e9:
        raise InputError(f"Marks cannot be out of {out_of:g}. Give the column's points possible, such as 10.")
    results = [result for result in results if result.scores or result.assignment in columns]
    if not results:
        raise InputError(f"There are no marks to put in {file_name} yet. Grade some work first.")
    filled = Filled(content)
    directory = Directory(students)
    sheets = [_Sheet(table, file_name, directory, filled) for table in tables]
    if not (sheets := [sheet for sheet in sheets if sheet.grade_columns]):
        raise InputError(
            f"{file_name} has no column for marks. Add “{results[0].assignment}” to your gradebook and export it again."
        )
    for sheet in sheets:
        sheet.fill(results, columns, out_of)
    present = {student.id for sheet in sheets for _, student in sheet.owners}
    marked = {id for result in results for id in result.scores} - present
    if missing := [student.label for student in students if student.id in marked]:
        filled.notes.append(f"Marked, but not found in {file_name}: {', '.join(missing)}.")
    filled.notes += [
        f"{each.student.label}, “{each.column}”: {each.old} becomes {each.new}." for each in filled.changes
    ]
    filled.notes = list(dict.fromkeys(filled.notes + filled.unmatched))
    return filled


class _Sheet:
    """One table of the export, and the cells that we change in it."""

    def __init__(self, table: Table, file_name: str, directory: Directory, filled: Filled) -> None:
        assert table.header
        self._table, self._file_name, self._filled = table, file_name, filled
        self._columns = Columns.of(table.header, table.rows)
        self._cells: dict[int, dict[int, float]] = {}
        self.grade_columns = grade_columns(table, self._columns, file_name)
        self.owners = self._find_owners(directory) if self.grade_columns else []

    def _find_owners(self, directory: Directory) -> list[tuple[Row, Student]]:
        every = ((row, self._columns.clues(row)) for row in self._table.rows)
        rows = [(row, clues) for row, clues in every if not self._columns.why_not_a_student(row, clues)]
        matches = [directory.find(clues) for _, clues in rows]
        rows_each = Counter(match.student.id for match in matches if match.student)
        owners = []
        for (row, clues), match in zip(rows, matches, strict=True):
            student, has_known_id = match.student, bool(directory.by_ids(clues))
            if student is None:
                why = match.reason
            elif has_known_id and is_someone_else(clues, student):
                why = f"“{clues}” has the id of {student.label}, but another name"
            elif not has_known_id and rows_each[student.id] > 1:
                why = f"another row is also “{clues.name}”, and no id tells them apart"
            else:
                owners.append((row, student))
                continue
            self._filled.unmatched.append(f"Row {row.number} was left as it is: {why}.")
        return owners

    def fill(self, results: Sequence[Result], chosen: Mapping[str, str], out_of: float | None) -> None:
        for result, column in self._pair(results, chosen):
            self._fill_column(result, column, out_of)
        if self._columns.system in _NO_IMPORT:
            self._filled.notes.append(f"{self._columns.system} cannot import marks: copy them across in this order.")
        self._filled.content = self._written(self._filled.content)

    def _pair(self, results: Sequence[Result], chosen: Mapping[str, str]) -> list[tuple[Result, GradeColumn]]:
        pairs: dict[GradeColumn, Result] = {}
        typed = {result.assignment: self._typed(result, chosen) for result in results if result.assignment in chosen}
        free = [column for column in self.grade_columns if column not in typed.values()]
        for result in results:
            column = typed.get(result.assignment) or self._column_for(result, free, len(results) == 1)
            if column is None:
                self._filled.notes.append(f"{self._file_name} has no column for {result.assignment}.")
            elif pairs.setdefault(column, result) is not result:
                raise self._unclear(result, f"“{column.heading}” is also the column for {pairs[column].assignment}")
        if not pairs:
            names = ", ".join(result.assignment for result in results)
            raise self._unclear(results[-1], f"no column is named for {names}")
        return [(result, column) for column, result in pairs.items()]

    def _unclear(self, result: Result, why: str, among: Sequence[GradeColumn] = ()) -> UnclearColumn:
        headings = [column.heading for column in among or self.grade_columns]
        return UnclearColumn(self._file_name, result.assignment, headings, why)

    def _typed(self, result: Result, chosen: Mapping[str, str]) -> GradeColumn:
        typed = chosen[result.assignment]
        exact = [column for column in self.grade_columns if column.heading == typed]
        found = exact or [column for column in self.grade_columns if column.is_named(typed)]
        if len(found) != 1:
            raise self._unclear(result, f"{'more than one' if found else 'no'} column is headed “{typed}”", found)
        return found[0]

    def _column_for(self, result: Result, free: Sequence[GradeColumn], is_only_result: bool) -> GradeColumn | None:
        names = result.assignment, result.title
        exact = [column for column in free if any(map(column.is_named, filter(None, names)))]
        mentioned = exact or [column for column in free if column.mentions(*names)]
        if len(mentioned) == 1 and (exact or mentioned[0].is_plainly(*names)):
            return mentioned[0]
        if mentioned:
            raise self._unclear(result, f"it is not clear which column is for {result.assignment}", mentioned)
        untitled = len(free) == 1 and heading_key(free[0].title) in ("", "grade", "score", "mark")
        return free[0] if untitled and is_only_result else None

    def _fill_column(self, result: Result, column: GradeColumn, out_of: float | None) -> None:
        notes = self._filled.notes
        keys = [heading_key(heading) for heading in self._columns.headings]
        lock_at = keys.index("gradecanbechanged") if "gradecanbechanged" in keys else None
        waiting, kept = [], []
        scales: dict[tuple[float, float], None] = {}
        # Where the file gives no points, a shorter sheet must still be worth as much as the others.
        usual, is_stated = max((score.out_of for score in result.scores.values()), default=0), True
        for row, student in self.owners:
            score, old = result.scores.get(student.id), row[column.place]
            if score is None or not score.out_of:
                continue
            if old not in _NO_MARK and read_mark(old) is None:
                kept.append(f"{student.label} ({old})")
            elif row[lock_at].lower() == "no":
                kept.append(f"{student.label} (locked)")
            elif score.waiting:
                waiting.append(student.label)
            else:
                stated = out_of or column.out_of(row)
                possible, is_stated = stated or usual, is_stated and bool(stated)
                scales[score.out_of, possible] = None
                mark = round(score.points * possible / score.out_of, 2)
                self._set(row, student, column, mark)
        notes += [_about_scale(result.assignment, column.heading, ours, theirs) for ours, theirs in scales]
        if not is_stated:
            notes.append(
                f"The file does not say what “{column.heading}” is out of, so marks are out of {usual:g}. "
                "For another number: handprop gradebook --into FILE --out-of POINTS"
            )
        if kept:
            notes.append(f"Left as it was in “{column.heading}”: {', '.join(kept)}.")
        if waiting:
            notes.append(
                f"Not filled in, because some of their {result.assignment} waits for you: {', '.join(waiting)}."
            )

    def _set(self, row: Row, student: Student, column: GradeColumn, mark: float) -> None:
        old = row[column.place]
        self._filled.filled += 1
        if read_mark(old) != mark:
            self._cells.setdefault(row.number, {})[column.place] = mark
            if old not in _NO_MARK:
                self._filled.changes.append(Change(student, column.heading, old, number_text(mark)))

    def _written(self, content: bytes) -> bytes:
        table = self._table
        if not self._cells:
            return content
        if not table.separator:
            return workbooks.with_cells(content, self._file_name, table.title, self._cells)
        commas = any(re.fullmatch(r"\d+,\d\d?", cell) for row in (*table.above, *table.rows) for cell in row.cells)
        cells = {
            row: {place: number_text(mark).replace(".", "," if commas else ".") for place, mark in marks.items()}
            for row, marks in self._cells.items()
        }
        text = text_of(content, self._file_name)
        return delimited.encoded_like(content, text, delimited.with_cells(text, table.separator, cells))


def _about_scale(assignment: str, heading: str, ours: float, theirs: float) -> str:
    start = f"{assignment} is in “{heading}”"
    return f"{start}, out of {ours:g}." if ours == theirs else f"{start}, scaled from {ours:g} points to {theirs:g}."
