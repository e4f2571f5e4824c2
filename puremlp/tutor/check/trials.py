"""The small networks that a learner's function is tried on, and the right answer for each."""

from functools import cache
from random import Random
from typing import NamedTuple

from ...core import batch
from ...core.losses import one_hot
from ...core.matrix import transpose
from ...core.network import Layer, Network
from ...core.shapes import Matrix, Vector
from ..finite_differences import numerical_gradients

# (inputs, hidden units, outputs, records). Unequal widths expose wrong shapes. Equal widths let a
# function with wrong shapes run, so that its numbers can show which mistake it is.
SIZES = [(4, 5, 3, 7), (3, 4, 5, 2), (4, 4, 4, 6), (5, 5, 5, 5)]
FAR = 1000.0  # exp overflows at 710 and is 0 below −745


class Trial(NamedTuple):
    """X and Y hold a record in each column. `measured` is dW1, db1, dW2, db2, as matrices."""

    network: Network
    X: Matrix
    Y: Matrix
    measured: list[Matrix]

    def __str__(self) -> str:
        m = len(self.X[0])
        sizes = "-".join(map(str, self.network.sizes))
        return f"a {sizes} network" + (f" with {m} records" if m > 1 else "")


@cache
def trials(activation: str, one_record: bool) -> list[Trial]:
    """The same trials every time, so that a mark can be repeated."""
    rng = Random(0)
    return [_trial(sizes, 1 if one_record else m, activation, rng) for *sizes, m in SIZES]


def far_out(trial: Trial) -> list[Trial]:
    """The trial with every logit raised, and lowered, by `FAR`. Softmax ignores such a shift."""
    first, (W2, b2) = trial.network.layers
    shifted = [[first, Layer(W2, [b + c for b in b2])] for c in (FAR, -FAR)]
    return [trial._replace(network=Network(layers, trial.network.hidden)) for layers in shifted]


def column(v: Vector) -> Matrix:
    return transpose([v])


def entries(A: Matrix) -> Vector:
    return [a for row in A for a in row]


def _trial(sizes: list[int], m: int, activation: str, rng: Random) -> Trial:
    def numbers(rows: int, columns: int) -> Matrix:
        return [[round(rng.uniform(-1, 1), 2) for _ in range(columns)] for _ in range(rows)]

    inputs, hidden, outputs = sizes
    while True:
        first = Layer(numbers(hidden, inputs), *numbers(1, hidden))
        network = Network(
            [first, Layer(numbers(outputs, hidden), *numbers(1, outputs))], activation
        )
        X = numbers(inputs, m)
        if _is_telling(network, X):
            break
    Y = transpose([one_hot(int(rng.random() * outputs), outputs) for _ in range(m)])
    (dW1, db1), (dW2, db2) = numerical_gradients(network, X, Y)
    return Trial(network, X, Y, [dW1, column(db1), dW2, column(db2)])


def _is_telling(network: Network, X: Matrix) -> bool:
    """Whether some ReLUs are off and most are on, none is near its kink, and no output is tiny.

    At the kink finite differences mislead, and any slope from 0 to 1 is a fair choice.
    """
    hidden, output = batch.forward(network, X)
    z = entries(hidden.Z)
    on = sum(z_i > 0 for z_i in z)
    return len(z) / 2 < on < len(z) and min(map(abs, z)) > 0.02 and min(map(min, output.A)) > 0.02
