"""A model's settings: checked, with those left to None worked out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice, pairwise
from numbers import Integral
from random import Random
from typing import Any, NamedTuple

from .. import limits
from ..core.activations import Activation
from ..core.errors import PuremlpError, non_negative, one_of, whole_number
from ..core.losses import Loss
from ..core.network import Layer, Network, fan_in_layers, uniform_layers
from ..core.optimizers import OPTIMIZERS, Optimizer
from ..remedies import option
from .own_parts import guarded, require_arguments

Init = Callable[[Sequence[int], Random], list[Layer]]
Schedule = Callable[[int], float]  # from an epoch's number, counted from 1, to its learning rate

INITS: dict[str, Init] = {"fan_in": fan_in_layers, "uniform": uniform_layers}

LEARNING_RATES = {"gd": 0.1, "momentum": 0.02, "adam": 0.005}  # each optimizer's default
OWN_LEARNING_RATE = 0.01  # for an optimizer of the student's own: between those, and safe for each

FIXED = ["hidden", "activation", "scale", "init", "seed", "output"]  # once training has begun


class Settings(NamedTuple):
    """The settings that `Model` describes. A built-in part goes by its name."""

    hidden: list[int]
    activation: str | Activation | list[str | Activation]
    optimizer: str | Optimizer
    learning_rate: float | Schedule
    batch_size: int | None
    epochs: int | None
    l2: float
    scale: bool
    init: str | Init
    seed: int | None
    output: str | Activation
    loss: str | Loss
    l1: float
    dropout: float

    @property
    def step(self) -> Optimizer:
        """The optimizer, as a function."""
        optimizer = self.optimizer
        return OPTIMIZERS[optimizer] if isinstance(optimizer, str) else guarded(optimizer)

    def batch_in(self, records: int) -> int:
        """The size of a mini-batch in a set of so many records."""
        return min(self.batch_size or records, records)

    def rate_in(self, epoch: int) -> float:
        """The learning rate α in this epoch."""
        if not callable(self.learning_rate):
            return self.learning_rate
        return non_negative(f"The learning rate for epoch {epoch}", self.learning_rate(epoch))

    def new_network(self, inputs: int, outputs: int, rng: Random) -> Network:
        """A network with its initial weights."""
        sizes = [inputs, *self.hidden, outputs]
        init = INITS[self.init] if isinstance(self.init, str) else self.init
        layers = init([*sizes], rng)
        if (made := Network(layers, output="identity").sizes) != sizes:
            raise PuremlpError(
                f"init was asked for the sizes {sizes}, but its layers have {made}. "
                "Each W has a row for each unit, and a column for each input."
            )
        return Network(layers, self.activation, self.output, self.loss)


def checked_settings(
    given: Mapping[str, Any], output: str = "softmax", rows: int = 1, columns: int = 1
) -> Settings:
    """The settings, or an error that names the bad one. The other arguments decide the defaults."""
    hidden = _hidden(given["hidden"])
    optimizer = _part("optimizer", given["optimizer"], OPTIMIZERS, "theta, g, state, alpha")
    # A penalty helps where the rows could be learned by heart: few of them, with many columns.
    l2 = min(0.5 / rows, columns / 6000) if given["l2"] is None else given["l2"]
    if given["scale"] not in (True, False):
        raise PuremlpError(f"scale must be True or False, not {given['scale']!r}.")
    if (dropout := non_negative("dropout", given["dropout"])) >= 1:
        raise PuremlpError(f"dropout is the share of units to leave out: below 1, not {dropout:g}.")
    if dropout and not hidden:
        raise PuremlpError("dropout leaves out hidden units, and this network has none.")
    network = _outline(len(hidden), given["activation"], given["output"], given["loss"], output)
    return Settings(
        hidden=hidden,
        activation=network.hidden,
        optimizer=optimizer,
        learning_rate=_learning_rate(given["learning_rate"], optimizer),
        batch_size=_whole_or_none("batch_size", given["batch_size"], least=1),
        epochs=_whole_or_none("epochs", given["epochs"], least=0),
        l2=non_negative("l2", l2),
        scale=bool(given["scale"]),
        init=_part("init", given["init"], INITS, "sizes, rng"),
        seed=_whole_or_none("seed", given["seed"], least=0),
        output=network.output,
        loss=network.loss,
        l1=non_negative("l1", given["l1"]),
        dropout=dropout,
    )


def require_room(sizes: list[int], batch: int = 1) -> None:
    """Refuse a network, or a batch through it, that is past the limits. Nothing is allocated."""
    parameters = sum((inputs + 1) * units for inputs, units in pairwise(sizes))
    limits.require_within(
        limits.PARAMETERS, parameters, "weights and biases", "Use fewer hidden units."
    )
    advice = f"Use smaller batches, such as {option('batch_size', 32)}."
    limits.require_within(
        limits.SIGNALS, sum(sizes[1:]) * batch, "units × records in a batch", advice
    )


def _outline(depth: int, activation: Any, output: Any, loss: Any, usual_output: str) -> Network:
    """A tiny network of this depth: `Network` is what judges activations and losses."""
    if output is None:
        output = "sigmoid" if loss == "binary_cross_entropy" else usual_output
    layer = Layer([[0.0, 0.0], [0.0, 0.0]], [0.0, 0.0])
    return Network([layer] * (depth + 1), activation, output, loss)


def _hidden(value: Any) -> list[int]:
    units = [value] if isinstance(value, Integral) else value
    if not isinstance(units, Iterable) or isinstance(units, str):
        raise PuremlpError(
            f"hidden lists the units in each hidden layer, such as [16, 8], not {value!r}."
        )
    units = list(islice(units, limits.LAYERS + 1))
    limits.require_within(limits.LAYERS, len(units), "hidden layers")
    sizes = [whole_number("A hidden layer's size", n, least=1) for n in units]
    require_room([1, *sizes, 1])
    return sizes


def _part(name: str, value: Any, built_in: Mapping[str, object], arguments: str) -> Any:
    """The name of a built-in part, or else the student's own function."""
    if not callable(value):
        return one_of(name, value, built_in, f"a function of ({arguments})")
    require_arguments(name, value, arguments)
    return next((known for known, part in built_in.items() if part is value), value)


def _learning_rate(value: Any, optimizer: str | Optimizer) -> float | Schedule:
    if value is None:
        return LEARNING_RATES[optimizer] if isinstance(optimizer, str) else OWN_LEARNING_RATE
    if callable(value):
        require_arguments("learning_rate", value, "epoch")
        schedule: Schedule = value
        return schedule
    if (rate := non_negative("learning_rate", value)) == 0:
        raise PuremlpError("learning_rate must be above 0, or no weight would ever change.")
    return rate


def _whole_or_none(name: str, value: Any, least: int) -> int | None:
    return None if value is None else whole_number(name, value, least)
