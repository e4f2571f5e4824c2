"""The `puremlp` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..core.errors import PuremlpError
from ..remedies import as_command_option, worded
from ..training.progress import is_closed_pipe, silence, tell

COMMANDS = {
    "demo": "train a small network and watch it learn",
    "train": "train a model on your own file",
    "predict": "predict each row of a file with a saved model",
    "explain": "work through one step of backpropagation, number by number",
    "check": "check the gradients that your own code computes",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed before the start
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # for ∂, δ and ░
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words).parse_args(words or ["--help"])
    try:
        with worded(as_command_option):
            status: int = arguments.run(arguments)
        sys.stdout.flush()
    except (PuremlpError, OSError) as error:
        if is_closed_pipe(error):  # the reader, such as `head`, has seen enough
            silence(sys.stdout)
        else:
            tell(*f"puremlp: {error}".split("\n"))
        return 1
    except KeyboardInterrupt:
        tell("", "puremlp: stopped.")
        return 130
    return status


def _parser(words: list[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="puremlp", description="A neural network in pure Python, written to be read."
    )
    parser.add_argument("--version", action="version", version=f"puremlp {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose.capitalize() + ".")
        if words[:1] == [name]:  # importing only what is used keeps start-up quick
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
