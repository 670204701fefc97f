"""What each press of a button does to the state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar, get_args

from werkzeug.exceptions import Forbidden

from ....assignments.lab_plan import words_of
from ....engine.errors import InputError
from ....grader.typed import quoted
from . import swift
from .exhibit import Exhibit
from .guessing import advice, is_right
from .numbers import LARGEST, typed_given, typed_number, typed_rate
from .state import Numbers, State, View
from .walk import Walk, walk_of

_MOST_WORDS = 12
_NEXT_VIEW: dict[View, View] = {"forward": "back", "back": "update"}
_STALE = "That is not part of this network. Reload the page."


@dataclass
class Turn:
    """One action on one state, and what there is to say about it."""

    exhibit: Exhibit
    state: State
    lock: str = ""  # why its numbers cannot be changed
    remark: str = ""
    tone: Literal["good", "warn", "bad", ""] = ""
    is_training: bool = False  # the run has further to go

    @property
    def numbers(self) -> Numbers:
        return Numbers(self.exhibit, self.state)

    @property
    def walk(self) -> Walk:
        if self.state.view == "swift":
            raise InputError("Swift mode has no single steps. Choose Forward, Back or Update.")
        return walk_of(self.numbers)

    @property
    def end(self) -> int:
        return 2 * len(self.walk.steps(self.state.view))

    def go(self, position: int) -> None:
        state = self.state
        state.position, state.lit = position, ""
        state.revealed = max(state.revealed, (position + 1) // 2)

    def open(self, view: View) -> None:
        self.state.view, self.state.revealed = view, 0
        self.go(0)


Action = Callable[[Turn, str, str], None]
ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """It gets the name of what was pressed or typed in, and the text."""
    ACTIONS[function.__name__.rstrip("_")] = function
    return function


@action
def look(turn: Turn, name: str, text: str) -> None:
    """Nothing changes."""


@action
def view(turn: Turn, name: str, text: str) -> None:
    turn.open(_one_of(name, get_args(View)))


@action
def next_(turn: Turn, name: str, text: str) -> None:
    """Reveal the value, or check the guess at it, or move on."""
    state = turn.state
    if state.position < turn.end and not state.position % 2 and text.strip():
        step, guess = turn.walk.steps(state.view)[state.position // 2], typed_number(text)
        if not is_right(turn.walk, step, guess):
            turn.remark, turn.tone, state.lit = advice(turn.walk, step, guess), "warn", ""
            return
        turn.remark, turn.tone = "Right!", "good"
    if state.position < turn.end:
        turn.go(state.position + 1)
    elif state.view in _NEXT_VIEW:
        turn.open(_NEXT_VIEW[state.view])
    else:
        _keep_new_weights(turn)


def _keep_new_weights(turn: Turn) -> None:
    exhibit, state, walk = turn.exhibit, turn.state, turn.walk
    if exhibit.examples[state.example].is_testing:
        raise InputError("A network never learns from its testing data. Choose one of its training examples.")
    new = {name: walk.values[exhibit.shape.name("new", *weight.place)] for name, weight in exhibit.weights.items()}
    if max(map(abs, new.values())) > LARGEST:
        raise InputError(swift.BLEW_UP)
    if exhibit.one_by_one or exhibit.training_count == 1:
        swift.count_epochs(turn.numbers, 1)
    state.weights = {name: str(weight) for name, weight in new.items()}
    state.example = (state.example + 1) % exhibit.training_count
    turn.remark, turn.tone = "The network now has its new weights.", "good"
    turn.open("forward")


@action
def previous(turn: Turn, name: str, text: str) -> None:
    turn.state.revealed = 0
    turn.go(max(min(turn.state.position, turn.end) - 1, 0))


@action
def finish(turn: Turn, name: str, text: str) -> None:
    turn.go(turn.end)


@action
def jump(turn: Turn, name: str, text: str) -> None:
    """To a step: its working if it has been revealed, and otherwise its question."""
    names = [step.name for step in turn.walk.steps(turn.state.view)]
    at = names.index(_one_of(name, names))
    turn.go(2 * at + (at < turn.state.revealed))


@action
def light(turn: Turn, name: str, text: str) -> None:
    """Choosing the lit connection again, or none, puts it out."""
    lines = ["", *(each.name for each in turn.exhibit.weights.values() if each.source)]
    state = turn.state
    state.lit = "" if _one_of(name, lines) == state.lit else name
    if state.lit and state.view == "update":
        # A large network has too many updates to step through in search of this one.
        at = [(step.node, step.source) for step in turn.walk.steps("update")].index(turn.exhibit.weights[name].place)
        state.position = 2 * at + (at < state.revealed)


@action
def example(turn: Turn, name: str, text: str) -> None:
    turn.state.example = int(_one_of(name, [*map(str, range(len(turn.exhibit.examples)))]))


@action
def edit(turn: Turn, name: str, text: str) -> None:
    exhibit, state = turn.exhibit, turn.state
    if turn.lock:
        raise Forbidden(turn.lock)
    if name in exhibit.weights:
        state.weights[name] = str(typed_given(text))
    else:
        state.rows.setdefault(state.example, {})[_one_of(name, [*exhibit.columns])] = str(typed_given(text))
    state.has_typed = True


@action
def rate(turn: Turn, name: str, text: str) -> None:
    """A lab's own rates are part of its version, so they can be chosen even while its numbers are locked."""
    chosen = typed_rate(text)
    if chosen not in turn.exhibit.rates:
        if turn.lock:
            raise Forbidden(turn.lock)
        turn.state.has_typed = True
    turn.state.rate = str(chosen)


@action
def restart(turn: Turn, name: str, text: str) -> None:
    """In swift mode the rate and the curve are kept, to compare one rate with another."""
    was = turn.state
    turn.state = swift.restarted(turn.numbers) if was.view == "swift" else State.start(turn.exhibit)
    turn.state.view, turn.state.example = was.view, was.example


@action
def train(turn: Turn, name: str, text: str) -> None:
    """One epoch if the name says so, and otherwise the next few of a whole run."""
    exhibit, state = turn.exhibit, turn.state
    left = exhibit.epochs - state.epoch % exhibit.epochs
    epochs = 1 if name == "once" else min(swift.stride_of(exhibit), left)
    state.view = "swift"
    if stopped := swift.advance(turn.numbers, epochs):
        turn.remark, turn.tone = stopped, "bad"
    turn.is_training = not stopped and name != "once" and epochs < left


@action
def data(turn: Turn, name: str, text: str) -> None:
    turn.state.data = _one_of(name, ["training", "testing"] if turn.exhibit.has_testing else ["training"])


@action
def word(turn: Turn, name: str, text: str) -> None:
    """Typed words start a sentence, and a pressed word carries it on. The model sees only the last."""
    known = [node.label for node in turn.exhibit.shape.inputs] if turn.exhibit.is_words else []
    words = [*turn.state.words, name] if name else words_of(text)
    if not known:
        raise InputError(_STALE)
    if not words or words[-1] not in known:
        trouble = (
            f"It has never read {quoted(words[-1])}, so it cannot say what comes next." if words else "Type a word."
        )
        raise InputError(f"{trouble} It knows these words: {', '.join(known)}.")
    turn.state.words, turn.state.view = words[-_MOST_WORDS:], "swift"


Choice = TypeVar("Choice", bound=str)


def _one_of(name: str, choices: Sequence[Choice]) -> Choice:
    for choice in choices:
        if choice == name:
            return choice
    raise InputError(_STALE)
