"""What one cell of a table means: a number, a word, or nothing."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from ..core.errors import PuremlpError

Cell = float | str | None

MISSING = {"", "?", "na", "n/a", "nan", "null", "#n/a"}


def read_cell(raw: Any) -> Cell:
    """A float, also for a number passed as text; None for a missing cell; or else a word."""
    if raw is None or type(raw).__name__ in ("NAType", "NaTType"):  # pandas' missing values
        return None
    if isinstance(raw, str) and raw.strip().casefold() in MISSING:
        return None
    try:
        if not (isinstance(raw, str) and "_" in raw):  # float() would read 1_2 as twelve
            number = float(raw)
            return None if math.isnan(number) else number
    except OverflowError:
        return math.inf
    except (TypeError, ValueError):
        if not isinstance(raw, str):
            raise PuremlpError(
                f"a cell holds a number or a category's name, not a {type(raw).__name__}"
            ) from None
    return str(raw).strip()


def category(cell: float | str) -> str:
    """The form in which categories are compared: no case, no outer spaces, one Unicode spelling."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip().casefold())
    return repr(cell).removesuffix(".0")


def stray_word(cells: Iterable[Cell]) -> str | None:
    """A word in what is otherwise a column of numbers, if there is one.

    A column is one of categories if it is mostly words, or a short scale such as 1, 2, 3+.
    """
    counts = Counter(cell for cell in cells if cell is not None)
    words = {cell: count for cell, count in counts.items() if isinstance(cell, str)}
    if not words or 2 * sum(words.values()) >= counts.total():
        return None
    rarest = min(words, key=words.__getitem__)
    short_scale = len(counts) <= 10 and words[rarest] >= max(5, counts.total() / 20)
    return None if short_scale else rarest
