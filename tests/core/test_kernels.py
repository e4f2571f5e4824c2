from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp.core.kernels import as_columns, flip, pack, product
from puremlp.core.matrix import matmul, matmul_by_definition, transpose

from .strategies import close, generators, random_matrix

densities = st.sampled_from([0.0, 0.02, 0.2, 0.5, 1.0])
records = st.builds(
    random_matrix, generators, st.sampled_from([1, 3, 70]), st.sampled_from([2, 30, 260]), densities
)


def plain(A):
    return [list(row) for row in A]


@given(records)
def test_pack(rows):
    packed = pack(iter(rows))
    assert plain(packed) == rows
    assert [(len(row), row[1], row[-1]) for row in packed] == [(len(r), r[1], r[-1]) for r in rows]


@pytest.mark.parametrize(
    ("width", "non_zeros", "packed"), [(100, 20, True), (100, 90, False), (5, 1, False)]
)
def test_only_long_records_with_many_zeros_are_packed(width, non_zeros, packed):
    (row,) = pack([[1.0] * non_zeros + [0.0] * (width - non_zeros)])
    assert isinstance(row, tuple) is not packed


def test_packing_reads_the_records_one_at_a_time():
    """All of MNIST would not fit in memory unpacked. Here each record overwrites the last."""

    def records():
        record = [0.0] * 30
        for n in range(1, 200):
            record[0] = float(n)
            yield record

    assert [row[0] for row in pack(records())][100:] == list(range(101, 200))


@given(records)
def test_as_columns(rows):
    packed = pack(rows)
    X = as_columns(packed)
    assert plain(X) == transpose(rows)
    assert all(back is row for back, row in zip(transpose(X), packed, strict=True))
    assert plain(transpose(transpose(X))) == plain(X)


@given(records)
def test_flip(rows):
    assert plain(flip(pack(rows))) == flip(rows) == [list(column) for column in zip(*rows)]


@given(records, generators, st.sampled_from([1, 4, 13]))
def test_product(rows, rng, units):
    X, plain_X = as_columns(pack(rows)), transpose(rows)
    W, dZ = random_matrix(rng, units, len(rows[0])), random_matrix(rng, units, len(rows))
    assert product(W, X) == close(matmul_by_definition(W, plain_X))
    assert product(dZ, transpose(X)) == close(matmul_by_definition(dZ, rows))
    assert matmul(transpose(X), transpose(W)) == close(matmul_by_definition(rows, transpose(W)))


@pytest.mark.parametrize("packed", [False, True])
def test_columns_cannot_drift_from_their_transpose(packed):
    rows = [[1.0] + [0.0] * 29, [0.0] * 29 + [2.0]]
    X = as_columns(pack(rows) if packed else rows)
    for matrix in (X, transpose(X)):
        with pytest.raises(TypeError):
            matrix[0][0] = 9.0
        with pytest.raises(TypeError):
            matrix[0] = [9.0, 9.0]
        with pytest.raises(TypeError):
            matrix.append([9.0, 9.0])
    rows[0][0] = 9.0
    assert matmul([[1.0] * 30], deepcopy(X)) == matmul([[1.0] * 30], plain(X)) == [[1, 2]]
