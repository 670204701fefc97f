"""A student's own diagram, with their answers written in and a tick or a cross on each."""

from dataclasses import replace

from ...assignments.sheet import Problem
from ...generator.diagrams import LARGE, STANDARD, Picture, diagrams_of, picture_of
from ...generator.diagrams.picture import Text
from ...grader.marks import Marks


def marked_diagram(problem: Problem, round: int, written: dict[str, str], marks: Marks, large: bool) -> Picture | None:
    diagrams = diagrams_of(problem, LARGE if large else STANDARD)
    if not diagrams or diagrams[0].plain:
        return None
    diagram = diagrams[round - 1]
    picture = picture_of(diagram, written)
    signs = [
        Text("✓" if marks[name].earns else "✗", box.x + 2.5, box.bottom - 3, diagram.sizes.weight, True)
        for name, box in diagram.boxes.items()
        if name in marks and (marks[name].points or marks[name].status == "wrong")
    ]
    return replace(picture, texts=(*picture.texts, *signs))
