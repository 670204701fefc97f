"""Bringing a class up to date with a roster: who is new, who is known, and who may be either."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from ...engine.errors import InputError
from ..people import Clues, Directory, Student, differs, name_words
from .limits import MOST_STUDENTS
from .rosters import Entry, Roster


@dataclass(frozen=True)
class Doubt:
    row: int
    name: str
    candidates: tuple[Student, ...]
    reason: str


@dataclass
class Enrolment:
    added: list[Student] = field(default_factory=list)
    updated: list[Student] = field(default_factory=list)
    unchanged: list[Student] = field(default_factory=list)
    absent: list[Student] = field(default_factory=list)  # known, but not in this roster
    doubts: list[Doubt] = field(default_factory=list)


def merge_roster(
    known: Sequence[Student], roster: Roster, decided: Mapping[int, str | None] = MappingProxyType({})
) -> Enrolment:
    """`decided` settles doubts: for a row, the id of the known student that it is, or None for a new one."""
    matching = _Matching(known, roster, decided)
    enrolment = Enrolment(doubts=sorted(matching.doubts.values(), key=lambda doubt: doubt.row))
    taken = {student.id.casefold() for student in known}
    for entry in roster.entries:
        if student := matching.same.get(entry.row):
            updated = _updated(student, entry)
            (enrolment.unchanged if updated == student else enrolment.updated).append(updated)
        elif entry.row not in matching.doubts:
            new_id = _free_id(entry.clues, taken)
            enrolment.added.append(_updated(Student(id=new_id, name=new_id), entry))
    seen = {student.id for student in matching.same.values()}
    seen |= {student.id for doubt in enrolment.doubts for student in doubt.candidates}
    enrolment.absent = [student for student in known if student.id not in seen]
    if len(known) + len(enrolment.added) > MOST_STUDENTS:
        raise InputError(
            f"{roster.file_name} would bring the class to more than {MOST_STUDENTS:,} students, which is the limit. "
            "Make another class in another folder."
        )
    return enrolment


class _Matching:
    """Pairs rows with known students: first as the teacher decided, then by id, then by name."""

    def __init__(self, known: Sequence[Student], roster: Roster, decided: Mapping[int, str | None]) -> None:
        self.same: dict[int, Student] = {}
        self.doubts: dict[int, Doubt] = {}
        self._directory = Directory(known)
        self._claimed: dict[str, int] = {}
        by_id = {student.id: student for student in known}
        for row, id in decided.items():
            if id is None:
                continue
            if id not in by_id or id in self._claimed:
                why = f"already row {self._claimed[id]}" if id in by_id else "nobody in this class"
                raise InputError(f"{roster.file_name}, row {row}: “{id}” is {why}. Choose another student.")
            self._pair(row, by_id[id])
        open_entries = [entry for entry in roster.entries if entry.row not in decided]
        # An id that is written exactly as it is stored comes before one that only matches without its zeros.
        for entry in sorted(open_entries, key=lambda entry: entry.clues.number not in by_id):
            self._match_by_id(entry)
        rest = [entry for entry in open_entries if entry.row not in self.same and entry.row not in self.doubts]
        self._match_by_name(rest, len(roster.entries))

    def _pair(self, row: int, student: Student) -> None:
        self.same[row] = student
        self._claimed[student.id] = row

    def _doubt(self, entry: Entry, candidates: Sequence[Student], reason: str) -> None:
        self.doubts[entry.row] = Doubt(entry.row, str(entry.clues), tuple(candidates), reason)

    def _match_by_id(self, entry: Entry) -> None:
        found = [student for student in self._directory.by_ids(entry.clues) if student.id not in self._claimed]
        if len(found) > 1:
            self._doubt(entry, found, "its ids belong to different students")
        elif found and is_someone_else(entry.clues, found[0]):
            self._doubt(entry, found, "it has a known id or email, but another name")
        elif found:
            self._pair(entry.row, found[0])

    def _match_by_name(self, entries: Sequence[Entry], roster_size: int) -> None:
        groups: dict[tuple[tuple[str, ...], str], list[Entry]] = defaultdict(list)
        candidates = {entry.row: self._namesakes(entry.clues) for entry in entries}
        for entry in entries:
            if ids := tuple(student.id for student in candidates[entry.row]):
                groups[ids, entry.clues.period].append(entry)
        wanted = Counter(id for ids, _ in groups for id in ids)
        familiar = len(self.same) + sum(map(len, groups.values()))
        for (ids, period), group in groups.items():
            students = candidates[group[0].row]
            # A shared name is enough where the file is plainly the same class again.
            others = roster_size - len(group)
            same_class = 2 * (familiar - len(group)) >= others > 0
            bare = not any(entry.clues.identifiers for entry in group)
            same_period = all(student.period == period for student in students)
            moved = bool(period) and any(student.period not in ("", period) for student in students)
            sure = (same_class and (not moved or familiar == roster_size)) or (
                bare and same_period and (bool(period) or not others)
            )
            if len(students) > 1 or len(group) > 1:
                # Order tells namesakes apart only where nothing would be stored under the wrong one.
                sure = sure and bare and len(group) >= len(students)
            if sure and all(wanted[id] == 1 for id in ids):
                for entry, student in zip(group, students, strict=False):
                    self._pair(entry.row, student)
            else:
                for entry in group:
                    self._doubt(entry, students, "it has a known name, but no id that we know")

    def _namesakes(self, clues: Clues) -> list[Student]:
        match = self._directory.find(Clues(name=clues.name, email=clues.email, username=clues.username))
        named = [match.student] if match.student else self._directory.by_name(clues.name)
        free = [student for student in named if student.id not in self._claimed and not differs(clues, student)]
        return [student for student in free if clues.period and student.period == clues.period] or free


def is_someone_else(clues: Clues, student: Student) -> bool:
    """A name may be corrected or changed in part. Files that each number their rows from 1 change all of it."""
    if not clues.name or student.name == student.id or Directory([student]).by_name(clues.name):
        return False
    agreeing = (clues.email and clues.email == student.email) or set(clues.aliases) & set(student.aliases)
    if agreeing and not differs(clues, student):
        return False
    short_id = 0 < len(clues.number) < 3 and not agreeing
    return short_id or differs(clues, student) or not set(name_words(clues.name)) & set(name_words(student.name))


def _free_id(clues: Clues, taken: set[str]) -> str:
    """Ids name files, so two may not differ by letter case alone."""
    exported = [alias.partition(":")[2] for alias in clues.aliases if not alias.startswith("moodle:")]
    wanted = next(
        each for each in (clues.number, *exported, clues.email, clues.username, clues.name, str(clues)) if each
    )
    new_id, count = wanted, 1
    while new_id.casefold() in taken:
        count += 1
        new_id = f"{wanted} ({count})"
    taken.add(new_id.casefold())
    return new_id


def _updated(student: Student, entry: Entry) -> Student:
    """What the roster leaves out, or what a spreadsheet damaged, stays as it was."""
    clues = entry.clues
    keep_name = not clues.name or ("?" in clues.name and "?" not in student.name and student.name != student.id)
    lost_zeros = student.number.lstrip("0") == clues.number.lstrip("0") and len(student.number) > len(clues.number)
    same_name = keep_name or clues.name == student.name
    return student.model_copy(
        update={
            "name": student.name if keep_name else clues.name,
            "last_name": student.last_name if same_name and student.last_name else entry.last_name,
            "period": clues.period or student.period,
            "number": student.number if lost_zeros else clues.number or student.number,
            "email": clues.email or student.email,
            "username": clues.username or student.username,
            "aliases": tuple(dict.fromkeys(student.aliases + clues.aliases)),
            "accommodations": student.accommodations if entry.accommodations is None else entry.accommodations,
        }
    )
