"""What is to be worked, checked once: a network, one record, its target and a learning rate."""

import math
import re
from numbers import Integral
from typing import Any, NamedTuple

from ...core.errors import PuremlpError
from ...core.losses import one_hot
from ...core.network import Network
from ...core.shapes import Vector
from ...data.cells import category, read_cell
from ...training.inputs import as_python
from ...training.targets import Classes
from .recording import Symbol

LEARNING_RATE = 0.5


class Problem(NamedTuple):
    """`input_names` and `remarks` tell the reader where the numbers came from."""

    network: Network
    x: Vector
    t: Vector
    alpha: float
    input_names: list[str] | None = None
    remarks: tuple[str, ...] = ()


class Parameter(NamedTuple):
    """`layers[layer].W[unit][source]`, or `layers[layer].b[unit]` where `source` is None."""

    layer: int
    unit: int
    source: int | None

    @property
    def symbol(self) -> Symbol:
        if self.source is None:
            return Symbol("b", self.layer + 1, (self.unit,))
        return Symbol("w", self.layer + 1, (self.source, self.unit))


def pose(network: Any, x: Any, target: Any, learning_rate: Any = None) -> Problem:
    """The problem for a Network with its inputs, or for a trained model with a raw row."""
    if hasattr(network, "fit_epochs"):
        return _from_model(network, x, target, learning_rate)
    if not isinstance(network, Network):
        raise PuremlpError(
            f"explain takes a Network or a trained model, not a {type(network).__name__}."
        )
    # A checked copy, so that later training or editing cannot change the explanation.
    network = Network(network.layers, network.hidden, network.output, network.loss)
    alpha = finite_number(
        LEARNING_RATE if learning_rate is None else learning_rate, "The learning rate"
    )
    if alpha <= 0:
        raise PuremlpError(f"The learning rate must be above 0, not {alpha:g}.")
    return Problem(network, _vector(x, "x", network.sizes[0], "input"), _t(network, target), alpha)


def find_parameter(network: Network, name: Any) -> Parameter:
    """The weight or bias with this name: "w2[0][1]" or "b2[1]", also written "w2,0,1"."""
    found = re.fullmatch(r"([wb])((?:\d{1,9}[\[\], ]+)+\d{1,9})\]?", str(name).strip())
    numbers = [int(n) for n in re.findall(r"\d+", found[2])] if found else []
    if not found or len(numbers) != (3 if found[1] == "w" else 2):
        raise PuremlpError(
            f"{name!r} names no weight. The weight in layer 2 from input 0 to unit 1 is w2[0][1], "
            "with a small w, and that unit's bias is b2[1]."
        )
    source = numbers[1] if found[1] == "w" else None
    return checked_parameter(network, Parameter(numbers[0] - 1, numbers[-1], source))


def checked_parameter(network: Network, parameter: Parameter) -> Parameter:
    """The parameter, if the network has it."""
    (k, unit, source), sizes = parameter, network.sizes
    if k not in range(len(network.layers)):
        raise PuremlpError(f"There is no layer {k + 1}: the layers are 1 to {len(sizes) - 1}.")
    for what, index, count in [("input", source or 0, sizes[k]), ("unit", unit, sizes[k + 1])]:
        if index not in range(count):
            raise PuremlpError(f"Layer {k + 1} has no {what} {index}: they are 0 to {count - 1}.")
    return parameter


def _from_model(model: Any, row: Any, label: Any, learning_rate: Any) -> Problem:
    (x,) = model.encode([row])
    targets, settings, label = model.targets_, model.settings_, as_python(label)
    remarks = ["x is the row as the network sees it, after the model's own encoding and scaling."]
    if isinstance(targets, Classes):
        labels = targets.labels
        matches = [k for k in range(len(labels)) if labels[k] == label]
        matches = matches or [k for k in range(len(labels)) if _typed(labels[k]) == _typed(label)]
        if not matches:
            known = ", ".join(map(repr, labels[:10])) + (", …" if len(labels) > 10 else "")
            raise PuremlpError(f"The model has no class {label!r}. Its classes are {known}.")
        target: Any = matches[0]
        remarks.append(f"The label is {labels[target]}, which is output unit {target}.")
    else:
        (target,) = targets.encode([label])
        remarks.append("t is the label, scaled as it was in training.")
    if settings.optimizer != "gd" or settings.l2 or settings.batch_size != 1:
        remarks.append(
            "The step here is plain gradient descent on this one record, with no L2 penalty. "
            "It is not the step that the model's own training would take."
        )
    rate = settings.learning_rate if learning_rate is None else learning_rate
    return pose(model.network_, x, target, rate)._replace(
        input_names=model.encoder_.input_names if model.encoder_.names else None,
        remarks=tuple(remarks),
    )


def _typed(label: Any) -> str:
    """A label as it might be typed on a command line, where 3, 3.0 and "3" are the same."""
    cell = read_cell(str(label))
    return str(label) if cell is None else category(cell)


def _t(network: Network, target: Any) -> Vector:
    outputs, target = network.sizes[-1], as_python(target)
    if outputs > 1 and isinstance(target, Integral):
        return one_hot(int(target), outputs)
    t = _vector(target, "The target", outputs, "output")
    if network.loss != "squared_error" and not all(0 <= t_j <= 1 for t_j in t):
        raise PuremlpError("With cross-entropy, each number in the target lies between 0 and 1.")
    if network.loss == "cross_entropy" and not math.isclose(sum(t), 1, rel_tol=1e-12):
        raise PuremlpError(
            f"With softmax and cross-entropy the target adds up to 1, not to {sum(t):.13g}. "
            "Give a one-hot list, or the index of the class."
        )
    return t


def _vector(given: Any, what: str, length: int, each: str) -> Vector:
    given = as_python(given)
    values = given if isinstance(given, list | tuple | bytes) else [given]
    vector = [
        finite_number(value, f"Each entry of {what[0].lower()}{what[1:]}") for value in values
    ]
    if len(vector) != length:
        raise PuremlpError(
            f"{what} needs one number for each of the network's {each}s: "
            f"{length}, not {len(vector)}."
        )
    return vector


def finite_number(value: Any, what: str) -> float:
    try:
        if math.isfinite(float(value)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise PuremlpError(f"{what} must be a finite number, not {value!r:.60}.")
