"""A network's answers along one or two features, however many it has."""

from collections import defaultdict
from collections.abc import Sequence
from math import isfinite
from statistics import fmean
from typing import Any

from ..core import batch
from ..core.errors import PuremlpError
from ..core.matrix import dot, transpose
from ..core.network import Network
from ..core.shapes import Matrix, Vector
from ..training.records import CHUNK
from .given import Feature, Sample


def class_scores(network: Network, inputs: Matrix) -> Matrix:
    """For each record, a z for each class: the largest wins. One output stands against 0."""
    scores: Matrix = []
    for start in range(0, len(inputs), CHUNK):
        scores += transpose(batch.forward(network, transpose(inputs[start : start + CHUNK]))[-1].Z)
    if not isfinite(sum(map(sum, scores))):
        raise PuremlpError("This network's numbers overflow, so there is nothing to draw.")
    if network.sizes[-1] > 1:
        return scores
    threshold = 0.5 if network.output in ("identity", "relu") else 0.0
    return [[threshold, z] for (z,) in scores]


def inputs_at(spots: Matrix, features: list[Feature], inputs: Matrix) -> Matrix:
    """A made-up record for each spot, which gives values to `features` alone.

    Every other input takes the value that a least-squares fit to the real `inputs` expects there.
    """
    columns = transpose(inputs)
    rest = list(map(_centred, columns))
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


def chosen_features(sample: Sample, wanted: Sequence[str | int] | None) -> list[Feature]:
    """The features that were asked for, or else the two that best tell the classes apart."""
    if not sample.features:
        raise PuremlpError("Decision regions need a column of numbers, and these are categories.")
    if wanted is None:
        return sample.features if len(sample.features) <= 2 else _most_telling(sample)
    known: dict[Any, Feature] = {key: f for f in sample.features for key in (f.name, f.column)}
    asked = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
    found = [known[key] for key in asked if isinstance(key, str | int) and key in known]
    if len(set(found)) != len(asked) or len(asked) not in (1, 2):
        examples = tuple(feature.name for feature in sample.features[:2])
        raise PuremlpError(
            f"features names one or two columns of numbers, such as {examples}, not {wanted!r}."
        )
    return found


def _most_telling(sample: Sample) -> list[Feature]:
    """The feature that best parts the classes, and the one that then adds the most."""
    columns = {f: _centred([x[f.input] for x in sample.inputs]) for f in sample.features}
    varied = {f: column for f, column in columns.items() if len(set(column)) > 4}
    if len(varied) >= 2:  # along a column of few values, the points hide each other
        columns = varied
    first = max(columns, key=lambda f: _separation(columns[f], sample.labels))
    known = columns.pop(first)
    size = dot(known, known) or 1.0
    news = {f: _moved(c, -dot(c, known) / size, known) for f, c in columns.items()}
    second = max(news, key=lambda f: _separation(news[f], sample.labels))
    return sorted([first, second], key=lambda feature: feature.column)


def _separation(centred: Vector, labels: list[Any]) -> float:
    """The share of a column's variance that lies between the classes."""
    by_class = defaultdict(list)
    for value, label in zip(centred, labels):
        by_class[label].append(value)
    total = dot(centred, centred)
    between = sum(sum(group) * fmean(group) for group in by_class.values())
    return between / total if total > 1e-18 else -1.0


def _centred(column: Vector) -> Vector:
    mean = fmean(column)
    return [value - mean for value in column]


def _moved(x: Vector, distance: float, direction: Vector) -> Vector:
    return [x_i + distance * d_i for x_i, d_i in zip(x, direction)]
