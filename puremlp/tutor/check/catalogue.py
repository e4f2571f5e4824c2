"""The known mistakes. Each replaces one step of the right working with a wrong one.

A step is a function of `v`, which holds every other step by name. It also holds W2, X, Y, Z1, A1
and Z2 from the core's forward pass, the activation g, the number of records m, the learning rate
alpha, and the `layer` whose gradient is wanted. One record is a batch of one, so the same steps
serve both forms.
"""

from collections.abc import Callable
from math import exp
from typing import Any, NamedTuple

from ...core.activations import ELEMENTWISE
from ...core.batch import activate, bias_gradient, hidden_delta, short_delta, weight_gradient
from ...core.losses import cross_entropy_gradient
from ...core.matrix import apply, hadamard, row_sums, scale, subtract, transpose
from ...core.shapes import Matrix, pairs
from .trials import column, entries

Step = Callable[[Any], Any]

RIGHT: dict[str, Step] = {
    "A2": lambda v: activate("softmax", v.Z2),
    "dZ2": lambda v: short_delta(v.A2, v.Y),
    "W2_then": lambda v: v.W2,
    "W_next": lambda v: v.W2_then,
    "g_prime": lambda v: ELEMENTWISE[v.activation].g_prime,
    "dZ1": lambda v: hidden_delta(v.W_next, v.dZ2, v.Z1, v.g_prime),
    "dZ": lambda v: v.dZ1 if v.layer == 1 else v.dZ2,
    "A_prev": lambda v: v.X if v.layer == 1 else v.A1,
    "dW": lambda v: weight_gradient(v.dZ, v.A_prev),
    "db": lambda v: column(bias_gradient(v.dZ)),
    "size": lambda v: 1,
    "sign": lambda v: 1,
}


class Mistake(NamedTuple):
    """Each of the `ways` can stand in for the `step`. The `topic` picks the right equation."""

    name: str
    what: str
    topic: str
    step: str
    ways: list[Step]


def _softmax(shift: str, total: str) -> Step:
    """A softmax that takes its maximum, and its sum, each over the named part of Z2."""

    def part(name: str, Z: Matrix, i: int, j: int) -> list[float]:
        if name == "row j":  # NumPy lays row sums along a row, unless it is given keepdims
            return [z for z, _ in pairs(Z[j % len(Z)], Z)]
        return {"row": Z[i], "column": transpose(Z)[j], "all": entries(Z)}[name]

    def each(Z: Matrix, f: Callable[[float, list[float]], float], name: str) -> Matrix:
        return [[f(z, part(name, Z, i, j)) for j, z in enumerate(row)] for i, row in enumerate(Z)]

    return lambda v: each(
        each(v.Z2, lambda z, zs: exp(z - max(zs)), shift), lambda e, es: e / sum(es), total
    )


def _diagonal(dA: Matrix, A: Matrix) -> Matrix:
    return hadamard(dA, apply(lambda a: a * (1 - a), A))


CATALOGUE = [
    Mistake(
        "missing-transpose",
        "The second layer's weights are read the wrong way round on the way back. A hidden unit "
        "collects the deltas of the outputs that it feeds, each through its own weight to that "
        "output. With the indices swapped, the shapes fit only if the layers are equally wide.",
        "hidden delta",
        "W_next",
        [lambda v: transpose(v.W2_then)],
    ),
    Mistake(
        "missing-transpose",
        "The layer's input is not transposed in the weight gradient, so the product does not pair "
        "each record's delta with that same record's input.",
        "dW",
        "A_prev",
        [lambda v: transpose(RIGHT["A_prev"](v))],
    ),
    Mistake(
        "transposed-gradient",
        "The numbers are right, but rows and columns are swapped. A gradient is laid out like the "
        "weights that it belongs to.",
        "dW",
        "dW",
        [lambda v: transpose(RIGHT["dW"](v))],
    ),
    Mistake(
        "wrong-layer-delta",
        "The output layer's delta is used for the first layer's gradient. Each layer has a delta "
        "of its own, and the first layer's is the output's carried back through the weights.",
        "dW",
        "dZ",
        [lambda v: v.dZ2],
    ),
    Mistake(
        "missing-mean",
        "The records' gradients are summed and not divided by m, so the result is m times too "
        "large. The loss is the mean over the records, and so is its gradient.",
        "dW",
        "size",
        [lambda v: v.m],
    ),
    Mistake(
        "double-mean",
        "The division by m happens more than once, so the result is too small. Divide either the "
        "output delta or each gradient, and not both.",
        "dW",
        "size",
        [lambda v: 1 / v.m, lambda v: 1 / v.m**2],
    ),
    Mistake(
        "bias-wrong-sum",
        "The bias gradient adds up the wrong entries. Each unit has its own bias, which takes that "
        "unit's delta from every record, and nothing from any other unit.",
        "db",
        "db",
        [
            lambda v: [[sum(bias_gradient(v.dZ))]] * len(v.dZ),  # the whole matrix
            lambda v: [[sum(bias_gradient(v.dZ)) / len(v.dZ)]] * len(v.dZ),
            lambda v: scale(1 / v.m, column(row_sums(transpose(v.dZ)))),  # the other axis
            lambda v: column(bias_gradient(transpose(v.dZ))),
            lambda v: scale(1 / v.m, v.dZ),  # no sum at all
            lambda v: v.dZ,
        ],
    ),
    Mistake(
        "missing-derivative",
        "The hidden delta lacks the factor g′(z), or that factor is always 1. A change in z passes "
        "through the activation on its way to the next layer, so the chain rule needs its slope.",
        "hidden delta",
        "g_prime",
        [lambda v: lambda z: 1.0],
    ),
    Mistake(
        "activation-for-derivative",
        "The hidden delta is multiplied by the activation g(z) itself. The chain rule asks for its "
        "slope, g′(z).",
        "hidden delta",
        "g_prime",
        [lambda v: v.g],
    ),
    Mistake(
        "derivative-of-output",
        "The derivative is given the unit's output a = g(z) in place of z, so the activation is "
        "applied twice. Pass z, or use the form in a: 1 − a² for tanh, a (1 − a) for sigmoid.",
        "hidden delta",
        "g_prime",
        [lambda v: lambda z: RIGHT["g_prime"](v)(v.g(z))],
    ),
    Mistake(
        "flipped-sign",
        "The sign is reversed, most often by taking the target minus the prediction. A gradient "
        "points uphill: the minus sign belongs in the update.",
        "output delta",
        "sign",
        [lambda v: -1],
    ),
    Mistake(
        "updated-weights",
        "The second layer's weights are updated before the hidden delta is found from them. Find "
        "every gradient with the weights that the forward pass used, and only then take the step.",
        "hidden delta",
        "W2_then",
        [
            lambda v: subtract(v.W2, scale(v.alpha, weight_gradient(v.dZ2, v.A1))),
            lambda v: subtract(v.W2, scale(v.alpha, weight_gradient(v.A1, v.dZ2))),  # transposed
        ],
    ),
    Mistake(
        "softmax-wrong-axis",
        "Softmax takes its sum or its maximum over the wrong entries. It works on one record at a "
        "time, across that record's outputs, and makes them add up to 1.",
        "softmax",
        "A2",
        [
            _softmax(shift, total)
            for shift in ("all", "column", "row", "row j")
            for total in ("row", "all", "row j", "column")
            if total != "column" or shift == "row"
        ],
    ),
    Mistake(
        "softmax-diagonal-only",
        "The output delta is multiplied by y (1 − y), as if softmax acted on each output alone. "
        "That is only the diagonal of its Jacobian. Every z moves every output, and the whole sum "
        "comes to the prediction minus the target, with no further factor.",
        "chain sum",
        "dZ2",
        [
            lambda v: _diagonal([cross_entropy_gradient(*row) for row in pairs(v.A2, v.Y)], v.A2),
            lambda v: _diagonal(short_delta(v.A2, v.Y), v.A2),
        ],
    ),
]

# This one changes no number until the logits are large, so it has trials of its own, and no ways.
OVERFLOW = Mistake(
    "softmax-overflow",
    "Softmax breaks when the logits are far from 0: exp overflows above 709 and is 0 below −745. "
    "Subtract the largest logit first, which changes nothing else.",
    "softmax",
    "A2",
    [],
)
