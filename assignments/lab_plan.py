"""A lab before its numbers are drawn: its network, its data and its runs, checked against each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cached_property
from typing import get_args

from ..engine.formula import Formula
from ..engine.shape import Shape
from ..engine.steps import named_network, steps_of
from .fields import Draw
from .givens import draws_of, shape_of, textbook_of
from .labs import MAX_RATES_EPOCHS, Lab, LabKind, View
from .plan import check_names, in_order
from .question_specs import QuestionSpec
from .schema import Entry, Predictor
from .toml_files import Misplaced, Place, plain_key, suggestion

# Epochs × examples × weights, over all of one student's runs.
MAX_WORK = 10_000_000
MAX_ALL_EPOCHS = 20_000
VIEWS: tuple[View, ...] = get_args(View)

_DATA_KEYS = {"example", "examples", "each", "data", "textbook_data"}
_EPOCH_KEYS = {"epochs", "textbook_epochs"}
_WORD_KEYS = {"examples", "sentences", "textbook_sentences", "after"}
_MEASURE_KEYS = {"runs", "testing", "shuffle", "measure", "measure_places"}
_OWN_KEYS: dict[LabKind, set[str]] = {
    "one-by-one": _DATA_KEYS,
    "rates": _DATA_KEYS | {"epochs", "runs"},
    "training": _DATA_KEYS | _EPOCH_KEYS | _MEASURE_KEYS,
    "next-word": _WORD_KEYS | _EPOCH_KEYS,
}
_NEEDED_KEYS: dict[LabKind, tuple[str, ...]] = {
    "one-by-one": (),
    "rates": ("epochs", "runs"),
    "training": ("epochs",),
    "next-word": ("epochs", "examples", "sentences", "after"),
}


@dataclass(frozen=True, eq=False)
class LabPlan:
    lab: Lab
    shape: Shape
    draws: dict[str, Draw]  # the starting weights, and the file's [numbers]
    textbook: dict[str, Fraction]  # those of them that the textbook fixes
    epochs: int

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The names of one example's inputs, then of its targets."""
        targets = (self.shape.name("target", node.name) for node in self.shape.layers[-1].nodes)
        return (*(node.name for node in self.shape.inputs), *targets)

    @cached_property
    def examples(self) -> int:
        """How many it trains on. For the next word, these are sentences."""
        return self.lab.examples or len(self.lab.data) - self.lab.testing

    @cached_property
    def weight_names(self) -> tuple[str, ...]:
        layers = named_network(self.shape)
        groups = (each for layer in layers for each in (layer.weights, layer.biases) if each is not None)
        return tuple(str(name) for group in groups for name in group.flat)

    @cached_property
    def work(self) -> int:
        seen = sum(run.examples or self.examples for run in self.lab.all_runs.values())
        pairs = max((len(words_of(sentence)) - 1 for sentence in self.lab.sentences), default=1)
        return self.epochs * seen * pairs * len(self.weight_names)


def words_of(sentence: str) -> list[str]:
    return re.findall(r"\w+(?:['’-]\w+)*", sentence.lower())


def lab_plan_of(predictor: Predictor, lab: Lab) -> LabPlan:
    _check_keys(lab)
    by_hand = shape_of(predictor)
    placed = draws_of(predictor, by_hand)
    shape = Shape(by_hand.inputs, by_hand.layers, loss=by_hand.loss)
    draws: dict[str, Draw] = {}
    plan = LabPlan(lab, shape, draws, textbook_of(predictor, by_hand, placed) or {}, lab.epochs or 1)
    _check_network(plan)
    waiting = [*plan.weight_names, *(name for name in predictor.numbers if name not in lab.each)]
    while waiting:
        if (name := waiting.pop()) not in draws:
            draws[name], place = placed[name]
            waiting += _checked_names(draws[name], placed, place)
    for name, draw in lab.each.items():
        _checked_names(draw, [*predictor.numbers, *lab.each], ("lab", "each", name))
    in_order({name: draw for name, draw in (draws | lab.each).items() if isinstance(draw, Formula)})
    (_check_sentences if lab.kind == "next-word" else _check_data)(plan)
    _check_runs(plan)
    _check_questions(lab.questions, (), shape, ("lab",))
    return plan


def check_lab_entry(plan: LabPlan, entry: Entry, place: Place) -> None:
    _check_questions(entry.questions, plan.lab.questions, plan.shape, place)
    names = [question.name for question in (*plan.lab.questions, *entry.questions)]
    for at, pattern in enumerate(map(plain_key, entry.ask or ())):
        if not any(fnmatchcase(name, pattern) for name in names):
            raise Misplaced((*place, "ask", at), f"this lab has no question {pattern}; {suggestion(pattern, names)}")
    if not asked_in(plan, entry):
        raise Misplaced((*place, "ask"), "should not be empty")
    for at, view in enumerate(map(plain_key, entry.show or ())):
        if view not in VIEWS:
            raise Misplaced((*place, "show", at), f"a lab has no {view} to show; {suggestion(view, [*VIEWS])}")


def asked_in(plan: LabPlan, entry: Entry) -> list[QuestionSpec]:
    patterns = ["*"] if entry.ask is None else [*map(plain_key, entry.ask)]
    chosen = (each for each in plan.lab.questions if any(fnmatchcase(each.name, pattern) for pattern in patterns))
    return [*chosen, *entry.questions]


def shown_in(plan: LabPlan, entry: Entry) -> set[str]:
    views = plan.lab.show if entry.show is None else entry.show
    return set(VIEWS if views is None else map(plain_key, views))


def _checked_names(draw: Draw, known: Iterable[str], place: Place) -> list[str]:
    names = list(draw.names()) if isinstance(draw, Formula) else []
    check_names(names, list(known), place)
    return names


def _check_keys(lab: Lab) -> None:
    for key in sorted(lab.model_fields_set & set().union(*_OWN_KEYS.values()) - _OWN_KEYS[lab.kind]):
        raise Misplaced(("lab", key), f'has no use in a lab of kind "{lab.kind}"; remove it')
    for key in _NEEDED_KEYS[lab.kind]:
        if not getattr(lab, key):
            raise Misplaced(("lab",), f'needs {key}, as its kind is "{lab.kind}"')


def _check_network(plan: LabPlan) -> None:
    shape, last = plan.shape, len(plan.shape.layers) - 1
    names = [node.name for column in shape.columns for node in column]
    for name in {name for name in names if names.count(name) > 1}:
        raise Misplaced(("layers",), f"two nodes are both called {name}; rename one")
    for at, layer in enumerate(shape.layers):
        if layer.activation == "softmax" and (at < last or shape.loss != "cross-entropy"):
            raise Misplaced(("layers", at, "activation"), 'in a lab, softmax comes last, with loss = "cross-entropy"')
    outputs = shape.layers[-1]
    if plan.lab.kind == "next-word" and (outputs.activation != "softmax" or len(outputs.nodes) != len(shape.inputs)):
        raise Misplaced(("layers", last), 'needs activation = "softmax", and one node for each of the inputs')


def _check_data(plan: LabPlan) -> None:
    lab = plan.lab
    if bool(lab.each) == bool(lab.data) or bool(lab.each) != bool(lab.examples):
        raise Misplaced(("lab",), "needs either data, or a number of examples and a [lab.each] table to draw them from")
    if lab.each and (missing := [name for name in plan.columns if name not in lab.each]):
        raise Misplaced(("lab", "each"), f"needs a range or a formula for {', '.join(missing)}")
    if plan.examples < 1:
        raise Misplaced(("lab", "testing"), "leaves no row of data to train on")
    for key, rows in (("data", lab.data), ("textbook_data", lab.textbook_data)):
        if rows and len(rows) != plan.examples + lab.testing:
            raise Misplaced(("lab", key), f"needs {plan.examples + lab.testing} rows: training first, then testing")
        for at, row in enumerate(rows):
            if len(row) != len(plan.columns):
                raise Misplaced(("lab", key, at), f"needs one number each for {', '.join(plan.columns)}")


def _check_sentences(plan: LabPlan) -> None:
    lab, size = plan.lab, len(plan.shape.inputs)
    for key, sentences in (("sentences", lab.sentences), ("textbook_sentences", lab.textbook_sentences)):
        split = [words_of(sentence) for sentence in sentences]
        if sentences and (len(sentences) < plan.examples or min(map(len, split)) < 2):
            raise Misplaced(("lab", key), f"needs {plan.examples} sentences, each of two words or more")
        for word in lab.after if sentences else ():
            if not any(word.lower() in words[:-1] for words in split):
                raise Misplaced(("lab", key), f'has no sentence in which a word follows "{word}"')
    words = {word for sentence in lab.textbook_sentences for word in words_of(sentence)}
    if words and (len(words) != size or len(lab.textbook_sentences) != plan.examples):
        raise Misplaced(("lab", "textbook_sentences"), f"needs {plan.examples} sentences with {size} different words")


def _check_runs(plan: LabPlan) -> None:
    lab, layers = plan.lab, plan.shape.layers
    for prefix, run in lab.all_runs.items():
        place: Place = ("lab", "runs", prefix[:-1]) if prefix else ("lab",)
        _checked_names(run.rate, plan.draws, (*place, "rate"))
        if not isinstance(run.rate, Formula) and min(run.rate) <= 0:
            raise Misplaced((*place, "rate"), "should be above 0")
        if lab.kind == "rates" and (run.examples or run.label or not run.middle):
            raise Misplaced(place, "may differ from the other runs only by its rate")
        if (run.examples or 0) > plan.examples:
            raise Misplaced((*place, "examples"), f"is more than the lab's {plan.examples}")
        if not run.middle and len(layers[0].nodes) < len(layers[-1].nodes):
            raise Misplaced((*place, "middle"), "needs as many nodes in the first layer as there are outputs")
    if lab.kind == "rates" and (plan.epochs > MAX_RATES_EPOCHS or len(lab.runs) < 3):
        raise Misplaced(("lab",), f"needs at least 3 runs and at most {MAX_RATES_EPOCHS} epochs to compare rates")
    if max(plan.epochs, lab.textbook_epochs or 1) * len(lab.runs) > MAX_ALL_EPOCHS:
        raise Misplaced(("lab", "epochs"), f"× runs is past the limit of {MAX_ALL_EPOCHS:,}; use fewer")
    if plan.work * max(1, (lab.textbook_epochs or 1) / plan.epochs) > MAX_WORK:
        raise Misplaced(("lab", "epochs"), f"× examples × weights is past the limit of {MAX_WORK:,}; use fewer")


def _check_questions(own: Iterable[QuestionSpec], before: Iterable[QuestionSpec], shape: Shape, place: Place) -> None:
    taken = {each.name for each in before} | {step.name for step in steps_of(shape)}
    for at, question in enumerate(own):
        if question.name in taken:
            raise Misplaced((*place, "questions", at, "name"), f"{question.name} is already taken; choose another")
        taken.add(question.name)
