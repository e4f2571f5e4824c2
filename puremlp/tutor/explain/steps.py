"""The steps of a worked example, and the groups that they come in."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..lessons import lesson_of
from .measuring import Measurement
from .notation import Notation, write_formula, write_name, write_value
from .recording import Name, Number, terms

WIDE = 10  # where one weight is followed, a layer with more units shows only its two ends


class Code(str):
    """Words to set in a typewriter face."""


Piece = str | Name | float
Sentence = Sequence[Piece]


def say(words: str, *pieces: Piece) -> list[Piece]:
    """The words, with one piece in the place of each {}."""
    first, *rest = words.split("{}")
    return [first, *(part for pair in zip(pieces, rest, strict=True) for part in pair)]


class Step(NamedTuple):
    """One line of working. `number` holds both the result and how it was reached."""

    name: Name
    number: float
    measurement: Measurement | None = None

    def written(self, notation: Notation, digits: int) -> dict[str, str]:
        """The name, the formula, the formula with the numbers put in, and the result."""
        return {
            "name": write_name(self.name, notation),
            "formula": write_formula(self.number, notation),
            "numbers": write_formula(self.number, notation, digits),
            "result": write_value(self.number, digits, notation),
        }


class Group(NamedTuple):
    """The steps that one core function took, and what they are for."""

    stage: str
    title: str
    function: Callable[..., Any]
    purpose: Sentence
    steps: list[Step]
    note: str = ""  # on these numbers in particular, so a worksheet leaves it out

    @property
    def function_name(self) -> str:
        return f"{self.function.__module__.rpartition('.')[2]}.{self.function.__name__}"

    @property
    def lesson(self) -> str:
        return lesson_of(self.function) or ""


def ends(count: int, keep: int | None = None, most: int = WIDE) -> list[int]:
    """Every index below `count`, or of a wide layer the first two, the last two and `keep`."""
    if count <= most:
        return list(range(count))
    return sorted({0, 1, count - 2, count - 1, keep or 0})


def abridged(number: float, keep: int | None = None) -> float:
    """The same number, with "…" for the middle of any long sum in its formula."""
    if not isinstance(number, Number) or not number.operands:
        return number
    if number.form != "add":
        return Number(number, number.form, tuple(map(abridged, number.operands)))
    every = terms(number)
    shown = ends(len(every), keep, WIDE + 1)  # one more, for the bias
    total = abridged(every[0])
    for before, n in pairwise(shown):
        if n > before + 1:
            total = Number(number, "add", (total, Number(0, "more terms")))
        total = Number(number, "add", (total, abridged(every[n])))
    return total
