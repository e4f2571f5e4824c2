"""Values from Matt Mazur, "A Step by Step Backpropagation Example" (2015)."""

import pytest

from puremlp import Layer, Network
from puremlp.core import batch, scalar
from puremlp.core.network import flatten, unflatten
from puremlp.core.optimizers import gradient_descent

from .strategies import close

x, t = [0.05, 0.10], [0.01, 0.99]


def to_nine_digits(expected):
    return close(expected, 5e-10)


def network_of(layers):
    return Network(layers, hidden="sigmoid", output="sigmoid", loss="squared_error")


@pytest.mark.parametrize(
    ("form", "record", "target"), [(scalar, x, t), (batch, [[v] for v in x], [[v] for v in t])]
)
def test_one_step(form, record, target):
    def E(layers):
        return form.loss(network_of(layers), form.forward(network_of(layers), record), target)

    layers = [
        Layer([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
        Layer([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
    ]
    network = network_of(layers)
    hidden, output = scalar.forward(network, x)
    assert hidden.a + output.a == to_nine_digits(
        [0.593269992, 0.596884378, 0.75136507, 0.772928465]
    )
    assert E(layers) == to_nine_digits(0.298371109)

    gradients = form.backward(network, form.forward(network, record), target)
    assert [dW[0][0] for dW, _ in gradients] == to_nine_digits([0.000438568, 0.082167041])

    after = unflatten(gradient_descent(flatten(layers), flatten(gradients), 0.5), layers)
    assert to_nine_digits([[0.149780716, 0.199561432], [0.249751144, 0.299502287]]) == after[0].W
    assert to_nine_digits([[0.358916480, 0.408666186], [0.511301270, 0.561370121]]) == after[1].W
    assert E(after) == to_nine_digits(0.280471447)
    with_old_biases = [Layer(new.W, old.b) for new, old in zip(after, layers)]
    assert E(with_old_biases) == to_nine_digits(0.291027774)
