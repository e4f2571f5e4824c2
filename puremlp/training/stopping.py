"""Early stopping: how many epochs to run when the caller names no number."""

import math
from collections.abc import Callable, Iterator
from itertools import count

from ..core.network import Network, flatten
from .loop import Epoch
from .records import Records
from .settings import Settings
from .trainer import Score, overflow

MOST_EPOCHS = 2000


def epochs_worth_running(
    network: Network,
    records: Records,
    score: Score,
    history: list[Epoch],
    settings: Callable[[], Settings],
) -> Iterator[int]:
    size = settings().batch_in(len(records))
    steps = min(max(60_000 / len(flatten(network.layers)), 140), 1000)
    patience = max(3, math.ceil(steps / math.ceil(len(records) / size)))
    for number in count(1):
        losses = [epoch.loss for epoch in history]
        if len(losses) > patience:
            if losses[-1] > 1e6 * (losses[0] + 1):
                raise overflow(len(losses), settings())
            before, now = min(losses[:-patience]), min(losses[-patience:])
            if before - now <= 0.02 * before + 0.001 * min(losses[0], 1) or number > MOST_EPOCHS:
                return
        yield number
