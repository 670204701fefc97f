"""What the path of a downloaded file says about who sent it, and when."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from ..people import Clues

_MOODLE = re.compile(r"/(?P<name>[^/]*?)_(?P<participant>\d+)_assignsubmission_")
_SCHOOLOGY = re.compile(r"/(?P<name>[^/]+?)(?: - (?P<id>[^/\s]*))?/Revision (?P<attempt>\d{1,6})(?P<when>[^/]*)/")
_BLACKBOARD = re.compile(r"/[^/_]*_(?P<user>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?=(?P<rest>[^/]*))")
_TEAMS = re.compile(r"/(?P<name>[^/]+)/[^/]+/Version (?P<attempt>\d{1,6})/")
_TEAMS_WITHOUT_VERSIONS = re.compile(r"/Submitted files/(?P<name>[^/]+)/(?![^/]+/Version \d+/)")
_CANVAS = re.compile(
    r"/(?P<name>[^/\s]*?)_(?:(?P<late>LATE|late)_)?(?!20\d\d_[01]\d_[0-3]\d)(?P<id>\d+)_(?P<upload>\d{1,18})_"
    r"(?!attempt_\d{4}-)(?=[^/]*$)"
)
_COPY_NUMBER = re.compile(r"\s*\((\d{1,3})\)$|-(\d{1,2})$")
_LONGEST_PATH = 1000


@dataclass(frozen=True)
class Sender:
    owner: Clues
    is_sure: bool = True  # an LMS wrote it, where a student could have chosen a bare file name
    late: bool = False
    attempt: int | None = None  # larger for a later try
    sent_at: datetime | None = None


def sender_of(path: str) -> Sender:
    """`path` has forward slashes."""
    path = f"/{path[-_LONGEST_PATH:]}"
    # The LMS wrote the part that ends first; a student names whatever comes after it.
    patterns = (_MOODLE, _SCHOOLOGY, _BLACKBOARD, _TEAMS, _TEAMS_WITHOUT_VERSIONS, _CANVAS)
    matches = [found for pattern in patterns if (found := pattern.search(path))]
    if not matches:
        return _guess(PurePosixPath(path))
    found = min(matches, key=lambda each: each.end())
    if found.re is _MOODLE:
        return Sender(Clues(name=found["name"], aliases=(f"moodle:{found['participant']}",)))
    if found.re is _SCHOOLOGY:
        owner = Clues(name=found["name"], id=found["id"] or "")
        return Sender(owner, late="late" in found["when"].lower(), attempt=int(found["attempt"]))
    if found.re is _BLACKBOARD:
        # Either the assignment's title or the username may hold an underscore.
        user = found["user"]
        return Sender(Clues(id=user.rpartition("_")[2], username=user), sent_at=_time(found["time"]))
    if found.re is _CANVAS:
        owner = Clues(name=found["name"], aliases=(f"canvas:{found['id']}",))
        return Sender(owner, late=bool(found["late"]), attempt=int(found["upload"]))
    return Sender(Clues(name=found["name"]), attempt=int(found.groupdict().get("attempt", 0)) or None)


def _time(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S")
    except ValueError:
        return None


def _guess(path: PurePosixPath) -> Sender:
    """Our own `007123.ipynb`, Classroom's `Ada Okoro - day1.ipynb`, or a folder for each student."""
    stem = re.sub(r"(?i)^(copy of )+|\.(ipynb|json|txt)\b", "", path.name)
    before, dash, _ = stem.partition(" - ")
    folder = path.parent.name if " " in path.parent.name else ""
    # "Sam Lee (2)" may be a second download, or the second Sam Lee, so it is only ever taken as a name.
    bare = re.sub(r"\s*\(\d+\)$", "", stem)
    owner = Clues(id="" if dash or " " in bare else bare, name=before if dash else bare if " " in bare else folder)
    return Sender(owner, is_sure=False)


def copy_number(path: str) -> int:
    """The 2 of `day1 (2).ipynb` or `day1-2.ipynb`, which browsers and Canvas add to a later file of the same name."""
    found = _COPY_NUMBER.search(PurePosixPath(path[-_LONGEST_PATH:]).stem)
    return int(found[1] or found[2]) if found else 0


def is_receipt(path: str) -> bool:
    """Blackboard's note about an attempt."""
    found = _BLACKBOARD.search(f"/{path[-_LONGEST_PATH:]}")
    return bool(found and found["rest"] == ".txt")
