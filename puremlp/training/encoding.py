"""From a table's cells to a network's inputs: fill the gaps, scale numbers, one-hot categories."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self, cast

from .. import limits
from ..core.errors import PuremlpError
from ..core.shapes import Vector
from ..data.cells import Category, Cell, category, read_cell, stray_word
from ..data.header import find, numbered
from ..data.numerals import is_date, numerals_among
from .inputs import Row, as_rows, column_names


class Numbers(NamedTuple):
    """A column of numbers. Its input is (value − centre) / spread; a missing value is `fill`."""

    fill: float
    centre: float = 0.0
    spread: float = 1.0

    def encode(self, cell: Cell) -> Vector:
        if isinstance(cell, str) or cell in (math.inf, -math.inf):
            raise PuremlpError(f"{cell!r} is not a finite number, as the rest of this column is")
        return [((self.fill if cell is None else cell) - self.centre) / self.spread]


class Categories(NamedTuple):
    """A column of categories, with an input for each. A value not seen in training sets none."""

    fill: str
    values: list[str]

    def encode(self, cell: Cell) -> Vector:
        name = self.fill if cell is None else category(cell)
        return [1.0 if name == value else 0.0 for value in self.values]


Column = Numbers | Categories


class Encoder(NamedTuple):
    """How each column becomes inputs, as learned from the training rows alone."""

    columns: list[Column]
    names: list[str] | None

    @classmethod
    def identity(cls, width: int) -> "Encoder":
        """The encoder of a bare network, which takes its numbers as they are."""
        return cls([Numbers(0.0)] * width, None)

    @property
    def pixels(self) -> bool:
        """Whether the columns are pixels."""
        scales = {c[1:] if isinstance(c, Numbers) else (1, 1) for c in self.columns}
        return len(self.columns) >= 32 and len(scales) == 1 and scales.pop()[0] == 0

    def find(self, column: str | int) -> int:
        """The place of a column, given as a name in any case or as a number from 1."""
        return find(column, self.names or [*map(numbered, range(len(self.columns)))], "The model")

    def rows(self, X: Any) -> list[Row]:
        """X's rows with the model's columns, in the model's order."""
        return self.align(as_rows(X), column_names(X))

    @classmethod
    def learn(cls, rows: list[Row], names: list[str] | None, scale: bool) -> Self:
        columns: list[Column] = []
        pixels = _common_scale(rows) if scale else None
        for j, raw in enumerate(zip(*rows)):
            cells = raw if _all_finite(raw) else _read_column(raw, _title(names, j))
            column = _learn_column(cells, standardise=scale and not pixels)
            if isinstance(column, Categories):
                what = f"different values in {_title(names, j)}"
                limits.require_within(limits.CATEGORIES, len(column.values), what, "Leave it out.")
            elif pixels:
                column = column._replace(spread=pixels)
            columns.append(column)
        encoder = cls(columns, names)
        limits.require_within(limits.COLUMNS, encoder.width, "inputs after one-hot encoding")
        return encoder

    @property
    def width(self) -> int:
        """The number of inputs that a row becomes."""
        return sum(len(c.values) if isinstance(c, Categories) else 1 for c in self.columns)

    @property
    def input_names(self) -> list[str]:
        """A name for each input, such as "bill_length" or "island = dream"."""
        names = self.names or [f"x{j + 1}" for j in range(len(self.columns))]
        return [
            name + suffix
            for name, c in zip(names, self.columns)
            for suffix in ([f" = {v}" for v in c.values] if isinstance(c, Categories) else [""])
        ]

    def align(self, rows: list[Row], names: list[str] | None) -> list[Row]:
        """The rows with their columns as in training: by name where both have names."""
        if self.names and names and names != self.names:
            places = {category(name): j for j, name in enumerate(names)}
            places |= {name: j for j, name in enumerate(names)}
            order = [places.get(name, places.get(category(name), -1)) for name in self.names]
            if -1 in order:
                missing = self.names[order.index(-1)]
                raise PuremlpError(f"The model needs a column {missing!r}, and there is none.")
            return [[row[j] for j in order] for row in rows]
        if len(rows[0]) != len(self.columns):
            raise PuremlpError(
                f"The model was trained on {len(self.columns)} features, "
                f"but these rows have {len(rows[0])}."
            )
        return rows

    def encode(self, rows: list[Row]) -> Iterator[Vector]:
        """Each aligned row, as inputs. Rows of nothing but numbers take a quicker path."""
        numbers = [c for c in self.columns if isinstance(c, Numbers)]
        centres, spreads = [c.centre for c in numbers], [c.spread for c in numbers]
        shades = _Quotients(spreads[0]) if len(set(spreads)) == 1 and not any(centres) else None
        for n, row in enumerate(rows):
            if len(numbers) < len(self.columns) or not _all_finite(row):
                yield self._encode_cells(row, n)
            elif shades is None:
                yield [(v - centre) / spread for v, centre, spread in zip(row, centres, spreads)]
            else:
                yield list(map(shades.__getitem__, row))

    def _encode_cells(self, row: Row, n: int) -> Vector:
        inputs: Vector = []
        for j, (column, raw) in enumerate(zip(self.columns, row)):
            try:
                inputs += column.encode(read_cell(raw))
            except PuremlpError as error:
                raise PuremlpError(f"Row {n + 1}, {_title(self.names, j)}: {error}.") from None
        return inputs


def standardised(values: Sequence[float]) -> Numbers:
    """The scaling that gives these values a mean of 0 and a standard deviation of 1."""
    if math.isclose(min(values), max(values), rel_tol=1e-14):  # constant, but for rounding
        return Numbers(float(values[0]), float(values[0]), max(abs(float(values[0])), 1.0))
    mean = _mean(values)
    return Numbers(mean, mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values)))


class _Quotients(dict[float, float]):
    """value / spread, with one float for each distinct value: pixels have few, and fill memory."""

    def __init__(self, spread: float) -> None:
        self.spread = spread

    def __missing__(self, value: float) -> float:
        quotient = value / self.spread
        if len(self) < 1024:
            self[value] = quotient
        return quotient


def _common_scale(rows: list[Row]) -> float | None:
    """The brightest value, if the columns look like pixels: many, alike, and often zero."""
    sample = rows[:: math.ceil(len(rows) / 500)]
    if len(rows[0]) < 32:
        return None
    columns = [c if _all_finite(c) else _numbers_in(c) for c in zip(*sample)]
    peaks = sorted(peak for column in columns if (peak := max(column, default=0)) > 0)
    zeros = sum(column.count(0) for column in columns) / (len(columns) * len(sample))
    if not peaks or zeros < 0.2 or any(min(column, default=0) < 0 for column in columns):
        return None
    return float(peaks[-1]) if peaks[len(peaks) // 3] >= peaks[-1] / 4 else None


def _numbers_in(raw: Row) -> list[float]:
    cells = (read_cell(cell) for cell in raw if isinstance(cell, str | int | float))
    return [cell for cell in cells if isinstance(cell, float)]


def _learn_column(cells: Sequence[Cell], standardise: bool) -> Column:
    if not _all_finite(cells):
        cells = [cell for cell in cells if cell is not None] or [0.0]
        if any(isinstance(cell, str) for cell in cells):
            counts = Counter(category(cell) for cell in cells if cell is not None)
            return Categories(counts.most_common(1)[0][0], sorted(counts))
    values = cast(Sequence[float], cells)
    return standardised(values) if standardise else Numbers(_mean(values))


def _read_column(raw: Row, title: str) -> list[Cell]:
    cells: list[Cell] = []
    try:
        for value in raw:
            cells.append(read_cell(value))
    except PuremlpError as error:
        raise PuremlpError(f"Row {len(cells) + 1}, {title}: {error}.") from None
    for cell, complaint in _misfits(Counter(cells)):
        raise PuremlpError(f"Row {cells.index(cell) + 1}, {title}: {complaint}.")
    return cells


def _misfits(counts: Counter[Cell]) -> Iterator[tuple[Cell, str]]:
    """The cells that would turn a column into something that it is not, and why."""
    if any(isinstance(cell, Category) for cell in counts):
        return
    for cell in counts.keys() & {math.inf, -math.inf}:
        yield cell, "a network cannot learn from infinity"
    words = [cell for cell in counts if isinstance(cell, str)]
    if 2 * len(numerals := list(numerals_among(words))) > len(words):
        advice = "Convert the column to plain numbers, or read its file with read_csv"
        yield numerals[0], f"{numerals[0]!r} is a number written as text. {advice}"
    if 2 * len(dates := list(filter(is_date, words))) > len(words):
        advice = "Leave the column out, or turn it into a number, such as a count of days"
        yield dates[0], f"{dates[0]!r} is a date or a time. {advice}"
    if stray := stray_word(counts):
        yield stray, f"{stray!r} stands in a column of numbers"


def _all_finite(cells: Sequence[Any]) -> bool:
    """Whether these are all finite Python numbers. One `sum` is the quickest way to find out."""
    try:
        total = sum(cells)
        return type(total) in (int, float) and math.isfinite(total)
    except (TypeError, OverflowError):
        return False


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _title(names: list[str] | None, j: int) -> str:
    return f"column {names[j]!r}" if names and names[j] != f"column {j + 1}" else f"column {j + 1}"
