"""What the demos print: the falling loss, and pictures made of characters."""

import math
import os
import sys
import time
from collections.abc import Sequence

from ..core.errors import PuremlpError
from ..core.network import Network
from ..core.shapes import Matrix
from ..plots import terminal
from ..training.loop import Epoch

History = list[Epoch]

LONG_WAIT = 20  # seconds; a shorter run is not worth a forecast


class Progress:
    """Keeps every report, and prints the first, the last, and one in `every`, or else ten."""

    def __init__(self, step: str, steps: int, every: int | None = None) -> None:
        self.step, self.steps, self.every = step, steps, every or math.ceil(steps / 10)
        self.history: History = []
        self._started = time.monotonic()

    def report(self, number: int, loss: float, accuracy: float) -> None:
        if not math.isfinite(loss):
            raise PuremlpError(
                f"The numbers overflowed by {self.step} {number}: the learning rate is too high."
            )
        self.history.append(Epoch(number, loss, accuracy))
        if number == 1:
            self._forecast()
            print(f"\n{self.step:>9}   accuracy     loss")
        if number % self.every == 0 or number in (1, self.steps):
            bar = terminal.bar(loss / (self.history[0].loss or 1))
            figure = f"{loss:9.4f}" if loss < 1000 else f"{loss:9.1e}"
            print(f"{number:9}{accuracy:11.1%}{figure}  {bar}", flush=True)

    def _forecast(self) -> None:
        first = time.monotonic() - self._started
        if first * self.steps > LONG_WAIT and first > 0.1:  # a quicker step is mostly warming up
            seconds = first * self.steps
            wait = (
                f"{seconds / 60:.0f} minutes"
                if seconds > 100
                else f"{round(seconds, -1):.0f} seconds"
            )
            sys.stdout.flush()
            print(f"This will take about {wait}. Ctrl-C stops it.", file=sys.stderr)


def regions(network: Network, records: Matrix, labels: list[int]) -> None:
    print(f"\n{terminal.regions(network, records, labels, _has_colour())}\n")


def digit(pixels: Sequence[float], predicted: int, actual: int) -> None:
    print(f"\n{terminal.image(pixels, _has_colour())}\nPredicted {predicted}, actual {actual}.\n")


def _has_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM", "dumb") != "dumb"
