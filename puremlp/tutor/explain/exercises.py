"""Problems to work by hand: a well-known one, and seeded ones with round numbers."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ... import limits
from ...core import scalar
from ...core.errors import PuremlpError
from ...core.network import Layer, Network
from ...core.shapes import Vector
from . import outline
from .explanation import (
    READABLE,
    Explanation,
    count_parameters,
    decimals,
    require_digits,
    worked,
)
from .problem import Problem, pose
from .working import Working

TRIES = 1_000  # draws, of which the first instructive one is kept


class Worksheet(NamedTuple):
    """The `questions` to hand out, their answer `key`, and the `problem` that both are about."""

    questions: Explanation
    key: Explanation
    problem: Problem


def worksheet(
    seed: int = 0,
    sizes: Sequence[int] = (2, 2, 2),
    hidden: str = "tanh",
    output: str = "softmax",
    loss: str | None = None,
    learning_rate: float | None = None,
    digits: int = 4,
) -> Worksheet:
    """A worksheet with round numbers, and its answer key. The same seed gives the same sheet.

    `sizes` is the number of inputs, then each layer's number of units. `hidden`, `output` and
    `loss` are those of `Network`.
    """
    if not isinstance(seed, int) or seed < 0:
        raise PuremlpError(f"The seed must be a whole number from 0, not {seed!r}.")
    listed = isinstance(sizes, Sequence) and len(sizes) > 1
    if not listed or not all(isinstance(n, int) and n > 0 for n in sizes):
        raise PuremlpError(
            f"sizes lists the inputs, then each layer's units, such as 2, 3, 2, not {sizes!r}."
        )
    _require_small(list(sizes))
    rng = Random(seed)

    def tenths(count: int) -> Vector:
        return [
            (1 + int(rng.random() * 9)) / (10 if rng.random() < 0.6 else -10) for _ in range(count)
        ]

    for _ in range(TRIES):
        layers = [Layer([tenths(n) for _ in range(m)], tenths(m)) for n, m in pairwise(sizes)]
        network = Network(layers, hidden, output, loss)
        if output == "softmax":
            target: int | Vector = int(rng.random() * sizes[-1])
        else:
            target = [float(rng.random() < 0.5) for _ in range(sizes[-1])]
        problem = pose(network, tenths(sizes[0]), target, learning_rate)
        if _is_instructive(problem):
            origin = f"The numbers come from seed {seed}."
            return set_as_worksheet(problem._replace(remarks=(origin,)), digits)
    raise PuremlpError("Hardly any gradient reaches the first layer of so deep a network.")


def set_as_worksheet(problem: Problem, digits: int = 4) -> Worksheet:
    """The questions and the key for any small problem."""
    require_digits(digits)
    _require_small(problem.network.sizes)
    task = (
        "Work one step of backpropagation and gradient descent by hand. "
        f"Show your working, and give each answer to {decimals(digits)}."
    )
    # All 15 decimals, so that no given number is rounded.
    questions = Explanation("Worksheet", task, outline.questions(Working(problem)), 15)
    return Worksheet(questions, worked(problem, digits, title="Answer key"), problem)


def mazur() -> Problem:
    """The example that `puremlp explain` works when it is given no other."""
    layers = [
        Layer([[0.15, 0.20], [0.25, 0.30]], [0.35, 0.35]),
        Layer([[0.40, 0.45], [0.50, 0.55]], [0.60, 0.60]),
    ]
    network = Network(layers, hidden="sigmoid", output="sigmoid", loss="squared_error")
    credit = "The numbers are from Matt Mazur's A Step by Step Backpropagation Example (2015)."
    return pose(network, [0.05, 0.10], [0.01, 0.99])._replace(remarks=(credit,))


def _is_instructive(problem: Problem) -> bool:
    """The inputs differ, no z is at ReLU's kink, and every layer has something to learn."""
    network, x, t, *_ = problem
    signals = scalar.forward(network, x)
    return (
        len(set(x)) >= min(len(x), 2)
        and all(abs(z_j) > 0.005 for _, z, _ in signals for z_j in z)
        and all(max(map(abs, delta)) > 0.01 for delta in scalar.deltas(network, signals, t))
    )


def _require_small(sizes: list[int]) -> None:
    what = "weights and biases for a worksheet"
    limits.require_within(READABLE, count_parameters(sizes), what, "Use a smaller network.")
