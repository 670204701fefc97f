"""Whether this computer can print and run student code, found by doing both."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from ..engine.errors import InputError
from ..generator.pdf import Press, part
from ..grader.sandbox import SandboxKind, sandbox_report

_OUR_LETTERS = "José Nguyễn −1.5 × 2 ÷ ½"
_SCRIPTS = {
    "Arabic": "محمد",
    "Bengali": "রহমান",
    "Chinese": "王明",
    "Cyrillic": "Иван",
    "Devanagari": "अनिल",
    "Ethiopic": "አበበ",
    "Greek": "Νίκος",
    "Hebrew": "דוד",
    "Japanese": "さくら",
    "Korean": "김민준",
    "Thai": "สมชาย",
}


@dataclass(frozen=True)
class Finding:
    topic: str
    state: Literal["ok", "note", "broken"]
    text: str


def examine(sandbox: SandboxKind | None, on_note: Callable[[str], None]) -> Iterator[Finding]:
    yield from _printing()
    yield from _sandboxes(sandbox, on_note)


def _printing() -> Iterator[Finding]:
    page = part("print/test-page.html", paper="letter", samples=[_OUR_LETTERS, *_SCRIPTS.values()])
    try:
        pdf = Press().pdf([page], "Test page")
    except InputError as error:
        yield Finding("Printing", "broken", str(error))
        yield Finding("Fonts", "note", "They can be checked once printing works.")
        return
    yield Finding("Printing", "ok", "A test page was made as a PDF.")
    lacking = [script for script, sample in _SCRIPTS.items() if pdf.missing_letters.intersection(sample)]
    if pdf.warnings or pdf.missing_letters.intersection(_OUR_LETTERS):
        details = " ".join(pdf.warnings)
        yield Finding(
            "Fonts", "broken", f"handprop's own fonts did not load. Install handprop again. {details}".strip()
        )
    elif lacking:
        advice = "If your class has such names, install Noto Sans for that script (fonts.google.com/noto)."
        yield Finding("Fonts", "note", f"Worksheets print well, but not names in {', '.join(lacking)}. {advice}")
    else:
        yield Finding("Fonts", "ok", f"Worksheets print well, as do names in {', '.join(_SCRIPTS)}.")


def _sandboxes(chosen: SandboxKind | None, on_note: Callable[[str], None]) -> Iterator[Finding]:
    usual: tuple[SandboxKind, ...] = ("native", "wasm") if sys.platform == "linux" else ("wasm",)
    reasons: list[str] = []
    # The portable sandbox is downloaded only where it would be used.
    for kind in (chosen,) if chosen else usual:
        problem = sandbox_report((kind,), on_note)[kind]
        if problem is None:
            yield Finding("Sandbox", "ok", " ".join([*reasons, f"Student code runs in the {kind} sandbox."]))
            return
        reasons.append(f"The {kind} sandbox cannot be used: {problem}.")
    meanwhile = "Until then, plain answers are marked and those that need code to be run wait for you."
    yield Finding("Sandbox", "broken", " ".join([*reasons, meanwhile]))
