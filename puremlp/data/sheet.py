"""From a file's text to its cells: the separator, the titles, the header and the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, compress, islice, pairwise
from pathlib import Path
from typing import BinaryIO, TypeVar

from .. import limits
from ..core.errors import PuremlpError
from ..remedies import option
from ..text import counted, some
from .cells import folded, is_number, read_cell, read_numeral
from .files import FilePath, open_bytes, peek
from .pixels import FEWEST_PIXELS
from .table import names_from, numbered

T = TypeVar("T")
Line = tuple[int, list[str]]  # where in the file a row starts, and its cells
HasHeader = Callable[[list[list[str]]], bool | None]  # from the first rows; None if in doubt

HEAD = 200  # the lines from which the table's layout is worked out
BLOCK = 100_000  # cells that are held as separate strings at a time
TABS, SPACES, NOTHING = "\t\t", " ", "\x1f"  # a run of tabs, a run of spaces, a single column
SEPARATORS = ["\t", TABS, ";", "|", ",", SPACES]  # where two fit equally well, the first wins
NOT_TABLES = {
    rb"PK\x03\x04": "a spreadsheet workbook or a zip archive. Save the sheet as CSV, or unpack it",
    rb"\xd0\xcf\x11\xe0": "a spreadsheet workbook. Save the sheet as CSV",
    rb"PAR1": "a Parquet file. Save the table as CSV",
    rb"\0\0[\x08-\x0e]": "an IDX file, not a table. read_idx opens those",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0": "a picture, not a table",
    rb"%PDF-": "a PDF document, not a table",
    rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s": "an ARFF file. Delete its lines down to @data",
    rb"(?!\xff\xfe|\xfe\xff).{0,500}[\x01-\x06]": "a binary file, not a table",
}


@dataclass(frozen=True)
class Sheet:
    """A file's table, as text. Each column is a few long strings, which take little memory."""

    name: str
    columns: list[str]
    has_header: bool
    separator: str
    blocks: list[list[str]]  # for each block of rows, each column's cells with NUL between them
    lines: list[int]  # where in the file each row starts
    notes: tuple[str, ...]
    kept: list[bool] | None = None  # which of the blocks' rows are still in the table

    def column(self, j: int) -> list[str]:
        cells = "\0".join([block[j] for block in self.blocks]).split("\0")
        return cells if self.kept is None else list(compress(cells, self.kept))

    def has_marks(self, j: int) -> bool:
        """Whether there is a point or a comma in the column."""
        return any("." in block[j] or "," in block[j] for block in self.blocks)

    def where(self, n: int, j: int) -> str:
        name = f" ({self.columns[j]!r})" if self.columns[j] != numbered(j) else ""
        return f"{self.name}, line {self.lines[n]}, {numbered(j)}{name}"

    def without(self, rows: Collection[int], why: str) -> "Sheet":
        """The same table, less these rows, and with a note that says so."""
        stays = [n not in rows for n in range(len(self.lines))]
        if not any(stays):
            raise PuremlpError(f"{self.name} has nothing but rows {why}.")
        flags = iter(stays)
        kept = stays if self.kept is None else [was and next(flags) for was in self.kept]
        note = _left_out([self.lines[n] for n in sorted(rows)], why)
        lines = list(compress(self.lines, stays))
        return replace(self, lines=lines, notes=(*self.notes, note), kept=kept)


def read_sheet(
    path: FilePath,
    encoding: str,
    has_header: HasHeader,
    is_one_cell: Callable[[str], bool] = lambda line: False,
    keep_empty: bool = False,
) -> Sheet:
    """The table in a file. With `keep_empty`, a row of empty cells counts unless it is at the end.

    `is_one_cell` tells from the first line that there is a single column.
    """
    with open_bytes(path) as file, closing(_lines(file, Path(path).name, encoding)) as lines:
        name = Path(path).name
        opening = _head(lines, lambda line: line.strip().strip(' \t,;|"'))
        if not (text := [line for line in opening if line.strip().strip(' \t,;|"')]):
            raise PuremlpError(f"{name} is empty.")
        separator = NOTHING if is_one_cell(text[0].strip().strip('"')) else _separator(text)
        rows = _rows(chain(opening, lines), separator, name)
        everything = _head(rows, lambda row: _filled(row[1]))
        if not (head := [row for row in everything if _filled(row[1])]):
            raise PuremlpError(f"{name} is empty.")
        table = [c for _, c in head if not c[0].startswith("#")] or [c for _, c in head]
        width = _usual_width(table) or 1
        limits.require_within(limits.COLUMNS, width, f"columns in {name}")

        titles = _count_titles([cells for _, cells in head], width)
        above, head = head[:titles], head[titles:]
        if separator != "," and _lacks_index_name([cells for _, cells in head], width):
            head[0][1].insert(0, "")
        needed = max(_filled(cells[:width]) for _, cells in head)
        first = [cells for _, cells in _even(head, width, needed, separator, name)]
        first = [[cell.strip() for cell in cells] for cells in first]
        headers = _count_headers(first, has_header(first), name, [line for line, _ in head])
        # Of two header rows, the one with more different names may be the second.
        top = max(first[:headers], key=lambda row: len(set(row) - {""}), default=[""] * width)
        header = [top[0].removeprefix("# "), *top[1:]]

        start = max((line for line, _ in above + head[:headers]), default=0)
        body = _filled_rows(chain((r for r in everything if r[0] > start), rows), width, keep_empty)
        again = first[0] if headers and width > 1 and not all(map(is_number, first[0])) else []
        most = limits.PIXELS if _may_be_pixels(first[headers:]) else limits.CELLS
        blocks, numbers, repeats = _stored(_even(body, width, needed, separator, name), again, most)
    if not numbers:
        raise PuremlpError(f"{name} has a header, but no rows under it.")
    while width > 1 and not header[width - 1] and not any(b[width - 1].strip("\0") for b in blocks):
        width -= 1  # a separator at the end of each line
    notes = []
    if above:
        last = f" to {above[-1][0]}" if titles > 1 else ""
        notes.append(f"Skipped line {above[0][0]}{last}, above the table.")
    if (
        repeats := [line for (line, _), row in zip(head, first[:headers]) if row is not top]
        + repeats
    ):
        notes.append(_left_out(repeats, "with a second header"))
    names = names_from(header[:width])
    return Sheet(name, names, headers > 0, separator, blocks, numbers, tuple(notes))


def looks_like_header(rows: list[list[str]], names: Collection[str] = ()) -> bool | None:
    """Whether the first row is unlike the rest, or None if that is in doubt.

    One of the expected `names` in that row settles it.
    """
    first, body = rows[0], [row for row in rows if row != rows[0]]
    if not body:
        return not any(map(is_number, first))
    kinds = [_compare(top, column) for top, column in zip(first, zip(*body))]
    if any(folded(top) in names and kind != "recurs" for top, kind in zip(first, kinds)):
        return True
    signs = Counter(kinds)
    odd, alike = signs["new word"] + signs["far number"], signs["number"] + signs["recurs"]
    if _numbers_are_names(first, body) or signs["word over numbers"] >= max(signs["number"], 1):
        return True
    if signs["word over numbers"] or not odd:
        return not alike
    if signs["new word"] and not signs["number"] and odd >= alike:
        return True
    return None if odd >= alike or (kinds[-1] == "new word" and alike <= 3) else False


def _compare(top: str, column: Iterable[str]) -> str:
    """How a cell stands to the cells below it."""
    below = Counter(text for text in column if read_cell(text) is not None)
    if read_cell(top) is None:
        return "nothing"
    if folded(top) in map(folded, below):
        return "number" if is_number(top) else "recurs"
    numerals = {text: n for text in below if (n := read_numeral(text))}
    if 2 * sum(below[text] for text in numerals) <= below.total():
        return "new word" if 2 * len(below) <= below.total() > 3 else "word"
    numeral = read_numeral(top)
    if not numeral or (numeral.lettered and not any(n.lettered for n in numerals.values())):
        return "number" if is_number(top) and not numeral else "word over numbers"
    values = [value for n in numerals.values() for value in n.readings.values()]
    reach = 2 * (max(values) - min(values))
    near = any(min(values) - reach <= v <= max(values) + reach for v in numeral.readings.values())
    telling = len(numerals) >= 5 or not any(n.digits.isdigit() for n in numerals.values())
    return "far number" if telling and numeral.digits.isdigit() and not near else "number"


def _numbers_are_names(first: list[str], body: list[list[str]]) -> bool:
    """Whether the row's numbers head the columns, as 0, 1, 2, 3 or 1990, 2000, 2010 do."""

    def steps(row: list[str]) -> list[float]:
        numbers = [cell for cell in map(read_cell, row) if isinstance(cell, float)]
        return [b - a for a, b in pairwise(numbers)]

    run = steps(first)
    if min(run, default=0) <= 0:
        return False
    if not first[0] and len({row[0] for row in body}) == len(body) > 2:  # the corner over an index
        return True
    if len(run) < 2 or len(set(run)) > 1 or run[0] % 1 or any(steps(row) == run for row in body):
        return False
    return len(run) >= 5 or any(step % 1 for row in body for step in steps(row))


def _count_headers(rows: list[list[str]], header: bool | None, name: str, lines: list[int]) -> int:
    """0, 1, or 2 where a row of units or of more names stands under the header."""
    if header is None:
        raise PuremlpError(
            f"{name}, line {lines[0]} could be a header or a row of data. Say which, with "
            f"{option('header', True)} or {option('header', False)}."
        )
    if not header or len(rows) < 5 or any(map(is_number, rows[1])) or rows[1] == rows[0]:
        return int(header)
    signs = Counter(_compare(top, column) for top, column in zip(rows[1], zip(*rows[2:])))
    odd = signs["word over numbers"] + signs["new word"]
    if signs["recurs"] or signs["number"] or not odd or len(rows[1]) == 1:
        return 1
    if signs["word over numbers"] >= (1 if signs["nothing"] else 2):
        return 2
    if odd == len(rows[1]):
        raise PuremlpError(
            f"{name}, line {lines[1]} looks like a second header row. Delete it or, if it is data, "
            "move it further down."
        )
    return 1


def _lines(file: BinaryIO, name: str, encoding: str) -> Generator[str, None, None]:
    """The file's lines as text, each with its line end."""
    start = peek(file, 50_000)
    for pattern, kind in NOT_TABLES.items():
        if re.match(pattern, start, re.DOTALL):
            raise PuremlpError(f"{name} is {kind}.")
    try:
        with io.TextIOWrapper(file, encoding, newline="") as text:
            for n in range(1, 2 * limits.ROWS + 4):  # leaves room for a blank line after each row
                if not (line := text.readline(limits.LINE_LENGTH + 1)):
                    return
                if "\0" in line:  # as every line of UTF-16 has
                    if n == 1:
                        raise UnicodeError
                    raise PuremlpError(f"{name}, line {n} holds a NUL byte, which is not text.")
                if len(line) > limits.LINE_LENGTH:
                    raise PuremlpError(
                        f"{name}, line {n} is past the limit of {limits.LINE_LENGTH:,} characters."
                    )
                yield line.lstrip("\ufeff")
    except UnicodeError:
        raise PuremlpError(
            f"{name} is not {encoding.upper()} text. Save it as CSV UTF-8, or name its encoding: "
            f"{option('encoding', 'cp1252')} or {option('encoding', 'utf-16')}, for example."
        ) from None
    except LookupError:
        raise PuremlpError(f"There is no encoding {encoding!r}. Try cp1252 or utf-16.") from None
    raise PuremlpError(f"{name} has too many lines: the limit is {limits.ROWS:,} rows.")


def _head(items: Iterator[T], counts: Callable[[T], object]) -> list[T]:
    """The items up to the last of the first HEAD that count."""
    taken, left = [], HEAD
    for item in items:
        taken.append(item)
        if not (left := left - bool(counts(item))):
            break
    return taken


def _separator(lines: list[str]) -> str:
    """The separator that cuts these lines most evenly, and into the most numbers."""
    if stated := re.fullmatch(r'"?sep=([^\w"\r\n])"?\W*', lines[0], re.IGNORECASE):
        return stated[1]
    lines = [line for line in lines if not line.startswith("#")] or lines
    fits: dict[str, tuple[float, float]] = {}
    for separator in SEPARATORS:
        evenness, numbers = _fit(lines, separator)
        rival = max((fit[0] for fit in fits.values()), default=0)
        # Commas and spaces also stand inside cells, so they must do better than the others, not
        # as well. Spaces may tie where every comma could be a decimal one.
        inside = separator == "," or (separator == SPACES and re.search(r"\D,|,\s", lines[-1]))
        if evenness > rival or (evenness == rival > 0 and not inside):
            fits[separator] = evenness, numbers
    best = max(fits, key=lambda separator: sum(fits[separator]), default=NOTHING)
    if best == "\t" and not any(re.search(r"[^\t]\t[^\t]", line) for line in lines):
        return TABS if len(lines) > 1 and fits.get(TABS) == fits[best] else best
    return best


def _fit(lines: list[str], separator: str) -> tuple[float, float]:
    """The share of rows that have the usual width, and the share of their text that is numbers."""
    try:
        rows = [cells for cells in _cut(lines, separator) if _filled(cells)]
    except csv.Error:
        return 0.0, 0.0
    width = _usual_width(rows)
    even = [cells for cells in rows if len(cells) == width]
    if 3 * len(even) <= len(rows) - 3 or not even:  # a few titles may stand above a short table
        return 0.0, 0.0
    texts = Counter(text.strip() for cells in even[-20:] for text in cells)
    lengths = {text: len(text) * count for text, count in texts.items()}
    numbers = sum(length for text, length in lengths.items() if is_number(text))
    return len(even) / len(rows), numbers / sum(lengths.values())


def _cut(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == SPACES:
        lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
    rows = csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=strict)
    return (list(filter(None, cells)) for cells in rows) if separator == TABS else rows


def _rows(lines: Iterable[str], separator: str, name: str) -> Iterator[Line]:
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
            yield line, cells
            line += len(taken)
            taken.clear()
    except csv.Error:
        raise PuremlpError(
            f"{name}, line {line}: a cell opens a quote that is not closed, or is far too long."
        ) from None


def _usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells above 1; of equally common ones, the largest."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _filled(cells: list[str]) -> int:
    """The number of cells, up to the last that holds anything."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def _count_titles(rows: list[list[str]], width: int) -> int:
    """How many rows are titles or comments: rows of words that fill under half of the table."""
    for n, (row, following) in enumerate(pairwise(rows)):
        filled, comment = [text for text in row if text.strip()], row[0].startswith("#")
        if comment and not len(row) >= width >= _filled(row):
            continue
        above_header = not any(map(is_number, following))
        if any(map(is_number, filled)) and not (above_header and not is_number(filled[0])):
            return n
        sparse = 2 * len(filled) < width or (len(filled) == 1 < width and row[0] == filled[0])
        if not (sparse or (comment and above_header and row[0] != "#")):
            return n
    return len(rows) - 1


def _lacks_index_name(rows: list[list[str]], width: int) -> bool:
    """Whether the header is one name short because each row starts with its own, as in R."""
    header, *body = rows
    return (
        len(header) == width - 1
        and not any(map(is_number, header))
        and len({cells[0] for cells in body}) == len(body) > 2
        and any(_filled(cells) == width for cells in body)
    )


def _filled_rows(rows: Iterable[Line], width: int, keep_empty: bool) -> Iterator[Line]:
    """The rows that hold anything and, if wanted, the empty ones among them."""
    empty: list[int] = []
    for line, cells in rows:
        if any(map(str.strip, cells)):
            yield from ((n, [""] * width) for n in empty)
            empty.clear()
            yield line, cells
        elif keep_empty and (len(cells) > 1 or width == 1):  # else it is a blank line, not a row
            empty.append(line)


def _even(
    rows: Iterable[Line], width: int, least: int, separator: str, name: str
) -> Iterator[Line]:
    """Each row with `width` cells. Only empty cells at the end of a row may be spare or lacking."""
    for line, cells in rows:
        if len(cells) != width:
            if separator == "\t" and _filled(cells) > width:  # a doubled tab
                cells = list(filter(None, cells))
            if len(cells) < least or _filled(cells) > width:
                count = counted(_filled(cells) if len(cells) > width else len(cells), "cell")
                raise PuremlpError(
                    f"{name}, line {line} has {count}, but most lines have {width}. "
                    "Correct it, or delete it if it is a title or a note."
                )
            cells = (cells + [""] * width)[:width]
        yield line, cells


def _may_be_pixels(rows: list[list[str]]) -> bool:
    """Whether the rows would be stored as bytes, so that more of them fit in memory."""
    return all(len(row) > FEWEST_PIXELS and max(map(len, row[1:-1])) <= 3 for row in rows)


def _stored(
    rows: Iterator[Line], header: list[str], most_cells: int
) -> tuple[list[list[str]], list[int], list[int]]:
    """The blocks of a sheet, the lines of their rows, and the lines that repeat the header."""
    blocks: list[list[str]] = []
    lines, repeats = [], []
    for first in rows:
        block = []
        for line, cells in chain([first], islice(rows, BLOCK // len(first[1]))):
            if header and cells[0].strip() == header[0] and [*map(str.strip, cells)] == header:
                repeats.append(line)
            else:
                lines.append(line)
                block.append(cells)
        if len(lines) > limits.ROWS or len(lines) * len(first[1]) > most_cells:
            raise PuremlpError(
                f"The table is past the limit of {limits.ROWS:,} rows or {most_cells:,} cells. "
                "Use a part of it."
            )
        if block:
            blocks.append(["\0".join(map(str.strip, column)) for column in zip(*block)])
    return blocks, lines, repeats


def _left_out(lines: list[int], why: str) -> str:
    where = "line" + "s" * (len(lines) > 1) + " " + some([*map(str, lines)])
    return f"Left out {counted(len(lines), 'row')} {why}: {where}."
