"""`puremlp predict`: a saved model's prediction for each row of a file, as CSV."""

import argparse
import csv
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from ..core.errors import PuremlpError
from ..data.idx_file import is_idx, read_images
from ..data.new_rows import NewRows
from ..data.table import Rows
from ..models import Classifier, load
from ..text import inert
from ..training.progress import tell
from ..training.records import CHUNK
from .options import add_reading_options, reading_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a file from `train --save` or from `model.save`")
    add("file", metavar="FILE", help="a table or IDX images, with or without the label")
    add(
        "--probabilities",
        "--proba",
        action="store_true",
        help="add a column for each class, with its probability",
    )
    add(
        "--copy",
        nargs="+",
        action="extend",
        default=[],
        metavar="COLUMN",
        help="put these columns of FILE, such as an id, before the prediction",
    )
    add("--label", metavar="COLUMN", help="the column to ignore, where the model cannot tell")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    model = load(arguments.model)
    if arguments.probabilities and not isinstance(model, Classifier):
        raise PuremlpError("This model predicts a number, not a class, so it has no probabilities.")
    copied: dict[str, list[str]] = {}
    if not is_idx(arguments.file):
        options = reading_options(arguments) | {"label": arguments.label}
        table = NewRows(arguments.file, model.encoder_.schema, **options)
        X, copied = table.rows(), dict(map(table.texts, arguments.copy))
    elif arguments.copy:
        raise PuremlpError(f"{arguments.file} is an IDX file, which has no columns to copy.")
    else:
        X = read_images(arguments.file)
    tell(*(f"Note: {note}" for note in X.notes))

    predicted = [p if isinstance(p, list) else [p] for p in model.predict(X)]
    names = model.encoder_.schema.label_names
    if not model.label_names_ or len(names) == 1:
        names = [f"prediction {k + 1}" for k in range(len(names))] if names[1:] else ["prediction"]
    header, parts = [*copied, *names], [zip(*copied.values())] * bool(copied)
    rows: list[Iterable[Any]] = [*parts, predicted]
    if isinstance(model, Classifier) and arguments.probabilities:
        header += [f"p({name})" for name in model.targets_.unit_names(names)]
        rows.append(_probabilities(model, X))
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(inert, header))
    writer.writerows([inert(cell) for part in row for cell in part] for row in zip(*rows))
    return 0


def _probabilities(model: Classifier, X: Rows) -> Iterator[list[float]]:
    """Chunk by chunk, since many rows by many classes would fill memory."""
    for start in range(0, len(X), CHUNK):
        yield from model.predict_proba(X[start : start + CHUNK])
