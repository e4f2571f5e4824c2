"""What stays still during a run: the axes, the points, and the grid that the maps are made on."""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from puremlp import Classifier
from puremlp.core.shapes import Matrix, Vector
from puremlp.models import Model
from puremlp.plots.model_view import Feature, ModelView, inputs_at, most_telling
from puremlp.text import printable
from puremlp.training.encoding import Numbers
from puremlp.training.records import Records, columns

from .problem import Choices, Problem

GRID = 29  # samples along each axis; the page interpolates between them
MOST_SHOWN = 8  # inputs in the network's picture
GENERATED_NAMES = ["x₀", "x₁"]  # counted from 0, as in the chain rule beside them
REACH = 1.25  # a generated set's axes span at least ± this


class Axis(NamedTuple):
    name: str
    low: float
    high: float

    def samples(self) -> Vector:
        return [self.low + (self.high - self.low) * n / (GRID - 1) for n in range(GRID)]


class Scene:
    """The records that are drawn, training ones first, on a plane of one or two features."""

    def __init__(
        self, model: Model, choices: Choices, problem: Problem, wanted: Sequence[str] = ()
    ) -> None:
        self.model = model
        training = ModelView(model, *problem.training)
        self.trained_on = len(training.inputs)
        inputs, labels = [*training.inputs], [*training.labels]
        if problem.held_out:
            held_out = ModelView(model, *problem.held_out)
            inputs += held_out.inputs
            labels += held_out.labels
        self.labels = labels
        self.records = Records(inputs, model.targets_.encode(labels))

        self.names = model.encoder_.input_names if choices.data == "file" else GENERATED_NAMES
        self.offered = training.features or _one_hot_features(model)
        self.features = _features(self.offered, training, wanted, problem)
        self.places = [feature.values(inputs) for feature in self.features]
        self.axes = [_axis(self.names[f.input], p) for f, p in zip(self.features, self.places)]
        if choices.data != "file" and problem.classifies:
            self.axes = _square(self.axes, self.places)
        spots = [[across] for across in self.axes[0].samples()]
        if len(self.axes) == 2:  # row by row from the top, as in an image
            spots = [[*spot, up] for up in reversed(self.axes[1].samples()) for spot in spots]
        self.grid: Matrix = columns(inputs_at(spots, self.features, training.inputs))

        on_axes = [feature.input for feature in self.features]
        others = [i for i in range(model.encoder_.width) if i not in on_axes]
        self.shown = sorted([*on_axes, *others][:MOST_SHOWN])

    def describe(self) -> dict[str, Any]:
        """The scene as plain values, for the page."""
        model, axes, places = self.model, [*self.axes], [*self.places]
        name = printable(model.label_name_ or "y")
        classes = model.classes_ if isinstance(model, Classifier) else []
        if classes:
            values: list[float] = [t.index(1.0) for t in self.records.targets]
        else:
            values = [t for (t,) in self.records.targets]
        if len(axes) == 1:  # the label goes up the side
            places.append(values if classes else self.labels)
            axes.append(
                Axis(name, -0.5, len(classes) - 0.5) if classes else _axis(name, self.labels)
            )
        held_out = [n >= self.trained_on for n in range(len(values))]
        return {
            "axes": [axis._replace(name=printable(axis.name))._asdict() for axis in axes],
            "grid": GRID,
            "points": [*zip(*places, values, held_out)],
            "classes": [printable(label) for label in classes],
            "curve": len(self.axes) == 1 and not classes,
            "label": name,
            "sizes": model.network_.sizes,
            "inputs": [printable(self.names[i]) for i in self.shown],
            "shown": self.shown,
            "features": [printable(feature.name) for feature in self.offered],
            "plane": [printable(feature.name) for feature in self.features],
        }


def _one_hot_features(model: Model) -> list[Feature]:
    """Axes for a table that has nothing but categories."""
    return [Feature(name, i, i, Numbers(0.0)) for i, name in enumerate(model.encoder_.input_names)]


def _features(
    offered: list[Feature], training: ModelView, wanted: Sequence[str], problem: Problem
) -> list[Feature]:
    by_name = {printable(feature.name): feature for feature in offered}
    if wanted and by_name.keys() >= set(wanted):
        return [by_name[name] for name in dict.fromkeys(wanted)]
    classes = training.labels
    if not problem.classifies:  # rank the features by how well they tell high from low
        middle = sorted(classes)[len(classes) // 2]
        classes = [label >= middle for label in classes]
    return most_telling(offered, training.inputs, classes)


def _axis(name: str, places: Vector) -> Axis:
    low, high = min(places), max(places)
    margin = 0.08 * (high - low) or max(1.0, abs(low))
    return Axis(name, low - margin, high + margin)


def _square(axes: list[Axis], places: Matrix) -> list[Axis]:
    """Equal axes around the origin. They grow in steps, so a placed point does not move them."""
    reach = max(REACH, *(ceil(4 * abs(p)) / 4 for along in places for p in along))
    return [Axis(axis.name, -reach, reach) for axis in axes]
