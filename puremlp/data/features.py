"""From a sheet's columns to the rows and labels that a model takes."""

from collections.abc import Collection, Sequence
from typing import Any

from ..core.errors import PuremlpError
from ..text import counted, some
from .cells import Cell
from .column import Column
from .decimals import Decimals
from .sheet import Sheet

_BYTES: dict[Cell, int] = {float(n): n for n in range(256)}


def rows_from(
    columns: list[Column], categorical: Collection[str], decimals: Decimals, advice: str
) -> list[Sequence[Any]]:
    """A row of cells for each of the sheet's rows. Rows of pixels are `bytes`, to save memory.

    `advice` follows the message about a word among numbers.
    """
    sheet = columns[0].sheet
    meanings = [_read(column, column.name in categorical, decimals, advice) for column in columns]
    if gaps := {column.name: column.missing for column in columns if column.missing}:
        where = some([f"{count:,} in {name!r}" for name, count in gaps.items()])
        count = counted(sum(gaps.values()), "missing cell")
        sheet.notes.append(f"{count} filled in from the training rows: {where}.")
    if len(columns) >= 32 and all(_BYTES.keys() >= set(cells.values()) for cells in meanings):
        pixels = b"".join(
            bytes(
                map(
                    {text: _BYTES[cells[text]] for text in cells}.__getitem__, sheet.column(c.place)
                )
            )
            for c, cells in zip(columns, meanings)
        )
        return [pixels[n :: len(sheet)] for n in range(len(sheet))]
    return [
        [cells[row[column.place]] for column, cells in zip(columns, meanings)]
        for row in map(sheet.row, range(len(sheet)))
    ]


def labels_from(column: Column, task: str, as_text: bool, decimals: Decimals) -> list[Any]:
    """The label of each row: words, whole numbers as ints for classes, or else floats."""
    as_text = as_text and task == "classification"
    advice = "Correct it, or delete its line. If it is a class, name the column in --one-hot."
    cells: dict[str, Any] = _read(column, as_text, decimals, advice)
    if as_text:
        cells = {text: str(cell) for text, cell in cells.items()}
    elif task == "classification":
        cells = {text: int(cell) if cell.is_integer() else cell for text, cell in cells.items()}
    return [cells[text] for text in column.sheet.column(column.place)]


def leave_out_unlabelled(sheet: Sheet, label: Column) -> None:
    """Remove the rows whose label is missing, and say so."""
    rows = [n for n, text in enumerate(sheet.column(label.place)) if label.meanings[text] is None]
    if len(rows) == len(sheet):
        raise PuremlpError(f"In {sheet.name}, the label {label.name!r} is empty in every row.")
    lines = "line" + "s" * (len(rows) > 1) + " " + some([str(sheet.lines[n]) for n in rows])
    sheet.notes.append(f"Left out {counted(len(rows), 'row')} with no label: {lines}.")
    sheet.leave_out(set(rows))


def _read(column: Column, as_text: bool, decimals: Decimals, advice: str) -> dict[str, Cell]:
    if as_text:
        return column.categories()
    column.require_numbers(advice)
    return decimals.read(column)
