"""What each group of steps is for, in words, by the name of the function that takes them."""

from .recording import Phrase, Symbol
from .steps import Sentence, say

E, S, y, z, delta = map(Symbol, "ESyzδ")

_DELTA: Sentence = say("A unit's {} is {}. ", delta, Phrase("partial", (E, z)))
_KNOWN: Sentence = ["The slope comes from the output that the forward pass has already found."]
_FROM_Z: Sentence = say(
    "A weighted sum is far from 0, so {} may round to 0 or 1. This form of the loss works from {}, "
    "and never takes the logarithm of 0.",
    y,
    z,
)

SHIFT = " Taking the largest weighted sum from each changes nothing, and prevents overflow."
OTHER_SIGMOID = " For a negative sum it is written in an equal form, which cannot overflow."

OF: dict[str, Sentence] = {
    "weighted_sum": ["A unit multiplies each input by its weight, and adds its bias."],
    "tanh": ["tanh squeezes each sum to between -1 and 1."],
    "relu": ["ReLU keeps a positive sum, and turns any other into 0."],
    "sigmoid": ["The sigmoid squeezes each sum to between 0 and 1."],
    "identity": ["The identity passes each sum on as it is."],
    "softmax": ["Softmax divides each exponential by their total ", S, ", to give probabilities."],
    "squared_error": ["Half the sum of the squared gaps between target and output."],
    "cross_entropy": [
        "Minus the sum of each target times the logarithm of its output. Zero targets drop out."
    ],
    "binary_cross_entropy": [
        "Each output answers a yes-or-no question of its own. Zero terms drop out."
    ],
    "cross_entropy_from_logits": _FROM_Z,
    "binary_cross_entropy_from_logits": _FROM_Z,
    "squared_error_gradient": ["How fast the loss changes with each output."],
    "softmax_jacobian": ["Each weighted sum moves every output of softmax."],
    "tanh_derivative": _KNOWN,
    "sigmoid_derivative": _KNOWN,
    "relu_derivative": ["The slope is 1 where ", z, " is positive. Elsewhere it is taken as 0."],
    "identity_derivative": ["The identity's slope is 1 everywhere."],
    "short_delta": [*_DELTA, "With this output and loss, it simplifies to output minus target."],
    "chain_product": [*_DELTA, "The chain rule multiplies the two slopes."],
    "chain_sum": [*_DELTA, "The chain rule adds up the paths through every output."],
    "hidden_delta": [
        "The next layer's deltas come back along the weights, as they were before any update. "
        "Their sum is multiplied by the unit's own slope."
    ],
    "weight_gradient": ["The input that the weight carries, times the ", delta, " of its unit."],
    "bias_gradient": ["A bias has 1 for its input, so its gradient is its unit's ", delta, "."],
    "gradient_descent": ["Each number takes a small step against its gradient."],
}


def spelled(name: str) -> str:
    """An activation's or a loss's name, as a sentence has it."""
    return name.replace("relu", "ReLU").replace("cross_", "cross-").replace("_", " ")
