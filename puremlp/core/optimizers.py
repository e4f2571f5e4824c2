"""Ways to turn a gradient into a step.

θ is every weight and bias in one flat list, and g = ∂L/∂θ. An optimizer is any function
`(theta, g, state, alpha) -> (theta, state)`. Its state is what it remembers between steps, and is
None at the first.
"""

from collections.abc import Callable
from math import sqrt
from typing import Any

from .matrix import apply
from .network import Layer
from .shapes import Vector, pairs

Optimizer = Callable[[Vector, Vector, Any, float], tuple[Vector, Any]]
AdamState = tuple[Vector, Vector, int]  # m, v and t


def gradient_descent(theta: Vector, g: Vector, alpha: float) -> Vector:
    """θ ← θ − α g

    Derived in gradient-descent.md#one-step.
    """
    return [theta_i - alpha * g_i for theta_i, g_i in pairs(theta, g)]


def plain_descent(theta: Vector, g: Vector, state: None, alpha: float) -> tuple[Vector, None]:
    """θ ← θ − α g, as an optimizer that remembers nothing

    Derived in gradient-descent.md#the-loop.
    """
    return gradient_descent(theta, g, alpha), None


def momentum(
    theta: Vector, g: Vector, v: Vector | None, alpha: float, beta: float = 0.9
) -> tuple[Vector, Vector]:
    """v ← β v + g, then θ ← θ − α v

    The velocity v starts at 0. Returns the new θ and v.
    Derived in depth.md#momentum.
    """
    v = v or [0.0] * len(g)
    v = [beta * v_i + g_i for v_i, g_i in pairs(v, g)]
    return gradient_descent(theta, v, alpha), v


def adam_moments(
    g: Vector, m: Vector, v: Vector, beta_1: float = 0.9, beta_2: float = 0.999
) -> tuple[Vector, Vector]:
    """m ← β₁ m + (1 − β₁) g, and v ← β₂ v + (1 − β₂) g²

    Running means of the gradient and of its square. Both start at 0.
    Derived in depth.md#adam.
    """
    new_1, new_2 = 1.0 - beta_1, 1.0 - beta_2  # the share that the newest gradient gets
    m = [beta_1 * m_i + new_1 * g_i for m_i, g_i in pairs(m, g)]
    v = [beta_2 * v_i + new_2 * g_i * g_i for v_i, g_i in pairs(v, g)]
    return m, v


def adam_direction(
    m: Vector, v: Vector, t: int, beta_1: float = 0.9, beta_2: float = 0.999, epsilon: float = 1e-8
) -> Vector:
    """m̂ / (√v̂ + ε), with m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ)

    Adam is gradient descent along this direction in place of g. The step t counts from 1.
    Derived in depth.md#adam.
    """
    c_1, c_2 = 1.0 - beta_1**t, 1.0 - beta_2**t
    return [(m_i / c_1) / (sqrt(v_i / c_2) + epsilon) for m_i, v_i in pairs(m, v)]


def adam(
    theta: Vector, g: Vector, state: AdamState | None, alpha: float
) -> tuple[Vector, AdamState]:
    """θ ← θ − α m̂ / (√v̂ + ε)

    Derived in depth.md#adam.
    """
    m, v, t = state or ([0.0] * len(g), [0.0] * len(g), 0)
    m, v = adam_moments(g, m, v)
    return gradient_descent(theta, adam_direction(m, v, t + 1), alpha), (m, v, t + 1)


OPTIMIZERS: dict[str, Optimizer] = {"gd": plain_descent, "momentum": momentum, "adam": adam}


def l2_penalty(layers: list[Layer], lam: float) -> float:
    """λ/2 · Σ W²

    Biases are not penalised.
    Derived in generalisation.md#l2.
    """
    return lam / 2 * sum(w * w for W, _ in layers for row in W for w in row)


def add_l2_gradient(gradients: list[Layer], layers: list[Layer], lam: float) -> list[Layer]:
    """dW ← dW + λ W

    Derived in generalisation.md#l2.
    """
    return [
        Layer([[d + lam * w for d, w in pairs(dW_j, W_j)] for dW_j, W_j in pairs(dW, W)], db)
        for (dW, db), (W, _) in pairs(gradients, layers)
    ]


def l1_penalty(layers: list[Layer], lam: float) -> float:
    """λ · Σ |W|

    Derived in generalisation.md#l1.
    """
    return lam * sum(abs(w) for W, _ in layers for row in W for w in row)


def add_l1_gradient(gradients: list[Layer], layers: list[Layer], lam: float) -> list[Layer]:
    """dW ← dW + λ sign(W)

    Derived in generalisation.md#l1.
    """
    signs = [Layer(apply(_sign, W), b) for W, b in layers]
    return add_l2_gradient(gradients, signs, lam)  # the same sum, with sign(W) in place of W


def _sign(w: float) -> float:
    return (w > 0.0) - (w < 0.0)
