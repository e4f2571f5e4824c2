"""From labels to the targets that a network trains on, and from its outputs back."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import compress, count, islice
from typing import Any, ClassVar

from .. import limits
from ..core.errors import PuremlpError
from ..core.losses import argmax, one_hot
from ..core.shapes import Matrix, Vector
from ..data.cells import match, read_cell
from .encoding import Encoder, Numbers, standardised
from .inputs import as_labels, as_pair, as_python
from .metrics import r_squared, share_right
from .records import Records

RANGES = {"softmax": (0, 1), "sigmoid": (0, 1), "tanh": (-1, 1), "relu": (0, math.inf)}


@dataclass(frozen=True)
class Classes:
    """A Classifier's labels, sorted. Output unit k stands for `labels[k]`."""

    labels: list[Any]

    output: ClassVar[str] = "softmax"

    @classmethod
    def learn(cls, y: list[Any]) -> "Classes":
        distinct = list(dict.fromkeys(_checked_labels(y)))
        if len(distinct) < 2:
            raise PuremlpError(
                f"Every label is {y[0]!r}. "
                "That is one class, and a classifier needs at least two classes."
            )
        measured = any(isinstance(label, float) and label % 1 for label in distinct)
        if measured and len(distinct) > max(20, len(y) / 10):
            raise PuremlpError(
                f"y holds {len(distinct)} different decimal numbers, which look like continuous "
                "measurements and not classes. To predict a number, use a Regressor."
            )
        limits.require_within(limits.CLASSES, len(distinct), "classes", "Is this a regression?")
        try:
            return cls(sorted(distinct))
        except TypeError:  # words among numbers
            return cls(sorted(distinct, key=str))

    @property
    def width(self) -> int:
        return len(self.labels)

    def unit_names(self, label_names: list[str]) -> list[str]:
        """What each output unit stands for."""
        return list(map(str, self.labels))

    def match(self, y: Any) -> list[Any]:
        """Each label as the model's own class. One that is no class stays as it is."""
        labels = _checked_labels(as_labels(y))
        own = match(labels, self.labels)
        is_text = {isinstance(label, str) for label in self.labels}
        if labels and not own and is_text.isdisjoint(isinstance(label, str) for label in labels):
            raise PuremlpError(
                f"The model's labels are like {self.labels[0]!r}, but these are like {labels[0]!r}."
            )
        return [own.get(label, label) for label in labels]

    def encode(self, y: list[Any]) -> list[Any]:
        """One-hot rows. A label that training never saw has no target: None."""
        labels, places = self.match(y), {label: k for k, label in enumerate(self.labels)}
        targets = {label: one_hot(places[label], self.width) for label in places.keys() & labels}
        return list(map(targets.get, labels))

    def decode(self, output: Vector) -> Any:
        return self.labels[argmax(output)]

    def marks(self, outputs: Iterable[Vector], targets: Iterable[Vector]) -> list[Any]:
        """For each record, all that `score` needs to know: here, 1 if it is right and 0 if not."""
        return [t[argmax(y)] if t else 0.0 for y, t in zip(outputs, targets)]

    score = staticmethod(share_right)


@dataclass(frozen=True)
class SeveralLabels:
    """A Classifier's labels, several in each row. Each has its own classes.

    A label of two classes has one sigmoid unit, for the second. Any other has a unit for each.
    """

    each: list[Classes]

    output: ClassVar[str] = "sigmoid"

    @classmethod
    def learn(cls, y: list[Any]) -> "SeveralLabels":
        columns = _label_columns(y, len(y[0]))
        # A flag that is never set in these rows is a flag all the same.
        flags = [set(_checked_labels(column)) in ({0}, {1}) for column in columns]
        return cls([Classes([0, 1]) if f else Classes.learn(c) for f, c in zip(flags, columns)])

    @property
    def labels(self) -> list[Any]:
        """For each output unit, the place of its label."""
        return [j for j, classes in enumerate(self.each) for _ in range(_units(classes))]

    @property
    def width(self) -> int:
        return sum(map(_units, self.each))

    def unit_names(self, label_names: list[str]) -> list[str]:
        """What each output unit stands for, such as "carry = 1"."""
        each = zip(label_names or (f"label {j}" for j in count()), self.each)
        return [f"{name} = {label}" for name, c in each for label in c.labels[-_units(c) :]]

    def match(self, y: Any) -> list[Any]:
        """Each row's labels as the model's own classes."""
        columns = _label_columns(as_labels(y), len(self.each))
        return [*map(list, zip(*map(Classes.match, self.each, columns)))]

    def encode(self, y: list[Any]) -> list[Any]:
        """The labels' targets side by side, or None for a row with a class that is unknown."""
        columns = [
            c.encode(column) for c, column in zip(self.each, _label_columns(y, len(self.each)))
        ]
        return [
            None if None in row else [t_k for t in row for t_k in (t[1:] if len(t) == 2 else t)]
            for row in zip(*columns)
        ]

    def decode(self, output: Vector) -> Any:
        units = iter(output)
        parts = ([*islice(units, _units(classes))] for classes in self.each)
        return [c.decode([0.5, *y] if len(y) == 1 else y) for c, y in zip(self.each, parts)]

    def marks(self, outputs: Iterable[Vector], targets: Iterable[Vector]) -> list[Any]:
        return [bool(t) and self.decode(y) == self.decode(t) for y, t in zip(outputs, targets)]

    score = staticmethod(share_right)


@dataclass(frozen=True)
class Quantities:
    """How a Regressor's targets are scaled. With one target, predictions are plain numbers."""

    scales: list[Numbers]

    output: ClassVar[str] = "identity"

    @classmethod
    def learn(cls, y: list[Any], scale: bool) -> "Quantities":
        columns = zip(*_checked_quantities(y))
        return cls([standardised(column) if scale else Numbers(0.0) for column in columns])

    @property
    def width(self) -> int:
        return len(self.scales)

    def match(self, y: Any) -> list[Any]:
        """Each label in the form of a prediction."""
        return [t[0] if len(t) == 1 else t for t in _checked_quantities(as_labels(y))]

    def encode(self, y: list[Any]) -> Matrix:
        rows = _checked_quantities(y)
        if len(rows[0]) != self.width:
            raise PuremlpError(f"The model predicts {self.width} numbers, not {len(rows[0])}.")
        return [[(t - s.centre) / s.spread for t, s in zip(row, self.scales)] for row in rows]

    def decode(self, output: Vector) -> Any:
        values = [a * s.spread + s.centre for a, s in zip(output, self.scales)]
        return values[0] if self.width == 1 else values

    def marks(self, outputs: Iterable[Vector], targets: Iterable[Vector]) -> list[Any]:
        return [*zip(outputs, targets)]

    @staticmethod
    def score(marks: list[Any]) -> float:
        return r_squared([y for y, _ in marks], [t for _, t in marks])


Targets = Classes | SeveralLabels | Quantities


def records_of(encoder: Encoder, targets: Targets, X: Any, y: Any) -> Records | None:
    """The rows and labels, encoded. Those of a class that training never saw are left out."""
    rows, labels = as_pair(X, y, encoder.schema.label_names)
    inputs, encoded = encoder.encode(encoder.rows(rows)), targets.encode(labels)
    known = [t for t in encoded if t is not None]
    return Records(compress(inputs, encoded), known) if known else None


def known_records(encoder: Encoder, targets: Targets, X: Any, y: Any) -> Records:
    """The same, where every label must be one that has an output."""
    rows, labels = as_pair(X, y, encoder.schema.label_names)
    encoded = targets.encode(labels)
    for label in (label for label, t in zip(labels, encoded) if t is None):
        raise PuremlpError(
            f"The model has no output for the class {label!r}, which its first rows lacked. "
            "Call fit, or list every class in a new model's first partial_fit(X, y, classes)."
        )
    return Records(encoder.encode(encoder.rows(rows)), encoded)


def require_reachable(targets: Matrix, output: object) -> None:
    """Refuse targets that this output activation could never give."""
    if output == "softmax" and not all(math.isclose(sum(t), 1, rel_tol=1e-6) for t in targets):
        raise PuremlpError(
            "A softmax's outputs add up to 1, and these targets do not. "
            "For several labels at once, use a sigmoid output."
        )
    if isinstance(output, str) and output in RANGES:
        low, high = RANGES[output]
        for n, t in enumerate(targets):
            if min(t) < low or max(t) > high:
                raise PuremlpError(
                    f"A {output} output lies between {low:g} and {high:g}, so it cannot reach the "
                    f"target of row {n + 1}. Rescale the targets, or use an identity output."
                )


def _units(classes: Classes) -> int:
    return 1 if classes.width == 2 else classes.width


def _label_columns(y: list[Any], width: int) -> list[list[Any]]:
    for n, labels in enumerate(y):
        if not isinstance(labels, list | tuple) or len(labels) != width or not width:
            raise PuremlpError(f"Row {n + 1} needs a list of {width} labels, not {labels!r}.")
    return [[*map(as_python, column)] for column in zip(*y)]


def _checked_labels(y: list[Any]) -> list[Any]:
    for n, label in enumerate(y):
        if not isinstance(label, Hashable):
            raise PuremlpError(
                f"Row {n + 1}: a label is one number or word, not a {type(label).__name__}."
            )
        if label is None or type(label).__name__ == "NAType" or label != label or label == "":
            raise PuremlpError(f"Row {n + 1} has no label. Leave that row out.")
        if label in (math.inf, -math.inf):
            raise PuremlpError(f"Row {n + 1}: infinity cannot be a label.")
    return y


def _checked_quantities(y: list[Any]) -> Matrix:
    rows: Matrix = []
    for n, target in enumerate(y):
        try:
            cells = list(map(read_cell, target if isinstance(target, list | tuple) else [target]))
        except PuremlpError:
            cells = []
        row = [cell for cell in cells if isinstance(cell, float) and math.isfinite(cell)]
        if not row or len(row) != len(cells):
            raise PuremlpError(
                f"Row {n + 1}: a Regressor's target is a finite number, not {target!r}. "
                "To predict a category, use a Classifier."
            )
        if rows and len(row) != len(rows[0]):
            raise PuremlpError(f"Row {n + 1} has {len(row)} targets, but row 1 has {len(rows[0])}.")
        rows.append(row)
    return rows
