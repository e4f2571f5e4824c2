"""The record of how each column is read. Training decides it once, and every row comes in by it."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from .. import limits
from ..core.errors import PuremlpError
from ..text import counted, some
from .cells import (
    DOUBTFUL,
    TRUTHS,
    Category,
    Cell,
    as_text,
    folded,
    is_nines,
    match,
    read_cell,
    read_numeral,
    unit_key,
)
from .table import Table

COUNTS_AS_MISSING = "It counts as missing"


class Field(NamedTuple):
    """How one column is read.

    Attributes:
        values: The spelling of each category, or None for a column of numbers.
        decimal: The decimal mark of a number such as 1,234; empty if training showed none.
        unit: The unit that is left off; None if no file told what it was.
        missing: What marks a missing cell, besides the usual marks.
        usual: The bounds outside which a value is far from those in training.
        screened: Whether 999 and the like count as missing out there.
    """

    name: str
    values: list[str] | None = None
    decimal: str = ""
    unit: str | None = None
    missing: tuple[str, ...] = ()
    usual: tuple[float, float] = (-math.inf, math.inf)
    screened: bool = False

    def read(self, table: Table, j: int, advice: str = "") -> list[Any]:
        """Column j of the table, as floats or categories, with None for each gap."""
        raws = table.column(j)
        if self.values is None and not self.missing and all_finite(raws):
            return list(raws)
        cells = meanings(table, j, raws, self.missing)
        plain = all_finite(filter(None, cells.values()))
        if self.values is not None:
            own = set(self.values)  # a value such as NA is no gap
            words = [raw for raw, cell in cells.items() if cell is not None or raw in own]
            known = match(words, self.values)
            cells |= {raw: Category(known.get(raw, as_text(raw))) for raw in words}
        elif self.decimal == "," or self.unit == "%" or not plain:
            marked = set(map(read_cell, self.missing))
            for raw in (raw for raw, cell in cells.items() if cell is not None):
                try:
                    cells[raw] = None if (n := self._number(raw, cells[raw])) in marked else n
                except PuremlpError as error:
                    raise error_at(table, j, raw, f"{error}. {advice}".strip()) from None
        return list(map(cells.__getitem__, raws))

    def _number(self, raw: Any, cell: Cell) -> float:
        number, unit = read_cell(str(raw)) if isinstance(cell, Category) else cell, ""
        if not isinstance(number, float) or (isinstance(raw, str) and DOUBTFUL.fullmatch(raw)):
            if numeral := read_numeral(raw):
                if not self.decimal and "," in raw and numeral.doubt:
                    raise PuremlpError(numeral.doubt)
                number, unit = numeral.value(self.decimal or "."), numeral.unit
            elif (number := TRUTHS.get(folded(raw))) is None:
                raise PuremlpError("stands in a column of numbers")
        if math.isinf(number):
            raise PuremlpError("is infinity, from which a network can learn nothing")
        if self.unit == "%" and not unit and isinstance(raw, str) and abs(number) > 1:
            raise PuremlpError("lacks the % of this column")
        if unit and number and self.unit is not None and unit_key(unit) != unit_key(self.unit):
            has = f"which is {self.unit!r}" if self.unit else "which has none"
            raise PuremlpError(f"is not in the unit of this column, {has}")
        return number

    def read_new(self, table: Table, j: int, advice: str = "") -> tuple[list[Any], list[str]]:
        """As `read`, with notes on any value that is unlike those in training."""
        cells = self.read(table, j, advice)
        if self.values is not None:
            known = {None, *self.values}
            new = some([repr(cell) for cell in dict.fromkeys(cells) if cell not in known])
            note = f"In {self.name!r}, training never saw {new}. That counts as no category."
            return cells, [note] if new else []
        (low, high), notes = self.usual, dict[str, str]()
        outside = [n for n, v in enumerate(cells) if v is not None and not low <= v <= high]
        for n in outside:
            far = f"{table.where(n, j)}: {cells[n]:g} is far from the values in training"
            verdict = "Check its unit"
            if self.screened and abs(cells[n]) > 99 and is_nines(cells[n]):
                cells[n], verdict = None, COUNTS_AS_MISSING
            notes.setdefault(verdict, f"{far}. {verdict}.")
        return cells, list(notes.values())


class Schema(NamedTuple):
    """How a table is read. `source` names every column of its file, in order, if it had one."""

    features: list[Field]
    labels: list[Field]
    task: str
    source: list[str]
    assumed: frozenset[str] = frozenset()  # the columns whose decimal point nothing proved

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.features]

    @property
    def label_names(self) -> list[str]:
        return [field.name for field in self.labels]

    def rows(self, columns: list[Sequence[Any]]) -> Iterator[Sequence[Any]]:
        """The features' cells, as rows that know this schema."""
        count = len(columns[0])
        rows: Iterator[FileRow | ByteRow] = map(FileRow, zip(*columns))
        if len(packed := [cells for cells in columns if isinstance(cells, bytes)]) == len(columns):
            pixels = b"".join(packed)
            rows = (ByteRow(pixels[n::count]) for n in range(count))
        else:
            limits.require_within(limits.CELLS, count * len(columns), "cells", "Use fewer rows.")
        for row in rows:
            row.schema = self
            yield row

    def gap_notes(self, columns: list[Sequence[Any]]) -> Iterator[str]:
        lists = {name: cells for name, cells in zip(self.names, columns) if isinstance(cells, list)}
        if gaps := {name: count for name in lists if (count := lists[name].count(None))}:
            where = some([f"{count:,} in {name!r}" for name, count in gaps.items()])
            yield f"{counted(sum(gaps.values()), 'missing cell')} to fill in: {where}."


class FileRow(list[Any]):
    """One record of a file. It knows its `schema`, so its names survive slicing and shuffling."""

    __slots__ = ("schema",)
    schema: Schema


class ByteRow(bytes):
    """A `FileRow` of whole numbers from 0 to 255, such as pixels, in an eighth of the memory."""

    schema: Schema


def meanings(table: Table, j: int, raws: Sequence[Any], missing: Iterable[str]) -> dict[Any, Cell]:
    """What `read_cell` makes of each different cell, or None if it is a mark of `missing`."""
    cells: dict[Any, Any] = {}
    try:
        cells = _read_each(dict.fromkeys(raws))
    except (PuremlpError, TypeError):  # some cell is a date, a list or the like: find it
        for n, raw in enumerate(raws):
            try:
                read_cell(raw), hash(raw)
            except (PuremlpError, TypeError) as error:
                raise PuremlpError(f"{table.where(n, j)}: {error}.") from None
    if marks := {*map(folded, missing), *map(read_cell, missing)}:
        for raw, cell in cells.items():
            if (folded(cell) if isinstance(cell, str) else cell) in marks:
                cells[raw] = None
    return cells


def _read_each(raws: dict[Any, Any]) -> dict[Any, Cell]:
    with suppress(ValueError):  # a quick way through the commonest column
        if {*map(type, raws)} == {str} and not re.search("[_nN]", "".join(raws)):  # not 1_2 or NaN
            return dict(zip(raws, map(float, raws)))
    return {raw: read_cell(raw) for raw in raws}


def error_at(table: Table, j: int, raw: Any, complaint: str) -> PuremlpError:
    """An error about the first cell of column j that holds this."""
    n = next(n for n, cell in enumerate(table.column(j)) if cell is raw or str(cell) == str(raw))
    return PuremlpError(f"{table.where(n, j)}: {as_text(raw)[:60]!r} {complaint}")


def all_finite(cells: Iterable[Any]) -> bool:
    """Whether these are all finite Python numbers. One `sum` is the quickest way to find out."""
    try:
        total = sum(cells)
        return type(total) in (int, float) and math.isfinite(total)
    except (TypeError, OverflowError):
        return False
