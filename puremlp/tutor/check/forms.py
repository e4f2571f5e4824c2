"""The forms in which a learner can write backpropagation, and what each calls things."""

from collections.abc import Callable
from typing import NamedTuple

from ...core import activations, batch, losses, scalar
from ...core.errors import one_of

# The four gradients, in the order that they are returned, as (layer, "dW" or "db").
GRADIENTS = [(1, "dW"), (1, "db"), (2, "dW"), (2, "db")]
dW1, db1, dW2, db2 = PLACES = range(4)

Equations = dict[str, tuple[str, Callable[..., object]]]


class Form(NamedTuple):
    """`equations` gives, for each topic, the right equation and the function that embodies it."""

    name: str
    activation: str  # its tutorial's
    arguments: str
    results: list[str]
    equations: Equations


SOFTMAX = "aᵢ = exp(zᵢ − max z) / Σₖ exp(zₖ − max z)"
SHARED: Equations = {
    "relu": ("ReLU(z) = max(0, z)", activations.relu),
    "one-hot": ("as many entries as the network has outputs", losses.one_hot),
}

BATCH = Form(
    "batch",
    "relu",
    "W1, b1, W2, b2, X, Y",
    ["dW1", "db1", "dW2", "db2"],
    SHARED
    | {
        "forward": ("Z = W·A_prev + b, with bᵢ added all along row i", batch.weighted_sum),
        "softmax": (f"in each column, {SOFTMAX}", activations.softmax),
        "short delta": ("dZ2 = A2 − Y", batch.short_delta),
        "chain sum": ("dZ2 = Jᵀ·dA2 for each record, where J is the Jacobian", scalar.chain_sum),
        "chain product": ("dZ2 = dA2 ⊙ g′(Z2)", batch.chain_product),
        "hidden delta": ("dZ1 = W2ᵀ·dZ2 ⊙ g′(Z1)", batch.hidden_delta),
        "dW": ("dW1 = 1/m · dZ1·Xᵀ and dW2 = 1/m · dZ2·A1ᵀ", batch.weight_gradient),
        "db": ("db = 1/m · (row sums of that layer's dZ)", batch.bias_gradient),
    },
)

ROWS = BATCH._replace(
    name="rows",
    equations=BATCH.equations
    | {
        "forward": ("Z = A_prev·W + b, with bⱼ added all down column j", batch.weighted_sum),
        "softmax": (f"in each row, {SOFTMAX}", activations.softmax),
        "hidden delta": ("dZ1 = dZ2·W2ᵀ ⊙ g′(Z1)", batch.hidden_delta),
        "dW": ("dW1 = 1/m · Xᵀ·dZ1 and dW2 = 1/m · A1ᵀ·dZ2", batch.weight_gradient),
        "db": ("db = 1/m · (column sums of that layer's dZ)", batch.bias_gradient),
    },
)

SCALAR = Form(
    "scalar",
    "tanh",
    "w_1, bias_1, w_2, bias_2, x, t",
    ["dw_1", "dbias_1", "dw_2", "dbias_2"],
    SHARED
    | {
        "forward": ("z[j] = Σᵢ x[i] · w[i][j] + bias[j]", scalar.weighted_sum),
        "softmax": (SOFTMAX.replace("aᵢ", "yᵢ"), activations.softmax),
        "short delta": ("δ_2[j] = y[j] − t[j]", scalar.short_delta),
        "chain sum": ("δ_2[j] = Σᵢ ∂E/∂yᵢ · ∂yᵢ/∂zⱼ", scalar.chain_sum),
        "chain product": ("δ_2[j] = ∂E/∂yⱼ · g′(z_2[j])", scalar.chain_product),
        "hidden delta": ("δ_1[i] = (Σⱼ δ_2[j] · w_2[i][j]) · g′(z_1[i])", scalar.hidden_delta),
        "dW": (
            "dw_1[i][j] = x[i] · δ_1[j] and dw_2[i][j] = a_1[i] · δ_2[j]",
            scalar.weight_gradient,
        ),
        "db": ("dbias[j] = δ[j], for that layer's δ", scalar.bias_gradient),
    },
)

FORMS = {form.name: form for form in (BATCH, ROWS, SCALAR)}


def as_form(name: str) -> Form:
    return FORMS[one_of("form", name, FORMS)]
