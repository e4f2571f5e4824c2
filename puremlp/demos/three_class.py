"""Tutorial 1's network, one record at a time: 2 inputs, 5 tanh units, 3 softmax outputs.

A record x is a row, w[i][j] is the weight from input i to unit j, t is the one-hot target and y is
the prediction.
"""

from random import Random
from typing import NamedTuple

from ..core import scalar
from ..core.activations import tanh_derivative
from ..core.losses import argmax, cross_entropy_from_logits, one_hot
from ..core.network import Layer, Network, uniform_layers
from ..core.optimizers import gradient_descent as step_downhill
from ..core.shapes import Matrix, Vector
from ..data import datasets
from ..training.loop import Epoch
from ..training.metrics import accuracy
from . import terminal
from .result import DemoResult, check_options


class Parameters(NamedTuple):
    """What the network learns. The gradients of E have the same four shapes."""

    w_1: Matrix  # 2 × 5
    bias_1: Vector  # 5
    w_2: Matrix  # 5 × 3
    bias_2: Vector  # 3


def initial_parameters(rng: Random) -> Parameters:
    (W_1, bias_1), (W_2, bias_2) = uniform_layers([2, 5, 3], rng)
    return Parameters(scalar.swap_layout(W_1), bias_1, scalar.swap_layout(W_2), bias_2)


def forward_propagation(x: Vector, p: Parameters) -> tuple[Vector, Vector, Vector, Vector]:
    z_1 = scalar.weighted_sum(x, p.w_1, p.bias_1)  # x·w_1 + bias_1
    a_1 = scalar.activate("tanh", z_1)
    z_2 = scalar.weighted_sum(a_1, p.w_2, p.bias_2)  # a_1·w_2 + bias_2
    y = scalar.activate("softmax", z_2)
    return z_1, a_1, z_2, y


def backpropagation(
    x: Vector, z_1: Vector, a_1: Vector, y: Vector, t: Vector, w_2: Matrix
) -> Parameters:
    """The gradients of one record's cross-entropy E, from the output back to the input."""
    dE_dz_2 = scalar.short_delta(y, t)  # y − t
    dE_dw_2 = scalar.weight_gradient(a_1, dE_dz_2)  # a_1ᵀ (y − t)
    dE_dbias_2 = scalar.bias_gradient(dE_dz_2)

    # ((y − t) w_2ᵀ) ⊙ (1 − tanh² z_1)
    dE_dz_1 = scalar.hidden_delta(dE_dz_2, w_2, z_1, tanh_derivative)
    dE_dw_1 = scalar.weight_gradient(x, dE_dz_1)  # xᵀ dE/dz_1
    dE_dbias_1 = scalar.bias_gradient(dE_dz_1)
    return Parameters(dE_dw_1, dE_dbias_1, dE_dw_2, dE_dbias_2)


def update_parameters(p: Parameters, gradients: list[Parameters], alpha: float) -> Parameters:
    """θ ← θ − α · (the mean of the records' gradients), for each row of weights and each bias."""

    def step(theta: Vector, by_record: Matrix) -> Vector:
        return step_downhill(theta, scalar.mean_gradient(by_record), alpha)

    w_1 = [step(row, [dE.w_1[i] for dE in gradients]) for i, row in enumerate(p.w_1)]
    bias_1 = step(p.bias_1, [dE.bias_1 for dE in gradients])
    w_2 = [step(row, [dE.w_2[i] for dE in gradients]) for i, row in enumerate(p.w_2)]
    bias_2 = step(p.bias_2, [dE.bias_2 for dE in gradients])
    return Parameters(w_1, bias_1, w_2, bias_2)


def gradient_descent(
    p: Parameters, records: Matrix, labels: list[int], alpha: float, epochs: int
) -> tuple[Parameters, list[Epoch]]:
    """Batch gradient descent: each epoch visits every record, and then takes one step."""
    N = len(records)
    table = terminal.LossTable("epoch", epochs)
    for epoch in table:  # 1, 2, …, epochs
        gradients, L, predicted = [], 0.0, []
        for x, label in zip(records, labels):
            t = one_hot(label, 3)
            z_1, a_1, z_2, y = forward_propagation(x, p)
            gradients.append(backpropagation(x, z_1, a_1, y, t, p.w_2))
            L += cross_entropy_from_logits(z_2, t) / N  # E = −Σ t ln y, safe where y rounds to 0
            predicted.append(argmax(y))
        p = update_parameters(p, gradients, alpha)
        table.report(epoch, L, accuracy(labels, predicted))
    return p, table.history


def as_network(p: Parameters) -> Network:
    """The same network in the layout that the rest of puremlp uses."""
    W_1, W_2 = scalar.swap_layout(p.w_1), scalar.swap_layout(p.w_2)
    return Network([Layer(W_1, p.bias_1), Layer(W_2, p.bias_2)], hidden="tanh", output="softmax")


def main(epochs: int = 100, alpha: float = 0.5, seed: int = 0) -> DemoResult:
    """Train on three clouds of points, and score on fresh points from the same clouds."""
    check_options(alpha, seed, epochs=epochs)
    records, labels = datasets.three_class(seed=0)
    held_out, actual = datasets.three_class(seed=1)

    print(f"Three classes with a 2-5-3 tanh network, trained on {len(records)} points.")
    p, history = gradient_descent(initial_parameters(Random(seed)), records, labels, alpha, epochs)

    predicted = [argmax(forward_propagation(x, p)[-1]) for x in held_out]
    run = DemoResult("Three classes", as_network(p), history, held_out, actual, predicted)
    print(f"\n{terminal.regions(run.network, held_out, actual)}\n")
    print(f"Held-out accuracy: {run.accuracy:.1%} of {len(held_out)} points.")
    return run
