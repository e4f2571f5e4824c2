import math

import pytest
from hypothesis import given

from puremlp.core import activations
from puremlp.core.activations import ELEMENTWISE, relu, sigmoid, softmax, tanh
from puremlp.tutor.finite_differences import central_difference, relative_error

from .strategies import SINE, TOLERANCE, close, numbers, partials, sizes, vectors


def slope_error(g, g_prime, z):
    return relative_error(g_prime(z), central_difference(g, z))


@given(numbers)
def test_tanh(z):
    assert tanh(z) == close((math.exp(z) - math.exp(-z)) / (math.exp(z) + math.exp(-z)))
    assert (tanh(1000), tanh(-1000)) == (1, -1)


@given(numbers)
def test_tanh_derivative(z):
    assert slope_error(tanh, activations.tanh_derivative, z) < TOLERANCE


@given(numbers)
def test_relu(z):
    assert relu(z) == max(0, z)
    assert math.isnan(relu(math.nan))  # an overflow must stay visible


@given(numbers.filter(lambda z: abs(z) > 1e-4))
def test_relu_derivative(z):
    assert slope_error(relu, activations.relu_derivative, z) < TOLERANCE
    assert activations.relu_derivative(0.0) == 0


@given(numbers)
def test_sigmoid(z):
    assert sigmoid(z) == close(1 / (1 + math.exp(-z)))
    assert (sigmoid(-710), sigmoid(710)) == close((0, 1))


@given(numbers)
def test_sigmoid_derivative(z):
    assert slope_error(sigmoid, activations.sigmoid_derivative, z) < TOLERANCE
    assert activations.sigmoid_derivative(0) == 0.25


@given(numbers)
def test_identity(z):
    assert activations.identity(z) == z


@given(numbers)
def test_identity_derivative(z):
    assert slope_error(activations.identity, activations.identity_derivative, z) < TOLERANCE


@given(sizes.flatmap(vectors))
def test_softmax(z):
    assert softmax(z) == close([math.exp(z_i) / sum(map(math.exp, z)) for z_i in z])
    assert softmax([1000, 0]) == [1, 0]
    assert softmax([-750, -750]) == [0.5, 0.5]


@given(sizes.flatmap(vectors))
def test_softmax_jacobian(z):
    for i, row in enumerate(activations.softmax_jacobian(z)):
        measured = partials(lambda z, i=i: softmax(z)[i], z)
        assert len(row) == len(z)
        assert max(map(relative_error, row, measured)) < TOLERANCE


@pytest.mark.parametrize("name", ELEMENTWISE)
def test_each_name_stands_for_its_own_pair(name):
    assert [f.__name__ for f in ELEMENTWISE[name]] == [name, f"{name}_derivative"]


@given(numbers)
def test_leaky_relu(z):
    assert activations.leaky_relu(z) == max(z, 0.01 * z)


@given(numbers.filter(lambda z: abs(z) > 1e-4))
def test_leaky_relu_derivative(z):
    assert slope_error(activations.leaky_relu, activations.leaky_relu_derivative, z) < TOLERANCE


def test_as_activation():
    assert activations.as_activation("tanh") == (tanh, activations.tanh_derivative)
    assert activations.as_activation(SINE) is SINE
