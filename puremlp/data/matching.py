"""Reading more rows for a model: the file's columns are found and read as they were in training."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..text import counted, some
from .cells import Cell, category, read_cell
from .column import Column
from .decimals import Decimals
from .features import labels_from, leave_out_unlabelled, rows_from
from .files import FilePath
from .header import find, listing, looks_like_header, names_from, numbered, take_header
from .numerals import is_number
from .roles import is_id_name
from .sheet import Sheet, read_sheet
from .summary import categorical_columns
from .table import Labels, Rows


class Layout(NamedTuple):
    """The table that a model was trained on. Columns that had no names go by number."""

    features: list[str]
    categories: dict[str, set[str]]  # the values of each one-hot feature
    label: str
    source: list[str]  # every column of the file, if there was one
    plausible: dict[str, tuple[float, float]]  # a value outside these bounds deserves a note

    @property
    def named(self) -> bool:
        return any(not name.startswith("column ") for name in self.features)


class Match:
    """A file's columns, paired with those of a `Layout`.

    `label` names the file's label column, where the layout cannot tell. The other arguments are
    those of `read_csv`.
    """

    def __init__(
        self,
        path: FilePath,
        layout: Layout,
        label: str | int | None = None,
        header: bool | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.layout, self.decimal = layout, decimal
        self.sheet = sheet = read_sheet(path, encoding, layout.features)
        header = _has_header(sheet, layout) if header is None else header
        self.names = names_from(take_header(sheet, header))
        label_place = None if label is None else find(label, self.names, sheet.name)
        if header and layout.named:
            self.places = _by_name(self.names, layout, sheet.name)
        else:
            if label_place is None and layout.label in self.names and header:
                label_place = self.names.index(layout.label)
            self.places = _by_position(sheet, layout, label_place)
            if header:
                _note_taken(sheet, [self.names[self.places[name]] for name in layout.features])
        self.label_place = self.places.get(layout.label) if label_place is None else label_place

    def rows(self) -> Rows:
        """The features of every row, in the layout's order."""
        layout = self.layout
        columns = [self._column(self.places[name]) for name in layout.features]
        categorical = set()
        for name, column in zip(layout.features, columns):
            if name in layout.categories:
                categorical.add(column.name)
                _note_unseen(column, layout.categories[name])
        numeric = [column for column in columns if column.name not in categorical]
        advice = "Correct it, or empty the cell if it is unknown."
        rows = rows_from(columns, categorical, Decimals(numeric, self.decimal), advice)
        if not isinstance(rows[0], bytes):
            _note_far_values(self.sheet, layout, rows)
        return Rows(rows, columns=(), notes=self.sheet.notes)

    def labelled(self, like: Labels) -> tuple[Rows, Labels]:
        """The rows that have a label, and their labels, spelled as those in `like` are."""
        if self.label_place is None:
            raise PuremlpError(f"{self.sheet.name} has no column {like.name!r} to score against.")
        if (column := self._column(self.label_place)).missing:
            leave_out_unlabelled(self.sheet, column)
            column = self._column(self.label_place)
        as_text = isinstance(like[0], str)
        y: list[Any] = labels_from(column, like.task, as_text, Decimals([column], self.decimal))
        if as_text:
            spellings = {category(label): label for label in set(like)}
            y = [spellings.get(category(label), label) for label in y]
        return self.rows(), Labels(y, like.name, like.task)

    def texts(self, column: str | int) -> tuple[str, list[str]]:
        """A column's name, and its cells as they are written."""
        place = find(column, self.names, self.sheet.name)
        return self.names[place], self.sheet.column(place)

    def _column(self, place: int) -> Column:
        return Column(self.sheet, place, self.names[place])


def _has_header(sheet: Sheet, layout: Layout) -> bool:
    """One row may be all there is, so what the model knows counts for more than the rows below."""
    first = sheet.row(0)
    names = {category(name) for name in layout.features}
    if 2 * len(names.intersection(map(category, names_from(first)))) > len(names) and layout.named:
        return True
    known: set[Cell] = set().union(*layout.categories.values())
    if any(category(text) in known for text in first):
        return False
    if not any(map(is_number, first)):
        return any(read_cell(text) is not None for text in first)
    return len(sheet) > 5 and looks_like_header(sheet)


def _by_name(names: list[str], layout: Layout, file: str) -> dict[str, int]:
    places = {category(name): j for j, name in reversed([*enumerate(names)])}
    exact = {name: j for j, name in enumerate(names)}
    features = set(layout.features)
    found: dict[str, int] = {}
    for name in [*layout.features, layout.label]:
        place = exact.get(name, places.get(category(name)))
        if place is not None and (names[place] == name or names[place] not in features):
            found[name] = place
    if missing := [repr(name) for name in layout.features if name not in found]:
        raise PuremlpError(
            f"{file} lacks the column{'s' * (len(missing) > 1)} {some(missing)}, which the model "
            f"needs. {listing(names)}"
        )
    return found


def _by_position(sheet: Sheet, layout: Layout, label_place: int | None) -> dict[str, int]:
    """The number of columns tells which of the training file's columns are there."""
    label, features = layout.label, layout.features
    source, used = layout.source or features, {label, *features}
    orders: dict[str, list[str]] = {
        "the columns of the training file": [*source],
        "those of the training file without the label": [n for n in source if n != label],
        "the model's features alone": [*features],
        "the features and the label": [n for n in source if n in used],
    }
    if label_place is not None:
        orders = {
            what: [*order[:label_place], label, *order[label_place:]]
            for what, order in orders.items()
            if label not in order
        }
    filled = sheet.width
    while not any(sheet.column(filled - 1)):  # a trailing separator, or else a missing value
        filled -= 1
    fitting = [(w, order) for w, order in orders.items() if filled <= len(order) <= sheet.width]
    if not fitting:
        named = f": {some(features)}" if layout.named else ""
        advice = " If one of them is the label, name it with --label."
        raise PuremlpError(
            f"{sheet.name} has {counted(filled, 'column')}, but the model takes "
            f"{counted(len(features), 'feature')}{named}.{advice * (filled == len(features) + 1)}"
        )
    fitting.sort(key=lambda pair: (_misfits(sheet, layout, pair[1]), len(pair[1])))
    what, order = fitting[0]
    places = _places(order, features)
    if any(_places(other, features) != places for _, other in fitting):
        sheet.notes.append(f"Took the columns to be {what}. A header would leave no doubt.")
    return {name: j for j, name in enumerate(order)}


def _note_taken(sheet: Sheet, taken: list[str]) -> None:
    """Say which named columns stand in for a model's unnamed ones, and refuse an id among them."""
    for name in filter(is_id_name, taken):
        raise PuremlpError(
            f"The model's columns have no names, and by its place {name!r} would be taken for a "
            "feature. Delete that column, or name it with --label to have it ignored."
        )
    sheet.notes.append(f"The model's columns have no names. By their places, took {some(taken)}.")


def _places(order: list[str], features: list[str]) -> list[int]:
    wanted = set(features)
    return [j for j, name in enumerate(order) if name in wanted]


def _misfits(sheet: Sheet, layout: Layout, order: list[str]) -> int:
    """How many cells in the first rows would be of the wrong kind, with the columns so ordered."""

    def fits(text: str, name: str) -> bool:
        if (cell := read_cell(text)) is None:
            return True
        known = layout.categories.get(name)
        return category(cell) in known if known else is_number(text)

    places = _places(order, layout.features)
    return sum(
        not fits(row[j], order[j])
        for row in map(sheet.row, range(min(len(sheet), 20)))
        for j in places
    )


def _note_unseen(column: Column, known: set[str]) -> None:
    cells = dict.fromkeys(column.categories().values())
    if unseen := [repr(c) for c in cells if c is not None and category(c) not in known]:
        column.sheet.notes.append(
            f"In {column.name!r}, training never saw {some(unseen)}. That counts as no category."
        )


def _note_far_values(sheet: Sheet, layout: Layout, rows: list[Sequence[Any]]) -> None:
    """A value far from all those in training is often in another unit, such as 12 for 12%."""
    far = []
    for name, cells in zip(layout.features, zip(*rows)):
        if name in layout.plausible:
            low, high = layout.plausible[name]
            odd = (n for n, v in enumerate(cells) if v is not None and not low <= v <= high)
            far += [f"{cells[n]:g} in {name!r} on line {sheet.lines[n]}" for n in islice(odd, 1)]
    if far:
        sheet.notes.append(f"Far from the values in training, so check the unit: {some(far, 3)}.")


def layout_of(X: Rows, y: Labels) -> Layout:
    """The layout of rows that a reader gave."""
    categories = {
        name: {category(row[j]) for row in X if row[j] is not None}
        for j, name in categorical_columns(X).items()
    }
    features = X.columns or [*map(numbered, range(len(X[0])))]
    return Layout(features, categories, y.name, X.source, plausible={})
