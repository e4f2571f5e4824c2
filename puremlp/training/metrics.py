"""Scores: accuracy, R² and the confusion matrix."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..core.shapes import Matrix, pairs

ONE_ROW = "R² compares rows with each other, so it needs at least two to score on."


def accuracy(actual: Sequence[Any], predicted: Sequence[Any]) -> float:
    """The share of predictions that equal their actual label."""
    return share_right([label == prediction for label, prediction in pairs(actual, predicted)])


def share_right(marks: Sequence[float]) -> float:
    """Accuracy, from a 1 for each record that is right and a 0 for each that is not."""
    return sum(marks) / len(marks)


def r_squared(outputs: Matrix, targets: Matrix) -> float:
    """R² = 1 − Σ (t − y)² / Σ (t − mean t)², averaged over the targets.

    It is 1 for a perfect fit, and 0 for always guessing the mean. Each row is one record.
    """
    scores = []
    for y, t in pairs([*zip(*outputs)], [*zip(*targets)]):
        if min(t) == max(t):  # nothing varies, so there is no share to explain
            scores.append(1.0 if y == t else 0.0)
        else:
            ratio = math.dist(t, y) / math.dist(t, [sum(t) / len(t)] * len(t))
            scores.append(1 - ratio * ratio)
    return sum(scores) / len(scores)


def confusion(
    actual: Sequence[Any], predicted: Sequence[Any], classes: Sequence[Any]
) -> list[list[int]]:
    """Row i, column j: how many records of `classes[i]` were predicted as `classes[j]`."""
    counts = Counter(pairs(actual, predicted))
    return [[counts[truth, guess] for guess in classes] for truth in classes]
