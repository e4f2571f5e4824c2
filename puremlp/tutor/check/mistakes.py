"""The known mistakes. Most replace one step of the right working with a wrong one.

A step is a function of `v`, which holds every other step by name. It also holds the trial's
`network`, W1, b1, W2, b2, X, Y and m, the learning rate alpha, and the `layer` whose gradient is
wanted. Records are columns here, and one record is a batch of one, so the steps serve every form.
"""

from collections.abc import Callable, Sequence
from math import exp
from typing import Any, NamedTuple

from ...core import batch
from ...core.activations import ELEMENTWISE, Activation, as_activation
from ...core.batch import bias_gradient, short_delta, weight_gradient
from ...core.losses import as_loss
from ...core.matrix import (
    add_to_columns,
    apply,
    hadamard,
    matmul,
    row_sums,
    scale,
    subtract,
    transpose,
)
from ...core.shapes import Matrix, Vector, pairs
from .trials import column, entries

Step = Callable[[Any], Any]
Slope = Callable[[Activation, float], float]  # what stands for g′(z), given the layer's activation

TO_DELTA: dict[str, Step] = {
    "forward_weights": lambda v: (v.W1, v.W2),
    "add_bias": lambda v: (add_to_columns, add_to_columns),
    "Z1": lambda v: v.add_bias[0](matmul(v.forward_weights[0], v.X), v.b1),
    "A1": lambda v: batch.activate(v.network.hidden, v.Z1),
    "Z2": lambda v: v.add_bias[1](matmul(v.forward_weights[1], v.A1), v.b2),
    "A2": lambda v: batch.activate(v.network.output, v.Z2),
    "dA2": lambda v: transpose(
        [as_loss(v.network.loss).gradient(y, t) for y, t in pairs(transpose(v.A2), transpose(v.Y))]
    ),
    "dZ2": lambda v: batch.output_delta(v.network, v.Z2, v.A2, v.Y),
    "passed_back": lambda v: v.dZ2,
    "W2_then": lambda v: v.W2,
    "W_next": lambda v: v.W2_then,
    "dA1": lambda v: matmul(transpose(v.W_next), v.passed_back),
    "dZ1": lambda v: batch.chain_product(v.dA1, v.Z1, as_activation(v.network.hidden).g_prime),
}
TO_GRADIENT: dict[str, Step] = {
    "dZ": lambda v: v.dZ1 if v.layer == 1 else v.dZ2,
    "A_prev": lambda v: v.X if v.layer == 1 else v.A1,
    "dW": lambda v: weight_gradient(v.dZ, v.A_prev),
    "db": lambda v: column(bias_gradient(v.dZ)),
    "size": lambda v: 1,
    "sign": lambda v: 1,
}


class Mistake(NamedTuple):
    """Each of the `ways` can stand in for the `step`. The `topic` picks the right equation.

    One that is only for softmax outputs, or only for others, says so in `softmax`.
    """

    name: str
    what: str
    topic: str = ""
    step: str = ""
    ways: Sequence[Step] = ()
    softmax: bool | None = None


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


def _add_to_rows(A: Matrix, b: Vector) -> Matrix:
    return transpose(add_to_columns(transpose(A), b))


def _wrong_slope(name: str, what: str, *slopes: Slope) -> list[Mistake]:
    """A mistake in g′, which can be made in the hidden layer and at the output."""

    def way(slope: Slope, layer: int) -> Step:
        def delta(v: Any) -> Matrix:
            dA, Z = (v.dA1, v.Z1) if layer == 1 else (v.dA2, v.Z2)
            activation = as_activation(v.network.activations[layer - 1])
            return batch.chain_product(dA, Z, lambda z: slope(activation, z))

        return delta

    return [
        Mistake(name, what, "hidden delta", "dZ1", [way(slope, 1) for slope in slopes]),
        Mistake(name, what, "output delta", "dZ2", [way(slope, 2) for slope in slopes], False),
    ]


def _slope_of(name: str) -> Slope:
    return lambda _, z: ELEMENTWISE[name].g_prime(z)


CATALOGUE = [
    Mistake(
        "bias-wrong-axis",
        "The biases are added along the wrong axis, so each record gets one bias for all its "
        "units. Each unit has one bias, the same for every record. NumPy lays a flat array along "
        "a row: where records are columns, make it a column first, with b.reshape(-1, 1).",
        "forward",
        "add_bias",
        [
            lambda v: (_add_to_rows, _add_to_rows),
            lambda v: (_add_to_rows, add_to_columns),
            lambda v: (add_to_columns, _add_to_rows),
        ],
    ),
    Mistake(
        "extra-transpose",
        "The forward pass reads one layer's weights the wrong way round. The shapes fit only if "
        "that layer has as many units as inputs.",
        "forward",
        "forward_weights",
        [lambda v: (v.W1, transpose(v.W2)), lambda v: (transpose(v.W1), v.W2)],
    ),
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
        [lambda v: transpose(TO_GRADIENT["A_prev"](v))],
    ),
    Mistake(
        "wrong-layer-input",
        "The weight gradient multiplies the delta by something other than the layer's input: by a "
        "weighted sum z, or by the layer's own output. A weight's gradient takes the very number "
        "that the weight multiplied on the way forward.",
        "dW",
        "A_prev",
        [
            lambda v: v.Z1,
            lambda v: v.A1 if v.layer == 1 else v.A2,
            lambda v: v.Z1 if v.layer == 1 else v.Z2,
        ],
    ),
    Mistake(
        "transposed-gradient",
        "The numbers are right, but rows and columns are swapped. A gradient is laid out like the "
        "weights that it belongs to.",
        "dW",
        "dW",
        [lambda v: transpose(TO_GRADIENT["dW"](v))],
    ),
    *(
        Mistake(
            "wrong-layer-delta",
            "The output layer's delta is used for the first layer's gradient. Each layer has a "
            "delta of its own, and the first layer's is the output's carried back through the "
            "weights.",
            "dW",
            step,
            [lambda v: v.dZ2],
        )
        for step in ("dZ1", "dZ")  # for both gradients, or for one
    ),
    Mistake(
        "error-for-delta",
        "A gradient is made from the layer's raw error, before that is multiplied by the "
        "activation's slope. Both of a layer's gradients are made from its delta.",
        "dW",
        "dZ",
        [lambda v: v.dA1 if v.layer == 1 else v.dA2],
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
        "wrong-batch-size",
        "The sum over the records is divided by the wrong number. m is the number of records in "
        "this very batch. It is not the number of inputs, of units or of entries, nor the size of "
        "the whole data set.",
        "dW",
        "size",
        [
            lambda v: v.m / len(v.X),
            lambda v: v.m / len(v.b1),
            lambda v: v.m / len(v.Y),
            lambda v: 1 / len(v.X),  # X.size
            lambda v: 1 / len(v.b1),
            lambda v: 1 / len(v.Y),
            lambda v: v.m / (v.m - 1),
            lambda v: v.m / v.fixed_m,
        ],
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
    *_wrong_slope(
        "missing-derivative",
        "The delta lacks the factor g′(z), or that factor is always 1. A change in z passes "
        "through the activation on its way to the loss, so the chain rule needs its slope.",
        lambda _, z: 1.0,
    ),
    *_wrong_slope(
        "activation-for-derivative",
        "The delta is multiplied by the activation g(z) itself. The chain rule asks for its "
        "slope, g′(z).",
        lambda f, z: f.g(z),
    ),
    *_wrong_slope(
        "derivative-of-output",
        "The derivative is given the unit's output a = g(z) in place of z, so the activation is "
        "applied twice. Pass z, or use the form in a: 1 − a² for tanh, a (1 − a) for sigmoid.",
        lambda f, z: f.g_prime(f.g(z)),
    ),
    *_wrong_slope(
        "other-derivative",
        "The backward pass uses the slope of another activation than the forward pass applies in "
        "that layer. When you change g, change g′ with it.",
        *map(_slope_of, ["tanh", "relu", "leaky_relu", "sigmoid"]),
        lambda f, z: 1 - f.g(z) ** 2,
        lambda f, z: f.g(z) * (1 - f.g(z)),
    ),
    *_wrong_slope(
        "derivative-formula",
        "The formula for the slope has z where it needs the output a = g(z), or has a wrong sign "
        "or power. It is 1 − a² for tanh, and a (1 − a) for sigmoid.",
        lambda _, z: 1 - z * z,
        lambda _, z: z * (1 - z),
        lambda f, z: 1 + f.g(z) ** 2,
        lambda f, z: f.g(z) * (1 + f.g(z)),
        lambda f, z: 1 - f.g(z),
        lambda f, z: (1 - f.g(z)) ** 2,
    ),
    Mistake(
        "error-for-delta",
        "The output's raw error is passed back to the hidden layer, in place of its delta. The "
        "delta is the error after it has gone back through the output activation's slope.",
        "hidden delta",
        "passed_back",
        [lambda v: v.dA2, lambda v: short_delta(v.A2, v.Y)],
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
        softmax=True,
    ),
    Mistake(
        "softmax-diagonal-only",
        "The output delta is multiplied by y (1 − y), as if softmax acted on each output alone. "
        "That is only the diagonal of its Jacobian. Every z moves every output, and with "
        "cross-entropy the whole sum comes to the prediction minus the target, and no more.",
        "output delta",
        "dZ2",
        [lambda v: _diagonal(v.dA2, v.A2), lambda v: _diagonal(short_delta(v.A2, v.Y), v.A2)],
        softmax=True,
    ),
]

# These replace no step. They show in what comes back, or only on trials of their own.
ORDER = Mistake(
    "wrong-order",
    "The gradients come back in another order than the parameters went in. Return the first "
    "layer's weights and biases, and then the second layer's.",
)
NOT_CLEARED = Mistake(
    "gradients-not-cleared",
    "Each call adds its gradients to those of the calls before, so the same arguments give "
    "another answer every time. Start the sums from zero inside the function.",
)
ONE_HOT = Mistake(
    "one-hot-size",
    "The one-hot targets are sized by the labels in the batch, so a batch that lacks the last "
    "class breaks. Take the number of classes from the network.",
    "one-hot",
)
CLIPPED = Mistake(
    "clipped-gradient",
    "Large gradients are cut down, so they are no longer the slopes of the loss. If you want "
    "clipping, do it in the update, after the gradients have been found.",
    "dW",
)
CAPPED = Mistake(
    "capped-activation",
    "The hidden activation, or its slope, is cut off where z is large. Small numbers hide this.",
    "relu",
)
OVERFLOW = Mistake(
    "softmax-overflow",
    "Softmax breaks when the logits are far from 0, or from each other: exp overflows above 709 "
    "and is 0 below −745. Subtract the largest logit first, which changes nothing else.",
    "softmax",
)
