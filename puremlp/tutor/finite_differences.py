"""Gradients measured by nudging each number, with no calculus: the judge of all the others."""

from collections.abc import Callable
from copy import copy

from ..core import batch
from ..core.network import Layer, Network, flatten, unflatten
from ..core.optimizers import l2_penalty
from ..core.shapes import Matrix, Vector

STEP = 1e-5  # near the cube root of a float's precision, where the two kinds of error balance


def central_difference(f: Callable[[float], float], x: float, h: float = STEP) -> float:
    """f′(x) ≈ (f(x + h) − f(x − h)) / 2h

    Derived in gradient-checking.md#central-differences.
    """
    return (f(x + h) - f(x - h)) / (2 * h)


def relative_error(a: float, b: float, floor: float = 1e-3) -> float:
    """|a − b| / max(|a|, |b|, floor)

    The floor keeps rounding noise in a gradient near 0 from looking like a large error.
    Derived in gradient-checking.md#relative-error.
    """
    return abs(a - b) / max(abs(a), abs(b), floor)


def numerical_gradients(
    network: Network, X: Matrix, Y: Matrix, l2: float = 0.0, h: float = STEP
) -> list[Layer]:
    """∂L/∂θᵢ for every weight and bias, by central differences

    X and Y hold one record in each column.
    Derived in gradient-checking.md#a-whole-network.
    """
    theta = flatten(network.layers)

    def slope(i: int) -> float:
        def L(theta_i: float) -> float:
            nudged = _with(network, theta, i, theta_i)
            return batch.loss(nudged, batch.forward(nudged, X), Y) + l2_penalty(nudged.layers, l2)

        return central_difference(L, theta[i], h)

    return unflatten([slope(i) for i in range(len(theta))], network.layers)


def crosses_kink(network: Network, X: Matrix, i: int, h: float = STEP) -> bool:
    """Whether some ReLU is on at θᵢ + h and off at θᵢ − h, or the reverse

    If so the loss has a corner in between, and a central difference is not its slope.
    Derived in gradient-checking.md#kinks.
    """
    theta = flatten(network.layers)

    def switches(theta_i: float) -> list[bool]:
        layers = zip(batch.forward(_with(network, theta, i, theta_i), X), network.activations)
        return [z > 0 for (_, Z, _), name in layers if name == "relu" for row in Z for z in row]

    return switches(theta[i] + h) != switches(theta[i] - h)


def _with(network: Network, theta: Vector, i: int, theta_i: float) -> Network:
    nudged = copy(network)
    nudged.layers = unflatten([*theta[:i], theta_i, *theta[i + 1 :]], network.layers)
    return nudged
