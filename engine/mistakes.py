"""The mistakes that we can name. Each is the right passes with one rule swapped, so it fits any network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from .formula import Formula
from .functions import relu, rounded, sigmoid, size
from .network import Array, Layer
from .passes import RULES, Forward, Rules
from .shape import Shape
from .steps import steps_of


class NoBias(Rules):
    def add_bias(self, weighted: Array, biases: Array) -> Any:
        return weighted


class ReluBeforeBias(Rules):
    def activate(self, layer: Layer, weighted: Array, sums: Array) -> Any:
        if layer.activation == "relu" and layer.biases is not None:
            return self.add_bias(relu(weighted), layer.biases)
        return super().activate(layer, weighted, sums)


class NoRelu(Rules):
    def activate(self, layer: Layer, weighted: Array, sums: Array) -> Any:
        return sums if layer.activation == "relu" else super().activate(layer, weighted, sums)


class SizeForRelu(Rules):
    def activate(self, layer: Layer, weighted: Array, sums: Array) -> Any:
        return size(sums) if layer.activation == "relu" else super().activate(layer, weighted, sums)


class Misreading(Rules):
    """Reads the weights wrongly from the diagram, in both directions."""

    def read(self, weights: Array) -> Any:
        raise NotImplementedError

    def weigh(self, incoming: Array, weights: Array) -> Any:
        return super().weigh(incoming, self.read(weights))

    def share(self, errors: Array, weights: Array) -> Any:
        return super().share(errors, self.read(weights))


class CrossingWeightsSwapped(Misreading):
    def read(self, weights: Array) -> Any:
        side, swapped = min(weights.shape[-2:]), weights.copy()
        swapped[..., :side, :side] = weights[..., :side, :side].mT
        return swapped


class TwoWeightsSwapped(Misreading):
    def read(self, weights: Array) -> Any:
        return weights[..., ::-1] if weights.shape[-1] == 2 else weights


@dataclass(frozen=True)
class MinusDropped(Misreading):
    source: int | None = None  # only on the weights from this node

    def read(self, weights: Array) -> Any:
        if self.source is None:
            return size(weights)
        return np.where(np.arange(weights.shape[-1]) == self.source, size(weights), weights)


class AddsInputAndWeight(Rules):
    def weigh(self, incoming: Array, weights: Array) -> Any:
        return (incoming[..., None, :] + weights[..., None, :, :]).sum(axis=-1)


class TargetMinusOutput(Rules):
    def miss(self, outputs: Array, targets: Array) -> Any:
        return targets - outputs


@dataclass(frozen=True)
class SignlessMiss(Rules):
    squared: bool

    def miss(self, outputs: Array, targets: Array) -> Any:
        return _signless(super().miss(outputs, targets), self.squared)


@dataclass(frozen=True)
class SignlessShare(Rules):
    squared: bool

    def share(self, errors: Array, weights: Array) -> Any:
        return super().share(_signless(errors, self.squared), weights)


def _signless(errors: Array, squared: bool) -> Any:
    return errors * errors if squared else size(errors)


class ErrorToInactive(Rules):
    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return arriving if layer.activation == "relu" else super().let_through(layer, values, arriving)


class NegativeErrorsZeroed(Rules):
    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return relu(arriving) if layer.activation == "relu" else super().let_through(layer, values, arriving)


@dataclass(frozen=True)
class OneShareKept(Rules):
    node: int

    def gather(self, shares: Array) -> Any:
        return shares[..., self.node % shares.shape[-2], :]


class ErrorWithoutWeight(Rules):
    def share(self, errors: Array, weights: Array) -> Any:
        return errors[..., None].repeat(weights.shape[-1], axis=-1)


class UpdatedWeightsBack(Rules):
    def weights_back(self, layer: Layer, incoming: Array, errors: Array, rate: Any) -> Any:
        if rate is None:
            return layer.weights
        return self.renew(layer.weights, self.adjust_weights(incoming, errors, np.asarray(rate)))


class NoIncomingValue(Rules):
    def adjust_weights(self, incoming: Array, errors: Array, rate: Any) -> Any:
        return self.adjust_biases(errors, rate).repeat(incoming.shape[-1], axis=-1)


@dataclass(frozen=True)
class InputForLaterWeight(Rules):
    input: int | None = None  # always this input, in place of the one level with the node

    def incoming(self, run: Forward, index: int) -> Any:
        right = super().incoming(run, index)
        if not index:
            return right
        rows = np.arange(right.shape[-1]) if self.input is None else np.full(right.shape[-1], self.input)
        return run.inputs[..., rows % run.inputs.shape[-1]]


class NoRate(Rules):
    def scale(self, slopes: Array, rate: Any) -> Any:
        return slopes


@dataclass(frozen=True)
class RatePointSlipped(Rules):
    larger: bool

    def scale(self, slopes: Array, rate: Any) -> Any:
        right = super().scale(slopes, rate)
        return right * 10 if self.larger else right / 10


class AddsAdjustment(Rules):
    def renew(self, old: Array, adjustments: Array) -> Any:
        return old + adjustments


class SubtractsSize(Rules):
    def renew(self, old: Array, adjustments: Array) -> Any:
        return old - size(adjustments)


class AdjustmentAsWeight(Rules):
    def renew(self, old: Array, adjustments: Array) -> Any:
        return adjustments


class BiasUnchanged(Rules):
    def renew_biases(self, old: Array, adjustments: Array) -> Any:
        return old


@dataclass(frozen=True)
class RoundsResults(Rules):
    places: int

    def activate(self, layer: Layer, weighted: Array, sums: Array) -> Any:
        return rounded(super().activate(layer, weighted, sums), self.places)

    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return rounded(super().let_through(layer, values, arriving), self.places)

    def scale(self, slopes: Array, rate: Any) -> Any:
        # Nobody rounds an adjustment to a whole number: nearly all would be 0.
        return rounded(super().scale(slopes, rate), max(self.places, 1))

    def renew(self, old: Array, adjustments: Array) -> Any:
        return rounded(super().renew(old, adjustments), max(self.places, 1))


@dataclass(frozen=True)
class RoundsBeforeUsing(Rules):
    places: int

    def weigh(self, incoming: Array, weights: Array) -> Any:
        return super().weigh(rounded(incoming, self.places), weights)

    def share(self, errors: Array, weights: Array) -> Any:
        return super().share(rounded(errors, self.places), weights)

    def adjust_weights(self, incoming: Array, errors: Array, rate: Any) -> Any:
        return super().adjust_weights(rounded(incoming, self.places), rounded(errors, self.places), rate)

    def renew(self, old: Array, adjustments: Array) -> Any:
        return super().renew(old, rounded(adjustments, self.places))


class NoSigmoidSlope(Rules):
    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return arriving if layer.activation == "sigmoid" else super().let_through(layer, values, arriving)


class SigmoidTwice(Rules):
    def let_through(self, layer: Layer, values: Array, arriving: Array) -> Any:
        return super().let_through(layer, sigmoid(values) if layer.activation == "sigmoid" else values, arriving)


class UpdateTransposed(Rules):
    def adjust_weights(self, incoming: Array, errors: Array, rate: Any) -> Any:
        """Only a square layer lets this through; on any other, NumPy stops the student."""
        right = super().adjust_weights(incoming, errors, rate)
        return right.mT if right.shape[-1] == right.shape[-2] else right


@dataclass(frozen=True)
class Mistake:
    name: str
    skill: Literal["forward", "back", "update"]
    label: str  # for the teacher
    sign: str  # for the student, after "It looks as if"
    advice: str
    variants: tuple[Rules, ...]  # the ways of making it, the usual one first
    code_only: bool = False

    @property
    def sentence(self) -> str:
        """A slip can match by chance, so this never says that the student made the mistake."""
        return f"It looks as if {self.sign}: {self.advice}."


_ALL = (
    Mistake(
        "no-bias", "forward", "Leaves out the bias",
        "the bias was left out", "add it after you have multiplied and added the inputs",
        (NoBias(),),
    ),
    Mistake(
        "relu-before-bias", "forward", "Uses ReLU before the bias",
        "ReLU came before the bias", "add the bias first, and use ReLU last",
        (ReluBeforeBias(),),
    ),
    Mistake(
        "skips-relu", "forward", "Skips ReLU, or takes the absolute value",
        "a negative sum got past ReLU", "ReLU turns every negative sum into 0",
        (NoRelu(), SizeForRelu()),
    ),
    Mistake(
        "swaps-weights", "forward", "Swaps the crossing weights",
        "two weights changed places", "trace each line with a finger to find the weight that belongs to it",
        (CrossingWeightsSwapped(), TwoWeightsSwapped()),
    ),
    Mistake(
        "drops-minus", "forward", "Drops a weight’s minus sign",
        "a weight lost its minus sign", "put a negative weight in brackets, like 3 × (−2), to keep the sign with it",
        (MinusDropped(), MinusDropped(0), MinusDropped(1), MinusDropped(2)),
    ),
    Mistake(
        "adds-input-and-weight", "forward", "Adds input and weight",
        "each value was added to its weight", "multiply each value by its weight, and then add the results",
        (AddsInputAndWeight(),),
    ),
    Mistake(
        "target-minus-output", "back", "Takes target − output",
        "the subtraction went the other way round", "error is output − target, so a low guess has a negative error",
        (TargetMinusOutput(),),
    ),
    Mistake(
        "error-size-or-square", "back", "Sends back the size or the square of the error",
        "you used the size or the square of the error", "use output − target just as it is, with its sign",
        (SignlessMiss(False), SignlessMiss(True), SignlessShare(False), SignlessShare(True)),
    ),
    Mistake(
        "error-to-inactive", "back", "Sends error to an inactive node",
        "an inactive node was given some error", "a node that ReLU holds at 0 played no part, so its error is 0",
        (ErrorToInactive(),),
    ),
    Mistake(
        "zeroes-negative-errors", "back", "Zeroes negative errors, not inactive nodes",
        "ReLU was used on the error", "look at the node’s value, since only a node whose value is 0 gets error 0",
        (NegativeErrorsZeroed(),),
    ),
    Mistake(
        "one-error-not-sum", "back", "Keeps one output’s error, not the sum",
        "only one path was followed back", "add up error × weight for every node that this one feeds",
        (OneShareKept(0), OneShareKept(1), OneShareKept(2)),
    ),
    Mistake(
        "error-without-weight", "back", "Passes the error back without its weight",
        "the error came back without its weight", "multiply it by the weight on the line that it travels along",
        (ErrorWithoutWeight(),),
    ),
    Mistake(
        "updated-weights", "back", "Uses weights that are already updated",
        "the error went back through a new weight", "find every error with the old weights, and update afterwards",
        (UpdatedWeightsBack(),),
    ),
    Mistake(
        "no-incoming-value", "update", "Leaves out the incoming value",
        "the incoming value was left out", "an adjustment is incoming value × error × learning rate",
        (NoIncomingValue(),),
    ),
    Mistake(
        "input-for-output-weight", "update", "Uses the network’s input for an output weight",
        "you used the network’s input here", "a weight’s incoming value is in the node where its line starts",
        (InputForLaterWeight(), InputForLaterWeight(0), InputForLaterWeight(1)),
    ),
    Mistake(
        "rate-slip", "update", "Leaves out the rate, or slips its decimal point",
        "the learning rate was left out or its point moved", "multiply by the rate last, and count the decimal places",
        (NoRate(), RatePointSlipped(True), RatePointSlipped(False)),
    ),
    Mistake(
        "adds-adjustment", "update", "Adds the adjustment, or takes w − (−a) as w − a",
        "the weight moved the wrong way", "subtract the adjustment, so that a negative one makes the weight go up",
        (AddsAdjustment(), SubtractsSize()),
    ),
    Mistake(
        "adjustment-as-weight", "update", "Gives the adjustment as the new weight",
        "you stopped at the adjustment", "one step is left, which is to subtract it from the old weight",
        (AdjustmentAsWeight(),),
    ),
    Mistake(
        "bias-unchanged", "update", "Leaves the bias unchanged",
        "the bias stayed as it was", "a bias learns like any weight, with an incoming value of 1",
        (BiasUnchanged(),),
    ),
    Mistake(
        "rounds-early", "update", "Rounds too early",
        "a number was rounded too soon", "keep all the decimal places unless the question says to round",
        (RoundsResults(1), RoundsResults(2), RoundsResults(0), RoundsBeforeUsing(1), RoundsBeforeUsing(2)),
    ),
    Mistake(
        "no-sigmoid-slope", "back", "Leaves out sigmoid’s slope",
        "sigmoid’s slope was left out", "multiply the arriving error by value × (1 − value)",
        (NoSigmoidSlope(),), code_only=True,
    ),
    Mistake(
        "sigmoid-twice", "back", "Applies sigmoid twice in its slope",
        "sigmoid was used twice", "a node’s value has been through it already, so the slope is value × (1 − value)",
        (SigmoidTwice(),), code_only=True,
    ),
    Mistake(
        "transposed-update", "update", "Transposes the update",
        "the rows and columns of the adjustments changed places", "lay them out just as the weights are laid out",
        (UpdateTransposed(),), code_only=True,
    ),
)  # fmt: skip

MISTAKES: dict[str, Mistake] = {mistake.name: mistake for mistake in _ALL}
HAND_MISTAKES: tuple[Mistake, ...] = tuple(mistake for mistake in _ALL if not mistake.code_only)


def mistakes_sentence(names: Sequence[str]) -> str:
    """What to tell a student whose number these mistakes give. Past two, more would only confuse."""
    named = [MISTAKES[name] for name in names[:2]]
    if len(named) < 2:
        return "".join(each.sentence for each in named)
    advice = " ".join(f"{each.advice[0].upper()}{each.advice[1:]}." for each in named)
    return f"It looks as if {named[0].sign}, or else {named[1].sign}. {advice}"


def mistaken_formulas(shape: Shape, mistake: Mistake | str) -> dict[str, Formula]:
    """Every step's formula for a student who makes the mistake in its usual way."""
    rules = (MISTAKES[mistake] if isinstance(mistake, str) else mistake).variants[0]
    return {step.name: step.formula for step in steps_of(shape, rules)}


@lru_cache(maxsize=4096)
def swapped_formulas(shape: Shape, rules: Rules) -> dict[str, Formula]:
    """Just the formulas that the rules change. The result is shared, so leave it as it is."""
    pairs = zip(steps_of(shape, rules), steps_of(shape, RULES), strict=True)
    return {swapped.name: swapped.formula for swapped, right in pairs if swapped.formula != right.formula}
