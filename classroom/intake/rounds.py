"""One round of marking: everything that has been received for a handout and not yet read."""

from collections.abc import Sequence

from ...engine.errors import InputError
from ...grader.sandbox import Sandbox
from ..progress import Progress
from ..record import Record
from ..record.locks import turn_at
from ..record.sheets import find_handout
from ..record.submissions import Held, Received, finish, hold
from ..scoring import save, weigh
from ..wording import counted, listed
from .notebooks import take_notebooks
from .outcome import Intake
from .ownership import Owners
from .tables import take_table


def mark_files(
    record: Record, handout: str, files: Sequence[Received], sandbox: Sandbox, progress: Progress
) -> list[str]:
    """Returns notes for the teacher. The caller holds the turn at reading."""
    try:
        return _mark_round(record, handout, files, sandbox, progress)
    except (InputError, OSError):
        raise
    except Exception as fault:
        # The file that we trip over would otherwise stay in the queue, and stop every later run too.
        if len(files) == 1:
            reason = (
                f"A fault in handprop stopped it from being marked ({type(fault).__name__}: {str(fault)[:200]}). "
                "It is kept, and has changed no mark. Mark it by hand, and please report the fault."
            )
            finish(record, files[0].id, [reason], read_again=True)
            return []
    halves = files[: len(files) // 2], files[len(files) // 2 :]
    return [note for half in halves for note in mark_files(record, handout, half, sandbox, progress)]


def _mark_round(
    record: Record, handout: str, files: Sequence[Received], sandbox: Sandbox, progress: Progress
) -> list[str]:
    owners, intake = Owners(record, find_handout(record, handout)), Intake()
    take_notebooks(owners, [file for file in files if file.kind == "notebook"], sandbox, progress, intake)
    for file in files:
        if file.kind == "table":
            take_table(owners, file, intake)
    with turn_at("marking", record.folder):
        weighed = weigh(record, intake.in_order(), progress)
        for work, numbers in weighed.lowering:
            owner = owners.owner_name(owners.sheets[work.code])
            reason = f"We cannot tell who sent it, and it would lower the marks of {owner} for {listed(numbers)}."
            intake.held.append(Held(work, handout, reason))
        with record.transaction():
            replaced = save(record, weighed)
            for held in intake.held:
                hold(record, held)
            for file in files:
                finish(record, file.id, intake.problems[file.id], read_again=file.id in intake.read_again)
    practice = [owners.sheets[code] for code in weighed.marks if owners.sheets[code].kind == "practice"]
    elsewhere = [each.handout for each in practice if each.handout != handout]
    return [
        *owners.notes,
        *intake.notes,
        *replaced,
        *intake.sandbox_notes(sandbox, handout),
        *(
            f"Marked {counted(elsewhere.count(name), 'practice sheet')} too: handprop marks {name}"
            for name in dict.fromkeys(elsewhere)
        ),
    ]
