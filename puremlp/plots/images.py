"""Grids of small images: records, predictions, and the weights of a first layer."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ..core.errors import PuremlpError, whole_number
from ..core.network import Network
from ..core.shapes import Vector
from ..models import Model
from ..text import counted
from ..training.inputs import Row, as_rows
from .model_view import label_pairs, listed, network_of, numbers
from .style import FAINT, INK, SWATCH, VERMILION, Key, signed_colour, swatch_key
from .svg import LINE, MARGIN, Canvas, Picture, number, width_of

MOST_IMAGES = 24
LEVELS = 12  # shades from blank to full
GAP = 8
WRONG = Key("predicted wrongly", SWATCH, {"fill": "none", "stroke": VERMILION, "stroke_width": 2})


class Tile(NamedTuple):
    pixels: Row
    captions: Sequence[object] = ()
    is_wrong: bool = False


def image_grid(
    images: Any, captions: Any = None, width: int | None = None, *, title: str = "Images"
) -> Picture:
    """The first 24 images, each a flat list of pixels, row after row.

    Images that are not square need their `width`. If any pixel is negative, colours show signs.
    """
    rows = as_rows(images)
    lines = [[]] * len(rows) if captions is None else [[c] for c in listed(captions, "captions")]
    if len(lines) != len(rows):
        raise PuremlpError(f"There are {len(rows)} images, but {len(lines)} captions.")
    return _grid(list(map(Tile, rows, lines)), width, title, "", "image")


def prediction_grid(
    images: Any,
    actual: Any,
    predicted: Any,
    only_wrong: bool = False,
    width: int | None = None,
    *,
    title: str | None = None,
) -> Picture:
    """The first 24 images with their predictions, or the first 24 mistakes."""
    rows, pairs = as_rows(images), label_pairs(actual, predicted)
    if len(pairs) != len(rows):
        raise PuremlpError(f"There are {len(rows)} images, but {len(pairs)} labels.")
    tiles = [
        Tile(pixels, [guess, f"actual {truth}"][: 1 + (guess != truth)], guess != truth)
        for pixels, (truth, guess) in zip(rows, pairs)
        if guess != truth or not only_wrong
    ]
    title = ("Mistakes" if only_wrong else "Predictions") if title is None else title
    wrong = sum(tile.is_wrong for tile in tiles)
    note = f"Captions are predictions, with {wrong:,} of {counted(len(rows), 'image')} wrong. "
    return _grid(tiles, width, title, note, "mistake" if only_wrong else "image")


def prediction_grids(images: Any, actual: list[Any], predicted: list[Any]) -> list[Picture]:
    """The first predictions, and then the mistakes if there are any."""
    choices = [False, True] if actual != predicted else [False]
    return [prediction_grid(images, actual, predicted, only_wrong) for only_wrong in choices]


def weight_images(
    model: Model | Network, width: int | None = None, *, title: str = "First-layer weights"
) -> Picture:
    """Each first-layer unit's weights, laid out like the image that it looks at."""
    tiles = [Tile(row, [f"unit {j}"]) for j, row in enumerate(network_of(model).layers[0].W)]
    note = "Ink on a blue pixel raises the unit's weighted sum, and on an orange one lowers it. "
    return _grid(tiles, width, title, note, "unit")


def _grid(tiles: list[Tile], width: int | None, title: str, note: str, noun: str) -> Picture:
    if len(tiles) > MOST_IMAGES:
        note += f"These are the first {MOST_IMAGES} of {counted(len(tiles), noun)}."
    canvas, tiles = Canvas(title, note), tiles[:MOST_IMAGES]
    if not tiles:
        return canvas.finish()
    cells = (numbers(tile.pixels, "An image") for tile in tiles)
    images = [[v if math.isfinite(v) else 0.0 for v in image] for image in cells]
    pixels = len(images[0])
    if width is None and math.isqrt(pixels) ** 2 != pixels:
        raise PuremlpError(f"{pixels:,} pixels do not make a square. Give the image's width.")
    width = math.isqrt(pixels) if width is None else whole_number("width", width, least=1)
    height, left_over = divmod(pixels, width)
    if left_over:
        raise PuremlpError(f"{pixels:,} pixels do not make rows of {width}.")
    full = max(abs(v) for image in images for v in image)
    signed = min(map(min, images)) < 0
    if signed:
        shares = [-1, -0.5, 0.5, 1]
        canvas.legend([swatch_key(number(s * full, 2), signed_colour(s), abs(s)) for s in shares])
    elif any(tile.is_wrong for tile in tiles):
        canvas.legend([WRONG])

    across = 5 if len(tiles) <= 5 or len(tiles) in (9, 10, 15, 20) else 6
    if any(width_of(str(c)[:99]) > canvas.room / across for t in tiles for c in t.captions):
        across = 4
    side = (canvas.room + GAP) / across - GAP
    pixel = side / max(width, height)
    row_height = pixel * height + (LINE - 2) * max(len(t.captions) for t in tiles) + GAP + 2
    for n, (tile, image) in enumerate(zip(tiles, images)):
        x = MARGIN + n % across * (side + GAP) + (side - pixel * width) / 2
        y = canvas.y + GAP + n // across * row_height
        box = {"x": x, "y": y, "width": pixel * width, "height": pixel * height, "rx": 3}
        canvas.add("rect", **box, opacity=0.05)
        place = f"translate({x:.1f} {y + pixel / 2:.1f}) scale({pixel:.4f})"
        group = canvas.add("g", transform=place, shape_rendering="crispEdges")
        for level, d in _strokes(image, width, full or 1.0).items():
            stroke = signed_colour(level) if signed else INK
            canvas.add("path", "", group, d=d, stroke=stroke, opacity=abs(level) / LEVELS)
        if tile.is_wrong:
            canvas.add("rect", **box, **WRONG.paint)
        for line, caption in enumerate(tile.captions):
            at = x + pixel * width / 2, y + pixel * height + 12 + (LINE - 2) * line
            canvas.text(*at, caption, "middle", side + GAP - 2, opacity=FAINT if line else 1)
    canvas.y += math.ceil(len(tiles) / across) * row_height
    return canvas.finish()


def _strokes(image: Vector, width: int, full: float) -> dict[int, str]:
    """For each shade, a path whose strokes cover the pixels of that shade."""
    paths: dict[int, str] = defaultdict(str)
    for row, start in enumerate(range(0, len(image), width)):
        column = 0
        for level, run in groupby(round(v / full * LEVELS) for v in image[start : start + width]):
            length = len(list(run))
            if level:
                paths[level] += f"M{column} {row}h{length}"
            column += length
    return paths
