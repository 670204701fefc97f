"""The columns that say whose a row is, under every heading that schools' systems give them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ..people import Clues, name_words
from .tables import Row

Role = Literal[
    "name", "first", "last", "number", "email", "username", "period", "accommodations", "role", "status", "enabled",
    "canvas", "moodle", "oneroster",
]  # fmt: skip

# Best first, where a table has several. Headings compare without case, spaces or punctuation.
_HEADINGS: dict[Role, str] = {
    "name": "student name, full name, name, names, student, students, student names, students name, pupil, pupil name, "
    "learner, display name, sortable name, your name, your full name, what is your name, whats your name, last first, "
    "name last first, last name first name, student name last first, first and last name, first name surname, "
    "first name last name, nombre",
    "first": "first name, given name, first, forename, student first name, given names, first names, fname",
    "last": "last name, surname, family name, last, student last name, lname",
    "number": "sis user id, student number, student num, student no, student id, student id number, id number, "
    "unique user id, school id, local id, sis id, perm id, identifier, id, user id, your id, your student id, "
    "state id, org defined id, id no",
    "email": "email address, email, student email, student email address, school email, your email, mail",
    "username": "username, sis login id, login id, login, user",
    "period": "period, class period, per, pd, section, sections, section name, block, hour, class, group, groups",
    "accommodations": "accommodations, accommodation, accomodations, accomodation, supports, access arrangements, "
    "modifications, iep 504 accommodations, iep accommodations, 504 accommodations",
    "role": "role, roles, user role",
    "status": "status, enrollment status, enrolment status",
    "enabled": "enabled user",
    "oneroster": "sourced id",
}
_KNOWN = {
    heading.replace(" ", ""): (role, rank)
    for role, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split(", "))
}
_IDENTIFYING: set[Role] = {"name", "first", "last", "number", "email", "username", "canvas", "moodle", "oneroster"}
_SYSTEMS = {
    "Canvas": ({"student", "id", "section"}, {"lastname", "firstname", "id", "section"}, {"id", "sisuserid"}),
    "Moodle worksheet": ({"identifier", "grade", "maximumgrade"},),
    "Moodle": ({"idnumber", "institution"}, {"lastdownloadedfromthiscourse"}),
    "OneRoster": ({"sourcedid", "givenname"},),
    "PowerSchool": ({"studentnum", "score"},),
    "Schoology": ({"uniqueuserid"},),
    "Blackboard": ({"username", "lastaccess"}, {"username", "availability"}),
    "Teams": ({"emailaddress", "points", "feedback"},),
}
_NOT_STUDENTS = {
    "pointspossible", "manualposting", "date", "points", "duedate", "maxpoints", "classaverage", "average", "total",
    "totals", "muted", "openclassroom",
}  # fmt: skip
_NOTHING = {"-", "–", "—", "n/a", "#n/a", "null", "(none)"}
_SUFFIX = re.compile(r"(?i)(jr|sr|ii|iii|iv)\.?")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def heading_key(heading: str) -> str:
    """A heading as it compares. A note in brackets at its end, like Blackboard's or a teacher's, is left out."""
    return "".join(name_words(re.sub(r"(?<=\S)\s*\([^()]*\)$", "", heading[:200].replace("#", " number"))))


def is_known(heading: str) -> bool:
    return heading_key(heading) in _KNOWN


def header_score(cells: Sequence[str]) -> int:
    """How many kinds of known column a row names. A label and its value, like `Name:, Lee Park`, is no header."""
    roles = {_KNOWN[key][0] for cell in cells if (key := heading_key(cell)) in _KNOWN}
    return len(roles) if roles & _IDENTIFYING else 0


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub(" ", text).split())


def _without_point(text: str) -> str:
    """A whole number as it was before a spreadsheet gave it decimals, or a keyboard made it full-width."""
    number = re.fullmatch(r"(\d+)(?:[.,]0+)?", text)
    return unicodedata.normalize("NFKC", number[1]) if number else text


def split_name(written: str) -> tuple[str, str]:
    """The name in speaking order, and the last name where a comma marks it."""
    parts = [part.strip() for part in written.split(",") if part.strip()]
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes]
    if len(names) != 2:
        return written.strip(", "), ""
    return " ".join([names[1], names[0], *suffixes]), names[0]


@dataclass(frozen=True)
class Columns:
    system: str  # whose export it is; empty for a teacher's own table
    places: dict[Role, int]
    headings: tuple[str, ...] = ()

    @classmethod
    def of(cls, header: Row, rows: Sequence[Row]) -> "Columns":
        keys = [heading_key(cell) for cell in header.cells]
        system = _system(keys, rows)
        ranked: dict[Role, tuple[int, int]] = {}
        for place, key in enumerate(keys):
            role, rank = _KNOWN.get(key, (None, 0))
            if (system, key) == ("Canvas", "id"):
                role = "canvas"
            elif (system, key) == ("Moodle worksheet", "identifier"):
                role = "moodle"
            if role:
                ranked[role] = min(ranked.get(role, (rank, place)), (rank, place))
        places = {role: place for role, (_, place) in ranked.items()}
        if "name" in places and ("first" in places) != ("last" in places):
            # Beside `Surname`, a column headed `Name` holds the rest, unless it repeats the surname.
            part: Role = "first" if "first" in places else "last"
            if not all(row[places[part]] in row[places["name"]] for row in rows):
                places["last" if part == "first" else "first"] = places.pop("name")
        return cls(system, places, header.cells)

    def cell(self, row: Row, role: Role) -> str:
        text = one_line(row[self.places[role]]) if role in self.places else ""
        return "" if text.lower() in _NOTHING else text

    def names(self, row: Row) -> tuple[str, str]:
        """The whole name and the last name."""
        first, last, whole = (self.cell(row, role) for role in ("first", "last", "name"))
        if whole and not (first and last):
            return split_name(whole)
        return f"{first} {last}".strip(), last

    def clues(self, row: Row) -> Clues:
        aliases = {system: self.cell(row, system) for system in ("canvas", "moodle", "oneroster")}
        aliases["moodle"] = re.sub(r"\D", "", aliases["moodle"])  # "Participant 812", in any language
        username, email = self.cell(row, "username"), self.cell(row, "email").removeprefix("mailto:")
        return Clues(
            name=self.names(row)[0],
            number=_without_point(self.cell(row, "number")),
            email=(email or (username if "@" in username else "")).lower(),
            username=username,
            aliases=tuple(f"{system}:{_without_point(id)}" for system, id in aliases.items() if id),
            period=_without_point(self.cell(row, "period")),
        )

    def why_not_a_student(self, row: Row, clues: Clues) -> str:
        """Empty for a student's row."""
        if self.is_heading(row):
            return "it is a heading, not a student"
        if self.system == "Canvas" and clues.name.lower() == "test student" and not clues.number:
            return "it is Canvas's test student"
        if self.system == "Blackboard" and clues.username.lower().endswith("_previewuser"):
            return "it is Blackboard's preview user"
        role = self.cell(row, "role")
        if re.search(r"(?i)teacher|admin|aide|guardian|parent|proctor|relative|instructor|observer|staff|^ta$", role):
            return f"the role is {role.lower()}"
        status = self.cell(row, "status").lower()
        if status in {"tobedeleted", "inactive", "withdrawn", "dropped"}:
            return f"the status is {status}"
        if self.cell(row, "enabled").lower() == "false":
            return "the user is not enabled"
        return "" if any(map(name_words, (clues.name, *clues.identifiers))) else "it has no name or id"

    def is_heading(self, row: Row) -> bool:
        """A row about the columns, like `Points Possible`, or the header again where two lists were joined."""
        first = heading_key(next(filter(None, row.cells), ""))
        keys = [heading_key(row[place]) for role, place in self.places.items() if role in _IDENTIFYING and row[place]]
        if len(keys) <= 1 and not _NOT_STUDENTS.isdisjoint((first, *keys)):
            return True
        return bool(keys) and all(key in _KNOWN for key in keys) and (len(keys) > 1 or row.cells == self.headings)


def _system(keys: Sequence[str], rows: Sequence[Row]) -> str:
    system = next((name for name, signs in _SYSTEMS.items() if any(sign <= set(keys) for sign in signs)), "")
    labels = {heading_key(cell) for row in rows[:4] for cell in row.cells}
    if system == "Canvas" and "sisuserid" not in keys and "pointspossible" not in labels:
        return ""  # a teacher's own table, whose ID is the school's
    return system or ("Google Classroom" if {"date", "points"} <= labels else "")
