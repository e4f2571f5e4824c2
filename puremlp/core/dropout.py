"""Dropout: each mini-batch trains a network from which some hidden units are left out."""

from random import Random

from .network import Layer
from .shapes import Vector, pairs


def dropout_masks(layers: list[Layer], p: float, rng: Random) -> list[Vector]:
    """maskᵢ = 0 with probability p, and otherwise 1 / (1 − p)

    There is a mask for each hidden layer, with an entry for each of its units.
    Derived in generalisation.md#dropout.
    """
    return [[0.0 if rng.random() < p else 1 / (1 - p) for _ in b] for _, b in layers[:-1]]


def thin(layers: list[Layer], masks: list[Vector]) -> list[Layer]:
    """Wⱼᵢ ← Wⱼᵢ maskᵢ, for the weights that lead out of each hidden unit i

    By the chain rule, the same product turns a thinned network's gradients into the whole one's.
    Derived in generalisation.md#dropout.
    """
    return layers[:1] + [
        Layer([[w * mask_i for w, mask_i in pairs(W_j, mask)] for W_j in W], b)
        for (W, b), mask in pairs(layers[1:], masks)
    ]
