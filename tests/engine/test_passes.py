"""The passes against finite differences, and their three kinds of number against each other."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from handprop.engine.errors import InputError
from handprop.engine.formula import parse
from handprop.engine.losses import loss_of
from handprop.engine.network import Layer
from handprop.engine.passes import backward, forward, update
from handprop.engine.shape import LayerShape, Node, Shape
from handprop.engine.steps import given_names, named_network, network_of, steps_of
from handprop.engine.values import Values

ACTIVATIONS = st.sampled_from(["relu", "sigmoid", "softmax", "none"])


@st.composite
def versions(draw):
    """A shape with a target and a rate, and exact numbers for it."""
    widths = draw(st.lists(st.integers(1, 3), min_size=2, max_size=4))
    columns = [tuple(Node(f"n{depth}x{at}", "") for at in range(width)) for depth, width in enumerate(widths)]
    layers = tuple(LayerShape(nodes, draw(ACTIVATIONS), draw(st.booleans())) for nodes in columns[1:])
    losses = ["squared", "cross-entropy"] if layers[-1].activation in ("sigmoid", "softmax") else ["squared"]
    shape = Shape(columns[0], layers, 1, True, True, draw(st.sampled_from(losses)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    return shape, {name: Fraction(int(random.integers(-150, 150)), 100) for name in given_names(shape)}


def example(shape, givens, dtype=float):
    inputs = np.array([[givens[node.name] for node in shape.inputs]], dtype=dtype)
    targets = np.array([[givens[f"{node.name}_target"] for node in shape.layers[-1].nodes]], dtype=dtype)
    return network_of(shape, givens, dtype), inputs, targets


def stepped(network, inputs, targets, loss, rate):
    run = forward(network, inputs)
    return update(network, run, backward(network, run, targets, loss), rate)


@given(versions())
def test_the_update_follows_the_slope_of_the_loss(version):
    shape, givens = version
    network, inputs, targets = example(shape, givens)
    sums = forward(network, inputs).sums
    assume(
        all(
            np.abs(total).min() > 1e-3 for total, layer in zip(sums, network, strict=True) if layer.activation == "relu"
        )
    )

    def loss_with(index, field, place, nudge):
        numbers = getattr(network[index], field).copy()
        numbers[place] += nudge
        run = forward((*network[:index], replace(network[index], **{field: numbers}), *network[index + 1 :]), inputs)
        return loss_of(run.sums[-1], run.outputs, targets, network[-1].activation, shape.loss)[0]

    for index, (old, new) in enumerate(zip(network, stepped(network, inputs, targets, shape.loss, 1.0), strict=True)):
        for field in ("weights", "biases") if old.biases is not None else ("weights",):
            for place, moved in np.ndenumerate(getattr(old, field) - getattr(new, field)):
                slope = (loss_with(index, field, place, 1e-6) - loss_with(index, field, place, -1e-6)) / 2e-6
                assert moved == pytest.approx(slope, rel=1e-5, abs=1e-6)


@given(versions())
def test_the_traced_steps_give_what_the_passes_give(version):
    shape, givens = version
    # Through text, as an issued sheet stores them.
    values = Values(givens, {step.name: parse(str(step.formula)) for step in steps_of(shape)})
    exact = stepped(*example(shape, givens, object), shape.loss, givens["rate"])
    for named, layer in zip(named_network(shape), exact, strict=True):
        traced = [values[str(name).replace("_weight", "_new")] for name in named.weights.flat]
        assert np.array(traced, float) == pytest.approx(layer.weights.astype(float).ravel(), abs=1e-12)


def test_many_networks_at_once_are_each_worked_as_if_alone():
    random = np.random.default_rng(1)
    many = (
        Layer(random.normal(size=(5, 3, 2)), random.normal(size=(5, 3)), "relu"),
        Layer(random.normal(size=(5, 2, 3)), None, "softmax"),
    )
    inputs, targets, rates = random.normal(size=(5, 4, 2)), random.random((5, 4, 2)), random.random((5, 1, 1))
    together = stepped(many, inputs, targets, "cross-entropy", rates)
    for at in range(5):
        one = (Layer(many[0].weights[at], many[0].biases[at], "relu"), Layer(many[1].weights[at], None, "softmax"))
        alone = stepped(one, inputs[at], targets[at], "cross-entropy", rates[at, 0, 0])
        assert alone[0].weights == pytest.approx(together[0].weights[at])
        assert alone[0].biases == pytest.approx(together[0].biases[at])
        assert alone[1].weights == pytest.approx(together[1].weights[at])


def test_a_sum_of_exactly_zero_is_inactive():
    network = (Layer(np.array([[1.0, -1.0]]), None, "relu"), Layer(np.array([[3.0]]), None, "none"))
    errors = backward(network, forward(network, np.array([[2.0, 2.0]])), np.array([[5.0]]))
    assert [each.item() for each in errors] == [0, -5]


PIECES = [*"ab019 .,()+-*/<>=_[]'\"\\\n\0", "**", "9**9**9", "relu(", "exp(", "round(", " and ", "not ", "1e400", "×"]


@given(st.one_of(st.text(max_size=30), st.lists(st.sampled_from(PIECES), max_size=12).map("".join)))
def test_any_text_is_a_formula_or_is_clearly_refused(text):
    try:
        formula = parse(text)
    except InputError as refusal:
        assert "formula" in str(refusal) or "takes" in str(refusal)
    else:
        assert parse(str(formula)) == formula


@pytest.mark.parametrize("text", ["9**9**9", "__import__('os')", "a.b", "[1]", "'a'", "(" * 999, "-" * 3000 + "1"])
def test_a_formula_is_only_arithmetic(text):
    with pytest.raises(InputError):
        parse(text)
