"""The training loop: forward, backward, step; batch after batch, epoch after epoch."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

from ..core import batch
from ..core.errors import PuremlpError
from ..core.kernels import as_columns
from ..core.losses import cross_entropy
from ..core.matrix import transpose
from ..core.network import Network, flatten, unflatten
from ..core.optimizers import (
    adam_direction,
    adam_moments,
    add_l2_gradient,
    gradient_descent,
    momentum,
)
from ..core.shapes import Matrix, Vector
from .settings import Settings

CHUNK = 256  # records in one forward pass, where only the outputs are wanted
MOST_EPOCHS = 2000

Score = Callable[[Matrix, Matrix], float]
WatchBatch = Callable[[int, int], object]


class Records(NamedTuple):
    """Encoded inputs and their targets, one record in each row."""

    inputs: Matrix
    targets: Matrix


class Epoch(NamedTuple):
    """One pass over the training rows.

    `loss` and `score` are gathered batch by batch as the epoch runs, and leave out the L2 penalty.
    The held-out ones are measured at its end, and are None without held-out rows.
    """

    number: int
    loss: float
    score: float
    held_out_loss: float | None = None
    held_out_score: float | None = None


class Optimizer:
    """Takes the steps, and holds what momentum and Adam remember between them."""

    def __init__(self, name: str, alpha: float, parameters: int) -> None:
        self.name, self.alpha, self.t = name, alpha, 0
        self.m = self.v = [0.0] * parameters

    def step(self, theta: Vector, g: Vector) -> Vector:
        self.t += 1
        if self.name == "momentum":
            theta, self.v = momentum(theta, g, self.v, self.alpha)
            return theta
        if self.name == "adam":
            self.m, self.v = adam_moments(g, self.m, self.v)
            g = adam_direction(self.m, self.v, self.t)
        return gradient_descent(theta, g, self.alpha)


def train(
    network: Network,
    records: Records,
    settings: Settings,
    rng: Random,
    score: Score,
    held_out: Records | None = None,
    watch_batch: WatchBatch | None = None,
) -> Iterator[Epoch]:
    """Train `network` in place, one epoch for each item that is taken."""
    parameters = len(flatten(network.layers))
    optimizer = Optimizer(settings.optimizer, settings.learning_rate, parameters)
    N = len(records.inputs)
    size = min(settings.batch_size or N, N)
    steps = math.ceil(N / size)
    whole_set = [*_batches(records, size)] if steps == 1 else None
    patience = _patience(parameters, steps)
    losses: Vector = []

    while not _is_over(losses, settings, patience):
        if not whole_set:
            records = shuffled(records, rng)
        theta = flatten(network.layers)  # read afresh: a weight may have been edited by hand
        loss = 0.0
        outputs: list[Any] = []  # each record's column of A

        for step, (X, Y) in enumerate(whole_set or _batches(records, size), 1):
            signals = batch.forward(network, X)
            gradients = batch.backward(network, signals, Y)
            if settings.l2:
                gradients = add_l2_gradient(gradients, network.layers, settings.l2)
            theta = optimizer.step(theta, flatten(gradients))

            loss += _summed_loss(network, signals, Y) / N
            outputs += zip(*signals[-1].A)
            if not math.isfinite(loss + sum(theta)):
                raise overflow(len(losses) + 1, settings)
            network.layers = unflatten(theta, network.layers)
            if watch_batch:
                watch_batch(step, steps)

        losses.append(loss)
        measured = _evaluate(network, held_out, score) if held_out else (None, None)
        yield Epoch(len(losses), loss, score(outputs, records.targets), *measured)


def outputs_of(network: Network, inputs: Matrix) -> Matrix:
    """The network's output for each record, in memory that does not grow with their number."""
    outputs: Matrix = []
    for start in range(0, len(inputs), CHUNK):
        X = as_columns(inputs[start : start + CHUNK])
        outputs += transpose(batch.forward(network, X)[-1].A)
    return outputs


def overflow(epoch: int, settings: Settings) -> PuremlpError:
    scaling = "" if settings.scale else ", or let the model scale the data"
    return PuremlpError(
        f"The numbers overflowed in epoch {epoch}: the learning rate, {settings.learning_rate:g}, "
        f"is too high for this data. Try a tenth of it{scaling}."
    )


def _evaluate(network: Network, records: Records, score: Score) -> tuple[float, float]:
    loss, outputs = 0.0, []
    for X, Y in _batches(records, CHUNK):
        signals = batch.forward(network, X)
        loss += _summed_loss(network, signals, Y) / len(records.inputs)
        outputs += transpose(signals[-1].A)
    return loss, score(outputs, records.targets)


def _summed_loss(network: Network, signals: list[batch.Signals], Y: Matrix) -> float:
    if network.loss == "cross_entropy":
        # The probabilities are at hand, and a sum over all entries can as well go row by row.
        total = sum(map(cross_entropy, signals[-1].A, Y), 0.0)
        if total < math.inf:  # else one has rounded to 0, and only the logits know the loss
            return total
    return batch.loss(network, signals, Y) * len(Y[0])


def _batches(records: Records, size: int) -> Iterator[tuple[Matrix, Matrix]]:
    """X and Y for each batch, with one record in each column."""
    for start in range(0, len(records.inputs), size):
        inputs, targets = (rows[start : start + size] for rows in records)
        yield as_columns(inputs), as_columns(targets)


def shuffled(records: Records, rng: Random) -> Records:
    order = list(range(len(records.inputs)))
    rng.shuffle(order)
    return Records(*([rows[n] for n in order] for rows in records))


def _patience(parameters: int, steps_per_epoch: int) -> int:
    """The epochs to wait for a gain. A small network lingers on plateaus, and is cheap to run."""
    steps = min(max(60_000 / parameters, 140), 1000)
    return max(3, math.ceil(steps / steps_per_epoch))


def _is_over(losses: Vector, settings: Settings, patience: int) -> bool:
    """Whether the epochs asked for are done or, if none were asked for, learning has stopped."""
    if settings.epochs is not None:
        return len(losses) == settings.epochs
    if len(losses) <= patience:
        return False
    if losses[-1] > 1e6 * (losses[0] + 1):  # not at rest, but on its way to infinity
        raise overflow(len(losses), settings)
    before, now = min(losses[:-patience]), min(losses[-patience:])
    worth_going_on = 0.02 * before + 0.001 * min(losses[0], 1)
    return before - now <= worth_going_on or len(losses) == MOST_EPOCHS
