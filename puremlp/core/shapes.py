"""Vectors, matrices, and ways to walk over them that refuse when the sizes disagree.

Python's own `zip` stops at the shorter list without a word, which would hide a wrong shape.
"""

from collections.abc import Iterator, Sequence, Sized
from typing import NoReturn, TypeVar

from .errors import PuremlpError

Vector = list[float]
Matrix = list[Vector]  # a list of rows: A[i][j] is in row i and column j

T = TypeVar("T")
U = TypeVar("U")


def shape(A: Matrix) -> tuple[int, int]:
    """(rows, columns)

    Derived in notation.md#shapes.
    """
    try:
        width = len(A[0])
        for row in A:
            if len(row) != width:
                raise PuremlpError(f"This matrix has rows of {width} and of {len(row)} numbers.")
    except (TypeError, IndexError):
        width = 0
    if not width:
        raise PuremlpError("A matrix is a list of rows, each a list of numbers: [[1, 2], [3, 4]].")
    return len(A), width


def indices(u: Sized, v: Sized) -> range:
    """i = 0, 1, …, n − 1, for two lists of the same length n

    Derived in notation.md#shapes.
    """
    return range(len(u)) if len(u) == len(v) else _mismatch(u, v)


def pairs(u: Sequence[T], v: Sequence[U]) -> Iterator[tuple[T, U]]:
    """(u₀, v₀), (u₁, v₁), …, for two lists of the same length

    Derived in notation.md#shapes.
    """
    return zip(u, v) if len(u) == len(v) else _mismatch(u, v)


def _mismatch(u: Sized, v: Sized) -> NoReturn:
    raise PuremlpError(f"The shapes do not match: {len(u)} entries cannot pair with {len(v)}.")
