"""A finished worked example, the calls that make one, and the files that it goes into."""

from pathlib import Path
from typing import Any

from ... import limits
from ...core.errors import PuremlpError, one_of, whole_number
from ...core.network import flatten
from ...data.files import (
    FilePath,
    require_path,
    require_same_kind,
    require_writable,
    write_atomically,
)
from ...text import counted, for_stdout
from . import formats, outline
from .outline import Block, Heading, Paragraph
from .problem import Problem, find_parameter, parameter_at, pose
from .recording import DISPLAYED_LATEX, TEXT
from .working import Working

DIGITS = 6
MOST_DIGITS = 15  # all that a float can be trusted for
READABLE = 60  # weights and biases; a larger network gets a summary
MOST_IN_FULL = 1_000  # each one costs two forward passes for its finite difference

SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex", ".html": "html", ".json": "json"}

# How a file of ours begins, in each format. No other is replaced, nor is JSON, which people edit.
_TITLE = r"(One step|(Worksheet|Answer key|Answers)( \d+)?: (one step|the forward pass)) of "
OPENINGS = {
    "text": _TITLE,
    "markdown": f"# {_TITLE}",
    "latex": r"\\documentclass.* % puremlp explain",
    "html": "<!DOCTYPE html><!-- puremlp explain",
}


class Explanation:
    """A worked example. `print` it, show it in a notebook, `save` it, or ask it for a format.

    Each format takes `functions=`, `lessons=` and `finite_differences=`, to show these or leave
    them out. LaTeX, HTML and a worksheet's questions leave them out unless they are asked for.
    """

    def __init__(self, blocks: list[Block], digits: int) -> None:
        self.blocks, self.digits = blocks, digits

    def text(self, **extras: bool) -> str:
        """Plain text, as `print` shows it."""
        return formats.Text(self.digits, **extras).document(self.blocks)

    def markdown(self, **extras: bool) -> str:
        """Markdown, with its mathematics between dollar signs."""
        return formats.Markdown(self.digits, **extras).document(self.blocks)

    def latex(self, **extras: bool) -> str:
        """A whole LaTeX document, on A4. Its body needs the packages amsmath and longtable."""
        return formats.Latex(self.digits, **extras).document(self.blocks)

    def html(self, **extras: bool) -> str:
        """A whole web page, which prints on A4."""
        return formats.Html(self.digits, **extras).document(self.blocks)

    def save(self, path: FilePath, **extras: bool) -> None:
        """Write a .txt, .md, .tex or .html file. It replaces only one that `explain` wrote."""
        if (kind := format_of(path)) == "json":
            raise PuremlpError(f"An explanation cannot be JSON, so it does not go into {path}.")
        require_replaceable(path, kind)
        write_atomically(path, getattr(self, kind)(**extras) + "\n")

    def _repr_html_(self) -> str:
        return formats.Notebook(self.digits).document(self.blocks)

    _repr_markdown_ = markdown

    def __repr__(self) -> str:
        return for_stdout(self.text())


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
        follow: The name of one weight or bias, such as "w1[0][1]", to show only its working.
        summary: True for a summary by layer, False for every line. Left out, size decides.
    """
    return worked(pose(network, x, target, learning_rate), digits, follow, summary)


def worked(
    problem: Problem, digits: int = DIGITS, follow: str | None = None, summary: bool | None = None
) -> Explanation:
    """`explain`, for a problem that is already posed."""
    digits = checked_digits(digits)
    if follow is not None and summary is not None:
        raise PuremlpError("Ask for one thing: a weight to follow, a summary, or every line.")
    working, size = Working(problem), len(flatten(problem.network.layers))
    if follow is not None:
        blocks = outline.one_parameter(working, find_parameter(problem.network, follow))
    elif summary or (summary is None and size > READABLE):
        blocks = outline.summary(working)
    else:
        advice = "Follow one weight, or ask for the summary."
        limits.require_within(MOST_IN_FULL, size, "weights and biases to show in full", advice)
        blocks = outline.whole(working)
    title = Heading(1, "One step of backpropagation")
    return Explanation([title, on_rounding(digits), *blocks], digits)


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
    """The working for `layers[layer].W[unit][source]` as plain data, ready for JSON.

    A `source` of None follows the unit's bias. The other arguments are those of `explain`.
    """
    digits, problem = checked_digits(digits), pose(network, x, target, learning_rate)
    parameter = parameter_at(problem.network, layer, unit, source)
    lines = [(g, e) for g in Working(problem).groups_for(parameter) for e in g.equations]
    ((gradient, measurement),) = [(e.number, e.measurement) for _, e in lines if e.measurement]
    return {
        "weight": TEXT.name(parameter.symbol),
        "gradient": float(gradient),
        "measured": float(measurement.slope),
        "verdict": measurement.verdict,
        "steps": [
            {
                "stage": group.stage,
                "title": group.title,
                **equation.written(TEXT, digits),
                "value": float(equation.number),
                "latex": equation.written(DISPLAYED_LATEX, digits),
                "function": group.function_name,
                "lesson": group.lesson,
            }
            for group, equation in lines
        ],
    }


def checked_digits(digits: object) -> int:
    if (count := whole_number("digits", digits, least=1)) > MOST_DIGITS:
        raise PuremlpError(f"digits must be from 1 to {MOST_DIGITS}, not {digits!r}.")
    return count


def on_rounding(digits: int) -> Paragraph:
    return Paragraph(f"Numbers are shown to {counted(digits, 'decimal')}, and worked unrounded.")


def format_of(path: FilePath) -> str:
    """The format that a file's name asks for."""
    require_path(path)
    hint = "(for a PDF, print the .html or compile the .tex)"
    return SUFFIXES[one_of(f"The ending of {path} {hint}", Path(path).suffix.lower(), SUFFIXES)]


def require_replaceable(path: FilePath, kind: str, inputs: Any = ()) -> None:
    """Refuse to write over anything but an earlier file of this format from `explain`."""
    require_writable(path, inputs)
    if kind in OPENINGS:
        start = f"^{OPENINGS[kind]}".encode()
        require_same_kind(path, "an earlier explanation, so it may hold other work", start)
    elif Path(path).is_file() and Path(path).stat().st_size:
        raise PuremlpError(
            f"Cannot write {path}: a JSON file is never replaced, since you may have edited it. "
            "Choose another name, or delete the file first."
        )
