from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puremlp import Layer
from puremlp.core import batch, scalar
from puremlp.core.activations import relu, relu_derivative, softmax_jacobian, tanh_derivative
from puremlp.core.matrix import apply, hadamard, matmul, transpose

from .strategies import (
    PAIRINGS,
    TOLERANCE,
    close,
    generators,
    problem,
    problems,
    random_matrix,
    worst_error,
)

every_pairing = pytest.mark.parametrize(("output", "loss"), PAIRINGS)


def column_by_column(f, *matrices):
    return transpose([f(*columns) for columns in zip(*map(transpose, matrices))])


def test_weighted_sum():
    Z = batch.weighted_sum([[1, 2], [3, 4]], [[1, 0, 1], [0, 1, 1]], [10, 20])
    assert Z == [[11, 12, 13], [23, 24, 27]]


def test_activate():
    assert batch.activate("relu", [[-1, 2], [3, -4]]) == [[0, 2], [3, 0]]
    two_records = batch.activate("softmax", [[1, 1], [2, 2], [3, 3]])
    assert transpose(two_records) == close([[0.0900, 0.2447, 0.6652]] * 2, 1e-4)


def test_short_delta():
    assert batch.short_delta([[0.25, 0.5], [0.75, 0.5]], [[1, 0], [0, 1]]) == [
        [-0.75, 0.5],
        [0.75, -0.5],
    ]


@given(generators)
def test_chain_sum(rng):
    dA, Z = random_matrix(rng, 3, 4), random_matrix(rng, 3, 4)
    expected = column_by_column(lambda da, z: scalar.chain_sum(da, softmax_jacobian(z)), dA, Z)
    assert batch.chain_sum(dA, Z) == close(expected)


def test_chain_product():
    assert batch.chain_product([[2, 3], [4, 5]], [[1, -1], [-1, 1]], relu_derivative) == [
        [2, 0],
        [0, 5],
    ]


@given(generators)
def test_hidden_delta(rng):
    W, dZ_next, Z = random_matrix(rng, 2, 3), random_matrix(rng, 2, 4), random_matrix(rng, 3, 4)
    expected = column_by_column(
        lambda delta, z: scalar.hidden_delta(delta, transpose(W), z, tanh_derivative), dZ_next, Z
    )
    assert batch.hidden_delta(W, dZ_next, Z, tanh_derivative) == close(expected)


def test_weight_gradient():
    assert batch.weight_gradient([[1, 3]], [[1, 0], [0, 1], [2, 2]]) == [[0.5, 1.5, 4]]


def test_bias_gradient():
    assert batch.bias_gradient([[1, 2, 6], [0, 0, -3]]) == [3, -1]


@given(problems("softmax", "cross_entropy"))
def test_forward(case):
    signals = batch.forward(case.network, case.X)
    for n, x in enumerate(case.records):
        column_n = [[transpose(matrix)[n] for matrix in layer] for layer in signals]
        assert column_n == close(scalar.forward(case.network, x))


@every_pairing
@given(data=st.data())
def test_loss(output, loss, data):
    network, records, targets = case = data.draw(problems(output, loss))
    each = [scalar.loss(network, scalar.forward(network, x), t) for x, t in zip(records, targets)]
    found = batch.loss(network, batch.forward(network, case.X), case.Y)
    assert found == close(sum(each) / len(each))


@every_pairing
@given(rng=generators)
def test_output_delta(output, loss, rng):
    case = problem(rng, [2, 4], output=output, loss=loss)
    ((_, Z, A),) = batch.forward(case.network, case.X)
    expected = column_by_column(lambda *v: scalar.output_delta(case.network, *v), Z, A, case.Y)
    assert batch.output_delta(case.network, Z, A, case.Y) == close(expected)


@every_pairing
@given(data=st.data())
def test_backward(output, loss, data):
    case = data.draw(problems(output, loss))
    gradients = batch.backward(case.network, batch.forward(case.network, case.X), case.Y)
    assert worst_error(gradients, case) < TOLERANCE


def written_out(case, slip=None):
    """Tutorial 2's gradients, with one of its silent errors or with none."""
    (_, Z1, A1), (_, _, A2) = batch.forward(case.network, case.X)
    W2 = case.network.layers[1].W
    dZ2 = batch.short_delta(A2, case.Y)
    back = W2 if slip == "W2 for W2ᵀ" else transpose(W2)
    dZ1 = hadamard(matmul(back, dZ2), apply(relu if slip == "g for g′" else relu_derivative, Z1))
    if slip == "dZ² for dZ¹":
        dZ1 = dZ2
    dW2, db2 = batch.weight_gradient(dZ2, A1), batch.bias_gradient(dZ2)
    if slip == "Σ dZ with no axis":
        db2 = [sum(db2)] * len(db2)
    if slip == "forward pass with W2ᵀ":  # W2 is stored transposed, but dW2 is not made to match
        dW2 = transpose(dW2)
    return [Layer(batch.weight_gradient(dZ1, case.X), batch.bias_gradient(dZ1)), Layer(dW2, db2)]


@pytest.mark.parametrize(
    "slip", ["dZ² for dZ¹", "forward pass with W2ᵀ", "W2 for W2ᵀ", "g for g′", "Σ dZ with no axis"]
)
def test_the_gradient_check_catches_each_silent_error(slip):
    case = problem(Random(0), [5, 4, 4], hidden="relu", m=6)  # equal widths hide them from shapes
    assert worst_error(written_out(case), case) < TOLERANCE
    assert worst_error(written_out(case, slip), case) > 0.1
