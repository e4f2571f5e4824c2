"""From a file's text to its cells: the separator, the titles, the header and the rows."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import compress, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

from .. import limits
from ..core.errors import PuremlpError
from ..remedies import option
from ..text import counted, some
from .cells import folded, is_number, read_cell, read_numeral
from .files import FilePath, read_lines
from .pixels import FEWEST_PIXELS
from .table import names_from, numbered

Line = tuple[int, list[str]]  # where in the file a row starts, and its cells

HEAD = 200  # the lines from which the table's layout is worked out
BLOCK = 100_000  # cells that are held as separate strings at a time
TABS, SPACES, NOTHING = "\t\t", " ", "\x1f"  # a run of tabs, a run of spaces, a single column
SEPARATORS = ["\t", TABS, ";", "|", ",", SPACES]  # where two fit equally well, the first wins


class Sheet(NamedTuple):
    """A file's table, as text."""

    name: str
    columns: list[str]  # their names; columns at the end that are empty have none
    has_header: bool
    separator: str
    texts: list[str]  # each column's cells with NUL between them, which takes little memory
    lines: list[int]  # where in the file each row starts
    notes: list[str]

    def column(self, j: int) -> list[str]:
        return self.texts[j].split("\0")

    def where(self, n: int, j: int) -> str:
        name = f" ({self.columns[j]!r})" if self.columns[j] != numbered(j) else ""
        return f"{self.name}, line {self.lines[n]}, {numbered(j)}{name}"

    def without(self, rows: Collection[int], why: str) -> "Sheet":
        """The same table, less these rows, and with a note that says so."""
        stays = [n not in rows for n in range(len(self.lines))]
        if not any(stays):
            raise PuremlpError(f"{self.name} has nothing but rows {why}.")
        return self._replace(
            texts=["\0".join(compress(text.split("\0"), stays)) for text in self.texts],
            lines=list(compress(self.lines, stays)),
            notes=[*self.notes, _left_out([self.lines[n] for n in rows], why)],
        )


def read_sheet(
    path: FilePath,
    encoding: str,
    has_header: Callable[[list[list[str]]], bool | None],
    is_one_cell: Callable[[str], bool] = lambda line: False,
    every_row: bool = False,
) -> Sheet:
    """The table in a file. With `every_row`, even an empty row counts, unless it is at the end.

    `has_header` judges the first rows, and `is_one_cell` the first line: is there a single column?
    """
    lines, name = read_lines(path, encoding), Path(path).name
    opening = [*islice((line for line in lines if line.strip().strip(' \t,;|"')), HEAD)]
    one_column = not opening or is_one_cell(opening[0].strip().strip('"'))
    separator = NOTHING if one_column else _separator(opening)
    head = dict(islice((row for row in _rows(lines, separator, name) if _filled(row[1])), HEAD))
    if not opening or not head:
        raise PuremlpError(f"{name} is empty.")
    width = _usual_width([c for c in head.values() if not c[0].startswith("#")] or head.values())
    limits.require_within(limits.COLUMNS, width, f"columns in {name}")

    titles = {line: head.pop(line) for line in [*head][: _count_titles([*head.values()], width)]}
    if separator != "," and _lacks_index_name([*head.values()], width):
        head[min(head)].insert(0, "")
    least = max(_filled(cells[:width]) for cells in head.values())
    evened = _even(head.items(), width, least, separator, name)
    first = [[*map(str.strip, cells)] for _, cells in evened]
    headers = dict(zip(head, first[: _count_headers(first, has_header(first), name, [*head])]))
    if every_row and not headers:  # with no header below it, `red,,` is a row with gaps
        titles = {line: cells for line, cells in titles.items() if len(cells) != width}
    # Of two header rows, the one with more different names may be the second.
    header = max(headers.values(), key=lambda row: len(set(row) - {""}), default=[""] * width)

    start = max([*titles, *headers], default=0)
    body = _body(_rows(lines, separator, name), start, width if every_row else 0)
    pixels = width > FEWEST_PIXELS and all(len(cell) <= 3 for cell in first[-1][1:-1])
    most = limits.PIXELS if pixels else limits.CELLS
    texts, kept, repeats = _stored(_even(body, width, least, separator, name), header, most, name)
    while width > 1 and not header[width - 1] and not texts[width - 1].strip("\0"):
        width -= 1  # a separator at the end of each line

    notes = []
    if titles:
        span = f"{min(titles)} to {max(titles)}" if len(titles) > 1 else min(titles)
        notes.append(f"Skipped line {span}, above the table.")
    if repeats := [line for line, row in headers.items() if row is not header] + repeats:
        notes.append(_left_out(repeats, "with a second header"))
    names = names_from([header[0].removeprefix("# "), *header[1:width]])
    return Sheet(name, names, bool(headers), separator, texts, kept, notes)


def looks_like_header(rows: list[list[str]], names: Collection[str] = ()) -> bool | None:
    """Whether the first row is unlike the rest, or None if that is in doubt.

    One of the expected `names` in that row settles it.
    """
    first, wordy = rows[0], not any(map(is_number, rows[0]))
    body = [row for row in rows if row != first and not (wordy and _same_words(row, first))]
    if not body:
        return wordy
    kinds = [_compare(top, column) for top, column in zip(first, zip(*body))]
    signs, named = Counter(kinds), zip(map(folded, first), kinds)
    if signs["word over numbers"] >= max(signs["number"], 1) or _numbers_are_names(first, body):
        return True
    if any(name in names and kind != "recurs" for name, kind in named):
        return True
    alike, odd = signs["number"] + signs["recurs"], signs["new word"] + signs["far number"]
    if signs["number"] or signs["far number"]:
        if signs["new word"] and not alike:
            return True
    elif not signs["recurs"] or signs["new word"] > signs["recurs"]:
        return True if len(body) == len(rows) - 1 else None  # it might be a row that has copies
    else:
        odd += signs["word"]
    return None if odd >= alike or "new word" in (kinds[0], kinds[-1]) else False


def _compare(top: str, column: Iterable[str]) -> str:
    """How a cell stands to the cells below it."""
    if read_cell(top) is None:
        return "nothing"
    below = Counter(column)
    if top in below or folded(top) in map(folded, below):
        return "number" if is_number(top) else "recurs"
    below = Counter({text: n for text, n in below.items() if read_cell(text) is not None})
    numerals = {text: numeral for text in below if (numeral := read_numeral(text))}
    if 2 * sum(below[text] for text in numerals) <= below.total():
        seldom_new = 20 * [*below.values()].count(1) <= below.total() > 3
        return "new word" if seldom_new else "word"
    numeral = read_numeral(top)
    if not numeral or (numeral.lettered and not any(n.lettered for n in numerals.values())):
        return "number" if is_number(top) and not numeral else "word over numbers"
    values = [value for n in numerals.values() for value in n.readings.values()]
    reach = 2 * (max(values) - min(values))
    near = any(min(values) - reach <= v <= max(values) + reach for v in numeral.readings.values())
    telling = len(numerals) >= 5 or (top.isdigit() and not any(map(str.isdigit, numerals)))
    return "far number" if telling and not near else "number"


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
        again = any(_same_words(row, rows[0]) for row in rows[1:])
        raise PuremlpError(
            f"{name}, line {lines[0]} could be a header{' that comes again' * again} or a row of "
            f"data. Say which, with {option('header', True)} or {option('header', False)}."
        )
    if not header or len(rows) < 5 or len(rows[1]) == 1 or any(map(is_number, rows[1])):
        return int(header)
    signs = Counter(_compare(top, column) for top, column in zip(rows[1], zip(*rows[2:])))
    if signs["recurs"] or signs["number"] or rows[1] == rows[0]:
        return 1
    if signs["word over numbers"] >= (1 if signs["nothing"] else 2):
        return 2
    if signs["word over numbers"] + signs["new word"] == len(rows[1]):
        raise PuremlpError(
            f"{name}, line {lines[1]} looks like a second header row. Delete it or, if it is data, "
            "move it further down."
        )
    return 1


def _same_words(row: list[str], other: list[str]) -> bool:
    """Whether two rows hold the same cells, in any order and any case."""
    return sorted(map(str.lower, map(str.strip, row))) == sorted(map(str.lower, other))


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
        rows = [cells for _, cells in _rows(lines, separator, "", strict=False) if _filled(cells)]
    except PuremlpError:
        return 0.0, 0.0
    width = _usual_width(rows)
    even = [cells for cells in rows if len(cells) == width > 1]
    if 3 * len(even) <= len(rows) - 3 or not even:  # a few titles may stand above a short table
        return 0.0, 0.0
    texts = Counter(text.strip() for cells in even[-20:] for text in cells)
    lengths = {text: len(text) * count for text, count in texts.items()}
    numbers = sum(length for text, length in lengths.items() if is_number(text))
    return len(even) / len(rows), numbers / sum(lengths.values())


def _rows(lines: list[str], separator: str, name: str, strict: bool = True) -> Iterator[Line]:
    """The lines cut into cells. With `strict`, a quote that spans lines must be well formed."""

    def reader(lines: Iterable[str], strict: bool) -> Any:
        if separator == SPACES:
            lines = (line.replace("\t", " ").replace("\xa0", " ").strip() + "\n" for line in lines)
        return csv.reader(lines, delimiter=separator[0], skipinitialspace=True, strict=strict)

    rows, done = reader(lines, strict=False), 0
    try:
        for cells in rows:
            if strict and rows.line_num > done + 1:  # or a stray quote would swallow rows unseen
                list(reader(lines[done : rows.line_num], strict=True))
            yield done + 1, list(filter(None, cells)) if separator == TABS else cells
            done = rows.line_num
    except csv.Error:
        raise PuremlpError(
            f"{name}, line {done + 1}: a cell opens a quote that is not closed, or is far too long."
        ) from None


def _usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells above 1, if any; of equally common ones, the largest."""
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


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


def _body(rows: Iterable[Line], start: int, width: int) -> Iterator[Line]:
    """The rows after line `start` that hold anything and, given a `width`, empty ones between."""
    empty: list[int] = []
    for line, cells in (row for row in rows if row[0] > start):
        if any(map(str.strip, cells)):
            if empty:
                yield from ((n, [""] * width) for n in empty)
                empty.clear()
            yield line, cells
        elif width and (len(cells) > 1 or width == 1):  # else it is a blank line, not a row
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


def _stored(
    rows: Iterator[Line], header: list[str], most_cells: int, name: str
) -> tuple[list[str], list[int], list[int]]:
    """A sheet's `texts` and `lines`, and the lines that only repeat the header."""
    names, blocks, lines, repeats = [*map(folded, header)], [], list[int](), []
    telling = len(header) > 1 and any(text and not is_number(text) for text in header)
    starts = {text.lower() for text in header if telling}  # a quick test, for every row
    while block := dict(islice(rows, BLOCK // len(header))):
        for line, cells in [*block.items()]:
            if cells[0].strip().lower() in starts and _same_words(cells, header):
                if [*map(folded, cells)] != names:
                    raise PuremlpError(f"{name}, line {line} is a second header, in another order.")
                repeats.append(line)
                del block[line]
        lines += block
        if len(lines) > limits.ROWS or len(lines) * len(header) > most_cells:
            raise PuremlpError(
                f"{name} is past the limit of {limits.ROWS:,} rows or {most_cells:,} cells. "
                "Use a part of it."
            )
        if block:
            blocks.append(["\0".join(map(str.strip, column)) for column in zip(*block.values())])
    if not lines:
        raise PuremlpError(f"{name} has a header, but no rows under it.")
    return [*map("\0".join, zip(*blocks))], lines, repeats


def _left_out(lines: list[int], why: str) -> str:
    where = "line" + "s" * (len(lines) > 1) + " " + some([*map(str, sorted(lines))])
    return f"Left out {counted(len(lines), 'row')} {why}: {where}."
