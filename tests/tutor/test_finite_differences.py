import math

from puremlp import Layer, Network
from puremlp.tutor import finite_differences
from puremlp.tutor.finite_differences import central_difference, relative_error

from ..core.strategies import close


def test_central_difference():
    assert central_difference(math.sin, 1.0) == close(math.cos(1.0), 1e-10)
    assert central_difference(lambda x: x**3, 2.0, h=0.5) == 12 + 0.5**2


def test_relative_error():
    assert relative_error(100, 101) == relative_error(-101, -100) == 1 / 101
    assert relative_error(0, 1e-12) == close(1e-9)


def test_numerical_gradients():
    """For y = 2x + 1 and t = 0 at x = 3: ∂E/∂w = 7 · 3, ∂E/∂b = 7, and L2 adds λ · 2."""
    network = Network([Layer([[2]], [1])], output="identity")
    ((dW, db),) = finite_differences.numerical_gradients(network, [[3]], [[0]], l2=0.5)
    assert [dW[0][0], db[0]] == close([22, 7], 1e-9)
    assert network.layers == [Layer([[2]], [1])]


def test_crosses_kink():
    """The first unit sits at z = 0 exactly. Only its own weight and bias move it."""
    network = Network([Layer([[1], [1]], [-1, 1]), Layer([[1, 1]], [0])], "relu", "identity")
    at_kink = [finite_differences.crosses_kink(network, [[1]], i) for i in range(7)]
    assert at_kink == [True, False, True, False, False, False, False]
    network.hidden = "tanh"
    assert not finite_differences.crosses_kink(network, [[1]], 0)


def test_one_sided_slopes():
    assert finite_differences.one_sided_slopes(abs, 0.0) == (-1, 1)
    assert finite_differences.one_sided_slopes(lambda x: x * x, 3.0, h=0.5) == (5.5, 6.5)
