"""The pictures that suit a trained model."""

from math import isqrt
from typing import Any

from ..models import Classifier, Model
from ..training.inputs import as_labels, as_rows, column_names
from .canvas import Picture
from .confusion import confusion_matrix
from .curves import learning_curves
from .diagram import network_diagram
from .fit import regression_fit
from .given import Sample, network_of, sample_of
from .images import prediction_grids, weight_images
from .regions import decision_regions

MOST_TARGETS = 4


def model_pictures(model: Model, X: Any, y: Any) -> list[Picture]:
    """Every picture that suits this model, drawn for the rows X and their labels y.

    Pass held-out rows, to see how the model does on records that it has not learned.
    """
    network, sample = network_of(model), sample_of(model, X, y)
    has_images = _are_images(sample)
    pictures = [learning_curves(model)] if getattr(model, "history_", None) else []
    if isinstance(model, Classifier):
        predicted = model.predict(X)
        actual = as_labels(y, len(predicted))
        pictures.append(confusion_matrix(actual, predicted, model.classes_))
        if has_images:
            images = model.encoder_.align(as_rows(X), column_names(X))
            pictures += prediction_grids(images, actual, predicted)
        elif sample.features and any(label in model.classes_ for label in sample.labels):
            pictures.append(decision_regions(model, X, y))
    else:
        targets = range(min(network.sizes[-1], MOST_TARGETS))
        pictures += [regression_fit(model, X, y, target=k) for k in targets]
    return [*pictures, weight_images(model) if has_images else network_diagram(model)]


def _are_images(sample: Sample) -> bool:
    """Whether the inputs look like pixels: a square of numbers, none negative and many zero."""
    width = len(sample.inputs[0])
    if width < 36 or isqrt(width) ** 2 != width or len(sample.features) != width:
        return False
    zeros = sum(x.count(0.0) for x in sample.inputs)
    return min(map(min, sample.inputs)) >= 0 and zeros >= 0.1 * width * len(sample.inputs)
