"""Training's progress: one updating line on a terminal, a few plain lines in a log."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TextIO

from ..text import counted, printable
from .loop import Epoch
from .stopping import MOST_EPOCHS

REDRAW = 0.1  # seconds between updates on a terminal
FIRST_GAP, LONGEST_GAP = 2.0, 120.0  # seconds between lines in a log; the gap doubles


def tell(*lines: str) -> None:
    """Print notes, which are no part of the result."""
    show("".join(printable(line) + "\n" for line in lines), sys.stderr)


def show(text: str, stream: TextIO) -> None:
    """Print at once. If the reader has gone, as `head` does, the work goes on without it."""
    try:
        print(text, end="", file=stream, flush=True)
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        silence(stream)


def is_closed_pipe(error: BaseException) -> bool:
    """Whether the reader of the output has gone. Windows calls that an invalid argument."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (invalid and os.name == "nt")


def silence(stream: TextIO) -> None:
    """Drop whatever is still written to this stream."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


class ProgressLine:
    """Shows one training run.

    `epochs` is the number asked for, or None for an open end. `later` runs like it will follow.
    """

    def __init__(
        self, name: str, epochs: int | None, later: int = 0, clock: Callable[[], float] = monotonic
    ) -> None:
        self.name, self.epochs, self.later, self.clock = name, epochs, later, clock
        self.live = sys.stderr.isatty()
        self.gap = REDRAW if self.live else FIRST_GAP
        self.began = self.shown = 0.0
        self.last: Epoch | None = None
        self.drawn = 0  # characters on the updating line

    def follow(self, epochs: Iterable[Epoch]) -> Iterator[Epoch]:
        """The same epochs, and then a line that says how the run ended."""
        self.began = self.shown = self.clock()
        try:
            for self.last in epochs:
                yield self.last
        finally:
            self.erase()
        done = counted(self.last.number if self.last else 0, "epoch")
        tell(self._line(f"{done} in {duration(self.clock() - self.began)}", self._loss()))

    def step(self, done: int, total: int) -> None:
        """Called after each of the `total` batches of an epoch. In a trial run, `done` is 0."""
        now = self.clock()
        if now - self.shown < self.gap:
            return
        self.shown = now
        line = self._line(*self._state(now, done / total) if done else ["trial run"])
        if self.live:
            line = line[: max(shutil.get_terminal_size().columns - 1, 20)]
            print("\r" + line.ljust(self.drawn), end="", file=sys.stderr, flush=True)
            self.drawn = len(line)
        else:
            tell(line)
            self.gap = min(2 * self.gap, LONGEST_GAP)

    def _state(self, now: float, share: float) -> list[str]:
        finished = self.last.number if self.last else 0
        per_epoch = (now - self.began) / (finished + share)
        where = f"epoch {finished + 1}" + (f" of {self.epochs}" if self.epochs else "")
        if per_epoch > 1:
            where += f" ({share:.0%})"
        return [where, self._loss(), self._time_left(finished, share, per_epoch)]

    def erase(self) -> None:
        if self.drawn:  # two more places, for the ^C that a terminal prints
            print("\r" + " " * (self.drawn + 2), end="\r", file=sys.stderr, flush=True)
            self.drawn = 0

    def _time_left(self, finished: int, share: float, per_epoch: float) -> str:
        """With an open end, only a bound is known; where that is too loose, this epoch's rest."""
        left = ((self.epochs or MOST_EPOCHS) * (1 + self.later) - finished - share) * per_epoch
        if self.epochs:
            return f"{duration(left)} left"
        if per_epoch > 1:
            return f"{duration((1 - share) * per_epoch)} left in this epoch"
        return f"at most {duration(left)} left"

    def _loss(self) -> str:
        return f"loss {self.last.loss:.4g}" if self.last else ""

    def _line(self, *parts: str) -> str:
        return "  " + (f"{self.name}: " if self.name else "") + ", ".join(filter(None, parts))


def duration(seconds: float) -> str:
    """Seconds, minutes or hours, no finer than an estimate deserves.

    >>> duration(0.52), duration(42.4), duration(600), duration(9000)
    ('0.5 s', '42 s', '10 min', '2.5 h')
    """
    if seconds < 100:
        return f"{seconds:.{int(seconds < 3)}f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
