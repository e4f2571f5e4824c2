"""`puremlp train`: from a file to a score, a saved model and a report."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

from ..core.errors import PuremlpError
from ..data.files import require_writable
from ..data.readers import files_behind, read_held_out, read_labelled
from ..data.summary import describe
from ..data.table import TASKS, Labels, Rows
from ..models import Classifier, Model, Regressor
from ..text import counted, printable
from ..training.loop import Epoch
from ..training.progress import ProgressLine, tell
from ..training.settings import checked_settings
from . import results
from .experiment import Outcome, Stage, conduct, fold_stages, one_stage, require_classes
from .options import add_model_options, add_reading_options, model_options, reading_options

INTERRUPTED = 130  # the shell's exit status for Ctrl-C


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [--label COLUMN] [--save MODEL] [options]"
    parser.add_argument(
        "file", metavar="FILE", help="a table (CSV or the like) or IDX images, gzipped or not"
    )
    add = parser.add_argument_group("the columns, each a name or a number from 1").add_argument
    add("--label", metavar="COLUMN", help="the one to predict (default: one that clearly is it)")
    for option, purpose in {
        "--drop": "leave these out; ids, dates and free text are left out anyway",
        "--keep": "use these although they look like ids, dates or free text",
        "--one-hot": "read these as categories although they hold numbers",
    }.items():
        add(option, nargs="+", action="extend", default=[], metavar="COLUMN", help=purpose)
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
    columns = {name: getattr(arguments, name) for name in ("label", "drop", "keep", "one_hot")}
    options = columns | reading_options(arguments)
    X, y = read_labelled(arguments.file, arguments.labels, task=arguments.task, **options)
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
    try:
        if outcome.interrupted:
            tell("Stopped by Ctrl-C. Here is the result so far.")
        _present(arguments, outcome, X, y)
    finally:  # a closed pipe or a second Ctrl-C must not cost the model
        if arguments.save is not None:
            outcome.model.save(arguments.save)
            tell(f"Saved to {arguments.save}: {results.which_model(outcome)}.")
    return INTERRUPTED if outcome.interrupted else 0


def _refuse_early(arguments: argparse.Namespace) -> None:
    """Find the mistakes that need no data before any time is spent."""
    checked_settings(model_options(arguments))
    if arguments.test_labels and not arguments.test:
        raise PuremlpError("--test-labels names the labels of --test, so it needs --test too.")
    if not 0 <= arguments.hold_out < 1:
        raise PuremlpError("--hold-out is a share of the rows, such as 0.2 for a fifth.")
    taken = files_behind(arguments.file, arguments.labels)
    if arguments.test is not None:
        taken += files_behind(arguments.test, arguments.test_labels)
    for output in (arguments.save, arguments.report):
        if output is not None:
            require_writable(output, taken)
            taken.append(output)


def _overrules(arguments: argparse.Namespace, X: Rows, y: Labels) -> Iterable[str]:
    """How to undo the guesses that are most often wrong."""
    if len(X.dropped) > len(arguments.drop):
        yield "To use a dropped column after all, name it with --keep."
    numeric = X.columns and not isinstance(y[0], str)
    if arguments.task is None and y.task == "classification" and numeric and len(set(y)) > 2:
        yield "If the label is an amount and not a class, add --task regression."


def _stages(arguments: argparse.Namespace, X: Rows, y: Labels) -> Iterable[Stage]:
    if arguments.folds is not None:
        return fold_stages(X, y, arguments.folds, arguments.seed, arguments.save is not None)
    if arguments.test is None:
        return one_stage(X, y, arguments.hold_out, arguments.seed)
    options = reading_options(arguments)
    held_out = read_held_out(arguments.test, arguments.test_labels, X, y, **options)
    tell(*(f"Note on {Path(arguments.test).name}: {note}" for note in held_out[0].notes))
    return [Stage("", (X, y), held_out)]


def _plan(model: Model, stage: Stage) -> str:
    sizes, rows = "-".join(map(str, model.network_.sizes)), counted(len(stage.training[1]), "row")
    epochs = model.settings_.epochs
    until = "for as long as it helps" if epochs is None else f"for {counted(epochs, 'epoch')}"
    return f"Training a {sizes} network on {rows}, {until}. Ctrl-C stops it early."


def _present(arguments: argparse.Namespace, outcome: Outcome[Model], X: Rows, y: Labels) -> None:
    diagnosis = outcome.scored_model.diagnose()
    scores = results.scores(outcome)
    findings = [] if diagnosis.ok else ["", *diagnosis.text(command_line=True).split("\n")]
    if arguments.json:
        print(
            json.dumps(results.as_json(outcome, X, y) | {"findings": diagnosis.names}), flush=True
        )
    else:
        lines = [f"{name}: {text}" for name, text in scores.items()]
        lines += ["", *results.errors(outcome), *findings]
        tell("")
        print(*map(printable, lines), sep="\n", flush=True)
        if arguments.save or arguments.report:
            tell("")
    if arguments.report is not None:
        from .. import plots  # only a report needs them, and they take a while to import

        stage = outcome.scored[-1].stage
        pictures = plots.model_pictures(outcome.scored_model, *(stage.held_out or stage.training))
        facts = scores | ({"Pictures of": stage.name} if stage.name else {})
        text = "\n".join([*map(printable, describe(X, y)), *findings])
        title = f"Predicting {y.name} in {Path(arguments.file).name}"
        plots.Report(title, pictures, facts, text).save(arguments.report)
        tell(f"Saved the report to {arguments.report}.")
