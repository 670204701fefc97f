"""A code exercise as a problem: cells to finish, and checks with inputs drawn for this student alone."""

import numpy as np

from ..assignments.exercises import EXERCISES
from ..assignments.loading import Part
from ..assignments.sheet import Call, CodeCell, Problem, Question


def exercise_problem(part: Part, random: np.random.Generator) -> Problem:
    entry, exercise = part.entry, EXERCISES[part.entry.exercise]
    given = [CodeCell(note="", source=exercise.given)] if exercise.given else []
    return Problem(
        number=None,
        title=entry.title or exercise.title,
        story=entry.story or exercise.story,
        task=entry.task,
        cells=(*given, *(CodeCell(note=each.note, source=each.starter) for each in exercise.functions)),
        questions=tuple(
            Question(
                name=f"code_{function.name}_{name}",
                number="",
                kind="code",
                prompt=check.label,
                skill="code",
                function=function.name,
                check=name,
                calls=tuple(
                    Call(arguments=[np.asarray(each).tolist() for each in call]) for call in check.draw(random)
                ),
            )
            for function in exercise.functions
            for name, check in function.checks.items()
        ),
    )
