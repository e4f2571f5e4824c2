"""A finished worked example, and the calls that make one."""

from itertools import pairwise
from numbers import Integral
from typing import Any

from ... import limits
from ...core.errors import PuremlpError
from . import outline
from .blocks import Block, Heading, Paragraph
from .notation import Notation, write_name
from .notebook import Html
from .plain import Text
from .problem import Parameter, Problem, checked_parameter, find_parameter, pose
from .routes import steps_for
from .typeset import Latex, Markdown
from .working import Working

DIGITS = 6
READABLE = 60  # weights and biases; a larger network gets a summary
MOST_IN_FULL = 1_000  # each one costs two forward passes for its finite difference


class Explanation:
    """A worked example. `print` it, show it in a notebook, or ask it for a format."""

    def __init__(self, title: str, preface: str, blocks: list[Block], digits: int) -> None:
        self.blocks = [Heading(1, title), Paragraph([preface]), *blocks]
        self.digits = digits

    def text(self) -> str:
        """Plain text, as `print` shows it."""
        return Text(self.digits).document(self.blocks)

    def markdown(self) -> str:
        """Markdown, with its mathematics between dollar signs."""
        return Markdown(self.digits).document(self.blocks)

    def latex(self) -> str:
        """A whole LaTeX document. Its body needs the packages amsmath and longtable."""
        return Latex(self.digits).document(self.blocks)

    def _repr_html_(self) -> str:
        return Html(self.digits).document(self.blocks)

    _repr_markdown_ = markdown
    __repr__ = text


def explain(
    network: Any,
    x: Any,
    target: Any,
    learning_rate: float | None = None,
    digits: int = DIGITS,
    *,
    follow: str | None = None,
    summary: bool | None = None,
) -> Explanation:
    """One step of backpropagation for one record, worked number by number.

    Args:
        network: A `Network`, or a trained `Classifier` or `Regressor`.
        x: The network's inputs, or for a model one raw row.
        target: A number for each output, or the index of a class. For a model, the row's label.
        learning_rate: The step size α. Left out, it is 0.5, or a model's own.
        digits: The decimals to show. The arithmetic itself is never rounded.
        follow: The name of one weight or bias, such as "w1[0][1]", to show only its steps.
        summary: True for a summary by layer, False for every step. Left out, size decides.
    """
    return worked(pose(network, x, target, learning_rate), digits, follow, summary)


def worked(
    problem: Problem,
    digits: int = DIGITS,
    follow: str | None = None,
    summary: bool | None = None,
    title: str = "One step of backpropagation",
) -> Explanation:
    """`explain`, for a problem that is already posed."""
    require_digits(digits)
    if follow is not None and summary is not None:
        raise PuremlpError("Ask for one thing: a weight to follow, a summary, or every step.")
    working, size = Working(problem), count_parameters(problem.network.sizes)
    if follow is not None:
        blocks = outline.one_parameter(working, find_parameter(problem.network, follow))
    elif summary or (summary is None and size > READABLE):
        blocks = outline.summary(working)
    else:
        advice = "Follow one weight, or ask for the summary."
        limits.require_within(MOST_IN_FULL, size, "weights and biases to show in full", advice)
        blocks = outline.whole(working)
    preface = f"Numbers are shown to {decimals(digits)}, and worked without rounding."
    return Explanation(title, preface, blocks, digits)


def chain_rule(
    network: Any,
    x: Any,
    target: Any,
    layer: int,
    unit: int,
    source: int | None,
    learning_rate: float | None = None,
    digits: int = 4,
) -> dict[str, Any]:
    """The steps for `layers[layer].W[unit][source]` as plain data, ready for JSON.

    A `source` of None follows the unit's bias. The other arguments are those of `explain`.
    """
    require_digits(digits)
    problem = pose(network, x, target, learning_rate)
    parameter = checked_parameter(problem.network, Parameter(layer, unit, source))
    groups = steps_for(Working(problem), parameter)
    steps = [(group, step) for group in groups for step in group.steps]
    ((gradient, measurement),) = [(s.number, s.measurement) for _, s in steps if s.measurement]
    return {
        "weight": write_name(parameter.symbol, Notation.TEXT),
        "gradient": float(gradient),
        "measured": measurement.slope,
        "verdict": measurement.verdict,
        "steps": [
            {
                "stage": group.stage,
                "title": group.title,
                **step.written(Notation.TEXT, digits),
                "value": float(step.number),
                "latex": step.written(Notation.LATEX, digits),
                "function": group.function_name,
                "lesson": group.lesson,
            }
            for group, step in steps
        ],
    }


def count_parameters(sizes: list[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def require_digits(digits: Any) -> None:
    if not isinstance(digits, Integral) or not 1 <= int(digits) <= 15:
        raise PuremlpError(f"digits must be a whole number from 1 to 15, not {digits!r}.")


def decimals(digits: int) -> str:
    return f"{digits} decimal{'s' * (digits > 1)}"
