import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp import PuremlpError
from puremlp.core import batch, losses, scalar
from puremlp.core.activations import (
    sigmoid,
    sigmoid_derivative,
    softmax,
    softmax_jacobian,
    tanh,
    tanh_derivative,
)
from puremlp.core.network import flatten

from .strategies import (
    PAIRINGS,
    TOLERANCE,
    close,
    generators,
    partials,
    problem,
    problems,
    random_matrix,
    vector_pairs,
    worst_error,
)

w = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
every_pairing = pytest.mark.parametrize(("output", "loss"), PAIRINGS)


def gradients(network, x, t):
    return scalar.backward(network, scalar.forward(network, x), t)


def test_swap_layout():
    assert scalar.swap_layout(w) == [[1, 4], [2, 5], [3, 6]]


def test_weighted_sum():
    assert scalar.weighted_sum([1, 10], w, [0.5, 0, -1]) == [41.5, 52, 62]


def test_activate():
    assert scalar.activate("relu", [-1, 2]) == [0, 2]
    assert scalar.activate("softmax", [1, 2, 3]) == close([0.0900, 0.2447, 0.6652], 1e-4)


@given(vector_pairs())
def test_short_delta(pair):
    z, t = pair[0], softmax(pair[1])
    measured = partials(lambda z: losses.cross_entropy(softmax(z), t), z)
    assert scalar.short_delta(softmax(z), t) == close(measured, 1e-9)


@given(vector_pairs())
def test_chain_sum(pair):
    """The long way through the Jacobian arrives at y − t."""
    z, t = pair[0], softmax(pair[1])
    y = softmax(z)
    long_way = scalar.chain_sum(losses.cross_entropy_gradient(y, t), softmax_jacobian(z))
    assert long_way == close(scalar.short_delta(y, t))


@given(vector_pairs(second=st.floats(0, 1)))
def test_chain_product(pair):
    """For a sigmoid with binary cross-entropy, it too arrives at y − t."""
    z, t = pair
    y = [sigmoid(z_j) for z_j in z]
    dE_dy = losses.binary_cross_entropy_gradient(y, t)
    assert scalar.chain_product(dE_dy, z, sigmoid_derivative) == close(scalar.short_delta(y, t))


@given(generators)
def test_hidden_delta(rng):
    (z,), (t,) = random_matrix(rng, 1, 2), random_matrix(rng, 1, 3)

    def z_next(z):
        return scalar.weighted_sum([tanh(z_i) for z_i in z], w, [0, 0, 0])

    delta = scalar.hidden_delta(scalar.short_delta(z_next(z), t), w, z, tanh_derivative)
    assert delta == close(partials(lambda z: losses.squared_error(z_next(z), t), z), 1e-7)


def test_weight_gradient():
    assert scalar.weight_gradient([1, 10], [2, 3, 4]) == [[2, 3, 4], [20, 30, 40]]


def test_bias_gradient():
    assert scalar.bias_gradient([2, 3, 4]) == [2, 3, 4]


@given(generators)
def test_forward(rng):
    network, (x, *_), _ = problem(rng, [2, 5, 3])
    (W1, b1), (W2, b2) = network.layers
    z_1 = [row[0] * x[0] + row[1] * x[1] + b for row, b in zip(W1, b1)]
    a_1 = [math.tanh(z) for z in z_1]
    z_2 = [sum(w * a for w, a in zip(row, a_1)) + b for row, b in zip(W2, b2)]
    found = [list(layer) for layer in scalar.forward(network, x)]
    assert found == close([[x, z_1, a_1], [a_1, z_2, softmax(z_2)]])


@every_pairing
@given(data=st.data())
def test_loss(output, loss, data):
    network, (x,), (t,) = data.draw(problems(output, loss, m=st.just(1)))
    signals = scalar.forward(network, x)
    assert scalar.loss(network, signals, t) == close(losses.as_loss(loss).E(signals[-1].a, t), 1e-9)


@every_pairing
@given(rng=generators)
def test_output_delta(output, loss, rng):
    network, (x, *_), (t, *_) = problem(rng, [2, 3], output=output, loss=loss)
    ((_, z, y),) = scalar.forward(network, x)
    measured = partials(lambda z: losses.as_loss(loss).E(scalar.activate(output, z), t), z)
    assert scalar.output_delta(network, z, y, t) == close(measured, 1e-8)


@given(generators)
def test_deltas(rng):
    """Nudging a bias nudges z by as much, so it measures δ."""
    network, (x, *_), (t, *_) = problem(rng, [2, 4, 3, 2])
    found = scalar.deltas(network, scalar.forward(network, x), t)
    for (_, bias), delta in zip(network.layers, found, strict=True):

        def E(nudged, bias=bias):
            bias[:] = nudged
            return scalar.loss(network, scalar.forward(network, x), t)

        original = list(bias)
        assert delta == close(partials(E, original), 1e-8)
        bias[:] = original


@every_pairing
@given(data=st.data())
def test_backward(output, loss, data):
    case = data.draw(problems(output, loss, m=st.just(1)))
    assert worst_error(gradients(case.network, *case.records, *case.targets), case) < TOLERANCE


@every_pairing
@given(data=st.data())
def test_mean_gradient(output, loss, data):
    """The mean of the records' gradients is the batch's gradient."""
    network, records, targets = case = data.draw(problems(output, loss))
    each = [flatten(gradients(network, x, t)) for x, t in zip(records, targets)]
    together = batch.backward(network, batch.forward(network, case.X), case.Y)
    assert scalar.mean_gradient(each) == close(flatten(together))


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (scalar.weighted_sum, ([1, 2], w, [0, 0])),  # a bias too short would drop a class
        (scalar.weighted_sum, ([1], w, [0, 0, 0])),
        (scalar.short_delta, ([1, 2], [1])),
        (scalar.chain_sum, ([1, 2], w)),
        (scalar.chain_product, ([1], [1, 2], tanh_derivative)),
        (scalar.hidden_delta, ([1, 2], w, [0, 0], tanh_derivative)),
        (scalar.hidden_delta, ([1, 2, 3], w, [0], tanh_derivative)),
        (scalar.mean_gradient, ([[1, 2], [1]],)),
    ],
)
def test_a_wrong_shape_is_never_cut_to_fit(function, arguments):
    with pytest.raises(PuremlpError):
        function(*arguments)
