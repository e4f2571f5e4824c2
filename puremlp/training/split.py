"""Seeded ways to keep some rows out of training, so that a score means something.

Copies of a row always stay on one side, or the score would reward learning them by heart.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import lru_cache
from random import Random
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..data.cells import Category, folded, read_cell
from ..data.schema import all_finite
from ..data.table import Labels, Rows
from .inputs import as_pair

Pair = tuple[list[Any], list[Any]]  # X and y
Copies = list[int]  # the places of rows that are the same

MOST_STRATA = 20  # numbers with more different values than this, that seldom repeat, are amounts


class Split(NamedTuple):
    """The rows to train on and the rows to score on, each as `(X, y)`."""

    training: Pair
    held_out: Pair


def hold_out(
    X: Any, y: Any, share: float = 0.2, seed: int | None = 0, stratify: bool = True
) -> Split:
    """Set a random `share` of the rows aside. Rows that are the same stay on one side.

    With `stratify`, each class keeps its share on both sides, and at least one training row. It
    has no effect where y holds amounts. Each side is two lists, which keep the columns' names.

    >>> training, (X, y) = hold_out([[n] for n in range(15)], ["a"] * 10 + ["b"] * 5)
    >>> y
    ['a', 'a', 'b']
    """
    if not 0 < share < 1:
        raise PuremlpError(f"The share to hold out lies between 0 and 1, not {share!r}.")
    rows, labels = as_pair(X, y)
    if not (held := places_to_hold_out(rows, _classes(labels, stratify), share, seed)):
        raise PuremlpError("There are too few different rows to hold any out.")
    return _split(rows, labels, held)


def folds(X: Any, y: Any, k: int, seed: int | None = 0, stratify: bool = True) -> Iterator[Split]:
    """k splits, in which every row is held out exactly once."""
    rows, labels = as_pair(X, y)
    order = [same for group in _shuffled(rows, _classes(labels, stratify), seed) for same in group]
    if not 2 <= k <= len(order):
        different = " different" * (len(order) < len(rows))
        raise PuremlpError(
            f"The number of folds lies between 2 and the {len(order)}{different} rows, not {k}."
        )
    held: list[list[int]] = [[] for _ in range(k)]
    for same in order:
        min(held, key=len).extend(same)
    return (_split(rows, labels, places) for places in held)


def sample(rows: Rows, labels: Labels, most: int) -> Pair:
    """A copy of at most so many random rows, in their order."""
    places = sorted(Random(0).sample(range(len(rows)), min(most, len(rows))))
    return Rows([copy(rows[n]) for n in places], rows.columns, rows.source), labels.take(places)


def places_to_hold_out(
    rows: Sequence[Iterable[Any]],
    classes: Sequence[Hashable] | None,
    share: float,
    seed: int | None,
) -> list[int]:
    """The places of the rows that `hold_out` sets aside: none, if too few rows differ."""
    held: list[int] = []
    seen, groups = 0, _shuffled(rows, classes, seed)
    for group in groups:
        seen += sum(map(len, group))
        due = max(1, round(seen * share))  # what one class rounds off, the next gets
        for same in group[:-1]:
            if len(held) + len(same) / 2 <= due:
                held += same
    spare = (group[0] for group in groups if len(group) > 1)  # if every set of copies is too large
    held = held or min(spare, key=len, default=held)
    return sorted(held)


def originals(rows: Sequence[Iterable[Any]]) -> list[int]:
    """For each row, the place of the first row that is the same."""
    by_hash: dict[int, int] = {}  # a hash takes far less memory than a row
    by_cells: dict[Hashable, int] = {}
    found = []
    for n, row in enumerate(rows):
        first = by_hash.setdefault(hash(key := _key(row)), n)
        found.append(
            first if first == n or _key(rows[first]) == key else by_cells.setdefault(key, n)
        )
    return found


def _key(row: Iterable[Any]) -> Hashable:
    cells = tuple(row)
    if all_finite(cells):
        return cells
    return tuple(map(_meaning, cells))


def _meaning(cell: Any) -> Hashable:
    """The same for "1" and 1.0, for "Yes" and "yes", and for every kind of gap."""
    try:
        return cell if type(cell) is Category else _spelled_once(cell)
    except (PuremlpError, TypeError):  # `fit` will say what is wrong with it
        return repr(cell)


@lru_cache(maxsize=4096)
def _spelled_once(cell: Hashable) -> Hashable:
    meant = read_cell(cell)
    return folded(meant) if isinstance(meant, str) and len(meant) > 2 else meant


def _classes(labels: Labels, stratify: bool) -> list[Hashable] | None:
    """The class of each row, or None if the labels are amounts."""
    classes = [tuple(label) if isinstance(label, list) else label for label in labels]
    count, words = len(set(classes)), any(isinstance(label, str) for label in classes)
    many = not words and count > min(len(classes) / 2, max(MOST_STRATA, len(classes) / 10))
    amounts = labels.task == "regression" or (many and not labels.task)
    return classes if stratify and not amounts else None


def _shuffled(
    rows: Sequence[Iterable[Any]], classes: Sequence[Hashable] | None, seed: int | None
) -> list[list[Copies]]:
    """The sets of copies, class by class, in a random order within each class."""
    copies: dict[int, Copies] = {}
    for n, first in enumerate(originals(rows)):
        copies.setdefault(first, []).append(n)
    groups: dict[Hashable, list[Copies]] = {}
    for first, same in copies.items():
        groups.setdefault(classes[first] if classes else None, []).append(same)
    rng = Random(seed)
    for group in groups.values():
        rng.shuffle(group)
    return list(groups.values())


def _split(rows: Rows, labels: Labels, held: list[int]) -> Split:
    sides = sorted(set(range(len(rows))).difference(held)), sorted(held)
    return Split(*((rows.take(places), labels.take(places)) for places in sides))
