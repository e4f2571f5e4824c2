"""What each part of a table is for: the label, the features, and what would only mislead."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ..core.errors import PuremlpError
from ..remedies import option
from .cells import FEW, folded
from .columns import Column
from .pixels import SAMPLE, brightest_pixel
from .table import listing, numbered

LABEL_NAMES = {"label", "labels", "target"}
LABEL_NAMES_AT_AN_END = {"class", "outcome", "y"}  # in mid-table, these are as often features
MOST_CLASSES = 20  # whole numbers with more different values than this are a quantity
MOST_CATEGORIES = 250

_ID_NAME = r"(.* )?(id|uuid|guid)|id[ \d].*"
_WORD_IN_ID = r"(.* )?(hum|ac|lip|(pre|un)?pa|a|(in)?val|flu|liqu|sol|(hyb|g)r|b|m|rap|.*o|cov|k)id"
_NUMBERED = (  # things that are given a number
    "case|obs|observation|record|subject|participant|respondent|patient|student|cust(omer)?|user|"
    "emp(loyee)?|member|person|sample|roll|ref|seq|acc(oun)?t|invoice"
)
_MAYBE_ID_NAME = (
    rf"(.* )?(no|nr|num|number|code|key)|({_NUMBERED})(no?|num|number)?|\w*id|index|idx|row ?\w*|"
    r"serial ?\w*|s[lr]?no?|orderno|sku|pk|nomor|ni[kmps]n?|npm|"
)
_TOTAL, _AVERAGE = r"(grand )?totals?|sum|jumlah|summe|gesamt", r"average|mean|avg|rata-rata"


class LabelNeeded(PuremlpError):
    """No column is clearly the label. `columns` lists the names to choose from."""

    def __init__(self, file: str, columns: list[str]) -> None:
        super().__init__(
            f"Which column of {file} should the network predict? Name it with {option('label')}.\n"
            + listing(columns)
        )
        self.columns = columns


def dropped(
    columns: list[Column], has_header: bool, unwanted: list[int], wanted: set[int]
) -> dict[str, str]:
    """Why each column that is left out is, by its name."""
    for j in wanted.intersection(unwanted):
        raise PuremlpError(f"The column {columns[j].name!r} cannot be both dropped and used.")
    may_count = len(columns) - len(unwanted) > 2  # of two columns, 1, 2, 3, … is the x of a curve
    reasons = {
        column.name: "you asked" if j in unwanted else _why_useless(column, has_header, may_count)
        for j, column in enumerate(columns)
        if j not in wanted
    }
    return {name: why for name, why in reasons.items() if why}


def _why_useless(column: Column, has_header: bool, may_count: bool) -> str | None:
    """With `may_count`, a column with no name that holds 1, 2, 3, … is taken for row numbers."""
    if column.kind == "empty":
        return "it is empty"
    if column.kind == "dates":
        return "it holds dates or times"
    if column.kind == "codes":
        return f"it mixes numbers with codes such as {next(iter(column.words))[:30]!r}"
    varied, unique = column.distinct > column.filled / 2, column.distinct == column.filled
    if column.kind == "text":
        if column.filled < min(5, column.gaps):
            return "it is nearly empty"
        free = (varied and column.distinct > FEW) or (unique and column.filled > 4)
        bits = column.padded and set("".join(column.words)) <= {"0", "1"}
        if not bits and (free or column.distinct > MOST_CATEGORIES):
            return f"it is names, codes or free text, with {column.distinct:,} different values"
    if not column.whole:
        return None
    unnamed, first = column.name == numbered(column.place), column.place == 0
    index = unnamed and has_header and column.numbers and (first or unique)
    if index or column.name.startswith("Unnamed: 0"):
        return "it is an unnamed index"
    name, rarely_repeats = _words_of(column.name), column.distinct > 0.9 * column.filled
    maybe_id = re.fullmatch(_MAYBE_ID_NAME, name) and not re.fullmatch(_WORD_IN_ID, name)
    surely_id = is_id_name(column.name) or (maybe_id and name.endswith("id"))
    if (surely_id and (varied or len(column.numbers) > FEW)) or (maybe_id and rarely_repeats):
        return "it is an id"
    if column.kind == "numbers" and column.filled >= FEW and rarely_repeats:
        low, high = min(column.numbers), max(column.numbers)
        numbering = unnamed or (first and low > 100 and low % 100 == 1)  # as in 101, 102, …
        if numbering and may_count and counts_rows(column) and high - low < 1.1 * column.filled:
            return "it numbers the rows"
        close = low >= 100_000 and high - low < min(FEW * column.filled, low / 100)
        if close or (unnamed and first and may_count and low >= 10_000):
            return "it looks like an id: long whole numbers that hardly repeat"
    return None


def is_id_name(name: str) -> bool:
    """Whether a column's name says that it is an id, as PassengerId does."""
    return bool(re.fullmatch(_ID_NAME, _words_of(name)))


def counts_rows(column: Column) -> bool:
    """Whether its numbers go up in equal steps, or count from 0 or 1 with hardly a gap."""
    numbers = column.numbers
    if not column.whole or len(numbers) < max(FEW, column.filled):
        return False
    counts = min(numbers) in (0, 1) and max(numbers) < 1.1 * column.filled
    in_order = column.place == 0 or list(numbers) == sorted(numbers)
    return (counts and in_order) or len({b - a for a, b in pairwise(numbers)}) == 1


def choose_label(columns: list[Column], has_header: bool) -> tuple[Column, str] | None:
    """The one of these columns that is clearly the label, with the reason."""
    if len(columns) < 2:
        return None
    first, last = columns[0], columns[-1]
    for names, among in ((LABEL_NAMES, columns), (LABEL_NAMES_AT_AN_END, [first, last])):
        named = [column for column in among if folded(column.name) in names]
        if named and not (folded(named[0].name) == "y" and named == [first]):
            return (named[0], "chosen by its name") if len(named) == 1 else None
    if are_pixels(columns[1:]) or are_pixels(columns[:-1]):
        # A corner pixel is nearly always blank, and a label is not.
        ends = [c for c in (first, last) if c.has_classes(100) and c.commonest <= 0.8 * c.filled]
        if len(ends) == 1:
            return ends[0], "the other columns are pixels"
    if [column for column in columns if column.kind == "text"] == [last]:
        return last, "the last column, and the only one of words"
    discrete = [column for column in columns if column.kind == "text" or column.has_classes()]
    runs = 1 + sum(a != b for a, b in pairwise(first.sample))
    if discrete == [last] or (discrete == [first] and not has_header and runs <= first.distinct):
        return discrete[0], "the only column with few values"
    return None


def task_of(labels: list[Column], categorical: list[int], of_images: bool) -> str:
    """A classification if the labels are words, or whole numbers that are few."""

    def are_classes(label: Column) -> bool:
        many_allowed = folded(label.name) in ("label", "class") or of_images
        few = label.distinct <= (FEW if many_allowed and label.whole else 2)
        return few or label.has_classes(100 if many_allowed else MOST_CLASSES)

    words = [c.name for c in labels if c.place in categorical or not c.is_numeric]
    amounts = [c.name for c in labels if c.name not in words and not are_classes(c)]
    if words and amounts:
        raise PuremlpError(
            f"The label {words[0]!r} holds classes and {amounts[0]!r} holds amounts. "
            "Train a model for each."
        )
    return "regression" if amounts else "classification"


def are_pixels(columns: list[Column]) -> bool:
    numbers = all(not column.words for column in columns)
    return numbers and bool(brightest_pixel([*zip(*(column.sample for column in columns))]))


def count_totals(columns: list[Column]) -> int:
    """How many of the last two rows are proved to sum up, or average, those above them."""
    for count in (2, 1) if len(columns[0].tail) > 1 else ():
        if all(_sums_up(columns, count, row) for row in range(-count, 0)):
            return count
    return 0


def _sums_up(columns: list[Column], count: int, row: int) -> bool:
    """Whether this one of the last `count` rows does. A word among words is no proof."""
    cells = {column: column.tail[row] for column in columns if column.tail[row] is not None}
    words = {c: folded(str(cells[c])).rstrip(":") for c in cells if c.words.get(str(cells[c])) == 1}
    total, average = ([c for c in words if re.fullmatch(p, words[c])] for p in (_TOTAL, _AVERAGE))
    sums, means = [], []
    for column, cell in cells.items():
        below = [number for number in column.tail[-count:] if isinstance(number, float)]
        rest, rows = column.total - sum(below), column.filled - len(below)
        if isinstance(cell, float) and cell and rows > 1:
            adds_up = math.isclose(rest, cell, rel_tol=0 if column.whole else 1e-4)
            sums.append(adds_up and bool(total or (rows > 4 and abs(cell) > 2)))  # not bits
            decimals = len(f"{cell:.10g}".partition(".")[2])
            means.append(abs(rest / rows - cell) <= (0.5 * 10**-decimals if decimals else 0))
    if any(column.kind == "numbers" for column in total + average) or (total and any(sums)):
        return True
    if average and 2 * sum(means) > len(means):
        return True
    return sum(sums) >= max(2, len(sums) / 2) or sum(sums) == len(cells) > 0


def tells_label(feature: Sequence[Any], label: Sequence[Any]) -> bool:
    """Whether a feature is the label under another name: in other words, or in another unit."""
    if len(label) > SAMPLE and len({*zip(feature[:SAMPLE], label)}) > len({*label[:SAMPLE]}) * 2:
        return False  # as most features soon show
    pairs = [(x, y) for x, y in zip(feature, label) if x is not None]
    distinct = set(pairs)
    xs, ys = {x for x, _ in distinct}, {y for _, y in distinct}
    if len(pairs) < FEW or not 1 < len(distinct) == len(xs) == len(ys):
        return False
    if 2 * len(distinct) <= len(pairs):
        return True
    if any(isinstance(value, str) for value in (*xs, *ys)):
        return xs == ys
    (x0, y0), (x1, y1) = min(pairs), max(pairs)
    return all(abs((y - y0) / (y1 - y0) - (x - x0) / (x1 - x0)) < 1e-3 for x, y in pairs)


def _words_of(name: str) -> str:
    """PassengerId and passenger_id alike as "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()
