"""One gradient, measured by a finite difference and compared with backpropagation's."""

import math
from copy import copy
from typing import Literal, NamedTuple

from ...core import scalar
from ...core.network import Layer, flatten
from ..finite_differences import STEP, central_difference, crosses_kink, relative_error
from .problem import Parameter, Problem

TOLERANCE = 1e-6

Verdict = Literal["agrees", "kink", "unmeasurable", "differs"]


class Measurement(NamedTuple):
    """The slope that nudging the parameter gives, and how it compares with the gradient."""

    slope: float
    verdict: Verdict


def value_of(layers: list[Layer], parameter: Parameter) -> float:
    """This parameter's entry in a network's layers, or in their gradients."""
    (W, b), (_, j, i) = layers[parameter.layer], parameter
    return b[j] if i is None else W[j][i]


def measure(
    problem: Problem, signals: list[scalar.Signals], parameter: Parameter, gradient: float
) -> Measurement:
    """The verdict is "differs" only where the finite difference can itself be trusted."""
    network, (k, j, i) = problem.network, parameter
    value = value_of(network.layers, parameter)
    h = STEP if i is None else STEP / max(1.0, abs(signals[k].x[i]))  # z moves by STEP at most

    def E(nudged_value: float) -> float:
        W, b = list(network.layers[k].W), list(network.layers[k].b)
        if i is None:
            b[j] = nudged_value
        else:
            W[j] = [*W[j][:i], nudged_value, *W[j][i + 1 :]]
        nudged = copy(network)
        nudged.layers = [*network.layers[:k], Layer(W, b), *network.layers[k + 1 :]]
        return scalar.loss(nudged, scalar.forward(nudged, problem.x), problem.t)

    slope = central_difference(E, value, h)
    if relative_error(gradient, slope) < TOLERANCE:
        return Measurement(slope, "agrees")
    if crosses_kink(network, [[x_i] for x_i in problem.x], _position(problem, parameter), h):
        return Measurement(slope, "kink")
    largest = max(abs(E(value)), abs(value), *(abs(z_j) for _, z, _ in signals for z_j in z))
    rounding = 10 * math.ulp(largest) / h
    swamped = rounding > TOLERANCE or rounding > abs(gradient - slope)
    steady = relative_error(slope, central_difference(E, value, 2 * h)) < TOLERANCE
    return Measurement(slope, "differs" if steady and not swamped else "unmeasurable")


def _position(problem: Problem, parameter: Parameter) -> int:
    """The parameter's place in `flatten`'s list."""
    (k, j, i), sizes = parameter, problem.network.sizes
    start = len(flatten(problem.network.layers[:k]))
    return start + (sizes[k + 1] * sizes[k] + j if i is None else j * sizes[k] + i)
