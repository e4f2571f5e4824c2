"""What each function of the student's file must do, and the known ways of getting it wrong."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from math import ceil, tanh
from random import Random
from typing import Any, NamedTuple

from ...core import losses, scalar
from ...core.activations import (
    relu,
    relu_derivative,
    sigmoid,
    sigmoid_derivative,
    softmax,
    tanh_derivative,
)
from ...core.matrix import matmul, transpose
from ...core.shapes import Matrix
from ..check.mistakes import CATALOGUE, ORDER, OVERFLOW, Mistake
from ..check.source import Function
from ..finite_differences import STEP, central_difference, relative_error
from . import reference as right
from .reference import Layers, sigmoids
from .trial import Form, difference, numbers, shown

Arguments = tuple[Any, ...]


class Exercise(NamedTuple):
    """A function must give what `right` does on each of the `trials`, the easiest first.

    Where right answers differ, `judge(answer, *arguments)` says what is wrong with one, or "".
    Each of the `slips` is a mistake's name, and a function that makes it. `as_gradients` turns the
    student's function into a two-layer network's, for `check` to name its mistakes. `form` has
    the words for the answer's parts.
    """

    right: Function | None
    trials: Sequence[Arguments]
    slips: Sequence[tuple[str, Function]] = ()
    judge: Callable[..., str] | None = None
    as_gradients: Callable[[Function, Any, Matrix, Matrix], Any] | None = None
    form: Form = None


PAIR: Form = dict.fromkeys(["dW", "db"])
GRADIENTS: Form = [PAIR]
LAYERS: Form = [dict.fromkeys(["W", "b"])]


_OWN = {
    "exponent-sign": "The exponent has the wrong sign. The sigmoid rises from 0 to 1 as z grows.",
    "missing-bias": "The bias is left out. Add it to the sum of the products.",
    "repeated-bias": "The bias is added once for every input. Add it once, outside the loop.",
    "missing-activation": "The weighted sum is used as it is. Put it through the activation.",
    "early-activation": "This function gives the weighted sums z alone, with no activation yet.",
    "wrong-activation": "Use the g that is given in each hidden layer, and `output` in the last.",
    "same-input": "Every layer is given the network's own input. A layer's output must become "
    "the next layer's input.",
    "output-on-rows": "`output` is applied to each row of Z, which mixes the records. Apply it to "
    "each column.",
    "wrong-layers-z": "The slopes are taken at the z of the layer that the deltas come from. Take "
    "the z of the layer whose deltas you are finding, which is the one before it.",
    "wrong-layers-weights": "The deltas go back through the hidden layer's own W. They must go "
    "through the W of the layer that they come from, which is the one after it.",
    "old-velocity": "The step uses the old velocity. Find the new one first, and step with that.",
    "shared-rows": "The rows of a matrix are one and the same list, so a change to one changes "
    "all. [row] * n does that. Make each row anew, as in [[0] * len(row) for row in W].",
    "one-sided-difference": "The slope is measured on one side only. Go from x − h to x + h.",
    "uphill-step": "The step goes uphill. A gradient points up, so subtract it.",
    "changed-argument": "The function changes a list that it was given, which its caller still "
    "needs. Build a new list, or put every number back as it was.",
    "not-repeatable": "A second call with the same arguments gives another answer. Start every "
    "list and sum inside the function, and take random numbers only from rng.",
}
MISTAKES = {
    mistake.name: mistake
    for mistake in [*CATALOGUE[::-1], ORDER, OVERFLOW, *(Mistake(*own) for own in _OWN.items())]
}

# No z is 0 in these trials, so ReLU's slope there is the student's to choose.
ONE: Any = [([[0.5, -1], [2, 0.3]], [0.1, -0.2])]
SQUARE: Any = [*ONE, ([[1, -2], [0.4, 0.7]], [0.3, 0.6])]  # runs even if rows and columns swap
WIDE: Any = [
    ([[1, -0.5], [0.2, 0.8], [-1, 0.6]], [0.1, -0.3, 0.5]),
    ([[1, 2, -1], [0, 1, 3]], [1, -1]),
]
DEEP: Any = [*SQUARE, ([[0.9, -0.4], [-0.3, 0.2], [0.5, 1]], [0.2, 0, -0.5])]
X: Matrix = [[1, 2], [-1, 0.5], [0.3, -0.8], [2, 1], [-0.4, -1.5]]
T: Matrix = [[1, 0], [0, 1], [0, 1], [1, 0], [0, 1]]
T3: Matrix = [[0, 0, 1], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
BATCHES: list[Arguments] = [
    (ONE, X[:2], T[:2], tanh, tanh_derivative, sigmoids),
    (SQUARE, X[:2], T[:2], tanh, tanh_derivative, sigmoids),
    (WIDE, X, T, relu, relu_derivative, softmax),
    (DEEP, X[:4], T3, tanh, tanh_derivative, softmax),
    (WIDE, X[1:2], T[1:2], sigmoid, sigmoid_derivative, sigmoids),
]
RECORDS = [(net, X[-1], g, output) for net, X, _, g, _, output in BATCHES]
NEURONS = [([1, 2], [0.5, -1], 2), ([2, -1, 0.5], [0.3, 0.8, -2], -0.4), ([3], [-1], 0.5)]
Z = [(2,), (-1.5,), (0.3,), (9,)]
FAR_LOGITS = [([1000, 1001],), ([-1000, -1002],), ([-1000, 0, 1000],)]


def _called(name: str, function: Function) -> Function:
    """A function that a report shows by this name."""
    function.__name__ = name
    return function


def _slope_slips(g: Function, g_prime: Function) -> list[tuple[str, Function]]:
    return [
        ("activation-for-derivative", g),
        ("derivative-of-output", lambda z: g_prime(g(z))),
        ("derivative-formula", lambda z: 1 - z * z),
        ("derivative-formula", lambda z: z * (1 - z)),
        ("derivative-formula", lambda z: 1 + g(z) ** 2),
        ("derivative-formula", lambda z: g(z) * (1 + g(z))),
        ("derivative-formula", lambda z: 1 - g(z)),
        ("derivative-formula", lambda z: (1 - g(z)) ** 2),
    ]


def _with_slope(g_prime: Function) -> Function:
    return lambda W_next, delta_next, z, _: right.hidden_delta(W_next, delta_next, z, g_prime)


def _forward_slips(forward: Function) -> list[tuple[str, Function]]:
    ways: list[Function] = [
        lambda net, x, g, output: forward(net, x, g, lambda z: [*map(g, z)]),
        lambda net, x, g, output: forward(net, x, g, lambda z: output([*map(g, z)])),
        lambda net, x, g, output: forward(net, x, g, sigmoids),
        lambda net, x, g, output: forward(net, x, sigmoid, output),
        lambda net, x, g, output: forward(net, x, tanh, output),
    ]

    def same_input(net: Any, x: Any, g: Function, output: Function) -> Any:
        ends = [lambda z: [*map(g, z)]] * (len(net) - 1) + [output]
        return [forward([layer], x, g, end)[0] for layer, end in zip(net, ends)]

    return [*(("wrong-activation", way) for way in ways), ("same-input", same_input)]


def _output_on_rows(net: Any, X: Matrix, g: Function, output: Function) -> Any:
    *hidden, (A_prev, Z, _) = right.batch_forward(net, X, g, output)
    return [*hidden, (A_prev, Z, [*map(output, Z)])]


def _backward_slips(backward: Function) -> list[tuple[str, Function]]:
    def later_z(net: Any, signals: Any, *rest: Any) -> Any:
        hidden = [(x, z, a) for (x, _, a), (_, z, _) in pairwise(signals)]
        return backward(net, [*hidden, signals[-1]], *rest)

    return [
        ("wrong-order", lambda *arguments: backward(*arguments)[::-1]),
        ("wrong-layers-z", later_z),
        ("wrong-layers-weights", lambda net, *rest: backward([net[0], *net[:-1]], *rest)),
    ]


def _old_velocity(net: Any, gradients: Any, velocity: Any, alpha: float, *beta: float) -> Any:
    _, new = right.momentum_step(net, gradients, velocity, alpha, *beta)
    return right.step(net, velocity, alpha) if velocity else net, new


def _by_record(backward: Function, net: Any, X: Matrix, Y: Matrix) -> Layers:
    total = right.scaled(0, net)
    for x, t in zip(transpose(X), transpose(Y)):
        gradients = backward(net, right.forward(net, x, tanh, softmax), t, tanh_derivative)
        total = right.step(total, gradients, -1 / len(X[0]))
    return total


def _by_batch(backward: Function, net: Any, X: Matrix, Y: Matrix) -> Any:
    return backward(net, right.batch_forward(net, X, tanh, softmax), Y, tanh_derivative)


def _by_rows(gradients: Function, net: Any, X: Matrix, Y: Matrix) -> Any:
    return gradients(net, transpose(X), transpose(Y), tanh, tanh_derivative, softmax)


# Central differences are exact on a parabola, whatever h is, and one-sided ones are not.
_squares = _called(
    "100 × the sum of the squares of all the weights and biases",
    lambda layers: 100 * sum(number**2 for number in numbers(layers)),
)


def _judge_random_layers(layers: Any, sizes: list[int], rng: Random) -> str:
    zeros = [([[0] * inputs] * units, [0] * units) for inputs, units in pairwise(sizes)]
    if flaw := difference(layers, zeros, 0.5, LAYERS):
        return flaw.replace("should be 0.", "should be between -0.5 and 0.5.")
    weights = numbers([W for W, _ in layers])
    if len(set(weights)) < len(weights):
        return "Some weights are equal. Call rng.uniform once for each, or units will learn alike."
    if len(weights) > 50 and not min(weights) < -0.3 < 0.3 < max(weights):
        return "The weights should spread over the whole range from -0.5 to 0.5."
    return ""


class _Recorder:
    """A `gradients_of` that keeps the batches that it is given."""

    __name__ = "a function that gives the layers themselves as their gradients"

    def __init__(self) -> None:
        self.batches: list[list[tuple[float, ...]]] = []

    def __call__(self, layers: Layers, X: Matrix, T: Matrix) -> Layers:
        self.batches.append([(*x, *t) for x, t in zip(X, T, strict=True)])
        return right.scaled(1, layers)


def _judge_train(trained: Any, *arguments: Any) -> str:
    layers, X, T, recorder, alpha, epochs, size, _ = arguments
    records, steps = [(*x, *t) for x, t in zip(X, T)], ceil(len(X) / size)
    sizes = [min(size, len(X) - n * size) for n in range(steps)] * epochs
    if (got := [*map(len, recorder.batches)]) != sizes:
        return f"The sizes of your batches were {shown(got)}, and should be {sizes}."
    seen = [record for batch in recorder.batches for record in batch]
    if not set(seen) <= set(records):
        return "A record was given another record's targets. Take X[n] and T[n] with the same n."
    orders = [tuple(seen[n : n + len(X)]) for n in range(0, len(seen), len(X))]
    if any(sorted(order) != records for order in orders):
        return "An epoch should use every record exactly once."
    if epochs > 1 and len(set(orders)) == 1:
        return "Every epoch took the records in the same order. Shuffle at the start of each."
    flaw = difference(trained, right.scaled((1 - alpha) ** len(sizes), layers), form=LAYERS)
    return (
        flaw and f"The batches are right. Does each step start from the last one's layers? {flaw}"
    )


def _stopping(losses: list[float], patience: int, most_epochs: int) -> Arguments:
    one_epoch = _called(
        "a function that adds 1, so that the layers count the epochs", lambda n: n + 1
    )
    loss = _called(f"a function that gives each epoch's loss from {losses}", lambda n: losses[n])
    return 0, one_epoch, loss, patience, most_epochs


def _judge_stopping(kept: Any, n: int, _: object, loss: Function, patience: int, most: int) -> str:
    best = n
    while n < min(best + patience, most):
        best = min(best, n := n + 1, key=loss)
    if not difference(kept, best):
        return ""
    losses = ", ".join(shown(loss(epoch)) for epoch in range(n + 1))
    yours = f"kept epoch {shown(kept)}" if type(kept) is int else f"returned {shown(kept)}"
    return (
        f"From epoch 0, the losses were {losses}, and there training should stop. "
        f"You {yours}, and should keep epoch {best}."
    )


class _Value:
    def __init__(self, data: float) -> None:
        self.data, self.parents, self.grad, self.__name__ = data, (), 0.0, f"Value({data})"


def _rule(g: Function, g_prime: Function) -> Exercise:
    def judge(a: Any, v: _Value) -> str:
        match getattr(a, "parents", None):
            case [[parent, slope]] if parent is v:
                data = difference(a.data, g(v.data)).replace("answer", "Value's data")
                return data or difference(slope, g_prime(v.data)).replace("answer", "slope")
        return "It should return a new Value, whose parents are a list of one pair: [(v, slope)]."

    return Exercise(None, [(_Value(z),) for (z,) in Z], judge=judge)


EXERCISES = {
    "sigmoid": Exercise(sigmoid, [*Z, (0,)], [("exponent-sign", lambda z: sigmoid(-z))]),
    "weighted_sum": Exercise(
        right.weighted_sum,
        NEURONS,
        [
            ("missing-bias", lambda x, w, b: right.weighted_sum(x, w, 0)),
            ("repeated-bias", lambda x, w, b: right.weighted_sum(x, w, len(x) * b)),
        ],
    ),
    "neuron": Exercise(
        lambda x, w, b: sigmoid(right.weighted_sum(x, w, b)),
        NEURONS,
        [("missing-activation", right.weighted_sum)],
    ),
    "layer": Exercise(
        right.layer,
        [(X[0], *ONE[0]), (X[1], *WIDE[0]), ([1, -2, 3], *WIDE[1])],
        [
            ("missing-bias", lambda x, W, b: right.layer(x, W, [0] * len(b))),
            ("early-activation", lambda x, W, b: sigmoids(right.layer(x, W, b))),
            ("extra-transpose", lambda x, W, b: right.layer(x, transpose(W), b)),
        ],
    ),
    "sigmoids": Exercise(sigmoids, [([1, -2],), ([0.5, 0, 3],), ([-1],)]),
    "forward": Exercise(
        right.forward, RECORDS, _forward_slips(right.forward), form=[dict.fromkeys(["x", "z", "a"])]
    ),
    "squared_error": Exercise(
        losses.squared_error, [([0.8], [0]), ([0.5, 2, -1], [1, 0, 3]), ([0.2, 0.6], [0, 1])]
    ),
    "binary_cross_entropy": Exercise(
        losses.binary_cross_entropy, [([0.8], [1]), ([0.8], [0]), ([0.3, 0.6, 0.9], [1, 0, 1])]
    ),
    "mean_loss": Exercise(
        right.mean_loss,
        [
            (net, X, T, g, output, E)
            for net, X, T, g, _, output in BATCHES
            for E in (losses.squared_error, losses.binary_cross_entropy)
        ],
    ),
    "sigmoid_derivative": Exercise(
        sigmoid_derivative, [*Z, (0,)], _slope_slips(sigmoid, sigmoid_derivative)
    ),
    "tanh_derivative": Exercise(tanh_derivative, [*Z, (0,)], _slope_slips(tanh, tanh_derivative)),
    "relu": Exercise(relu, [*Z, (0,), (-0.2,), (500,)]),
    "relu_derivative": Exercise(
        relu_derivative, [*Z, (-0.2,)], [("activation-for-derivative", relu)]
    ),
    "output_delta": Exercise(
        scalar.short_delta,
        [([0.9], [1]), ([0.2, 0.7, 0.4], [0, 1, 1])],
        [("flipped-sign", lambda y, t: scalar.short_delta(t, y))],
    ),
    "hidden_delta": Exercise(
        right.hidden_delta,
        [
            ([[1, 2], [3, 4]], [0.5, -1], [0.3, -0.8], tanh_derivative),
            ([[1, 2, -1], [0.5, -3, 2]], [2, -1], [1, 0.5, -2], relu_derivative),
            ([[1], [2], [-4]], [0.1, 0.2, 0.3], [0.7], sigmoid_derivative),
        ],
        [
            ("missing-derivative", _with_slope(lambda z: 1)),
            ("missing-transpose", lambda W, *rest: right.hidden_delta(transpose(W), *rest)),
            ("other-derivative", _with_slope(tanh_derivative)),
        ],
    ),
    "layer_gradients": Exercise(
        right.layer_gradients,
        [([1, 2], [0.5, -3]), ([2, -1, 0.5], [0.1, 4]), ([3], [1, 2, -1])],
        [("transposed-gradient", lambda x, delta: (right.layer_gradients(delta, x).W, delta))],
        form=PAIR,
    ),
    "backward": Exercise(
        right.backward,
        [
            (net, right.forward(net, X[0], g, output), T[0], g_prime)
            for net, X, T, g, g_prime, output in BATCHES
        ],
        _backward_slips(right.backward),
        as_gradients=_by_record,
        form=GRADIENTS,
    ),
    "softmax": Exercise(softmax, [([1, 2],), ([0.5, -1, 3, 0],), *FAR_LOGITS]),
    "one_hot": Exercise(losses.one_hot, [(2, 3), (0, 2), (3, 5)]),
    "cross_entropy": Exercise(
        losses.cross_entropy, [([0.6, 0.4], [1, 0]), ([0.1, 0.2, 0.3, 0.4], [0, 0, 1, 0])]
    ),
    "central_difference": Exercise(
        central_difference,
        [(_called("lambda x: x**3", lambda x: x**3), 2, 0.1), (tanh, -0.5, 0.01), (tanh, 1)],
        [
            ("one-sided-difference", lambda f, x, h=STEP: (f(x + h) - f(x)) / h),
            ("one-sided-difference", lambda f, x, h=STEP: (f(x) - f(x - h)) / h),
        ],
    ),
    "relative_error": Exercise(
        relative_error, [(2, 8), (5, 4), (-6, 2), (1, -4), (0.0001, 0.0003), (0, 0)]
    ),
    "numerical_gradients": Exercise(
        lambda _, layers: right.scaled(200, layers),
        [(_squares, net) for net in (ONE, WIDE, DEEP)],
        form=GRADIENTS,
    ),
    "random_layers": Exercise(
        None,
        [(sizes, Random(0)) for sizes in ([2, 3], [3, 2, 1], [6, 7, 5, 4])],
        judge=_judge_random_layers,
    ),
    "step": Exercise(
        right.step,
        [(ONE, SQUARE[1:], 0.1), (WIDE, right.scaled(-3, WIDE), 0.5)],
        [("uphill-step", lambda layers, gradients, alpha: right.step(layers, gradients, -alpha))],
        form=LAYERS,
    ),
    "mean_gradients": Exercise(
        right.mean_gradients, BATCHES, as_gradients=_by_rows, form=GRADIENTS
    ),
    "train": Exercise(
        None,
        [
            (ONE, [[n] for n in range(m)], [[-n] for n in range(m)], _Recorder(), *rest, Random(0))
            for m, *rest in [(4, 0.5, 1, 2), (7, 0.1, 3, 3), (3, 0.2, 1, 10)]
        ],
        judge=_judge_train,
    ),
    "predict": Exercise(right.predict, [*RECORDS, *((DEEP, x, relu, softmax) for x in X)]),
    "transpose": Exercise(transpose, [([[1, 2], [3, 4]],), (WIDE[0][0],), ([[1, 2, 3]],)]),
    "matmul": Exercise(
        matmul,
        [
            ([[1, 2], [3, 4]], [[5, 6], [7, 8]]),
            (WIDE[0][0], transpose(X[:4])),
            ([[1, 2]], [[3], [4]]),
        ],
    ),
    "batch_forward": Exercise(
        right.batch_forward,
        [(net, transpose(X), g, output) for net, X, _, g, _, output in BATCHES],
        [*_forward_slips(right.batch_forward), ("output-on-rows", _output_on_rows)],
        form=[dict.fromkeys(["A_prev", "Z", "A"])],
    ),
    "batch_backward": Exercise(
        right.batch_backward,
        [
            (net, right.batch_forward(net, transpose(X), g, output), transpose(T), g_prime)
            for net, X, T, g, g_prime, output in BATCHES
        ],
        _backward_slips(right.batch_backward),
        as_gradients=_by_batch,
        form=GRADIENTS,
    ),
    "batch_gradients": Exercise(
        right.mean_gradients, BATCHES, as_gradients=_by_rows, form=GRADIENTS
    ),
    "accuracy": Exercise(
        right.accuracy,
        [(SQUARE, X[:4], [1, 1, 0, 0], tanh, softmax), (DEEP, X, [2, 1, 0, 0, 2], relu, softmax)],
    ),
    "early_stopping": Exercise(
        None,
        [
            _stopping([9, 7, 5, 6, 8, 4, 3, 2, 1, 0], 2, 8),  # one epoch more would find a new low
            _stopping([9, 7, 8, 5, 6, 4, 7, 8, 1, 0], 2, 8),  # each new low starts the count again
            _stopping([9, 3, 8, 7, 6, 2, 1, 0], 3, 6),  # lower than the last, but not the lowest
            _stopping([9, 8, 7, 6, 5, 4], 2, 3),
            _stopping([9, 5, 5, 5, 4, 3, 2], 2, 5),  # a tie is no new low
            _stopping([9000, 7000, 5000, 6000, 8000, 4000, 3000], 2, 5),  # a loss can be any size
        ],
        judge=_judge_stopping,
    ),
    "momentum_step": Exercise(
        right.momentum_step,
        [
            (ONE, SQUARE[1:], right.scaled(2, ONE), 0.1),
            (ONE, SQUARE[1:], None, 0.1),
            (WIDE, right.scaled(-3, WIDE), right.scaled(2, WIDE), 0.2, 0.5),
        ],
        [("old-velocity", _old_velocity)],
        form={"new_layers": LAYERS, "new_velocity": GRADIENTS},
    ),
    "value_sigmoid": _rule(sigmoid, sigmoid_derivative),
    "value_relu": _rule(relu, relu_derivative),
}
