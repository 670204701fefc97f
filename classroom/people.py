"""Students, and the one way to find a student from whatever a file or a teacher calls them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, field_serializer

from ..assignments.sheet import Accommodation

# Letters that carry their accent in a way that Unicode does not take apart.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_ASCII_WORD = re.compile("[a-z0-9]+")
_APOSTROPHES = re.compile("['’‘`´ʻʼ]")


class Student(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str  # never changes once it is given
    name: str  # as printed: "Ada Okoro"
    last_name: str = ""  # where the roster says which part that is
    period: str = ""
    number: str = ""  # the school's
    email: str = ""
    username: str = ""
    aliases: tuple[str, ...] = ()  # ids that mean something in one system only: "canvas:5501"
    accommodations: frozenset[Accommodation] = frozenset()

    @field_serializer("accommodations")
    def _in_order(self, accommodations: frozenset[Accommodation]) -> list[Accommodation]:
        return sorted(accommodations)

    @property
    def sort_key(self) -> tuple[list[str], list[str], str]:
        words = name_words(self.name)
        return name_words(self.last_name) or words[-1:], words, self.id

    @property
    def label(self) -> str:
        """Enough to tell namesakes apart in a message."""
        return self.id if self.id.startswith(self.name) else f"{self.name} ({self.id})"


@dataclass(frozen=True)
class Clues:
    """What a row or a file name says about whose it is."""

    name: str = ""
    id: str = ""  # of no stated kind: any id, email or username
    number: str = ""
    email: str = ""
    username: str = ""
    aliases: tuple[str, ...] = ()
    period: str = ""

    @property
    def identifiers(self) -> list[str]:
        stated = (self.id, self.number, self.email, self.username, *(alias.partition(":")[2] for alias in self.aliases))
        return [identifier for identifier in stated if identifier]

    def __bool__(self) -> bool:
        return bool(self.name or self.identifiers)

    def __str__(self) -> str:
        identifier = next((each for each in self.identifiers if each != self.name), "")
        return f"{self.name} ({identifier})" if self.name and identifier else self.name or identifier


@dataclass(frozen=True)
class Match:
    student: Student | None
    candidates: tuple[Student, ...] = ()  # who it may be, where that is in doubt
    reason: str = ""  # why there is no student


def name_words(name: str) -> list[str]:
    """A name's words, without case, accents or punctuation. Marks that are vowels, as in Devanagari, stay."""
    if name.isascii():
        return _ASCII_WORD.findall(_APOSTROPHES.sub("", name).lower())
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", _APOSTROPHES.sub("", name).casefold()))
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in plain.translate(_PLAIN_LETTERS))
    return "".join(kept).split()


def id_key(identifier: str) -> str:
    """An id as it compares: a spreadsheet may have dropped its leading zeros or added a decimal point."""
    key = _exact(identifier)
    number = re.fullmatch(r"0*(\d+?)(?:\.0+)?", key)
    return number[1] if number else key


def _exact(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _spellings(name: str) -> set[str]:
    """The name run together, starting from each of its words: `Okoro, Ada` and Canvas's `okoroada` are among them."""
    words = name_words(name)[:12]
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _ascii_only(name: str) -> str:
    """What is left of a name where a system drops accented letters, or a spreadsheet saves them as question marks."""
    return "".join(each for each in unicodedata.normalize("NFC", name) if each.isascii() and each != "?")


def differs(clues: Clues, student: Student) -> bool:
    """Whether the clues and the student have different ids of one kind, so that a shared name means nothing."""
    if clues.number and student.number:
        return id_key(clues.number) != id_key(student.number)
    ours, theirs = (
        {alias for alias in aliases if alias.startswith("canvas:")} for aliases in (student.aliases, clues.aliases)
    )
    if ours and theirs:
        return not ours & theirs
    pairs = (clues.email, student.email), (clues.username, student.username)
    return any(given and stored and _exact(given) != _exact(stored) for given, stored in pairs)


class Directory:
    """A class's students, indexed so that finding one takes the same time in a class of any size."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._index: dict[tuple[str, str], dict[str, Student]] = defaultdict(dict)
        for student in students:
            for key in self._keys(student):
                if key[1]:
                    self._index[key][student.id] = student

    @staticmethod
    def _keys(student: Student) -> Iterable[tuple[str, str]]:
        yield from (("id", student.id), ("loose id", id_key(student.id)))
        yield from (("number", _exact(student.number)), ("loose number", id_key(student.number)))
        yield from (("login", _exact(student.email)), ("login", id_key(student.username)))
        yield "mailbox", id_key(student.email.partition("@")[0])
        for alias in student.aliases:
            yield from (("alias", alias), ("bare alias", id_key(alias.partition(":")[2])))
        words = name_words(student.name)
        yield "name", _exact(student.name)
        yield from (("spelling", spelling) for spelling in _spellings(student.name))
        yield from (("damaged", spelling) for spelling in _spellings(_ascii_only(student.name)))
        yield from (("word", word) for word in words)

    def _first(self, *keys: tuple[str, str]) -> list[Student]:
        """The students under the first of these keys that has any."""
        return next((list(found.values()) for key in keys if (found := self._index.get(key))), [])

    def by_ids(self, clues: Clues) -> list[Student]:
        """Everyone whom an id, email or username points to. More than one means that the clues are unclear."""
        number = ("number", _exact(clues.number)), ("loose number", id_key(clues.number))
        loose = id_key(clues.id)
        any_kind = ("number", _exact(clues.id)), ("loose id", loose), ("loose number", loose), ("login", loose)
        found = [
            self._first(*number),
            self._first(("login", _exact(clues.email))),
            self._first(("login", id_key(clues.username))),
            self._first(("id", clues.id), *any_kind, ("mailbox", loose), ("bare alias", loose)),
            *(self._first(("alias", alias)) for alias in clues.aliases),
        ]
        groups = [{student.id: student for student in group} for group in found if group]
        everyone = {id: student for group in groups for id, student in group.items()}
        # Siblings may share an email; their numbers then say which is meant.
        agreed = [student for id, student in everyone.items() if all(id in group for group in groups)]
        return agreed or list(everyone.values())

    def by_name(self, name: str) -> list[Student]:
        """Everyone with this whole name, in either order."""
        squashed = "".join(name_words(name))
        last, comma, first = name.partition(",")
        natural = _exact(f"{first} {last}" if comma else name)
        same = self._first(("spelling", squashed), ("damaged", "".join(name_words(name.replace("?", "")))))
        # Lee Morgan is not Morgan Lee where the class has both, but José and Jose may be either.
        exact = self._first(("name", natural))
        if exact:
            return [student for student in same if name_words(student.name) == name_words(natural)] or exact
        return same

    def by_part_of_name(self, name: str) -> list[Student]:
        """Everyone whose name has all of these words, or these but for middle names."""
        words = name_words(name)
        rarest = min((self._first(("word", word)) for word in words), key=len, default=[])
        found = [student for student in rarest if set(words) <= set(name_words(student.name))]
        if found or len(words) < 3:
            return found
        last, comma, first = name.partition(",")
        ends = name_words(first)[:1] + name_words(last) if comma else [words[0], words[-1]]
        return self.by_name(" ".join(ends))

    def find(self, clues: Clues) -> Match:
        """The student, or why there is none. Ids outrank names, and a name that two students share is never guessed."""
        found = self.by_ids(clues)
        if len(found) > 1:
            named = self.by_name(clues.name)
            found = [student for student in found if student in named and not differs(clues, student)] or found
        if not found:
            found = [student for student in self._without_ids(clues) if not differs(clues, student)]
        if len(found) > 1 and clues.period:
            found = [student for student in found if _exact(student.period) == _exact(clues.period)] or found
        if len(found) == 1:
            return Match(found[0])
        near = found or self.by_name(clues.name) or self.by_part_of_name(clues.name)
        if near:
            shown = " or ".join(student.label for student in near[:4]) + (" or others" if near[4:] else "")
            return Match(None, tuple(near), f"“{clues}” could be {shown}")
        return Match(None, (), f"“{clues}” is nobody in this class" if clues else "it names no student")

    def find_typed(self, text: str) -> Match:
        """The student whom someone typed, as an id, an email, a username or a name."""
        return self.find(Clues(id=text.strip(), name=text.strip()))

    def _without_ids(self, clues: Clues) -> list[Student]:
        named = self.by_name(clues.name)
        if not named and len(name_words(clues.name)) > 1:
            named = self.by_part_of_name(clues.name)
        # One system's username is often another's email, up to the @.
        logins = self._first(
            ("mailbox", id_key(clues.username)),
            ("login", id_key(clues.email.partition("@")[0])),
            ("loose number", id_key(clues.username)),
            ("loose number", id_key(re.sub(r"^\D", "", clues.id)) if named else ""),  # Schoology's s007123
        )
        if named:
            return [student for student in named if student in logins] or named
        return logins if not clues.name else []
