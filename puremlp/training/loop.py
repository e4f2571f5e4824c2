"""The training loop: forward, backward, step; batch after batch."""

from collections.abc import Callable, Iterable
from random import Random
from typing import Any, NamedTuple

from ..core import batch
from ..core.dropout import dropout_masks, thin
from ..core.network import Layer, Network, flatten, unflatten
from ..core.optimizers import Optimizer, add_l1_gradient, add_l2_gradient
from ..core.shapes import Matrix

Passes = tuple[list[batch.Signals], list[Layer]]  # what the forward and the backward pass found
Backpropagate = Callable[[Network, Matrix, Matrix], Passes]


def backpropagate(network: Network, X: Matrix, Y: Matrix) -> Passes:
    """Forward, then backward. X and Y hold one record in each column."""
    signals = batch.forward(network, X)
    return signals, batch.backward(network, signals, Y)


def train_step(
    network: Network,
    X: Matrix,
    Y: Matrix,
    optimizer: Optimizer,
    state: Any,
    alpha: float,
    backpropagate: Backpropagate = backpropagate,
) -> tuple[list[batch.Signals], Any]:
    """Move the weights once. Returns the batch's signals, and the optimizer's new state."""
    signals, gradients = backpropagate(network, X, Y)
    theta, state = optimizer(flatten(network.layers), flatten(gradients), state, alpha)
    network.layers = unflatten(theta, like=network.layers)
    return signals, state


def train_epoch(
    network: Network,
    batches: Iterable[tuple[Matrix, Matrix]],
    optimizer: Optimizer,
    state: Any,
    alpha: float,
    backpropagate: Backpropagate = backpropagate,
    watch: Callable[[list[batch.Signals], Matrix], object] | None = None,
) -> Any:
    """Take a step for each mini-batch. Returns the optimizer's new state."""
    for X, Y in batches:
        signals, state = train_step(network, X, Y, optimizer, state, alpha, backpropagate)
        if watch:
            watch(signals, Y)
    return state


def regularized(l1: float, l2: float, dropout: float, rng: Random) -> Backpropagate:
    """`backpropagate`, through a thinned network, with the penalties' gradients added."""

    def backpropagate_regularized(network: Network, X: Matrix, Y: Matrix) -> Passes:
        if dropout:
            masks = dropout_masks(network.layers, dropout, rng)
            thinned = network.with_layers(thin(network.layers, masks))
            signals, gradients = backpropagate(thinned, X, Y)
            gradients = thin(gradients, masks)
        else:
            signals, gradients = backpropagate(network, X, Y)
        if l1:
            gradients = add_l1_gradient(gradients, network.layers, l1)
        if l2:
            gradients = add_l2_gradient(gradients, network.layers, l2)
        return signals, gradients

    return backpropagate_regularized if l1 or l2 or dropout else backpropagate


class Epoch(NamedTuple):
    """One pass over the training rows.

    `loss` and `score` are gathered batch by batch as the epoch runs, so they include dropout, but
    they leave out the penalties. The held-out ones are measured at its end, with every unit on,
    and are None without held-out rows.
    """

    number: int
    loss: float
    score: float
    held_out_loss: float | None = None
    held_out_score: float | None = None
