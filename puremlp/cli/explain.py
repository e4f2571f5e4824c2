"""`puremlp explain`: one step of backpropagation, number by number."""

import argparse
from typing import Any

from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError
from ..core.network import OUTPUTS
from ..data.idx_file import is_idx, read_idx
from ..data.readers import read_unlabelled
from ..models import Classifier, Model, load
from ..tutor.explain import exercises, problem_file
from ..tutor.explain.explanation import worked
from ..tutor.explain.problem import Problem, pose
from .options import add_reading_options, reading_options
from .predict import model_layout

MADE_UP = ["seed", "sizes", "hidden", "output", "loss"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        metavar="MODEL",
        help="a saved model, or a JSON file of weights (default: a small built-in example)",
    )
    record = parser.add_mutually_exclusive_group().add_argument
    record("--x", help="the inputs, or a model's raw row: --x=-0.5,1.2")
    record("--data", metavar="FILE", help="take a saved model's row and label from this file")
    add("--row", type=int, metavar="N", help="which row of that file, from 1 (default: 1)")
    add("--target", help="a number for each output, a class index, or a model's label")
    add("--learning-rate", type=float, metavar="RATE", help="default: 0.5, or the file's own")
    add("--digits", type=int, help="the decimals to show (default: 6, and 4 for a worksheet)")
    add(
        "--format",
        choices=["text", "markdown", "latex", "json"],
        default="text",
        help="json prints the problem itself, as a file to edit (default: text)",
    )

    group = parser.add_argument_group("what to show")
    add = group.add_mutually_exclusive_group().add_argument
    add("--follow", metavar="WEIGHT", help='only the steps for one weight or bias: "w1[0][1]"')
    add("--summary", action="store_const", const=True, help="a summary by layer")
    add("--full", action="store_const", const=False, dest="summary", help="every step")
    add("--worksheet", action="store_true", help="blanks to fill in; with no file, round numbers")
    group.add_argument("--key", action="store_true", help="with --worksheet: its answer key")

    add = parser.add_argument_group("a problem with round numbers, in place of a file").add_argument
    add("--seed", type=int, help="decides the numbers (default: 0)")
    add("--sizes", type=sizes, help="the inputs, then each layer's units (default: 2,2,2)")
    add("--hidden", choices=list(ELEMENTWISE), help="default: tanh")
    add("--output", choices=OUTPUTS["squared_error"], help="default: softmax")
    add("--loss", choices=list(OUTPUTS), help="default: the one that suits the output")
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.key and not arguments.worksheet:
        raise PuremlpError("--key gives a worksheet's answers, so it goes with --worksheet.")
    if arguments.row is not None and arguments.data is None:
        raise PuremlpError("--row picks a row of a file, so it goes with --data.")
    problem, digits = _problem(arguments), _given(arguments, ["digits"])
    if arguments.format == "json":
        print(problem_file.to_json(problem))
        return 0
    if arguments.worksheet:
        sheet = exercises.set_as_worksheet(problem, **digits)
        shown = sheet.key if arguments.key else sheet.questions
    else:
        shown = worked(problem, follow=arguments.follow, summary=arguments.summary, **digits)
    print(getattr(shown, arguments.format)())
    return 0


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.replace("-", ",").split(",")]


def _problem(arguments: argparse.Namespace) -> Problem:
    made_up, given = _given(arguments, MADE_UP), _given(arguments, ["learning_rate"])
    if arguments.x is not None:
        given["x"] = arguments.x.split(",")
    if arguments.target is not None:
        target = arguments.target
        given["target"] = int(target) if target.isdecimal() else target.split(",")

    document = None if arguments.file is None else problem_file.read_json(arguments.file)
    saved_model = document is not None and "format" in document
    if arguments.data is not None and not saved_model:
        raise PuremlpError("--data goes with a saved model: puremlp explain MODEL --data FILE.")
    if document is None:
        seeded = made_up or arguments.worksheet
        problem = exercises.worksheet(**made_up).problem if seeded else exercises.mazur()
        own = {"x": problem.x, "target": problem.t, "learning_rate": problem.alpha}
        return pose(problem.network, **own | given) if given else problem
    for option in made_up:
        raise PuremlpError(
            f"--{option} is for a made-up problem, but {arguments.file} has its own."
        )
    if saved_model:
        return _from_model(arguments, given)
    network, given = problem_file.network_in(document), document | given
    for key in ("x", "target"):
        if key not in given:
            raise PuremlpError(f'{arguments.file} has no "{key}". Add one, or pass --{key}.')
    return pose(network, given["x"], given["target"], given.get("learning_rate"))


def _from_model(arguments: argparse.Namespace, given: dict[str, Any]) -> Problem:
    model, remarks = load(arguments.file), []
    row = given.get("x")
    label = arguments.target if isinstance(model, Classifier) else given.get("target")
    if arguments.data is not None:
        row, label = _record(arguments, model, label)
    elif row is None and label is None:
        # A row with every cell missing is filled in with each column's usual value.
        row = [None] * model.n_features_in_
        label = model.targets_.decode([0.0] * model.targets_.width)
        remarks.append("No record was given with --x or --data, so this is an average row.")
    elif row is None or label is None:
        raise PuremlpError("A record needs both --x, the row, and --target, its label.")
    problem = pose(model, row, label, arguments.learning_rate)
    return problem._replace(remarks=(*remarks, *problem.remarks))


def _record(arguments: argparse.Namespace, model: Model, label: Any) -> tuple[Any, Any]:
    """The chosen row of the data file, with its own label unless one was given."""
    path, layout = arguments.data, model_layout(model)
    if label is None and is_idx(path):
        X, y = read_idx(path)
        labels = list(y)
    else:
        wanted = [layout.label] if label is None else []
        X, copied = read_unlabelled(path, layout, wanted, **reading_options(arguments))
        (labels,) = copied.values() or [[label] * len(X)]
    n = 1 if arguments.row is None else arguments.row
    if not 1 <= n <= len(X):
        raise PuremlpError(f"{path} has no row {n}: its rows are 1 to {len(X)}.")
    return X[n - 1], labels[n - 1]


def _given(arguments: argparse.Namespace, options: list[str]) -> dict[str, Any]:
    return {name: value for name in options if (value := getattr(arguments, name)) is not None}
