"""From a file's bytes to its records: the lines, what separates their cells, and the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from typing import BinaryIO, NamedTuple

from .. import limits
from ..core.errors import PuremlpError
from .files import peek
from .idx_file import starts_as_idx
from .numerals import is_number

TABS, SPACES, NOTHING = "\t\t", " ", "\x1f"  # a run of tabs, a run of spaces, a single column
SEPARATORS = ["\t", TABS, ";", "|", ",", SPACES]  # where two fit equally well, the first wins

_NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet workbook or a zip archive. Save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "a spreadsheet workbook. Save the sheet as CSV",
    b"PAR1": "a Parquet file. Save the table as CSV",
}


class Record(NamedTuple):
    """The cells of one row, and the line on which it starts."""

    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")


def lines_of(file: BinaryIO, name: str, encoding: str) -> Generator[str]:
    """The file's lines as text, each with its line end."""
    start = peek(file, 4)
    if start in _NOT_TEXT:
        raise PuremlpError(f"{name} is {_NOT_TEXT[start]}.")
    if starts_as_idx(start):
        raise PuremlpError(f"{name} is an IDX file, not a table. read_idx opens those.")
    advice = "Save it as CSV UTF-8, or name its --encoding, such as cp1252 or utf-16."
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            for n in range(1, 2 * limits.ROWS + 2):  # leaves room for a blank line after each row
                if not (line := text.readline(limits.LINE_LENGTH + 1)):
                    return
                if "\0" in line:
                    raise UnicodeError
                if len(line) > limits.LINE_LENGTH:
                    raise PuremlpError(
                        f"{name}, line {n} is past the limit of {limits.LINE_LENGTH:,} characters."
                    )
                yield line.lstrip("\ufeff")
    except UnicodeError:
        raise PuremlpError(f"{name} is not {encoding.upper()} text. {advice}") from None
    except LookupError:
        raise PuremlpError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    raise PuremlpError(f"{name} has too many lines: the limit is {limits.ROWS:,} rows.")


def separator_of(lines: list[str]) -> str:
    """The separator that cuts these lines most evenly, and into the most numbers."""
    if stated := re.fullmatch(r'"?sep=([^\w"\r\n])"?\W*', lines[0], re.IGNORECASE):
        return stated[1]
    lines = [line for line in lines if not line.startswith("#")] or lines
    fits: dict[str, tuple[float, float]] = {}
    for separator in SEPARATORS:
        evenness, numbers = _fit(lines, separator)
        rival = max((fit[0] for fit in fits.values()), default=0)
        # Commas also stand inside numbers, so they must do better than the others, not as well.
        if evenness > rival or (evenness == rival > 0 and separator != ","):
            fits[separator] = evenness, numbers
    best = max(fits, key=lambda separator: sum(fits[separator]), default=NOTHING)
    if best == "\t" and not any(re.search(r"[^\t]\t[^\t]", line) for line in lines):
        return TABS if len(lines) > 1 and fits.get(TABS) == fits[best] else best
    return best


def records_of(lines: Iterable[str], separator: str, name: str) -> Iterator[Record]:
    """Each row that is not empty."""
    taken: list[str] = []  # the lines of the row being read: several, if a quoted cell has breaks

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    line = 1
    try:
        for cells in _cut(taking(), separator):
            if len(taken) > 1:  # a quote that was never meant to open would swallow rows unseen
                list(_cut(taken, separator, strict=True))
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line += len(taken)
            taken.clear()
    except csv.Error:
        raise PuremlpError(
            f"{name}, line {line}: a cell opens a quote that is not closed, or is far too long."
        ) from None


def usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells in a row; of equally common ones, the largest."""
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _cut(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    rows = csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=strict)
    return (list(filter(None, cells)) for cells in rows) if separator == TABS else rows


def _fit(lines: list[str], separator: str) -> tuple[float, float]:
    """The share of rows that have the usual width, and the share of cells that are numbers."""
    try:
        rows = [cells for cells in _cut(lines, separator) if any(map(str.strip, cells))]
    except csv.Error:
        return 0.0, 0.0
    width = usual_width(cells for cells in rows if len(cells) > 1)
    even = [cells for cells in rows if len(cells) == width]
    if 3 * len(even) <= len(rows) - 3 or not even:  # a few titles may stand above a short table
        return 0.0, 0.0
    texts = Counter(text for cells in even[-20:] for text in cells if text.strip())
    return len(even) / len(rows), sum(texts[t] for t in texts if is_number(t)) / texts.total()
