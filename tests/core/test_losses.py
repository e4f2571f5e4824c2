import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp import PuremlpError
from puremlp.core import losses
from puremlp.core.activations import sigmoid, softmax
from puremlp.core.losses import binary_cross_entropy, cross_entropy, squared_error
from puremlp.tutor.finite_differences import relative_error

from .strategies import LOG_COSH, TOLERANCE, close, numbers, partials, sizes, vector_pairs, vectors

Y, T = [0.2, 0.7, 0.1], [0.0, 1.0, 0.0]
probabilities = vector_pairs(st.floats(0.05, 0.95), st.floats(0, 1))


def gradient_error(E, gradient, y, t):
    measured = partials(lambda y: E(y, t), y, h=1e-6)  # ln bends sharply near 0
    return max(relative_error(a, b) for a, b in zip(gradient(y, t), measured, strict=True))


def test_one_hot():
    assert losses.one_hot(1, 4) == [0, 1, 0, 0]
    for label in (-1, 4, 1.5):
        with pytest.raises(PuremlpError, match=f"0 to 3, not {label}"):
            losses.one_hot(label, 4)


def test_argmax():
    assert losses.argmax(Y) == 1
    assert losses.argmax([-3, -1, -1]) == 1


def test_squared_error():
    assert squared_error(Y, T) == close((0.04 + 0.09 + 0.01) / 2)


@given(probabilities)
def test_squared_error_gradient(pair):
    assert gradient_error(squared_error, losses.squared_error_gradient, *pair) < TOLERANCE


def test_cross_entropy():
    assert cross_entropy(Y, T) == close(0.356675, 1e-6)
    assert cross_entropy([0.0, 1.0], [0.0, 1.0]) == 0
    assert cross_entropy([0.0, 1.0], [1.0, 0.0]) == math.inf
    with pytest.raises(PuremlpError, match="probabilities"):
        cross_entropy([-0.5, 1.5], [1.0, 0.0])


@given(probabilities)
def test_cross_entropy_gradient(pair):
    assert gradient_error(cross_entropy, losses.cross_entropy_gradient, *pair) < TOLERANCE
    assert losses.cross_entropy_gradient([0.0, 0.0], [0.0, 1.0]) == [0, -math.inf]


def test_binary_cross_entropy():
    assert binary_cross_entropy(Y, T) == close(0.685179, 1e-6)
    assert binary_cross_entropy([0.0, 1.0], [0.0, 1.0]) == 0


@given(probabilities)
def test_binary_cross_entropy_gradient(pair):
    gradient = losses.binary_cross_entropy_gradient
    assert gradient_error(binary_cross_entropy, gradient, *pair) < TOLERANCE


@given(sizes.flatmap(vectors))
def test_log_sum_exp(z):
    assert losses.log_sum_exp(z) == close(math.log(sum(map(math.exp, z))))
    assert losses.log_sum_exp([1000, 1000]) == close(1000 + math.log(2))


@given(vector_pairs())
def test_cross_entropy_from_logits(pair):
    z, t = pair[0], softmax(pair[1])
    assert losses.cross_entropy_from_logits(z, t) == close(cross_entropy(softmax(z), t))
    assert losses.cross_entropy_from_logits([0, -800], [0, 1]) == 800
    with pytest.raises(PuremlpError, match=r"adds up to 1, .* not to 2"):
        losses.cross_entropy_from_logits([0, 0], [1, 1])


@given(vector_pairs(numbers, st.floats(0, 1)))
def test_binary_cross_entropy_from_logits(pair):
    z, t = pair
    expected = binary_cross_entropy([sigmoid(z_i) for z_i in z], t)
    assert losses.binary_cross_entropy_from_logits(z, t) == close(expected)
    assert losses.binary_cross_entropy_from_logits([800, -800], [0, 1]) == 1600


def test_mean_loss():
    assert losses.mean_loss(squared_error, [[1], [2], [3]], [[0], [0], [3]]) == close(2.5 / 3)


@pytest.mark.parametrize(
    "function",
    [
        squared_error,
        losses.squared_error_gradient,
        cross_entropy,
        losses.cross_entropy_gradient,
        binary_cross_entropy,
        losses.binary_cross_entropy_gradient,
        losses.cross_entropy_from_logits,
        losses.binary_cross_entropy_from_logits,
    ],
)
def test_a_target_of_the_wrong_length_is_refused(function):
    with pytest.raises(PuremlpError, match="cannot pair"):
        function(Y, T[:2])


def test_as_loss():
    assert losses.as_loss("squared_error") == (losses.squared_error, losses.squared_error_gradient)
    assert losses.as_loss(LOG_COSH) is LOG_COSH
