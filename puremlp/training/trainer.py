"""What stands around each epoch: its settings, its scores, and the check for overflow."""

import math
from collections.abc import Callable
from random import Random
from typing import Any

from ..core import batch
from ..core.errors import PuremlpError
from ..core.network import Network, flatten
from ..core.shapes import Matrix, Vector
from ..remedies import option
from .loop import Epoch, regularized, train_epoch
from .records import Records, chunks_of
from .settings import Settings

Score = Callable[[Matrix, Matrix], float]  # from outputs and targets, one record in each row
WatchBatch = Callable[
    [int, int], object
]  # told how many of an epoch's batches are done, and of all


class Overflow(PuremlpError):
    """Training has made the numbers too large for a float."""


class Tally:
    """The loss and the outputs of the batches so far."""

    def __init__(self, network: Network) -> None:
        self.network, self.summed_loss = network, 0.0
        self.outputs: list[Any] = []
        self.targets: list[Any] = []

    def add(self, signals: list[batch.Signals], Y: Matrix) -> None:
        self.summed_loss += batch.loss(self.network, signals, Y) * len(Y[0])
        self.outputs += zip(*signals[-1].A)
        self.targets += zip(*Y)

    @property
    def loss(self) -> float:
        return self.summed_loss / len(self.targets)


class Trainer:
    """What lasts from one epoch to the next: the optimizer's state and the random numbers."""

    def __init__(self, score: Score, rng: Random) -> None:
        self.score, self.rng = score, rng
        self.optimizer: object = None  # the one that the state belongs to
        self.state: Any = None

    def epoch(
        self,
        number: int,
        network: Network,
        records: Records,
        settings: Settings,
        held_out: Records | None = None,
        watch_batch: WatchBatch | None = None,
    ) -> Epoch:
        """Train `network` in place for one epoch. After an error it is as it was before."""
        tally, before = Tally(network), network.layers
        size = settings.batch_in(len(records))

        def watch(signals: list[batch.Signals], Y: Matrix) -> None:
            tally.add(signals, Y)
            _require_finite([tally.summed_loss])
            if watch_batch:
                watch_batch(math.ceil(len(tally.targets) / size), math.ceil(len(records) / size))

        batches, alpha = records.mini_batches(size, self.rng), settings.rate_in(number)
        passes = regularized(settings.l1, settings.l2, settings.dropout, self.rng)
        state = self.state if settings.optimizer == self.optimizer else None
        try:
            state = train_epoch(network, batches, settings.step, state, alpha, passes, watch)
            _require_finite(flatten(network.layers))
        except Exception as error:
            network.layers = before
            if isinstance(error, OverflowError):
                raise overflow(number, settings) from None
            raise
        self.optimizer, self.state = settings.optimizer, state
        scores = tally.loss, self.score(tally.outputs, tally.targets)
        return Epoch(number, *scores, *(self.evaluate(network, held_out) if held_out else ()))

    def evaluate(self, network: Network, records: Records) -> tuple[float, float]:
        """The loss and the score on these records."""
        tally = Tally(network)
        for signals, Y in chunks_of(network, records):
            tally.add(signals, Y)
        return tally.loss, self.score(tally.outputs, tally.targets)


def overflow(epoch: int, settings: Settings) -> Overflow:
    scaling = "" if settings.scale else f", or leave out {option('scale', False)}"
    return Overflow(
        f"The numbers overflowed in epoch {epoch}: the learning rate, {settings.rate_in(epoch):g}, "
        f"is too high for this data. Try a tenth of it{scaling}."
    )


def _require_finite(numbers: Vector) -> None:
    if not math.isfinite(sum(numbers)):
        raise OverflowError
