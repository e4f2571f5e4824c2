"""The small networks that a learner's function is tried on, and the right answer for each."""

from functools import cache
from random import Random
from typing import NamedTuple

from ...core import batch
from ...core.activations import Activation
from ...core.losses import Loss, one_hot
from ...core.matrix import scale, transpose
from ...core.network import Layer, Network, name_of
from ...core.shapes import Matrix, Vector
from ..finite_differences import numerical_gradients

# (inputs, hidden units, outputs, records). Unequal widths expose wrong shapes. Equal widths let a
# function with wrong shapes run, so that its numbers can show which mistake it is.
SIZES = [(4, 5, 3, 7), (3, 4, 5, 2), (4, 4, 4, 6), (3, 5, 5, 5), (5, 5, 5, 5)]
MARGIN = 0.02  # of z from a kink, and of an output from 0, where an epsilon would show

WORDS = {
    "relu": "ReLU",
    "leaky_relu": "leaky ReLU",
    "cross_entropy": "cross-entropy",
    "binary_cross_entropy": "binary cross-entropy",
    "squared_error": "squared error",
}
# Books differ on a loss's constant: (what it is multiplied by, whether it is a mean over outputs).
SCALINGS: dict[str | Loss, dict[tuple[int, bool], str]] = {
    "squared_error": {
        (2, True): "mean squared error",
        (2, False): "squared error without the ½",
        (1, True): "half the mean squared error",
    },
    "binary_cross_entropy": {(1, True): "binary cross-entropy averaged over the outputs"},
}


class Parts(NamedTuple):
    """A network apart from its sizes and weights."""

    hidden: str | Activation
    output: str | Activation
    loss: str | Loss
    scaling: tuple[int, bool] = (1, False)

    def factor(self, outputs: int) -> float:
        """This loss, as a multiple of the library's."""
        times, is_mean = self.scaling
        return times / outputs if is_mean else times

    def __str__(self) -> str:
        hidden, output, loss = (in_words(part) for part in self[:3])
        loss = SCALINGS.get(self.loss, {}).get(self.scaling, loss)
        return f"{hidden} units, {output} outputs and {loss}"


class Trial(NamedTuple):
    """X and Y hold a record in each column. A `twist` says what is unusual about the numbers."""

    layers: list[Layer]
    X: Matrix
    Y: Matrix
    twist: str = ""

    @property
    def m(self) -> int:
        return len(self.X[0])

    @property
    def shapes(self) -> list[tuple[int, int]]:
        """Those of dW1, db1, dW2 and db2, with each bias as a column."""
        return [(len(b), width) for W, b in self.layers for width in (len(W[0]), 1)]

    def network(self, parts: Parts) -> Network:
        return Network(self.layers, *parts[:3])

    def measured(self, parts: Parts) -> list[Matrix]:
        """The four gradients, by finite differences."""
        return self._scaled(numerical_gradients(self.network(parts), self.X, self.Y), parts)

    def derived(self, parts: Parts) -> list[Matrix]:
        """The four gradients, by the core: quicker, and exact however large the numbers are."""
        network = self.network(parts)
        return self._scaled(batch.backward(network, batch.forward(network, self.X), self.Y), parts)

    def _scaled(self, gradients: list[Layer], parts: Parts) -> list[Matrix]:
        c = parts.factor(len(self.Y))
        return [scale(c, G) for dW, db in gradients for G in (dW, column(db))]

    def __str__(self) -> str:
        sizes = "-".join(map(str, [len(self.X), *(len(b) for _, b in self.layers)]))
        details = " and ".join(filter(None, [f"{self.m} records" * (self.m > 1), self.twist]))
        return f"a {sizes} network" + (f" with {details}" if details else "")


@cache
def trials(one_record: bool, one_output: bool) -> list[Trial]:
    """The same trials every time, so that a mark can be repeated."""
    rng = Random(0)
    return [
        _trial(inputs, hidden, 1 if one_output else outputs, 1 if one_record else m, rng)
        for inputs, hidden, outputs, m in SIZES
    ]


def with_large_inputs(trial: Trial, c: float = 1e4) -> Trial:
    """Every z stays as it was, and dW1 grows c times: past any usual bound for clipping."""
    (W1, b1), second = trial.layers
    return Trial([Layer(scale(1 / c, W1), b1), second], scale(c, trial.X), trial.Y, "large inputs")


def with_sums_up_to(largest: float, trial: Trial) -> Trial:
    """The hidden z are scaled, and W2 is scaled the other way, so the logits stay ordinary."""
    (W1, b1), (W2, b2) = trial.layers
    c = largest / max(map(abs, entries(batch.weighted_sum(W1, trial.X, b1))))
    layers = [Layer(scale(c, W1), [c * b for b in b1]), Layer(scale(1 / c, W2), b2)]
    return Trial(layers, trial.X, trial.Y, f"hidden sums of up to {largest:g}")


def with_logits_moved(trial: Trial, shifts: Vector) -> Trial:
    first, (W2, b2) = trial.layers
    second = Layer(W2, [b + shift for b, shift in zip(b2, shifts)])
    return Trial([first, second], trial.X, trial.Y, "large sums in the output layer")


def without_last_class(trial: Trial) -> Trial:
    first, *others, last = trial.Y
    Y = [[a + b for a, b in zip(first, last)], *others, [0.0] * trial.m]
    return trial._replace(Y=Y, twist="no record of the last class")


def leaky_relu(leak: float) -> Activation:
    """Leaky ReLU with a slope of the learner's choosing."""

    def g(z: float) -> float:
        return z if z > 0 else leak * z

    g.__doc__ = f"leaky ReLU (slope {leak:.3g})"
    return Activation(g, lambda z: 1.0 if z > 0 else leak)


def in_words(part: object) -> str:
    if isinstance(part, Activation) and getattr(part.g, "__module__", "") == __name__:
        return str(part.g.__doc__)
    return WORDS.get(name_of(part), name_of(part))


def column(v: Vector) -> Matrix:
    return transpose([v])


def entries(A: Matrix) -> Vector:
    return [a for row in A for a in row]


def _trial(inputs: int, hidden: int, outputs: int, m: int, rng: Random) -> Trial:
    def numbers(rows: int, columns: int) -> Matrix:
        return [[round(rng.uniform(-1, 1), 3) for _ in range(columns)] for _ in range(rows)]

    classes = max(outputs, 2)
    labels = [(classes - 1 - n) % classes for n in range(m)]  # the last class is always there
    rng.shuffle(labels)
    Y = transpose([one_hot(label, classes) for label in labels])[-outputs:]
    while True:
        first = Layer(numbers(hidden, inputs), *numbers(1, hidden))
        second = Layer(numbers(outputs, hidden), *numbers(1, outputs))
        if _is_telling(trial := Trial([first, second], numbers(inputs, m), Y)):
            return trial


def _is_telling(trial: Trial) -> bool:
    """Whether some ReLUs are off and most are on, none is near its kink, and no output is tiny.

    At the kink finite differences mislead, and any slope from 0 to 1 is a fair choice.
    """
    hidden, output = batch.forward(Network(trial.layers, "relu", "identity"), trial.X)
    z = entries(hidden.Z)
    on = sum(z_i > 0 for z_i in z)
    smallest = min(*map(abs, z), *entries(batch.activate("softmax", output.Z)))
    first = z[:: trial.m]  # that record's, which alone must show both sides of the kink
    return on > len(z) / 2 and min(first) < 0 < max(first) and smallest > MARGIN
