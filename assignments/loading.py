"""Predictors and assignments, read from their files and checked whole."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ..engine.errors import InputError
from .catalog import Catalog, plain_name
from .exercises.placing import check_exercises
from .lab_plan import LabPlan, check_lab_entry, lab_plan_of
from .plan import Plan, check_plain_questions, plan_for, plan_of
from .reminders import REMINDERS
from .schema import AssignmentFile, Entry, Guide, Predictor
from .sheet import Purpose, Rule
from .toml_files import Misplaced, Place, load, locating, suggestion


@dataclass(frozen=True, eq=False)
class LoadedPredictor:
    name: str
    path: Path
    spec: Predictor
    plan: Plan | None  # None where it has only a lab
    lab: LabPlan | None = None


@dataclass(frozen=True, eq=False)
class Part:
    """One problem of an assignment."""

    entry: Entry
    prefix: str  # starts the name of each of its questions
    section: str = ""  # the heading that it comes under
    predictor: LoadedPredictor | None = None
    plan: Plan | None = None  # for a hand problem


@dataclass(frozen=True, eq=False)
class Assignment:
    name: str
    title: str
    aim: str
    purpose: Purpose
    rules: tuple[Rule, ...]
    parts: tuple[Part, ...]
    guide: Guide


def load_predictor(path: Path) -> LoadedPredictor:
    status = path.stat()
    return _predictor_as_saved(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=128)
def _predictor_as_saved(path: Path, saved: int, size: int) -> LoadedPredictor:
    spec = load(path, Predictor)
    with locating(path):
        plan = plan_of(spec, str(path)) if spec.rounds or not spec.lab else None
        lab = lab_plan_of(spec, spec.lab) if spec.lab else None
        return LoadedPredictor(plain_name(path.stem), path, spec, plan, lab)


def load_assignment(path: Path, catalog: Catalog) -> Assignment:
    file = load(path, AssignmentFile)
    with locating(path):
        for at, rule in enumerate(file.rules):
            if rule not in REMINDERS:
                raise Misplaced(("rules", at), f"there is no rule called {rule}; {suggestion(rule, [*REMINDERS])}")
        check_exercises(file.problems)
        predictors = [_predictor_for(entry, catalog, ("problems", at)) for at, entry in enumerate(file.problems)]
        return _assignment(plain_name(path.stem), file, predictors)


def assignment_on(predictor: LoadedPredictor) -> Assignment:
    """A worked example, a frame and a bare problem, and then its lab."""
    name, plan = predictor.name, predictor.plan
    entries = [Entry(predictor=name, help=help) for help in ("worked", "frame", "bare")] if plan else []
    entries += [Entry(predictor=name, lab=True)] if predictor.lab else []
    rules = ["forward", "bias", "relu"] if plan else []
    rules += ["output-error", "middle-error", "inactive"] if plan and plan.shape.has_targets else []
    rules += ["adjustment", "new-weight"] if plan and plan.shape.has_rate else []
    file = AssignmentFile(title=predictor.spec.title, rules=tuple(rules), problems=tuple(entries))
    return _assignment(name, file, [predictor] * len(entries))


def _predictor_for(entry: Entry, catalog: Catalog, place: Place) -> LoadedPredictor | None:
    if not entry.predictor:
        return None
    if entry.predictor not in catalog.predictor_names:
        hint = suggestion(entry.predictor, catalog.predictor_names)
        raise Misplaced((*place, "predictor"), f"there is no predictor called {entry.predictor}; {hint}")
    return catalog.predictor(entry.predictor)


def _assignment(name: str, file: AssignmentFile, predictors: list[LoadedPredictor | None]) -> Assignment:
    parts: list[Part] = []
    for at, (entry, predictor) in enumerate(zip(file.problems, predictors, strict=True)):
        place, plan = ("problems", at), None
        if predictor and not entry.lab:
            if predictor.plan is None:
                raise Misplaced(place, f"{predictor.name} has no hand problem; add lab = true")
            plan = plan_for(predictor.plan, entry, place)
        elif not entry.lab:
            check_plain_questions(entry, place)
        elif predictor and predictor.lab:
            check_lab_entry(predictor.lab, entry, place)
        else:
            raise Misplaced((*place, "lab"), "needs a predictor that has a [lab] table")
        if entry.help == "worked" and not plan:
            raise Misplaced((*place, "help"), "only a predictor's hand problem can be worked")
        prefix = _prefix(entry, predictor, [part.prefix for part in parts])
        parts.append(Part(entry, prefix, entry.section or (parts[-1].section if parts else ""), predictor, plan))
    if all(part.entry.help == "worked" or part.entry.extension or part.entry.optional for part in parts):
        raise InputError(f"The assignment {name} needs a problem that every student answers.")
    rules = tuple(REMINDERS[rule] for rule in file.rules)
    return Assignment(name, file.title, file.aim, file.purpose, rules, tuple(parts), file.guide)


def _prefix(entry: Entry, predictor: LoadedPredictor | None, taken: list[str]) -> str:
    if entry.help == "worked":
        return ""
    if predictor:
        first_word = predictor.name.split("-")[0]
        usual = predictor.spec.prefix or (first_word if first_word.isascii() and first_word.isalpha() else "net")
    else:
        usual = "words" if entry.words else "design" if entry.design else "code" if entry.exercise else "think"
    prefix = entry.prefix or usual
    return next(each for each in (prefix, *(f"{prefix}{n}" for n in range(2, len(taken) + 3))) if each not in taken)
