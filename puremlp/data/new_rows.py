"""A file of new rows for a model. Its columns are found and read by the model's `Schema`."""

import re
from typing import Any

from ..core.errors import PuremlpError
from ..remedies import option
from ..text import counted, some
from .cells import folded, match, read_cell, read_numeral
from .columns import Column, proved_marks
from .csv_file import Marks, labelled, labels_of, mark_of, marks_of, missing_advice, without_totals
from .files import FilePath
from .idx_file import is_idx, labels_beside, read_idx, read_images
from .pixels import FEWEST_PIXELS, as_bytes
from .roles import is_id_name
from .schema import Field, Schema
from .sheet import Sheet, looks_like_header, read_sheet
from .table import Labels, Rows, are_named, find, listing, names_from, places_of

THREE_DECIMALS = r"[.,]\d{3}(?!\d)"


def read_like(
    path: FilePath,
    schema: Schema,
    scored: bool = False,
    labels: FilePath | None = None,
    **options: Any,
) -> tuple[Rows, Labels | None]:
    """The rows and any labels of a table, or of IDX images and their file of `labels`."""
    if not is_idx(path):
        new = NewRows(path, schema, scored, **options)
        return new.rows(), new.labels()
    try:
        labels = labels or labels_beside(path)
    except PuremlpError:
        if not scored:
            return read_images(path), None
    return read_idx(path, labels)


class NewRows:
    """A table's columns, paired with those of a schema.

    With `scored`, only rows that have a label count. Without it, each row does, even an empty one.
    `label` names the label's column where the schema cannot tell. The rest is as for `read_csv`.
    """

    def __init__(
        self,
        path: FilePath,
        schema: Schema,
        scored: bool = False,
        label: str | int | None = None,
        missing: Marks = (),
        header: bool | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.schema, self.missing, self.mark = schema, marks_of(missing), mark_of(decimal)
        has_header = self._has_header if header is None else lambda rows: header
        self.sheet = sheet = read_sheet(path, encoding, has_header, self._is_one_cell, not scored)
        label_place = None if label is None else find(label, sheet.columns, sheet.name)
        if sheet.has_header and are_named(schema.names):
            self.places, self.notes = _by_name(sheet, schema), list[str]()
        else:
            self.places, self.notes = _by_position(sheet, schema, label_place)
        if label_place is not None:
            self.places[schema.label_names[0]] = label_place
        if scored:
            self.sheet, _ = without_totals(sheet, self.missing)
            if (labels := self.labels()) is None:
                names = some([repr(name) for name in schema.label_names if name not in self.places])
                raise PuremlpError(f"{sheet.name} has no column {names} to score against.")
            self.sheet, _ = labelled(self.sheet, labels)

    def rows(self) -> Rows:
        """The features of every row, in the schema's order."""
        schema, columns, notes = self.schema, [], [*self.sheet.notes, *self.notes]
        for field in self._adapted(schema.features):
            cells, unlike = field.read_new(self.sheet, self.places[field.name], missing_advice())
            columns.append(as_bytes(cells) if len(schema.features) >= FEWEST_PIXELS else cells)
            notes += unlike
        return Rows(schema.rows(columns), schema.names, notes=[*notes, *schema.gap_notes(columns)])

    def labels(self) -> Labels | None:
        """Each row's label, or None where it has none; or None if the file has no labels."""
        names, task = self.schema.label_names, self.schema.task
        if not all(name in self.places for name in names):
            return None
        fields = self._adapted(self.schema.labels)
        columns = [f.read(self.sheet, self.places[f.name], missing_advice()) for f in fields]
        return Labels(labels_of([*columns], task), names, task)

    def texts(self, column: str | int) -> tuple[str, list[str]]:
        """A column's name, and its cells as they are written."""
        place = find(column, self.sheet.columns, self.sheet.name)
        return self.sheet.columns[place], self.sheet.column(place)

    def _adapted(self, fields: list[Field]) -> list[Field]:
        """The fields with the caller's options. This file may prove another decimal mark."""
        fields = [
            field._replace(decimal=self.mark or field.decimal, missing=field.missing + self.missing)
            for field in fields
        ]
        numeric = {self.places[f.name]: f for f in fields if f.values is None and not self.mark}
        if not any(re.search(THREE_DECIMALS, self.sheet.texts[j]) for j in numeric):
            return fields  # no number has two values
        filled = {j: field for j, field in numeric.items() if j < len(self.sheet.columns)}
        columns = {f.name: Column(self.sheet, j, f.missing) for j, f in filled.items()}
        proved = proved_marks(columns.values())
        respelled = proved - {field.decimal for field in numeric.values()}

        def decimal(field: Field, column: Column | None) -> str:
            if not column or not column.doubtful or (field.decimal and not respelled):
                return field.decimal
            return column.decimal({field.decimal, *proved} - {""})

        return [f._replace(decimal=decimal(f, columns.get(f.name))) for f in fields]

    def _is_one_cell(self, line: str) -> bool:
        """Whether the line is the name of the only feature, or one of its values."""
        field, *others = self.schema.features
        if folded(line) in map(folded, self.schema.names):
            return True
        if others or not read_numeral(line):
            return not others and bool(match([line], field.values or []))
        return "," in (self.mark, field.decimal) if "," in line else bool(field.unit)

    def _has_header(self, rows: list[list[str]]) -> bool | None:
        """One row may be all there is, so what the model knows counts for more than the rest."""
        first, names = rows[0], self.schema.names
        if are_named(names) and 2 * len(places_of(names, names_from(first))) > len(names):
            return True
        if any(match(first, field.values) for field in self.schema.features if field.values):
            return False
        if not any(map(_is_value, first)):
            return any(read_cell(text) is not None for text in first)
        return len(rows) > 5 and bool(looks_like_header(rows))


def _is_value(text: str) -> bool:
    return isinstance(read_cell(text), float) or read_numeral(text) is not None


def _by_name(sheet: Sheet, schema: Schema) -> dict[str, int]:
    places = places_of([*schema.names, *schema.label_names], sheet.columns)
    if missing := [repr(name) for name in schema.names if name not in places]:
        raise PuremlpError(
            f"{sheet.name} lacks the column{'s' * (len(missing) > 1)} {some(missing)}, which the "
            f"model needs. {listing(sheet.columns)}"
        )
    return places


def _by_position(
    sheet: Sheet, schema: Schema, label_place: int | None
) -> tuple[dict[str, int], list[str]]:
    """The number of columns tells which of the training file's are there. Notes come second."""
    features, labels = schema.names, schema.label_names
    if label_place is None and sheet.has_header:
        label_place = places_of(labels, sheet.columns).get(labels[0])
    source, used = schema.source or features, {*labels, *features}
    orders = {
        "the columns of the training file": source,
        "those of the training file without the label": [n for n in source if n not in labels],
        "the model's features alone": features,
        "the features and the label": [name for name in source if name in used],
    }
    if label_place is not None:
        orders = {
            what: [*order[:label_place], labels[0], *order[label_place:]]
            for what, order in orders.items()
            if labels[0] not in order
        }
    filled = len(sheet.columns)
    fitting = {
        what: {name: j for j, name in enumerate(order)}
        for what, order in orders.items()
        if filled <= len(order) <= len(sheet.texts)  # the last cells may be empty in every row
    }
    if not fitting:
        named = f": {some(features)}" if are_named(features) else ""
        advice = f" If one of them is the label, name it with {option('label')}."
        raise PuremlpError(
            f"{sheet.name} has {counted(filled, 'column')}, but the model takes "
            f"{counted(len(features), 'feature')}{named}.{advice * (filled == len(features) + 1)}"
        )

    def misfits(places: dict[str, int]) -> int:
        """How many cells in the first rows would be of the wrong kind."""
        return sum(
            read_cell(text) is not None
            and not (match([text], f.values) if f.values else _is_value(text))
            for f in schema.features
            for text in sheet.texts[places[f.name]].split("\0", 20)[:20]
        )

    what = min(fitting, key=lambda what: (misfits(fitting[what]), len(fitting[what])))
    places, notes = fitting[what], []
    if any(other[name] != places[name] for other in fitting.values() for name in features):
        notes.append(f"Took the columns to be {what}. A header would leave no doubt.")
    if sheet.has_header:
        taken = [sheet.columns[places[name]] for name in features if places[name] < filled]
        for name in filter(is_id_name, taken):
            raise PuremlpError(
                f"The model's columns have no names, and by its place {name!r} would be taken for "
                f"a feature. Delete that column, or name it with {option('label')} to ignore it."
            )
        notes.append(f"The model's columns have no names. By their places, took {some(taken)}.")
    return places, notes
