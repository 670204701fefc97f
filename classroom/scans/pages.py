"""Reading the pages of one scanned file into the record."""

import os
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ...assignments.scan_layout import PageLabel, SheetLayout
from ...engine.errors import InputError
from ...generator.files import write_file
from ...grader.scan.files import Page, Scan, open_scan
from ...grader.scan.pages import PageReading, read_page
from ..progress import Progress
from ..receiving import Problem
from ..record import Record
from ..record.sheets import issued_sheet
from ..school.downloads import Submission
from .keeping import file_name, kept_path
from .readings import note_change

_THREADS = min(os.cpu_count() or 1, 4)
_PAGES_AT_ONCE = 32  # to a transaction


class Source(NamedTuple):
    handout: str
    file: str
    origin: str
    late: bool


@dataclass
class FileReader:
    record: Record
    handout: str
    file: Submission
    layouts: Mapping[str, Sequence[SheetLayout]]
    again: bool
    problems: list[Problem] = field(default_factory=list)
    qualities: Counter[str] = field(default_factory=Counter)

    def read(self, progress: Progress) -> None:
        blanks = 0
        with open_scan(self.file.content) as scan, ThreadPoolExecutor(_THREADS) as threads:
            results = self._results(scan, threads, progress)
            while batch := list(islice(results, _PAGES_AT_ONCE)):
                with self.record.transaction():
                    for source, reading in batch:
                        if isinstance(reading, InputError):
                            self.problems.append(Problem(source.origin, str(reading)))
                        elif reading.is_blank:
                            blanks += 1
                        else:
                            self.qualities[reading.quality] += 1
                            store_page(self.record, source, reading, self._why_lost(reading.label))
        if blanks == scan.count > 1:
            self.problems.append(Problem(self.file.name, "Every page is blank. Turn the pile over, and scan it again."))

    def _results(
        self, scan: Scan, threads: ThreadPoolExecutor, progress: Progress
    ) -> Iterator[tuple[Source, PageReading | InputError]]:
        """In order, with a few pages under way at a time. Executor.map would take them all into memory first."""
        running: deque[Future[tuple[Source, PageReading | InputError]]] = deque()
        for number, page in enumerate(scan.pages, start=1):
            progress("Reading scans", number, scan.count)
            origin = f"{self.file.name}, page {number}" if scan.count > 1 else self.file.name
            if isinstance(page, InputError):
                self.problems.append(Problem(origin, str(page)))
                continue
            source = Source(self.handout, file_name(page.content, page.suffix), origin, self.file.late)
            seen = self.record.run("SELECT state, code, page FROM scan_pages WHERE file = ?", source.file)
            state, code, its_page = seen[0] if seen else ("new", "", 0)
            if state in ("new", "lost"):
                running.append(threads.submit(self._read_and_keep, source, page, None))
            elif state == "read" and self.again and code in self.layouts:
                running.append(threads.submit(self._read_and_keep, source, page, PageLabel(code, its_page)))
            if len(running) > 2 * _THREADS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def _read_and_keep(
        self, source: Source, page: Page, placed_as: PageLabel | None
    ) -> tuple[Source, PageReading | InputError]:
        try:
            reading = read_page(page, self.layouts, placed_as)
        except InputError as error:
            return source, error
        if not reading.is_blank:
            write_file(kept_path(self.record, source.file), page.content)
        return source, reading

    def _why_lost(self, label: PageLabel | None) -> str:
        if label is None:
            return "No sheet code could be read on this page."
        if label.code in self.layouts:
            return ""
        issued = issued_sheet(self.record, label.code)
        if issued is None:
            return f"This page has the code {label.code}, which is not one of this class's."
        if issued.handout == self.handout:
            return f"This page is from sheet {label.code}, which is not its sender's."
        return f"This is a page of {issued.handout}, not of {self.handout}."


def store_page(record: Record, source: Source, read: PageReading, why_lost: str = "") -> None:
    """Inside the caller's transaction. A reading that the teacher has confirmed stays confirmed."""
    label = read.label
    id = record.value(
        "INSERT INTO scan_pages (handout, file, origin, late, state, code, page, reason) "
        "VALUES (?1, ?2, ?3, ?4, ?5, (SELECT code FROM sheets WHERE code = ?6), ?7, ?8) ON CONFLICT (file) "
        "DO UPDATE SET handout = ?1, state = ?5, code = excluded.code, page = ?7, reason = ?8 RETURNING id",
        *(*source, "lost" if why_lost else "read", *(label or (None, None)), why_lost),
    )
    for question, reading in read.readings.items():
        stored = record.value(
            "INSERT INTO scan_readings (scan_page, question, finding, text, confidence) VALUES (?1, ?2, ?3, ?4, ?5) "
            "ON CONFLICT (scan_page, question) DO UPDATE SET finding = ?3, text = ?4, confidence = ?5 RETURNING id",
            *(id, question, reading.finding, reading.text, reading.confidence),
        )
        if question in read.pictures:
            record.run("INSERT OR REPLACE INTO scan_pictures VALUES (?, ?)", stored, read.pictures[question])
    if label and not why_lost:
        note_change(record, label.code)
