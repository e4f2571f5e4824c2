"""Gradients measured by nudging each number, with no calculus: the judge of all the others."""

from collections.abc import Callable

from ..core import batch
from ..core.activations import as_activation
from ..core.network import Layer, Network, flatten, unflatten
from ..core.optimizers import l1_penalty, l2_penalty
from ..core.shapes import Matrix, Vector

STEP = 1e-5  # near the cube root of a float's precision, where the two kinds of error balance
SMALLEST_JUMP = 1e-3  # in a slope; over so short a step, a smooth one bends far less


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
    network: Network, X: Matrix, Y: Matrix, l2: float = 0.0, h: float = STEP, l1: float = 0.0
) -> list[Layer]:
    """∂L/∂θᵢ for every weight and bias, by central differences

    X and Y hold one record in each column. L includes the two penalties, if they are given.
    Derived in gradient-checking.md#a-whole-network.
    """
    theta = flatten(network.layers)

    def slope(i: int) -> float:
        def L(theta_i: float) -> float:
            nudged = network.with_parameter(i, theta_i)
            penalties = l1_penalty(nudged.layers, l1) + l2_penalty(nudged.layers, l2)
            return batch.loss(nudged, batch.forward(nudged, X), Y) + penalties

        return central_difference(L, theta[i], h)

    return unflatten([slope(i) for i in range(len(theta))], network.layers)


def crosses_kink(network: Network, X: Matrix, i: int, h: float = STEP) -> bool:
    """Whether some unit's slope g′(z) jumps between θᵢ − h and θᵢ + h, as a ReLU's does at 0

    If so the loss has a corner in between, and a central difference is not its slope.
    Derived in gradient-checking.md#kinks.
    """
    theta_i = flatten(network.layers)[i]
    below, at, above = (_slopes(network.with_parameter(i, theta_i + d), X) for d in (-h, 0, h))
    # A smooth slope lies halfway between its neighbours.
    return any(abs(a + c - 2 * b) > SMALLEST_JUMP for a, b, c in zip(below, at, above))


def one_sided_slopes(f: Callable[[float], float], x: float, h: float = STEP) -> tuple[float, float]:
    """(f(x) − f(x − h)) / h and (f(x + h) − f(x)) / h

    A right derivative lies between the two, on a smooth curve and at a kink alike.
    Derived in gradient-checking.md#kinks.
    """
    return (f(x) - f(x - h)) / h, (f(x + h) - f(x)) / h


def _slopes(network: Network, X: Matrix) -> Vector:
    return [
        as_activation(activation).g_prime(z)
        for (_, Z, _), activation in zip(batch.forward(network, X), network.activations)
        if activation != "softmax"
        for row in Z
        for z in row
    ]
