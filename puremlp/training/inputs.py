"""Whatever holds a learner's X and y (lists, arrays, frames), as rows that keep their names."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from .. import limits
from ..core.errors import PuremlpError
from ..data.cells import Category, as_text
from ..data.schema import ByteRow, FileRow, Schema
from ..data.table import Labels, Rows, are_named, names_from, places_of
from ..text import counted

Row = Sequence[Any]


def as_rows(X: Any) -> Rows:
    """The rows of X, all of one width and in one order of columns. No cell is ever changed."""
    rows = _as_list(X, "X", "a list of rows, such as [[5.1, 3.5], [4.9, 3.0]]")
    if not rows:
        raise PuremlpError("X has no rows.")
    limits.require_within(limits.ROWS, len(rows), "rows")
    names, schema = _names_of(X), None
    source = X.source if isinstance(X, Rows) else []
    for n, row in enumerate(rows):
        known = isinstance(row, FileRow | ByteRow) and row.schema is schema
        if type(row) not in (list, tuple, bytes) and not known:
            own, rows[n] = _named_cells(row, n)
            names = names or own
            if own != names and len(own) == len(names) and are_named(own) and are_named(names):
                places = places_of(names, own)
                for name in (name for name in names if name not in places):
                    raise PuremlpError(f"Row {n + 1} has no column {name!r}, as the others have.")
                rows[n] = [rows[n][j] for j in places.values()]
            elif isinstance(row, FileRow | ByteRow):
                schema, source = row.schema, source or row.schema.source
        if len(rows[n]) != len(rows[0]):
            cells = counted(len(rows[n]), "cell")
            raise PuremlpError(f"Row {n + 1} has {cells}, but row 1 has {len(rows[0])}.")
    if not rows[0]:
        raise PuremlpError("The rows of X are empty: a network needs at least one feature.")
    limits.require_within(limits.COLUMNS, len(rows[0]), "columns")
    return Rows(rows, names if len(names) == len(rows[0]) else [], source)


def as_labels(y: Any, rows: int | None = None) -> Labels:
    """One label or target for each of the `rows`. A column such as [[0], [1]] is unwrapped."""
    labels = [as_python(label) for label in _as_list(y, "y", "a list with one entry for each row")]
    if rows not in (None, len(labels)):
        raise PuremlpError(f"X has {rows} rows, but y has {len(labels)} entries.")
    if all(isinstance(label, list) and len(label) == 1 for label in labels):
        labels = [as_python(label) for (label,) in labels]
    if isinstance(y, Labels):
        return Labels(labels, y.names, y.task)
    name = getattr(y, "name", None)
    names = [name] if name and isinstance(name, str) else _names_of(y)
    return Labels(labels, names if are_named(names) else [], task="")


def as_pair(X: Any, y: Any, label_names: Sequence[str] = ()) -> tuple[Rows, Labels]:
    """The rows, and a label for each. Several labels go in the order of their `label_names`."""
    differ = _is_pandas(X) and _is_pandas(y) and not X.index.equals(y.index)
    if differ and len(X) == len(y) and set(X.index) == set(y.index):
        raise PuremlpError(
            "X and y have the same index in different orders. To pair them by index, pass "
            "y.loc[X.index]; to pair them as they stand, pass y.to_numpy()."
        )
    rows = as_rows(X)
    labels = as_labels(y, len(rows))
    order = [*places_of(label_names, labels.names).values()]
    if len(order) == len(labels.names) and order != sorted(order):
        labels = Labels(([row[k] for k in order] for row in labels), label_names, labels.task)
    return rows, labels


def column_names(X: Any) -> list[str] | None:
    """The names of X's columns, if it has any."""
    return names if are_named(names := as_rows(X).columns) else None


def schema_of(rows: Rows) -> Schema | None:
    """How these rows were read, if they come from a file."""
    schema: Schema | None = getattr(rows[0], "schema", None)
    return schema if schema and schema.names == rows.columns else None


def as_python(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's own."""
    kind = getattr(getattr(value, "dtype", None), "kind", "")
    if kind in ("M", "m") and not _is_pandas(value):
        value = value.astype(f"{kind}8[us]")  # else a date would become a number
    return value.tolist() if hasattr(value, "tolist") else value


def _names_of(table: Any) -> list[str]:
    """The names in a frame, in `Rows`, or in NumPy's records."""
    if _is_frame(table) or isinstance(table, Rows):
        return names_from(table.columns)
    return names_from(getattr(getattr(table, "dtype", None), "names", None) or ())


def _named_cells(row: Any, n: int) -> tuple[list[str], Row]:
    """The names and the cells of a file's row, a dict, a Series, a named tuple or a record."""
    if isinstance(row, FileRow | ByteRow):
        return row.schema.names if len(row) == len(row.schema.features) else [], row
    if hasattr(row, "keys"):
        return names_from(row.keys()), [*(row.values() if isinstance(row, Mapping) else row)]
    expected = "a list of cells. One record alone, or one cell, needs brackets of its own"
    names = names_from(getattr(row, "_fields", ())) or _names_of(row)
    return names, _as_list(row, f"Row {n + 1} of X", expected)


def _is_pandas(value: Any) -> bool:
    return hasattr(value, "iloc")


def _is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_numpy")


def _as_list(value: Any, what: str, expected: str) -> list[Any]:
    if _is_frame(value):  # column by column, so that each keeps its own kind
        series = [s for _, s in value.items()] if hasattr(value, "items") else value.get_columns()
        return [*map(list, zip(*(_cells_of(column, what == "X") for column in series)))]
    if hasattr(value, "toarray"):  # SciPy's sparse
        value = value.toarray()
    elif hasattr(value, "__array__") and not isinstance(value, Iterable):
        value = value.__array__()
    value = as_python(value)
    if isinstance(value, str | Mapping | Set) or not isinstance(value, Iterable):
        raise PuremlpError(f"{what} is of type {type(value).__name__}, but must be {expected}.")
    return list(value)


def _cells_of(series: Any, features: bool) -> list[Any]:
    cells: list[Any] = series.to_list()
    if not features or not str(series.dtype).lower().startswith(("categor", "enum", "interval")):
        return cells
    named = {cell for cell in set(cells) if cell is not None and cell == cell}  # NaN is not itself
    meant = {cell: Category(as_text(cell)) for cell in named}
    return [meant.get(cell) for cell in cells]
