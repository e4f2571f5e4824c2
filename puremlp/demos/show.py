"""What the demos print: the falling loss, and pictures made of characters."""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from time import monotonic

from ..core.errors import PuremlpError
from ..core.network import Network
from ..core.shapes import Matrix
from ..plots import terminal
from ..training.loop import Epoch

History = list[Epoch]

LONG_WAIT = 20  # seconds; a shorter run is not worth a forecast


class Progress:
    """Counts the steps from 1, and prints a table of the reports made along the way.

    All reports are kept. The first and last are printed, and one in `every`, or else ten in all.
    """

    def __init__(self, step: str, steps: int, every: int | None = None) -> None:
        self.step, self.steps, self.every = step, steps, every or math.ceil(steps / 10)
        self.history: History = []

    def __iter__(self) -> Iterator[int]:
        timed = min(2, self.steps)  # the first step is slower than the rest
        seen = 0
        for number in range(1, self.steps + 1):
            started = monotonic()
            yield number
            if number == timed:
                _forecast((monotonic() - started) * self.steps)
                print(f"\n{self.step:>9}   accuracy     loss")
            if number >= timed:
                for epoch in self.history[seen:]:
                    self._print(epoch)
                seen = len(self.history)

    def report(self, number: int, loss: float, accuracy: float) -> None:
        if not math.isfinite(loss):
            raise PuremlpError(
                f"The numbers overflowed by {self.step} {number}: the learning rate is too high."
            )
        self.history.append(Epoch(number, loss, accuracy))

    def _print(self, epoch: Epoch) -> None:
        number, loss, accuracy, *_ = epoch
        if number % self.every == 0 or number in (1, self.steps):
            bar = terminal.bar(loss / (self.history[0].loss or 1))
            figure = f"{loss:9.4f}" if loss < 1000 else f"{loss:9.1e}"
            print(f"{number:9}{accuracy:11.1%}{figure}  {bar}", flush=True)


def regions(network: Network, records: Matrix, labels: list[int]) -> None:
    print(f"\n{terminal.regions(network, records, labels, _has_colour())}\n")


def digit(pixels: Sequence[float], predicted: int, actual: int) -> None:
    print(f"\n{terminal.image(pixels, _has_colour())}\nPredicted {predicted}, actual {actual}.\n")


def _forecast(seconds: float) -> None:
    if seconds > LONG_WAIT:
        wait = (
            f"{seconds / 60:.0f} minutes" if seconds > 100 else f"{round(seconds, -1):.0f} seconds"
        )
        sys.stdout.flush()
        print(f"This will take about {wait}. Ctrl-C stops it.", file=sys.stderr)


def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM", "dumb") != "dumb"
