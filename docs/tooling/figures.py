"""The lessons' own diagrams, drawn on the package's canvas so that they match its plots.

A figure with sliders is redrawn in the browser, so this file imports nothing else of the tooling.
"""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from puremlp.core.optimizers import gradient_descent, momentum
from puremlp.core.shapes import Matrix, Vector
from puremlp.plots.style import BLUE, FAINT, INK, ORANGE, dot_key, line_key, point_key
from puremlp.plots.svg import FONT, WIDTH, Axes, Canvas, Picture, Point, Scale, polyline

Span = tuple[float, float, str]  # an axis: its lowest value, its highest, and its label

RADIUS = 25
CELL = 30
FEW = 4  # so few records are drawn large
MIDDLE = 125  # the height of a diagram's middle row
SYMBOL = re.compile(r"([^_^]+)(?:_([a-z0-9]+))?(?:\^([^ (]+))?")  # base, below, above


class Diagram(Canvas):
    """Circles and arrows, labelled with symbols such as "W_ji" or "z_0^next"."""

    def __init__(self, description: str, height: int) -> None:
        super().__init__("")
        self.description, self.y = description, height

    def symbol(self, at: Point, label: str) -> None:
        text = self.add("text", x=at[0], y=at[1] + 5, text_anchor="middle")
        back = 0  # to the baseline, from the last subscript or superscript
        for base, below, above in SYMBOL.findall(label):
            _letters(text, base, size=19, dy=str(back))
            _letters(text, below, size=FONT, dy="4")
            # A superscript stands over the subscript, if there is one.
            _letters(text, above, size=FONT, dx=str(-5 * len(below)), dy="-13" if below else "-8")
            back = (9 if below else 8) if above else -4

    def node(self, at: Point, label: str, colour: str = INK) -> None:
        paint = {"fill": colour, "stroke": colour}
        tint, edge = (0.04, 0.45) if colour == INK else (0.16, 1.0)
        x, y = at
        self.add("circle", cx=x, cy=y, r=RADIUS, fill_opacity=tint, stroke_opacity=edge, **paint)
        self.symbol(at, label)

    def arrow(self, start: Point, end: Point, label: str = "", colour: str = INK) -> None:
        """From the rim of one node to the rim of another."""
        tail, tip = complex(*start), complex(*end)
        way = (tip - tail) / abs(tip - tail)
        tail, tip = tail + way * (RADIUS + 3), tip - way * (RADIUS + 3)
        barbs = [tip - way * (8 + 4j), tip, tip - way * (8 - 4j)]
        d = "".join(polyline((p.real, p.imag) for p in line) for line in ([tail, tip], barbs))
        width, opacity = (1.3, 0.4) if colour == INK else (2.2, 1.0)
        self.add("path", d=d, fill="none", stroke=colour, stroke_width=width, opacity=opacity)
        beside = (tail + tip) / 2 + way * (17j if max(start[1], end[1]) > MIDDLE else -17j)
        if label:
            self.symbol((beside.real, beside.imag), label)

    def note(self, at: Point, words: str) -> None:
        self.text(*at, words, "middle", opacity=FAINT)

    def brace(self, left: float, right: float, y: float, label: str, colour: str) -> None:
        d = f"M{left} {y - 7}v7H{right}v-7"
        self.add("path", d=d, fill="none", stroke=colour, stroke_width=2)
        self.symbol(((left + right) / 2, y + 17), label)


def chart(
    curves: Mapping[str, Callable[[float], float]],
    across: Span,
    up: Span,
    dots: Sequence[Point] = (),
    joined: bool = False,
) -> Picture:
    """Curves and dots on axes that hold still while a slider moves. What leaves them is cut off."""
    canvas = Canvas("")
    canvas.description = f"{', '.join(curves)}, against {across[2]}"
    keys = [line_key(name, k) for k, name in enumerate(curves)]
    canvas.legend(keys)
    axes = Axes(canvas, Scale(*across), Scale(*up), height=200)
    xs = axes.x.steps(321)
    for f, key in zip(curves.values(), keys):
        axes.curve(xs, [y if up[0] <= y <= up[1] else math.nan for y in map(f, xs)], key)
    inside = [(x, y) for x, y in dots if across[0] <= x <= across[1] and up[0] <= y <= up[1]]
    places = [axes.place(*dot) for dot in inside]
    if joined:
        canvas.add("path", d=polyline(places), fill="none", stroke=INK, opacity=0.6)
    for x, y in places:
        canvas.add("circle", cx=x, cy=y, r=4.5, fill=INK)
    return canvas.finish()


def plane(
    output: Callable[[Vector], float],
    X: Matrix,
    targets: Sequence[int],
    across: Span,
    up: Span,
    names: Sequence[str] = ("target 0", "target 1"),
    units: Sequence[tuple[Vector, float]] = (),
) -> Picture:
    """Records on ground that is tinted by an output from 0 to 1, and each unit's line z = 0."""
    canvas = Canvas("")
    canvas.description = f"Where the answer is {names[0]}, and where it is {names[1]}"
    keys = [point_key(name, k) for k, name in enumerate(names)]
    canvas.legend(keys)
    axes = Axes(canvas, Scale(*across), Scale(*up), height=250, grid=False)
    outputs = [output(spot) for spot in axes.grid(37)]
    for level in (0.5, 0.75, 0.9):
        axes.shade([1 - y for y in outputs], level, fill=BLUE, opacity=0.11)
        axes.shade(outputs, level, fill=ORANGE, opacity=0.11)
    for w, b in units:
        if ends := [axes.place(*end) for end in _crossings(w, b, across, up)]:
            canvas.add("path", d=polyline(ends), fill="none", stroke=INK, stroke_dasharray="6 4")
    for k, key in enumerate(keys):
        if len(X) <= FEW:
            bold = {"stroke": key.paint["fill"], "stroke_width": 7, "stroke_linejoin": "miter"}
            key = key._replace(paint={"fill": key.paint["fill"], **bold})
        axes.marks([x for x, t in zip(X, targets) if t == k], key)
    return canvas.finish()


def shares(names: Sequence[str], values: Vector) -> Picture:
    """A bar for each value from 0 to 1."""
    d = Diagram(", ".join(f"{n} {v:.0%}" for n, v in zip(names, values)), CELL * len(names))
    left, length = 100, 250
    for k, (name, value) in enumerate(zip(names, values)):
        y = CELL * (k + 0.5)
        d.text(left - 10, y, name, "end")
        d.add("rect", x=left, y=y - 10, width=length, height=20, fill=INK, opacity=0.08)
        d.add("rect", x=left, y=y - 10, width=length * value, height=20, fill=BLUE)
        d.text(left + length + 10, y, f"{value:.3f}")
    return d.finish()


def chain(names: Sequence[str], slopes: Sequence[str]) -> Picture:
    """Numbers that each depend on the one before, with the slope of each link under it."""
    d = Diagram(f"A chain: {', then '.join(names)}.", 115)
    gap = (WIDTH - 2 * RADIUS - 8) / len(slopes)
    places = [(RADIUS + 4 + gap * k, 40.0) for k in range(len(names))]
    for (start, end), slope in zip(pairwise(places), slopes):
        d.arrow(start, end, colour=BLUE)
        d.brace(start[0] + 5, end[0] - 5, 88, slope, ORANGE)
    for place, name in zip(places, names):
        d.node(place, name, BLUE)
    return d.finish()


def graph() -> Picture:
    d = Diagram("u and v make p, and p and u make q. Each arrow carries a slope.", 250)
    u, v, p, q = (50, 45), (50, 205), (210, 165), (370, 45)
    for start, end, slope in [(u, p, "3"), (v, p, "2"), (p, q, "1"), (u, q, "1")]:
        d.arrow(start, end, slope, BLUE)
    for (x, y), name, words, drop in [
        (u, "u", "u = 2", 40),
        (v, "v", "v = 3", 40),
        (p, "p", "p = u × v = 6", 48),
        (q, "q", "q = p + u = 8", -36),
    ]:
        d.node((x, y), name, ORANGE)
        d.note((x, y + drop), words)
    return d.finish()


def neuron() -> Picture:
    d = Diagram("Two inputs and a bias feed a weighted sum z, which g turns into a.", 235)
    z, a = (220, MIDDLE), (360, MIDDLE)
    for y, name, weight in [(40, "x_0", "w_0"), (MIDDLE, "x_1", "w_1"), (210, "1", "b")]:
        d.node((50, y), name)
        d.arrow((50, y), z, weight, BLUE)
    d.arrow(z, a, "g", ORANGE)
    d.node(z, "z", BLUE)
    d.node(a, "a", ORANGE)
    d.note((240, 172), "weigh and add")
    d.note((360, 172), "bend")
    return d.finish()


def network() -> Picture:
    d = Diagram("Two inputs feed three hidden units, which feed two outputs.", 270)
    layers = [_column(55, 2), _column(210, 3), _column(365, 2)]
    for k, (before, after) in enumerate(pairwise(layers), 1):
        for start in before:
            for end in after:
                d.arrow(start, end)
        d.symbol((155 * k - 22, 28), f"W^[{k}]")
    looks = [("x", INK, "input"), ("a", BLUE, "hidden layer"), ("y", ORANGE, "output layer")]
    for places, (letter, colour, words) in zip(layers, looks):
        for i, place in enumerate(places):
            d.node(place, f"{letter}_{i}", colour)
        d.note((places[0][0], 262), words)
    return d.finish()


def softmax_paths() -> Picture:
    d = Diagram("Three paths lead from the logit z j to the loss, one through each output.", 290)
    _fan(d, (45, MIDDLE), "z_j", [f"y_{i}" for i in range(3)], ["", "", ""], 210, 375)
    d.brace(45, 204, 256, "∂y_i / ∂z_j", BLUE)
    d.brace(216, 375, 256, "∂E / ∂y_i", ORANGE)
    return d.finish()


def weight_path() -> Picture:
    d = Diagram("A weight changes z j, which changes the rest of the network and the loss.", 115)
    places = [(36.0 + 116 * k, 40.0) for k in range(4)]
    for (start, end), colour in zip(pairwise(places), [BLUE, ORANGE, ORANGE]):
        d.arrow(start, end, colour=colour)
    for place, label, colour in zip(places, ["W_ji", "z_j", "…", "E"], [BLUE, BLUE, INK, ORANGE]):
        d.node(place, label, colour)
    d.brace(36, 146, 88, "x_i", BLUE)
    d.brace(158, 384, 88, "δ_j", ORANGE)
    return d.finish()


def hidden_paths() -> Picture:
    d = Diagram("A hidden unit's output reaches the loss through each unit of the next layer.", 290)
    z, a = (29, MIDDLE), (120, MIDDLE)
    d.node(z, "z_i", BLUE)
    d.arrow(z, a, "g", BLUE)
    _fan(d, a, "a_i", ["z_0^next", "z_1^next"], ["W_0i", "W_1i"], 268, 391)
    d.brace(29, 114, 256, "g^′(z_i)", BLUE)
    d.brace(126, 262, 256, "W_ji^next", BLUE)
    d.brace(274, 391, 256, "δ_j^next", ORANGE)
    return d.finish()


def product(
    left: tuple[str, int, int], right: tuple[str, int, int], result: str, row: int, column: int
) -> Picture:
    """Two matrices, each (name, rows, columns), and where one entry of their product comes from."""
    (A, n, k), (B, inner, m) = left, right
    assert k == inner
    tallest, gap = max(n, k) * CELL, 36
    d = Diagram(f"A {n} by {k} matrix times a {k} by {m} one is {n} by {m}.", tallest + 62)
    x = (WIDTH - (k + 2 * m) * CELL - 2 * gap) / 2
    blocks = [
        (A, n, k, [(row, j) for j in range(k)], BLUE, "·"),
        (B, k, m, [(i, column) for i in range(k)], BLUE, "="),
        (result, n, m, [(row, column)], ORANGE, ""),
    ]
    for name, rows, columns, marked, colour, sign in blocks:
        top = 40 + (tallest - rows * CELL) / 2
        for i in range(rows):
            for j in range(columns):
                fill, tint = (colour, 0.75) if (i, j) in marked else (INK, 0.1)
                corner = {"x": x + j * CELL + 1.5, "y": top + i * CELL + 1.5, "rx": 4}
                d.add("rect", width=CELL - 3, height=CELL - 3, fill=fill, opacity=tint, **corner)
        d.symbol((x + columns * CELL / 2, 18), name)
        d.note((x + columns * CELL / 2, tallest + 58), f"{rows} × {columns}")
        x += columns * CELL + gap
        if sign:
            d.text(x - gap / 2, 40 + tallest / 2, sign, "middle", font_size=24)
    return d.finish()


def valley(alpha: float, beta: float) -> Picture:
    """Plain descent and momentum on L = ½ (θ₀² + 40 θ₁²)."""
    steep, steps = 40.0, 16
    plain, rolling, v = [[-9.0, 1.0]], [[-9.0, 1.0]], [0.0, 0.0]
    for _ in range(steps):
        plain.append(gradient_descent(plain[-1], [plain[-1][0], steep * plain[-1][1]], alpha))
        theta, v = momentum(rolling[-1], [rolling[-1][0], steep * rolling[-1][1]], v, alpha, beta)
        rolling.append(theta)

    canvas = Canvas(f"{steps} steps down a valley, with α = {alpha}")
    keys = [line_key("plain descent", 0), line_key(f"momentum, β = {beta}", 1)]
    canvas.legend(keys)
    axes = Axes(canvas, Scale(-10, 10, "θ₀"), Scale(-1.6, 1.6, "θ₁"), height=220, grid=False)
    turn = [2 * math.pi * k / 200 for k in range(201)]
    for r in (1, 3, 5, 7, 9):
        ring = polyline(axes.place(r * math.cos(a), r * math.sin(a) / steep**0.5) for a in turn)
        canvas.add("path", d=ring, fill="none", stroke=INK, opacity=0.18)
    for path, key in zip([plain, rolling], keys):
        places = [axes.place(*theta) for theta in path]
        canvas.add("path", d=polyline(places), **key.paint)
        canvas.marks(places[-1:], dot_key(key))
    return canvas.finish()


def _letters(text: Element, symbol: str, size: int, **shift: str) -> None:
    """Set in the formulas' fonts: single letters in italics, and words and digits upright."""
    span = SubElement(text, "tspan", shift, style=f"font:{size}px KaTeX_Main,serif")
    for upright, letter in re.findall(r"(next|prev|[^A-Za-zδ])|(.)", symbol):
        italic = f"font:italic {size}px KaTeX_Math,serif" if letter else ""
        SubElement(span, "tspan", style=italic).text = upright or letter


def _crossings(w: Vector, b: float, across: Span, up: Span) -> list[Point]:
    """Where the line w·x + b = 0 meets the picture's frame."""
    sides = [(x, -(w[0] * x + b) / w[1]) for x in across[:2] if w[1]]
    sides += [(-(w[1] * y + b) / w[0], y) for y in up[:2] if w[0]]
    return [(x, y) for x, y in sides if across[0] <= x <= across[1] and up[0] <= y <= up[1]]


def _column(x: float, units: int, gap: float = 85) -> list[Point]:
    return [(x, MIDDLE + gap * (i - (units - 1) / 2)) for i in range(units)]


def _fan(
    d: Diagram,
    start: Point,
    name: str,
    through: list[str],
    weights: list[str],
    middle: float,
    end: float,
) -> None:
    """Paths that spread out from one node, and meet again at the loss."""
    places = _column(middle, len(through), gap=170 / (len(through) - 1))
    for place, label, weight in zip(places, through, weights):
        d.arrow(start, place, weight, BLUE)
        d.arrow(place, (end, start[1]), colour=ORANGE)
        d.node(place, label)
    d.node(start, name, BLUE)
    d.node((end, start[1]), "E", ORANGE)
