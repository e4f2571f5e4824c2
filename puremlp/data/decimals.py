"""Reading a column's numbers together, since 1,234 or 12% alone can mean two things."""

import re
from collections import Counter
from collections.abc import Iterable

from ..core.errors import PuremlpError
from .cells import Cell
from .column import Column
from .numerals import Numeral, is_currency

MARKS = {"point": ".", "comma": ","}
OTHER = {".": ",", ",": "."}


class Decimals:
    """Reads the numbers of one file. `decimal`, if the user named one, settles every doubt."""

    def __init__(self, columns: Iterable[Column], decimal: str | None) -> None:
        self.mark = MARKS.get(decimal or "", decimal)
        if self.mark not in (None, *OTHER):
            raise PuremlpError(f"decimal must be 'point' or 'comma', not {decimal!r}.")
        numeric = [column for column in columns if column.kind == "numbers"]
        self.plain = self.mark != "," and not any(
            c.written or _may_be_thousands(c) for c in numeric
        )
        self.marks = set() if self.plain else {m for c in numeric for m, _ in _certain(c)}

    def read(self, column: Column) -> dict[str, Cell]:
        """The number, or None, that each text in the column stands for."""
        if self.plain or not column.numerals:
            return column.meanings
        _note_unit(column)
        cells = dict(column.meanings)
        doubtful = {text: n for text, n in column.numerals.items() if n.doubtful}
        examples = {_mark_in(numeral): text for text, numeral in reversed(doubtful.items())}
        for written, example in examples.items():
            mark = self.mark or self._infer(column, written, rivals=len(examples) > 1)
            values = doubtful[example].readings
            if mark is None:
                raise column.error(
                    example,
                    f"can be {values['.']:g} or {values[',']:g}. Say which mark is the decimal "
                    "one, with --decimal point or --decimal comma.",
                )
            cells |= {t: n.readings[mark] for t, n in doubtful.items() if _mark_in(n) == written}
            if mark != written:
                column.sheet.notes.append(
                    f"In {column.name!r}, read {example} as {values[mark]:g}."
                )
        return cells

    def _infer(self, column: Column, written: str, rivals: bool) -> str | None:
        """The decimal mark of a doubtful number, as its column shows it, or else the file."""
        if certain := _certain(column):
            as_decimal = any(mark == written for mark, _ in certain)
            as_thousands = (OTHER[written], True) in certain
            if as_decimal == as_thousands:
                return None
            return written if as_decimal else OTHER[written]
        if rivals or len(self.marks) > 1:
            return None
        if self.marks:
            return next(iter(self.marks))
        return "." if written == "." and not _may_be_thousands(column) else None


def _certain(column: Column) -> set[tuple[str, bool]]:
    """For the numbers with one reading: their decimal mark, and whether they show thousands."""
    return {
        (mark, OTHER[mark] in numeral.digits)
        for numeral in column.numerals.values()
        if len(numeral.readings) == 1 and not numeral.digits.isdigit()
        for mark in numeral.readings
    }


def _may_be_thousands(column: Column) -> bool:
    """Whether the column is like 870, 1.295, 2.040: three digits follow every point."""
    return (
        not column.whole
        and all(re.fullmatch(r"-?\d{1,3}(\.\d{3})?", t) for t, c in column.meanings.items() if c)
        and any(len(text) == 3 and text.isdigit() for text in column.meanings)
    )


def _mark_in(doubtful: Numeral) -> str:
    return "," if "," in doubtful.digits else "."


def _note_unit(column: Column) -> None:
    """Say what became of the column's unit, and refuse a second one."""
    if not any(numeral.unit for numeral in column.written.values()):
        return
    units = {
        text: column.written[text].unit if text in column.written else ""
        for text, cell in column.meanings.items()
        if cell  # zero is zero in every unit
    }
    if all(is_currency(unit) for unit in units.values() if unit):  # a price may lack its sign
        units = {text: unit for text, unit in units.items() if unit}
    for usual, _ in Counter(units.values()).most_common(1):
        example = next(text for text in units if units[text] == usual)
        for text in units:
            if units[text].casefold() != usual.casefold():
                raise column.error(
                    text, f"is not in the unit of {example!r}. Correct it, or --drop the column."
                )
        done = "read percentages as fractions of 1" if usual == "%" else f"left off the {usual!r}"
        column.sheet.notes.append(f"In {column.name!r}, {done}.")
