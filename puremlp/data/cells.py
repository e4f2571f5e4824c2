"""What one cell of a table means: a number, a word, or nothing."""

import math
import unicodedata
from collections import Counter
from typing import Any

from ..core.errors import PuremlpError

Cell = float | str | None

MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}
FEW = 10  # so few different values can be a set of classes, or the steps of a scale


class Category(str):
    """Text that is known to name a category, even if it looks like a number or a date."""

    __slots__ = ()


def read_cell(raw: Any) -> Cell:
    """A float, also for a number passed as text; None for a missing cell; or else a word."""
    if isinstance(raw, Category):
        return raw
    text = isinstance(raw, str)
    try:
        if not (text and "_" in raw):  # float() would read 1_2 as twelve
            number = float(raw)
            return None if math.isnan(number) else number
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        pass
    if text:
        return None if raw.strip().casefold() in MISSING else str(raw).strip()
    if raw is None or type(raw).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return None
    raise PuremlpError(f"a cell holds a number or a category's name, not a {type(raw).__name__}")


def category(cell: float | str) -> str:
    """The form in which categories are compared: one Unicode spelling, in lower case.

    >>> category(" New  York."), category(2.0)
    ('new york', '2')
    """
    if isinstance(cell, str):
        text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
        return text.rstrip(". ") or text
    return repr(cell + 0.0).removesuffix(".0")


def stray_word(counts: Counter[Cell]) -> str | None:
    """A word in what is otherwise a column of numbers, if there is one among the counted cells.

    A column is one of categories if it is mostly words, or a short scale such as 1, 2, 3+.
    """
    words = Counter({cell: n for cell, n in counts.items() if isinstance(cell, str)})
    numbers = [cell for cell in counts if isinstance(cell, float)]
    if not words or not numbers:
        return None
    filled = counts.total() - counts[None]
    measured = len(numbers) > FEW or not all(map(float.is_integer, numbers))
    if 2 * words.total() >= filled and not (measured and len(numbers) > len(words)):
        return None
    for word, n in words.items():
        on_the_scale = n >= 2 and (any(map(str.isdigit, word)) or n >= filled / 4)
        if measured or not on_the_scale:
            return word
    return None
