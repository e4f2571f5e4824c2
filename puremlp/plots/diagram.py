"""The network itself: a circle for each unit, and a line for each weight or its gradient."""

import math
from collections import defaultdict
from itertools import pairwise

from ..core.errors import PuremlpError
from ..core.network import Layer, Network, flatten, name_of
from ..models import Model
from ..text import counted
from .model_view import encoder_of, network_of, output_names
from .style import FAINT, INK, line_key, signed_colour
from .svg import LINE, MARGIN, Canvas, Picture, fitted, number, width_of

MOST_UNITS = 12  # drawn in one layer
MOST_NUMBERED = 6  # weights in a layer that have room for their values
LABEL_ROOM = 140
LEVELS = 12  # thicknesses of line

Link = tuple[float, float, float]  # a weight, and the heights of its two ends


def network_diagram(
    model: Model | Network, gradients: list[Layer] | None = None, *, title: str | None = None
) -> Picture:
    """The network's weights and biases or, given their `gradients`, those.

    One scale serves all layers, so a gradient that fades toward the inputs is seen to fade.
    Of a large layer, only the first and last units are drawn.
    """
    network = network_of(model)
    sizes, what = network.sizes, "weight" if gradients is None else "gradient"
    shown = network if gradients is None else Network(gradients, output="identity")
    if shown.sizes != sizes:
        raise PuremlpError(
            f"These gradients suit layers of {shown.sizes}, but the network's are {sizes}."
        )
    spacing, radius = (84, 15) if max(sizes) <= 3 else (48, 12) if max(sizes) <= 6 else (24, 8)
    heights = [_heights(size, spacing) for size in sizes]
    links = [
        [(W[j][i], y_0, y_1) for j, y_1 in after.items() for i, y_0 in before.items()]
        for (W, _), (before, after) in zip(shown.layers, pairwise(heights))
    ]
    largest = max(abs(w) for layer in links for w, _, _ in layer)

    captions = [[counted(sizes[0], "input"), ""]]
    captions += [[counted(n, "unit"), name_of(g)] for n, g in zip(sizes[1:], network.activations)]
    if gradients is not None:  # a line cannot show how much smaller than thin it is
        peaks = [number(max(abs(d) for row in W for d in row), 2) for W, _ in shown.layers]
        captions = [[*lines, peak] for lines, peak in zip(captions, ["largest:", *peaks])]
    gap = 6 + max(width_of(fitted(line, LABEL_ROOM)) for lines in captions for line in lines)
    names = encoder_of(model).input_names, output_names(model)
    left, right = (
        MARGIN + max(gap / 2, *(width_of(fitted(labels[i], LABEL_ROOM)) + radius + 6 for i in ys))
        for labels, ys in zip(names, (heights[0], heights[-1]))
    )

    note = (
        f"{'-'.join(map(str, sizes))}, with {len(flatten(shown.layers)):,} weights and biases. "
        f"The thickest line is a {what} of size {number(largest)}, and a unit's tint is its bias"
        + ("." if gradients is None else "'s gradient.")
    )
    title = f"The network's {what}s" if title is None else title
    canvas = Canvas(title, note, left + gap * len(links) + right)
    canvas.legend([line_key(f"positive {what}", 0), line_key(f"negative {what}", 1)])
    xs = [left + (canvas.width - left - right) * k / len(links) for k in range(len(sizes))]
    half = max(max(ys.values()) for ys in heights) + radius + 12
    middle, bottom = canvas.y + half, canvas.y + 2 * half

    for layer, (x_0, x_1) in zip(links, pairwise(xs)):
        placed = [(w, middle + y_0, middle + y_1) for w, y_0, y_1 in layer]
        _draw_weights(canvas, placed, x_0 + radius, x_1 - radius, largest)
    biases = [[0.0] * sizes[0], *(b for _, b in shown.layers)]
    for x, ys, b, lines in zip(xs, heights, biases, captions):
        for j, y in ys.items():
            tip, fill, tint = "", INK, 0.06
            if b[j]:
                tip, fill = number(b[j]), signed_colour(b[j])
                tint = 0.1 + 0.8 * abs(b[j]) / max(largest, abs(b[j]))
            circle = {"cx": x, "cy": middle + y, "r": radius, "stroke_opacity": 0.7}
            canvas.add("circle", tip, **circle, fill=fill, fill_opacity=tint, stroke=INK)
        if len(b) > MOST_UNITS:
            canvas.text(x, middle, "⋮", "middle")
        for n, line in enumerate(lines):
            y = bottom + 8 + LINE * n
            canvas.text(x, y, line, "middle", LABEL_ROOM, opacity=FAINT if n else 1)
    for i, y in heights[0].items():
        canvas.text(xs[0] - radius - 6, middle + y, names[0][i], "end", LABEL_ROOM)
    for j, y in heights[-1].items():
        canvas.text(xs[-1] + radius + 6, middle + y, names[1][j], "start", LABEL_ROOM)
    canvas.y = bottom + LINE * len(captions[0])
    return canvas.finish()


def _heights(size: int, spacing: float) -> dict[int, float]:
    """For each unit that is drawn, how far below the middle it is. A gap stands for the rest."""
    if size <= MOST_UNITS:
        return {j: (j - (size - 1) / 2) * spacing for j in range(size)}
    half = MOST_UNITS // 2
    firsts = {j: (j - half) * spacing for j in range(half)}
    return firsts | {size - half + j: (j + 1) * spacing for j in range(half)}


def _draw_weights(
    canvas: Canvas, links: list[Link], x_0: float, x_1: float, largest: float
) -> None:
    alike: dict[tuple[int, str], str] = defaultdict(str)
    for w, y_0, y_1 in links:
        level = round(LEVELS * (abs(w) / largest)) if w else 0
        alike[level, signed_colour(w) if w else INK] += f"M{x_0:.1f} {y_0:.1f}L{x_1:.1f} {y_1:.1f}"
    thickest = 4.5 if len(links) <= 40 else 2.5
    for (level, colour), d in sorted(alike.items()):
        share = level / LEVELS
        width, opacity = 0.5 + (thickest - 0.5) * share, 0.25 + 0.65 * share
        canvas.add("path", d=d, stroke=colour, stroke_width=width, opacity=opacity)
    if len(links) <= MOST_NUMBERED and x_1 - x_0 > 110:
        # A number stands where the lines are furthest apart: at the end that has more units.
        _, starts, ends = map(set, zip(*links))
        along = 0.28 if len(starts) > len(ends) else 0.72
        for w, y_0, y_1 in links:
            x, y = x_0 + along * (x_1 - x_0), y_0 + along * (y_1 - y_0)
            slope = math.atan2(y_1 - y_0, x_1 - x_0)
            x, y = x + 10 * math.sin(slope), y - 10 * math.cos(slope)
            canvas.text(x, y, number(w, 2), "middle", turn=math.degrees(slope))
