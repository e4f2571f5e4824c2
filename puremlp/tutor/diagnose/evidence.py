"""Measurements of a run. Each is taken only if it is asked for, and only once."""

import math
from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from itertools import pairwise, repeat
from statistics import fmean

from ...core import batch
from ...core.activations import ELEMENTWISE
from ...core.kernels import as_columns
from ...core.losses import cross_entropy, mean_loss, squared_error
from ...core.matrix import transpose
from ...core.network import Network
from ...core.shapes import Matrix, Vector
from ...training.loop import Epoch
from ...training.records import Records
from ...training.settings import LEARNING_RATES, Settings
from ...training.targets import Classes, Targets

FLAT = 0.05  # a slope below this share of the steepest counts as flat
NEIGHBOURS = 3
FEW_RECORDS = 16  # with no more than this, only a copy of a record counts as its neighbour
DISTANCE_BUDGET = 3_000_000  # coordinates compared in the search for neighbours


@dataclass
class Run:
    """What `diagnose` was given, and what follows from it."""

    network: Network
    history: list[Epoch]
    settings: Settings
    sample: Records
    targets: Targets
    finished: bool
    given: bool

    @cached_property
    def signals(self) -> list[batch.Signals]:
        return batch.forward(self.network, as_columns(self.sample.inputs))

    @cached_property
    def outputs(self) -> Matrix:
        return transpose(self.signals[-1].A)

    @cached_property
    def loss(self) -> float:
        """The loss on the sample, with the weights as they are now."""
        loss = batch.loss(self.network, self.signals, transpose(self.sample.targets))
        return math.inf if math.isnan(loss) else loss

    @cached_property
    def losses(self) -> Vector:
        return [epoch.loss for epoch in self.history]

    @cached_property
    def guesses(self) -> Matrix:
        """The best output that ignores the inputs, the mean target, once for each record."""
        return [_mean_row(self.sample.targets)] * len(self.sample.targets)

    @cached_property
    def guessing_loss(self) -> float:
        """The yardstick for every loss: a network that has learned nothing comes to this."""
        E = cross_entropy if isinstance(self.targets, Classes) else squared_error
        return mean_loss(E, self.guesses, self.sample.targets) or 1.0

    @property
    def boldness(self) -> float:
        """The learning rate, as a multiple of the optimizer's default."""
        return self.settings.learning_rate / LEARNING_RATES[self.settings.optimizer]

    @property
    def steps(self) -> int:
        """The steps taken so far, or fewer where the sample is not the whole set."""
        N = len(self.sample.inputs)
        return len(self.history) * math.ceil(N / (self.settings.batch_size or N))

    @cached_property
    def gain(self) -> float:
        """The share of the loss that the last third of the run took off."""
        third = len(self.losses) // 3
        if not third:
            return 1.0
        before, now = min(self.losses[:-third]), min(self.losses[-third:])
        return 1 - now / before if before else 0.0

    @property
    def long_stalled(self) -> bool:
        """Whether the loss has stopped falling for so long that it is no passing plateau."""
        if self.finished and self.settings.epochs is None:  # training stopped for that reason
            return bool(self.history)
        return self.gain < 0.03 and self.steps >= 1500

    @property
    def stalled(self) -> bool:
        """Whether it has, or else had stopped falling when training ended."""
        return self.long_stalled or (self.finished and self.gain < 0.05 and self.steps >= 100)

    @cached_property
    def idle(self) -> Vector:
        """For each hidden layer, its share of ReLUs that are never on, or of flat slopes."""
        g_prime = ELEMENTWISE[self.network.hidden].g_prime
        hidden, least = [Z for _, Z, _ in self.signals[:-1]], FLAT * g_prime(0.0)
        if self.network.hidden == "relu":
            return [fmean([max(row) <= 0 for row in Z]) for Z in hidden]
        return [fmean([g_prime(z) < least for row in Z for z in row]) for Z in hidden]

    @property
    def blocked(self) -> bool:
        """Whether a layer of several units lets almost no gradient through."""
        return any(s >= 0.9 and n >= 4 for s, n in zip(self.idle, self.network.sizes[1:]))

    @cached_property
    def rises(self) -> Vector:
        """How far the loss went up from one epoch to the next, over the later half of the run."""
        later = self.losses[len(self.losses) // 2 :]
        return [max(0.0, after - before) for before, after in pairwise(later)]

    @property
    def jitter(self) -> float:
        """The mean of those rises, as a share of the loss of guessing."""
        return fmean(self.rises or [0.0]) / self.guessing_loss

    @cached_property
    def unexplained(self) -> float:
        """The network's squared error, as a share of that of guessing."""
        return self._share(self.outputs)

    @cached_property
    def neighbours_unexplained(self) -> float:
        """The same share, for predicting each record from the records nearest to it.

        No network can predict noise. This shows how much of the rest there is to be learned.
        """
        inputs, targets = [tuple(x) for x in self.sample.inputs], self.sample.targets
        few = len(inputs) <= FEW_RECORDS
        asked = max(30, DISTANCE_BUDGET // (len(inputs) * len(inputs[0])))
        outputs = []
        for n, x in enumerate(inputs[:asked]):
            distances = list(map(math.dist, inputs, repeat(x)))
            if few:
                nearest = [i for i, distance in enumerate(distances) if distance == 0]
            else:
                distances[n] = math.inf
                nearest = nsmallest(NEIGHBOURS, range(len(inputs)), key=distances.__getitem__)
            outputs.append(_mean_row([targets[i] for i in nearest]))
        return self._share(outputs)

    @cached_property
    def behind(self) -> bool:
        """Whether the records hold a pattern that the network has plainly missed."""
        margin = 0.4 if len(self.sample.inputs) <= FEW_RECORDS else 0.07
        missed = self.unexplained - margin
        return missed > 0 and missed > 1.5 * self.neighbours_unexplained

    @property
    def struggling(self) -> bool:
        """Whether the network is hardly better than guessing, or is far from what can be done."""
        return not self.unexplained < 0.9 or self.behind

    @property
    def on_other_rows(self) -> bool:
        """Whether the caller's rows fare so much worse that training cannot have seen them."""
        return self.given and bool(self.losses) and self.loss > 1.5 * self.losses[-1]

    def _share(self, outputs: Matrix) -> float:
        targets = self.sample.targets[: len(outputs)]
        spread = mean_loss(squared_error, self.guesses, self.sample.targets)
        return mean_loss(squared_error, outputs, targets) / spread if spread else 0.0


def _mean_row(rows: Matrix) -> Vector:
    return [fmean(column) for column in transpose(rows)]
