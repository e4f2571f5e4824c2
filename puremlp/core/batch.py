"""Backpropagation for a whole batch at once, as matrix products.

The m records are the columns of X, and W[j][i] is the weight from input i to unit j.
"""

from collections.abc import Callable
from typing import NamedTuple

from .activations import Activation, as_activation, softmax, softmax_jacobian
from .losses import FROM_LOGITS, as_loss, mean_loss
from .matrix import (
    add_to_columns,
    apply,
    apply_to_columns,
    dot,
    hadamard,
    matmul,
    row_sums,
    scale,
    subtract,
    transpose,
)
from .network import SHORT_FORM, Layer, Network
from .shapes import Matrix, Vector, indices, pairs, shape

Derivative = Callable[[float], float]


class Signals(NamedTuple):
    """What passes through one layer: its input A_prev, its weighted sums Z and its output A."""

    A_prev: Matrix
    Z: Matrix
    A: Matrix


def weighted_sum(W: Matrix, A_prev: Matrix, b: Vector) -> Matrix:
    """Z = W·A_prev + b

    W is units × inputs and A_prev is inputs × m, so Z is units × m.
    Derived in batch-backpropagation.md#the-forward-pass.
    """
    return add_to_columns(matmul(W, A_prev), b)


def activate(activation: str | Activation, Z: Matrix) -> Matrix:
    """A = g(Z) entry by entry, or softmax column by column

    Derived in batch-backpropagation.md#the-forward-pass.
    """
    if activation == "softmax":
        return apply_to_columns(softmax, Z)
    return apply(as_activation(activation).g, Z)


def short_delta(A: Matrix, Y: Matrix) -> Matrix:
    """dZ = A − Y

    It holds for the pairs of output and loss in `SHORT_FORM`. All three are outputs × m.
    Derived in batch-backpropagation.md#output-delta.
    """
    return subtract(A, Y)


def chain_sum(dA: Matrix, Z: Matrix) -> Matrix:
    """dz = Jᵀ·da in each column, where J is that record's softmax Jacobian

    Derived in batch-backpropagation.md#other-pairs.
    """
    records = pairs(transpose(dA), transpose(Z))
    return transpose(
        [[dot(row, da) for row in transpose(softmax_jacobian(z))] for da, z in records]
    )


def chain_product(dA: Matrix, Z: Matrix, g_prime: Derivative) -> Matrix:
    """dZ = dA ⊙ g′(Z)

    Derived in batch-backpropagation.md#other-pairs.
    """
    return hadamard(dA, apply(g_prime, Z))


def hidden_delta(W_next: Matrix, dZ_next: Matrix, Z: Matrix, g_prime: Derivative) -> Matrix:
    """dZ = W_nextᵀ·dZ_next ⊙ g′(Z)

    W_nextᵀ is units × next units and dZ_next is next units × m, so dZ has the shape of Z.
    Derived in batch-backpropagation.md#hidden-delta.
    """
    return hadamard(matmul(transpose(W_next), dZ_next), apply(g_prime, Z))


def weight_gradient(dZ: Matrix, A_prev: Matrix) -> Matrix:
    """dW = 1/m · dZ · A_prevᵀ

    dZ is units × m and A_prev is inputs × m, so dW has the shape of W.
    Derived in batch-backpropagation.md#weight-gradient.
    """
    _, m = shape(dZ)
    return matmul(scale(1 / m, dZ), transpose(A_prev))


def bias_gradient(dZ: Matrix) -> Vector:
    """db = 1/m · (row sums of dZ)

    The sum runs over the records, which leaves one number for each unit.
    Derived in batch-backpropagation.md#bias-gradient.
    """
    _, m = shape(dZ)
    return [total / m for total in row_sums(dZ)]


def forward(network: Network, X: Matrix) -> list[Signals]:
    """Z = W·A_prev + b and A = g(Z), layer after layer, starting from X

    Derived in batch-backpropagation.md#the-forward-pass.
    """
    signals, A_prev = [], X
    for (W, b), activation in zip(network.layers, network.activations):
        Z = weighted_sum(W, A_prev, b)
        A = activate(activation, Z)
        signals.append(Signals(A_prev, Z, A))
        A_prev = A
    return signals


def loss(network: Network, signals: list[Signals], Y: Matrix) -> float:
    """L, the mean of E over the batch that gave these signals

    Derived in batch-backpropagation.md#loss.
    """
    _, Z, A = signals[-1]
    if network.from_logits:
        return mean_loss(FROM_LOGITS[network.loss], transpose(Z), transpose(Y))
    return mean_loss(as_loss(network.loss).E, transpose(A), transpose(Y))


def output_delta(network: Network, Z: Matrix, A: Matrix, Y: Matrix) -> Matrix:
    """dZ at the output: A − Y where that holds, and the full chain rule elsewhere

    Derived in batch-backpropagation.md#other-pairs.
    """
    if (network.output, network.loss) in SHORT_FORM:
        return short_delta(A, Y)
    gradient = as_loss(network.loss).gradient
    dA = transpose([gradient(y, t) for y, t in pairs(transpose(A), transpose(Y))])
    if network.output == "softmax":
        return chain_sum(dA, Z)
    return chain_product(dA, Z, as_activation(network.output).g_prime)


def backward(network: Network, signals: list[Signals], Y: Matrix) -> list[Layer]:
    """dW = ∂L/∂W and db = ∂L/∂b for each layer, found from the output back to the first

    Derived in batch-backpropagation.md#the-backward-pass.
    """
    gradients: list[Layer] = []
    dZ = output_delta(network, signals[-1].Z, signals[-1].A, Y)
    for k in reversed(indices(network.layers, signals)):
        gradients.insert(0, Layer(weight_gradient(dZ, signals[k].A_prev), bias_gradient(dZ)))
        if k > 0:
            g_prime = as_activation(network.activations[k - 1]).g_prime
            dZ = hidden_delta(network.layers[k].W, dZ, signals[k - 1].Z, g_prime)
    return gradients
