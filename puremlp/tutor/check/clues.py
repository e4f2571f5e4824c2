"""Where to look when no known mistake gives the learner's numbers."""

from collections.abc import Iterator

from ...core import batch
from ...core.activations import ELEMENTWISE
from ...core.matrix import dot, scale, transpose
from ...core.network import Layer, Network
from ...core.shapes import Matrix, shape
from ..cards import Card
from ..lessons import lesson_of
from .forms import Form, db1, db2, dW1, dW2
from .search import Attempt, largest_error
from .trials import entries

CLOSE = 1e-6
FLIPS = {(1,): "the first layer's", (2,): "the second layer's", (1, 2): "both layers'"}


def unknown_card(attempts: list[Attempt], form: Form, unexplained: list[int]) -> Card:
    """The first step of the backward pass that goes wrong, and anything else the numbers show."""
    clue = next(_other_forward_passes(attempts, form), None)
    if clue:
        topic = "forward"
    elif _share_a_factor(attempts[0]):
        clue = "All four are off by one factor, so look at what you divide by, and how often."
        topic = "dW"
    elif dW2 in unexplained and db2 in unexplained:
        clue = "Both output gradients are wrong, so look at the forward pass and the output delta."
        topic = "output delta"
    elif unexplained == [dW1, db1]:
        clue = "The output layer is accounted for, so look at the hidden delta."
        topic = "hidden delta"
    else:
        k = unexplained[-1]
        clue = f"Look first at the line that turns the delta into {form.results[k]}."
        topic = "dW" if k in (dW1, dW2) else "db"
    equation, function = form.equations[topic]
    patterns = [(form.results[k], text) for k in unexplained if (text := _pattern(attempts, k))]
    return Card(
        "An unknown mistake",
        f"No known mistake gives these numbers. {clue}",
        [*patterns, ("Right", equation)],
        lesson_of(function) or "",
    )


def _other_forward_passes(attempts: list[Attempt], form: Form) -> Iterator[str]:
    """Forward passes, other than the right one, that give the learner's dW2 or a multiple of it."""
    trial, gradients = attempts[-1]  # of equal widths, if the function ran on any such trial

    def fits(activation: str, flipped: tuple[int, ...] = ()) -> bool:
        layers = [
            Layer(transpose(W) if n in flipped else W, b)
            for n, (W, b) in enumerate(trial.network.layers, 1)
        ]
        network = Network(layers, activation)
        dW, _ = batch.backward(network, batch.forward(network, trial.X), trial.Y)[-1]
        return any(_multiple(gradients[dW2], right) for right in (dW, transpose(dW)))

    if fits(form.activation):
        return
    for name in filter(fits, ELEMENTWISE):
        yield (
            f"Your hidden layer seems to use {name}, but the check was for {form.activation}. "
            f'If you meant {name}, say activation="{name}" (--activation {name}).'
        )
    if len(set(trial.network.sizes)) == 1:
        for flipped, which in FLIPS.items():
            if fits(form.activation, flipped):
                yield f"Your forward pass seems to transpose {which} weights, and should not."


def _share_a_factor(attempt: Attempt) -> bool:
    trial, gradients = attempt
    first, *others = (_multiple(gradients[k], trial.measured[k]) or 0 for k in (dW1, db1, dW2, db2))
    return first != 0 and abs(first - 1) > CLOSE and all(abs(c / first - 1) < 1e-4 for c in others)


def _pattern(attempts: list[Attempt], k: int) -> str:
    """A word on a gradient that is all zeros, or a multiple of the right one."""
    trial, gradients = attempts[0]
    theirs = gradients[k]
    if theirs and not any(entries(theirs)):
        return "is all zeros"
    c = _multiple(theirs, trial.measured[k])
    return f"is {c:.6g} times the right answer, on {trial}" if c and abs(c - 1) > CLOSE else ""


def _multiple(A: Matrix | None, B: Matrix) -> float | None:
    """The c for which A = c·B, if there is one."""
    if not A or shape(A) != shape(B):
        return None
    c = dot(entries(A), entries(B)) / (dot(entries(B), entries(B)) or 1.0)
    return c if largest_error(A, scale(c, B)) < CLOSE * min(1, abs(c)) else None
