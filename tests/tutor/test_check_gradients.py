"""`check_gradients`, on a NumPy network of any depth that was written without puremlp."""

import copy
import math
from itertools import count, pairwise

import numpy as np
import pytest

from puremlp import PuremlpError, check_gradients
from puremlp.tutor.check import any_shape

from .submissions import A_CLASS


class Net:
    """ReLU layers under a softmax, with a record in each row."""

    def __init__(self, sizes=(4, 6, 5, 5, 3), dtype=float, seed=0, m=8):
        rng = np.random.default_rng(seed)
        self.W = [(rng.normal(size=s) / s[0] ** 0.5).astype(dtype) for s in pairwise(sizes)]
        self.b = [rng.normal(0, 0.3, n).astype(dtype) for n in sizes[1:]]
        self.X = rng.normal(size=(m, sizes[0])).astype(dtype)
        self.Y = np.eye(sizes[-1], dtype=dtype)[rng.integers(sizes[-1], size=m)]

    def forward(self):
        A = [self.X]
        for W, b in zip(self.W, self.b):
            Z = A[-1] @ W + b
            A.append(np.maximum(Z, 0))
        E = np.exp(Z - Z.max(1, keepdims=True))
        return A[:-1], E / E.sum(1, keepdims=True)

    def loss(self):
        return -np.log((self.forward()[1] * self.Y).sum(1)).mean()

    def gradients(self, no_slope_in=None):
        A, P = self.forward()
        delta, dW, db = (P - self.Y) / len(P), [], []
        for k in reversed(range(len(A))):
            dW.insert(0, A[k].T @ delta)
            db.insert(0, delta.sum(0))
            delta = delta @ self.W[k].T * (1 if k == no_slope_in else A[k] > 0)
        return dW, db

    def check(self, gradients=None):
        return check_gradients(self.loss, [self.W, self.b], gradients or self.gradients())


def words(verdict):
    return " ".join(str(verdict).split())


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_right_gradients_pass_and_the_parameters_are_as_they_were(dtype):
    for seed in range(5):
        net = Net(dtype=dtype, seed=seed)
        before = copy.deepcopy(net.W + net.b)
        verdict = net.check()
        assert verdict.ok and verdict and verdict.summary == "Right, for all 113 parameters."
        assert all(np.array_equal(a, b) for a, b in zip(before, net.W + net.b))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize(
    ("spoil", "mistakes", "text"),
    [
        (lambda G: -G, ["flipped-sign"], "sign is reversed"),
        (lambda G: 8 * G, ["constant-factor"], "times the right size"),
        (lambda G: G.T, ["transposed-gradient"], "transposed"),
        (lambda G: -G.T / 2, ["flipped-sign", "constant-factor", "transposed-gradient"], "times"),
        (lambda G: G + 0.01 * np.eye(*G.shape)[::-1], [], "the worst entry"),
        (lambda G: G[1:], [], "the wrong shape"),
        (lambda G: 0 * G, [], "all zeros"),
        (lambda G: G * math.nan, [], "NaN"),
        (lambda G: None, [], "missing"),
    ],
)
def test_it_says_which_gradient_is_wrong_and_how(dtype, spoil, mistakes, text):
    for k in (0, 2):  # oblong, and square
        net = Net(dtype=dtype)
        dW, db = net.gradients()
        dW[k] = spoil(dW[k])
        verdict = net.check((dW, db))
        assert [name for name, right in verdict.right.items() if not right] == [
            f"parameters[0][{k}]"
        ]
        assert not verdict.ok and verdict.mistakes == mistakes and text in words(verdict)


@pytest.mark.parametrize(
    "nest",
    [
        lambda W, b: [W, b],
        lambda W, b: (b, W),
        lambda W, b: list(zip(W, b)),
        lambda W, b: [x for pair in zip(W, b) for x in pair],
        lambda W, b: {f"layer {k}": {"W": W[k], "b": b[k]} for k in range(4)},
    ],
)
def test_it_says_from_which_layer_back(nest):
    net = Net()
    verdict = check_gradients(net.loss, nest(net.W, net.b), nest(*net.gradients(no_slope_in=2)))
    assert "wrong from layer 2 back" in verdict.summary


def test_a_class_with_backprop():
    names = {}
    exec(A_CLASS.source, names)
    rng = np.random.default_rng(0)
    W = [rng.normal(size=shape) for shape in [(3, 2), (4, 3), (1, 4)]]
    net = names["Net"](W, [rng.normal(size=(len(w), 1)) for w in W])
    x, y = rng.normal(size=(2, 1)), np.ones((1, 1))

    def loss():
        return (net.outputs(x)[-1] - y) ** 2 / 2  # a 1 × 1 array

    assert check_gradients(loss, [net.biases, net.weights], net.backprop(x, y)).ok


def test_a_dict_of_lists_and_numbers():
    p = {"W": [[1, 2], [3, 4]], "v": [0.5, -1.0], "c": 3}

    def loss():
        return p["c"] * sum(w * w * v for row in p["W"] for w, v in zip(row, p["v"]))

    gradients = {"dA": None, "dc": -15, "dv": [30, 60], "dW": [[3, -12], [9, -24]]}
    assert check_gradients(loss, p, gradients).right == {"W": True, "v": True, "c": True}
    assert not check_gradients(loss, p, gradients | {"dc": 15}).ok
    assert repr(p) == "{'W': [[1, 2], [3, 4]], 'v': [0.5, -1.0], 'c': 3}"


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_the_parameters_are_put_back_after_an_error(error):
    for last in range(14):
        whole = np.array([1, 2])
        p, calls = [[1, 0.1], np.float32([0.3, 0.7]), whole], count()

        def loss(p=p, calls=calls, last=last):
            if next(calls) == last:
                raise error
            return sum(map(sum, p))

        with pytest.raises(error):
            check_gradients(loss, p, [[1, 1]] * 3)
        assert repr(p[0]) == "[1, 0.1]" and p[2] is whole
        assert np.array_equal(p[1], np.float32([0.3, 0.7]))


def test_an_array_of_whole_numbers_is_nudged_through_a_copy_or_else_refused():
    w = np.array([1, 2])
    p = {"w": w}
    assert check_gradients(lambda: (p["w"] ** 3).sum(), p, {"w": 3 * w**2}).ok and p["w"] is w
    for parameters, gradients in (w, 3 * w**2), ([w], [3 * w**2]), ((w,), [3 * w**2]):
        with pytest.raises(PuremlpError, match="astype"):
            check_gradients(lambda: (w**3).sum(), parameters, gradients)


def test_a_kink_raises_no_false_alarm_and_hides_no_mistake():
    for seed in range(5):
        net = Net((2, 4, 2), seed=seed, m=4)
        net.X, net.b[0][:] = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), 0
        assert net.check().ok
        dW, db = net.gradients()
        assert not net.check((dW, [db[0] + 1, db[1]])).ok


def test_the_many_kinks_of_a_large_batch_raise_no_alarm_in_32_bits(monkeypatch):
    monkeypatch.setattr(any_shape, "MOST_ENTRIES", 200)
    for seed in range(5):
        net = Net((10, 30, 20, 5), np.float32, seed, m=200)
        in_place = tuple(net.W), tuple(net.b)  # no 64-bit copy can be put in a tuple
        for parameters in in_place, (net.W, net.b):
            assert check_gradients(net.loss, parameters, net.gradients()).ok
            assert not check_gradients(net.loss, parameters, net.gradients(no_slope_in=1)).ok


def test_gradients_that_the_loss_overwrites_are_read_first():
    w, grad = [2.0, 3.0], [4.0, 6.0]

    def loss():
        grad[:] = [0.0, 0.0]
        return w[0] ** 2 + w[1] ** 2

    assert check_gradients(loss, w, grad).ok


def test_a_large_network_is_sampled(monkeypatch):
    monkeypatch.setattr(any_shape, "MOST_ENTRIES", 100)
    net = Net((784, 100, 10))
    assert net.check().summary == "Right, for a sample of 100 of the 79,510 parameters."
    assert "from layer 1 back" in net.check(net.gradients(no_slope_in=1)).summary
    monkeypatch.setattr(any_shape, "SECONDS", 0)
    assert "a sample of 16 " in net.check().summary


def test_a_copy_that_the_loss_does_not_read_is_pointed_out():
    net = Net()
    verdict = check_gradients(net.loss, copy.deepcopy([net.W, net.b]), net.gradients())
    assert not verdict.ok and not verdict.unknown and "this very object" in words(verdict)


LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ((1.5, [1.0], [1.0]), "must be a function"),
        ((lambda: [1, 2], [1.0], [1.0]), "one number"),
        ((lambda: None, [1.0], [1.0]), "one number"),
        ((lambda: math.inf, [1.0], [1.0]), "no slope"),
        ((count().__next__, [1.0], [1.0]), "another number each time"),
        ((float, [], []), "no numbers"),
        ((float, 1.0, 1.0), "cannot be nudged"),
        ((float, (1.0, 2.0), (1.0, 2.0)), "cannot be nudged"),
        ((float, [math.nan], [1.0]), "NaN"),
        ((float, ["a"], [1.0]), "is a str"),
        ((float, LOOP, LOOP), "must be numbers"),
        ((float, {"W": [1.0]}, {"V": [1.0]}), "no entry for 'W'"),
        ((float, [[1.0], [1.0, 2.0]], [[1.0]]), "nested as the parameters are"),
    ],
)
def test_bad_arguments_are_refused(arguments, complaint):
    with pytest.raises(PuremlpError, match=complaint):
        check_gradients(*arguments)
