"""Files to start from: the forward pass is given, and the backward pass is left to write."""

from ...core.activations import ELEMENTWISE
from ...core.errors import one_of
from .forms import as_form

_SOURCES = {
    "batch": '''\
from puremlp.core.activations import {g}, {g}_derivative, softmax
from puremlp.core.matrix import (
    add_to_columns, apply, apply_to_columns, hadamard,
    matmul, row_sums, scale, subtract, transpose,
)


def gradients(W1, b1, W2, b2, X, Y):
    """The gradients of the mean cross-entropy of m records.

    W1 is hidden × inputs and W2 is outputs × hidden; b1 and b2 are flat.
    X is inputs × m, and Y is outputs × m with a one-hot target in each column.
    """
    m = len(X[0])

    Z1 = add_to_columns(matmul(W1, X), b1)
    A1 = apply({g}, Z1)
    Z2 = add_to_columns(matmul(W2, A1), b2)
    A2 = apply_to_columns(softmax, Z2)

    # Replace each None. You can run the check after every step.
    dZ2 = None  # outputs × m
    dW2 = None  # shaped like W2
    db2 = None  # shaped like b2
    dZ1 = None  # hidden × m
    dW1 = None  # shaped like W1
    db1 = None  # shaped like b1
    return dW1, db1, dW2, db2
''',
    "rows": '''\
from puremlp.core.activations import {g}, {g}_derivative, softmax
from puremlp.core.matrix import apply, hadamard, matmul, row_sums, scale, subtract, transpose


def gradients(W1, b1, W2, b2, X, Y):
    """The gradients of the mean cross-entropy of m records.

    W1 is inputs × hidden and W2 is hidden × outputs; b1 and b2 are flat.
    X is m × inputs, and Y is m × outputs with a one-hot target in each row.
    """
    m = len(X)

    Z1 = [[z + b for z, b in zip(row, b1)] for row in matmul(X, W1)]
    A1 = apply({g}, Z1)
    Z2 = [[z + b for z, b in zip(row, b2)] for row in matmul(A1, W2)]
    A2 = [softmax(row) for row in Z2]

    # Replace each None. You can run the check after every step.
    dZ2 = None  # m × outputs
    dW2 = None  # shaped like W2
    db2 = None  # shaped like b2
    dZ1 = None  # m × hidden
    dW1 = None  # shaped like W1
    db1 = None  # shaped like b1
    return dW1, db1, dW2, db2
''',
    "scalar": '''\
from puremlp.core.activations import {g}, {g}_derivative, softmax


def gradients(w_1, bias_1, w_2, bias_2, x, t):
    """The gradients of the cross-entropy of one record x, with the one-hot target t.

    w_1[i][j] is the weight from input i to hidden unit j,
    and w_2[i][j] is the weight from hidden unit i to output j.
    """
    inputs, hidden, outputs = range(len(x)), range(len(bias_1)), range(len(t))

    z_1 = [sum(x[i] * w_1[i][j] for i in inputs) + bias_1[j] for j in hidden]
    a_1 = [{g}(z_1[j]) for j in hidden]
    z_2 = [sum(a_1[i] * w_2[i][j] for i in hidden) + bias_2[j] for j in outputs]
    y = softmax(z_2)

    # Replace each None. You can run the check after every step.
    delta_2 = None  # one for each output
    dw_2 = None  # shaped like w_2
    dbias_2 = None  # shaped like bias_2
    delta_1 = None  # one for each hidden unit
    dw_1 = None  # shaped like w_1
    dbias_1 = None  # shaped like bias_1
    return dw_1, dbias_1, dw_2, dbias_2
''',
}


def starter(form: str = "batch", activation: str | None = None) -> str:
    """The source of a `gradients` function for a learner to finish."""
    usual = as_form(form).activation
    return _SOURCES[form].format(g=one_of("activation", activation or usual, ELEMENTWISE))
