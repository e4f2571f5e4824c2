"""Line charts, and the learning curves that are made of them."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from ..core.errors import PuremlpError
from ..core.shapes import Vector
from ..models import Model, Regressor
from ..text import counted
from ..training.loop import Epoch
from .model_view import listed, numbers
from .style import line_key, ring_key
from .svg import Axes, Canvas, Picture, Scale, number

Series = Iterable[float | None] | Callable[[float], float]


def line_chart(
    series: Mapping[str, Series],
    x: Iterable[float] | None = None,
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    log_x: bool = False,
    log_y: bool = False,
) -> Picture:
    """One line for each name in `series`: a list of heights, or a function to call on each x.

    Left out, `x` is 1, 2, 3 and so on. None, NaN and infinity leave a gap in a line, as do zero
    and negative numbers on a logarithmic axis.
    """
    if not isinstance(series, Mapping) or not series:
        raise PuremlpError('A line chart needs named lines, such as {"loss": [0.9, 0.5, 0.3]}.')
    shared = None if x is None else numbers(x, "x")
    lines = [_line(name, heights, shared) for name, heights in series.items()]
    every_x = [value for xs, _ in lines for value in xs]
    across = Scale.around(every_x, x_label, pad=0, log=log_x)
    up = Scale.around((value for _, ys in lines for value in ys), y_label, log=log_y)

    canvas = Canvas(title)
    keys = [line_key(name, k) for k, name in enumerate(series)]
    canvas.legend(keys)
    axes = Axes(canvas, across._replace(whole=shared is None), up, height=230)
    for (xs, ys), key in zip(lines, keys):
        axes.curve(xs, ys, key)
    return canvas.finish()


def learning_curves(
    model: Model | Sequence[Epoch], *, title: str = "Learning curves", step: str = "epoch"
) -> Picture:
    """The loss and the score after each epoch, on the training rows and any held-out ones.

    It takes a trained model, or a list of `Epoch`, whose scores are then read as accuracies.
    """
    history = model.history_ if isinstance(model, Model) else listed(model, "The history")
    if not history or not all(isinstance(epoch, Epoch) for epoch in history):
        raise PuremlpError(
            "Learning curves need the history of at least one epoch. "
            "For a plain list of losses, use line_chart."
        )
    is_accuracy = not isinstance(model, Regressor)
    epochs = [float(epoch.number) for epoch in history]
    losses, scores = [[e.loss for e in history]], [[e.score for e in history]]
    keys = [line_key("training", 0)]
    note = f"After {counted(history[-1].number, step)} the loss is {number(losses[0][-1])}"
    lowest = None
    if history[-1].held_out_loss is not None:
        losses.append(numbers([e.held_out_loss for e in history], "The losses"))
        scores.append(numbers([e.held_out_score for e in history], "The scores"))
        keys.append(line_key("held out", 1))
        note += f", and {number(losses[1][-1])} on the held-out rows"
        best, when = min(zip(losses[1], epochs))
        if losses[1][-1] > best + 0.1 * abs(best):  # it has turned up again: overfitting
            lowest = when, best

    canvas = Canvas(title, note + ".")
    ring = ring_key("lowest held-out loss")
    canvas.legend(keys, last=[ring] if lowest else [])
    across = Scale.around([0.0, *epochs], pad=0 if len(epochs) > 1 else 0.05)._replace(whole=True)
    top = Axes(canvas, across, _loss_scale(losses), height=160)
    bottom = Axes(canvas, across._replace(label=step), _score_scale(scores, is_accuracy), 120)
    for loss, score, key in zip(losses, scores, keys):
        top.curve(epochs, loss, key)
        bottom.curve(epochs, score, key)
    if lowest:
        top.marks([lowest], ring)
    return canvas.finish()


def _line(name: str, heights: Series, x: Vector | None) -> tuple[Vector, Vector]:
    if callable(heights):
        if x is None:
            raise PuremlpError(f"The line {name!r} is a function, so the chart needs a list x.")
        heights = [heights(value) for value in x]
    ys = numbers(heights, f"The line {name!r}")
    if x is not None and len(x) != len(ys):
        raise PuremlpError(f"The line {name!r} has {len(ys)} values, but x has {len(x)}.")
    return x or [float(i + 1) for i in range(len(ys))], ys


def _loss_scale(losses: list[Vector]) -> Scale:
    """From zero, unless the loss spans so much that only a logarithmic axis shows all of it."""
    finite = [loss for line in losses for loss in line if math.isfinite(loss)] or [1.0]
    if 0 < 30 * min(finite) < max(finite):
        return Scale.around(finite, "loss (log scale)", log=True)
    scale = Scale.around([0.0, *finite], "loss")
    return scale if min(finite) < 0 else scale._replace(low=0.0)  # your own may be negative


def _score_scale(scores: list[Vector], is_accuracy: bool) -> Scale:
    lowest = min(score for line in scores for score in [*line, 0.9] if not math.isnan(score))
    if is_accuracy and lowest >= 0:
        return Scale.around([lowest, 1.0], "accuracy")._replace(percent=True)
    return Scale.around([max(lowest, -1.0), 1.0], "R²" if lowest >= -1 else "R² (cut off at −1)")
