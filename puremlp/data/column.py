"""One column of a sheet: what kind of thing it holds, and its cells read as that kind."""

import math
from collections import Counter
from functools import cached_property

from ..core.errors import PuremlpError
from .cells import FEW, Category, Cell, category, read_cell, stray_word
from .header import numbered
from .numerals import Numeral, is_date, numerals_among, read_numeral
from .sheet import Sheet


class Column:
    """Each distinct text in the column is read once, however many rows hold it.

    Attributes:
        meanings: Each text as a number, a word or None. A number such as 1,234 is provisional
            until `Decimals` has seen the whole file.
        counts: How many rows have each of those meanings.
    """

    def __init__(self, sheet: Sheet, place: int, name: str) -> None:
        self.sheet, self.place, self.name = sheet, place, name
        texts = Counter(sheet.column(place))
        self.meanings = {text: read_cell(text) for text in texts}
        self.written = numerals_among(t for t, c in self.meanings.items() if isinstance(c, str))
        for text, numeral in self.written.items():
            self.meanings[text] = next(iter(numeral.readings.values()))
        self.counts: Counter[Cell] = Counter()
        for text, n in texts.items():
            self.counts[self.meanings[text]] += n
        self.missing = self.counts.pop(None, 0)
        self.filled = len(sheet) - self.missing
        self.words = [cell for cell in self.counts if isinstance(cell, str)]
        self.numbers = [cell for cell in self.counts if isinstance(cell, float)]

    @cached_property
    def kind(self) -> str:
        """One of "empty", "numbers" (perhaps with a stray word), "dates", "codes" or "text"."""
        if not self.words:
            return "numbers" if self.numbers else "empty"
        if 2 * sum(self.counts[word] for word in self.words if is_date(word)) > self.filled:
            return "dates"
        if stray_word(self.counts) is None:
            return "text"
        coded = sum(any(map(str.isdigit, word)) for word in self.words)  # such as PC 17599
        return "codes" if self.whole and coded > max(3, len(self.counts) / 10) else "numbers"

    @cached_property
    def whole(self) -> bool:
        """Whether none of its numbers has a fraction."""
        return all(map(float.is_integer, self.numbers))

    @cached_property
    def distinct(self) -> int:
        """The number of different values."""
        return len(self.numbers) + len(set(map(category, self.words)))

    @cached_property
    def numerals(self) -> dict[str, Numeral]:
        """Every number that is written with a mark or a unit."""
        pointed = (t for t in self.meanings if "." in t and t not in self.written)
        plain = {t: n for t in pointed if (n := read_numeral(t)) and not n.unit}
        return plain | self.written

    def has_classes(self, most: int = FEW) -> bool:
        """Whether it holds a few words or whole numbers, over and over."""
        discrete = self.kind == "text" or (self.kind == "numbers" and self.whole)
        return discrete and 2 <= self.distinct <= min(most, self.filled / 2)

    def categories(self) -> dict[str, Cell]:
        """Each text as a category, in the spelling that the column uses first."""
        spellings: dict[str, Category] = {}
        cells: dict[str, Cell] = {}
        for text in self.meanings:
            if (cell := read_cell(text)) is not None:
                spelling = cell if isinstance(cell, str) else category(cell)
                cell = spellings.setdefault(category(cell), Category(spelling))
            cells[text] = cell
        return cells

    def require_numbers(self, advice: str) -> None:
        """Refuse the first word or infinity."""
        for text, cell in self.meanings.items():
            if cell in (math.inf, -math.inf):
                raise self.error(text, "is infinite, and a network can learn nothing from that.")
            if isinstance(cell, str):
                raise self.error(text, f"stands in a column of numbers. {advice}")

    def error(self, text: str, complaint: str) -> PuremlpError:
        """An error about the first cell that holds this text."""
        line = self.sheet.lines[self.sheet.column(self.place).index(text)]
        where = numbered(self.place)
        if where != self.name:
            where += f" ({self.name!r})"
        return PuremlpError(f"{self.sheet.name}, line {line}, {where}: {text[:60]!r} {complaint}")
