"""A file's table as a rectangle of text, with whatever stood above it set aside."""

from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from pathlib import Path

from .. import limits
from ..core.errors import PuremlpError
from .cells import category
from .files import FilePath, open_bytes
from .numerals import is_number
from .records import NOTHING, Record, lines_of, records_of, separator_of, usual_width

HEAD = 200  # the lines from which the table's layout is worked out


@dataclass
class Sheet:
    """Every cell in one list, row after row, so that a column is one slice of it."""

    name: str
    width: int
    cells: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # where in the file each row starts
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, n: int) -> list[str]:
        return self.cells[n * self.width : (n + 1) * self.width]

    def column(self, j: int) -> list[str]:
        return self.cells[j :: self.width]

    def leave_out(self, rows: Collection[int]) -> None:
        """Remove these rows, in place: the cells of a large file would not fit twice."""
        kept = [n for n in range(len(self)) if n not in rows]
        for place, n in enumerate(kept):
            if place != n:
                self.cells[place * self.width : (place + 1) * self.width] = self.row(n)
        del self.cells[len(kept) * self.width :]
        self.lines = [self.lines[n] for n in kept]


class _Shared(dict[str, str]):
    """One trimmed string for each distinct text: a million zeros then cost no more than one."""

    def __missing__(self, text: str) -> str:
        trimmed = text.strip()
        if len(self) < 100_000:
            self[text] = trimmed
        return trimmed


def read_sheet(path: FilePath, encoding: str = "utf-8", names: Collection[str] = ()) -> Sheet:
    """The table in a file, with its header, if it has one, as the first row.

    A first line that is, whole, one of the expected `names` heads a single column.
    """
    with open_bytes(path) as file, closing(lines_of(file, Path(path).name, encoding)) as lines:
        name = Path(path).name
        opening, text = _opening_lines(lines)
        if not text:
            raise PuremlpError(f"{name} is empty.")
        alone = category(text[0].strip().strip('"')) in map(category, names)
        separator = NOTHING if alone else separator_of(text)
        records = records_of(chain(opening, lines), separator, name)
        head = list(islice(records, HEAD))
        table = [r.cells for r in head if not r.is_comment] or [r.cells for r in head]
        width = usual_width(cells for cells in table if len(cells) > 1) or 1
        limits.require_within(limits.COLUMNS, width, f"columns in {name}")

        sheet = Sheet(name, width)
        start = _first_row(head, width)
        if start:
            skipped = f"line {head[0].line}" + (f" to {head[start - 1].line}" if start > 1 else "")
            sheet.notes.append(f"Skipped {skipped}, above the table.")
        if separator != "," and _lacks_index_name(head[start:], width):
            head[start].cells.insert(0, "")
        needed = max(_filled_width(cells[:width]) for _, cells in head[start:])
        _fill(sheet, chain(head[start:], records), needed, separator)
    return sheet


def _opening_lines(lines: Iterator[str]) -> tuple[list[str], list[str]]:
    """The file's first lines, and those of them that hold anything."""
    opening, text = [], []
    for line in lines:
        opening.append(line)
        if line.strip().strip(' \t,;|"'):
            text.append(line)
        if len(text) == HEAD:
            break
    return opening, text


def _first_row(head: list[Record], width: int) -> int:
    """How many rows are titles or comments: rows of words that fill under half of the table."""
    for n, (row, following) in enumerate(pairwise(head)):
        filled = [text for text in row.cells if text.strip()]
        fits = len(row.cells) >= width >= _filled_width(row.cells)
        if row.is_comment and not fits:
            continue
        above_header = not any(map(is_number, following.cells))
        if any(map(is_number, filled)) and not (above_header and not is_number(filled[0])):
            return n
        sparse = 2 * len(filled) < width or (len(filled) == 1 < width and row.cells[0] == filled[0])
        if not (sparse or (row.is_comment and above_header and row.cells[0] != "#")):
            return n
    return len(head) - 1


def _lacks_index_name(rows: list[Record], width: int) -> bool:
    """Whether the header is one name short because each row starts with its own, as in R."""
    header, *body = (cells for _, cells in rows)
    return (
        len(header) == width - 1
        and not any(map(is_number, header))
        and len({cells[0] for cells in body}) == len(body) > 2
        and any(_filled_width(cells) == width for cells in body)
    )


def _filled_width(cells: list[str]) -> int:
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def _fill(sheet: Sheet, records: Iterator[Record], needed: int, separator: str) -> None:
    """Add each row. Only empty cells at the end of a row may be spare or lacking."""
    width, shared = sheet.width, _Shared().__getitem__
    most = min(limits.ROWS + 1, limits.CELLS // width)
    for line, cells in records:
        if len(cells) != width:
            if separator == "\t" and _filled_width(cells) > width:  # a doubled tab
                cells = list(filter(None, cells))
            if len(cells) < needed or _filled_width(cells) > width:
                count = _filled_width(cells) if len(cells) > width else len(cells)
                raise PuremlpError(
                    f"{sheet.name}, line {line} has {count} cell{'s' * (count != 1)}, but most "
                    f"lines have {width}. Correct it, or delete it if it is a title or a note."
                )
            cells = (cells + [""] * width)[:width]
        sheet.cells += map(shared, cells)
        sheet.lines.append(line)
        if len(sheet.lines) > most:
            raise PuremlpError(
                f"{sheet.name} is past the limit of {limits.ROWS:,} rows or {limits.CELLS:,} cells."
            )
