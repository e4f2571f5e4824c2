"""`puremlp explain`: one step of backpropagation, number by number."""

import argparse
import sys
from collections.abc import Iterable
from typing import Any

from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError
from ..core.losses import LOSSES
from ..core.network import ACTIVATIONS
from ..data.files import write_atomically
from ..models import load
from ..remedies import option
from ..text import printable
from ..tutor.explain import problem_file, worksheets
from ..tutor.explain.explanation import SUFFIXES, format_of, require_replaceable, worked
from ..tutor.explain.formats import EXTRAS
from ..tutor.explain.problem import Problem, mazur, pose
from .options import activation_names, add_reading_options, reading_options

MADE_UP = ["seed", "sizes", "hidden", "output", "loss", "copies"]
GOES_WITH = {"row": "data"} | dict.fromkeys(
    ["key", "answers", "save_answers", "forward_only", "copies"], "worksheet"
)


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

    add = parser.add_argument_group("what to show").add_mutually_exclusive_group().add_argument
    add("--follow", metavar="WEIGHT", help='only the lines for one weight or bias: "w1[0][1]"')
    add("--summary", action="store_const", const=True, help="a summary by layer")
    add("--full", action="store_const", const=False, dest="summary", help="every line")
    add("--worksheet", action="store_true", help="blanks to fill in; with no file, round numbers")

    group = parser.add_argument_group("with --worksheet")
    add, instead = group.add_argument, group.add_mutually_exclusive_group().add_argument
    instead("--key", action="store_true", help="its answer key, with all the working")
    instead("--answers", action="store_true", help="its answers alone")
    add("--save-answers", metavar="FILE", help="also write the answers alone to this file")
    add("--forward-only", action="store_true", help="stop at the loss")
    add("--copies", type=int, metavar="N", help="a class set: N sheets with different numbers")

    add = parser.add_argument_group("a problem with round numbers, in place of a file").add_argument
    add("--seed", type=int, help="decides the numbers (default: 0)")
    add("--sizes", type=sizes, help="the inputs, then each layer's units (default: 2,2,2)")
    names = f"{', '.join(ELEMENTWISE)}; or one for each layer, as relu,tanh (default: tanh)"
    add("--hidden", type=activation_names, metavar="NAME", help=names)
    add("--output", choices=ACTIVATIONS, help="default: softmax, or sigmoid for one unit")
    add("--loss", choices=list(LOSSES), help="default: the one that suits the output")

    add = parser.add_argument_group("how to show it").add_argument
    add("--save", metavar="FILE", help=f"write a file, whose name ends in {', '.join(SUFFIXES)}")
    add(
        "--format",
        choices=list(SUFFIXES.values()),
        help="json is the problem itself, as a file to edit (default: by the file's name, or text)",
    )
    for extra in EXTRAS:
        what = f"show the {extra.replace('_', ' ')} (default: only in working, as text or markdown)"
        add(f"--{extra.replace('_', '-')}", action=argparse.BooleanOptionalAction, help=what)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    for name, needed in GOES_WITH.items():
        value = getattr(arguments, name)
        if value is not None and value is not False and not getattr(arguments, needed):
            raise PuremlpError(f"{option(name)} goes with {option(needed)}.")
    path, answers_path = arguments.save, arguments.save_answers
    kind = arguments.format or (format_of(path) if path else "text")
    answers_kind = answers_path and format_of(answers_path)
    if answers_kind == "json" or (kind == "json" and (arguments.copies or answers_path)):
        raise PuremlpError("A JSON file holds one problem, and no answers.")
    if path:
        require_replaceable(path, kind, [arguments.file, arguments.data])
    if answers_path:
        require_replaceable(answers_path, answers_kind, [arguments.file, arguments.data, path])

    problems, digits = _problems(arguments), _given(arguments, ["digits"])
    if kind == "json":
        return _put(problem_file.to_json(problems[0]), path)
    if arguments.worksheet:
        sheet = worksheets.set_as_worksheet(problems, forward_only=arguments.forward_only, **digits)
        shown = (
            sheet.key if arguments.key else sheet.answers if arguments.answers else sheet.questions
        )
        if answers_path:
            _put(getattr(sheet.answers, answers_kind)(), answers_path)
    else:
        shown = worked(problems[0], follow=arguments.follow, summary=arguments.summary, **digits)
    return _put(getattr(shown, kind)(**_given(arguments, EXTRAS)), path)


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.replace("-", ",").split(",")]


def _problems(arguments: argparse.Namespace) -> list[Problem]:
    made_up, given = _given(arguments, MADE_UP), _given(arguments, ["learning_rate"])
    if arguments.x is not None:
        given["x"] = arguments.x.split(",")
    if (target := arguments.target) is not None:
        given["target"] = int(target) if target.isdecimal() else target.split(",")

    document = None if arguments.file is None else problem_file.read_json(arguments.file)
    saved_model = document is not None and "format" in document
    if arguments.data is not None and not saved_model:
        raise PuremlpError("--data goes with a saved model: puremlp explain MODEL --data FILE.")
    if document is None:
        problems = worksheets.made_up(**made_up) if made_up or arguments.worksheet else [mazur()]
        if not given:
            return problems
        own = [{"x": p.x, "target": p.t, "learning_rate": p.alpha} | given for p in problems]
        return [pose(problem.network, **numbers) for problem, numbers in zip(problems, own)]
    for name in made_up:
        raise PuremlpError(f"--{name} is for a made-up problem, but {arguments.file} has its own.")
    if not saved_model:
        return [problem_file.typed_problem(document | given)]
    model, row, label = load(arguments.file), given.get("x"), None
    if arguments.data is not None:
        n = 1 if arguments.row is None else arguments.row
        row, label = problem_file.record_in(arguments.data, model, n, **reading_options(arguments))
    label = label if target is None else target
    return [problem_file.model_problem(model, row, label, arguments.learning_rate)]


def _put(document: str, path: str | None) -> int:
    if path:
        write_atomically(path, document + "\n")
        print(f"Wrote {printable(path)}.", file=sys.stderr)
    else:
        print(document)
    return 0


def _given(arguments: argparse.Namespace, options: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in options if (value := getattr(arguments, name)) is not None}
