from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handprop.engine.network import Layer
from handprop.engine.passes import backward, forward, update
from handprop.engine.training import Examples, train, train_one_by_one

NETWORKS, EXAMPLES = 3, 4


def by_the_passes(network, lessons, rate):
    for inputs, targets in lessons:
        run = forward(network, inputs)
        network = update(network, run, backward(network, run, targets), rate)
    return network


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1, 4), min_size=2, max_size=4),
    st.sampled_from(["relu", "sigmoid", "none"]),
    st.booleans(),
    st.integers(0, 1000),
)
def test_networks_trained_side_by_side_end_as_each_does_alone(sizes, activation, one_by_one, seed):
    random = np.random.default_rng(seed)
    many = tuple(
        Layer(random.uniform(-1, 1, (NETWORKS, nodes, sources)), random.uniform(-1, 1, (NETWORKS, nodes)), activation)
        for sources, nodes in pairwise(sizes)
    )
    inputs, targets = (random.random((NETWORKS, EXAMPLES, size)) for size in (sizes[0], sizes[-1]))
    examples, rates = Examples(inputs, targets), random.uniform(0, 0.02, (NETWORKS, 1, 1))
    *_, together = train_one_by_one(many, examples, rates) if one_by_one else train(many, examples, rates, 3)
    for at in range(NETWORKS):
        lessons = (
            zip(inputs[at, :, None], targets[at, :, None], strict=True)
            if one_by_one
            else [(inputs[at], targets[at])] * 3
        )
        start = tuple(Layer(layer.weights[at], layer.biases[at], activation) for layer in many)
        for own, shared in zip(by_the_passes(start, lessons, rates[at].item()), together, strict=True):
            assert shared.weights[at] == pytest.approx(own.weights)
            assert shared.biases[at] == pytest.approx(own.biases)
