"""What the demos print: the falling loss, and pictures that read with colour and without."""

import math
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from time import monotonic

from ..core.errors import PuremlpError
from ..core.losses import argmax
from ..core.network import Network
from ..core.shapes import Matrix
from ..plots.svg import Scale
from ..text import for_stdout
from ..training.loop import Epoch
from ..training.progress import duration, tell
from ..training.records import outputs_of

LONG_WAIT = 20  # seconds; a shorter run is not worth a forecast
BAR = 40  # characters in a full bar
COLUMNS, ROWS = 57, 19
SHADES = " ░▒▓█"

# For up to three classes. The numbers are from the terminal's 256 colours, and both ink and
# ground are set, so the picture is the same on a light terminal and a dark one.
TEXTURES = "·░╱"
MARKS = "●■▲"
INKS = [25, 130, 22]
GROUNDS = [153, 223, 158]

Cell = tuple[str, str]  # a colour code, and a character


class LossTable:
    """Counts the steps from 1, and prints a table of the reports made along the way.

    All reports are kept. The first and last are printed, and one in `every`, or else ten in all.
    """

    def __init__(self, step: str, steps: int, every: int | None = None) -> None:
        self.step, self.steps, self.every = step, steps, every or math.ceil(steps / 10)
        self.history: list[Epoch] = []

    def __iter__(self) -> Iterator[int]:
        print(f"\n{self.step:>9}   accuracy     loss", flush=True)
        for number in range(1, self.steps + 1):
            started = monotonic()
            yield number
            left = (monotonic() - started) * (self.steps - number)
            if number == 2 and left > LONG_WAIT:  # the first step is slower than the rest
                tell(f"{'':9}   about {duration(left)} left; Ctrl-C stops it")

    def report(self, number: int, loss: float, accuracy: float) -> None:
        if not math.isfinite(loss):
            raise PuremlpError(
                f"The numbers overflowed by {self.step} {number}: the learning rate is too high."
            )
        self.history.append(Epoch(number, loss, accuracy))
        if number % self.every == 0 or number in (1, self.steps):
            figure = f"{loss:9.4f}" if loss < 1000 else f"{loss:9.1e}"
            share = loss / (self.history[0].loss or 1)
            print(f"{number:9}{accuracy:11.1%}{figure}  {for_stdout(bar(share))}", flush=True)


def has_colour() -> bool:
    """Whether what is printed goes to a terminal that can show colour, and wants to."""
    if not sys.stdout.isatty() or os.getenv("NO_COLOR") or os.getenv("TERM") == "dumb":
        return False
    if sys.platform == "win32":  # there is no TERM, and a console obeys colour codes once asked to
        from ctypes import windll

        output, usual_mode_with_codes = windll.kernel32.GetStdHandle(-11), 0b111
        return bool(windll.kernel32.SetConsoleMode(output, usual_mode_with_codes))
    return "TERM" in os.environ


def bar(share: float) -> str:
    """A bar whose length is `share` of a full one, to an eighth of a character.

    >>> bar(0.0625)
    '██▌'
    """
    if share > 1:
        return "█" * BAR + "▶"
    whole, eighths = divmod(max(1, round(8 * BAR * share)), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def regions(network: Network, records: Matrix, labels: list[int]) -> str:
    """The class that a network of two inputs picks at each place, with the records on top."""
    colour = has_colour()
    across, up = (
        Scale.around(values, pad=0.2 if len(records) < 12 else 0.03) for values in zip(*records)
    )
    spots = [[x, y] for y in reversed(up.steps(2 * ROWS)) for x in across.steps(COLUMNS)]
    winners = [argmax(y) if len(y) > 1 else round(y[0]) for y in outputs_of(network, spots)]
    points = {
        (round((1 - up.share(y)) * (ROWS - 1)), round(across.share(x) * (COLUMNS - 1))): label
        for (x, y), label in zip(records, labels)
    }

    def cell(row: int, column: int) -> Cell:
        """A character is twice as tall as wide, so in colour it shows two places."""
        upper, lower = (winners[(2 * row + half) * COLUMNS + column] for half in (0, 1))
        if (row, column) in points:
            return _point(points[row, column], upper, colour)
        return _ground(upper, lower, colour)

    y_ticks = {round((1 - up.share(y)) * (ROWS - 1)): text for y, text in up.ticks(5)}
    lines = ["    x2 ┌" + "─" * COLUMNS + "┐"]
    for row in range(ROWS):
        side = f"{y_ticks[row]:>6} ┤" if row in y_ticks else "       │"
        lines.append(side + _painted([cell(row, column) for column in range(COLUMNS)]) + "│")
    foot, numbers = ["─"] * COLUMNS, ""
    for x, text in across.ticks(6):
        column = round(across.share(x) * (COLUMNS - 1))
        foot[column] = "┬"
        numbers = numbers.ljust(8 + column - len(text) // 2) + text
    lines += ["       └" + "".join(foot) + "┘ x1", numbers]

    classes = sorted(set(labels))
    grounds = (f"{_painted([_ground(k, k, colour)] * 3)} {k}" for k in classes)
    marks = (f"{_painted([_point(k, k, colour)])} {k}" for k in classes)
    actual = "  ".join(marks) if colour else "the digits"
    lines += ["", f"        predicted: {'  '.join(grounds)}    actual: {actual}"]
    return for_stdout("\n".join(lines))


def image(pixels: Sequence[float]) -> str:
    """A square image in a frame, about 16 to 28 characters wide."""
    side, brightest, colour = math.isqrt(len(pixels)), max(pixels) or 1, has_colour()
    zoom = max(1, 24 // side)
    rows = [
        [pixel / brightest for pixel in pixels[start : start + side] for _ in range(zoom)]
        for start in range(0, len(pixels), side)
        for _ in range(zoom)
    ]

    def cell(upper: float, lower: float) -> Cell:
        if colour:  # 232 to 255 are the greys
            return _code(232 + round(23 * upper), 232 + round(23 * lower)), "▀"
        return "", SHADES[round((upper + lower) / 2 * (len(SHADES) - 1))]

    halves = zip(rows[::2], [*rows[1::2], rows[-1]])
    lines = [f"│{_painted(list(map(cell, upper, lower)))}│" for upper, lower in halves]
    return for_stdout("\n".join([f"┌{'─' * side * zoom}┐", *lines, f"└{'─' * side * zoom}┘"]))


def _point(k: int, ground: int, colour: bool) -> Cell:
    return (_code(INKS[k], GROUNDS[ground]), MARKS[k]) if colour else ("", str(k))


def _ground(upper: int, lower: int, colour: bool) -> Cell:
    if colour:
        return _code(GROUNDS[upper], GROUNDS[lower]), " " if upper == lower else "▀"
    return "", TEXTURES[upper]


def _code(ink: int, ground: int) -> str:
    return f"\x1b[38;5;{ink};48;5;{ground}m"


def _painted(cells: list[Cell]) -> str:
    runs = groupby(cells, lambda cell: cell[0])
    text = "".join(code + "".join(character for _, character in run) for code, run in runs)
    return text + "\x1b[0m" * bool(cells[0][0])
