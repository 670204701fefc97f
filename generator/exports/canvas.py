"""A Canvas quiz, as a QTI 1.2 package: a group of versions for each question."""

import hashlib
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from ...assignments.sheet import Question
from ...engine.numbers import decimal_places, rounding_margin
from .packing import xml_file, zip_file
from .quiz import Item, Quiz
from .statement import Statements

# Canvas rounds what a student types to this many places.
_TYPED_PLACES = 4
_PICTURES = "pictures"


@dataclass(frozen=True)
class _Entry:
    text: str
    solution: str
    question: Question | None  # None for an example
    right: list[tuple[Fraction, Fraction]]  # each number that earns the point, with its margin


def canvas_zip(quiz: Quiz, class_dir: Path | None = None) -> bytes:
    statements = Statements(quiz, f"%24IMS-CC-FILEBASE%24/{_PICTURES}", class_dir)
    groups = [(group, [_entry(statements, item) for item in group.versions]) for group in quiz.groups]
    # Canvas overwrites a quiz whose identifier it has seen, so one with other questions needs another.
    id = f"handprop{hashlib.sha256(repr([quiz.title, *(entries for _, entries in groups)]).encode()).hexdigest()[:16]}"
    pictures = {f"{_PICTURES}/{name}": png for name, png in statements.pictures.items()}
    context = {"quiz": quiz, "id": id, "introduction": str(statements.introduction())}
    files = {
        "imsmanifest.xml": xml_file("canvas/imsmanifest.xml", class_dir, pictures=list(pictures), **context),
        f"{id}/{id}.xml": xml_file("canvas/quiz.xml", class_dir, groups=groups, **context),
        f"{id}/assessment_meta.xml": xml_file("canvas/assessment_meta.xml", class_dir, **context),
    }
    return zip_file(files | pictures)


def _entry(statements: Statements, item: Item) -> _Entry:
    text = statements.statement(item)
    if not item.problem.questions:
        return _Entry(str(text), "", None, [])
    (question,) = item.problem.questions
    key = item.keys.get(question.name)
    right = [(value, max(key.margin, _lost_in_typing(value))) for value in key.right] if key else []
    solution = statements.solution(item, with_mistakes=True)
    return _Entry(f"{text}\n{statements.prompt(item, question)}", str(solution), question, right)


def _lost_in_typing(value: Fraction) -> Fraction:
    return rounding_margin(_TYPED_PLACES) if (decimal_places(value) or 0) > _TYPED_PLACES else Fraction(0)
