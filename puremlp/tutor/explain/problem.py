"""What is to be worked, checked once: a network, one record, its target and a learning rate."""

import math
import re
from contextlib import suppress
from numbers import Integral
from typing import Any, NamedTuple

from ...core.errors import PuremlpError, whole_number
from ...core.losses import FROM_LOGITS, one_hot
from ...core.network import Layer, Network, flatten, name_of
from ...core.shapes import Vector
from ...models import Model
from ...text import some
from ...training.inputs import as_python
from ...training.targets import Quantities, SeveralLabels
from .recording import Symbol

LEARNING_RATE = 0.5  # large enough to show in a weight's first few decimals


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

    def value_in(self, layers: list[Layer]) -> float:
        """Its entry in a network's layers, or in their gradients."""
        W, b = layers[self.layer]
        return b[self.unit] if self.source is None else W[self.unit][self.source]

    def place_in(self, layers: list[Layer]) -> int:
        """Its index in `flatten(layers)`."""
        (k, j, i), (W, _) = self, layers[self.layer]
        within = len(W) * len(W[0]) + j if i is None else j * len(W[0]) + i
        return len(flatten(layers[:k])) + within


def pose(network: Any, x: Any, target: Any, learning_rate: Any = None) -> Problem:
    """The problem for a Network with its inputs, or for a trained model with a raw row."""
    if isinstance(network, Model):
        return _from_model(network, x, target, learning_rate)
    if not isinstance(network, Network):
        raise PuremlpError(
            f"explain takes a Network or a trained model, not a {type(network).__name__}."
        )
    # A checked copy, so that later training or editing cannot change the explanation.
    network = Network(network.layers, network.hidden, network.output, network.loss)
    rate = LEARNING_RATE if learning_rate is None else learning_rate
    if (alpha := finite_number(rate, "The learning rate")) <= 0:
        raise PuremlpError(f"The learning rate must be above 0, not {alpha:g}.")
    return Problem(network, _vector(x, "x", network.sizes[0], "input"), _t(network, target), alpha)


def mazur() -> Problem:
    """The example that `puremlp explain` works when it is given no other."""
    layers = [
        Layer([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
        Layer([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
    ]
    network = Network(layers, hidden="sigmoid", output="sigmoid", loss="squared_error")
    credit = (
        "The numbers are from Matt Mazur's A Step by Step Backpropagation Example (2015). "
        "He does not update the biases, so his loss after the step is a little higher."
    )
    return pose(network, [0.05, 0.10], [0.01, 0.99])._replace(remarks=(credit,))


def usual_output(units: int, loss: object) -> str:
    """The output activation of a problem that names none. Softmax needs two units or more."""
    return "sigmoid" if units == 1 or loss == "binary_cross_entropy" else "softmax"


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
    return parameter_at(network, numbers[0] - 1, numbers[-1], source)


def parameter_at(network: Network, layer: Any, unit: Any, source: Any) -> Parameter:
    """The parameter, if the network has it."""
    k, j, sizes = whole_number("layer", layer, -1), whole_number("unit", unit), network.sizes
    i = None if source is None else whole_number("source", source)
    if k not in range(len(network.layers)):
        raise PuremlpError(f"There is no layer {k + 1}: the layers are 1 to {len(sizes) - 1}.")
    for what, index, count in [("input", i or 0, sizes[k]), ("unit", j, sizes[k + 1])]:
        if index >= count:
            raise PuremlpError(f"Layer {k + 1} has no {what} {index}: they are 0 to {count - 1}.")
    return Parameter(k, j, i)


def finite_number(value: Any, what: str) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(float(value)):
            return float(value)
    raise PuremlpError(f"{what} must be a finite number, not {value!r:.60}.")


def _from_model(model: Model, row: Any, label: Any, rate: Any) -> Problem:
    (x,), settings = model.encode([row]), model.settings_
    t, about_t = _model_target(model, as_python(label))
    remarks = ["x is the row as the network sees it, after the model's own encoding and scaling."]
    remarks.append(about_t)
    if rate is None:
        with suppress(PuremlpError):  # a loaded model has lost its schedule
            rate = settings.rate_in(len(model.history_) or 1) or None
        if callable(settings.learning_rate):
            whose = "the schedule's rate in the last epoch" if rate else "only an example"
            remarks.append(f"The learning rate is {whose}.")
    in_training = {
        f"the optimizer {name_of(settings.optimizer)}": settings.optimizer != "gd",
        "the mean over a batch": settings.batch_size != 1,
        "the L2 penalty": settings.l2,
        "the L1 penalty": settings.l1,
        "dropout": settings.dropout,
    }
    if left_out := [part for part, used in in_training.items() if used]:
        remarks.append(
            "The step here is plain gradient descent on this one record. It leaves out what the "
            f"model's own training adds: {', '.join(left_out)}."
        )
    return pose(model.network_, x, t, rate)._replace(
        input_names=model.encoder_.input_names if model.encoder_.names else None,
        remarks=tuple(remarks),
    )


def _model_target(model: Model, label: Any) -> tuple[Vector, str]:
    """The label as a target, and a sentence on how it became one."""
    targets = model.targets_
    (label,) = targets.match([label])
    (t,) = targets.encode([label])
    if isinstance(targets, Quantities):
        return t, "t is the label, on the scale that training used."
    each = zip(targets.each, label) if isinstance(targets, SeveralLabels) else [(targets, label)]
    for classes, one in each:
        if one not in classes.labels:
            known = some([*map(repr, classes.labels)], 10)
            raise PuremlpError(f"The model has no class {one!r}. Its classes are {known}.")
    if isinstance(targets, SeveralLabels):
        return t, f"The labels are {some([*map(str, label)])}. Their targets stand side by side."
    return t, f"The label is {label}, which is output unit {t.index(1)}."


def _t(network: Network, target: Any) -> Vector:
    outputs, target = network.sizes[-1], as_python(target)
    if outputs > 1 and isinstance(target, Integral):
        return one_hot(int(target), outputs)
    t = _vector(target, "The target", outputs, "output")
    if network.loss in FROM_LOGITS and not all(0 <= t_j <= 1 for t_j in t):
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
    vector = [finite_number(value, f"Each entry of {what.lower()}") for value in values]
    if len(vector) != length:
        raise PuremlpError(
            f"{what} needs one number for each of the network's {each}s: "
            f"{length}, not {len(vector)}."
        )
    return vector
