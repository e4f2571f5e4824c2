"""What each part of a table is for: the label, the features, and what would only mislead."""

import math
import re
from itertools import pairwise

from ..core.errors import PuremlpError
from .cells import FEW, category
from .column import Column
from .header import listing, numbered

LABEL_NAMES = {"label", "labels", "target"}
LABEL_NAMES_AT_AN_END = {"class", "outcome", "y"}  # in mid-table, these are as often features
MOST_CLASSES = 20  # whole numbers with more different values than this are a quantity
MOST_CATEGORIES = 250

_ID_NAME = re.compile(r"(.* )?(id|uuid)|id .*")
_MAYBE_ID_NAME = re.compile(r"(.* )?(no|nr|number|code)|index|idx|row|rownames|nomor|")
_QUANTITY_NAME = re.compile(r"x|t|age|time|(year|month|week|day|hour|minute|second)s?( .*)?")
_TOTAL = re.compile(r"(grand )?totals?|sum|average|mean|jumlah|summe|gesamt", re.IGNORECASE)


class LabelNeeded(PuremlpError):
    """No column is clearly the label. `columns` lists the names to choose from."""

    def __init__(self, file: str, columns: list[str]) -> None:
        super().__init__(
            f"Which column of {file} should the network predict? Name it with --label.\n"
            + listing(columns)
        )
        self.columns = columns


def why_useless(column: Column, has_header: bool, may_count: bool) -> str | None:
    """Why a network should not see this column, if it should not.

    With `may_count`, the numbers 1, 2, 3, … are taken for row numbers.
    """
    if column.kind == "empty":
        return "it is empty"
    if column.kind == "dates":
        return "it holds dates or times"
    if column.kind == "codes":
        return f"it mixes numbers with codes such as {column.words[0][:30]!r}"
    varied = column.distinct > column.filled / 2
    unique = column.distinct == column.filled
    if column.kind == "text":
        if column.filled < min(5, column.missing):
            return "it is nearly empty"
        free = (varied and column.distinct > FEW) or (unique and column.filled > 4)
        if free or column.distinct > MOST_CATEGORIES:
            return f"it is names or free text, with {column.distinct:,} different values"
    if not column.whole:
        return None
    unnamed, first = column.name == numbered(column.place), column.place == 0
    index = unnamed and has_header and column.numbers and (first or unique)
    if index or column.name.startswith("Unnamed: 0"):
        return "it is an unnamed index"
    name, rarely_repeats = _words_of(column.name), column.distinct > 0.9 * column.filled
    if (is_id_name(column.name) and (varied or len(column.numbers) > FEW)) or (
        _MAYBE_ID_NAME.fullmatch(name) and rarely_repeats
    ):
        return "it is an id"
    if column.kind == "numbers" and column.filled >= FEW:
        if may_count and unique and _counts_rows(column) and not _QUANTITY_NAME.fullmatch(name):
            return "it numbers the rows"
        long = sum(number >= 10_000 for number in column.numbers) > 0.9 * column.distinct
        if unnamed and first and may_count and long and rarely_repeats:
            return "it looks like an id: long whole numbers that hardly repeat"
    return None


def is_id_name(name: str) -> bool:
    """Whether a column's name says that it is an id, as PassengerId does."""
    return bool(_ID_NAME.fullmatch(_words_of(name)))


def choose_label(columns: list[Column], has_header: bool) -> tuple[Column, str] | None:
    """The one of these columns that is clearly the label, with the reason."""
    if len(columns) < 2:
        return None
    first, last = columns[0], columns[-1]
    for names, among in ((LABEL_NAMES, columns), (LABEL_NAMES_AT_AN_END, [first, last])):
        named = [column for column in among if category(column.name) in names]
        if named and not (category(named[0].name) == "y" and named == [first]):
            return (named[0], "chosen by its name") if len(named) == 1 else None
    if _are_images(columns):  # a corner pixel is nearly always blank, and a label is not
        ends = [c for c in (first, last) if c.has_classes(100) and not _nearly_constant(c)]
        return (ends[0], "the other columns are pixels") if len(ends) == 1 else None
    if [column for column in columns if column.kind == "text"] == [last]:
        return last, "the last column, and the only one of words"
    discrete = [column for column in columns if column.kind == "text" or column.has_classes()]
    if discrete == [last] or (discrete == [first] and not has_header and _is_sorted(first)):
        return discrete[0], "the only column with few values"
    return None


def task_of(label: Column, columns: list[Column]) -> str:
    """For a label of numbers: classification if they are few and whole, or else regression."""
    many_allowed = category(label.name) in ("label", "class") or _are_images(columns)
    few = label.distinct <= (FEW if many_allowed and label.whole else 2)
    few = few or label.has_classes(100 if many_allowed else MOST_CLASSES)
    return "classification" if few else "regression"


def ends_in_totals(columns: list[Column]) -> bool:
    """Whether the last row sums up the others: by its word, or because its numbers add up."""
    sheet = columns[0].sheet
    last = [c.meanings[text] for c, text in zip(columns, sheet.row(len(sheet) - 1))]
    adds_up = []
    for column, cell in zip(columns, last):
        if isinstance(cell, str) and _TOTAL.fullmatch(cell.rstrip(":")):
            if column.counts[cell] == 1 < len(sheet):
                return True
        elif isinstance(cell, float) and cell:
            total = sum(number * column.counts[number] for number in column.numbers)
            adds_up.append(math.isclose(total, 2 * cell, rel_tol=1e-4))
    enough = 1 if None in last else 2
    return len(sheet) > 5 and sum(adds_up) >= max(enough, len(adds_up) / 2)


def _words_of(name: str) -> str:
    """PassengerId and passenger_id alike as "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))).casefold()


def _counts_rows(column: Column) -> bool:
    """Whether its numbers leave hardly a gap, and show two more signs of being row numbers."""
    low, high = min(column.numbers), max(column.numbers)
    signs = [low in (0, 1), column.place == 0, column.numbers == sorted(column.numbers)]
    return sum(signs) >= 2 and high - low < 1.1 * column.filled


def _are_images(columns: list[Column]) -> bool:
    pixels = len(columns) - 1
    square = pixels >= 64 and math.isqrt(pixels) ** 2 == pixels
    return square and any(map(_nearly_constant, (columns[0], columns[-1])))


def _nearly_constant(column: Column) -> bool:
    return max(column.counts.values(), default=0) > 0.8 * column.filled


def _is_sorted(column: Column) -> bool:
    """Whether the rows come class by class."""
    texts = column.sheet.column(column.place)
    return sum(a != b for a, b in pairwise(texts)) < column.distinct
