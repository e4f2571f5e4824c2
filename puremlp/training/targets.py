"""From labels to the targets that a network trains on, and from its outputs back."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple, Self

from .. import limits
from ..core.errors import PuremlpError
from ..core.losses import argmax, one_hot
from ..core.shapes import Matrix, Vector
from ..data.cells import category, read_cell
from .encoding import Numbers, standardised


class Classes(NamedTuple):
    """A Classifier's labels, sorted. Output unit k stands for `labels[k]`."""

    labels: list[Any]

    @classmethod
    def learn(cls, y: list[Any]) -> Self:
        distinct = list(dict.fromkeys(_checked_labels(y)))
        if len(distinct) < 2:
            raise PuremlpError(f"Every label is {y[0]!r}: a classifier needs at least two classes.")
        measured = any(isinstance(label, float) and label % 1 for label in distinct)
        if measured and len(distinct) > max(20, len(y) / 10):
            raise PuremlpError(
                f"y holds {len(distinct)} different decimal numbers, which look like measurements "
                "and not classes. To predict a number, use a Regressor."
            )
        limits.require_within(limits.CLASSES, len(distinct), "classes", "Is this a regression?")
        try:
            return cls(sorted(distinct))
        except TypeError:  # words among numbers
            return cls(sorted(distinct, key=str))

    @property
    def width(self) -> int:
        return len(self.labels)

    def encode(self, y: list[Any]) -> Matrix:
        """One-hot rows. A label that training never saw is all zeros, and so is never right."""
        targets = {label: one_hot(k, self.width) for k, label in enumerate(self.labels)}
        is_text = {isinstance(label, str) for label in self.labels}
        if is_text.isdisjoint(isinstance(label, str) for label in _checked_labels(y)):
            raise PuremlpError(
                f"The model's labels are like {self.labels[0]!r}, but these are like {y[0]!r}."
            )
        unseen = [0.0] * self.width
        spellings = {category(label): t for label, t in targets.items() if isinstance(label, str)}
        for label in set(y) - set(targets):  # "yes" for "Yes", where training knew no "yes"
            targets[label] = spellings.get(category(str(label)), unseen)
        return [targets[label] for label in y]

    def decode(self, output: Vector) -> Any:
        return self.labels[argmax(output)]


class Quantities(NamedTuple):
    """How a Regressor's targets are scaled. With one target, predictions are plain numbers."""

    scales: list[Numbers]

    @classmethod
    def learn(cls, y: list[Any], scale: bool) -> Self:
        columns = zip(*_checked_quantities(y))
        return cls([standardised(column) if scale else Numbers(0.0) for column in columns])

    @property
    def width(self) -> int:
        return len(self.scales)

    def encode(self, y: list[Any]) -> Matrix:
        rows = _checked_quantities(y)
        if len(rows[0]) != self.width:
            raise PuremlpError(f"The model predicts {self.width} numbers, not {len(rows[0])}.")
        return [[(t - s.centre) / s.spread for t, s in zip(row, self.scales)] for row in rows]

    def decode(self, output: Vector) -> Any:
        values = [a * s.spread + s.centre for a, s in zip(output, self.scales)]
        return values[0] if self.width == 1 else values


def _checked_labels(y: list[Any]) -> list[Any]:
    for n, label in enumerate(y):
        if not isinstance(label, Hashable):
            raise PuremlpError(
                f"Row {n + 1}: a label is one number or word, not a {type(label).__name__}. "
                "The model does the one-hot encoding itself."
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
