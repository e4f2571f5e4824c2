"""Activations, each beside its derivative. A derivative always takes z, never a = g(z)."""

import math
from collections.abc import Callable
from typing import NamedTuple

from .shapes import Matrix, Vector

LEAK = 0.01  # leaky ReLU's slope below 0: the customary value


def tanh(z: float) -> float:
    """tanh z = (eᶻ − e⁻ᶻ) / (eᶻ + e⁻ᶻ)

    Derived in activations.md#tanh.
    """
    return math.tanh(z)


def tanh_derivative(z: float) -> float:
    """tanh′ z = 1 − tanh² z

    Derived in activations.md#tanh.
    """
    a = math.tanh(z)
    return 1.0 - a * a


def relu(z: float) -> float:
    """ReLU(z) = max(0, z)

    Derived in activations.md#relu.
    """
    return 0.0 if z <= 0.0 else z


def relu_derivative(z: float) -> float:
    """ReLU′(z) = 1 where z > 0, else 0

    At the kink, z = 0, there is no derivative, and 0 is the usual choice.
    Derived in activations.md#relu.
    """
    return 1.0 if z > 0.0 else 0.0


def leaky_relu(z: float) -> float:
    """g(z) = z where z > 0, else 0.01 z

    Derived in activations.md#leaky-relu.
    """
    return z if z > 0.0 else LEAK * z


def leaky_relu_derivative(z: float) -> float:
    """g′(z) = 1 where z > 0, else 0.01

    Derived in activations.md#leaky-relu.
    """
    return 1.0 if z > 0.0 else LEAK


def sigmoid(z: float) -> float:
    """σ(z) = 1 / (1 + e⁻ᶻ) = eᶻ / (1 + eᶻ)

    Of the two forms, the one with the negative exponent cannot overflow.
    Derived in activations.md#sigmoid.
    """
    if z >= 0.0:
        return 1.0 / (1.0 + math.exp(-z))
    return math.exp(z) / (1.0 + math.exp(z))


def sigmoid_derivative(z: float) -> float:
    """σ′(z) = σ(z) (1 − σ(z))

    Derived in activations.md#sigmoid.
    """
    a = sigmoid(z)
    return a * (1.0 - a)


def identity(z: float) -> float:
    """g(z) = z

    Derived in activations.md#identity.
    """
    return z


def identity_derivative(z: float) -> float:
    """g′(z) = 1

    Derived in activations.md#identity.
    """
    return 1.0


def softmax(z: Vector) -> Vector:
    """yᵢ = exp(zᵢ − c) / Σₖ exp(zₖ − c), with c = max z

    The shift by c cancels, and keeps exp from overflowing.
    Derived in softmax.md#softmax-without-overflow.
    """
    c = max(z)
    exps = [math.exp(z_i - c) for z_i in z]
    total = sum(exps)
    return [e / total for e in exps]


def softmax_jacobian(z: Vector) -> Matrix:
    """∂yᵢ/∂zⱼ = yᵢ (1 − yᵢ) where i = j, else −yᵢ yⱼ

    Row i belongs to output yᵢ, and column j to input zⱼ.
    Derived in softmax.md#jacobian.
    """
    y = softmax(z)
    units = range(len(z))
    return [[y[i] * (1.0 - y[i]) if i == j else -y[i] * y[j] for j in units] for i in units]


class Activation(NamedTuple):
    """A function g that acts on one number at a time, and its derivative g′. Each takes z."""

    g: Callable[[float], float]
    g_prime: Callable[[float], float]


# Softmax is not here: each of its outputs depends on all of its inputs.
ELEMENTWISE = {
    "tanh": Activation(tanh, tanh_derivative),
    "relu": Activation(relu, relu_derivative),
    "leaky_relu": Activation(leaky_relu, leaky_relu_derivative),
    "sigmoid": Activation(sigmoid, sigmoid_derivative),
    "identity": Activation(identity, identity_derivative),
}


def as_activation(choice: str | Activation) -> Activation:
    """The pair (g, g′) that a name stands for. A pair of your own stands for itself.

    Derived in activations.md#your-own.
    """
    return ELEMENTWISE[choice] if isinstance(choice, str) else choice
