"""Whole submissions in the styles that students use. All are model-written, and all are right.

Each has the network that it is right for, and edits that put a mistake into it.
"""

from typing import NamedTuple


class Submission(NamedTuple):
    network: str
    source: str
    mistakes: dict  # from a name to a list of edits, each (old text, new text, old text, …)


COLUMN_BIASES = Submission(
    "ReLU units, softmax outputs and cross-entropy",
    """
import numpy as np

def softmax(Z):
    E = np.exp(Z - np.max(Z, axis=0, keepdims=True))
    return E / np.sum(E, axis=0, keepdims=True)

def gradients(W1, b1, W2, b2, X, Y):
    m = X.shape[1]
    Z1 = W1.dot(X) + b1
    A1 = np.maximum(Z1, 0)
    A2 = softmax(W2.dot(A1) + b2)
    dZ2 = A2 - Y
    dW2 = 1 / m * dZ2.dot(A1.T)
    db2 = 1 / m * np.sum(dZ2, axis=1, keepdims=True)
    dZ1 = W2.T.dot(dZ2) * (Z1 > 0)
    dW1 = 1 / m * dZ1.dot(X.T)
    db1 = 1 / m * np.sum(dZ1, axis=1, keepdims=True)
    return dW1, db1, dW2, db2
""",
    {
        "wrong-batch-size": [
            ("X.shape[1]", "X.shape[0]"),
            ("X.shape[1]", "len(Y)"),
            ("X.shape[1]", "Y.size"),
            ("X.shape[1]", "41000"),
        ],
        "wrong-layer-input": [("A1.T", "Z1.T"), ("A1.T", "A2.T"), ("X.T", "A1.T")],
        "other-derivative": [("(Z1 > 0)", "(1 - A1**2)"), ("(Z1 > 0)", "A1 * (1 - A1)")],
        "wrong-order": [
            ("dW1, db1, dW2, db2", "dW2, db2, dW1, db1"),
            ("dW1, db1, dW2, db2", "dW1, dW2, db1, db2"),
        ],
        "bias-wrong-axis": [("+ b1", "+ b1.reshape(1, -1)"), ("+ b2", "+ b2.ravel()")],
        "extra-transpose": [("softmax(W2.dot", "softmax(W2.T.dot")],
        "capped-activation": [
            ("np.maximum(Z1, 0)", "np.clip(Z1, 0, 6)"),
            ("np.maximum(Z1, 0)", "np.clip(Z1, 0, 6)", "(Z1 > 0)", "(Z1 > 0) * (Z1 < 6)"),
            ("(Z1 > 0)", "(Z1 > 0) * (Z1 < 20)"),
        ],
        "clipped-gradient": [
            ("dW1, db1, dW2, db2", "[np.clip(d, -5, 5) for d in (dW1, db1, dW2, db2)]"),
            ("return dW1", "return dW1 / max(1, np.linalg.norm(dW1) / 100)"),
            ("dW2, db2\n", "dW2.clip(-5, 5), db2\n"),
        ],
        "softmax-overflow": [("np.max(Z", "np.min(Z"), ("np.max(Z", "np.mean(Z")],
    },
)

LABELS = Submission(
    "ReLU units, softmax outputs and cross-entropy",
    """
import numpy as np

def one_hot(Y, classes):
    hot = np.zeros((Y.size, classes))
    hot[np.arange(Y.size), Y] = 1
    return hot.T

def gradients(W1, b1, W2, b2, X, Y):
    m = Y.size
    Z1 = W1 @ X + b1
    A1 = Z1 * (Z1 > 0)
    Z2 = W2 @ A1 + b2
    E = np.exp(Z2 - Z2.max(0))
    dZ2 = E / sum(E) - one_hot(Y, len(W2))
    dZ1 = W2.T @ dZ2 * (Z1 > 0)
    return dZ1 @ X.T / m, dZ1.mean(1), dZ2 @ A1.T / m, dZ2.mean(1)
""",
    {
        "one-hot-size": [("len(W2)", "Y.max() + 1")],
        "softmax-overflow": [(" - Z2.max(0)", "")],
        "missing-transpose": [("W2.T", "W2")],
    },
)

ROWS_WITH_TRAINING = Submission(
    "sigmoid units, sigmoid outputs and squared error",
    """
import numpy as np

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def sigmoid_derivative(a):
    return a * (1 - a)

def gradients(W1, b1, W2, b2, X, y):
    hidden = sigmoid(np.dot(X, W1) + b1)
    out = sigmoid(np.dot(hidden, W2) + b2)
    error = out - y
    d_out = error * sigmoid_derivative(out)
    d_hidden = d_out.dot(W2.T) * sigmoid_derivative(hidden)
    n = len(X)
    print("error", abs(error).mean())
    return X.T.dot(d_hidden) / n, d_hidden.sum(0, keepdims=True) / n, \\
        hidden.T.dot(d_out) / n, d_out.sum(0, keepdims=True) / n

X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
weights = [np.random.randn(*shape) for shape in [(2, 4), (1, 4), (4, 1), (1, 1)]]
for epoch in range(20):
    for w, d in zip(weights, gradients(*weights, X, y)):
        w -= 0.5 * d
""",
    {
        "error-for-delta": [
            ("d_out.dot", "error.dot"),
            ("hidden.T.dot(d_out", "hidden.T.dot(error"),
        ],
        "derivative-of-output": [("a * (1 - a)", "sigmoid(a) * (1 - sigmoid(a))")],
        "other-derivative": [("sigmoid_derivative(hidden)", "(1 - hidden**2)")],
        "flipped-sign": [("out - y", "y - out")],
        "wrong-batch-size": [("len(X)", "X.shape[1]")],
        "bias-wrong-axis": [("+ b1", "+ b1.reshape(-1, 1)")],
        "bias-wrong-sum": [("sum(0,", "sum(1,")],
    },
)

ROWS_WITH_LABELS = Submission(
    "leaky ReLU (slope 0.2) units, softmax outputs and cross-entropy",
    """
import numpy as np

def gradients(X, y, W1, b1, W2, b2):
    N = X.shape[0]
    z = X @ W1 + b1
    h = np.where(z > 0, z, 0.2 * z)
    scores = h @ W2 + b2
    probs = np.exp(scores - scores.max(axis=1, keepdims=True))
    probs /= probs.sum(axis=1, keepdims=True)
    probs[range(N), y] -= 1
    probs /= N
    dh = probs @ W2.T
    dh[z <= 0] *= 0.2
    return {"W2": h.T @ probs, "b2": probs.sum(axis=0), "W1": X.T @ dh, "b1": dh.sum(axis=0)}
""",
    {
        "other-derivative": [("*= 0.2", "= 0"), ("*= 0.2", "*= 0.01")],
        "missing-mean": [("    probs /= N\n", "")],
        "softmax-wrong-axis": [("axis=1", "axis=0")],
    },
)

MEAN_SQUARED_ERROR = Submission(
    "tanh units, identity outputs and mean squared error",
    """
import numpy as np

def gradients(W1, b1, W2, b2, X, Y):
    X, Y, W1, W2 = map(np.float32, (X, Y, W1, W2))
    Z = X @ W1.T + np.float32(b1)
    H = np.tanh(Z)
    D2 = 2 * (H @ W2.T + np.float32(b2) - Y) / Y.size
    D1 = D2 @ W2 * (1 - H**2)
    return [(D1.T @ X, D1.sum(0)), (D2.T @ H, D2.sum(0))]
""",
    {
        "derivative-formula": [("1 - H**2", "1 - Z**2"), ("1 - H**2", "1 + H**2")],
        "flipped-sign": [("= 2 *", "= -2 *")],
    },
)

ONE_OUTPUT = Submission(
    "tanh units, sigmoid outputs and binary cross-entropy, with a single output",
    """
import numpy as np

def gradients(W1, b1, W2, b2, X, Y):
    m = X.shape[1]
    A1 = np.tanh(np.dot(W1, X) + b1)
    A2 = 1 / (1 + np.exp(-(np.dot(W2, A1) + b2)))
    assert A2.shape == (1, m)
    dZ2 = A2 - Y
    dZ1 = np.dot(W2.T, dZ2) * (1 - np.power(A1, 2))
    return {
        "dW1": np.dot(dZ1, X.T) / m, "db1": np.sum(dZ1, axis=1, keepdims=True) / m,
        "dW2": np.dot(dZ2, A1.T) / m, "db2": np.sum(dZ2) / m,
    }
""",
    {"missing-mean": [(" / m", "")], "derivative-formula": [("1 - np.power", "1 + np.power")]},
)

A_CLASS = Submission(
    "sigmoid units, sigmoid outputs and squared error",
    """
import numpy as np

class Net:
    def __init__(self, weights, biases):
        self.weights, self.biases = weights, biases

    def outputs(self, x):
        found = [x]
        for w, b in zip(self.weights, self.biases):
            found.append(1 / (1 + np.exp(-(w @ found[-1] + b))))
        return found

    def backprop(self, x, y):
        *inputs, a = self.outputs(x)
        delta, nabla_b, nabla_w = (a - y) * a * (1 - a), [], []
        for w, a in zip(self.weights[::-1], inputs[::-1]):
            nabla_b.insert(0, delta)
            nabla_w.insert(0, delta @ a.T)
            delta = w.T @ delta * a * (1 - a)
        return nabla_b, nabla_w

def gradients(W1, b1, W2, b2, x, y):
    (db1, db2), (dW1, dW2) = Net([W1, W2], [b1, b2]).backprop(x, y)
    return dW1, db1, dW2, db2
""",
    {"missing-derivative": [("@ delta * a * (1 - a)", "@ delta")]},
)

PLAIN_LOOPS = Submission(
    "tanh units, sigmoid outputs and squared error without the ½",
    """
from math import exp, tanh

def gradients(w_1, bias_1, w_2, bias_2, x, t):
    a = [tanh(b + sum(x[i] * w_1[i][j] for i in range(len(x)))) for j, b in enumerate(bias_1)]
    z = [b + sum(a[j] * w_2[j][k] for j in range(len(a))) for k, b in enumerate(bias_2)]
    y = [1 / (1 + exp(-z_k)) for z_k in z]
    error = [2 * (y_k - t_k) for y_k, t_k in zip(y, t)]
    d2 = [e * y_k * (1 - y_k) for e, y_k in zip(error, y)]
    d1 = [sum(w * d for w, d in zip(row, d2)) * (1 - a_j**2) for row, a_j in zip(w_2, a)]
    return [[x_i * d for d in d1] for x_i in x], d1, [[a_j * d for d in d2] for a_j in a], d2
""",
    {
        "error-for-delta": [("zip(row, d2)", "zip(row, error)")],
        "other-derivative": [("(1 - a_j**2)", "a_j * (1 - a_j)")],
        "wrong-layer-input": [("for a_j in a], d2", "for a_j in y], d2")],
    },
)

RECORD_BY_RECORD = Submission(
    "ReLU units, softmax outputs and cross-entropy",
    """
import math
from collections import defaultdict

total = defaultdict(float)

def gradients(W1, b1, W2, b2, X, Y):
    total.clear()
    I, H, K = range(len(W1)), range(len(b1)), range(len(b2))
    for x, y in zip(X, Y):
        a = [max(0, b1[j] + sum(x[i] * W1[i][j] for i in I)) for j in H]
        z = [b2[k] + sum(a[j] * W2[j][k] for j in H) for k in K]
        e = [math.exp(v - max(z)) for v in z]
        d2 = [e[k] / sum(e) - y[k] for k in K]
        d1 = [sum(W2[j][k] * d2[k] for k in K) * (a[j] > 0) for j in H]
        for name, inputs, deltas in ("1", x + [1], d1), ("2", a + [1], d2):
            for i, value in enumerate(inputs):
                for j, delta in enumerate(deltas):
                    total[name, i, j] += value * delta / len(X)
    *dW1, db1 = [[total["1", i, j] for j in H] for i in range(len(I) + 1)]
    *dW2, db2 = [[total["2", j, k] for k in K] for j in range(len(H) + 1)]
    return dW1, db1, dW2, db2
""",
    {
        "gradients-not-cleared": [("    total.clear()\n", "")],
        "softmax-overflow": [("max(z)", "min(z)"), ("max(z)", "z[0]")],
        "capped-activation": [("max(0, b1[j]", "min(6, max(0, b1[j]", "in I)) for", "in I))) for")],
        "one-hot-size": [
            (
                "    for x, y in",
                "    labels = [y.index(1) for y in Y]\n"
                "    Y = [[k == n for k in range(max(labels) + 1)] for n in labels]\n"
                "    for x, y in",
            )
        ],
    },
)

KEPT_BUFFERS = Submission(
    "tanh units, sigmoid outputs and binary cross-entropy averaged over the outputs",
    """
import numpy as np

buffers = {}

def gradients(W1, b1, W2, b2, X, Y):
    W1, b1, W2, b2, X, Y = (np.array(a) for a in (W1, b1, W2, b2, X, Y))
    grads = buffers.setdefault((W1.shape, W2.shape), [0 * p for p in (W1, b1, W2, b2)])
    for grad in grads: grad[:] = 0
    A1 = np.tanh(W1 @ X + b1[:, None])
    A2 = 1 / (1 + np.exp(-(W2 @ A1 + b2[:, None])))
    dZ2 = -(Y / (A2 + 1e-9) - (1 - Y) / (1 - A2 + 1e-9)) * A2 * (1 - A2) / Y.size
    dZ1 = W2.T @ dZ2 * (1 - A1 * A1)
    for grad, new in zip(grads, (dZ1 @ X.T, dZ1.sum(1), dZ2 @ A1.T, dZ2.sum(1))):
        grad += new
    return grads
""",
    {
        "gradients-not-cleared": [("in grads:", "in []:"), ("in grads:", "in grads[:2]:")],
        "bias-wrong-axis": [("[:, None]", ""), ("b1[:, None]", "b1")],
    },
)

DATA_THAT_IS_NOT_HERE = Submission(
    "leaky ReLU units, ReLU outputs and squared error",
    """
from __future__ import annotations
import numpy as np

data = np.loadtxt("no/such/train.csv")
while True:
    pass
LEAK = 0.01

def gradients(W1: Matrix, b1, W2, b2, X, Y):
    Z1 = X @ W1 + b1
    A1 = np.maximum(Z1, LEAK * Z1)
    A2 = np.maximum(A1 @ W2 + b2, 0)
    D2 = (A2 - Y) * (A2 > 0) / len(X)
    D1 = D2 @ W2.T * np.where(Z1 > 0, 1, LEAK)
    return X.T @ D1, D1.sum(0), A1.T @ D2, D2.sum(0)
""",
    {
        "missing-derivative": [(" * (A2 > 0)", "")],
        "clipped-gradient": [("(A2 - Y)", "(A2 - Y).clip(-9, 9)")],
    },
)

FULL_JACOBIAN = Submission(
    "sigmoid units, softmax outputs and squared error",
    """
import numpy as np

def gradients(W1, b1, W2, b2, x, target):
    h = 1 / (1 + np.exp(-np.clip(W1 @ x + b1, -500, 500)))
    z = W2 @ h + b2
    y = np.exp(z - z.max()) / np.exp(z - z.max()).sum()
    d2 = (np.diag(y) - np.outer(y, y)) @ (y - target)
    d1 = W2.T @ d2 * h * (1 - h)
    return np.outer(d1, x), d1, np.outer(d2, h), d2
""",
    {
        "transposed-gradient": [("outer(d2, h)", "outer(h, d2)")],
        "clipped-gradient": [("outer(d2, h)", "outer(d2, h).clip(-0.05, 0.05)")],
    },
)

SUBMISSIONS = {name.lower(): s for name, s in list(globals().items()) if isinstance(s, Submission)}


def edited(source, edit):
    for old, new in zip(edit[::2], edit[1::2]):
        assert old in source, old
        source = source.replace(old, new)
    return source
