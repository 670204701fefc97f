"""From received notebooks to tries, held work and problems."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from ...assignments.codes import read_code
from ...engine.errors import InputError
from ...grader.answers import Answers
from ...grader.notebook import Notebook, parse_notebook
from ...grader.notebook.reading import NO_SANDBOX, read_answers
from ...grader.sandbox import Sandbox
from ..progress import Progress
from ..record import Record
from ..record.sheets import load_sheet
from ..record.submissions import Held, Received, content_of
from ..record.tries import Try
from .outcome import Intake
from .ownership import Owners, Verdict

_NO_CODE = (
    "It has no sheet code, so we cannot tell whose it is. "
    'Ask the student to add a cell with sheet_code = "…" and the code from their sheet.'
)


@dataclass(frozen=True)
class Job:
    """A notebook and the sheet that it is to be read against."""

    file: Received
    notebook: Notebook
    code: str
    may_lower: bool = True
    needs_answers: bool = False  # it has no code, so with no answers either it is some other notebook
    was_read: bool = False  # then reading it with no sandbox must not take its marks away


def take_notebooks(
    owners: Owners, files: Sequence[Received], sandbox: Sandbox, progress: Progress, intake: Intake
) -> None:
    parsed = []
    for file in files:
        try:
            parsed.append((file, parse_notebook(content_of(owners.record, file.id) or b"")))
        except InputError as error:
            intake.problems[file.id].append(str(error))
    # Those whose sender we know go first, so that it is a stranger's file that is held when two have one code.
    parsed.sort(key=lambda pair: (pair[0].sender is None, not _is_own(owners, *pair)))
    senders = _Senders(owners.record)
    with owners.record.transaction():
        jobs = [job for file, notebook in parsed if (job := _job(owners, senders, file, notebook, intake))]
    read_notebooks(owners.record, sorted(jobs, key=lambda job: job.file.id), sandbox, progress, intake)


def read_notebooks(record: Record, jobs: Sequence[Job], sandbox: Sandbox, progress: Progress, intake: Intake) -> None:
    if not jobs:
        return
    progress("Reading notebooks", 0, len(jobs))
    read = read_answers(((job.notebook, load_sheet(record, job.code)) for job in jobs), sandbox)
    for done, (job, answers) in enumerate(zip(jobs, read, strict=True), start=1):
        if lacked_sandbox := any(answer.doubt == NO_SANDBOX for answer in answers.values()):
            intake.read_again.add(job.file.id)
        if job.needs_answers and not answers:
            intake.problems[job.file.id].append(_NO_CODE)
        elif not (lacked_sandbox and job.was_read):
            intake.offer(_try(job.file, job.code, answers), may_lower=job.may_lower)
        progress("Reading notebooks", done, len(jobs))


def _try(file: Received, code: str, answers: Answers) -> Try:
    return Try(
        code=code,
        answers=answers,
        source="notebook",
        origin=file.name,
        key=f"file {file.id}",
        submission=file.id,
        arrival=file.id,
        late=file.late,
        attempt=file.attempt,
        sent_at=file.sent_at,
        received_at=file.received_at,
    )


class _Senders:
    """Who has sent each code: a student's id, or the name that the school's system gave. Empty where unknown."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._added: dict[str, set[str]] = defaultdict(set)

    def of(self, code: str) -> set[str]:
        rows = self._record.run(
            "SELECT coalesce(sender, named_sender, '') FROM tries "
            "LEFT JOIN submissions ON submissions.id = submission WHERE code = ?",
            code,
        )
        return {row[0] for row in rows} | self._added[code]

    def add(self, code: str, file: Received) -> None:
        self._added[code].add(file.sender or file.named_sender)


def _is_own(owners: Owners, file: Received, notebook: Notebook) -> bool:
    return any(owners.sheets[code].student == file.sender for code in notebook.codes if code in owners.sheets)


def _job(owners: Owners, senders: _Senders, file: Received, notebook: Notebook, intake: Intake) -> Job | None:
    record = owners.record
    if code := record.value("SELECT code FROM tries WHERE submission = ?", file.id):
        return Job(file, notebook, code, was_read=True)
    if record.value("SELECT 1 FROM held WHERE submission = ?", file.id):
        return None
    name = notebook.typed_name or file.named_sender
    try:
        verdict = _sheet_of(owners, file, notebook)
    except InputError as error:
        intake.problems[file.id].append(str(error))
        return None
    issued, others = owners.sheets[verdict.code], senders.of(verdict.code)
    sender = file.sender
    is_only_renamed = PurePosixPath(file.name).stem == sender and not file.named_sender
    if is_only_renamed and not verdict.doubt and not others and issued.student not in (None, sender):
        # A name like the one we gave the file says less than the code inside, unless that code has come in already.
        intake.notes.append(
            f"{file.name} is named for {owners.student_name(sender or '')}, but holds the sheet of "
            f"{owners.owner_name(issued)}, who gets its marks."
        )
        sender = None
    if not verdict.doubt:
        verdict = owners.judge(verdict.code, sender, name)
    is_stranger = sender is None and file.named_sender not in others - {""}
    if not verdict.doubt and is_stranger and file.named_sender and others - {""}:
        verdict = Verdict(
            verdict.code, f"It came from {file.named_sender}, but someone else has sent {verdict.code} too."
        )
    if verdict.doubt:
        intake.held.append(Held(_try(file, verdict.code, {}), file.handout, verdict.doubt, sender, name))
        return None
    senders.add(verdict.code, file)
    return Job(file, notebook, verdict.code, may_lower=not is_stranger, needs_answers=not notebook.codes)


def _sheet_of(owners: Owners, file: Received, notebook: Notebook) -> Verdict:
    known = [owners.sheets[code] for code in notebook.codes if code in owners.sheets]
    if notebook.codes and not known:
        raise owners.unknown(notebook.codes[0])
    if len(known) == 1 and known[0].code == notebook.codes[0]:
        return Verdict(known[0].code)
    if known:
        # Cells pasted from a classmate's notebook, or from the student's own earlier sheet, bring their codes along.
        own = [each for each in known if file.sender and each.student == file.sender]
        if (own or known)[0].code == notebook.codes[0] and (
            own or len({each.student for each in known}) == 1 or _says_code(notebook)
        ):
            return Verdict(notebook.codes[0])
        codes = " and ".join(notebook.codes[:4])
        return Verdict((own or known)[0].code, f"It holds more than one sheet code: {codes}.")
    theirs = owners.by_student[file.sender] if file.sender else []
    if notebook.typed_code and (likely := owners.likely(notebook.typed_code)):
        if file.sender and likely.student == file.sender:
            return Verdict(likely.code)
        mistyped = f"Its sheet code, {notebook.typed_code}, is mistyped"
        return Verdict(
            likely.code, f"{mistyped}: it is most likely {likely.code}, that of {owners.owner_name(likely)}."
        )
    if len(theirs) == 1:
        return Verdict(theirs[0].code)
    if notebook.typed_code:
        raise InputError(f"Its sheet code, {notebook.typed_code}, is not valid. Ask the student to correct it.")
    raise InputError(_NO_CODE)


def _says_code(notebook: Notebook) -> bool:
    """Whether `sheet_code` has a valid code, which is then the first."""
    return read_code(notebook.typed_code or "") is not None
