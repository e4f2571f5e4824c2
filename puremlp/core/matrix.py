"""Linear algebra on plain lists. No function changes its arguments."""

from collections.abc import Callable

from . import kernels
from .errors import PuremlpError
from .shapes import Matrix, Vector, indices, pairs, shape


def dot(u: Vector, v: Vector) -> float:
    """u·v = Σᵢ uᵢ vᵢ

    Derived in what-a-network-does.md#a-neuron.
    """
    return sum([u[i] * v[i] for i in indices(u, v)])


def transpose_by_definition(A: Matrix) -> Matrix:
    """Aᵀᵢⱼ = Aⱼᵢ

    An n × m matrix becomes m × n.
    Derived in batch-backpropagation.md#transpose.
    """
    n, m = shape(A)
    return [[A[j][i] for j in range(n)] for i in range(m)]


def transpose(A: Matrix) -> Matrix:
    """Aᵀ: the same matrix as `transpose_by_definition`, found faster

    Derived in notation.md#transpose.
    """
    return kernels.flip(A)


def matmul_by_definition(A: Matrix, B: Matrix) -> Matrix:
    """(A·B)ᵢⱼ = (row i of A) · (column j of B)

    A is n × k and B is k × m, so A·B is n × m.
    Derived in batch-backpropagation.md#matrix-product.
    """
    B_columns = transpose_by_definition(B)
    return [[dot(row, column) for column in B_columns] for row in A]


def matmul(A: Matrix, B: Matrix) -> Matrix:
    """A·B: the same product as `matmul_by_definition`, found faster

    Derived in notation.md#matrix-product.
    """
    try:
        return kernels.product(A, B)
    except (ValueError, TypeError, IndexError):
        (n, k), (rows, m) = shape(A), shape(B)
        if k == rows:
            raise
        raise PuremlpError(
            f"A {n} × {k} matrix cannot multiply a {rows} × {m} one: "
            "the first needs as many columns as the second has rows. Is a transpose missing?"
        ) from None


def subtract(A: Matrix, B: Matrix) -> Matrix:
    """(A − B)ᵢⱼ = Aᵢⱼ − Bᵢⱼ

    Derived in notation.md#entry-by-entry.
    """
    return [[a - b for a, b in pairs(row_a, row_b)] for row_a, row_b in pairs(A, B)]


def hadamard(A: Matrix, B: Matrix) -> Matrix:
    """(A ⊙ B)ᵢⱼ = Aᵢⱼ Bᵢⱼ

    Derived in batch-backpropagation.md#hidden-delta.
    """
    return [[a * b for a, b in pairs(row_a, row_b)] for row_a, row_b in pairs(A, B)]


def scale(c: float, A: Matrix) -> Matrix:
    """(c·A)ᵢⱼ = c Aᵢⱼ

    Derived in notation.md#entry-by-entry.
    """
    return [[c * a for a in row] for row in A]


def apply(g: Callable[[float], float], A: Matrix) -> Matrix:
    """g(A)ᵢⱼ = g(Aᵢⱼ)

    Derived in notation.md#entry-by-entry.
    """
    return [[g(a) for a in row] for row in A]


def apply_to_columns(g: Callable[[Vector], Vector], A: Matrix) -> Matrix:
    """column j of the result = g(column j of A)

    Derived in notation.md#rows-and-columns.
    """
    return transpose([g(column) for column in transpose(A)])


def add_to_columns(A: Matrix, b: Vector) -> Matrix:
    """(A + b)ᵢⱼ = Aᵢⱼ + bᵢ

    A is n × m, and b has n entries.
    Derived in notation.md#rows-and-columns.
    """
    return [[a + b_i for a in row] for row, b_i in pairs(A, b)]


def row_sums(A: Matrix) -> Vector:
    """sᵢ = Σⱼ Aᵢⱼ

    Derived in notation.md#rows-and-columns.
    """
    return [sum(row) for row in A]
