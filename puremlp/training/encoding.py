"""From a table's cells to a network's inputs: fill the gaps, scale numbers, one-hot categories."""

import math
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from .. import limits
from ..core.errors import PuremlpError
from ..core.shapes import Vector
from ..data.cells import folded, read_cell, unit_key
from ..data.columns import Column, Learned
from ..data.pixels import FEWEST_PIXELS, SAMPLE, brightest_pixel, scaled_pixels
from ..data.schema import COUNTS_AS_MISSING, Field, Schema, all_finite
from ..data.table import Labels, Rows, are_named, find, numbered, places_of
from ..data.wild import screened, wild_values
from .inputs import Row, as_rows, schema_of

FAR = 20  # standard deviations from the training rows' mean
GAP = ""  # the category of a missing cell
ADVICE = "Correct it, or put None in its place."


class Numbers(NamedTuple):
    """A column of numbers. Its input is (value − centre) / spread; a missing value is `fill`."""

    fill: float
    centre: float = 0.0
    spread: float = 1.0

    @property
    def width(self) -> int:
        return 1


class Categories(NamedTuple):
    """A column of categories, with an input for each. A value not seen in training sets none."""

    fill: str
    values: list[str]

    @property
    def width(self) -> int:
        return len(self.values)


class Encoder(NamedTuple):
    """How each column is read and becomes inputs, as learned from the training rows alone."""

    columns: list[Numbers | Categories]
    names: list[str] | None
    schema: Schema
    pixels: bool = False

    @classmethod
    def identity(cls, width: int) -> "Encoder":
        """The encoder of a bare network, which takes its numbers as they are."""
        fields = [Field(numbered(j)) for j in range(width)]
        return cls([Numbers(0.0)] * width, None, Schema(fields, [], "", []))

    @classmethod
    def learn(cls, rows: Rows, labels: Labels, task: str, scale: bool) -> "Encoder":
        names = rows.columns if rows.source or are_named(rows.columns) else None
        known = schema_of(rows)
        rows = Rows(rows, names or [*map(numbered, range(len(rows[0])))], rows.source)
        brightest = brightest_pixel(_sample(rows))
        screen = scale and not brightest
        if screen and not known and task == "regression" and _warn_of_wild(labels):
            screen = False  # a wild feature may be what explains such a label
        fields, columns = [], []
        for j in range(len(rows.columns)):
            field, cells, notes = _read(rows, j, known and known.features[j], screen)
            for note in notes:
                warnings.warn(note, stacklevel=2)
            numeric = field.values is None
            column = _numbers(cells, scale, brightest) if numeric else _categories(field, cells)
            field = field_for(field, column, scale)
            low, high = field.usual
            if field.screened and not all(c is None or low <= c <= high for c in cells):
                field = field._replace(screened=False)  # so far out, 999 may well be a reading
            fields.append(field)
            columns.append(column)
        schema = Schema(fields, _label_fields(labels, task, known), task, rows.source)
        encoder = cls(columns, names or None, schema, brightest is not None)
        limits.require_within(limits.COLUMNS, encoder.width, "inputs after one-hot encoding")
        return encoder

    @property
    def width(self) -> int:
        """The number of inputs that a row becomes."""
        return sum(column.width for column in self.columns)

    @property
    def input_names(self) -> list[str]:
        """A name for each input, such as "bill_length" or "island = Dream"."""
        names, found = self.names or [f"x{j + 1}" for j in range(len(self.columns))], []
        for name, column in zip(names, self.columns):
            if isinstance(column, Categories):
                found += [f"{name} = {value or '(missing)'}" for value in column.values]
            else:
                found.append(name)
        return found

    def find(self, column: str | int) -> int:
        """The place of a column, given as a name in any case or as a number from 1."""
        return find(column, self.schema.names, "The model")

    def rows(self, X: Any) -> Rows:
        """X's rows with the model's columns in the model's order, each cell read as in training."""
        given, fields = as_rows(X), self.schema.features
        places = _places(self.schema.names, given.columns, len(given[0]))
        if other := schema_of(given):
            _require_alike(fields, other, places)
        plain = self.pixels and not any(field.missing for field in fields)
        if plain and places == [*range(len(given[0]))] and all(map(all_finite, given)):
            return Rows(given, self.names or [])  # many cells, and nothing to read
        columns = []
        for field, j in zip(fields, places):
            cells, notes = field.read_new(given, j, ADVICE)
            for note in (note for note in notes if COUNTS_AS_MISSING in note):
                warnings.warn(note, stacklevel=2)
            columns.append(cells)
        return Rows(map(list, zip(*columns)), self.names or [])

    def encode(self, rows: Sequence[Row]) -> Iterator[Vector]:
        """The inputs for each row that `rows` gave."""
        if self.pixels:
            pixels = [column for column in self.columns if isinstance(column, Numbers)]
            yield from scaled_pixels((_filled(row, pixels) for row in rows), pixels[0].spread)
            return
        starts = [0, *accumulate(column.width for column in self.columns)]
        places = [  # which input is each category
            {value: start + k for k, value in enumerate(getattr(column, "values", ()))}
            for column, start in zip(self.columns, starts)
        ]
        for row in rows:
            x = [0.0] * starts[-1]
            for cell, column, start, place in zip(row, self.columns, starts, places):
                value: Any = column.fill if cell is None else cell
                if isinstance(column, Numbers):
                    x[start] = (value - column.centre) / column.spread
                elif value in place:
                    x[place[value]] = 1.0
            yield x


def field_for(field: Field, column: Numbers | Categories, scaled: bool) -> Field:
    """The field, with the categories or the size of the values that training saw."""
    if isinstance(column, Categories):
        return field._replace(values=[value for value in column.values if value != GAP])
    reach = FAR * column.spread if scaled else math.inf
    return field._replace(usual=(column.centre - reach, column.centre + reach))


def standardised(values: Sequence[float]) -> Numbers:
    """The scaling that gives these values a mean of 0 and a standard deviation of 1."""
    if math.isclose(min(values), max(values), rel_tol=1e-14):  # constant, but for rounding
        return Numbers(float(values[0]), float(values[0]), max(abs(float(values[0])), 1.0))
    mean = sum(values) / len(values)
    return Numbers(mean, mean, math.dist(values, [mean] * len(values)) / math.sqrt(len(values)))


def _places(wanted: list[str], names: list[str], width: int) -> list[int]:
    """Where each wanted column stands in a row: by name, where both sides have names."""
    if names == wanted:
        return list(range(width))
    if are_named(wanted) and are_named(names):
        found = places_of(wanted, names)
        for name in (name for name in wanted if name not in found):
            raise PuremlpError(f"The model needs a column {name!r}, and there is none.")
        return list(found.values())
    if width != len(wanted):
        raise PuremlpError(
            f"The model was trained on {len(wanted)} features, but these rows have {width}."
        )
    counting = [*map(str, range(width))]  # pandas' names for columns that have none
    ours, theirs = (side if are_named(side) else counting for side in (wanted, names))
    found = places_of(ours, theirs)
    return list(found.values() if len(found) == width else range(width))


def _require_alike(fields: list[Field], other: Schema, places: list[int]) -> None:
    """Refuse rows that `read_csv` read in another way than it read the training file."""
    for ours, theirs in zip(fields, map(other.features.__getitem__, places)):
        units = {unit_key(field.unit) for field in (ours, theirs) if field.unit}
        if len(units) > 1 or (ours.decimal == "," and theirs.name in other.assumed):
            raise PuremlpError(
                f"read_csv read {ours.name!r} with another unit or decimal mark than it had in "
                "training. Read new rows with X, y = model.read(path)."
            )


def _warn_of_wild(labels: Labels) -> bool:
    """Name each label that is far from the others, and tell whether there is any."""
    wild = wild_values(labels)[0] if all_finite(labels) else []
    for value in wild:
        far = f"Row {labels.index(value) + 1}: the label {value:g} is far from the others"
        warnings.warn(f"{far}. If it marks a missing one, leave that row out.", stacklevel=3)
    return bool(wild)


def _filled(row: Row, columns: list[Numbers]) -> Row:
    return row if all_finite(row) else [c.fill if v is None else v for v, c in zip(row, columns)]


def _sample(rows: Rows) -> list[Row]:
    """Some of the rows, with any numbers that are text or NumPy's as Python's own."""
    sample = rows[:: math.ceil(len(rows) / SAMPLE)] if len(rows[0]) >= FEWEST_PIXELS else rows[:1]
    try:
        return [row if all_finite(row) else [*map(read_cell, row)] for row in sample]
    except PuremlpError:  # `_read` will say where
        return [[None]]


def _read(rows: Rows, j: int, known: Field | None, screen: bool) -> Learned:
    """How to read column j: as its file was read, if it had one, or else as its cells show."""
    name, raws = rows.columns[j], rows.column(j)
    column = None if all_finite(raws) else Column(rows, j)
    if column and column.kind == "dates":
        advice = "Leave the column out, or turn it into a number, such as a count of days."
        raise column.error(next(iter(column.words)), f"is a date or a time. {advice}")
    if column and (column.kind == "text" or (column.kind == "empty" and known and known.values)):
        field, cells, _ = column.as_categories()
        return Learned(field._replace(missing=known.missing if known else ()), cells, [])
    field, cells = Field(name), raws
    if column:
        decimal = column.decimal((), "Convert the column, or read its file with read_csv.")
        field, cells, _ = column.as_numbers(decimal, ADVICE)
        field = field._replace(unit=field.unit or None)
    if known and known.values is None:
        return Learned(known._replace(screened=known.screened and screen), cells, [])
    learned = Learned(field, cells, [])
    return screened(learned, rows, j) if screen else learned


def _label_fields(labels: Labels, task: str, known: Schema | None) -> list[Field]:
    """How to read these labels in a file of new rows."""
    several = isinstance(labels[0], list) or (task == "regression" and isinstance(labels[0], tuple))
    columns = [*zip(*labels)] if several else [labels]
    unnamed = [f"label {k + 1}" if several else "label" for k in range(len(columns))]
    names = labels.names if len(labels.names) == len(columns) else unnamed
    fields = {field.name: field for field in known.labels} if known else {}
    found = []
    for name, column in zip(names, columns):
        words = task == "classification" and any(isinstance(label, str) for label in column)
        values = sorted(set(map(str, column))) if words else None
        found.append(fields.get(name, Field(name))._replace(values=values, screened=False))
    return found


def _categories(field: Field, cells: Sequence[Any]) -> Categories:
    """A gap is a category of its own. If training had none, a new one gets the likeliest value."""
    counts = Counter(GAP if cell is None else str(cell) for cell in cells)
    what = f"different values in column {field.name!r}"
    limits.require_within(limits.CATEGORIES, len(counts), what, "Leave it out.")
    # pandas turns the words NA and None into gaps.
    fill = max(counts, key=lambda v: (v == GAP, folded(v) in ("na", "none"), counts[v]))
    return Categories(fill, sorted(counts, key=lambda value: (folded(value), value)))


def _numbers(cells: Sequence[Any], scale: bool, brightest: float | None) -> Numbers:
    values = cells if all_finite(cells) else [cell for cell in cells if cell is not None] or [0.0]
    if scale and not brightest:
        return standardised(values)
    return Numbers(sum(values) / len(values), 0.0, brightest if scale and brightest else 1.0)
