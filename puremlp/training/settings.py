"""A model's settings, checked once before training starts."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice, pairwise
from numbers import Integral, Real
from random import Random
from typing import Any, NamedTuple

from .. import limits
from ..core.activations import ELEMENTWISE
from ..core.errors import PuremlpError
from ..core.network import Layer, fan_in_layers, uniform_layers

LEARNING_RATES = {"gd": 0.1, "momentum": 0.02, "adam": 0.005}  # each optimizer's default

INITS: dict[str, Callable[[Sequence[int], Random], list[Layer]]] = {
    "fan_in": fan_in_layers,
    "uniform": uniform_layers,
}


class Settings(NamedTuple):
    """The settings that `Classifier` describes, as plain Python values."""

    hidden: list[int]
    activation: str
    optimizer: str
    learning_rate: float
    batch_size: int | None
    epochs: int | None
    l2: float
    scale: bool
    init: str
    seed: int | None


def checked_settings(given: dict[str, Any], rows: int = 1, columns: int = 1) -> Settings:
    """The settings, with those left to None worked out, or an error naming the bad one."""
    optimizer = _choice("optimizer", given["optimizer"], LEARNING_RATES)
    rate = LEARNING_RATES[optimizer] if given["learning_rate"] is None else given["learning_rate"]
    if _amount("learning_rate", rate) == 0:
        raise PuremlpError("learning_rate must be above 0, or no weight would ever change.")
    # A penalty helps where the rows could be learned by heart: few of them, with many columns.
    l2 = min(0.5 / rows, columns / 6000) if given["l2"] is None else given["l2"]
    if given["scale"] not in (True, False):
        raise PuremlpError(f"scale must be True or False, not {given['scale']!r}.")
    return Settings(
        hidden=_hidden(given["hidden"]),
        activation=_choice("activation", given["activation"], ELEMENTWISE),
        optimizer=optimizer,
        learning_rate=float(rate),
        batch_size=_whole_or_none("batch_size", given["batch_size"], least=1),
        epochs=_whole_or_none("epochs", given["epochs"], least=0),
        l2=_amount("l2", l2),
        scale=bool(given["scale"]),
        init=_choice("init", given["init"], INITS),
        seed=_whole_or_none("seed", given["seed"], least=0),
    )


def require_room(sizes: list[int], batch: int = 1) -> None:
    """Refuse a network, or a batch through it, that is past the limits. Nothing is allocated."""
    parameters = sum((inputs + 1) * units for inputs, units in pairwise(sizes))
    limits.require_within(
        limits.PARAMETERS, parameters, "weights and biases", "Use fewer hidden units."
    )
    limits.require_within(
        limits.SIGNALS, sum(sizes[1:]) * batch, "units × records in a batch", "Use smaller batches."
    )


def _hidden(value: Any) -> list[int]:
    units = [value] if isinstance(value, Integral) else value
    listed = isinstance(units, Iterable) and not isinstance(units, str)
    units = list(islice(units, limits.LAYERS + 1)) if listed else []
    if not listed or not all(_is_whole(n, least=1) for n in units):
        raise PuremlpError(
            f"hidden lists the units in each hidden layer, such as [16, 8], not {value!r}."
        )
    limits.require_within(limits.LAYERS, len(units), "hidden layers")
    sizes = [int(n) for n in units]
    require_room([1, *sizes, 1])
    return sizes


def _choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise PuremlpError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")
    return str(value)


def _amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise PuremlpError(f"{name} must be a number that is not negative, not {value!r}.")
    return float(value)


def _whole_or_none(name: str, value: Any, least: int) -> int | None:
    if value is not None and not _is_whole(value, least):
        raise PuremlpError(f"{name} must be a whole number from {least}, not {value!r}.")
    return None if value is None else int(value)


def _is_whole(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least
