"""Where to look when no known mistake gives the learner's numbers."""

from collections.abc import Iterator

from ...core.activations import ELEMENTWISE
from ...core.matrix import dot, scale, transpose
from ...core.network import Layer
from ...core.shapes import shape
from ..cards import Card
from ..lessons import lesson_of
from .forms import Form
from .search import Attempt, find_mistakes, largest_error
from .trials import entries, with_layers

dW1, db1, dW2, db2 = range(4)  # places in the returned tuple
CLOSE = 1e-6


def unknown_card(attempts: list[Attempt], form: Form, unexplained: list[int]) -> Card:
    """The first step of the backward pass that goes wrong, and anything else the numbers show."""
    clue = next(_other_forward_passes(attempts, form), None)
    if clue:
        topic = "forward"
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
    """Forward passes, other than the right one, that would explain the output layer's gradients."""

    def fits(activation: str, flipped: tuple[int, ...] = ()) -> bool:
        altered = []
        for trial, gradients in attempts:
            layers = [
                Layer(transpose(W) if n in flipped else W, b)
                for n, (W, b) in enumerate(trial.network.layers, 1)
            ]
            if gradients[dW2] and (not flipped or len(set(trial.network.sizes)) == 1):
                only_dW2 = [numbers if k == dW2 else None for k, numbers in enumerate(gradients)]
                altered.append(Attempt(with_layers(trial, layers, activation), only_dW2))
        return bool(altered) and dW2 in find_mistakes(altered, CLOSE)

    if fits(form.activation):
        return
    for name in ELEMENTWISE:
        if name != form.activation and fits(name):
            yield (
                f"Your hidden layer seems to use {name}, but the check was for {form.activation}. "
                f'If you meant {name}, say activation="{name}" (--activation {name}).'
            )
    for flipped, which in [
        ((2,), "the second layer's"),
        ((1,), "the first layer's"),
        ((1, 2), "all"),
    ]:
        if fits(form.activation, flipped):
            yield f"Your forward pass seems to transpose {which} weights, and should not."


def _pattern(attempts: list[Attempt], k: int) -> str:
    """A word on a gradient that is all zeros, or a multiple of the right one."""
    for trial, gradients in attempts:
        theirs, right = gradients[k], trial.measured[k]
        if theirs and shape(theirs) == shape(right) and largest_error(theirs, right) > CLOSE:
            c = dot(entries(theirs), entries(right)) / dot(entries(right), entries(right))
            if not any(entries(theirs)):
                return "is all zeros"
            if largest_error(theirs, scale(c, right)) < CLOSE:
                return f"is exactly {c:.6g} times the right answer, on {trial}"
            break
    return ""
