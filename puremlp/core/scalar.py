"""Backpropagation for one record, with every index and sum written out.

A record x is a row, and w[i][j] is the weight from input i to unit j.
"""

from collections.abc import Callable
from typing import NamedTuple

from .activations import Activation, as_activation, softmax, softmax_jacobian
from .losses import FROM_LOGITS, as_loss
from .matrix import transpose
from .network import SHORT_FORM, Layer, Network
from .shapes import Matrix, Vector, indices, pairs, shape

Derivative = Callable[[float], float]


class Signals(NamedTuple):
    """What passes through one layer: its input x, its weighted sums z and its output a."""

    x: Vector
    z: Vector
    a: Vector


def swap_layout(W: Matrix) -> Matrix:
    """w = Wᵀ, and W = wᵀ

    The bridge between a Layer's W[j][i] and this module's w[i][j].
    Derived in batch-backpropagation.md#two-layouts.
    """
    return transpose(W)


def weighted_sum(x: Vector, w: Matrix, bias: Vector) -> Vector:
    """zⱼ = Σᵢ xᵢ wᵢⱼ + biasⱼ

    w is inputs × units.
    Derived in forward-pass.md#weighted-sum.
    """
    inputs, units = indices(x, w), _units(w, bias)
    return [sum(x[i] * w[i][j] for i in inputs) + bias[j] for j in units]


def activate(activation: str | Activation, z: Vector) -> Vector:
    """aⱼ = g(zⱼ), or a = softmax(z)

    Derived in forward-pass.md#activation.
    """
    if activation == "softmax":
        return softmax(z)
    g = as_activation(activation).g
    return [g(z_j) for z_j in z]


def short_delta(y: Vector, t: Vector) -> Vector:
    """δⱼ = ∂E/∂zⱼ = yⱼ − tⱼ

    It holds for the pairs of output and loss in `SHORT_FORM`.
    Derived in softmax.md#short-form.
    """
    return [y[j] - t[j] for j in indices(y, t)]


def chain_sum(dE_dy: Vector, dy_dz: Matrix) -> Vector:
    """δⱼ = ∂E/∂zⱼ = Σᵢ ∂E/∂yᵢ · ∂yᵢ/∂zⱼ

    The chain rule where zⱼ reaches the loss through every yᵢ, as it does in softmax.
    Derived in softmax.md#chain-sum.
    """
    outputs, units = indices(dE_dy, dy_dz), _units(dy_dz, dE_dy)
    return [sum(dE_dy[i] * dy_dz[i][j] for i in outputs) for j in units]


def chain_product(dE_dy: Vector, z: Vector, g_prime: Derivative) -> Vector:
    """δⱼ = ∂E/∂zⱼ = ∂E/∂yⱼ · g′(zⱼ)

    The chain rule where zⱼ reaches the loss through yⱼ = g(zⱼ) alone.
    Derived in scalar-backpropagation.md#output-delta.
    """
    return [dE_dy[j] * g_prime(z[j]) for j in indices(dE_dy, z)]


def hidden_delta(delta_next: Vector, w_next: Matrix, z: Vector, g_prime: Derivative) -> Vector:
    """δᵢ = (Σⱼ δ_nextⱼ · w_nextᵢⱼ) · g′(zᵢ)

    Unit i feeds every unit j of the next layer. w_next is from before any update.
    Derived in scalar-backpropagation.md#hidden-delta.
    """
    units, next_units = indices(z, w_next), _units(w_next, delta_next)
    return [sum(delta_next[j] * w_next[i][j] for j in next_units) * g_prime(z[i]) for i in units]


def weight_gradient(x: Vector, delta: Vector) -> Matrix:
    """∂E/∂wᵢⱼ = xᵢ δⱼ

    x is the layer's input, so the result is inputs × units, like w.
    Derived in scalar-backpropagation.md#weight-gradient.
    """
    return [[x_i * delta_j for delta_j in delta] for x_i in x]


def bias_gradient(delta: Vector) -> Vector:
    """∂E/∂biasⱼ = δⱼ

    Derived in scalar-backpropagation.md#bias-gradient.
    """
    return list(delta)


def forward(network: Network, x: Vector) -> list[Signals]:
    """z = x·w + bias and a = g(z), layer after layer; the last a is the prediction y

    Derived in forward-pass.md#layer-after-layer.
    """
    signals = []
    for (W, bias), activation in zip(network.layers, network.activations):
        z = weighted_sum(x, swap_layout(W), bias)
        a = activate(activation, z)
        signals.append(Signals(x, z, a))
        x = a
    return signals


def loss(network: Network, signals: list[Signals], t: Vector) -> float:
    """E, for the record that gave these signals

    Derived in losses.md#the-loss-of-a-network.
    """
    _, z, y = signals[-1]
    if network.from_logits:
        return FROM_LOGITS[network.loss](z, t)
    return as_loss(network.loss).E(y, t)


def output_delta(network: Network, z: Vector, y: Vector, t: Vector) -> Vector:
    """δ = ∂E/∂z at the output: y − t where that holds, and the full chain rule elsewhere

    Derived in scalar-backpropagation.md#output-delta.
    """
    if (network.output, network.loss) in SHORT_FORM:
        return short_delta(y, t)
    dE_dy = as_loss(network.loss).gradient(y, t)
    if network.output == "softmax":
        return chain_sum(dE_dy, softmax_jacobian(z))
    return chain_product(dE_dy, z, as_activation(network.output).g_prime)


def deltas(network: Network, signals: list[Signals], t: Vector) -> list[Vector]:
    """Each layer's δ = ∂E/∂z, found from the output back to the first layer

    Derived in scalar-backpropagation.md#the-backward-pass.
    """
    found = [output_delta(network, signals[-1].z, signals[-1].a, t)]
    for k in reversed(range(len(signals) - 1)):  # the hidden layers, from the last to the first
        w_next = swap_layout(network.layers[k + 1].W)
        g_prime = as_activation(network.activations[k]).g_prime
        found.insert(0, hidden_delta(found[0], w_next, signals[k].z, g_prime))
    return found


def backward(network: Network, signals: list[Signals], t: Vector) -> list[Layer]:
    """∂E/∂W and ∂E/∂b for each layer, in a Layer's layout

    Derived in scalar-backpropagation.md#the-backward-pass.
    """
    return [
        Layer(swap_layout(weight_gradient(x, delta)), bias_gradient(delta))
        for (x, _, _), delta in pairs(signals, deltas(network, signals, t))
    ]


def mean_gradient(gradients: list[Vector]) -> Vector:
    """∂L/∂θ = 1/m Σₙ ∂Eₙ/∂θ

    Each of the m rows is one record's gradient, flattened.
    Derived in gradient-descent.md#mean-gradient.
    """
    return [sum(by_record) / len(gradients) for by_record in transpose(gradients)]


def _units(w: Matrix, per_unit: Vector) -> range:
    """The range of j in w[i][j] and in per_unit[j]."""
    shape(w)  # refuses uneven rows
    return indices(w[0], per_unit)
