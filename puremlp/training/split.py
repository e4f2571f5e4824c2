"""Seeded ways to keep some rows out of training, so that a score means something."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..data.table import Labels, Rows

Pair = tuple[list[Any], list[Any]]  # X and y


class Split(NamedTuple):
    """The rows to train on and the rows to score on, each as `(X, y)`."""

    training: Pair
    held_out: Pair


def hold_out(
    X: Sequence[Any],
    y: Sequence[Any],
    share: float = 0.2,
    seed: int | None = 0,
    stratify: bool = True,
) -> Split:
    """Set a random `share` of the rows aside.

    With `stratify`, each class keeps its share on both sides, and at least one training row.
    Turn it off for a regression.

    >>> training, (X, y) = hold_out([[n] for n in range(15)], ["a"] * 10 + ["b"] * 5)
    >>> y
    ['a', 'a', 'b']
    """
    if not 0 < share < 1:
        raise PuremlpError(f"The share to hold out lies between 0 and 1, not {share!r}.")
    held: list[int] = []
    seen = 0
    for group in _shuffled_groups(y, seed, stratify):
        seen += len(group)
        due = max(1, round(seen * share)) - len(held)  # what one class rounds off, the next gets
        held += group[: min(due, len(group) - 1)]
    if not held:
        raise PuremlpError("There are too few rows to hold any out.")
    return _split(X, y, set(held))


def folds(
    X: Sequence[Any], y: Sequence[Any], k: int, seed: int | None = 0, stratify: bool = True
) -> Iterator[Split]:
    """k splits, in which every row is held out exactly once."""
    if not 2 <= k <= len(y):
        raise PuremlpError(f"The number of folds lies between 2 and the {len(y)} rows, not {k}.")
    order = [n for group in _shuffled_groups(y, seed, stratify) for n in group]
    return (_split(X, y, set(order[fold::k])) for fold in range(k))


def _shuffled_groups(y: Sequence[Any], seed: int | None, stratify: bool) -> list[list[int]]:
    """The rows' numbers, class by class, in a random order within each class."""
    groups: dict[Any, list[int]] = {}
    for n, label in enumerate(y):
        groups.setdefault(label if stratify else None, []).append(n)
    rng = Random(seed)
    for group in groups.values():
        rng.shuffle(group)
    return list(groups.values())


def _split(X: Sequence[Any], y: Sequence[Any], held: set[int]) -> Split:
    if len(X) != len(y):
        raise PuremlpError(f"X has {len(X)} rows, but y has {len(y)} entries.")
    return Split(
        _take(X, y, [n for n in range(len(y)) if n not in held]), _take(X, y, sorted(held))
    )


def _take(X: Sequence[Any], y: Sequence[Any], places: list[int]) -> Pair:
    rows, labels = [X[n] for n in places], [y[n] for n in places]
    return (
        Rows(rows, X.columns, X.source) if isinstance(X, Rows) else rows,
        Labels(labels, y.name, y.task) if isinstance(y, Labels) else labels,
    )
