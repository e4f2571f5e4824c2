"""The core's functions, where the student's take their arguments in another way."""

from typing import Any

from ...core import batch, losses
from ...core.activations import Activation, identity, sigmoid
from ...core.matrix import apply, apply_to_columns, dot, transpose
from ...core.network import Layer, Network, flatten, unflatten
from ...core.optimizers import gradient_descent
from ...core.shapes import Matrix, Vector
from ..check.source import Function
from ..check.trials import column, entries

Layers = list[Layer]
Signals = list[Any]  # three vectors, or three matrices, for each layer


def weighted_sum(x: Vector, w: Vector, b: float) -> float:
    return dot(x, w) + b


def layer(x: Vector, W: Matrix, b: Vector) -> Vector:
    return entries(batch.weighted_sum(W, column(x), b))


def sigmoids(z: Vector) -> Vector:
    return [*map(sigmoid, z)]


def batch_forward(layers: Layers, X: Matrix, g: Function, output: Function) -> Signals:
    network = Network(layers, Activation(g, identity), "identity")
    *hidden, (A_prev, Z, _) = batch.forward(network, X)
    return [*hidden, (A_prev, Z, apply_to_columns(output, Z))]


def forward(layers: Layers, x: Vector, g: Function, output: Function) -> Signals:
    return [tuple(map(entries, each)) for each in batch_forward(layers, column(x), g, output)]


def mean_loss(
    layers: Layers, X: Matrix, T: Matrix, g: Function, output: Function, E: Function
) -> float:
    return losses.mean_loss(E, [forward(layers, x, g, output)[-1][2] for x in X], T)


def predict(layers: Layers, x: Vector, g: Function, output: Function) -> int:
    return losses.argmax(forward(layers, x, g, output)[-1][2])


def accuracy(layers: Layers, X: Matrix, labels: list[int], g: Function, output: Function) -> float:
    return sum(predict(layers, x, g, output) == label for x, label in zip(X, labels)) / len(X)


def hidden_delta(W_next: Matrix, delta_next: Vector, z: Vector, g_prime: Function) -> Vector:
    return entries(batch.hidden_delta(W_next, column(delta_next), column(z), g_prime))


def layer_gradients(x: Vector, delta: Vector) -> Layer:
    return Layer(batch.weight_gradient(column(delta), column(x)), list(delta))


def batch_backward(layers: Layers, signals: Signals, Y: Matrix, g_prime: Function) -> Layers:
    network = Network(layers, Activation(identity, g_prime), "sigmoid")  # so the delta is y − t
    return batch.backward(network, [batch.Signals(*each) for each in signals], Y)


def backward(layers: Layers, signals: Signals, t: Vector, g_prime: Function) -> Layers:
    return batch_backward(layers, [[*map(column, each)] for each in signals], column(t), g_prime)


def mean_gradients(
    layers: Layers, X: Matrix, T: Matrix, g: Function, g_prime: Function, output: Function
) -> Layers:
    signals = batch_forward(layers, transpose(X), g, output)
    return batch_backward(layers, signals, transpose(T), g_prime)


def step(layers: Layers, gradients: Layers, alpha: float) -> Layers:
    return unflatten(gradient_descent(flatten(layers), flatten(gradients), alpha), layers)


def momentum_step(
    layers: Layers, gradients: Layers, velocity: Layers | None, alpha: float, beta: float = 0.9
) -> tuple[Layers, Layers]:
    velocity = step(gradients, velocity, -beta) if velocity else gradients
    return step(layers, velocity, alpha), velocity


def scaled(c: float, layers: Layers) -> Layers:
    return [Layer(apply(lambda w: c * w, W), [c * b_j for b_j in b]) for W, b in layers]
