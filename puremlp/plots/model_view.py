"""A model and its records as the pictures need them: checked, sampled, and seen in a plane."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from math import isfinite, nan
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from ..core.errors import PuremlpError, whole_number
from ..core.matrix import dot, transpose
from ..core.network import Network
from ..core.shapes import Matrix, Vector
from ..data.cells import read_cell
from ..models import Classifier, Model
from ..training.encoding import Encoder, Numbers
from ..training.inputs import as_labels, as_python, column_names
from ..training.records import forward_in_chunks

MOST_POINTS = 1000  # more would only cover each other
MOST_NUMBERS = 1_000_000  # so a very wide layer gets fewer records


class Feature(NamedTuple):
    """A column of numbers: which of the network's inputs it is, and how it was scaled."""

    name: str
    column: int
    input: int
    scaling: Numbers

    def values(self, inputs: Matrix) -> Vector:
        """The feature in each record, back in its own units."""
        return [x[self.input] * self.scaling.spread + self.scaling.centre for x in inputs]


class ModelView:
    """A model's network, with at most `most` of the rows X as its inputs, and their labels y."""

    def __init__(self, model: Model | Network, X: Any, y: Any, most: int = MOST_POINTS) -> None:
        self.network, self.encoder = network_of(model), encoder_of(model)
        rows = self.encoder.rows(X)
        labels = [None] * len(rows) if y is None else as_labels(y, len(rows))
        most = min(most, max(1, MOST_NUMBERS // max(self.network.sizes)))
        chosen, self.note = [*range(len(rows))], ""
        if len(rows) > most:
            chosen = Random(0).sample(chosen, most)
            self.note = f"A random {most:,} of {len(rows):,} records. "
        self.inputs = list(self.encoder.encode([rows[n] for n in chosen]))
        self.labels = [labels[n] for n in chosen]

        names, i = self.encoder.names or column_names(X), 0
        self.features: list[Feature] = []
        for j, column in enumerate(self.encoder.columns):
            if isinstance(column, Numbers):
                self.features.append(Feature(names[j] if names else f"x{j + 1}", j, i, column))
            i += column.width

    def inputs_to(self, layer: int) -> Matrix:
        """For each record, what this layer receives."""
        return layer_values(self.network, self.inputs, layer - 1) if layer else self.inputs


def network_of(model: Model | Network) -> Network:
    if not isinstance(model, Model | Network):
        raise PuremlpError(
            f"This picture needs a Classifier, Regressor or Network, not a {type(model).__name__}."
        )
    return model.network_ if isinstance(model, Model) else model


def encoder_of(model: Model | Network) -> Encoder:
    """A model's encoder. A bare network takes its numbers as they are."""
    return model.encoder_ if isinstance(model, Model) else Encoder.identity(model.sizes[0])


def output_names(model: Model | Network) -> list[str]:
    """What each output unit stands for."""
    if isinstance(model, Classifier):
        return model.targets_.unit_names(model.label_names_)
    if (outputs := network_of(model).sizes[-1]) == 1:
        return [getattr(model, "label_name_", None) or "y"]
    return [f"y{j + 1}" for j in range(outputs)]


def layer_values(network: Network, inputs: Matrix, layer: int = -1, logits: bool = False) -> Matrix:
    """For each record, a layer's outputs a or, with `logits`, its weighted sums z."""
    with suppress(OverflowError):  # from an activation of the student's own
        chunks = (signals[layer] for signals in forward_in_chunks(network, inputs))
        values = [row for _, Z, A in chunks for row in transpose(Z if logits else A)]
        if isfinite(sum(map(sum, values))):
            return values
    raise PuremlpError("This network's numbers overflow, so there is nothing to draw.")


def inputs_at(spots: Matrix, features: list[Feature], inputs: Matrix) -> Matrix:
    """A made-up record for each spot, which gives values to `features` alone.

    Every other input takes the value that a least-squares fit to the real `inputs` expects there.
    """
    columns = transpose(inputs)
    rest = list(map(centred, columns))
    records = [list(map(fmean, columns))] * len(spots)
    for axis, feature in enumerate(features):
        i, (_, centre, spread) = feature.input, feature.scaling
        along = rest[i]  # the part of this feature that the earlier ones do not explain
        size = dot(along, along)
        is_new = size > 1e-9 * dot(columns[i], columns[i])
        slopes = [dot(column, along) / size if is_new else 0.0 for column in rest]
        slopes[i] = 1.0
        rest = [_moved(column, -slope, along) for column, slope in zip(rest, slopes)]
        records = [
            _moved(x, (spot[axis] - centre) / spread - x[i], slopes)
            for x, spot in zip(records, spots)
        ]
    return records


def most_telling(features: list[Feature], inputs: Matrix, classes: Sequence[Any]) -> list[Feature]:
    """The feature that best parts the records' classes, and the one that then adds the most."""
    if len(features) <= 2:
        return features
    columns = {f: centred([x[f.input] for x in inputs]) for f in features}
    varied = {f: column for f, column in columns.items() if len(set(column)) > 4}
    if len(varied) >= 2:  # along a column of few values, the points hide each other
        columns = varied
    first = max(columns, key=lambda f: _separation(columns[f], classes))
    known = columns.pop(first)
    second = max(columns, key=lambda f: _separation(residual(columns[f], known), classes))
    return sorted([first, second], key=lambda feature: feature.column)


def centred(column: Vector) -> Vector:
    mean = fmean(column)
    return [value - mean for value in column]


def residual(column: Vector, known: Vector) -> Vector:
    """The part of a column that no multiple of `known` explains."""
    return _moved(column, -dot(column, known) / (dot(known, known) or 1.0), known)


def index(what: str, value: object, count: int) -> int:
    """The value, if it picks one of `count` things. They count from 0, as in a list."""
    if (picked := whole_number(what, value)) >= count:
        raise PuremlpError(f"{what} counts from 0, and here the last is {count - 1}, not {value}.")
    return picked


def listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise PuremlpError(f"{what} must be a list, not a {type(values).__name__}.")
    return list(as_python(values))


def one_or_more(value: Any) -> list[Any]:
    """An option that takes one thing, or a list of them."""
    return [*value] if isinstance(value := as_python(value), list | tuple | range) else [value]


def numbers(values: Any, what: str) -> Vector:
    """The values as floats, with NaN for a missing one."""
    cells = listed(values, what)
    try:
        return [nan if cell is None else float(cell) for cell in map(read_cell, cells)]
    except ValueError:
        raise PuremlpError(f"{what} must hold nothing but numbers.") from None


def as_class(label: Any) -> Any:
    """A record's label or, where it has several, their combination."""
    if isinstance(label, list | tuple):
        return ", ".join(map(str, map(_whole, label)))
    return label if isinstance(label, Hashable) else str(label)


def in_order(labels: Iterable[Any], first: Iterable[Any] = ()) -> list[Any]:
    """Each label once: those in `first`, then the numbers, then the words."""
    rest = sorted(set(labels), key=lambda v: (0, v) if isinstance(v, int | float) else (1, str(v)))
    return [*dict.fromkeys([*first, *rest])]


def label_pairs(actual: Any, predicted: Any) -> list[tuple[Any, Any]]:
    """Each record's actual class, beside its predicted one."""
    truths, guesses = as_labels(listed(actual, "actual")), as_labels(listed(predicted, "predicted"))
    if len(truths) != len(guesses) or not truths:
        raise PuremlpError(
            f"There are {len(truths)} actual labels and {len(guesses)} predicted ones. "
            "Each record needs one of each."
        )
    several = [label for label in truths + guesses if isinstance(label, list | tuple)]
    has_fractions = any(isinstance(_whole(part), float) for label in several for part in label)
    if has_fractions or 0 < len(several) < 2 * len(truths):
        raise PuremlpError("Give the labels as predict gives them, not a list of outputs.")
    return list(zip(map(as_class, truths), map(as_class, guesses)))


def _whole(value: Any) -> Any:
    """1.0 and True as 1, so that equal labels are written alike."""
    return int(value) if isinstance(value, int | float) and value % 1 == 0 else value


def _separation(column: Vector, classes: Sequence[Any]) -> float:
    """The share of a centred column's variance that lies between the classes."""
    by_class = defaultdict(list)
    for value, k in zip(column, classes):
        by_class[k].append(value)
    total = dot(column, column)
    between = sum(sum(group) * fmean(group) for group in by_class.values())
    return between / total if total > 1e-18 else -1.0


def _moved(x: Vector, distance: float, direction: Vector) -> Vector:
    return [x_i + distance * d_i for x_i, d_i in zip(x, direction)]
