"""The tricks that make `matmul` and `transpose` fast. Skip this file on a first reading.

Nothing here changes a result beyond rounding, and no equation knows that it exists.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, islice, repeat
from operator import mul
from typing import Any, cast

from .shapes import Matrix, Vector, shape

Numbers = Sequence[float]
Dots = Callable[[Iterable[Numbers], Iterable[Numbers]], Matrix]

# Measured break-even points, not exact ones: being somewhat off costs little.
LONGEST_UNROLLED = 12 if hasattr(math, "sumprod") else 100
SHORTEST_SPARSE = 24
DENSEST_SPARSE = 0.55

_sumprod = getattr(math, "sumprod", lambda u, v: sum(map(mul, u, v)))


class _Sparse:
    """A read-only vector that stores only its non-zero `values` and their `places`."""

    __slots__ = ("length", "places", "values")

    def __init__(self, length: int, places: list[int], values: Vector) -> None:
        self.length, self.places, self.values = length, places, values

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[float]:
        return map(dict(zip(self.places, self.values)).get, range(self.length), repeat(0.0))

    def __getitem__(self, i: int) -> float:
        return list(self)[i]


class _Fixed(list[Vector]):
    """The rows of a matrix that never changes, and so can keep its `columns` at hand."""

    columns: Matrix


def pack(records: Iterable[Vector]) -> Matrix:
    """The same records, read-only, with their non-zeros found once if most entries are zero

    Derived in fast-matmul.md#skipping-zeros.
    """
    records = iter(records)
    first = list(islice(records, 32))
    if not _mostly_zeros(first):
        return [*first, *records]
    places = list(range(len(first[0])))  # one int object for each place, shared by all records
    packed = [
        _Sparse(len(x), list(compress(places, x)), list(filter(None, x)))
        for x in chain(first, records)
    ]
    return cast(Matrix, packed)


def as_columns(records: Matrix) -> Matrix:
    """X = recordsᵀ, read-only, so that transposing it back costs nothing

    Derived in fast-matmul.md#never-transposing-twice.
    """
    return _fixed(flip(records), records)


def flip(A: Matrix) -> Matrix:
    """Aᵀ, from memory where A keeps it, and without a visit to the zeros where A is packed

    Derived in fast-matmul.md#never-transposing-twice.
    """
    if type(A) is _Fixed:
        return _fixed(A.columns, A)
    height, width = shape(A)
    if not isinstance(A[0], _Sparse):
        return [[*column] for column in zip(*A)]
    places: list[list[int]] = [[] for _ in range(width)]
    values: Matrix = [[] for _ in range(width)]
    for i, row in enumerate(cast(list[_Sparse], A)):
        for j, value in zip(row.places, row.values):
            places[j].append(i)
            values[j].append(value)
    return cast(Matrix, list(map(_Sparse, repeat(height), places, values)))


def product(A: Matrix, B: Matrix) -> Matrix:
    """A·B for shapes that `matmul` has checked, by the route that does the least work

    Derived in fast-matmul.md#choosing-the-route.
    """
    columns = B.columns if type(B) is _Fixed else list(zip(*B))
    if not isinstance(columns[0], _Sparse):
        return _dots(len(B))(A, columns)
    # Column j of A·B needs only those columns of A that meet a non-zero in column j of B.
    pick, zeros = list(zip(*A)).__getitem__, [0.0] * len(A)
    result = [
        _dots(len(b.values))([b.values], zip(*map(pick, b.places)))[0] if b.values else zeros
        for b in cast(list[_Sparse], columns)
    ]
    return [[*row] for row in zip(*result)]


def _fixed(rows: Matrix, columns: Matrix) -> Matrix:
    A = _Fixed(rows)
    A.columns = columns
    return A


def _mostly_zeros(sample: Matrix) -> bool:
    height, width = shape(sample)
    non_zeros = sum(width - x.count(0.0) for x in sample)
    return width >= SHORTEST_SPARSE and non_zeros <= DENSEST_SPARSE * height * width


@cache
def _dots(n: int) -> Dots:
    """A function that gives every u·v for two collections of vectors of length n."""
    if n > LONGEST_UNROLLED:
        return lambda U, V: [list(map(_sumprod, repeat(u), V)) for u in U]
    # A short sum is fastest written out in full: u0*v0 + u1*v1 + …
    u, v = ("".join(f"{name}{i}," for i in range(n)) for name in "uv")
    total = "+".join(f"u{i}*v{i}" for i in range(n))
    namespace: dict[str, Any] = {}
    exec(f"def dots(U, V): return [[{total} for {v} in V] for {u} in U]", namespace)
    return cast(Dots, namespace["dots"])
