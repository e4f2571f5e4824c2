"""The record of how each column is read. Training decides it once, and every row comes in by it."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from .cells import TRUTHS, Category, Cell, as_text, folded, match, read_cell, read_numeral, unit_key
from .table import Table, are_named, places_of

DOUBTFUL = r"[-+]?[1-9]\d{0,2}\.\d{3}"  # float() reads these, but the point may set off thousands
NINES = r"-?9{3,}(\.9+)?|-?99\.9+"  # what instruments and surveys write for "no reading"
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
        if self.values is not None:
            words = [r for r, cell in cells.items() if cell is not None or r in self.values]
            known = match(words, self.values)  # a value such as NA is no gap
            cells |= {raw: Category(known.get(raw, as_text(raw))) for raw in words}
            return list(map(cells.__getitem__, raws))
        marked, plain = set(map(read_cell, self.missing)), self.decimal != "," and self.unit != "%"
        for raw, cell in cells.items():
            if cell is not None and not (plain and isinstance(cell, float) and math.isfinite(cell)):
                try:
                    number = self._number(
                        raw, read_cell(str(raw)) if isinstance(raw, str) else cell
                    )
                except PuremlpError as error:
                    raise error_at(table, j, raw, f"{error}. {advice}".strip()) from None
                cells[raw] = None if number in marked else number
        return list(map(cells.__getitem__, raws))

    def _number(self, raw: Any, cell: Cell) -> float:
        if isinstance(cell, float) and not (isinstance(raw, str) and re.fullmatch(DOUBTFUL, raw)):
            number, unit = cell, ""
        elif numeral := read_numeral(raw):
            if numeral.doubt and not self.decimal and "," in raw:
                raise PuremlpError(numeral.doubt)
            number, unit = numeral.value(self.decimal or "."), numeral.unit
        elif folded(raw) in TRUTHS:
            number, unit = TRUTHS[folded(raw)], ""
        else:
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
        """As `read`, with notes on any value that is far from those in training."""
        cells, (low, high), notes = self.read(table, j, advice), self.usual, dict[str, str]()
        for n, cell in enumerate(cells if self.values is None and low > -math.inf else ()):
            if cell is not None and not low <= cell <= high:
                verdict = "Check its unit"
                if self.screened and re.fullmatch(NINES, as_text(float(cell))):
                    cells[n], verdict = None, COUNTS_AS_MISSING
                if verdict not in notes:
                    far = f"{table.where(n, j)}: {cell:g} is far from the values in training"
                    notes[verdict] = f"{far}. {verdict}."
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

    def places(self, names: list[str], width: int) -> list[int]:
        """Where each feature stands in rows from Python: by name, where both sides have names."""
        wanted = self.names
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

    def require_alike(self, other: "Schema", places: list[int]) -> None:
        """Refuse rows that `read_csv` read in another way than it read the training file."""
        for ours, theirs in zip(self.features, map(other.features.__getitem__, places)):
            units = {unit_key(field.unit) for field in (ours, theirs) if field.unit}
            if len(units) > 1 or (ours.decimal == "," and theirs.name in other.assumed):
                raise PuremlpError(
                    f"read_csv read {ours.name!r} with another unit or decimal mark than it had in "
                    "training. Read new rows with X, y = model.read(path)."
                )


class Row(list[Any]):
    """One record of a file. It knows its `schema`, so its names survive slicing and shuffling."""

    __slots__ = ("schema",)
    schema: Schema


class ByteRow(bytes):
    """A `Row` of whole numbers from 0 to 255, such as pixels, in an eighth of the memory."""

    schema: Schema


def meanings(table: Table, j: int, raws: Sequence[Any], missing: Iterable[str]) -> dict[Any, Cell]:
    """What `read_cell` makes of each different cell, or None if it is a mark of `missing`."""
    cells: dict[Any, Cell] = {}
    try:
        cells = {raw: read_cell(raw) for raw in dict.fromkeys(raws)}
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
