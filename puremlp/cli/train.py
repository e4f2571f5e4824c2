"""`puremlp train`: from a file to a score, a saved model and a report."""

import argparse
import json
import sys
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import PuremlpError
from ..data.cells import match
from ..data.csv_file import describe, read_csv
from ..data.files import MODEL, PAGE, FilePath, require_same_kind, require_writable
from ..data.idx_file import is_idx, labels_beside, read_idx
from ..data.new_rows import read_like
from ..data.schema import Field, Schema
from ..data.table import TASKS, Labels, Rows, numbered
from ..models import Classifier, Model, Regressor
from ..remedies import option
from ..text import counted, printable, some
from ..training.inputs import schema_of
from ..training.loop import Epoch
from ..training.progress import ProgressLine, show, tell
from ..training.settings import checked_settings
from . import results
from .experiment import (
    Outcome,
    Stage,
    by_label,
    conduct,
    fold_stages,
    one_stage,
    require_classes,
    tested_stage,
)
from .options import add_model_options, add_reading_options, model_options, reading_options

INTERRUPTED = 130  # the shell's exit status for Ctrl-C


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [--label COLUMN] [--save MODEL] [options]"
    parser.add_argument(
        "file", metavar="FILE", help="a table (CSV or the like) or IDX images, gzipped or not"
    )
    add = parser.add_argument_group("the columns, each a name or a number from 1").add_argument
    add(
        "--label",
        action="append",
        default=[],
        metavar="COLUMN",
        help="the one to predict; give it again for another (default: one that clearly is it)",
    )
    for flag, purpose in {
        "--drop": "leave these out; ids, dates and free text are left out anyway",
        "--keep": "use these although they look like ids or free text, or hold wild values",
        "--one-hot": "read these as categories although they hold numbers",
    }.items():
        add(flag, nargs="+", action="extend", default=[], metavar="COLUMN", help=purpose)
    add("--task", choices=TASKS, help="default: the one that suits the label's values")
    add("--labels", metavar="FILE", help="for IDX images (default: the labels file beside them)")

    group = parser.add_argument_group("the score")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--hold-out",
        type=float,
        default=0.2,
        metavar="SHARE",
        help="score on this share of the rows; 0 trains on them all (default: %(default)s)",
    )
    add("--folds", type=int, metavar="K", help="train K times, and hold each row out once")
    add("--test", metavar="FILE", help="train on all of the first file, and score on this one")
    group.add_argument("--test-labels", metavar="FILE", help="as --labels, for the --test images")

    add = parser.add_argument_group("the results").add_argument
    add("--save", metavar="MODEL", help="save the model as a JSON file, for `puremlp predict`")
    add("--report", metavar="PAGE.html", help="save the pictures as a web page")
    add("--json", action="store_true", help="print the result as one JSON object")
    add_model_options(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    _refuse_early(arguments)
    X, y = _read(arguments)
    tell(*describe(X, y), *_overrules(arguments, X, y))
    require_classes(y)
    kind = Classifier if y.task == "classification" else Regressor
    announced = False

    def start(stage: Stage) -> tuple[Model, Iterable[Epoch]]:
        nonlocal announced
        model = kind(**model_options(arguments))
        progress = ProgressLine(stage.name, arguments.epochs, stage.later)
        epochs = model.fit_epochs(*stage.training, stage.held_out, progress.step)
        if not announced:
            tell("", _plan(model, stage))
            announced = True
        return model, progress.follow(epochs)

    outcome = conduct(_stages(arguments, X, y), y.task, start)
    if outcome.interrupted:
        tell("Stopped by Ctrl-C. Here is the result so far.")
    try:
        if not arguments.json:
            lines = [f"{name}: {text}" for name, text in results.scores(outcome).items()]
            tell("")
            _print([*lines, *results.errors(outcome)])
    finally:  # a second Ctrl-C must not cost the model
        if arguments.save is not None:
            outcome.model.save(arguments.save)
            saved = f"Saved to {arguments.save}: {results.which_model(outcome)}."
            tell(*[""] * (not arguments.json), saved)
    _conclude(arguments, outcome, X, y)
    return INTERRUPTED if outcome.interrupted else 0


def _read(arguments: argparse.Namespace) -> tuple[Rows, Labels]:
    columns = {name: getattr(arguments, name) for name in ("label", "drop", "keep", "one_hot")}
    if not is_idx(arguments.file):
        options = columns | reading_options(arguments)
        return read_csv(arguments.file, task=arguments.task, **options)
    for name in filter(columns.get, columns):
        raise PuremlpError(
            f"{arguments.file} is an IDX file, which has no columns for {option(name)}. "
            "To name its file of labels, use --labels."
        )
    X, y = read_idx(arguments.file, arguments.labels)
    y.task = arguments.task or y.task
    return X, y


def _refuse_early(arguments: argparse.Namespace) -> None:
    """Find the mistakes that need no data before any time is spent."""
    checked_settings(model_options(arguments))
    if arguments.test_labels and not arguments.test:
        raise PuremlpError("--test-labels names the labels of --test, so it needs --test too.")
    if not 0 <= arguments.hold_out < 1:
        raise PuremlpError("--hold-out is a share of the rows, such as 0.2 for a fifth.")
    taken = _files_behind(arguments.file, arguments.labels, "labels")
    if arguments.test is not None:
        taken += _files_behind(arguments.test, arguments.test_labels, "test_labels")
    for output, kind in zip((arguments.save, arguments.report), (MODEL, PAGE)):
        if output is not None:
            require_writable(output, taken)
            require_same_kind(output, *kind)
            taken.append(output)


def _files_behind(path: FilePath, labels: FilePath | None, name_it: str) -> list[FilePath]:
    """Every file that reading `path` with its labels would open."""
    if is_idx(path):
        return [path, labels or labels_beside(path, name_it)]
    if labels:
        raise PuremlpError(
            f"A separate file of labels goes with an IDX file, and {path} is not one. "
            "To name the label's column, use --label."
        )
    return [path]


def _overrules(arguments: argparse.Namespace, X: Rows, y: Labels) -> Iterable[str]:
    """How to undo the guesses that are most often wrong."""
    if len(X.dropped) > len(arguments.drop):
        yield "To use a dropped column after all, name it with --keep."
    numeric = X.columns and not isinstance(y[0], str | list)
    if arguments.task is None and y.task == "classification" and numeric and len(set(y)) > 2:
        yield "If the label is an amount and not a class, add --task regression."


def _stages(arguments: argparse.Namespace, X: Rows, y: Labels) -> Iterable[Stage]:
    if arguments.folds is not None:
        return fold_stages(X, y, arguments.folds, arguments.seed, arguments.save is not None)
    if arguments.test is None:
        return one_stage(X, y, arguments.hold_out, arguments.seed)
    of_images = Schema([Field(numbered(j)) for j in range(len(X[0]))], [Field("label")], y.task, [])
    schema, options = schema_of(X) or of_images, reading_options(arguments)
    X_test, y_test = read_like(arguments.test, schema, True, arguments.test_labels, **options)
    assert y_test is not None, "rows that are scored have labels"
    stage, copies = tested_stage(X, y, X_test, y_test)
    notes = [*X_test.notes]
    if copies and stage.held_out:
        notes.append(f"The score leaves out {counted(copies, 'row')} that training has too.")
    for seen, labels in zip(by_label(y), by_label(y_test)) if y.task == "classification" else ():
        if unseen := sorted(map(repr, set(labels) - match(labels, set(seen)).keys())):
            notes.append(f"No training row has the label {some(unseen)}, so it is always missed.")
    tell(*(f"Note on {Path(arguments.test).name}: {note}" for note in notes))
    return [stage]


def _plan(model: Model, stage: Stage) -> str:
    sizes, rows = "-".join(map(str, model.network_.sizes)), counted(len(stage.training[1]), "row")
    epochs = model.settings_.epochs
    until = "for as long as it helps" if epochs is None else f"for {counted(epochs, 'epoch')}"
    return f"Training a {sizes} network on {rows}, {until}. Ctrl-C stops it early."


def _print(lines: list[str]) -> None:
    show("".join(printable(line) + "\n" for line in lines), sys.stdout)


def _conclude(arguments: argparse.Namespace, outcome: Outcome, X: Rows, y: Labels) -> None:
    """The findings, which may take a while, and with them the JSON and the report."""
    diagnosis, findings = outcome.scored_model.diagnose(), []
    if arguments.json:
        result = results.as_json(outcome, X, y) | {"findings": diagnosis.names}
        show(json.dumps(result) + "\n", sys.stdout)
    if not diagnosis.ok and (arguments.report or not arguments.json):
        findings = ["", *diagnosis.text(command_line=True).split("\n")]
    if not arguments.json:
        _print(findings)
    if arguments.report is not None:
        from .. import plots  # only a report needs them, and they take a while to import

        stage = outcome.scored[-1].stage
        pictures = plots.model_pictures(outcome.scored_model, *(stage.held_out or stage.training))
        facts = results.scores(outcome) | ({"Pictures of": stage.name} if stage.name else {})
        text = "\n".join([*map(printable, describe(X, y)), *findings])
        title = f"Predicting {y.name} in {Path(arguments.file).name}"
        plots.Report(title, pictures, facts, text).save(arguments.report)
        tell(f"Saved the report to {arguments.report}.")
