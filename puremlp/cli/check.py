"""`puremlp check`: mark the `gradients` function in a file, or write a file to start from."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from importlib.util import decode_source
from pathlib import Path

from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError
from ..text import printable
from ..tutor.check import check_source, starter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "The file is run, as Python would run it. The exit status is 0 only if all four gradients "
        "are right."
    )
    parser.add_argument("file", metavar="FILE.py", help="a file with a function named gradients")
    parser.add_argument(
        "--form",
        choices=["batch", "scalar"],
        help="gradients(W1, b1, W2, b2, X, Y), or gradients(w_1, bias_1, w_2, bias_2, x, t) "
        "(default: scalar if the last argument is named t, else batch)",
    )
    parser.add_argument(
        "--activation",
        choices=list(ELEMENTWISE),
        help="the hidden layer's (default: relu for batch, tanh for scalar)",
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--starter", action="store_true", help="write FILE.py, for you to finish")
    action.add_argument("--json", action="store_true", help="print the outcome as one JSON object")


def run(arguments: argparse.Namespace) -> int:
    path = Path(arguments.file)
    if arguments.starter:
        return _write_starter(path, arguments.form or "batch", arguments.activation)
    try:
        source = decode_source(path.read_bytes())
    except FileNotFoundError:
        raise PuremlpError(f"There is no file {path}. To start one, add --starter.") from None
    except (SyntaxError, UnicodeError):
        raise PuremlpError(f"{path} is not Python source in UTF-8.") from None

    sys.path.insert(0, str(path.resolve().parent))  # so that it can import the files beside it
    try:
        with redirect_stdout(sys.stderr):  # its own prints stay out of the result
            report = check_source(source, arguments.form, arguments.activation, str(path))
    finally:
        sys.path.pop(0)
    fields = {name: getattr(report, name) for name in ("ok", "right", "mistakes", "unknown")}
    print(json.dumps(fields | {"report": str(report)}) if arguments.json else report)
    return 0 if report.ok else 1


def _write_starter(path: Path, form: str, activation: str | None) -> int:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter(form, activation))
    except FileExistsError:
        raise PuremlpError(f"{path} exists already, and is left as it is.") from None
    option = f" --activation {activation}" if activation else ""
    print(printable(f"Wrote {path}. Fill in each None, then run: puremlp check {path}{option}"))
    return 0
