"""Backpropagation as learners write it, and the edits that put each mistake into it.

Nothing here uses puremlp, so the checker's catalogue is tested against code that it never saw.
An edit is a list of (old text, new text).
"""

from typing import NamedTuple


class Style(NamedTuple):
    form: str
    source: str
    right: list
    mistakes: dict
    unknown: list


NUMPY_ACTIVATIONS = {
    "relu": ("np.maximum(z, 0)", "z > 0"),
    "tanh": ("np.tanh(z)", "1 / np.cosh(z) ** 2"),
    "leaky_relu": ("np.maximum(z, 0.01 * z)", "np.where(z > 0, 1, 0.01)"),
    "sigmoid": ("1 / (1 + np.exp(-z))", "g(z) * (1 - g(z))"),
    "identity": ("z", "np.ones_like(z)"),
}
PLAIN_ACTIVATIONS = {
    "relu": ("max(z, 0)", "1 if z > 0 else 0"),
    "tanh": ("math.tanh(z)", "1 - math.tanh(z) ** 2"),
    "leaky_relu": ("max(z, 0.01 * z)", "1 if z > 0 else 0.01"),
    "sigmoid": ("1 / (1 + math.exp(-z))", "math.exp(-z) / (1 + math.exp(-z)) ** 2"),
    "identity": ("z", "1"),
}


def written(style, activation, *edits):
    """The style's source with these edits made, or None if one overwrites another's place."""
    source = style.source
    for old, new in (change for edit in edits for change in edit):
        if old not in source:
            return None
        source = source.replace(old, new)
    g, dg = (NUMPY_ACTIVATIONS if "np." in source else PLAIN_ACTIVATIONS)[activation]
    return f"import math\nimport numpy as np\ng = lambda z: {g}\ndg = lambda z: {dg}\n{source}"


STABLE = "np.exp(Z2 - Z2.max(axis=0))"
TOTAL = "E.sum(axis=0)"
SUM_1, SUM_2 = "dZ1.sum(axis=1, keepdims=True)", "dZ2.sum(axis=1, keepdims=True)"

BATCH_NUMPY = Style(
    "batch",
    f"""
def gradients(W1, b1, W2, b2, X, Y):
    W1, b1, W2, b2, X, Y = (np.array(a, dtype=float) for a in (W1, b1, W2, b2, X, Y))
    m = X.shape[1]
    Z1 = W1 @ X + b1[:, None]
    A1 = g(Z1)
    Z2 = W2 @ A1 + b2[:, None]
    E = {STABLE}
    A2 = E / {TOTAL}
    dZ2 = (A2 - Y)
    dW2 = (dZ2 @ A1.T) / m  # W2
    db2 = {SUM_2} / m  # b2
    dZ1 = (W2.T @ dZ2) * dg(Z1)
    dW1 = (dZ1 @ X.T) / m  # W1
    db1 = {SUM_1} / m  # b1
    return dW1, db1, dW2, db2
""",
    right=[
        [],
        [(", keepdims=True", "")],
        [("dtype=float", "dtype=np.float32")],
        [("Z2.max(axis=0)", "Z2.max()")],
        [(" / m", ""), ("(A2 - Y)", "(A2 - Y) / m")],
        [("(A2 - Y)", "A2 * (-Y / A2 - (-Y / A2 * A2).sum(axis=0))")],
        [("(A2 - Y)", "A2 * (-Y / (A2 + 1e-8) + (Y * A2 / (A2 + 1e-8)).sum(axis=0))")],
        [(TOTAL, f"({TOTAL} + 1e-8)")],
        [("    return dW1, db1, dW2, db2", "    W2 -= dW2\n    return [dW1, db1, dW2, db2]")],
        [("return dW1, db1, dW2, db2", "return (list(d) for d in (dW1, db1, dW2, db2))")],
    ],
    mistakes={
        "missing-transpose": [[("W2.T @", "W2 @")], [("@ X.T", "@ X")]],
        "transposed-gradient": [
            [("(dZ1 @ X.T)", "(X @ dZ1.T)"), ("(dZ2 @ A1.T)", "(A1 @ dZ2.T)")],
            [("dW2, db2\n", "dW2.T, db2\n")],
            [("return dW1", "return dW1.T")],
        ],
        "wrong-layer-delta": [
            [("dZ1 @", "dZ2 @"), ("dZ1.sum", "dZ2.sum")],
            [("dZ1 @", "dZ2 @")],
            [("dZ1.sum", "dZ2.sum")],
        ],
        "missing-mean": [
            [(" / m  #", "  #")],
            [(" / m  # W", "  # W")],
            [(" / m  # b", "  # b")],
            [(" / m  # W1", "  # W1"), (" / m  # b1", "  # b1")],
        ],
        "double-mean": [
            [("dZ2 = ", "dZ2 = 1 / m * ")],
            [("dZ1 = ", "dZ1 = 1 / m * ")],
            [("dZ2 = ", "dZ2 = 1 / m * "), ("dZ1 = ", "dZ1 = 1 / m * ")],
            [(".sum(axis=1, keepdims=True) / m", ".mean(axis=1, keepdims=True) / m")],
        ],
        "bias-wrong-sum": [
            [(SUM_1, "dZ1.sum()"), (SUM_2, "dZ2.sum()")],
            [(SUM_1, "np.full(len(b1), dZ1.sum())"), (SUM_2, "np.full(len(b2), dZ2.sum())")],
            [("axis=1, keepdims=True", "axis=0")],
            [("axis=1, keepdims=True", "axis=0, keepdims=True")],
            [("axis=1, keepdims=True", "keepdims=True")],
            [(SUM_1, "sum(dZ1)")],
            [(SUM_2, "np.full((len(b2), 1), dZ2.sum())")],
            [(f"{SUM_1} / m", "dZ1.mean()"), (f"{SUM_2} / m", "dZ2.mean()")],
            [(f"{SUM_1} / m", "dZ1.mean(axis=0)"), (f"{SUM_2} / m", "dZ2.mean(axis=0)")],
            [(SUM_1, "dZ1"), (SUM_2, "dZ2")],
        ],
        "missing-derivative": [[(" * dg(Z1)", "")]],
        "activation-for-derivative": [[("dg(Z1)", "A1")]],
        "derivative-of-output": [[("dg(Z1)", "dg(A1)")]],
        "flipped-sign": [
            [("(A2 - Y)", "(Y - A2)")],
            [("return dW1, db1, dW2, db2", "return -dW1, -db1, -dW2, -db2")],
            [("dZ1 = ", "dZ1 = -")],
        ],
        "updated-weights": [
            [("    dZ1 =", f"    W2 = W2 - {rate} * dW2\n    dZ1 =")] for rate in (0.1, 1e-6, 37)
        ],
        "softmax-wrong-axis": [
            [("max(axis=0)", "max(axis=1)[:, None]"), (TOTAL, "E.sum(axis=1)[:, None]")],
            [(TOTAL, "E.sum(axis=-1)[:, None]")],
            [("max(axis=0)", "max()"), (TOTAL, "E.sum()")],
            [(TOTAL, "E.sum()")],
            [(TOTAL, "E.sum(axis=1)")],
            [("max(axis=0)", "max(axis=1)[:, None]")],
        ],
        "softmax-diagonal-only": [
            [("(A2 - Y)", "(-Y / A2 * A2 * (1 - A2))")],
            [("(A2 - Y)", "(A2 - Y) * A2 * (1 - A2)")],
        ],
        "softmax-overflow": [[(STABLE, "np.exp(Z2)")], [(STABLE, "np.exp(Z2.clip(-500, 500))")]],
    },
    unknown=[
        [("(A2 - Y)", "2 * (A2 - Y)")],
        [("(A2 - Y)", "(A2 + Y)")],
        [("(A2 - Y)", "A2")],
        [("(A2 - Y)", "(-Y / A2)")],
        [("(A2 - Y)", "(A2 - Y) * 1.001")],
        [(" + b1[:, None]", "")],
        [("dg(Z1)", "dg(Z2)")],
        [("* dg(Z1)", "+ dg(Z1)")],
        [("(W2.T @ dZ2)", "dZ2")],
        [("(W2.T @ dZ2)", "(W1.T @ dZ2)")],
        [("/ m  # W2", "/ m + 0.01 * W2")],
        [("/ m  # W1", "/ m + 0.001 * W1")],
        [(SUM_2, "np.zeros(len(b2))")],
        [(SUM_1, "dZ1[:, -1]")],
        [("return dW1, db1, dW2, db2", "return W1 - dW1, b1, W2 - dW2, b2")],
        [("return dW1, db1, dW2, db2", "return 0 * W1, 0 * b1, 0 * W2, 0 * b2")],
    ],
)

BY_RECORD = "A2 = T([softmax(z) for z in T(Z2)])"
BACK = "mul(T(W2), dZ2)"

BATCH_LISTS = Style(
    "batch",
    f"""
def T(A):
    return [list(c) for c in zip(*A)]
def mul(A, B):
    return [[sum(a * b for a, b in zip(r, c)) for c in zip(*B)] for r in A]
def softmax(z):
    e = [math.exp(v - max(z)) for v in z]
    return [v / sum(e) for v in e]
def gradients(W1, b1, W2, b2, X, Y):
    m = len(X[0])
    Z1 = [[v + b for v in r] for r, b in zip(mul(W1, X), b1)]
    A1 = [[g(z) for z in r] for r in Z1]
    Z2 = [[v + b for v in r] for r, b in zip(mul(W2, A1), b2)]
    {BY_RECORD}
    dZ2 = [[(a - y) for a, y in zip(*rs)] for rs in zip(A2, Y)]
    dW2 = [[v / m for v in r] for r in mul(dZ2, T(A1))]
    db2 = [sum(r) / m for r in dZ2]
    dZ1 = [[v * dg(z) for v, z in zip(*rs)] for rs in zip({BACK}, Z1)]
    dW1 = [[v / m for v in r] for r in mul(dZ1, T(X))]
    db1 = [sum(r) / m for r in dZ1]
    return dW1, db1, dW2, db2
""",
    right=[
        [],
        [("[sum(r) / m for", "[[sum(r) / m] for")],
        [("    return dW1", "    W1.clear(); X[0][0] = 9; Y.pop(); b2.reverse()\n    return dW1")],
    ],
    mistakes={
        "missing-transpose": [
            [("T(W2)", "W2")],
            [(BACK, "[[sum(W2[i][j] * d[j] for j in range(len(d))) for d in T(dZ2)]"
                    " for i in range(len(b1))]")],
        ],
        "transposed-gradient": [[("return dW1, db1, dW2", "return T(dW1), db1, T(dW2)")]],
        "wrong-layer-delta": [
            [("mul(dZ1", "mul(dZ2"), ("r in dZ1]", "r in dZ2]")],
            [("mul(dZ1", "mul([dZ2[j] for j in range(len(b1))]")],
        ],
        "missing-mean": [[(" / m for", " for")], [("v / m for", "v for")]],
        "double-mean": [[("[[(a - y)", "[[1 / m * (a - y)")]],
        "bias-wrong-sum": [
            [("r in dZ1]", "r in T(dZ1)]"), ("r in dZ2]", "r in T(dZ2)]")],
            [("r in dZ1]", "r in [sum(dZ1, [])] * len(b1)]"),
             ("r in dZ2]", "r in [sum(dZ2, [])] * len(b2)]")],
        ],
        "missing-derivative": [[("v * dg(z)", "v")]],
        "activation-for-derivative": [[("v * dg(z)", "v * g(z)")]],
        "derivative-of-output": [[(", Z1)]", ", A1)]")]],
        "flipped-sign": [[("(a - y)", "(y - a)")]],
        "updated-weights": [
            [("    dZ1 =", "    W2[:] = [[w - 0.5 * d for w, d in zip(*rs)] for rs in zip(W2, dW2)]"
                           "\n    dZ1 =")]
        ],
        "softmax-wrong-axis": [[(BY_RECORD, "A2 = [softmax(z) for z in Z2]")]],
        "softmax-diagonal-only": [[("(a - y)", "-y * (1 - a)")]],
        "softmax-overflow": [[("v - max(z)", "v")], [("- max(z)", "- max(0, *z)")]],
    },
    unknown=[
        [("(a - y)", "(a - y) ** 2")],
        [("(a - y)", "abs(a - y)")],
        [("sum(r) / m", "r[0]")],
        [("sum(r) / m", "sum(r[1:]) / m")],
        [("v / sum(e)", "v")],
    ],
)  # fmt: skip

SCALAR_LOOPS = Style(
    "scalar",
    """
def gradients(w_1, bias_1, w_2, bias_2, x, t):
    I, H, O = range(len(x)), range(len(bias_1)), range(len(t))
    z1 = [bias_1[j] + sum(x[i] * w_1[i][j] for i in I) for j in H]
    a1 = [g(z) for z in z1]
    z2 = [bias_2[k] + sum(a1[j] * w_2[j][k] for j in H) for k in O]
    e = [math.exp(z - max(z2)) for z in z2]
    y = [v / sum(e) for v in e]
    d2 = [(y[k] - t[k]) for k in O]
    dw2 = [[a1[j] * d2[k] for k in O] for j in H]
    d1 = []
    for j in H:
        total = 0
        for k in O:
            total += d2[k] * w_2[j][k]
        d1.append(total * dg(z1[j]))
    dw1 = [[x[i] * d1[j] for j in H] for i in I]
    return dw1, d1, dw2, d2
""",
    right=[
        [],
        [("(y[k] - t[k])", "sum(-t[i] / y[i] * y[i] * ((i == k) - y[k]) for i in O)")],
        [("dw1, d1, dw2, d2", "dw1, [d1], dw2, [[d] for d in d2]")],
    ],
    mistakes={
        "missing-transpose": [[("d2[k] * w_2[j][k]", "d2[k] * w_2[k][j]")]],
        "transposed-gradient": [
            [("for j in H] for i in I]", "for i in I] for j in H]")],
            [("x[i] * d1[j]", "x[j] * d1[i]"), ("a1[j] * d2[k]", "a1[k] * d2[j]")],
        ],
        "wrong-layer-delta": [[("* d1[", "* d2["), ("dw1, d1", "dw1, d2")]],
        "bias-wrong-sum": [
            [("dw1, d1, dw2, d2", "dw1, sum(d1), dw2, sum(d2)")],
            [("dw1, d1, dw2, d2", "dw1, [sum(d1) for _ in H], dw2, [sum(d2) for _ in O]")],
        ],
        "missing-derivative": [[(" * dg(z1[j])", "")]],
        "activation-for-derivative": [[("dg(z1[j])", "a1[j]")]],
        "derivative-of-output": [[("dg(z1[j])", "dg(a1[j])")]],
        "flipped-sign": [[("(y[k] - t[k])", "(t[k] - y[k])")]],
        "updated-weights": [
            [("total +=", "w_2[j][k] -= 0.01 * dw2[j][k]; total +=")]
        ],
        "softmax-wrong-axis": [[("v / sum(e)", "v / sum([v])")]],
        "softmax-diagonal-only": [[("(y[k] - t[k])", "-t[k] / y[k] * y[k] * (1 - y[k])")]],
        "softmax-overflow": [[("z - max(z2)", "z")]],
    },
    unknown=[
        [("total +=", "total =")],
        [("        for k in O:", "        for k in O[: len(H)]:")],
        [("(y[k] - t[k])", "0")],
        [("        total = 0\n", ""), ("d1 = []", "d1 = []; total = 0")],
        [("(y[k] - t[k])", "(y[k] - t[k]) / len(t)")],
        [("(y[k] - t[k])", "t[k] * y[k] - t[k] * y[k] ** 2")],
        [("d2[k] * w_2", "y[k] * w_2")],
        [("dw2, d2", "dw2, [0.0] * len(t)")],
        [("dw1, d1, dw2, d2", "dw1, [1] * len(d1), dw2, [1] * len(t)")],
    ],
)  # fmt: skip

SCALAR_NUMPY = Style(
    "scalar",
    """
def gradients(w_1, bias_1, w_2, bias_2, x, t):
    w_1, w_2, x, t = np.array(w_1), np.array(w_2), np.array([x]), np.array([t])
    z_1 = x @ w_1 + bias_1
    a_1 = g(z_1)
    z_2 = a_1 @ w_2 + bias_2
    e = np.exp(z_2 - z_2.max())
    y = e / e.sum(axis=1)
    delta_2 = (y - t)
    dw_2 = np.outer(a_1, delta_2)
    delta_1 = (delta_2 @ w_2.T) * dg(z_1)
    dw_1 = np.outer(x, delta_1)
    return dw_1, delta_1, dw_2, delta_2
""",
    right=[[], [("(y - t)", "(-t / y) @ (np.diag(y[0]) - y.T @ y)")]],
    mistakes={
        "missing-transpose": [[("w_2.T)", "w_2)")]],
        "transposed-gradient": [[("(a_1, delta_2)", "(delta_2, a_1)")]],
        "wrong-layer-delta": [[("(x, delta_1)", "(x, delta_2)")]],
        "bias-wrong-sum": [[("delta_1, dw_2, delta_2", "delta_1.sum(1), dw_2, delta_2.sum(1)")]],
        "missing-derivative": [[(" * dg(z_1)", "")]],
        "activation-for-derivative": [[("dg(z_1)", "g(z_1)")]],
        "derivative-of-output": [[("dg(z_1)", "dg(a_1)")]],
        "flipped-sign": [[("(y - t)", "(t - y)")]],
        "updated-weights": [[("    delta_1 =", "    w_2 -= 2 * dw_2\n    delta_1 =")]],
        "softmax-wrong-axis": [[("axis=1", "axis=0")]],
        "softmax-diagonal-only": [[("(y - t)", "(y - t) * y * (1 - y)")]],
        "softmax-overflow": [[(" - z_2.max()", "")]],
    },
    unknown=[[("(y - t)", "0.5 * (y - t)")], [("dg(z_1)", "dg(z_1) ** 2 / 2")]],
)

STYLES = {
    "batch-numpy": BATCH_NUMPY,
    "batch-lists": BATCH_LISTS,
    "scalar-loops": SCALAR_LOOPS,
    "scalar-numpy": SCALAR_NUMPY,
}

# With these activations the edit changes nothing: the code is still right.
HARMLESS = {
    ("missing-derivative", "identity"),
    ("derivative-of-output", "identity"),
    ("derivative-of-output", "relu"),
    ("derivative-of-output", "leaky_relu"),
}
