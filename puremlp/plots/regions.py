"""Which class a network picks at each place, with the records on top."""

from collections.abc import Sequence
from math import isqrt, log
from typing import Any

from ..core.activations import softmax
from ..core.errors import PuremlpError
from ..core.losses import argmax
from ..core.network import Network, flatten
from ..core.shapes import Matrix
from ..models import Model
from .axes import Axes, Scale
from .canvas import Canvas, Picture, Point, polyline
from .contours import outlines
from .curves import draw_line
from .given import Feature, Sample, classes_of, network_of, sample_of
from .slices import chosen_features, class_scores, inputs_at
from .style import INK, RING, Key, colour, line_key, point_key, shape

ODDS = [3, 9, 27]  # the shade strengthens where a class is this much likelier than the runner-up
WRONG = Key("predicted wrongly", RING, {"fill": "none", "stroke": INK, "opacity": 0.75})


def decision_regions(
    model: Model | Network,
    X: Any,
    y: Any,
    features: Sequence[str | int] | None = None,
    *,
    title: str = "Decision regions",
) -> Picture:
    """The class that the model predicts at each place, under the rows X with their labels y.

    `features` picks the two columns to draw, by name or by position from 0. Left out, they are
    the two that best tell the classes apart. With only one, the picture shows each class's
    probability along it.
    """
    network, classes, sample = network_of(model), classes_of(model), sample_of(model, X, y)
    actual = _class_numbers(sample.labels, classes)
    shown = chosen_features(sample, features)
    predicted = map(argmax, class_scores(network, sample.inputs))
    wrong = [n for n, guess in enumerate(predicted) if guess != actual[n]]

    keys = {k: point_key(label, k) for k, label in enumerate(classes)}
    if -1 in actual:
        keys[-1] = Key("a class not trained on", shape(0), {"fill": INK})
    canvas = Canvas(title, _note(sample, len(shown), network.sizes[0]))
    canvas.legend([*keys.values()], last=[WRONG] if wrong else [])
    if len(shown) == 2:
        points = _draw_regions(canvas, network, sample, shown)
    else:
        points = _draw_probabilities(canvas, network, sample, shown[0], actual)
    for k, key in keys.items():
        canvas.marks((point for point, truth in zip(points, actual) if truth == k), key)
    canvas.marks((points[n] for n in wrong), WRONG)
    return canvas.finish()


def _draw_regions(
    canvas: Canvas, network: Network, sample: Sample, features: list[Feature]
) -> list[Point]:
    """Shade the plane of two features, and return the records' places on it."""
    xs, ys = (feature.values(sample.inputs) for feature in features)
    pad = 0.07 if len(xs) > 12 else 0.25
    across, up = Scale.around(xs, features[0].name, pad), Scale.around(ys, features[1].name, pad)
    axes = Axes(canvas, across, up, height=350, grid=False)

    side = min(max(isqrt(10_000_000 // len(flatten(network.layers))), 16), 64)
    spots = [[x, y] for y in up.steps(side) for x in across.steps(side)]
    scores = class_scores(network, inputs_at(spots, features, sample.inputs))
    leaders = [sorted(z)[-2:] for z in scores]
    x_step, y_step = (axes.right - axes.left) / (side - 1), (axes.bottom - axes.top) / (side - 1)

    def region(leads: Matrix, odds: float) -> str:
        return "".join(
            polyline((axes.left + c * x_step, axes.bottom - r * y_step) for c, r in loop) + "z"
            for loop in outlines(leads, log(odds))
            if loop
        )

    for k in sorted(set(map(argmax, scores))):
        lead = [
            z[k] - (second if z[k] == top else top) for z, (second, top) in zip(scores, leaders)
        ]
        leads = [lead[start : start + side] for start in range(0, len(lead), side)]
        edge = region(leads, 1)
        canvas.add(
            "path", d=edge, fill=colour(k), fill_opacity=0.09, stroke=INK, stroke_opacity=0.25
        )
        for odds in ODDS:
            canvas.add("path", d=region(leads, odds), fill=colour(k), fill_opacity=0.06)
    return list(map(axes.place, xs, ys))


def _draw_probabilities(
    canvas: Canvas, network: Network, sample: Sample, feature: Feature, actual: list[int]
) -> list[Point]:
    """Draw each class's probability along one feature. A record sits on its own class's curve."""
    xs = feature.values(sample.inputs)
    across = Scale.around(xs, feature.name)
    axes = Axes(canvas, across, Scale(-0.05, 1.05, "probability", percent=True), height=280)

    def probabilities(places: list[float]) -> Matrix:
        inputs = inputs_at([[x] for x in places], [feature], sample.inputs)
        return [softmax(z) for z in class_scores(network, inputs)]

    steps = across.steps(160)
    for k, curve in enumerate(zip(*probabilities(steps))):
        draw_line(axes, steps, list(curve), line_key("", k, dashed=False))
    return [axes.place(x, p[k] if k >= 0 else 0) for x, p, k in zip(xs, probabilities(xs), actual)]


def _class_numbers(labels: list[Any], classes: list[Any]) -> list[int]:
    """Each label's place among the classes, or −1 for one that the model does not know."""
    places = [classes.index(label) if label in classes else -1 for label in labels]
    if max(places) < 0:
        raise PuremlpError(
            f"The model's labels are like {classes[0]!r}, but these are like {labels[0]!r}."
        )
    return places


def _note(sample: Sample, shown: int, inputs: int) -> str:
    note = (
        "The stronger the shade, the surer the network. "
        if shown == 2
        else "Each record sits on the curve of its own class. "
    )
    if inputs > shown:
        note += (
            "The inputs that are not shown take typical values, "
            "so a record's own prediction, which the rings show, can differ. "
        )
    return note + sample.note
