"""Whether a table's first row names its columns, and what the columns are called."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise

from ..core.errors import PuremlpError
from .cells import category, read_cell
from .numerals import is_number
from .sheet import HEAD, Sheet


def looks_like_header(sheet: Sheet, names: Collection[str] = ()) -> bool:
    """Whether the first row is unlike the rest: words over numbers, or words that never recur.

    Where the evidence is mixed, one of the expected `names` in that row settles it.
    """
    first = sheet.row(0)
    body = [row for n in range(1, min(len(sheet), HEAD)) if (row := sheet.row(n)) != first]
    if not body:
        return not any(map(is_number, first))
    unlike = alike = recurring = 0
    for top, column in zip(first, zip(*body)):
        below = Counter(text for text in column if read_cell(text) is not None)
        if read_cell(top) is None:
            continue
        numeric = 2 * sum(below[text] for text in below if is_number(text)) > below.total()
        recurs = category(top) in map(category, below)
        if category(top) in names and not recurs:
            return True
        if is_number(top):
            alike += 1
        elif recurs:
            recurring += 1
        else:
            unlike += numeric
    if unlike:
        return unlike >= alike or _numbers_are_names(first, body)
    return _numbers_are_names(first, body) if alike else not recurring


def take_header(sheet: Sheet, present: bool) -> list[str]:
    """The header as written, which is removed from the sheet; all empty if there is none."""
    if not present:
        return [""] * sheet.width
    header = sheet.row(0)
    if len(sheet) == 1:
        raise PuremlpError(f"{sheet.name} has a header, but no rows under it.")
    sheet.leave_out({0})
    return [header[0].removeprefix("# "), *header[1:]]


def names_from(header: list[str]) -> list[str]:
    """A different name for each column. One with no name, or a used one, goes by its number."""
    names: dict[str, None] = {}
    for j, text in enumerate(header):
        name = " ".join(text.split()) or numbered(j)
        while name in names:
            name += f" ({numbered(j)})"
        names[name] = None
    return list(names)


def numbered(j: int) -> str:
    """The name of a column that has none."""
    return f"column {j + 1}"


def find(column: str | int, names: list[str], file: str) -> int:
    """The place of a column, given as a name in any case or as a number from 1."""
    if isinstance(column, str):
        if column in names:
            return names.index(column)
        alike = [j for j, name in enumerate(names) if category(name) == category(column)]
        if len(alike) == 1:
            return alike[0]
    if str(column) in map(str, range(1, len(names) + 1)):
        return int(column) - 1
    raise PuremlpError(f"{file} has no column {column!r}. {listing(names)}")


def listing(names: list[str]) -> str:
    """A sentence that tells the user what the columns are called."""
    if names == [numbered(j) for j in range(len(names))]:
        return (
            f"It has no header, so its columns go by number, from 1 to {len(names)}. "
            "If its first row does name them, say so with --header."
        )
    entries = [
        f"{j} {name[:60]!r}" if name != numbered(j - 1) else f"{j} (no name)"
        for j, name in enumerate(names, 1)
    ]
    shown = entries if len(entries) <= 40 else [*entries[:30], "…", *entries[-5:]]
    return f"Its columns are: {', '.join(shown)}."


def _numbers_are_names(first: list[str], body: list[list[str]]) -> bool:
    """Whether the row's numbers head the columns, as 0, 1, 2, 3 or 1990, 2000, 2010 do."""

    def steps(row: list[str]) -> list[float]:
        numbers = [cell for cell in map(read_cell, row) if isinstance(cell, float)]
        return [b - a for a, b in pairwise(numbers)]

    run = steps(first)
    if min(run, default=1) <= 0:
        return False
    if not first[0] and len({row[0] for row in body}) == len(body) > 2:  # the corner over an index
        return True
    if len(run) < 2 or len(set(run)) > 1 or run[0] % 1 or any(steps(row) == run for row in body):
        return False
    return len(run) >= 5 or any(step % 1 for row in body for step in steps(row))
