"""`puremlp predict`: a saved model's prediction for each row of a file, as CSV."""

import argparse
import csv
import sys
from typing import Any

from ..core.errors import PuremlpError
from ..data.header import numbered
from ..data.matching import Layout
from ..data.numerals import is_number
from ..data.readers import read_unlabelled
from ..models import Classifier, Model, load
from ..text import printable
from ..training.encoding import Categories, Numbers
from ..training.progress import tell
from .options import add_reading_options, reading_options

FAR = 20  # standard deviations from the training rows' mean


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
    layout = model_layout(model)
    options = reading_options(arguments) | {"label": arguments.label}
    X, copied = read_unlabelled(arguments.file, layout, arguments.copy, **options)
    tell(*(f"Note: {note}" for note in X.notes))

    columns = [*copied.items(), *_predictions(model, X, arguments.probabilities)]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows(zip(*(map(_inert, [name, *cells]) for name, cells in columns)))
    return 0


def model_layout(model: Model) -> Layout:
    """The table that the model was trained on."""
    columns = model.encoder_.columns
    names = model.encoder_.names or [*map(numbered, range(len(columns)))]
    categories = {n: set(c.values) for n, c in zip(names, columns) if isinstance(c, Categories)}
    plausible = {
        name: (c.centre - FAR * c.spread, c.centre + FAR * c.spread)
        for name, c in zip(names, columns)
        if isinstance(c, Numbers) and model.settings_.scale
    }
    return Layout(names, categories, model.label_name_ or "label", model.source_columns_, plausible)


def _predictions(model: Model, X: Any, probabilities: bool) -> list[tuple[str, Any]]:
    """The columns to write, each with its name."""
    if probabilities and isinstance(model, Classifier):
        outputs = model.predict_proba(X)
        names = [f"p({label})" for label in model.classes_]
        return [("prediction", map(model.targets_.decode, outputs)), *zip(names, zip(*outputs))]
    predicted = model.predict(X)
    if isinstance(predicted[0], list):  # a regression with several targets
        return [(f"prediction {k}", cells) for k, cells in enumerate(zip(*predicted), 1)]
    return [("prediction", predicted)]


def _inert(cell: object) -> object:
    """Text on one line, and with a ' in front if a spreadsheet would run it as a formula."""
    if not isinstance(cell, str):
        return cell
    text = printable(cell)
    formula = text.lstrip().startswith(tuple("=+-@")) and text.strip("+- ") and not is_number(text)
    return "'" + text if formula else text
