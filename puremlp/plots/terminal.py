"""Pictures made of characters, for the demos. Each reads with colour and without."""

from collections.abc import Sequence
from itertools import groupby

from ..core.losses import argmax
from ..core.network import Network
from ..core.shapes import Matrix
from .axes import Scale
from .images import image_width
from .slices import class_scores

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


def bar(share: float) -> str:
    """A bar whose length is `share` of a full one, to an eighth of a character.

    >>> bar(0.0625)
    '██▌'
    """
    if share > 1:
        return "█" * BAR + "▶"
    whole, eighths = divmod(max(1, round(8 * BAR * share)), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()


def regions(network: Network, records: Matrix, labels: list[int], colour: bool) -> str:
    """The class that a network of two inputs picks at each place, with the records on top."""
    across, up = (
        Scale.around(values, pad=0.2 if len(records) < 12 else 0.03) for values in zip(*records)
    )
    spots = [[x, y] for y in reversed(up.steps(2 * ROWS)) for x in across.steps(COLUMNS)]
    winners = [argmax(z) for z in class_scores(network, spots)]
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
    return "\n".join([*lines, "", f"        predicted: {'  '.join(grounds)}    actual: {actual}"])


def image(pixels: Sequence[float], colour: bool) -> str:
    """A square image in a frame, about 16 to 28 characters wide."""
    side, brightest = image_width(len(pixels)), max(pixels) or 1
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
    return "\n".join([f"┌{'─' * side * zoom}┐", *lines, f"└{'─' * side * zoom}┘"])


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
