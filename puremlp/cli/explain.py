"""`puremlp explain`: one step of backpropagation, number by number."""

import argparse
from typing import Any

from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError
from ..core.network import OUTPUTS
from ..models import Classifier, load
from ..tutor.explain import exercises, problem_file
from ..tutor.explain.explanation import worked
from ..tutor.explain.problem import Problem, pose

MADE_UP = ["seed", "sizes", "hidden", "output", "loss"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        nargs="?",
        metavar="MODEL",
        help="a saved model, or a JSON file of weights (default: a small built-in example)",
    )
    add("--x", help="the inputs, or a model's raw row: --x=-0.5,1.2")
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


def run(arguments: argparse.Namespace) -> int:
    if arguments.key and not arguments.worksheet:
        raise PuremlpError("--key gives a worksheet's answers, so it goes with --worksheet.")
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

    if arguments.file is None:
        seeded = made_up or arguments.worksheet
        problem = exercises.round_problem(**made_up) if seeded else exercises.mazur()
        own = {"x": problem.x, "target": problem.t, "learning_rate": problem.alpha}
        return pose(problem.network, **own | given) if given else problem
    for option in made_up:
        raise PuremlpError(
            f"--{option} is for a made-up problem, but {arguments.file} has its own."
        )
    document = problem_file.read_json(arguments.file)
    if "format" in document:
        return _from_model(arguments, given)
    network, given = problem_file.network_in(document), document | given
    for key in ("x", "target"):
        if key not in given:
            raise PuremlpError(f'{arguments.file} has no "{key}". Add one, or pass --{key}.')
    return pose(network, given["x"], given["target"], given.get("learning_rate"))


def _from_model(arguments: argparse.Namespace, given: dict[str, Any]) -> Problem:
    model = load(arguments.file)
    if "x" in given and "target" in given:
        label = arguments.target if isinstance(model, Classifier) else given["target"]
        return pose(model, given["x"], label, arguments.learning_rate)
    if "x" in given or "target" in given:
        raise PuremlpError("A record needs both --x, the row, and --target, its label.")
    # A row with every cell missing is filled in with each column's usual value.
    label = model.targets_.decode([0.0] * model.targets_.width)
    problem = pose(model, [None] * model.n_features_in_, label, arguments.learning_rate)
    remark = "No record was given with --x and --target, so this is an average row."
    return problem._replace(remarks=(remark, *problem.remarks))


def _given(arguments: argparse.Namespace, options: list[str]) -> dict[str, Any]:
    return {name: value for name in options if (value := getattr(arguments, name)) is not None}
