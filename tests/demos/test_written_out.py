"""The demos' written-out networks agree with the general passes."""

from random import Random

import pytest

from puremlp import Layer, Network, datasets
from puremlp.core import batch, scalar
from puremlp.core.losses import one_hot
from puremlp.core.matrix import transpose
from puremlp.core.network import flatten
from puremlp.demos import digits, three_class


def near(layers):
    return pytest.approx(flatten(layers), rel=1e-9, abs=1e-12)


def one_step(network, records, labels, alpha):
    """θ after a step of batch gradient descent by the general passes."""
    Y = transpose([one_hot(label, network.sizes[-1]) for label in labels])
    g = flatten(batch.backward(network, batch.forward(network, transpose(records)), Y))
    return pytest.approx([theta - alpha * g_i for theta, g_i in zip(flatten(network.layers), g)])


def digit_layers(W1, b1, W2, b2):
    return [Layer(W1, b1), Layer(W2, b2)]


@pytest.fixture(scope="module")
def images():
    return list(zip(*datasets.digits()))[:7]  # no 7, 8 or 9 among them


@pytest.mark.parametrize("seed", range(3))
def test_three_class_gives_the_general_gradients(seed):
    p = three_class.initial_parameters(Random(seed))
    network = three_class.as_network(p)
    for x, label in zip(*datasets.three_class(6, seed=seed)):
        t = one_hot(label, 3)
        z_1, a_1, _, y = three_class.forward_propagation(x, p)
        gradients = three_class.as_network(three_class.backpropagation(x, z_1, a_1, y, t, p.w_2))
        general = scalar.backward(network, scalar.forward(network, x), t)
        assert flatten(gradients.layers) == near(general)


def test_three_class_steps_along_the_mean_gradient():
    p, (records, labels) = three_class.initial_parameters(Random(0)), datasets.three_class(9)
    after, _ = three_class.gradient_descent(p, records, labels, 0.3, 1)
    expected = one_step(three_class.as_network(p), records, labels, 0.3)
    assert flatten(three_class.as_network(after).layers) == expected


@pytest.mark.parametrize("seed", range(3))
def test_digits_gives_the_general_gradients(images, seed):
    X, labels = digits.prepare(images, 16)
    Y = transpose([one_hot(label, 10) for label in labels])
    params = digits.init_params(64, Random(seed))
    Z1, A1, _, A2 = digits.forward_propagation(X, *params)
    gradients = digits.backward_propagation(Z1, A1, A2, params[2], X, Y)

    network = Network(digit_layers(*params), hidden="relu")
    plain_X = transpose([[pixel / 16 for pixel in image] for image, _ in images])
    general = batch.backward(network, batch.forward(network, plain_X), Y)
    assert flatten(digit_layers(*gradients)) == near(general)


def test_digits_steps_along_the_gradient(images):
    after, _ = digits.gradient_descent(*digits.prepare(images, 1), 0.3, 1, Random(0))
    network = Network(digit_layers(*digits.init_params(64, Random(0))), hidden="relu")
    records, labels = map(list, zip(*images))
    assert flatten(digit_layers(*after)) == one_step(network, records, labels, 0.3)
