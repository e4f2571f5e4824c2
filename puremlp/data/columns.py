"""What a whole column shows about itself, and so the `Field` by which it is read."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from operator import mul
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..remedies import option
from ..text import some
from .cells import (
    CURRENCY,
    DOUBTFUL,
    FEW,
    Category,
    Cell,
    as_text,
    folded,
    is_date,
    measurements,
    read_cell,
    read_numeral,
    spellings,
)
from .pixels import SAMPLE
from .schema import Field, error_at, meanings
from .table import Table

NA_CODES = {"NA": "(?!NO|OK)[A-Z]{2}|EMEA|APAC|LATAM", "Na": "(?!No|Ok)[A-Z][a-z]"}  # and their kin


class Learned(NamedTuple):
    """How a column is read, its cells as read in that way, and what the user should be told."""

    field: Field
    cells: Sequence[Any]
    notes: list[str]


class Column:
    """A summary of one column. A number such as 1,234 is provisional until its mark is known.

    Attributes:
        kind: "empty", "numbers" (perhaps with a stray word), "dates", "codes" or "text".
        words: How many rows hold each word.
        numbers: Each different number, in the order of the rows.
        padded: Whether it holds codes such as 01011, which are words although they are digits.
        marks: For each point or comma that is written, the decimal marks that its numbers prove.
        doubtful: For each point or comma that is written, a number with two values, if any.
    """

    def __init__(self, table: Table, place: int, missing: Sequence[str] = ()) -> None:
        self.table, self.place, self.missing = table, place, tuple(missing)
        self.name, raws = table.columns[place], table.column(place)
        read = [*map(self._interpret(meanings(table, place, raws, missing)).__getitem__, raws)]
        self.sample, self.tail = read[:: math.ceil(len(read) / SAMPLE)], read[-2:]
        counts = Counter(read)
        self.gaps = counts.pop(None, 0)
        self.filled, self.commonest = len(read) - self.gaps, max(counts.values(), default=0)
        self.words = {cell: n for cell, n in counts.items() if isinstance(cell, str)}
        self.numbers = array("d", [cell for cell in counts if isinstance(cell, float)])
        self.total = sum(map(mul, self.numbers, map(counts.__getitem__, self.numbers)))
        self.whole = all(map(float.is_integer, self.numbers))
        self.distinct = len(self.numbers) + len(set(spellings(self.words).values()))
        self.kind = self._kind()
        self.is_numeric = self.kind in ("numbers", "empty")

    def _interpret(self, cells: dict[Any, Cell]) -> dict[Any, Cell]:
        """The cells' meanings, now that each can be seen beside the others."""
        words = [raw for raw, cell in cells.items() if type(cell) is str]
        plain = [raw for raw, cell in cells.items() if type(cell) is float and isinstance(raw, str)]
        numerals = measurements(words)

        pointed = [text for text in plain if "." in text]
        doubtful = next(filter(DOUBTFUL.fullmatch, pointed), None)
        self.doubtful = {".": doubtful} if doubtful else {}
        self.marks = {} if all(map(DOUBTFUL.fullmatch, pointed)) else {".": {"."}}
        for text, numeral in numerals.items():
            for written in (mark for mark in ",." if mark in numeral.digits):
                if len(numeral.readings) == 1:
                    self.marks.setdefault(written, set()).update(numeral.readings)
                elif numeral.doubt:
                    self.doubtful.setdefault(written, text)

        marked = set(map(read_cell, self.missing))
        cells |= {t: None if n.value() in marked else n.value() for t, n in numerals.items()}
        units = Counter(n.unit for text, n in numerals.items() if n.unit and cells[text])
        self.unit = max(units, key=units.__getitem__, default="")
        unitless = [*plain, *(text for text, numeral in numerals.items() if not numeral.unit)]
        self.unitless = next(filter(cells.get, unitless), None)  # 0 needs no unit

        self.zero_led = next((t for t in plain if t[0] == "0" and t[1:].isdigit() and int(t)), "")
        self.padded = bool(self.zero_led) and not words and _are_codes(plain)
        codes = [*plain] if self.padded else []
        for code in cells.keys() & NA_CODES.keys() if "na" not in map(folded, self.missing) else ():
            if 2 * sum(bool(re.fullmatch(NA_CODES[code], w)) for w in words) >= len(words) > 0:
                codes.append(code)
        return cells | {code: code for code in codes}

    def _kind(self) -> str:
        words = self.words
        if not words:
            return "numbers" if self.numbers else "empty"
        if self.padded or any(isinstance(word, Category) for word in words):
            return "text"
        if 2 * sum(n for word, n in words.items() if is_date(word)) > self.filled:
            return "dates"
        # It is a column of categories if it is mostly words, or a short scale such as 1, 2, 3+.
        measured = len(self.numbers) > FEW or not self.whole
        mostly_numbers = measured and len(self.numbers) > len(words)
        coded = {word for word in words if any(map(str.isdigit, word))}  # such as PC 17599
        steps = (n >= 2 and (word in coded or n >= self.filled / 4) for word, n in words.items())
        if 2 * sum(words.values()) >= self.filled and not mostly_numbers:
            return "text"
        if not measured and all(steps):
            return "text"
        return "codes" if self.whole and len(coded) > max(3, self.distinct / 10) else "numbers"

    def has_classes(self, most: int = FEW) -> bool:
        """Whether it holds a few words or whole numbers, over and over."""
        discrete = self.kind == "text" or (self.kind == "numbers" and self.whole)
        return discrete and 2 <= self.distinct <= min(most, self.filled / 2)

    def needs_its_text(self) -> bool:
        """Whether, as classes, its numbers would lose something, as 01, 3.10 and 5 kg would."""
        texts, lossy = set(self.table.column(self.place)), r"0\d+|.*\.\d*[1-9]0+|\d{16,}"
        return bool(self.unit) or any(re.fullmatch(lossy, text) for text in texts)

    def decimal(self, elsewhere: Collection[str] = (), advice: str = "") -> str:
        """Its decimal mark, as its numbers show it, or else the marks `elsewhere` in the file."""
        shown = proved_marks([self]) or set(elsewhere)
        if not self.doubtful:
            return shown.pop() if len(shown) == 1 else ""
        if self.marks or len(self.doubtful) > 1:  # 12.5 does not show that 1,234 has thousands
            shown = {mark for written in self.doubtful for mark in self.marks.get(written, ())}
        elif not shown and "." in self.doubtful and not self._may_be_thousands():
            shown = {"."}
        if len(shown) != 1:
            text = next(iter(self.doubtful.values()))
            choices = f"{option('decimal', 'point')} or {option('decimal', 'comma')}"
            advice = advice or f"Say which mark is the decimal one, with {choices}."
            numeral = read_numeral(text)
            raise self.error(text, f"{numeral and numeral.doubt}. {advice}")
        return shown.pop()

    def _may_be_thousands(self) -> bool:
        """As in 870, 1.295; in 95, 1.250; or, where semicolons suggest decimal commas, 1.250."""
        texts = {raw for raw in self.table.column(self.place) if isinstance(raw, str)}
        digits = [n.digits for n in map(read_numeral, texts) if n and n.value()]
        bare = {len(text) for text in digits if text.isdigit()}
        zeros = [text.endswith("0") for text in digits if "." in text]
        semicolons = getattr(self.table, "separator", "") == ";"
        if not bare:
            return semicolons and all(zeros)
        return max(bare) == 3 or (max(bare) < 3 and (semicolons or any(zeros)))

    def as_categories(self) -> Learned:
        """Read it as categories. A note gives any spellings that are alike."""
        cells = meanings(self.table, self.place, self.table.column(self.place), self.missing)
        raws = [raw for raw, cell in cells.items() if cell is not None or raw in self.words]
        meant, alike = spellings(map(as_text, raws)), dict[str, list[str]]()
        for text in meant:
            alike.setdefault(folded(text), []).append(text)
        said: dict[str, list[str]] = {"took these as one": [], "kept these apart": []}
        for group in (group for group in alike.values() if len(group) > 1):
            what = "kept these apart" if len({*map(meant.get, group)}) > 1 else "took these as one"
            said[what].append(" and ".join(repr(text[:30]) for text in group))
        notes = [f"{what}: {some(groups, 4)}" for what, groups in said.items() if groups]
        if self.padded:
            notes.append(f"read {self.zero_led} and the like as categories, for the leading zeros")
        notes += [f"took {code!r} for a code, not a gap" for code in NA_CODES if code in self.words]
        values = sorted(set(meant.values()), key=lambda value: (folded(value), value))
        return self._read(Field(self.name, values, missing=self.missing), notes)

    def as_numbers(self, decimal: str, advice: str) -> Learned:
        """Read it as numbers of one unit."""
        unit, notes = self.unit, []
        for word in self.words:
            if not read_numeral(word):
                raise self.error(word, f"stands in a column of numbers. {advice}")
        if unit and self.unitless and not re.fullmatch(CURRENCY, unit):  # a price may lack its sign
            complaint = f"is not in the unit of this column, {unit!r}. {advice}"
            raise self.error(self.unitless, complaint)
        if unit:
            notes.append("read percentages as fractions" if unit == "%" else f"left off {unit!r}")
        changed = [text for written, text in self.doubtful.items() if written != decimal]
        for text in filter(None, [*changed, self.zero_led]):
            if numeral := read_numeral(text):
                notes.append(f"read {text} as {as_text(numeral.value(decimal))}")
        return self._read(Field(self.name, None, decimal, unit, self.missing), notes, advice)

    def _read(self, field: Field, notes: list[str], advice: str = "") -> Learned:
        cells = field.read(self.table, self.place, advice)
        return Learned(field, cells, [f"In {self.name!r}, {note}." for note in notes])

    def error(self, raw: Any, complaint: str) -> PuremlpError:
        return error_at(self.table, self.place, raw, complaint)


def proved_marks(columns: Iterable[Column]) -> set[str]:
    """Each decimal mark that a number in these columns proves."""
    return {mark for column in columns for marks in column.marks.values() for mark in marks}


def _are_codes(texts: list[str]) -> bool:
    """Whether they are digits of one length, and not amounts such as 007 to 250."""
    amounts = len(texts) > 31 and len(texts[0]) <= 3  # more than a month's days
    return not amounts and all(text.isdigit() and len(text) == len(texts[0]) for text in texts)
