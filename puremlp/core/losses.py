"""Losses: how far one record's prediction y is from its target t."""

import math
from collections.abc import Callable
from typing import NamedTuple

from .errors import PuremlpError
from .matrix import dot
from .shapes import Matrix, Vector, pairs

RecordLoss = Callable[[Vector, Vector], float]


def one_hot(label: int, classes: int) -> Vector:
    """tₖ = 1 where k = label, else 0

    The number of classes is passed in, because a batch may lack some of them.
    Derived in losses.md#one-hot.
    """
    if label not in range(classes):
        raise PuremlpError(f"With {classes} classes a label is 0 to {classes - 1}, not {label!r}.")
    return [1.0 if k == label else 0.0 for k in range(classes)]


def argmax(y: Vector) -> int:
    """The k with the largest yₖ: the predicted class

    Derived in forward-pass.md#prediction.
    """
    return y.index(max(y))


def squared_error(y: Vector, t: Vector) -> float:
    """E = ½ Σᵢ (tᵢ − yᵢ)²

    Derived in losses.md#squared-error.
    """
    return 0.5 * sum([(t_i - y_i) * (t_i - y_i) for y_i, t_i in pairs(y, t)])


def squared_error_gradient(y: Vector, t: Vector) -> Vector:
    """∂E/∂yᵢ = yᵢ − tᵢ

    Derived in losses.md#squared-error.
    """
    return [y_i - t_i for y_i, t_i in pairs(y, t)]


def cross_entropy(y: Vector, t: Vector) -> float:
    """E = −Σᵢ tᵢ ln yᵢ

    Derived in losses.md#cross-entropy.
    """
    return -sum([_t_ln_y(t_i, y_i) for y_i, t_i in pairs(y, t) if t_i != 0.0])


def cross_entropy_gradient(y: Vector, t: Vector) -> Vector:
    """∂E/∂yᵢ = −tᵢ / yᵢ

    Derived in losses.md#cross-entropy.
    """
    return [-_t_over_y(t_i, y_i) for y_i, t_i in pairs(y, t)]


def binary_cross_entropy(y: Vector, t: Vector) -> float:
    """E = −Σᵢ (tᵢ ln yᵢ + (1 − tᵢ) ln(1 − yᵢ))

    Derived in losses.md#binary-cross-entropy.
    """
    return -sum([_t_ln_y(t_i, y_i) + _t_ln_y(1 - t_i, 1 - y_i) for y_i, t_i in pairs(y, t)])


def binary_cross_entropy_gradient(y: Vector, t: Vector) -> Vector:
    """∂E/∂yᵢ = −tᵢ / yᵢ + (1 − tᵢ) / (1 − yᵢ)

    Derived in losses.md#binary-cross-entropy.
    """
    return [-_t_over_y(t_i, y_i) + _t_over_y(1 - t_i, 1 - y_i) for y_i, t_i in pairs(y, t)]


def log_sum_exp(z: Vector) -> float:
    """ln Σₖ exp(zₖ) = c + ln Σₖ exp(zₖ − c), with c = max z

    Derived in softmax.md#log-sum-exp.
    """
    c = max(z)
    return c + math.log(sum([math.exp(z_k - c) for z_k in z]))


def cross_entropy_from_logits(z: Vector, t: Vector) -> float:
    """E = ln Σₖ exp(zₖ) − t·z

    The cross-entropy of y = softmax(z), for a t that sums to 1. It is right even where y
    rounds to 0.
    Derived in softmax.md#log-sum-exp.
    """
    _require_sum_of_1(t)
    return log_sum_exp(z) - dot(t, z)


def binary_cross_entropy_from_logits(z: Vector, t: Vector) -> float:
    """E = Σᵢ (ln(1 + exp zᵢ) − tᵢ zᵢ)

    The binary cross-entropy of y = σ(z). It is right even where y rounds to 0 or 1.
    Derived in softmax.md#log-sum-exp.
    """
    return sum([log_sum_exp([0.0, z_i]) - t_i * z_i for z_i, t_i in pairs(z, t)])


def mean_loss(E: RecordLoss, outputs: Matrix, targets: Matrix) -> float:
    """L = 1/m Σₙ E(yₙ, tₙ)

    Both matrices hold one record in each of their m rows.
    Derived in losses.md#mean-loss.
    """
    return sum([E(y, t) for y, t in pairs(outputs, targets)]) / len(targets)


class Loss(NamedTuple):
    """A loss E and its gradient ∂E/∂y. Each takes one record's outputs y and targets t."""

    E: RecordLoss
    gradient: Callable[[Vector, Vector], Vector]


LOSSES = {
    "cross_entropy": Loss(cross_entropy, cross_entropy_gradient),
    "binary_cross_entropy": Loss(binary_cross_entropy, binary_cross_entropy_gradient),
    "squared_error": Loss(squared_error, squared_error_gradient),
}

# A network takes these two losses from z, before the output activation has rounded anything.
FROM_LOGITS: dict[str | Loss, RecordLoss] = {
    "cross_entropy": cross_entropy_from_logits,
    "binary_cross_entropy": binary_cross_entropy_from_logits,
}


def as_loss(choice: str | Loss) -> Loss:
    """The pair (E, ∂E/∂y) that a name stands for. A pair of your own stands for itself.

    Derived in losses.md#your-own.
    """
    return LOSSES[choice] if isinstance(choice, str) else choice


def _require_sum_of_1(t: Vector) -> None:
    if abs(sum(t) - 1) > 1e-6:
        raise PuremlpError(f"A softmax's target adds up to 1, as one-hot does, not to {sum(t):g}.")


def _t_ln_y(t: float, y: float) -> float:
    """t ln y, with its limits at y = 0 in place of an epsilon."""
    if y < 0.0:
        raise PuremlpError("Cross-entropy needs probabilities: every y lies between 0 and 1.")
    if t == 0.0:
        return 0.0
    return t * math.log(y) if y else -math.inf


def _t_over_y(t: float, y: float) -> float:
    """t / y, with its limits at y = 0."""
    if t == 0.0:
        return 0.0
    return t / y if y else math.inf
