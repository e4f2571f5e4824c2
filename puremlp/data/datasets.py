"""Small data sets. Each function returns `X, y`: one record in each row of X, and its label."""

import csv
from collections.abc import Callable
from math import cos, log, pi, sin, sqrt
from random import Random

from .. import limits
from ..core.errors import non_negative, whole_number
from ..core.shapes import Matrix, Vector
from .cells import read_cell
from .table import Labels, Rows

Points = tuple[Matrix, list[int]]


def xor(n: int | None = None, noise: float = 0.0, seed: int = 0) -> Points:
    """The four rows of XOR's truth table; or, given `n`, that many points in four quadrants."""
    if n is None:
        rng, corners = _generator(4, noise, seed), [(0, 0), (0, 1), (1, 0), (1, 1)]
        return [[x + noise * _normal(rng) for x in corner] for corner in corners], [0, 1, 1, 0]

    def place(k: int, along: float, rng: Random) -> Vector:
        side = 1 if along < 0.5 else -1
        return [side * rng.uniform(0.05, 1), (-side if k else side) * rng.uniform(0.05, 1)]

    return _scatter(place, 2, n, noise, seed)


def three_class(n: int = 150, noise: float = 0.35, seed: int = 0) -> Points:
    """Three round clouds of points, at the corners of a triangle."""
    return _scatter(lambda k, along, rng: _polar(1, pi / 2 + 2 * pi * k / 3), 3, n, noise, seed)


def moons(n: int = 200, noise: float = 0.1, seed: int = 0) -> Points:
    """Two half circles that hook into each other."""

    def place(k: int, along: float, rng: Random) -> Vector:
        x_1, x_2 = cos(pi * along) - 0.5, sin(pi * along) - 0.25
        return [-x_1, -x_2] if k else [x_1, x_2]

    return _scatter(place, 2, n, noise, seed)


def circles(n: int = 200, noise: float = 0.08, seed: int = 0) -> Points:
    """A small ring inside a large one."""
    return _scatter(lambda k, along, rng: _polar(1 - 0.55 * k, 2 * pi * along), 2, n, noise, seed)


def spirals(n: int = 200, noise: float = 0.03, seed: int = 0) -> Points:
    """Two arms that wind one and a half times around each other."""
    return _scatter(
        lambda k, along, rng: _polar(0.1 + 0.9 * along, pi * (3 * along + k)), 2, n, noise, seed
    )


def sine(n: int = 100, noise: float = 0.1, seed: int = 0) -> tuple[Matrix, Vector]:
    """A regression: y = sin x plus noise, for x from −π to π."""
    rng = _generator(n, noise, seed)
    X = [[rng.uniform(-pi, pi)] for _ in range(n)]
    return X, [sin(x) + noise * _normal(rng) for (x,) in X]


def iris() -> tuple[Rows, Labels]:
    """150 irises of three species, with four measurements each (Fisher, 1936; CC BY 4.0)."""
    return _bundled("iris.csv", "species")


def penguins() -> tuple[Rows, Labels]:
    """344 penguins of three species, with numbers, categories and missing cells.

    From Horst, Hill and Gorman, 2020; CC0.
    """
    return _bundled("penguins.csv", "species")


def digits() -> tuple[Rows, Labels]:
    """1,797 handwritten digits, as 8 × 8 pixels from 0 to 16.

    From Alpaydin and Kaynak, 1998; CC BY 4.0.
    """
    X, y = _bundled("digits.csv", "label")
    return X, Labels(map(int, y), y.name)


def _bundled(name: str, label: str) -> tuple[Rows, Labels]:
    from importlib.resources import files  # here, to keep `import puremlp` quick

    text = (files("puremlp") / "data" / "bundle" / name).read_text(encoding="utf-8")
    source, *lines = csv.reader(text.splitlines())
    meaning = {text: read_cell(text) for text in set().union(*lines)}
    rows = [[meaning[text] for text in line] for line in lines]
    y = Labels([row.pop(source.index(label)) for row in rows], label)
    return Rows(rows, [column for column in source if column != label], source), y


def _scatter(
    place: Callable[[int, float, Random], Vector], classes: int, n: int, noise: float, seed: int
) -> Points:
    """n points, each put by `place(its class, how far along the set it is)` and then jittered."""
    rng = _generator(n, noise, seed)
    y = [i % classes for i in range(n)]
    X = [[x + noise * _normal(rng) for x in place(k, i / n, rng)] for i, k in enumerate(y)]
    return X, y


def _generator(n: int, noise: float, seed: int) -> Random:
    limits.require_within(limits.ROWS, whole_number("n, the number of points,", n, 1), "points")
    non_negative("noise", noise)
    return Random(whole_number("seed", seed))


def _polar(radius: float, angle: float) -> Vector:
    return [radius * cos(angle), radius * sin(angle)]


def _normal(rng: Random) -> float:
    """A standard normal number, by Box and Muller's method."""
    return sqrt(-2 * log(1 - rng.random())) * cos(2 * pi * rng.random())
