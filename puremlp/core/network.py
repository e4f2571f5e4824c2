"""What a network is: layers of weights and biases, and the names of its activations and loss."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from .activations import ELEMENTWISE
from .errors import PuremlpError
from .shapes import Matrix, Vector, shape

ACTIVATIONS = [*ELEMENTWISE, "softmax"]

# Each loss, and the output activations that make sense with it.
OUTPUTS = {
    "cross_entropy": ["softmax"],
    "binary_cross_entropy": ["sigmoid"],
    "squared_error": ACTIVATIONS,
}

# The pairs of output and loss for which ∂E/∂z is simply y − t.
SHORT_FORM = {
    ("softmax", "cross_entropy"),
    ("sigmoid", "binary_cross_entropy"),
    ("identity", "squared_error"),
}


class Layer(NamedTuple):
    """`W[j][i]` is the weight from input i to unit j, and `b[j]` is the bias of unit j.

    A layer's gradients have the same shapes, so they are a Layer too.
    """

    W: Matrix
    b: Vector


class Network:
    """Layers from input to output, with a `hidden` activation, an `output` one and a `loss`.

    The layers are checked and copied. Left out, the loss is the one that suits the output.
    """

    def __init__(
        self,
        layers: Iterable[Layer],
        hidden: str = "tanh",
        output: str = "softmax",
        loss: str | None = None,
    ) -> None:
        self.layers = _checked_layers(layers)
        self.hidden = _one_of(list(ELEMENTWISE), hidden, "The hidden activation")
        self.output = _one_of(ACTIVATIONS, output, "The output activation")
        if loss is None:
            loss = next(name for name in OUTPUTS if output in OUTPUTS[name])
        self.loss = _one_of(list(OUTPUTS), loss, "The loss")
        _one_of(OUTPUTS[loss], output, f"With the loss {loss!r}, the output activation")
        if output == "softmax" and self.sizes[-1] == 1:
            raise PuremlpError("Softmax of one unit is always 1. Use two, or a sigmoid output.")

    @property
    def activations(self) -> list[str]:
        """The name of each layer's activation."""
        return [self.hidden] * (len(self.layers) - 1) + [self.output]

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, then each layer's number of units."""
        return [len(self.layers[0].W[0])] + [len(b) for _, b in self.layers]

    def __repr__(self) -> str:
        sizes = "-".join(map(str, self.sizes))
        return f"<Network {sizes}, hidden {self.hidden}, output {self.output}, loss {self.loss}>"


def uniform_layers(sizes: Sequence[int], rng: Random) -> list[Layer]:
    """W, b ~ uniform(−½, ½)

    `sizes` is the number of inputs, then each layer's number of units.
    Derived in gradient-descent.md#initial-weights.
    """
    return [_random_layer(inputs, units, 0.5, rng) for inputs, units in pairwise(sizes)]


def fan_in_layers(sizes: Sequence[int], rng: Random) -> list[Layer]:
    """W, b ~ uniform(−r, r), with r = √(3 / inputs)

    Each W·x then varies about as much as one input does, however many inputs there are.
    Derived in gradient-descent.md#initial-weights.
    """
    return [
        _random_layer(inputs, units, math.sqrt(3 / inputs), rng)
        for inputs, units in pairwise(sizes)
    ]


def flatten(layers: list[Layer]) -> Vector:
    """θ = every weight and bias in one list: layer by layer, the rows of W and then b

    Derived in gradient-descent.md#parameters.
    """
    theta: Vector = []
    for W, b in layers:
        for row in W:
            theta += row
        theta += b
    return theta


def unflatten(theta: Vector, like: list[Layer]) -> list[Layer]:
    """The layers, shaped as those in `like`, that flatten to θ

    Derived in gradient-descent.md#parameters.
    """
    layers, start = [], 0
    for W, b in like:
        inputs = len(W[0])
        end = start + len(W) * inputs
        rows = [theta[i : i + inputs] for i in range(start, end, inputs)]
        start = end + len(b)
        layers.append(Layer(rows, theta[end:start]))
    if start != len(theta):
        raise PuremlpError(f"These layers hold {start} weights and biases, not {len(theta)}.")
    return layers


def _random_layer(inputs: int, units: int, r: float, rng: Random) -> Layer:
    W = [[rng.uniform(-r, r) for _ in range(inputs)] for _ in range(units)]
    return Layer(W, [rng.uniform(-r, r) for _ in range(units)])


def _one_of(choices: list[str], name: str, what: str) -> str:
    if name not in choices:
        raise PuremlpError(f"{what} must be {' or '.join(map(repr, choices))}, not {name!r}.")
    return name


def _checked_layers(given: Iterable[Layer]) -> list[Layer]:
    try:
        layers = [Layer([[*map(float, row)] for row in W], [*map(float, b)]) for W, b in given]
    except (TypeError, ValueError, OverflowError):
        raise PuremlpError(
            "A network is a list of Layer(W, b): W a list of rows of numbers, b a flat list."
        ) from None
    if not layers:
        raise PuremlpError("A network needs at least one layer.")
    for k, (W, b) in enumerate(layers):
        try:
            units, inputs = shape(W)
        except PuremlpError as error:
            raise PuremlpError(f"Layer {k + 1}'s W is not a matrix. {error}") from None
        if len(b) != units:
            raise PuremlpError(
                f"Layer {k + 1} has {units} rows in W, one for each unit, but {len(b)} biases."
            )
        if k > 0 and inputs != len(layers[k - 1].b):
            raise PuremlpError(
                f"Layer {k + 1} has {inputs} columns in W, one for each input, "
                f"but layer {k} has {len(layers[k - 1].b)} units."
            )
        if not all(map(math.isfinite, flatten([layers[k]]))):
            raise PuremlpError(f"Layer {k + 1} holds infinity or NaN.")
    return layers
