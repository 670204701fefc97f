"""A step in words and numbers: its rule, what goes into it, and its working."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import mul
from typing import NamedTuple

from ....assignments.phrasing import step_label, worked_step
from ....assignments.reminders import REMINDERS
from ....assignments.sheet import Problem
from ....assignments.working import working
from ....engine.formula import Formula
from ....engine.shape import BIAS, Shape
from ....engine.steps import Step, steps_of
from .exhibit import Exhibit, weights_of
from .numbers import equals, shown
from .walk import Walk

# Past this many products, those that are plainly 0 are counted and not listed.
_MOST_PRODUCTS = 5
_BENDS = {
    "relu": REMINDERS["relu"].text,
    "sigmoid": "Sigmoid squeezes the sum to between 0 and 1.",
    "softmax": "Softmax turns the sums into probabilities that add up to 1. A larger sum gets a larger share.",
}


class Operand(NamedTuple):
    caption: str
    number: str


class Product(NamedTuple):
    factors: tuple[Operand, ...]
    result: str  # with its = or ≈


@dataclass(frozen=True)
class Explanation:
    label: str
    rule: str
    products: tuple[Product, ...]  # where it is a sum of products
    zeros: int  # products that are left off the list
    operands: tuple[Operand, ...]  # where it is not
    working: str

    @property
    def is_wordy(self) -> bool:
        """A product has too many digits for large type."""
        return any(len(each.result) + sum(len(one.number) for one in each.factors) > 19 for each in self.products)


def explain(exhibit: Exhibit, walk: Walk, step: Step) -> Explanation:
    formula, values, captions = walk.written_out(step), walk.values, _captions(walk.shape)

    def operand(name: str) -> Operand:
        return Operand(captions[name], shown(values[name]))

    terms = [[*_split(term, "*")] for term in _split(formula, "+")]
    is_products = any(len(term) > 1 for term in terms) and all(factor.name for term in terms for factor in term)
    listed = terms if is_products else []
    if len(listed) > _MOST_PRODUCTS:
        listed = [term for term in terms if values[str(term[0])]]
    products = (
        Product(
            tuple(operand(str(factor)) for factor in term), equals(reduce(mul, (values[str(each)] for each in term)))
        )
        for term in listed
    )
    used = dict.fromkeys(formula.names())
    # As on paper, a weight of 0 has no line and no term. In a language model that would hide the one word that counts.
    givens = {} if exhibit.is_words else {name: str(values[name]) for name in used}
    alone = worked_step(replace(step, formula=formula), "", "")
    problem = Problem(number=None, title="", givens=givens, steps=(alone,))
    return Explanation(
        step_label(walk.shape, step),
        _rule(walk.shape, step),
        tuple(products),
        len(terms) - len(listed) if is_products else 0,
        () if is_products else tuple(map(operand, used)),
        working(problem, step.name, {name: values[name] for name in used}),
    )


def _split(formula: Formula, operator: str) -> Iterator[Formula]:
    if formula.head == operator:
        for part in formula.parts:
            yield from _split(part, operator)
    else:
        yield formula


def _rule(shape: Shape, step: Step) -> str:
    layer = next(layer for layer in shape.layers if any(node.name == step.node for node in layer.nodes))
    is_output = layer is shape.layers[-1]
    if step.kind in ("adjustment", "new"):
        rule = REMINDERS["adjustment" if step.kind == "adjustment" else "new-weight"]
        return f"{rule.name} = {rule.text}." + " A bias has incoming value 1." * (
            step.source == BIAS and step.kind == "adjustment"
        )
    if step.kind == "value" and layer.activation != "none":
        return _BENDS[layer.activation]
    if step.kind in ("sum", "value"):
        return REMINDERS["forward"].text + " Then add the bias." * layer.has_biases
    if step.kind == "arriving" or (layer.activation == "none" and not is_output):
        return REMINDERS["middle-error"].text
    start = f"Output error = {REMINDERS['output-error'].text}." if is_output else "Start with the error that arrived."
    if layer.activation == "none" or (is_output and shape.loss == "cross-entropy"):
        return start
    if layer.activation == "relu":
        return f"{start} {REMINDERS['inactive'].text}"
    if layer.activation == "sigmoid":
        return f"{start} Multiply it by sigmoid's slope, which is value × (1 − value)."
    return f"{start} Softmax then shares it out, as each of its values depends on every sum."


@lru_cache(maxsize=64)
def _captions(shape: Shape) -> dict[str, str]:
    """What each number is called, over it in a product."""
    labels = {node.name: node.label for column in shape.columns for node in column}
    captions = labels | {shape.name("rate"): "learning rate"}
    captions |= {each.name: "weight" if each.source else "bias" for each in weights_of(shape)}
    captions |= {shape.name("target", node.name): f"{node.label}, target" for node in shape.columns[-1]}
    words = {"sum": "{}, sum", "error": "{}, error", "arriving": "error arriving", "adjustment": "adjustment"}
    return captions | {
        step.name: words[step.kind].format(labels[step.node]) for step in steps_of(shape) if step.kind in words
    }
