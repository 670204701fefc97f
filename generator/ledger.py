"""What each output file was made from, so that only the files that would change are made again."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, TypeAdapter, ValidationError

from ..assignments.scan_layout import PrintedLayout
from ..templates import FOLDER
from .copies import Paper
from .files import stand_in, write_file
from .jobs import Job, Made

OUTPUT_FOLDERS = ("print", "notebooks", "class-notebook", "teacher")


class Entry(BaseModel):
    sources: str = ""  # a digest
    setting: str = ""  # a digest of all but the copies
    stamp: str = ""  # of the file as we left it
    notes: list[str] = []
    layouts: dict[str, PrintedLayout] = {}


_ENTRIES = TypeAdapter(dict[str, Entry])


def _stamp(file: Path) -> str:
    with suppress(OSError):
        status = file.stat()
        return f"{status.st_size} {status.st_mtime_ns}"
    return "missing"


class Ledger:
    """Losing its file loses nothing but time."""

    def __init__(self, folder: Path, paper: Paper, class_dir: Path | None) -> None:
        self._folder, self._file = folder, folder / "teacher" / ".made.json"
        self.entries: dict[str, Entry] = {}
        with suppress(OSError, ValidationError):
            self.entries = _ENTRIES.validate_json(self._file.read_bytes())
        makers = [*FOLDER.rglob("*.*"), *Path(__file__).parent.rglob("*.py")]
        makers += (class_dir / "templates").rglob("*") if class_dir else ()
        stamps = sorted(f"{file.name} {_stamp(file)}" for file in makers if file.suffix != ".pyc")
        self._setting = hashlib.sha256(ascii((paper, stamps)).encode()).hexdigest()[:16]
        self._digests: dict[str, bytes] = {}

    def _sources(self, job: Job) -> str:
        digest = hashlib.sha256((self._setting + job.basis).encode(errors="replace"))
        for copy in job.copies:
            if copy.sheet.code not in self._digests:
                whole = ascii((copy.student_id, copy.name, copy.period)) + copy.sheet.model_dump_json()
                self._digests[copy.sheet.code] = hashlib.sha256(whole.encode()).digest()
            digest.update(self._digests[copy.sheet.code])
        return digest.hexdigest()

    def is_current(self, job: Job) -> bool:
        """A file that had a note is made again: the teacher may have installed the font since."""
        entry = self.entries.get(str(job.file))
        if entry is None or entry.notes:
            return False
        return (entry.stamp, entry.sources) == (_stamp(self._folder / job.file), self._sources(job))

    def earlier(self, file: PurePosixPath) -> bytes:
        """The file, if it is as we left it and would be made in the same way today."""
        entry = self.entries.get(str(file), Entry())
        is_sound = (entry.stamp, entry.setting) == (_stamp(self._folder / file), self._setting)
        return (self._folder / file).read_bytes() if is_sound else b""

    def expect(self, jobs: Iterable[Job]) -> None:
        """Before they are written, so that a run that is cut short leaves no file that is not known as ours."""
        self.entries.update({str(job.file): Entry() for job in jobs})
        self.save()

    def note(self, job: Job, made: Made) -> None:
        stamp = _stamp(self._folder / job.file)
        self.entries[str(job.file)] = Entry(
            sources=self._sources(job), setting=self._setting, stamp=stamp, notes=made.notes, layouts=made.layouts
        )

    def remove_all_but(self, jobs: Iterable[Job]) -> list[str]:
        """Deletes files of ours that belong to nobody now, and gives a note for each that would not go."""
        notes = []
        for name in sorted(self.entries.keys() - {str(job.file) for job in jobs}):
            file = self._folder / PurePosixPath(name)
            try:
                if any(file.resolve().is_relative_to((self._folder / each).resolve()) for each in OUTPUT_FOLDERS):
                    stand_in(file).unlink(missing_ok=True)
                    file.unlink(missing_ok=True)
                del self.entries[name]
            except OSError as error:
                notes.append(
                    f"{file} is out of date, but could not be deleted: {error.strerror}. Close it and delete it."
                )
        return notes

    def save(self) -> None:
        write_file(self._file, _ENTRIES.dump_json(self.entries, exclude_defaults=True))
