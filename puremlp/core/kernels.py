"""The tricks that make `matmul` and `transpose` fast. Skip this file on a first reading.

Nothing here changes a result beyond rounding, and no equation knows that it exists.
"""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, compress, islice, repeat
from operator import itemgetter, mul
from typing import Any, cast

from .shapes import Matrix, Vector, shape

Numbers = Sequence[float]
Dots = Callable[[Iterable[Numbers], Iterable[Numbers]], Matrix]

# Break-even points, roughly measured: being somewhat off costs little.
LONGEST_UNROLLED = 100 if sys.platform == "emscripten" else 16 if hasattr(math, "sumprod") else 320
LARGEST_UNROLLED = 256  # entries in a matrix that is unpacked whole
SHORTEST_SPARSE = 24  # entries in a vector
DENSEST_SPARSE = 0.6  # the share of them that are not zero
LONGEST_ZIPPED = 1000  # an iterator for each of more vectors keeps the garbage collector busy
FEW = 12  # rows or columns: too few to repay a search for zeros, or a transpose

_sumprod = getattr(math, "sumprod", lambda u, v: sum(map(mul, u, v)))

# A short sum is fastest written out in full, as u0*v0 + u1*v1 + …
_UNROLLED = """
def unrolled(U, V):
    result = []
    for {u} in U:
        row = []
        for {v} in V:
            row.append({total})
        result.append(row)
    return result
"""

# For a small B, so is a whole row of A·B, and no inner loop is left.
_UNROLLED_ROWS = """
def unrolled(A, B):
    {B} = B
    result = []
    for {a} in A:
        result.append([{totals}])
    return result
"""


class _Sparse:
    """A read-only vector that stores only its non-zero `values` and their `places`."""

    __slots__ = ("length", "places", "values")

    def __init__(self, length: int, places: Sequence[int], values: Numbers) -> None:
        self.length, self.places, self.values = length, places, values

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[float]:
        return map(dict(zip(self.places, self.values)).get, range(self.length), repeat(0.0))

    def __getitem__(self, i: int) -> float:
        return list(self)[i]


class _Fixed(list[Any]):
    """The rows of a matrix that cannot be changed, and so can keep its `columns` at hand."""

    __slots__ = ("columns",)
    columns: Sequence[Numbers]

    def _refuse(self, *arguments: Any, **options: Any) -> Any:
        raise TypeError("This matrix is read-only. Change a copy: [list(row) for row in X].")

    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = extend = insert = pop = remove = clear = reverse = sort = _refuse

    def __reduce__(self) -> Any:  # copy and pickle would otherwise append
        return _fixed, ([*self], [*self.columns])


def pack(records: Iterable[Vector]) -> Matrix:
    """The same records, read-only, with their non-zeros found once if most entries are zero

    Derived in fast-matmul.md#skipping-zeros.
    """
    records = iter(records)
    first = list(islice(records, 16))
    if isinstance(first[0], _Sparse):
        return [*first, *records]
    if not _mostly_zeros(first):
        # Tuples, like any other columns: Python tunes a loop to one type.
        return cast(Matrix, [*map(tuple, chain(first, records))])
    return cast(Matrix, _packed(chain(first, records), len(first[0])))


def as_columns(records: Matrix) -> Matrix:
    """X = recordsᵀ, read-only, so that transposing it back costs nothing

    Derived in fast-matmul.md#never-transposing-twice.
    """
    if isinstance(records[0], _Sparse):
        return _fixed(flip(records), [*records])
    shape(records)  # refuses uneven rows
    return _fixed(zip(*records), [*map(tuple, records)])


def flip(A: Matrix) -> Matrix:
    """Aᵀ, from memory where A keeps it, and without a visit to the zeros where A is packed

    Derived in fast-matmul.md#never-transposing-twice.
    """
    if isinstance(A, _Fixed):
        return _fixed(A.columns, A)
    height, width = shape(A)
    if not isinstance(A[0], _Sparse):
        return [[*column] for column in zip(*A)]
    places: list[list[int]] = [[] for _ in range(width)]
    values: Matrix = [[] for _ in range(width)]
    for i, row in enumerate(cast("list[_Sparse]", A)):
        for j, value in zip(row.places, row.values):
            places[j].append(i)
            values[j].append(value)
    return cast(Matrix, list(map(_Sparse, repeat(height), places, values)))


def product(A: Matrix, B: Matrix) -> Matrix:
    """A·B by the route that does the least work. Shapes that do not fit raise a ValueError

    Derived in fast-matmul.md#choosing-the-route.
    """
    k, m = len(B), len(B[0])
    if 0 < k * m <= LARGEST_UNROLLED and A and not isinstance(B[0], _Sparse):
        return _times(k, m)(A, B)  # which checks every length as it unpacks
    if shape(A)[1] != shape(B)[0]:
        raise ValueError
    if k == 1:  # nothing to add up, as in dW for a batch of one
        row = [*B[0]]
        return [[a * b for b in row] for (a,) in A]
    columns: Sequence[Any] = B.columns if isinstance(B, _Fixed) else [*zip(*B)]
    if isinstance(columns[0], _Sparse):
        return _times_sparse(A, columns)
    if k >= SHORTEST_SPARSE:
        if len(A) >= FEW and _mostly_zeros([columns[0], columns[-1]]):
            return _times_sparse(A, _packed(columns, k))
        if len(columns) >= FEW and k <= LONGEST_ZIPPED and _mostly_zeros([A[0], A[-1]]):
            return _combinations(_packed(A, k), B)
    return _dots(k)(A, columns)


def _fixed(rows: Iterable[Numbers], columns: Sequence[Numbers]) -> Matrix:
    A = _Fixed(rows)
    A.columns = columns
    return A


def _times_sparse(A: Matrix, columns: Sequence[_Sparse]) -> Matrix:
    """Column j of A·B needs only those columns of A that meet a non-zero in column j of B."""
    if min(len(A), len(columns)) >= FEW and len(A[0]) <= LONGEST_ZIPPED:
        return [*map(list, zip(*_combinations(columns, [*zip(*A)])))]
    # Or, with no transpose, pick those entries out of each row of A.
    zeros = [0.0] * len(A)
    result = [
        _dots(len(b.values))([b.values], map(_picker(b.places), A))[0] if b.values else zeros
        for b in columns
    ]
    return [*map(list, zip(*result))]


def _combinations(weights: Iterable[_Sparse], vectors: Sequence[Numbers]) -> Matrix:
    """Σᵢ wᵢ · vectors[i] for each w, over its non-zeros alone."""
    pick, length = vectors.__getitem__, len(vectors[0])
    return [
        _dots(len(w.values))([w.values], zip(*map(pick, w.places)))[0]
        if w.values
        else [0.0] * length
        for w in weights
    ]


def _picker(places: Sequence[int]) -> Callable[[Vector], Numbers]:
    # Given one place, itemgetter would return a bare number.
    return itemgetter(*places) if len(places) > 1 else itemgetter(slice(places[0], places[0] + 1))


def _packed(vectors: Iterable[Numbers], length: int) -> list[_Sparse]:
    places = [*range(length)]  # one int object for each place, shared by all the vectors
    return [_Sparse(length, (*compress(places, v),), (*filter(None, v),)) for v in vectors]


def _mostly_zeros(sample: Sequence[Numbers]) -> bool:
    length = len(sample[0])
    non_zeros = sum([len([*filter(None, v)]) for v in sample])
    return length >= SHORTEST_SPARSE and non_zeros <= DENSEST_SPARSE * length * len(sample)


@cache
def _dots(n: int) -> Dots:
    """A function that gives every u·v for two collections of vectors of length n."""
    if n > LONGEST_UNROLLED:
        return lambda U, V: [[*map(_sumprod, repeat(u), V)] for u in U]
    total = "+".join(f"u{i}*v{i}" for i in range(n))
    return _compiled(_UNROLLED.format(u=_names("u", n), v=_names("v", n), total=total))


@cache
def _times(k: int, m: int) -> Dots:
    """A function that gives A·B for any B of k rows and m columns."""
    B = "".join(f"({_names(f'b{i}_', m)})," for i in range(k))
    totals = ",".join("+".join(f"a{i}*b{i}_{j}" for i in range(k)) for j in range(m))
    return _compiled(_UNROLLED_ROWS.format(B=B, a=_names("a", k), totals=totals))


def _names(letter: str, n: int) -> str:
    return "".join(f"{letter}{i}," for i in range(n))


def _compiled(source: str) -> Dots:
    namespace: dict[str, Any] = {}
    exec(source, namespace)
    return cast(Dots, namespace["unrolled"])
