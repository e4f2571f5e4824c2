"""What stands around each epoch: its settings, its scores, and the check for overflow."""

import math
from collections.abc import Callable
from itertools import chain
from random import Random
from typing import Any

from ..core import batch
from ..core.errors import PuremlpError
from ..core.losses import cross_entropy
from ..core.network import Network, flatten
from ..core.shapes import Matrix
from ..remedies import option
from .loop import Epoch, regularized, train_epoch
from .records import Records, chunks_of
from .settings import Settings
from .targets import Targets

WatchBatch = Callable[[int, int], object]  # told how many batches are done, and of how many


class Overflow(PuremlpError):
    """Training has made the numbers too large for a float."""


class Tally:
    """The loss and the score of the batches so far."""

    def __init__(self, network: Network, targets: Targets) -> None:
        self.network, self.targets, self.summed_loss = network, targets, 0.0
        self.marks: list[Any] = []

    def add(self, signals: list[batch.Signals], Y: Matrix) -> None:
        self.summed_loss += summed_loss(self.network, signals, Y)
        self.marks += self.targets.marks(zip(*signals[-1].A), zip(*Y))  # type: ignore[arg-type]

    def scores(self) -> tuple[float, float]:
        return self.summed_loss / len(self.marks), self.targets.score(self.marks)


class Trainer:
    """What lasts from one epoch to the next: the optimizer's state and the random numbers."""

    def __init__(self, targets: Targets, rng: Random) -> None:
        self.targets, self.rng = targets, rng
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
        tally, before = Tally(network, self.targets), network.layers
        size = settings.batch_in(len(records))

        def watch(signals: list[batch.Signals], Y: Matrix) -> None:
            tally.add(signals, Y)
            _require_finite(tally.summed_loss)
            if watch_batch:
                watch_batch(math.ceil(len(tally.marks) / size), math.ceil(len(records) / size))

        batches, alpha = records.mini_batches(size, self.rng), settings.rate_in(number)
        passes = regularized(settings.l1, settings.l2, settings.dropout, self.rng)
        state = self.state if settings.optimizer == self.optimizer else None
        try:
            state = train_epoch(network, batches, settings.step, state, alpha, passes, watch)
            _require_finite(sum(flatten(network.layers)))
        except Exception as error:
            network.layers = before
            if isinstance(error, OverflowError):
                raise overflow(number, settings) from None
            raise
        self.optimizer, self.state = settings.optimizer, state
        held_out_scores = self.evaluate(network, held_out) if held_out else ()
        return Epoch(number, *tally.scores(), *held_out_scores)

    def evaluate(self, network: Network, records: Records) -> tuple[float, float]:
        """The loss and the score on these records."""
        tally = Tally(network, self.targets)
        for signals, Y in chunks_of(network, records):
            tally.add(signals, Y)
        return tally.scores()


def summed_loss(network: Network, signals: list[batch.Signals], Y: Matrix) -> float:
    """E, added up over the batch's records."""
    if network.loss == "cross_entropy":  # a sum over entries, so it can take them all at once
        total = cross_entropy([*chain(*signals[-1].A)], [*chain(*Y)])
        if total < math.inf:  # else an output has rounded to 0, and only z can tell
            return total
    return batch.loss(network, signals, Y) * len(Y[0])


def overflow(epoch: int, settings: Settings) -> Overflow:
    scaling = "" if settings.scale else f", or leave out {option('scale', False)}"
    return Overflow(
        f"The numbers overflowed in epoch {epoch}: the learning rate, {settings.rate_in(epoch):g}, "
        f"is too high for this data. Try a tenth of it{scaling}."
    )


def _require_finite(total: float) -> None:
    if not math.isfinite(total):
        raise OverflowError
