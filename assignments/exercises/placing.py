"""Which exercises an assignment file may hold together."""

from collections.abc import Sequence

from ..schema import Entry
from ..toml_files import Misplaced, suggestion
from . import EXERCISES


def check_exercises(entries: Sequence[Entry]) -> None:
    names = [entry.exercise for entry in entries]
    for at, name in enumerate(names):
        place = ("problems", at, "exercise")
        if not name:
            continue
        if name not in EXERCISES:
            raise Misplaced(place, f"there is no exercise called {name}; {suggestion(name, [*EXERCISES])}")
        if name in names[:at]:
            raise Misplaced(place, f"the exercise {name} is already in this assignment")
        if entries[at].questions:
            raise Misplaced(place, "an exercise is not on paper, so give its questions a problem of their own")
        if any(entry.lab for entry in entries):
            raise Misplaced(place, f"a lab's trainer would give away {name}; put them in different assignments")
        if spoiled := [each for each in EXERCISES[name].gives_away if each in names]:
            raise Misplaced(place, f"its helpers would give away {spoiled[0]}; put them in different assignments")
