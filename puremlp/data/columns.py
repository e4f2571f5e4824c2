"""What a whole column shows about itself, and so the `Field` by which it is read."""

import math
import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import filterfalse, islice
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..remedies import option
from ..text import counted, some
from .cells import (
    CURRENCY,
    FEW,
    KNOWN_UNIT,
    Category,
    Cell,
    Numeral,
    as_text,
    folded,
    is_date,
    read_cell,
    read_numeral,
    tidied,
    unit_key,
)
from .pixels import SAMPLE
from .schema import DOUBTFUL, NINES, Field, error_at, meanings
from .table import Rows, Table

MARKS = {"point": ".", "comma": ","}
# Any other text of one or two different letters is a code, such as Aa or AaBb.
SHORT_WORDS = {"no", "non", "ok", "on", "off", "up", "all", "odd", "ja", "nee", "ya", "si", "sí"}
WILD = 10  # so many times the other values' range, beyond them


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
        as_written: Whether, as classes, its numbers would lose something, as 01 and 3.10 would.
        marks: Each decimal mark that a number proves, and whether that number shows thousands.
        doubtful: For each mark that is written in a number with two values, one such number.
    """

    def __init__(self, table: Table, place: int, missing: Sequence[str] = ()) -> None:
        self.table, self.place, self.missing = table, place, tuple(missing)
        self.name = table.columns[place]
        raws = table.column(place)
        cells = meanings(table, place, raws, missing)
        words = [raw for raw, cell in cells.items() if type(cell) is str]
        numerals = {word: numeral for word in words if (numeral := read_numeral(word))}
        texts = [raw for raw, c in cells.items() if type(c) is float and isinstance(raw, str)]
        self._weigh_marks(texts, numerals)
        numerals, marked = _measurements(numerals, len(words)), set(map(read_cell, missing))
        cells |= {t: None if n.value() in marked else n.value() for t, n in numerals.items()}
        units = Counter(n.unit for n in numerals.values() if n.unit and n.value())
        self.unit = max(units, key=units.__getitem__, default="")
        self.padded = not words and _are_padded(texts)
        some_texts, values = texts[:100], Counter(map(float, texts[:100]))  # classes are no more
        twice = any(value % 1 and values[value] > 1 for value in values)
        self.as_written = bool(units) or twice or any(re.match(r"0\d", t) for t in some_texts)
        if self.padded:
            cells |= {text: text for text in texts}
        cells |= {code: code for code in _codes_like_gaps(cells, missing)}

        counts: Counter[Cell] = Counter()
        for raw, count in Counter(raws).items():
            counts[cells[raw]] = counts.get(cells[raw], 0) + count
        self.gaps = counts.pop(None, 0)
        self.filled, self.commonest = len(raws) - self.gaps, max(counts.values(), default=0)
        self.words = {cell: n for cell, n in counts.items() if isinstance(cell, str)}
        self.numbers = array("d", [cell for cell in counts if isinstance(cell, float)])
        self.whole = all(map(float.is_integer, self.numbers))
        self.distinct = len(self.numbers) + len(set(spellings(self.words).values()))
        self.total = sum(cell * n for cell, n in counts.items() if isinstance(cell, float))
        self.sample = [cells[raw] for raw in raws[:: math.ceil(len(raws) / SAMPLE)]]
        self.last = cells[raws[-1]]
        self.kind = self._kind()

    def _weigh_marks(self, plain: list[str], numerals: dict[str, Numeral]) -> None:
        pointed, is_doubtful = [t for t in plain if "." in t], re.compile(DOUBTFUL).fullmatch
        doubtful = list(filter(is_doubtful, pointed))
        examples = [*doubtful[:1], *islice(filterfalse(is_doubtful, pointed), FEW)]
        numerals = {t: n for t in examples if (n := read_numeral(t))} | numerals
        self.marks = {
            (mark, ",.".replace(mark, "") in numeral.digits)
            for numeral in numerals.values()
            if len(numeral.readings) == 1 and not numeral.digits.isdigit()
            for mark in numeral.readings
        }
        self.doubtful = {
            "," if "," in n.digits else ".": (t, n)
            for t, n in reversed(numerals.items())
            if n.doubt
        }
        # Like 870, 1.295; like 95, 1.250; or, where semicolons suggest decimal commas, 1.250 alone.
        bare = {len(text) for text in plain if text.isdigit() and text != "0"}
        bare |= {len(n.digits) for n in numerals.values() if n.digits.isdigit() and n.value()}
        zeros = [text.endswith("0") for text in doubtful]
        semicolons = getattr(self.table, "separator", "") == ";"
        suspect = (semicolons or any(zeros)) if bare else semicolons and any(zeros) and all(zeros)
        self.may_be_thousands = max(bare, default=0) <= 3 and (3 in bare or suspect)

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

    def as_categories(self) -> Learned:
        """Read it as categories. A note gives any spellings that differ only in case."""
        raws = [raw for raw, c in self._meanings().items() if c is not None or raw in self.words]
        meant, alike = spellings(map(as_text, raws)), dict[str, dict[str, str]]()
        for text in meant:
            alike.setdefault(folded(text), {})[tidied(text)] = meant[text]
        said: dict[str, list[str]] = {"took these as one": [], "kept these apart": []}
        for group in (group for group in alike.values() if len(group) > 1):
            what = "kept these apart" if len(set(group.values())) > 1 else "took these as one"
            said[what].append(" and ".join(repr(text[:30]) for text in group))
        notes = [f"{what}: {some(groups, 4)}" for what, groups in said.items() if groups]
        if self.padded:
            notes.append(f"read codes such as {raws[0]} as categories, for their leading zeros")
        values = sorted(set(meant.values()), key=lambda value: (folded(value), value))
        field = Field(self.name, values, missing=self.missing)
        return self._read(field, notes)

    def as_numbers(self, decimal: str, advice: str) -> Learned:
        """Read it as numbers of one unit."""
        unit, notes = self.unit, []
        for word in self.words:
            if not (self.padded or read_numeral(word)):
                raise self.error(word, f"stands in a column of numbers. {advice}")
        if unit and not re.fullmatch(CURRENCY, unit):  # a price may lack its sign
            for raw, cell in self._meanings().items():
                if isinstance(raw, str) and isinstance(cell, float) and cell:  # 0 needs no unit
                    raise self.error(raw, f"is not in the unit of this column, {unit!r}. {advice}")
        if unit:
            notes.append("read percentages as fractions" if unit == "%" else f"left off {unit!r}")
        for written, (text, numeral) in self.doubtful.items():
            if written != decimal:
                notes.append(f"read {text} as {as_text(numeral.value(decimal))}")
        return self._read(Field(self.name, None, decimal, unit, self.missing), notes, advice)

    def _read(self, field: Field, notes: list[str], advice: str = "") -> Learned:
        cells = field.read(self.table, self.place, advice)
        return Learned(field, cells, [f"In {self.name!r}, {note}." for note in notes])

    def _meanings(self) -> dict[Any, Cell]:
        return meanings(self.table, self.place, self.table.column(self.place), self.missing)

    def decimal(self, elsewhere: Collection[str], advice: str) -> str:
        """Its decimal mark, as its numbers show it, or else the marks `elsewhere` in the file."""
        shown = {mark for mark, _ in self.marks} or set(elsewhere)
        if not self.doubtful:
            return next(iter(shown)) if len(shown) == 1 else ""
        (written, (example, numeral)), *rivals = self.doubtful.items()
        other = ",.".replace(written, "")
        if rivals and not self.marks:
            shown = set()
        elif self.marks and not rivals:  # 12.5 alone does not show that 1,234 has thousands
            shown = {written} & shown | ({other} if (other, True) in self.marks else set())
        elif not shown and written == "." and not self.may_be_thousands:
            shown = {"."}
        if len(shown) != 1:
            raise self.error(example, f"{numeral.doubt}. {advice}")
        return shown.pop()

    def error(self, raw: Any, complaint: str) -> PuremlpError:
        return error_at(self.table, self.place, raw, complaint)


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """Each text with the first spelling of its category. Case counts only in a short code.

    >>> [*spellings(["Yes", "yes", "No", "no", "Aa", "aa", "2.0", "2"]).values()]
    ['Yes', 'Yes', 'No', 'No', 'Aa', 'aa', '2', '2']
    """
    letters = {text: [*filter(str.isalpha, folded(text))] for text in texts}
    has_words = any(len(used) > 2 for used in letters.values())
    first: dict[str, str] = {}
    found = {}
    for text, used in letters.items():
        twin = text.removesuffix(".0") if text.removesuffix(".0") in letters else text
        is_word = len(set(used)) > 2 or (has_words and folded(text) in SHORT_WORDS)
        found[text] = first.setdefault(folded(twin) if is_word else tidied(twin), twin)
    return found


def screened(column: Learned, table: Table, j: int) -> Learned:
    """The column with its wild values made missing, now and in new rows, and each of them named."""
    (field, cells, notes), (wild, suspect) = column, wild_values(column.cells)
    for value in (*wild, *suspect):
        count, text = cells.count(value), as_text(value)
        more = f" (and in {counted(count - 1, 'more row')})" if count > 1 else ""
        note = f"{table.where(cells.index(value), j)}: {text}{more} is far from the other values"
        note += ", so it counts as missing." if value in wild else "."
        if not isinstance(table, Rows):  # `fit` has no such options
            note += f" If it marks a missing reading, say so with {option('missing', text)}."
            note += f" If it is real, name the column with {option('keep')}." * (value in wild)
        notes = [*notes, note]
    field = field._replace(missing=(*field.missing, *map(as_text, wild)), screened=True)
    return Learned(field, [None if c in wild else c for c in cells] if wild else cells, notes)


def wild_values(cells: Sequence[float | None]) -> tuple[list[float], list[float]]:
    """The values too far from the rest to be readings, and those that only may mark a gap."""
    counts = Counter(cell for cell in cells if cell is not None)
    values, rows = sorted(counts), counts.total()
    if rows < 2 * FEW or len(values) < 4:
        return [], []
    low = min(max(3, len(values) // 100), (len(values) - 2) // 2)
    grown, body = values[low:-low], values[:0]
    while len(grown) > len(body):  # from the middle, take in whatever is within reach
        body, reach = grown, WILD * (grown[-1] - grown[0])
        start, stop = bisect_left(values, body[0] - reach), bisect_right(values, body[-1] + reach)
        grown = values[start:stop]
    outside = [value for value in values if value and not body[0] <= value <= body[-1]]
    inside = rows - sum(map(counts.__getitem__, outside))
    measured = len(body) > FEW and 2 * max(map(counts.__getitem__, body)) < inside
    wild = [v for v in outside if 2 * inside > rows and (measured or (_nines(v) and body[2:]))]
    suspect = [v for v in outside if v not in wild and (_nines(v) or (measured and counts[v] > 2))]
    for end, beside, far_end in [body[:2] + body[-1:], body[:-3:-1] + body[:1]]:
        apart = abs(end - beside) / (abs(far_end - beside) or math.inf)
        typical = _nines(end) or end < 0 <= beside
        if end and len(body) > FEW and counts[end] >= max(3, rows / 200):
            if _nines(end) and measured and apart > 1:
                wild.append(end)
            elif apart > (0.05 if typical else 0.5):
                suspect.append(end)
    return wild, suspect


def _nines(value: float) -> bool:
    return abs(value) == 99 or bool(re.fullmatch(NINES, as_text(float(value))))


def _measurements(numerals: dict[str, Numeral], words: int) -> dict[str, Numeral]:
    """The numerals, less those whose letters are no unit: 2.5 kg is a number, and 2nd is not."""
    lettered = {text: numeral for text, numeral in numerals.items() if numeral.lettered}
    units = Counter(unit_key(numeral.unit) for numeral in lettered.values())
    known = all(re.fullmatch(KNOWN_UNIT, numeral.unit) for numeral in lettered.values())
    if len(lettered) > FEW:
        measured = known or max(units.values()) >= 0.8 * len(lettered)
    else:
        evident = any(" " in text or not n.digits.isdigit() for text, n in lettered.items())
        measured = len(numerals) == words and evident + known + (len(units) == 1) >= 2
    return numerals if measured else {t: n for t, n in numerals.items() if t not in lettered}


def _are_padded(texts: list[str]) -> bool:
    """Whether they are codes such as 01011 and 00110: digits, of one length, with leading zeros."""
    if not all(text.isdigit() and len(text) == len(texts[0]) > 1 for text in texts):
        return False
    amounts = len(texts) > 31 and len(texts[0]) <= 3  # more than a month's days, such as 007 to 250
    return not amounts and any(text.startswith("0") for text in texts)


def _codes_like_gaps(cells: dict[Any, Cell], missing: Sequence[str]) -> list[str]:
    """NA among EU and AS, or Na among Mg and Cl, where it marks no gap."""
    words = [cell for cell in cells.values() if isinstance(cell, str)]
    return [
        code
        for code, shape in {
            "NA": "(?!NO|OK)[A-Z]{2}|EMEA|APAC|LATAM",
            "Na": "(?!No|Ok)[A-Z][a-z]",
        }.items()
        if code in cells and "na" not in map(folded, missing)
        if 2 * sum(bool(re.fullmatch(shape, word)) for word in words) >= len(words) > 0
    ]
