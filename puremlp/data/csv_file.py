"""A learner's table, as rows and labels to train on. The rules are in own-data.md."""

from collections.abc import Iterable

from ..core.errors import PuremlpError
from . import roles
from .cells import category
from .column import Column
from .decimals import Decimals
from .features import labels_from, leave_out_unlabelled, rows_from
from .files import FilePath
from .header import find, looks_like_header, names_from, take_header
from .sheet import Sheet, read_sheet
from .table import TASKS, Labels, Rows

Columns = str | int | Iterable[str | int]

ADVICE = (
    "Correct it, or empty the cell if it is unknown; or name the column in --drop or --one-hot."
)


def read_csv(
    path: FilePath,
    label: str | int | None = None,
    *,
    drop: Columns = (),
    keep: Columns = (),
    one_hot: Columns = (),
    task: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
) -> tuple[Rows, Labels]:
    """Read a table whose cells are separated by commas, semicolons, tabs, bars or spaces.

    A column is given by its name, or by its number from 1.

    Args:
        path: The file, which may be gzipped.
        label: The column to predict. Left out, it is chosen only if one column is clearly it.
        drop: Columns to leave out, besides the ids, dates and free text that always are.
        keep: Columns to use although they look like one of those.
        one_hot: Columns to read as categories although they hold numbers.
        task: "classification" or "regression". Left out, the label's values decide.
        header: Whether the first row names the columns. Left out, its cells decide.
        decimal: "point" or "comma": the decimal mark, where a number such as 1,234 leaves doubt.
        encoding: The file's text encoding, such as "cp1252".

    Returns:
        `X, y`, two lists. A cell of X is a float, a word, or None where it is missing. What was
            decided is in `X.columns`, `X.dropped`, `X.notes`, `y.name` and `y.task`.
    """
    if task not in (None, *TASKS):
        raise PuremlpError(f"task must be 'classification' or 'regression', not {task!r}.")
    sheet, drop = read_sheet(path, encoding), _listed(drop)
    if header is None:
        named = [name for name in (label, *drop) if isinstance(name, str)]
        expected = {*map(category, named), *roles.LABEL_NAMES, "class"}
        expected -= {str(number) for number in range(1, sheet.width + 1)}
        header = looks_like_header(sheet, expected)
    columns = _columns(sheet, take_header(sheet, header))
    names = [column.name for column in columns]
    if not header:
        sheet.notes.append("There is no header, so the columns go by number.")

    def pick(wanted: Columns) -> set[str]:
        return {names[find(column, names, sheet.name)] for column in _listed(wanted)}

    unwanted, categorical = pick(drop), pick(one_hot)
    chosen = pick(() if label is None else [label])
    wanted = pick(keep) | categorical | chosen
    for name in unwanted & wanted:
        raise PuremlpError(f"The column {name!r} cannot be both dropped and used.")
    dropped = _dropped(columns, header, unwanted, wanted)
    used = [column for column in columns if column.name not in dropped]

    given = [(column, "") for column in used if column.name in chosen]
    if not (choice := given[0] if given else roles.choose_label(used, header)):
        raise roles.LabelNeeded(sheet.name, names)
    target, reason = choice
    if len(used) == 1:
        reasons = "".join(f" {name!r} is dropped because {why}." for name, why in dropped.items())
        raise PuremlpError(
            f"{sheet.name} has no column to learn from besides the label.{reasons}"
            + (" To use one anyway, name it with --keep." if dropped else "")
        )
    if target.missing:
        leave_out_unlabelled(sheet, target)
        used = [Column(sheet, column.place, column.name) for column in used]
        target = next(column for column in used if column.name == target.name)
    features = [column for column in used if column is not target]
    categorical |= {c.name for c in used if c.kind not in ("numbers", "empty")}
    task = task or ("classification" if target.name in categorical else roles.task_of(target, used))

    decimals = Decimals(used, decimal)
    rows = rows_from(features, categorical, decimals, ADVICE)
    labels = labels_from(target, task, target.name in categorical, decimals)
    X = Rows(rows, [column.name for column in features], names, dropped, sheet.notes)
    return X, Labels(labels, target.name, task, reason)


def _listed(columns: Columns) -> list[str | int]:
    return [columns] if isinstance(columns, str | int) else list(columns)


def _columns(sheet: Sheet, header: list[str]) -> list[Column]:
    """The columns, less those that a trailing separator makes, and less any rows of totals."""
    while not header[-1] and not any(sheet.column(len(header) - 1)):
        header = header[:-1]
    names = names_from(header)
    for chances in (2, 1, 0):  # there may be a total and an average
        columns = [Column(sheet, place, name) for place, name in enumerate(names)]
        if not chances or not roles.ends_in_totals(columns):
            break
        sheet.notes.append(f"Left out line {sheet.lines[-1]}, which sums up the rows above it.")
        sheet.leave_out({len(sheet) - 1})
    return columns


def _dropped(
    columns: list[Column], header: bool, unwanted: set[str], wanted: set[str]
) -> dict[str, str]:
    may_count = len(columns) - len(unwanted) > 2  # of two columns, 1, 2, 3, … is the x of a curve
    dropped = {}
    for column in columns:
        if column.name in unwanted:
            dropped[column.name] = "you asked"
        elif column.name not in wanted and (why := roles.why_useless(column, header, may_count)):
            dropped[column.name] = why
    return dropped
