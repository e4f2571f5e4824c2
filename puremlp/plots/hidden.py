"""What a hidden layer makes of the records."""

from bisect import bisect_left
from math import hypot
from random import Random
from typing import Any

from ..core.errors import PuremlpError
from ..core.matrix import dot, transpose
from ..core.network import Network, name_of
from ..core.shapes import Matrix
from ..models import Classifier, Model
from ..text import counted
from ..training.targets import Classes
from .model_view import ModelView, as_class, centred, in_order, index, one_or_more, residual
from .style import INK, LOW_TO_HIGH, SHAPES, Key, point_key
from .svg import MOST_KEYS, Axes, Canvas, Picture, Scale, number

MOST_CODES = 20  # more different whole numbers than this are quantities, and not names of classes
ROUNDS = 25  # of power iteration: if two directions are still undecided, either will do


def hidden_activations(
    model: Model | Network,
    X: Any,
    y: Any = None,
    layer: int | None = None,
    units: Any = None,
    *,
    title: str = "Hidden activations",
) -> Picture:
    """A point for each row of X, placed by a hidden layer's outputs and coloured by any labels y.

    `layer` and `units` count from 0, as in `model.activations(X)`. Left out, the layer is the
    narrowest, and the axes are its units or, if it has more than two, its principal components.
    """
    view = ModelView(model, X, y)
    sizes = view.network.sizes[1:-1]
    if not sizes:
        raise PuremlpError("This network has no hidden layer. Give it one, as in hidden=[2].")
    narrowest = min(reversed(range(len(sizes))), key=sizes.__getitem__)
    layer = narrowest if layer is None else index("layer", layer, len(sizes))
    columns = transpose(view.inputs_to(layer + 1))
    kind = name_of(view.network.activations[layer])
    note = f"Hidden layer {layer}, counting from 0, has {counted(len(columns), f'{kind} unit')}. "

    if units is None and len(columns) > 2:
        along, share = _principal_components(columns)
        names = ["first principal component", "second principal component"]
        note += (
            f"This view keeps {share:.0%} of their variance. " if share else "They do not vary. "
        )
    else:
        units = one_or_more(range(len(columns)) if units is None else units)
        if len(units) not in (1, 2):
            raise PuremlpError(f"units lists one or two units, such as [0, 1], not {units!r}.")
        along = [columns[index("A unit", j, len(columns))] for j in units]
        names = [f"unit {j}" for j in units]
    if len(along) == 1:  # spread out, so that the points do not cover each other
        along, names = [*along, [*range(len(view.inputs))]], [*names, "record"]

    groups = _groups(model, view.labels)
    canvas = Canvas(title, note + view.note)
    canvas.legend([key for key, _ in groups])
    across, up = map(Scale.around, along, names)
    axes = Axes(canvas, across, up._replace(whole=up.label == "record"), height=300)
    for key, records in groups:
        axes.marks(([along[0][n], along[1][n]] for n in records), key)
    return canvas.finish()


def _groups(model: Model | Network, labels: list[Any]) -> list[tuple[Key, list[int]]]:
    """Each key of the legend, with its records. Quantities are cut into ranges."""
    classes, known = {n: as_class(v) for n, v in enumerate(labels) if v is not None and v == v}, []
    if isinstance(model, Classifier) and isinstance(model.targets_, Classes) and classes:
        matched = model.targets_.match([*classes.values()])
        if set(matched) <= set(model.targets_.labels):  # looks as in its decision regions
            classes, known = dict(zip(classes, matched)), model.targets_.labels
    kinds = in_order(classes.values(), first=known)
    if not classes or (len(kinds) > MOST_KEYS and isinstance(labels[0], list | tuple)):
        name = "records (y has too many combinations to colour)" if classes else "records"
        return [(point_key(name, 0), [*range(len(labels))])]

    keys = {kind: point_key(kind, k) for k, kind in enumerate(kinds)}
    if not known and all(isinstance(kind, int | float) for kind in kinds):
        values, ranges = sorted(classes.values()), len(LOW_TO_HIGH)
        if len(kinds) > (ranges if any(v % 1 for v in kinds) else MOST_CODES):
            tops = sorted({values[k * len(values) // ranges - 1] for k in range(1, ranges + 1)})
            classes = {n: tops[bisect_left(tops, v)] for n, v in classes.items()}
            keys = {
                top: point_key(f"{number(low)} to {number(top)}", 0, fill)
                for low, top, fill in zip([values[0], *tops], tops, LOW_TO_HIGH)
            }
    if len(classes) < len(labels):
        keys[None] = Key("no label", SHAPES[0], {"fill": "none", "stroke": INK})
    records = range(len(labels))
    return [(key, [n for n in records if classes.get(n) == kind]) for kind, key in keys.items()]


def _principal_components(columns: Matrix) -> tuple[Matrix, float]:
    """The records' places along the two directions of most variance, and the share they keep."""
    columns, rng = [*map(centred, columns)], Random(0)
    total = hypot(*(hypot(*column) for column in columns))
    components = []
    for _ in range(2):
        rows, direction = transpose(columns), [rng.gauss(0, 1) for _ in columns]
        for _ in range(ROUNDS):
            length = hypot(*direction) or 1.0
            unit = [d / length for d in direction]
            places = [dot(row, unit) for row in rows]
            direction = [dot(column, places) for column in columns]
        is_rounding = hypot(*places) <= 1e-9 * total
        components.append([0.0] * len(places) if is_rounding else places)
        columns = [residual(column, places) for column in columns]
    return components, (hypot(*components[0], *components[1]) / (total or 1.0)) ** 2
