"""Which class a network picks at each place, with the records on top."""

from collections.abc import Sequence
from math import isqrt, log
from typing import Any

from ..core.activations import softmax
from ..core.errors import PuremlpError
from ..core.losses import argmax, log_sum_exp
from ..core.network import Network, flatten
from ..core.shapes import Matrix
from ..models import Model
from ..training.targets import Classes, Quantities, SeveralLabels
from .model_view import (
    Feature,
    ModelView,
    index,
    inputs_at,
    layer_values,
    most_telling,
    one_or_more,
)
from .style import INK, SHAPES, Key, colour, line_key, point_key, ring_key
from .svg import Axes, Canvas, Picture, Scale

# The shade strengthens where a class is so many times likelier than the runner-up or, where the
# outputs are no probabilities, where its output is so far ahead.
LOG_ODDS, MARGINS = [log(3), log(9), log(27)], [0.25, 0.5, 0.75]
WORK = 10_000_000  # weights × spots: a large network gets a coarser grid


class Scorer:
    """One label's classes, and a score for each of them: the class with the largest wins."""

    def __init__(self, model: Model | Network, view: ModelView, label: int) -> None:
        self.network, outputs = view.network, view.network.sizes[-1]
        self.are_probabilities = self.network.output in ("softmax", "sigmoid")
        self.units, self.note = [*range(outputs)], ""
        has_several = isinstance(view.labels[0], list | tuple)
        if isinstance(model, Model):
            targets, self.threshold = model.targets_, 0.5
        else:  # a bare network's classes are 0, 1, …, and one output tells two apart
            flags = SeveralLabels([Classes([0, 1])] * outputs)
            targets = flags if has_several else Classes([*range(max(outputs, 2))])
            self.threshold = 0.0 if model.output == "tanh" else 0.5
        if isinstance(targets, Quantities):
            raise PuremlpError("A Regressor has no classes. Draw it with regression_fit.")
        if isinstance(targets, SeveralLabels):
            self.classes = targets.each[index("label", label, len(targets.each))]
            self.units = [k for k, owner in enumerate(targets.labels) if owner == label]
            self.labels = [labels[label] for labels in targets.match(view.labels)]
            self.note = f"For label {label} of the {len(targets.each)}, counting from 0. "
        else:
            index("label", label, 1)
            self.classes, self.labels = targets, targets.match(view.labels)

    def scores(self, inputs: Matrix) -> Matrix:
        """For each record: log-probabilities, up to a constant, or else the outputs themselves."""
        values = layer_values(self.network, inputs, logits=self.are_probabilities)
        rows = [[row[k] for k in self.units] for row in values]
        if len(self.units) == 1:
            return [[0.0 if self.are_probabilities else self.threshold, z] for (z,) in rows]
        if self.network.output == "sigmoid":
            return [[-log_sum_exp([0.0, -z]) for z in row] for row in rows]  # ln σ(z)
        return rows


def decision_regions(
    model: Model | Network,
    X: Any,
    y: Any,
    features: Sequence[str | int] | None = None,
    *,
    label: int = 0,
    title: str = "Decision regions",
) -> Picture:
    """The class that the model predicts at each place, under the rows X with their labels y.

    `features` picks the two columns to draw, by name or by position from 0. Left out, they are
    the two that best tell the classes apart. With only one, the picture shows each class's
    probability along it. Where each row has several labels, `label` picks one, counting from 0.
    """
    view = ModelView(model, X, y)
    scorer = Scorer(model, view, label)
    actual = [-1 if t is None else argmax(t) for t in scorer.classes.encode(scorer.labels)]
    shown = _chosen_features(view, features, actual)
    wrong = [argmax(scores) != k for scores, k in zip(scorer.scores(view.inputs), actual)]

    note = "The stronger the shade, the surer the network. "
    if len(shown) == 1:
        note = "Each record sits on the curve of its own class. "
    if view.network.sizes[0] > len(shown):
        note += "Other inputs take typical values, so a record's own prediction can differ. "
    keys = {k: point_key(name, k) for k, name in enumerate(scorer.classes.labels)}
    if -1 in actual:
        keys[-1] = Key("a class not trained on", SHAPES[0], {"fill": INK})
    canvas, ring = Canvas(title, scorer.note + note + view.note), ring_key("predicted wrongly")
    canvas.legend([*keys.values()], last=[ring] * any(wrong))
    if len(shown) == 2:
        axes, points = _draw_regions(canvas, scorer, view.inputs, shown)
    else:
        axes, points = _draw_curves(canvas, scorer, view.inputs, shown[0], actual)
    for k, key in keys.items():
        axes.marks((point for point, truth in zip(points, actual) if truth == k), key)
    axes.marks((point for point, is_wrong in zip(points, wrong) if is_wrong), ring)
    return canvas.finish()


def _draw_regions(
    canvas: Canvas, scorer: Scorer, inputs: Matrix, features: list[Feature]
) -> tuple[Axes, Matrix]:
    """Shade the plane of two features, and return the records' places on it."""
    pad = 0.07 if len(inputs) > 12 else 0.25
    across, up = (Scale.around(f.values(inputs), f.name, pad) for f in features)
    axes = Axes(canvas, across, up, height=310, grid=False)
    side = min(max(isqrt(WORK // len(flatten(scorer.network.layers))), 16), 64)
    scores = scorer.scores(inputs_at(axes.grid(side), features, inputs))
    leaders = [(argmax(z), sorted(z)[-2], max(z)) for z in scores]
    for k in sorted({winner for winner, _, _ in leaders}):
        lead = [  # a tie goes to the first class, as in `predict`
            max(top - second, 1e-9) if k == winner else z[k] - top
            for z, (winner, second, top) in zip(scores, leaders)
        ]
        axes.shade(lead, 0, fill=colour(k), fill_opacity=0.09, stroke=INK, stroke_opacity=0.25)
        for level in LOG_ODDS if scorer.are_probabilities else MARGINS:
            axes.shade(lead, level, fill=colour(k), fill_opacity=0.06)
    return axes, [[*point] for point in zip(*(f.values(inputs) for f in features))]


def _draw_curves(
    canvas: Canvas, scorer: Scorer, inputs: Matrix, feature: Feature, actual: list[int]
) -> tuple[Axes, Matrix]:
    """Draw each class's curve along one feature, and return the records' places on them."""
    xs = feature.values(inputs)
    across = Scale.around(xs, feature.name)
    steps = across.steps(160)
    heights = scorer.scores(inputs_at([[x] for x in steps + xs], [feature], inputs))
    up = Scale.around((height for row in heights for height in row), "output")
    if scorer.are_probabilities:
        heights, up = [*map(softmax, heights)], Scale(-0.05, 1.05, "probability", percent=True)
    axes = Axes(canvas, across, up, height=250)
    for k, curve in enumerate(zip(*heights[: len(steps)])):
        axes.curve(steps, curve, line_key("", k, dashed=False))
    return axes, [[x, h[k] if k >= 0 else 0] for x, h, k in zip(xs, heights[len(steps) :], actual)]


def _chosen_features(view: ModelView, wanted: Any, actual: list[int]) -> list[Feature]:
    if not view.features:
        raise PuremlpError("Decision regions need a column of numbers, and these are categories.")
    if wanted is None:
        return most_telling(view.features, view.inputs, actual)
    known: dict[Any, Feature] = {key: f for f in view.features for key in (f.name, f.column)}
    asked = one_or_more(wanted)
    keys = [view.encoder.find(k) if isinstance(k, str) and k not in known else k for k in asked]
    found = [known[key] for key in keys if isinstance(key, str | int) and key in known]
    if len(set(found)) != len(asked) or len(asked) not in (1, 2):
        examples = tuple(feature.name for feature in view.features[:2])
        raise PuremlpError(
            f"features names one or two columns of numbers, such as {examples}, not {wanted!r}."
        )
    return found
