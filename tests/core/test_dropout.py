from random import Random
from statistics import fmean

import pytest
from hypothesis import given

from puremlp.core import batch
from puremlp.core.dropout import dropout_masks, thin
from puremlp.core.network import flatten, unflatten, uniform_layers

from .strategies import close, generators, partials, problem


def test_dropout_masks():
    small, large = dropout_masks(uniform_layers([2, 3, 5000, 2], Random(0)), 0.2, Random(0))
    assert (len(small), len(large), set(large)) == (3, 5000, {0, 1.25})
    assert fmean(large) == pytest.approx(1, abs=0.02)


@given(generators)
def test_thin(rng):
    """Thinned gradients are the thinned network's slopes, by the whole one's weights."""
    network, _, _ = case = problem(rng, [2, 4, 3, 2])
    masks = dropout_masks(network.layers, 0.4, rng)

    def thinned(theta):
        return network.with_layers(thin(unflatten(theta, network.layers), masks))

    def loss(theta):
        return batch.loss(thinned(theta), batch.forward(thinned(theta), case.X), case.Y)

    theta = flatten(network.layers)
    gradients = batch.backward(thinned(theta), batch.forward(thinned(theta), case.X), case.Y)
    assert flatten(thin(gradients, masks)) == close(partials(loss, theta), 1e-7)


def test_thinning_the_weights_is_masking_the_outputs():
    network, _, _ = case = problem(Random(0), [2, 3, 2])
    mask = [2.0, 0.0, 2.0]
    hidden, _ = batch.forward(network, case.X)
    masked = [[a * mask_i for a in row] for row, mask_i in zip(hidden.A, mask)]
    _, output = batch.forward(network.with_layers(thin(network.layers, [mask])), case.X)
    W, b = network.layers[1]
    assert close(batch.weighted_sum(W, masked, b)) == output.Z
