"""A learner's table, as rows and labels to train on. The rules are in own-data.md.

The way is one straight line: `sheet` cuts the text into cells, `columns` and `roles` decide how
each column is read, `schema` records that, and the rows are read by the record.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..core.errors import PuremlpError, one_of
from ..remedies import option
from ..text import counted, some
from . import roles
from .cells import as_text, folded
from .columns import Column, Learned, proved_marks
from .files import FilePath
from .pixels import as_bytes
from .schema import FileRow, Schema
from .sheet import Sheet, looks_like_header, read_sheet
from .table import TASKS, Labels, Rows, find
from .wild import screened

Columns = str | int | Iterable[str | int]
Marks = str | float | Iterable[str | float]

MARKS = {"point": ".", "comma": ","}


def read_csv(
    path: FilePath,
    label: Columns | None = None,
    *,
    drop: Columns = (),
    keep: Columns = (),
    one_hot: Columns = (),
    task: str | None = None,
    missing: Marks = (),
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> tuple[Rows, Labels]:
    """Read a table whose cells are separated by commas, semicolons, tabs, bars or spaces.

    A column is given by its name, or by its number from 1. A model that is trained on the rows
    remembers how they were read, and `model.read(path)` reads new files in the same way.

    Args:
        path: The file, which may be gzipped.
        label: The column to predict, or a list of them. Left out, it is chosen only if one column
            is clearly it.
        drop: Columns to leave out, besides the ids, dates and free text that always are.
        keep: Columns to use as they are, although they look like one of those or hold wild values.
        one_hot: Columns to read as categories although they hold numbers.
        task: "classification" or "regression". Left out, the label's values decide.
        missing: What marks a missing cell in this file, such as -200 or "unknown", or a list.
        header: Whether the first row names the columns. Left out, its cells decide.
        decimal: "point" or "comma": the decimal mark, where a number such as 1,234 leaves doubt.
        encoding: The file's text encoding, such as "cp1252".

    Returns:
        `X, y`, two lists. A cell of X is a float, a word, or None where it is missing. What was
            decided is in `X.columns`, `X.dropped`, `X.notes`, `y.name` and `y.task`.
    """
    task, marks, mark = task and one_of("task", task, TASKS), marks_of(missing), mark_of(decimal)
    label, drop = _listed(label), _listed(drop)
    expected = {folded(name) for name in map(str, label + drop) if not name.isdigit()}
    expected |= {*roles.LABEL_NAMES, "class"}
    sheet = read_sheet(
        path, encoding, lambda rows: looks_like_header(rows, expected) if header is None else header
    )
    sheet, columns = without_totals(sheet, marks)

    def pick(wanted: Columns) -> list[int]:
        return list(dict.fromkeys(find(c, sheet.columns, sheet.name) for c in _listed(wanted)))

    targets, kept, categorical, reason = pick(label), pick(keep), pick(one_hot), ""
    dropped = roles.dropped(columns, sheet.has_header, pick(drop), {*targets, *kept, *categorical})
    used = [column for column in columns if column.name not in dropped]
    if not targets:
        if not (choice := roles.choose_label(used, sheet.has_header)):
            raise roles.LabelNeeded(sheet.name, sheet.columns)
        targets, reason = [choice[0].place], choice[1]
    features = [column.place for column in used if column.place not in targets]
    if not features:
        reasons = "".join(f" {name!r} is dropped because {why}." for name, why in dropped.items())
        raise PuremlpError(
            f"{sheet.name} has no column to learn from besides the label.{reasons}"
            + (f" To use one anyway, name it with {option('keep')}." if dropped else "")
        )
    pixels = roles.are_pixels([columns[j] for j in features])
    task = task or roles.task_of([columns[j] for j in targets], categorical, pixels)
    proved = proved_marks(column for column in used if column.kind == "numbers")
    advice = f"{missing_advice()} Or name the column with {option('drop')} or {option('one_hot')}."

    def learn(j: int) -> Learned:
        column, classes = columns[j], j in targets and task == "classification"
        words = j in categorical or not column.is_numeric
        if (words and j not in targets) or (classes and (words or column.needs_its_text())):
            return column.as_categories()
        numbers = column.as_numbers(mark or column.decimal(proved), advice)
        if pixels and j not in targets:
            return numbers._replace(cells=as_bytes(numbers.cells))
        return numbers if j in kept else screened(numbers, sheet, j, classes)

    labels = [*map(learn, targets)]
    sheet, y = labelled(sheet, labels_of([part.cells for part in labels], task))
    if len(y) < len(labels[0].cells):  # the rows that are gone have no say
        columns = [Column(sheet, column.place, marks) for column in columns]
    learned = [*map(learn, features)]

    assumed = frozenset(column.name for column in used if column.doubtful and not (mark or proved))
    fields, cells = [part.field for part in learned], [part.cells for part in learned]
    schema = Schema(fields, [part.field for part in labels], task, sheet.columns, assumed)
    notes = [
        *["There is no header, so the columns go by number."] * (not sheet.has_header),
        *sheet.notes,
        *(note for part in (*labels, *learned) for note in part.notes),
        *schema.gap_notes(cells),
        *([] if pixels else _leaks([columns[j] for j in features], cells, schema.label_names, y)),
    ]
    X = Rows(schema.rows(cells), schema.names, sheet.columns, dropped, notes)
    return X, Labels(y, schema.label_names, task, reason)


def describe(X: Rows, y: Labels) -> list[str]:
    """The rows, label, task, features, dropped columns and notes, a line for each.

    The lines hold text from the file, so escape them for wherever they go.
    """
    if len(y.names) > 1:
        task = f"{y.task}, with {len(y.names)} labels at once"
    elif y.task == "classification":
        counts = Counter(y).most_common()
        classes = some([f"{str(label)[:40]} ({count:,})" for label, count in counts], 10)
        task = f"classification into {counted(len(counts), 'class')}: {classes}"
    else:
        task = f"regression, on values from {min(y):g} to {max(y):g}"
    fields = X[0].schema.features if isinstance(X[0], FileRow) else []
    one_hot = [field.name for field in fields if field.values is not None]
    return [
        f"Rows: {len(X):,}",
        f"Label: {y.name}" + (f" ({y.reason})" if y.reason else ""),
        f"Task: {task}",
        f"Features: {len(X[0]):,}" + (f" ({some(X.columns)})" if X.columns else ""),
        *[f"One-hot: {some(one_hot, 30)}"] * bool(one_hot),
        *(f"Dropped: {name}, because {reason}" for name, reason in X.dropped.items()),
        *(f"Note: {note}" for note in X.notes),
    ]


def marks_of(missing: Marks) -> tuple[str, ...]:
    return tuple(map(as_text, _listed(missing)))


def mark_of(decimal: str | None) -> str:
    if not decimal or decimal in MARKS.values():
        return decimal or ""
    return MARKS[one_of("decimal", decimal, MARKS)]


def missing_advice() -> str:
    return f"Correct it or, if it marks a missing cell, name it with {option('missing')}."


def without_totals(sheet: Sheet, missing: Sequence[str]) -> tuple[Sheet, list[Column]]:
    """The sheet, less any rows of totals at its end, and its columns."""
    columns = [Column(sheet, j, missing) for j in range(len(sheet.columns))]
    if count := roles.count_totals(columns):
        sheet = sheet.without(range(len(sheet.lines))[-count:], "of totals")
        columns = [Column(sheet, column.place, missing) for column in columns]
    return sheet, columns


def labelled(sheet: Sheet, y: list[Any]) -> tuple[Sheet, list[Any]]:
    """The sheet, less the rows that lack a label, and the labels of the others."""
    if unlabelled := {n for n, label in enumerate(y) if label is None}:
        sheet = sheet.without(unlabelled, "with no label")
    return sheet, [label for label in y if label is not None]


def labels_of(columns: list[Sequence[Any]], task: str) -> list[Any]:
    """Each row's label, its list of labels, or None. A class that is a whole number is an int."""

    def plain(cell: float | str) -> float | str:
        if isinstance(cell, str):
            return str(cell)
        return int(cell) if task == "classification" and cell % 1 == 0 else cell

    rows = (None if None in row else [*map(plain, row)] for row in zip(*columns))
    return [row[0] if row and len(row) == 1 else row for row in rows]


def _listed(given: Any) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [given]
    return list(given)


def _leaks(
    features: list[Column], columns: list[Sequence[Any]], names: list[str], y: list[Any]
) -> Iterator[str]:
    """A note for each feature that may give a label away."""
    labels = dict(zip(names, zip(*y) if len(names) > 1 else [y]))
    for column, cells in zip(features, columns):
        remedy = f"leave it out with {option('drop', column.name)}"
        if told := [name for name in names if roles.tells_label(cells, labels[name])]:
            doubt = f"is the label {told[0]!r} in another form. If new rows will not have it"
            yield f"{column.name!r} {doubt}, {remedy}."
        elif roles.counts_rows(column):
            yield f"{column.name!r} goes up like a row number. If that is all it is, {remedy}."
