"""Numbers and steps in words."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction

from ..engine.numbers import decimal_places, printed, round_half_up
from ..engine.shape import BIAS, Shape, StepKind
from ..engine.steps import Step
from .sheet import Skill, WorkedStep

ACTIVATION_NAMES = {"relu": "ReLU", "sigmoid": "sigmoid", "softmax": "softmax", "none": ""}
SKILLS: dict[StepKind, Skill] = {
    "weighted": "forward", "sum": "forward", "value": "forward", "extra": "forward",
    "share": "back", "arriving": "back", "error": "back",
    "adjustment": "update", "new": "update", "after": "update",
}  # fmt: skip
_PLACEHOLDER = re.compile(r"\{\s*([A-Za-z]\w*)\s*\}")
_EXACT_PLACES = 6
_ROUNDED_PLACES = 4


def shown_number(value: Fraction | str) -> str:
    """A value as printed. One that never ends, as after a sigmoid, is rounded and marked as such."""
    exact = Fraction(value)
    places = decimal_places(exact)
    if places is not None and places <= _EXACT_PLACES:
        return printed(exact)
    return "≈" + printed(round_half_up(exact, _ROUNDED_PLACES))


def placeholders(text: str) -> Iterator[str]:
    return (name.lower() for name in _PLACEHOLDER.findall(text))


def filled(text: str, values: Mapping[str, Fraction | str]) -> str:
    """The text on one line, with each {name} replaced by its number, or by its words."""

    def shown(name: re.Match[str]) -> str:
        value = values[name[1].lower()]
        return value if isinstance(value, str) else shown_number(value)

    return " ".join(_PLACEHOLDER.sub(shown, text).split())


def step_label(shape: Shape, step: Step, round_label: str = "") -> str:
    node = shape.label(step.node)
    source = shape.label(step.source) if step.source not in ("", BIAS) else ""
    layer = next(layer for layer in shape.layers if any(each.name == step.node for each in layer.nodes))
    value = f"prediction for {node}" if layer is shape.layers[-1] else f"value of {node}"
    weight = f"weight from {source} to {node}" if source else f"bias of {node}"
    label = {
        "weighted": f"weighted sum at {node}, before the bias",
        "sum": f"sum at {node}, before {ACTIVATION_NAMES[layer.activation]}",
        "value": value,
        "share": f"error sent back from {node} to {source}",
        "arriving": f"error arriving at {node}",
        "error": f"error of {node}",
        "adjustment": f"adjustment to the {weight}",
        "new": f"new {weight}",
        "after": f"{value} with the new weights",
    }[step.kind]
    if shape.rounds > 1:
        return f"{round_label or f'Round {step.round}'}: {label}"
    return label[0].upper() + label[1:]


def worked_step(step: Step, label: str, value: str, shown: bool = False) -> WorkedStep:
    return WorkedStep(
        name=step.name, kind=step.kind, label=label, formula=step.formula_text, value=value,
        node=step.node, source=step.source, round=step.round, shown=shown,
    )  # fmt: skip
