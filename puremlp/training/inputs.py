"""Whatever holds a learner's X and y (lists, tuples, arrays, DataFrames), as plain rows."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from .. import limits
from ..core.errors import PuremlpError

Row = Sequence[Any]


def as_rows(X: Any) -> list[Row]:
    """The rows of X, all of one width. The cells are not copied, and never changed."""
    rows = _as_list(X, "X", "a list of rows, such as [[5.1, 3.5], [4.9, 3.0]]")
    if not rows:
        raise PuremlpError("X has no rows.")
    limits.require_within(limits.ROWS, len(rows), "rows")
    for n, row in enumerate(rows):
        if type(row) not in (list, tuple, bytes):
            expected = "a list of cells. One record alone, or one cell, needs brackets of its own"
            rows[n] = row = _as_list(row, f"Row {n + 1} of X", expected)
        if len(row) != len(rows[0]):
            raise PuremlpError(f"Row {n + 1} has {len(row)} cells, but row 1 has {len(rows[0])}.")
    if not rows[0]:
        raise PuremlpError("The rows of X are empty: a network needs at least one feature.")
    limits.require_within(limits.COLUMNS, len(rows[0]), "columns")
    return rows


def as_labels(y: Any, rows: int | None = None) -> list[Any]:
    """One label or target for each of the `rows`. A column such as [[0], [1]] is unwrapped."""
    labels = [as_python(label) for label in _as_list(y, "y", "a list with one entry for each row")]
    if rows not in (None, len(labels)):
        raise PuremlpError(f"X has {rows} rows, but y has {len(labels)} entries.")
    if all(isinstance(label, list) and len(label) == 1 for label in labels):
        return [as_python(label) for (label,) in labels]
    return labels


def column_names(X: Any) -> list[str] | None:
    """The names of the columns of a DataFrame, or of the rows that `read_csv` gives."""
    names = list(getattr(X, "columns", ()))
    named = all(isinstance(name, str) for name in names) and len(set(names)) == len(names) > 0
    return names if named else None


def _as_list(value: Any, what: str, expected: str) -> list[Any]:
    if hasattr(value, "columns") and hasattr(value, "to_numpy"):  # a DataFrame
        value = value.to_numpy()
    value = as_python(value)
    if isinstance(value, str | Mapping | Set) or not isinstance(value, Iterable):
        raise PuremlpError(f"{what} is of type {type(value).__name__}, but must be {expected}.")
    return list(value)


def as_python(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value
