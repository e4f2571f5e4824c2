"""What a network is: layers of weights and biases, its activations and its loss."""

import math
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from itertools import pairwise
from random import Random
from typing import NamedTuple

from .activations import ELEMENTWISE, Activation
from .errors import PuremlpError, one_of
from .losses import FROM_LOGITS, LOSSES, Loss
from .shapes import Matrix, Vector, shape

ACTIVATIONS = [*ELEMENTWISE, "softmax"]

# Each loss, and the output activations that make sense with it.
OUTPUTS = {
    "cross_entropy": ["softmax"],
    "binary_cross_entropy": ["sigmoid"],
    "squared_error": ACTIVATIONS,
}

# The pairs of output and loss for which ∂E/∂z is simply y − t.
SHORT_FORM = [
    ("softmax", "cross_entropy"),
    ("sigmoid", "binary_cross_entropy"),
    ("identity", "squared_error"),
]


class Layer(NamedTuple):
    """`W[j][i]` is the weight from input i to unit j, and `b[j]` is the bias of unit j.

    A layer's gradients have the same shapes, so they are a Layer too.
    """

    W: Matrix
    b: Vector


class Network:
    """Layers from input to output, with `hidden` activations, an `output` one and a `loss`.

    Each of the three is a name, or an `Activation` or a `Loss` of your own. `hidden` may also be a
    list, with one for each hidden layer. Left out, the loss is the one that suits the output.
    The layers are checked and copied.
    """

    def __init__(
        self,
        layers: Iterable[Layer],
        hidden: str | Activation | Sequence[str | Activation] = "tanh",
        output: str | Activation = "softmax",
        loss: str | Loss | None = None,
    ) -> None:
        self.layers = _checked_layers(layers)
        self.hidden = _checked_hidden(hidden, len(self.layers) - 1)
        self.output = _checked_activation("The output activation", output, ACTIVATIONS)
        self.loss = _checked_loss(loss, self.output)
        if self.output == "softmax" and self.sizes[-1] == 1:
            raise PuremlpError("Softmax of one unit is always 1. Use two, or a sigmoid output.")

    @property
    def activations(self) -> list[str | Activation]:
        """Each layer's activation: its name, or your own pair."""
        if isinstance(self.hidden, list):
            return [*self.hidden, self.output]
        return [self.hidden] * (len(self.layers) - 1) + [self.output]

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, then each layer's number of units."""
        return [len(self.layers[0].W[0])] + [len(b) for _, b in self.layers]

    @property
    def from_logits(self) -> bool:
        """Whether the loss can be taken straight from z."""
        return (self.output, self.loss) in SHORT_FORM and self.loss in FROM_LOGITS

    def with_layers(self, layers: list[Layer]) -> "Network":
        """The same network with other weights, which are neither checked nor copied."""
        changed = copy(self)
        changed.layers = layers
        return changed

    def with_parameter(self, i: int, value: float) -> "Network":
        """The same network with θᵢ changed, counting as `flatten` does."""
        theta = flatten(self.layers)
        theta[i] = value
        return self.with_layers(unflatten(theta, self.layers))

    def __repr__(self) -> str:
        sizes = "-".join(map(str, self.sizes))
        hidden, output, loss = map(name_of, (self.hidden, self.output, self.loss))
        return f"<Network {sizes}, hidden {hidden}, output {output}, loss {loss}>"


def name_of(part: object) -> str:
    """What to call an activation, a loss or an optimizer: your own goes by its function's name.

    Derived in activations.md#your-own.
    """
    if isinstance(part, list):
        return "/".join(map(name_of, part))
    if isinstance(part, str):
        return part
    function = part[0] if isinstance(part, Activation | Loss) else part
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else "custom"


def uniform_layers(sizes: Sequence[int], rng: Random) -> list[Layer]:
    """W, b ~ uniform(−½, ½)

    `sizes` is the number of inputs, then each layer's number of units.
    Derived in gradient-descent.md#initial-weights.
    """
    return [_random_layer(inputs, units, 0.5, rng) for inputs, units in pairwise(sizes)]


def fan_in_layers(sizes: Sequence[int], rng: Random) -> list[Layer]:
    """W, b ~ uniform(−r, r), with r = √(3 / inputs)

    Each W·x then varies about as much as one input does, however many inputs there are.
    Derived in depth.md#initial-weights.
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


def _checked_hidden(hidden: object, count: int) -> str | Activation | list[str | Activation]:
    what = "The hidden activation"
    if isinstance(hidden, Activation) or not isinstance(hidden, list | tuple):
        return _checked_activation(what, hidden, ELEMENTWISE)
    activations = [_checked_activation(what, each, ELEMENTWISE) for each in hidden]
    if len(activations) != count:
        raise PuremlpError(
            f"Give one activation for all the hidden layers, or one for each: {count}, "
            f"not {len(activations)}."
        )
    return activations


def _checked_activation(what: str, choice: object, names: Collection[str]) -> str | Activation:
    if isinstance(choice, Activation) and all(map(callable, choice)):
        return next((name for name, pair in ELEMENTWISE.items() if pair == choice), choice)
    return one_of(what, choice, names, "an Activation(g, g_prime) of two functions")


def _checked_loss(loss: object, output: str | Activation) -> str | Loss:
    if loss is None:
        return next((name for name in OUTPUTS if output in OUTPUTS[name]), "squared_error")
    if isinstance(loss, Loss) and all(map(callable, loss)):
        if loss not in LOSSES.values():
            return loss
        loss = next(name for name, pair in LOSSES.items() if pair == loss)
    name = one_of("The loss", loss, LOSSES, "a Loss(E, gradient) of two functions")
    if isinstance(output, str) or name == "cross_entropy":  # your own may well be a probability
        one_of(f"With the loss {name!r}, the output activation", output, OUTPUTS[name])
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
