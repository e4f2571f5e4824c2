"""Early stopping: how long to train when the caller names no number of epochs.

A trial run learns from four fifths of the training rows, and is scored on the other fifth, the
validation rows. It goes ahead of the real run, which learns from all the rows, and follows only as
far as the trial has shown that training helps.
"""

import math
from copy import deepcopy
from random import Random

from ..core.network import Network, flatten
from ..core.shapes import Vector
from .loop import Epoch
from .records import Records
from .settings import Settings
from .split import places_to_hold_out
from .targets import Quantities, Targets
from .trainer import Trainer, WatchBatch, overflow

MOST_EPOCHS = 2000
VALIDATION_SHARE = 0.2
FEWEST_VALIDATION_ROWS = 5  # the loss on fewer is mostly luck

# A loss has stalled if it gains less than this within the patience.
LEAST_GAIN = 0.02  # a share of what is left of it
NEGLIGIBLE_GAIN = 0.001  # and of the first loss: so little no longer shows in the score
PATIENCE, LONGEST_PATIENCE = 140, 1000  # steps; the first crosses the default network's plateaus
PATIENT_WORK = 60_000  # weights × steps; a small network lingers longer, and is cheap to wait for

OVERFITTED = 0.7  # what is left of the training loss; a smaller fall may be the end of a plateau
DIVERGED = 1e6  # a loss that has grown so many times over is on its way to infinity
STRETCH = 2  # with more rows and a stronger penalty, the real run peaks later than the trial
FEWEST_STEPS = 120  # a best epoch that comes sooner is luck: no network has settled by then
HEAD_START = 200_000_000  # weights × records: about a minute's work, in which most trials finish

# λ = factor × noise × variance ÷ rows. Each pair, the factor and the largest λ, is what did best
# on 36 small tables.
L2_FOR_NUMBERS, L2_FOR_CLASSES = (2.5, 0.1), (0.3, 0.01)


class EarlyStopping:
    """Decides whether another epoch is worth running. The caller's held-out rows have no say."""

    def __init__(
        self, network: Network, records: Records, targets: Targets, watch_batch: WatchBatch | None
    ) -> None:
        self.records, self.watch_batch = records, watch_batch
        self.for_numbers = isinstance(targets, Quantities)
        self.weights = len(flatten(network.layers))
        self.split = _validation_split(records, stratify=not self.for_numbers)
        self.trial = network.with_layers(deepcopy(network.layers))
        self.trainer = Trainer(targets, Random(0))
        self.training_losses: Vector = []
        self.validation_losses: Vector = []

    def allows_another(self, history: list[Epoch], settings: Settings) -> bool:
        """Whether the real run should go on after these epochs."""
        if self._stalled([epoch.loss for epoch in history], settings):
            return False
        while self.split and len(history) >= self._epochs_that_help(settings):
            if not self._advance_trial(settings):
                return False
        return True

    def l2(self, settings: Settings) -> float:
        """A penalty to suit the noise, which is the loss that the trial could not get rid of.

        Noise is easiest to learn by heart where there are many inputs and few rows.
        """
        if not self.split or not settings.scale:
            return settings.l2
        for _ in range(math.ceil(HEAD_START / self.weights / len(self.records))):
            if not self._advance_trial(settings):
                break
        factor, strongest = L2_FOR_NUMBERS if self.for_numbers else L2_FOR_CLASSES
        noise, variance = min(self.validation_losses), _total_variance(self.records)
        suited = min(factor * noise * variance / len(self.records), strongest)
        return max(settings.l2, round(suited, 4))

    def _epochs_that_help(self, settings: Settings) -> int:
        best = self._best() + 1 if self.validation_losses else 0
        return max(STRETCH * best, FEWEST_STEPS // self._steps_per_epoch(settings))

    def _best(self) -> int:
        return self.validation_losses.index(min(self.validation_losses))

    def _advance_trial(self, settings: Settings) -> bool:
        """Run an epoch, unless the trial has stopped learning, or learns only its own rows."""
        losses = self.training_losses
        if not self.split or self._stalled(losses, settings):
            return False
        no_gain = self._stalled(self.validation_losses, settings)
        if no_gain and losses[-1] < OVERFITTED * losses[self._best()]:
            return False
        training, validation = self.split
        self.trial.loss = settings.loss
        epoch = self.trainer.epoch(
            len(losses) + 1, self.trial, training, settings, None, self._tick
        )
        self.training_losses.append(epoch.loss)
        self.validation_losses.append(self.trainer.evaluate(self.trial, validation)[0])
        return True

    def _tick(self, done: int, total: int) -> None:
        """Time passes, but no batch of the real epoch is done."""
        if self.watch_batch:
            self.watch_batch(0, total)

    def _stalled(self, losses: Vector, settings: Settings) -> bool:
        """Whether the loss has stopped falling for longer than a plateau lasts."""
        steps = min(max(PATIENT_WORK / self.weights, PATIENCE), LONGEST_PATIENCE)
        patience = max(3, math.ceil(steps / self._steps_per_epoch(settings)))
        if len(losses) <= patience:
            return False
        if not losses[-1] < DIVERGED * (abs(losses[0]) + 1):
            raise overflow(len(losses), settings)
        before, now = min(losses[:-patience]), min(losses[-patience:])
        worth_going_on = LEAST_GAIN * abs(before) + NEGLIGIBLE_GAIN * min(abs(losses[0]), 1)
        return before - now <= worth_going_on or len(losses) >= MOST_EPOCHS

    def _steps_per_epoch(self, settings: Settings) -> int:
        return math.ceil(len(self.records) / settings.batch_in(len(self.records)))


def _validation_split(records: Records, stratify: bool) -> tuple[Records, Records] | None:
    """The trial's training and validation rows, if the records can spare some."""
    if _cover_every_case(records):
        return None
    classes = [*map(tuple, records.targets)] if stratify else None
    held = places_to_hold_out(records.inputs, classes, VALIDATION_SHARE, seed=0)
    if len(held) < FEWEST_VALIDATION_ROWS:
        return None
    return records.take(sorted(set(range(len(records))).difference(held))), records.take(held)


def _cover_every_case(records: Records) -> bool:
    """Whether every mix of the inputs' values is there, as in a truth table: no case is new."""
    seen: list[set[float]] = [set() for _ in records.inputs[0]]
    for x in records.inputs:
        for values, x_i in zip(seen, x):
            values.add(x_i)
        if math.prod(map(len, seen)) > len(records):
            return False
    return math.prod(map(len, seen)) == len(set(map(tuple, records.inputs)))


def _total_variance(records: Records) -> float:
    """The number of inputs, in effect: one that is scaled counts 1, and a rare category little."""
    sample = records.inputs[:: math.ceil(len(records) / 500)]  # enough rows for a rough figure
    return sum(math.dist(x, [sum(x) / len(x)] * len(x)) ** 2 / len(x) for x in zip(*sample))
