import numpy as np
import pytest
from support.hand_sheets import shape_of

from handprop.engine.mistakes import MISTAKES, swapped_formulas
from handprop.engine.passes import backward, forward, update
from handprop.engine.steps import given_names, network_of, steps_of
from handprop.engine.values import Values

SHAPE = shape_of("a b", ("c d", "relu", True), ("e f", "sigmoid", True), has_targets=True, has_rate=True)


@pytest.mark.parametrize("mistake", MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_does_the_same_to_floats_as_to_formulas(mistake):
    random = np.random.default_rng(3)
    givens = {name: random.normal() for name in given_names(SHAPE)}
    network = network_of(SHAPE, givens)
    inputs, targets = np.array([[givens["a"], givens["b"]]]), np.array([[givens["e_target"], givens["f_target"]]])
    assert swapped_formulas(SHAPE, mistake.variants[0])
    for rules in mistake.variants:
        run = forward(network, inputs, rules)
        errors = backward(network, run, targets, rules=rules, rate=givens["rate"])
        updated = update(network, run, errors, givens["rate"], rules)
        values = Values(givens, {step.name: step.formula for step in steps_of(SHAPE, rules)}, float)
        for layer, nodes, sources in zip(updated, ("cd", "ef"), ("ab", "cd"), strict=True):
            traced = [[float(values[f"{source}_{node}_new"]) for source in sources] for node in nodes]
            assert layer.weights == pytest.approx(np.array(traced))
            assert layer.biases == pytest.approx([float(values[f"{node}_bias_new"]) for node in nodes])
