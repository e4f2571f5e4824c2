"""The options that describe a file and a model."""

import argparse
from typing import Any

from ..core.activations import ELEMENTWISE
from ..core.losses import LOSSES
from ..core.network import ACTIVATIONS
from ..data.csv_file import MARKS
from ..models import Model
from ..training.settings import INITS, LEARNING_RATES, Settings


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("where the file leaves doubt").add_argument
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row names the columns",
    )
    add(
        "--missing",
        action="append",
        default=[],
        metavar="VALUE",
        help="what marks a missing cell, such as -200; give it again for another",
    )
    add("--decimal", choices=list(MARKS), help="the decimal mark in a number such as 1,234")
    add("--encoding", default="utf-8", metavar="NAME", help="such as cp1252 (default: utf-8)")


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("header", "missing", "decimal", "encoding")}


def add_model_options(parser: argparse.ArgumentParser) -> None:
    """An option for each of the model's settings, with the model's own default."""
    group = parser.add_argument_group("the model")
    defaults = Model().get_params()

    def add(name: str, purpose: str, unset: str = "", **details: Any) -> None:
        default = defaults[name]
        shown = ",".join(map(str, default)) if isinstance(default, list | tuple) else default
        text = f"{purpose} (default: {unset if default is None else shown})"
        group.add_argument("--" + name.replace("_", "-"), default=default, help=text, **details)

    rates = ", ".join(f"{rate:g} for {name}" for name, rate in LEARNING_RATES.items())
    add("hidden", "units in each hidden layer, as 16,8, or none", type=_units, metavar="UNITS")
    names = ", ".join(ELEMENTWISE)
    add(
        "activation",
        f"{names}; or one for each layer, as relu,tanh",
        type=activation_names,
        metavar="NAME",
    )
    add("optimizer", "gd is plain gradient descent", choices=list(LEARNING_RATES))
    add("learning_rate", "the step size α", rates, type=float, metavar="RATE")
    add("batch_size", "rows in each step, or all", "all", type=_batch_size, metavar="N")
    add("epochs", "passes over the rows", "as many as help", type=int, metavar="N")
    add(
        "l2",
        "the penalty λ on large weights",
        "to suit the data",
        type=float,
        metavar="STRENGTH",
    )
    add("l1", "the penalty λ that pushes weights to 0", type=float, metavar="STRENGTH")
    add("dropout", "the hidden units that each step leaves out", type=float, metavar="SHARE")
    add("output", "the last layer's activation", "by the label", choices=ACTIVATIONS)
    add("loss", "what training lowers", "by the output", choices=list(LOSSES))
    add("init", "the initial weights", choices=list(INITS))
    add("seed", "decides the split, the initial weights and the shuffling", type=int, metavar="N")
    group.add_argument(
        "--no-scale",
        dest="scale",
        action="store_false",
        default=defaults["scale"],
        help="give the network the numbers as they are, unscaled",
    )


def model_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in Settings._fields}


def _units(text: str) -> list[int]:
    try:
        return [] if text in ("", "0", "none") else [*map(int, text.strip("[]").split(","))]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write 32, or 16,8, or none, not {text!r}") from None


def activation_names(text: str) -> str | list[str]:
    return text.split(",") if "," in text else text


def _batch_size(text: str) -> int | None:
    try:
        return None if text.lower() in ("all", "none") else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write a whole number, or all, not {text!r}") from None
