"""The network itself: a circle for each unit, and a line for each weight or its gradient."""

import math
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from ..core.errors import PuremlpError
from ..core.network import Layer, Network, flatten
from ..models import Classifier, Model
from ..text import counted
from .canvas import MARGIN, SMALL, WIDTH, Canvas, Picture
from .given import encoder_of, network_of
from .lettering import number, width_of
from .style import INK, line_key, signed_colour

MOST_UNITS = 12  # drawn in one layer
MOST_NUMBERED = 6  # weights in a layer that have room for their values
LABEL_ROOM = 120
LEVELS = 12  # thicknesses of line


class Column(NamedTuple):
    """A layer's place, and the height of each unit that is drawn."""

    x: float
    heights: dict[int, float]


def network_diagram(
    model: Model | Network, gradients: list[Layer] | None = None, *, title: str | None = None
) -> Picture:
    """The network's weights and biases or, given their `gradients`, those.

    One scale serves all layers, so a gradient that fades toward the inputs is seen to fade.
    Of a large layer, only the first and last units are drawn.
    """
    network = network_of(model)
    layers = network.layers if gradients is None else _checked(gradients, network)
    what = "weight" if gradients is None else "gradient"
    sizes = network.sizes
    drawn = [_drawn(size) for size in sizes]
    names = [encoder_of(model).input_names, _output_names(model, sizes[-1])]
    left, right = (
        min(LABEL_ROOM, max(width_of(labels[i][:100], SMALL) for i in units))
        for labels, units in zip(names, (drawn[0], drawn[-1]))
    )
    values = [
        W[j][i] for (W, _), (ins, outs) in zip(layers, pairwise(drawn)) for j in outs for i in ins
    ]
    largest = max(map(abs, values))

    note = (
        f"{'-'.join(map(str, sizes))}, with {len(flatten(layers)):,} weights and biases. "
        f"The thickest line is a {what} of size {number(largest)}, and a unit's tint is its bias"
        + ("." if gradients is None else "'s gradient.")
    )
    width = max(WIDTH, round(left + right) + 66 * len(sizes))
    canvas = Canvas(f"The network's {what}s" if title is None else title, note, width)
    canvas.legend([line_key(f"positive {what}", 0), line_key(f"negative {what}", 1)])

    tallest = max(map(len, drawn))
    spacing, radius = (90, 15) if tallest <= 3 else (52, 12) if tallest <= 6 else (26, 8)
    height = spacing * (tallest - 1) + 2 * radius + 24 + spacing * (max(sizes) > MOST_UNITS)
    first = MARGIN + max(left + radius + 8, 32)
    last = width - MARGIN - max(right + radius + 8, 32)
    columns = [
        _column(first + (last - first) * k / len(layers), units, canvas.y + height / 2, spacing)
        for k, units in enumerate(drawn)
    ]
    for layer, (before, after) in zip(layers, pairwise(columns)):
        _draw_weights(canvas, layer, before, after, radius, largest)

    canvas.y += height
    biases = [[], *(b for _, b in layers)]
    for column, size, b, name in zip(columns, sizes, biases, ["", *network.activations]):
        _draw_units(canvas, column, b, radius, largest)
        if size > MOST_UNITS:
            canvas.text(column.x, canvas.y - height / 2, "⋮", "middle", size=15)
        canvas.text(column.x, canvas.y + 10, counted(size, "unit" if name else "input"), "middle")
        canvas.text(column.x, canvas.y + 26, name, "middle", opacity=0.72)
    for i, y in columns[0].heights.items():
        canvas.text(first - radius - 7, y, names[0][i], "end", room=LABEL_ROOM)
    for j, y in columns[-1].heights.items():
        canvas.text(last + radius + 7, y, names[1][j], room=LABEL_ROOM)
    canvas.y += 32
    if gradients is not None:  # a line cannot show how much smaller than thin it is
        for column, layer in zip(columns[1:], layers):
            peak = number(max(abs(d) for row in layer.W for d in row), 2)
            canvas.text(column.x, canvas.y + 10, peak, "middle", opacity=0.72)
        canvas.text(first, canvas.y + 10, "largest:", "middle", opacity=0.72)
        canvas.y += 16
    return canvas.finish()


def _drawn(size: int) -> list[int]:
    half = MOST_UNITS // 2
    return [*range(size)] if size <= MOST_UNITS else [*range(half), *range(size - half, size)]


def _column(x: float, units: list[int], middle: float, spacing: float) -> Column:
    slots = [place + (unit != place) for place, unit in enumerate(units)]  # one is left for ⋮
    return Column(
        x, {u: middle + (slot - slots[-1] / 2) * spacing for u, slot in zip(units, slots)}
    )


def _draw_weights(
    canvas: Canvas, layer: Layer, before: Column, after: Column, radius: float, largest: float
) -> None:
    x_0, x_1 = before.x + radius, after.x - radius
    links = [
        (layer.W[j][i], y_0, y_1)
        for j, y_1 in after.heights.items()
        for i, y_0 in before.heights.items()
    ]
    alike: dict[tuple[int, str], str] = defaultdict(str)
    for w, y_0, y_1 in links:
        level = round(LEVELS * (abs(w) / largest)) if w else 0
        alike[level, signed_colour(w) if w else INK] += f"M{x_0:.1f} {y_0:.1f}L{x_1:.1f} {y_1:.1f}"
    thickest = 5.0 if len(links) <= 40 else 3.0
    for (level, colour), d in sorted(alike.items()):
        share = level / LEVELS
        width, opacity = 0.5 + (thickest - 0.5) * share, 0.25 + 0.65 * share
        canvas.add(
            "path", d=d, stroke=colour, stroke_width=width, opacity=opacity, stroke_linecap="round"
        )
    if len(links) <= MOST_NUMBERED and x_1 - x_0 > 130:
        for w, y_0, y_1 in links:
            along = 0.5 if 1 in (len(before.heights), len(after.heights)) else 0.3
            x, y = x_0 + along * (x_1 - x_0), y_0 + along * (y_1 - y_0)
            slope = math.degrees(math.atan2(y_1 - y_0, x_1 - x_0))
            canvas.text(x, y - 11, number(w), "middle", size=11, turn=slope)


def _draw_units(
    canvas: Canvas, column: Column, b: list[float], radius: float, largest: float
) -> None:
    for j, y in column.heights.items():
        tip, fill, tint = "", INK, 0.06
        if b and b[j]:
            tip, fill = number(b[j]), signed_colour(b[j])
            tint = 0.1 + 0.8 * (abs(b[j]) / max(largest, abs(b[j])))
        canvas.add(
            "circle",
            tip,
            cx=column.x,
            cy=y,
            r=radius,
            fill=fill,
            fill_opacity=tint,
            stroke=INK,
            stroke_opacity=0.7,
            stroke_width=1.2,
        )


def _output_names(model: Model | Network, outputs: int) -> list[str]:
    if isinstance(model, Classifier):
        return list(map(str, model.classes_))
    if outputs == 1:
        return [getattr(model, "label_name_", None) or "y"]
    return [f"y{j + 1}" for j in range(outputs)]


def _checked(gradients: list[Layer], network: Network) -> list[Layer]:
    shaped = Network(gradients, output="identity")  # only for its check of the shapes
    if shaped.sizes != network.sizes:
        raise PuremlpError(
            f"These gradients suit layers of {shaped.sizes}, but the network's are {network.sizes}."
        )
    return shaped.layers
