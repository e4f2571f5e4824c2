"""Colours and shapes.

The colours are Okabe and Ito's, which stay apart under colour blindness, moved toward a middle
brightness so that each shows on white and on near black. Everything else is drawn in INK.
"""

from typing import NamedTuple

Attribute = str | float

INK = "currentColor"  # whatever colour the page's own text has
FAINT = 0.75  # the opacity of notes and ticks

COLOURS = ["#2b87d1", "#e69500", "#00a077", "#cc79a7", "#d5500e", "#62bdee", "#8f8f8f"]
BLUE, ORANGE, _, _, VERMILION, _, _ = COLOURS
POSITIVE, NEGATIVE = BLUE, ORANGE
LOW_TO_HIGH = ["#2b6fd1", "#8cc8ee", "#b5b5b5", "#f2b84b", "#d5500e"]

# Outlines, relative to their centre: circle, square, triangle, diamond, wedge and cross.
# Six shapes against seven colours tell 42 classes apart.
SHAPES = [
    "m-3.6 0a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0z",
    "m-3.1-3.1h6.2v6.2h-6.2z",
    "m0-4.6l4.3 7.6h-8.6z",
    "m0-4.6l4.2 4.6l-4.2 4.6l-4.2-4.6z",
    "m0 4.6l4.3-7.6h-8.6z",
    "m-1.5-4h3v2.5h2.5v3h-2.5v2.5h-3v-2.5h-2.5v-3h2.5z",
]
RING = "m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0z"
SWATCH = "m-6-6h12v12h-12z"
STROKE = "m-8 0h16"

DASHES = ["none", "none", "7 5", "1 5", "10 5 1 5"]

# Only a picture that is a document of its own is `svg:root`, so these never reach a host page.
AS_A_FILE = (
    "svg:root{color:#1f2328;background:#fff}"
    "@media(prefers-color-scheme:dark){svg:root{color:#e6edf3;background:#0d1117}}"
)


class Key(NamedTuple):
    """A line in a legend: its label, and the outline and paint of the marks that it stands for."""

    label: object
    outline: str
    paint: dict[str, Attribute]


def colour(k: int) -> str:
    return COLOURS[k % len(COLOURS)]


def signed_colour(value: float) -> str:
    return NEGATIVE if value < 0 else POSITIVE


def point_key(label: object, k: int, fill: str = "") -> Key:
    """The look of the points of class k."""
    edge: dict[str, Attribute] = {"stroke": "#000", "stroke_opacity": 0.45, "stroke_width": 0.7}
    return Key(label, SHAPES[k % len(SHAPES)], {"fill": fill or colour(k), **edge})


def ring_key(label: object) -> Key:
    return Key(label, RING, {"fill": "none", "stroke": INK, "opacity": FAINT})


def dot_key(line: Key) -> Key:
    """The look of a dot on this line."""
    return Key(line.label, SHAPES[0], {"fill": line.paint["stroke"]})


def line_key(label: object, k: int, dashed: bool = True) -> Key:
    """The look of a chart's k-th line. From the third on, dashes help to tell them apart."""
    paint: dict[str, Attribute] = {"fill": "none", "stroke": colour(k), "stroke_width": 2.2}
    dashes = DASHES[k % len(DASHES)] if dashed else "none"
    return Key(label, STROKE, {**paint, "stroke_dasharray": dashes, "stroke_linecap": "round"})


def swatch_key(label: object, fill: str, opacity: float = 1.0) -> Key:
    return Key(label, SWATCH, {"fill": fill, "fill_opacity": opacity})
