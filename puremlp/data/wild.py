"""Wild values, such as an age of 99999: one would squeeze all the others into a single point."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from operator import sub

from ..remedies import option
from ..text import counted
from .cells import FEW, as_text, is_nines
from .columns import Learned
from .table import Rows, Table

WILD, APART = 10, 1.5  # so many times the other values' range, beyond them


def screened(column: Learned, table: Table, j: int, classes: bool = False) -> Learned:
    """The column with its wild values named and, unless they are classes, missing from now on."""
    (field, cells, notes), (wild, suspect) = column, wild_values(column.cells)
    if classes:
        wild, suspect = [], wild + suspect
    for value in (*wild[:3], *suspect[:1]):
        count, text = cells.count(value), as_text(value)
        more = f" (and in {counted(count - 1, 'more row')})" if count > 1 else ""
        note = f"{table.where(cells.index(value), j)}: {text}{more} is far from the other values"
        note += ", so it counts as missing." if value in wild else "."
        if not isinstance(table, Rows):  # `fit` has no such options
            note += f" If it marks a missing reading, say so with {option('missing', text)}."
            note += f" If it is real, name the column with {option('keep')}." * (value in wild)
        notes = [*notes, note]
    field, gone = field._replace(missing=(*field.missing, *map(as_text, wild))), set(wild)
    cells = [None if cell in gone else cell for cell in cells] if gone else cells
    return Learned(field._replace(screened=not classes), cells, notes)


def wild_values(cells: Sequence[float | None]) -> tuple[list[float], list[float]]:
    """The values too far from the rest to be readings, and those that only may mark a gap."""
    counts = Counter(cells)
    del counts[None]
    values, rows = sorted(value for value in counts if value is not None), counts.total()
    if rows < FEW or len(values) < 3:
        return [], []
    body, far = _parted(values, WILD)
    inside, few, repeated = [*map(counts.__getitem__, body)], max(3, rows / 20), max(3, rows / 200)

    def like_a_mark(value: float, lowest_other: float) -> bool:
        return is_nines(value) or value < 0 <= lowest_other

    wild = {value for value in far if is_nines(value) and counts[value] <= rows / 20}
    suspect = {value for value in far if like_a_mark(value, body[0])}
    if len(body) > FEW and 2 * max(inside) < sum(inside):  # they are measurements
        if len(far) <= few and 2 * sum(inside) > rows:
            wild.update(far)
        _, far = _parted(values, APART)
        wild.update(value for value in far if is_nines(value) and counts[value] >= repeated)
    if sum(map(counts.__getitem__, far)) <= few:
        suspect.update(far)
    for end, beside, other_end in [(*body[:2], body[-1]), (*body[:-3:-1], body[0])]:
        gap = (0.05 if like_a_mark(end, beside) else 0.5) * abs(other_end - beside)
        if end and len(body) > FEW and counts[end] >= repeated and abs(end - beside) > gap:
            suspect.add(end)
    return sorted(wild), sorted(suspect - wild, key=lambda value: (-counts[value], -abs(value)))


def _parted(values: list[float], reach: float) -> tuple[list[float], list[float]]:
    """The main body of some sorted values, and any but 0 that lie `reach` ranges beyond it.

    The body starts as their densest half, and takes in whatever comes within reach.
    """
    spans = [*map(sub, values[len(values) // 2 :], values)]
    start = spans.index(min(spans))
    stop, size = start + len(values) // 2 + 1, 0
    while stop - start > size:
        size, low, high = stop - start, values[start], values[stop - 1]
        start = bisect_left(values, low - reach * (high - low))
        stop = bisect_right(values, high + reach * (high - low))
    return values[start:stop], [*filter(None, values[:start] + values[stop:])]
