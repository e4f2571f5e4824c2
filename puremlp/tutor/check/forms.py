"""The two forms in which a learner can write backpropagation, and what each calls things."""

from collections.abc import Callable
from typing import NamedTuple

from ...core import activations, batch, scalar
from ...core.errors import PuremlpError

# The four gradients, in the order that they are returned, as (layer, "dW" or "db").
GRADIENTS = [(1, "dW"), (1, "db"), (2, "dW"), (2, "db")]
dW1, db1, dW2, db2 = range(4)  # their places


class Form(NamedTuple):
    """`equations` gives, for each topic, the right equation and the function that embodies it."""

    name: str
    activation: str
    arguments: str
    results: list[str]
    equations: dict[str, tuple[str, Callable[..., object]]]


BATCH = Form(
    "batch",
    "relu",
    "W1, b1, W2, b2, X, Y",
    ["dW1", "db1", "dW2", "db2"],
    {
        "forward": ("Z = W·A_prev + b", batch.weighted_sum),
        "softmax": (
            "in each column, aᵢ = exp(zᵢ − max z) / Σₖ exp(zₖ − max z)",
            activations.softmax,
        ),
        "output delta": ("dZ2 = A2 − Y", batch.short_delta),
        "chain sum": ("dZ2 = A2 − Y, which is Jᵀ·da in each column", scalar.chain_sum),
        "hidden delta": ("dZ1 = W2ᵀ·dZ2 ⊙ g′(Z1)", batch.hidden_delta),
        "dW": ("dW1 = 1/m · dZ1·Xᵀ and dW2 = 1/m · dZ2·A1ᵀ", batch.weight_gradient),
        "db": ("db = 1/m · (row sums of that layer's dZ)", batch.bias_gradient),
    },
)

SCALAR = Form(
    "scalar",
    "tanh",
    "w_1, bias_1, w_2, bias_2, x, t",
    ["dw_1", "dbias_1", "dw_2", "dbias_2"],
    {
        "forward": ("z[j] = Σᵢ x[i] · w[i][j] + bias[j]", scalar.weighted_sum),
        "softmax": ("yᵢ = exp(zᵢ − max z) / Σₖ exp(zₖ − max z)", activations.softmax),
        "output delta": ("δ_2[j] = y[j] − t[j]", scalar.short_delta),
        "chain sum": ("δ_2[j] = Σᵢ ∂E/∂yᵢ · ∂yᵢ/∂zⱼ = y[j] − t[j]", scalar.chain_sum),
        "hidden delta": ("δ_1[i] = (Σⱼ δ_2[j] · w_2[i][j]) · g′(z_1[i])", scalar.hidden_delta),
        "dW": (
            "dw_1[i][j] = x[i] · δ_1[j] and dw_2[i][j] = a_1[i] · δ_2[j]",
            scalar.weight_gradient,
        ),
        "db": ("dbias[j] = δ[j], for that layer's δ", scalar.bias_gradient),
    },
)

FORMS = {form.name: form for form in (BATCH, SCALAR)}


def chosen(form: str, activation: str | None) -> Form:
    """The form of this name, with the given activation in place of its tutorial's."""
    if form not in list(FORMS):
        raise PuremlpError(f"form must be 'batch' or 'scalar', not {form!r}.")
    if activation not in [None, *activations.ELEMENTWISE]:
        choices = " or ".join(map(repr, activations.ELEMENTWISE))
        raise PuremlpError(f"activation must be {choices}, not {activation!r}.")
    return FORMS[form]._replace(activation=activation) if activation else FORMS[form]
