import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp import Layer
from puremlp.core import batch, optimizers

from .strategies import PAIRINGS, TOLERANCE, close, problems, worst_error


def test_gradient_descent():
    assert optimizers.gradient_descent([1, 2], [10, -4], 0.25) == [-1.5, 3]


def test_momentum():
    """Under a steady gradient the velocity is a geometric sum."""
    theta, v = [0.0], None
    for _ in range(3):
        theta, v = optimizers.momentum(theta, [2.0], v, 0.1)
    assert v == close([2 * (1 + 0.9 + 0.81)])
    assert theta == close([-0.1 * 2 * (1 + 1.9 + 2.71)])


def test_adam_moments():
    assert list(optimizers.adam_moments([3.0], [2.0], [5.0])) == close([[2.1], [5.004]])


@given(st.floats(0.01, 100), st.integers(1, 20))
def test_adam_direction(size, steps):
    """Under a steady gradient the corrected direction is its sign, from the first step on."""
    m = v = [0.0, 0.0, 0.0]
    for _ in range(steps):
        m, v = optimizers.adam_moments([size, -size, 0.0], m, v)
    sign = size / (size + 1e-8)
    assert optimizers.adam_direction(m, v, steps) == close([sign, -sign, 0])


def test_l2_penalty():
    layers = [Layer([[1, 2], [3, 0]], [100, 100]), Layer([[-4, 0]], [100])]
    assert math.isclose(optimizers.l2_penalty(layers, 0.1), 0.05 * 30)


@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@given(data=st.data(), lam=st.floats(0, 1))
def test_add_l2_gradient(output, loss, data, lam):
    case = data.draw(problems(output, loss, m=st.just(2)))
    gradients = batch.backward(case.network, batch.forward(case.network, case.X), case.Y)
    gradients = optimizers.add_l2_gradient(gradients, case.network.layers, lam)
    assert worst_error(gradients, case, lam) < TOLERANCE


def test_plain_descent():
    assert optimizers.plain_descent([1, 2], [10, -4], None, 0.25) == ([-1.5, 3], None)


def test_adam():
    """Under a steady gradient each step has the size α, whatever the gradient's."""
    theta, state = [0.0, 0.0], None
    for _ in range(3):
        theta, state = optimizers.adam(theta, [200.0, -0.5], state, 0.1)
    assert theta == close([-0.3, 0.3], 1e-7)


def test_l1_penalty():
    layers = [Layer([[1, 2], [3, 0]], [100, 100]), Layer([[-4, 0]], [100])]
    assert math.isclose(optimizers.l1_penalty(layers, 0.1), 1)


@given(problems("softmax", "cross_entropy", m=st.just(2)), st.floats(0, 1))
def test_add_l1_gradient(case, lam):
    gradients = batch.backward(case.network, batch.forward(case.network, case.X), case.Y)
    gradients = optimizers.add_l1_gradient(gradients, case.network.layers, lam)
    assert worst_error(gradients, case, l1=lam) < TOLERANCE
