"""What callers hand to the pictures, checked and put into one form."""

from collections.abc import Iterable, Mapping
from math import nan
from random import Random
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..core.network import Network
from ..core.shapes import Matrix, Vector
from ..data.cells import read_cell
from ..models import Classifier, Model
from ..training.encoding import Categories, Encoder, Numbers
from ..training.inputs import as_labels, as_python, as_rows, column_names

MOST_POINTS = 1000  # more would only cover each other
MOST_NUMBERS = 1_000_000  # so very wide records are sampled more thinly


class Feature(NamedTuple):
    """A column of numbers: which of the network's inputs it is, and how it was scaled."""

    name: str
    column: int
    input: int
    scaling: Numbers

    def values(self, inputs: Matrix) -> Vector:
        """The feature in each record, back in its own units."""
        return [x[self.input] * self.scaling.spread + self.scaling.centre for x in inputs]


class Sample(NamedTuple):
    """At most MOST_POINTS of the caller's `total` records, as the network's inputs."""

    inputs: Matrix
    labels: list[Any]
    features: list[Feature]
    total: int

    @property
    def note(self) -> str:
        shown = len(self.inputs)
        return f"A random {shown:,} of {self.total:,} records. " if shown < self.total else ""


def network_of(model: Model | Network) -> Network:
    if isinstance(model, Network):
        return model
    if not isinstance(model, Model):
        raise PuremlpError(
            f"This picture needs a Classifier, Regressor or Network, not a {type(model).__name__}."
        )
    if not hasattr(model, "network_"):
        raise PuremlpError("There is nothing to draw yet: call fit(X, y) first.")
    return model.network_


def encoder_of(model: Model | Network) -> Encoder:
    """A model's encoder. A bare network takes its numbers as they are."""
    inputs = network_of(model).sizes[0]
    return model.encoder_ if isinstance(model, Model) else Encoder([Numbers(0.0)] * inputs, None)


def classes_of(model: Model | Network) -> list[Any]:
    """A Classifier's labels. A bare network's are 0, 1, …, and one output tells two apart."""
    outputs = network_of(model).sizes[-1]
    if isinstance(model, Network):
        return list(range(max(outputs, 2)))
    if not isinstance(model, Classifier):
        raise PuremlpError("A Regressor has no classes. Draw it with regression_fit.")
    return model.classes_


def sample_of(model: Model | Network, X: Any, y: Any) -> Sample:
    encoder, rows = encoder_of(model), as_rows(X)
    labels = as_labels(y, len(rows))
    order, most = list(range(len(rows))), min(MOST_POINTS, MOST_NUMBERS // encoder.width)
    if len(rows) > most:
        Random(0).shuffle(order)
    chosen = order[:most]
    given_names = column_names(X)
    inputs = list(encoder.encode(encoder.align([rows[n] for n in chosen], given_names)))

    names = encoder._replace(names=encoder.names or given_names).input_names
    features, i = [], 0
    for j, column in enumerate(encoder.columns):
        if isinstance(column, Numbers):
            features.append(Feature(names[i], j, i, column))
        i += len(column.values) if isinstance(column, Categories) else 1
    return Sample(inputs, [labels[n] for n in chosen], features, len(rows))


def listed(values: Any, what: str) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise PuremlpError(f"{what} must be a list, not a {type(values).__name__}.")
    return list(as_python(values))


def numbers(values: Any, what: str) -> Vector:
    """The values as floats, with NaN for a missing one."""
    given = listed(values, what)
    try:
        return [nan if cell is None else float(cell) for cell in map(read_cell, given)]
    except ValueError:
        raise PuremlpError(f"{what} must hold nothing but numbers.") from None


def label_pairs(actual: Any, predicted: Any) -> list[tuple[Any, Any]]:
    """Each record's actual label, beside its predicted one."""
    truths, guesses = listed(actual, "actual"), listed(predicted, "predicted")
    if len(truths) != len(guesses) or not truths:
        raise PuremlpError(
            f"There are {len(truths)} actual labels and {len(guesses)} predicted ones. "
            "Each record needs one of each."
        )
    pairs = list(zip(as_labels(truths, len(truths)), as_labels(guesses, len(guesses))))
    if any(isinstance(label, list) for pair in pairs for label in pair):
        raise PuremlpError("A label is one number or word, not a list of outputs.")
    return pairs
