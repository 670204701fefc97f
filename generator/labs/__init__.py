"""Training labs. Each student has their own data and starting weights, and the key comes from training on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...assignments.lab_plan import VIEWS, asked_in
from ...assignments.labs import Lab
from ...assignments.loading import LoadedPredictor, Part
from ...assignments.phrasing import placeholders
from ...assignments.plan import check_names, names_in
from ...assignments.schema import Entry
from ...assignments.sheet import Problem
from ...assignments.toml_files import Misplaced, Place, locating
from ...engine.errors import InputError
from ...engine.network import Network
from ...engine.shape import Shape
from ...engine.training import Examples
from .batch import Batch
from .problem import lab_problem
from .sifting import Sifter


@dataclass(frozen=True)
class LabRun:
    """All that it takes to repeat one run with engine.training."""

    label: str
    shape: Shape
    start: Network
    rate: float
    epochs: int
    training: Examples
    testing: Examples | None
    one_by_one: bool  # an epoch updates after each example, not once from all of them


@dataclass(frozen=True)
class LabVersion:
    problem: Problem  # with all of its tables and charts
    runs: tuple[LabRun, ...]  # the first is the one to start from: where one rate settles, that one


def lab_problems(
    part: Part, count: int, random: np.random.Generator, textbook: bool = False, issued: Sequence[Problem] = ()
) -> list[Problem]:
    """Unless they are all the textbook's, their answers keep clear of the textbook's and of those already issued."""
    assert part.predictor
    sifter, example = _sifter(part.predictor, part.entry, textbook), _textbook_version(part.predictor)
    if textbook:
        return _problems(part, sifter, [example] * count, random)
    taken = [
        {each.name.removeprefix(f"{part.prefix}_"): each.answer for each in problem.questions} for problem in issued
    ]
    return _problems(part, sifter, sifter.versions(count, random, taken, example), random)


@lru_cache(maxsize=64)
def lab_version(predictor: LoadedPredictor, textbook: bool) -> LabVersion:
    """The textbook's version of the whole lab, or else one fixed draw that is nobody's own."""
    if predictor.lab is None:
        raise InputError(f"{predictor.name} has no training lab.")
    entry, random = _whole(predictor).changed(show=VIEWS), np.random.default_rng(1)
    sifter, example = _sifter(predictor, entry, textbook), _textbook_version(predictor)
    version = example if textbook else sifter.versions(1, random, example=example)[0]
    kind = sifter.kind

    def lab_run(prefix: str) -> LabRun:
        run, shape = kind.runs[prefix], kind.shape(version)
        last = replace(shape.layers[-1], has_biases=shape.layers[0].has_biases)
        return LabRun(
            kind.labels(version)[prefix], shape if run.middle else replace(shape, layers=(last,)),
            version.start_of(run), float(version.numbers[f"{prefix}rate"]), kind.epochs,
            kind.training(version, run), kind.testing(version), kind.lab.kind == "one-by-one",
        )  # fmt: skip

    [problem] = _problems(Part(entry, "lab", predictor=predictor), sifter, [version], random)
    return LabVersion(problem, tuple(map(lab_run, dict.fromkeys((kind.usual_run(version), *kind.runs)))))


def _problems(part: Part, sifter: Sifter, versions: list[Batch], random: np.random.Generator) -> list[Problem]:
    try:
        return [lab_problem(part, sifter, version, random) for version in versions]
    except (ArithmeticError, ValueError) as error:
        raise InputError(
            f"{sifter.source}: a version of the lab cannot be worked ({error}). Check its numbers."
        ) from None


def _whole(predictor: LoadedPredictor) -> Entry:
    return Entry(predictor=predictor.name, lab=True)


@lru_cache(maxsize=64)
def _textbook_version(predictor: LoadedPredictor) -> Batch:
    """What the file leaves open is one fixed draw."""
    sifter = _sifter(predictor, _whole(predictor), True)
    lab = sifter.plan.lab
    if sifter.plan.textbook and (lab.textbook_data or lab.data or lab.textbook_sentences):
        return sifter.fixed()
    return sifter.versions(1, np.random.default_rng(0))[0]


def _sifter(predictor: LoadedPredictor, entry: Entry, textbook: bool) -> Sifter:
    """The names of a lab's numbers come from running it, so this is where the file's use of them is checked."""
    plan = predictor.lab
    assert plan
    lab, spec = plan.lab, predictor.spec
    questions, keeps = (*lab.questions, *entry.questions), (*lab.keeps, *entry.keeps)
    sifter = Sifter(plan, questions, asked_in(plan, entry), keeps, str(predictor.path), textbook)
    numbers, words = list(sifter.sample.numbers), sifter.kind.word_names

    def check(section: Entry | Lab, place: Place) -> None:
        for at, question in enumerate(section.questions):
            if question.name in (*numbers, *words):
                raise Misplaced((*place, "questions", at, "name"), f"{question.name} is already taken; choose another")
            check_names(names_in(question), [*numbers, *words], (*place, "questions", at))
            for formula in (question.formula, *(choice.when for choice in question.choices)):
                check_names(formula.names() if formula else (), numbers, (*place, "questions", at))
            numbers.extend([question.name] if question.formula else [])
        for at, rule in enumerate(section.keeps):
            check_names(rule.names(), numbers, (*place, "keeps", at))
        for key, text in (("story", section.story), ("task", section.task)):
            check_names(placeholders(text), [*numbers, *words], (*place, key))

    with locating(predictor.path):
        check(lab, ("lab",))
        for key, text in (("story", "" if lab.story else spec.story), ("task", "" if lab.task else spec.task)):
            check_names(placeholders(text), [*numbers, *words], (key,))
    try:
        check(entry, ())
    except Misplaced as fault:
        raise InputError(f"In the assignment's problem on the {predictor.name} lab, {fault}") from None
    return sifter
