"""Runs one notebook. A statement that kills its interpreter is left out, and the rest are run again in a new one."""

import time
from dataclasses import dataclass, field

from ...assignments.sheet import Call
from ..answers import Outcome
from .contract import Host, Limits
from .session import Session, Stopped, open_session

# A function that has hung once gets this share of the time in its later trials.
_SECOND_CHANCE = 0.1


@dataclass(frozen=True)
class Step:
    cell: int
    source: str
    binds: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Trial:
    """Calls to one of the student's functions."""

    name: str
    function: str
    calls: tuple[Call, ...]
    helpers: str = ""  # source whose definitions stand in for the student's own during the calls


@dataclass(frozen=True)
class Program:
    steps: tuple[Step, ...]
    variables: tuple[str, ...] = ()  # read when the steps have run
    trials: tuple[Trial, ...] = ()


@dataclass
class Results:
    """A variable or trial that is in neither its own table nor `stopped` was not reached in the notebook's time."""

    errors: dict[int, str] = field(default_factory=dict)  # by the step's place
    values: dict[str, Outcome] = field(default_factory=dict)
    outcomes: dict[str, tuple[Outcome, ...]] = field(default_factory=dict)
    stopped: dict[str, str] = field(default_factory=dict)


def forget(names: frozenset[str]) -> str:
    """Code that leaves the names undefined, so that nothing is worked out from a stale value."""
    return "\n".join(f"globals().pop({name!r}, None)" for name in sorted(names))


def run_program(program: Program, host: Host, limits: Limits) -> Results:
    run = _Run(program)
    seconds_left = limits.notebook_seconds
    while seconds_left > 0:
        # The time that a sandbox takes to start is not the student's.
        with open_session(host, limits) as session:
            deadline = time.monotonic() + seconds_left
            try:
                run.attempt(session, deadline)
                break
            except Stopped:
                seconds_left = deadline - time.monotonic()
    return run.results


class _Run:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._killers: set[int] = set()
        self._hung_functions: set[str] = set()
        self.results = Results()

    def attempt(self, session: Session, deadline: float) -> None:
        self._run_steps(session, deadline)
        for name in self._program.variables:
            if name not in self.results.values and name not in self.results.stopped:
                session.start_cell(deadline)
                try:
                    self.results.values[name] = session.ask({"read": name})
                except Stopped as reason:
                    self.results.stopped[name] = str(reason)
                    raise
        for trial in self._program.trials:
            if trial.name not in self.results.outcomes and trial.name not in self.results.stopped:
                self._try(trial, session, deadline)

    def _run_steps(self, session: Session, deadline: float) -> None:
        steps = self._program.steps
        for place, step in enumerate(steps):
            if place == 0 or step.cell != steps[place - 1].cell:
                session.start_cell(deadline)
            self._run_step(place, session)
        # Students run cells in any order, so a step may use a name that is set further down.
        last_binder = {name: place for place, step in enumerate(steps) for name in step.binds}
        waiting = [place for place in sorted(set(last_binder.values())) if self._lacks_a_name(place)]
        waiting = [place for place in waiting if all(last_binder[name] == place for name in steps[place].binds)]
        while waiting:
            for place in waiting:
                session.start_cell(deadline)
                self._run_step(place, session)
            still_waiting = list(filter(self._lacks_a_name, waiting))
            waiting = still_waiting if still_waiting != waiting else []

    def _lacks_a_name(self, place: int) -> bool:
        return self.results.errors.get(place, "").startswith("NameError")

    def _run_step(self, place: int, session: Session) -> None:
        step = self._program.steps[place]
        try:
            if place in self._killers:
                session.ask({"run": forget(step.binds)})
            elif error := session.ask({"run": step.source}).error:
                self.results.errors[place] = error
            else:
                self.results.errors.pop(place, None)
        except Stopped as reason:
            self._killers.add(place)
            self.results.errors[place] = f"it {reason}"
            raise

    def _try(self, trial: Trial, session: Session, deadline: float) -> None:
        session.start_cell(deadline, _SECOND_CHANCE if trial.function in self._hung_functions else 1)
        try:
            self.results.outcomes[trial.name] = tuple(
                session.ask({"call": trial.function, "arguments": call.arguments, "helpers": trial.helpers})
                for call in trial.calls
            )
        except Stopped as reason:
            self._hung_functions.add(trial.function)
            self.results.stopped[trial.name] = str(reason)
            raise
