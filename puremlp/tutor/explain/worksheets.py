"""Problems to work by hand: seeded ones with round numbers, as questions and as answers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from ... import limits
from ...core.activations import Activation, as_activation
from ...core.errors import PuremlpError, whole_number
from ...core.losses import Loss
from ...core.network import Layer, Network
from ...core.shapes import Vector
from ...text import counted
from ...training.inputs import as_python
from ...training.own_parts import require_right_slopes
from ..finite_differences import SMALLEST_JUMP, STEP
from . import outline
from .explanation import MOST_DIGITS, READABLE, Explanation, checked_digits, on_rounding
from .outline import Block, Heading, Paragraph, Section
from .problem import Problem, pose, usual_output
from .working import Working

TRIES = 5_000  # draws in a row that may be passed over
MOST_COPIES = 500  # more than a lecture hall holds
CLEAR_OF_0 = 0.005  # a z this far from 0 is on the same side however a student rounds
VISIBLE = 0.01  # a δ this large gives gradients with digits to write down
NOISE = 1e-12  # a δ this small is a 0 with a rounding error


class Worksheet(NamedTuple):
    """The `questions` to hand out, their worked `key`, and the (first) `problem` that they set."""

    questions: Explanation
    key: Explanation
    problem: Problem

    @property
    def answers(self) -> Explanation:
        """The key without its working."""
        kept: list[Block] = []
        for block in self.key.blocks:
            if isinstance(block, Section):
                kept.append(block._replace(detail="answers"))
            elif isinstance(block, Heading) and block.level == 1:
                kept.append(Heading(1, block.text.replace("Answer key", "Answers")))
        return Explanation(kept, self.key.digits)

    def __repr__(self) -> str:
        return repr(self.questions)

    def _repr_html_(self) -> str:
        key = f"<details><summary>Answer key</summary>{self.key._repr_html_()}</details>"
        return f"<div>{self.questions._repr_html_()}{key}</div>"


def worksheet(
    seed: int = 0,
    sizes: Sequence[int] = (2, 2, 2),
    hidden: str | Activation | Sequence[str | Activation] = "tanh",
    output: str | Activation | None = None,
    loss: str | Loss | None = None,
    learning_rate: float | None = None,
    digits: int = 4,
    *,
    copies: int = 1,
    forward_only: bool = False,
) -> Worksheet:
    """A worksheet with round numbers, and its answer key. The same seed gives the same sheet.

    Args:
        seed: Decides the numbers.
        sizes: The number of inputs, then each layer's number of units.
        hidden: The hidden activation, as `Network` takes it.
        output: The output activation. Left out, it is softmax, or a sigmoid for one unit.
        loss: Left out, it is the one that suits the output.
        learning_rate: The step size α. Left out, it is 0.5.
        digits: The decimals that the answers have.
        copies: The number of sheets. Each has its own numbers, and all are equally hard.
        forward_only: Whether to stop at the loss.
    """
    problems = made_up(seed, sizes, hidden, output, loss, learning_rate, copies)
    return set_as_worksheet(problems, digits, forward_only)


def made_up(
    seed: int = 0,
    sizes: Sequence[int] = (2, 2, 2),
    hidden: Any = "tanh",
    output: Any = None,
    loss: Any = None,
    learning_rate: float | None = None,
    copies: int = 1,
) -> list[Problem]:
    """The problems of `worksheet`. One alone names its seed; a class set keeps it to itself."""
    seed, copies = whole_number("The seed", seed), whole_number("copies", copies, least=1)
    limits.require_within(MOST_COPIES, copies, "copies")
    if not isinstance(sizes := as_python(sizes), list | tuple) or len(sizes) < 2:
        raise PuremlpError(
            f"sizes lists the inputs, then each layer's units, such as 2, 3, 2, not {sizes!r}."
        )
    sizes = [whole_number("Each of the sizes", size, least=1) for size in sizes]
    _require_small(sizes)
    output, rng = output or usual_output(sizes[-1], loss), Random(seed)

    def tenths(count: int) -> Vector:
        return [
            (1 + int(rng.random() * 9)) / (10 if rng.random() < 0.6 else -10) for _ in range(count)
        ]

    def draws() -> Iterator[Problem]:
        for _ in range(TRIES):
            layers = [Layer([tenths(n) for _ in range(m)], tenths(m)) for n, m in pairwise(sizes)]
            if output == "softmax":
                target: int | Vector = int(rng.random() * sizes[-1])
            else:
                target = [float(rng.random() < 0.5) for _ in range(sizes[-1])]
            yield pose(
                Network(layers, hidden, output, loss), tenths(sizes[0]), target, learning_rate
            )

    found: dict[str, Problem] = {}  # by their numbers, so that no two are the same
    while len(found) < copies:
        for problem in draws():
            numbers = repr((problem.network.layers, problem.x))
            if numbers not in found and _is_instructive(problem):
                found[numbers] = problem
                break
        else:
            require_right_slopes(problem.network, [problem.t])
            raise PuremlpError(
                "Hardly any gradient reaches the first layer of so deep or so flat a network."
            )
    remarks = (f"The numbers come from seed {seed}.",) if copies == 1 else ()
    return [problem._replace(remarks=remarks) for problem in found.values()]


def set_as_worksheet(
    problems: list[Problem], digits: int = 4, forward_only: bool = False
) -> Worksheet:
    """The questions and the key for small problems of one shape, each on a new page."""
    digits = checked_digits(digits)
    _require_small(problems[0].network.sizes)
    require_right_slopes(problems[0].network, [problems[0].t])  # or the key would be wrong
    subject = "the forward pass of a network" if forward_only else "one step of backpropagation"
    task = f"Work each line by hand, and give its answer to {counted(digits, 'decimal')}."
    questions: list[Block] = []
    key: list[Block] = []
    for n, problem in enumerate(problems, 1):
        title = f"{f' {n}' * (len(problems) > 1)}: {subject}"
        blocks = outline.whole(Working(problem), forward_only)
        key += [Heading(1, f"Answer key{title}", n > 1), on_rounding(digits), *blocks]
        questions += [Heading(1, f"Worksheet{title}", n > 1), outline.NAME_LINE, Paragraph(task)]
        questions += outline.unanswered(blocks)
    # The questions have every decimal, so that no given number is rounded.
    return Worksheet(Explanation(questions, MOST_DIGITS), Explanation(key, digits), problems[0])


def _is_instructive(problem: Problem) -> bool:
    """Whether it has something to learn in every layer, and is as hard as others of its shape.

    So no δ is 0 by chance, and where the activation has a kink, half the units lie on each side.
    """
    working = Working(problem)
    for choice, (_, z, _), delta in zip(
        problem.network.activations, working.signals, working.deltas
    ):
        g_prime = as_activation("identity" if choice == "softmax" else choice).g_prime
        has_kink = abs(g_prime(STEP) - g_prime(-STEP)) > SMALLEST_JUMP
        if (
            min(map(abs, z)) <= CLEAR_OF_0
            or max(map(abs, delta)) <= VISIBLE
            or any(abs(delta_j) < NOISE and g_prime(z_j) for z_j, delta_j in zip(z, delta))
            or (has_kink and sum(z_j < 0 for z_j in z) != len(z) // 2)
        ):
            return False
    return len(set(problem.x)) >= min(len(problem.x), 2)


def _require_small(sizes: list[int]) -> None:
    count = sum((inputs + 1) * units for inputs, units in pairwise(sizes))
    advice = "Use a smaller network."
    limits.require_within(READABLE, count, "weights and biases for a worksheet", advice)
