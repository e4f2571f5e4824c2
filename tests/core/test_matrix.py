from copy import deepcopy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp import PuremlpError
from puremlp.core import matrix
from puremlp.core.matrix import matmul, matmul_by_definition, scale, subtract, transpose

from .strategies import close, generators, matrices, numbers, random_matrix, sizes, vector_pairs

A = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]
B = [[7.0, 9.0, 0.0], [-1.0, 2.0, 0.5]]
RAGGED = [[1.0, 2.0, 3.0], [4.0, 5.0]]

chains = st.tuples(sizes, sizes, sizes, sizes).flatmap(
    lambda n: st.tuples(matrices(n[0], n[1]), matrices(n[1], n[2]), matrices(n[2], n[3]))
)


@given(vector_pairs())
def test_dot(pair):
    assert matrix.dot([1, 2, 3], [4, -5, 6]) == 12
    assert matrix.dot(*pair) == matrix.dot(*reversed(pair))


def test_transpose_by_definition():
    assert matrix.transpose_by_definition(A) == [[1, 4], [2, 5], [3, 6]]


@given(chains)
def test_transpose(chain):
    P, Q, _ = chain
    assert transpose(P) == matrix.transpose_by_definition(P)
    assert transpose(transpose(P)) == P
    assert transpose(matmul(P, Q)) == close(matmul(transpose(Q), transpose(P)))


def test_matmul_by_definition():
    assert matmul_by_definition(A, transpose(B)) == [[25, 4.5], [73, 9]]


@given(generators, st.lists(st.sampled_from([1, 2, 3, 12, 13, 40, 101]), min_size=3, max_size=3))
def test_matmul(rng, lengths):
    n, k, m = lengths
    P = random_matrix(rng, min(n, 13), k, density=rng.choice([0.03, 0.4, 1]))
    Q = random_matrix(rng, k, m, density=rng.choice([0.03, 0.4, 1]))
    assert matmul(P, Q) == close(matmul_by_definition(P, Q))


@pytest.mark.parametrize("densities", [(0.05, 1), (1, 0.05)])
@pytest.mark.parametrize(("n", "k", "m"), [(13, 30, 13), (13, 30, 2), (2, 30, 13), (13, 1100, 13)])
def test_every_route_around_the_zeros(n, k, m, densities):
    rng = Random(0)
    P, Q = random_matrix(rng, n, k, densities[0]), random_matrix(rng, k, m, densities[1])
    product = matmul(P, Q)
    assert product == close(matmul_by_definition(P, Q))
    assert len(set(map(id, product))) == n and {type(row) for row in product} == {list}


@given(chains, numbers)
def test_the_laws_of_the_product(chain, c):
    P, Q, R = chain
    identity = [[float(i == j) for j in range(len(P))] for i in range(len(P))]
    squares = matrix.hadamard(Q, Q)
    assert matmul(identity, P) == P
    assert matmul(matmul(P, Q), R) == close(matmul(P, matmul(Q, R)))
    assert matmul(P, subtract(Q, squares)) == close(subtract(matmul(P, Q), matmul(P, squares)))
    assert matmul(scale(c, P), Q) == close(scale(c, matmul(P, Q)))


def test_subtract():
    assert subtract(A, B) == [[-6, -7, 3], [5, 3, 5.5]]


def test_hadamard():
    assert matrix.hadamard(A, B) == [[7, 18, 0], [-4, 10, 3]]


def test_scale():
    assert scale(-2, A) == [[-2, -4, -6], [-8, -10, -12]]


def test_apply():
    assert matrix.apply(lambda a: a * a, A) == [[1, 4, 9], [16, 25, 36]]


def test_apply_to_columns():
    assert matrix.apply_to_columns(sorted, B) == [[-1, 2, 0], [7, 9, 0.5]]


def test_add_to_columns():
    assert matrix.add_to_columns(A, [10, 20]) == [[11, 12, 13], [24, 25, 26]]


def test_row_sums():
    assert matrix.row_sums(A) == [6, 15]


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (matrix.dot, ([1, 2], [1])),
        (transpose, (RAGGED,)),
        (matmul, (A, [1, 2, 3])),
        (matmul, (RAGGED, transpose(A))),
        (matmul, (transpose(A), RAGGED)),
        (matmul_by_definition, (A, A)),
        (subtract, (A, A[:1])),
        (subtract, (A, RAGGED)),
        (matrix.hadamard, (A[:1], A)),
        (matrix.hadamard, (RAGGED, A)),
        (matrix.add_to_columns, (A, [1, 2, 3])),
        (matrix.apply_to_columns, (sorted, RAGGED)),
    ],
)
def test_a_wrong_shape_is_never_cut_to_fit(function, arguments):
    with pytest.raises(PuremlpError):
        function(*arguments)


def test_a_product_that_does_not_fit_names_both_shapes():
    with pytest.raises(PuremlpError, match="2 × 3 matrix cannot multiply a 2 × 3"):
        matmul(A, B)


def test_results_share_no_row_with_their_arguments():
    before = deepcopy(A)
    for result in (transpose(transpose(A)), scale(1, A), matmul([[1, 0], [0, 1]], A)):
        result[0][0] = 99
    assert before == A
