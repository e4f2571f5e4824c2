"""The loss over two weights, and the ways that optimizers take down it."""

from collections.abc import Sequence
from contextlib import suppress
from math import dist, hypot, isfinite
from typing import Any

from .. import limits
from ..core import batch
from ..core.errors import PuremlpError, non_negative, whole_number
from ..core.matrix import dot, transpose
from ..core.network import Network, flatten, name_of, unflatten
from ..core.optimizers import Optimizer
from ..core.shapes import Matrix, Vector
from ..models import Model
from ..text import counted
from ..training.encoding import Numbers
from ..training.loop import backpropagate
from ..training.records import columns
from ..training.settings import checked_settings
from ..training.targets import Classes, Quantities, Targets
from .model_view import ModelView, index, listed, numbers, one_or_more, residual
from .style import INK, SHAPES, Key, dot_key, line_key, ring_key
from .svg import HUGE, Axes, Canvas, Picture, Scale, number, polyline

# A picture takes about a thousand forward passes, so each must be small.
SIDE, MOST_RECORDS, MOST_PARAMETERS, MOST_STEPS = 25, 200, 60_000, 2000
LEVELS = 10
FIRST_STEP = 0.1  # of the way from the start to the model's weights
REACH = 5  # a path that strays so many times further than its start has left the picture

Weight = tuple[int, ...]  # (layer, unit, input), or (layer, unit) for a bias


class Surface:
    """The mean loss as a function of θ, two of the weights. The others stay as they are."""

    def __init__(self, view: ModelView, targets: Matrix, weights: list[Weight]) -> None:
        # The layers before the two weights give the same outputs every time, so they run once.
        first, whole = min(layer for layer, *_ in weights), view.network
        self.X, self.Y = columns(view.inputs_to(first)), columns(targets)
        layers, hidden = whole.layers[first:], whole.activations[first:-1]
        self.network = Network(layers, hidden, whole.output, whole.loss)
        theta = flatten(layers)
        what = "weights and biases from the chosen ones on"
        limits.require_within(MOST_PARAMETERS, len(theta), what, "Choose two in a later layer.")
        numbered = unflatten([*range(len(theta))], like=layers)
        units = [(numbered[k - first], j, i) for k, j, *i in weights]
        self.places = [int(W[j][i[0]] if i else b[j]) for (W, b), j, i in units]
        self.centre = [theta[place] for place in self.places]

    def at(self, theta: Vector) -> Network:
        (i, j), (theta_i, theta_j) = self.places, theta
        return self.network.with_parameter(i, theta_i).with_parameter(j, theta_j)

    def loss(self, theta: Vector) -> float:
        """HUGE where there is none: a loss of the student's own may fail far from the model."""
        network = self.at(theta)
        try:
            L = batch.loss(network, batch.forward(network, self.X), self.Y)
        except PuremlpError:
            raise
        except (ArithmeticError, ValueError):
            return HUGE
        return L if isfinite(L) else HUGE

    def gradient(self, theta: Vector) -> Vector:
        g = flatten(backpropagate(self.at(theta), self.X, self.Y)[1])
        return [g[place] for place in self.places]

    def telling_start(self) -> Vector:
        """Of four places around the model's weights, the one that slopes most to the side.

        From there downhill is not the way to the bottom, so the optimizers part ways.
        """
        (a, b), r = self.centre, max(1.0, *map(abs, self.centre))
        around = [[a - r, b + r / 2], [a + r / 2, b + r], [a + r, b - r / 2], [a - r / 2, b - r]]
        sound = [theta for theta in around if self.loss(theta) < HUGE] or [self.centre]
        return max(sound, key=lambda p: abs(dot(self.gradient(p), [b - p[1], p[0] - a])))

    def path(self, optimizer: Optimizer, start: Vector, alpha: float, steps: int) -> Matrix:
        """θ at the start and after each step, for as long as it stays within reach."""
        path, state, reach = [start], None, REACH * max(1.0, dist(start, self.centre))
        with suppress(OverflowError):
            for _ in range(steps):
                theta, state = optimizer([*path[-1]], self.gradient(path[-1]), state, alpha)
                if not dist(theta, self.centre) <= reach or self.loss(theta) == HUGE:
                    break
                path.append(theta)
        return path

    def rate_for(self, optimizer: Optimizer, start: Vector) -> float:
        """A round learning rate, with which the first step is about FIRST_STEP long."""
        moved = dist(start, optimizer([*start], self.gradient(start), None, 1.0)[0])
        wanted = FIRST_STEP * max(1.0, dist(start, self.centre))
        return float(f"{wanted / moved if moved > 1e-9 else wanted:.1g}")


def loss_surface(
    model: Model | Network,
    X: Any,
    y: Any,
    weights: Sequence[Sequence[int]] | None = None,
    optimizers: str | Optimizer | Sequence[str | Optimizer] = ("gd", "momentum", "adam"),
    learning_rate: float | Sequence[float] | None = None,
    steps: int = 50,
    start: Sequence[float] | None = None,
    *,
    title: str = "The loss surface",
) -> Picture:
    """The loss on the rows X over two weights, with each optimizer's path. The model is unchanged.

    Each of the `weights` is `(layer, unit, input)`, or `(layer, unit)` for a bias, counted from 0.
    An optimizer is a name or your own function, and `learning_rate` is one for all or one for
    each. Left out, the rates give first steps of about equal length. The paths begin at `start`.
    """
    view = ModelView(model, X, y, MOST_RECORDS)
    chosen = _telling_weights(view) if weights is None else _checked_weights(weights, view.network)
    surface = Surface(view, _targets(model, view), chosen)
    limits.require_within(MOST_STEPS, steps := whole_number("steps", steps), "steps")
    origin = surface.telling_start() if start is None else numbers(start, "start")
    if len(origin) != 2 or not isfinite(sum(origin)):
        raise PuremlpError(f"start holds a value for each of the two weights, not {start!r}.")
    if surface.loss(origin) == HUGE:
        raise PuremlpError("The loss overflows at the start, so there is nothing to draw.")

    asked, rates = one_or_more(optimizers), one_or_more(learning_rate)
    rates *= len(asked) if len(rates) == 1 else 1
    if len(rates) != len(asked):
        raise PuremlpError(f"Give one learning rate, or one for each optimizer: {len(asked)}.")
    paths, keys, strays = [], [], ""
    for k, (choice, rate) in enumerate(zip(asked, rates)):
        optimizer = checked_settings(Model(optimizer=choice).get_params()).step
        rate = surface.rate_for(optimizer, origin) if rate is None else rate
        paths.append(surface.path(optimizer, origin, non_negative("learning_rate", rate), steps))
        keys.append(line_key(f"{name_of(choice)}, α = {number(rate)}", k, dashed=False))
        if len(paths[-1]) <= steps:
            strays += f"{keys[-1].label}, leaves the picture at step {len(paths[-1])}. "

    visited = [surface.centre, origin, *(theta for path in paths for theta in path)]
    spare = 0.25 * max(1.0, *(max(values) - min(values) for values in zip(*visited)))
    across, up = (
        Scale(min(values) - spare, max(values) + spare, _name(*weight))
        for values, weight in zip(zip(*visited), chosen)
    )
    heights = [surface.loss([a, b]) for b in up.steps(SIDE) for a in across.steps(SIDE)]
    ranked = sorted(height for height in heights if height < HUGE) or [HUGE]

    note = f"The loss rises with the shade, from {number(ranked[0])} to {number(ranked[-1])}. "
    note += f"A dot ends each path of {counted(steps, 'step')}. " if paths else ""
    canvas = Canvas(title, note + strays + view.note)
    here, begin = ring_key("the model"), Key("start", SHAPES[1], {"fill": INK})
    canvas.legend(keys, last=[begin, here] if paths else [here])
    axes = Axes(canvas, across, up, height=320, grid=False)
    # Squares give evenly spaced rings around a bowl.
    for level in sorted({ranked[len(ranked) * k**2 // LEVELS**2] for k in range(1, LEVELS)}):
        axes.shade(heights, level, fill_opacity=0.03, stroke=INK, stroke_opacity=0.15)
    for path, key in reversed([*zip(paths, keys)]):
        canvas.add("path", d=polyline(axes.place(*theta) for theta in path), **key.paint)
        axes.marks(path[-1:], dot_key(key))
    axes.marks([origin] if paths else [], begin)
    axes.marks([surface.centre], here)
    return canvas.finish()


def _targets(model: Model | Network, view: ModelView) -> Matrix:
    """A bare network's labels are the numbers of classes, or else its targets as they are."""
    outputs = view.network.sizes[-1]
    kind: Targets = Quantities([Numbers(0.0)] * outputs)
    if isinstance(model, Model):
        kind = model.targets_
    elif outputs > 1 and not isinstance(view.labels[0], list | tuple):
        kind = Classes([*range(outputs)])
    targets: Matrix = kind.encode(view.labels)
    for label in (label for label, t in zip(view.labels, targets) if t is None):
        raise PuremlpError(f"The model has no output for {label!r}, so that row has no loss.")
    return targets


def _telling_weights(view: ModelView) -> list[Weight]:
    """The first output's weightiest input, and the one that makes a slanting valley with it.

    Inputs at right angles would make a plain bowl, and parallel ones a gutter.
    """
    last, row = len(view.network.layers) - 1, view.network.layers[-1].W[0]
    records = view.inputs_to(last)
    inputs: dict[Weight, Vector] = {(last, 0, i): a for i, a in enumerate(transpose(records))}
    first = max(inputs, key=lambda weight: abs(row[weight[2]]) * hypot(*inputs[weight]))
    known, inputs[last, 0] = inputs.pop(first), [1.0] * len(records)

    def slant(a: Vector) -> tuple[float, float]:
        across = hypot(*residual(a, known))
        return abs(dot(a, known)) * across / (hypot(*a) or 1.0), across

    return [first, max(inputs, key=lambda weight: slant(inputs[weight]))]


def _checked_weights(weights: Any, network: Network) -> list[Weight]:
    chosen = [tuple(listed(weight, "Each weight")) for weight in listed(weights, "weights")]
    if len(chosen) != 2 or chosen[0] == chosen[1] or any(len(w) not in (2, 3) for w in chosen):
        raise PuremlpError(
            "weights lists two different ones, each (layer, unit, input), or (layer, unit) for a "
            f"bias, such as [(0, 0, 0), (0, 0)]. It cannot be {weights!r}."
        )
    for layer, *place in chosen:
        W, _ = network.layers[index("A weight's layer", layer, len(network.layers))]
        for what, value, count in zip(["unit", "input"], place, [len(W), len(W[0])]):
            index(f"A weight's {what}", value, count)
    return chosen


def _name(layer: int, *place: int) -> str:
    return f"layers[{layer}].{'W' if len(place) == 2 else 'b'}" + "".join(f"[{n}]" for n in place)
