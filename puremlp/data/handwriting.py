"""A drawn digit, made ready for a network: its size, place, slant and pen no longer matter."""

import math
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import pairwise, product
from statistics import fmean, median_low

from .. import limits
from ..core.errors import PuremlpError, non_negative, whole_number
from ..core.shapes import Matrix, Vector

SIDE = 14  # pixels across the prepared image: half of MNIST's, and a quarter of the work
SPAN = 10  # pixels that the digit's longer side covers, which leaves room to centre it
BLUR = 1.3  # pixels from the middle of a redrawn line to where it fades out
GRID = 28  # cells across a digit while it is thinned: enough to keep its loops open
FAINTEST = 0.4  # ink differs from the paper by over this share of the most that any pixel does
MOST_SLANT = 1.0  # 45°. A line that leans further is a dash, and no digit.
AROUND = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]  # clockwise

Cell = tuple[int, int]  # x from the left, and y from the top
Point = tuple[float, float]


def prepare_digit(image: Iterable[Iterable[float]]) -> Vector:
    """A picture of one digit as 14 × 14 inputs, row after row, from 0 for paper to 1 for ink.

    The digit is cropped, thinned to a line, set upright, centred, rescaled and redrawn. Prepare
    a model's training images in the same way as those that it is to read.

    Args:
        image: Rows of grey pixels, of any size and range, dark on light or light on dark.
    """
    line = _thinned(_cropped(_ink(image)))
    return _redrawn(_rescaled(_upright(_centred(line))))


def draw_strokes(strokes: Iterable[Iterable[Point]], side: int = 100, pen: float = 4) -> Matrix:
    """A square image of pen strokes, with 1 for ink and 0 for paper.

    Args:
        strokes: For each stroke, the points `(x, y)` that the pen passes, from the top left.
        side: The image's width and height, in pixels.
        pen: The strokes' width, in pixels.
    """
    side = whole_number("side", side, least=1)
    limits.require_within(limits.CELLS, side**2, "pixels")
    radius, path = min(non_negative("pen", pen) / 2, side), set()
    for stroke in _checked(strokes, side):
        for (x0, y0), (x1, y1) in pairwise([*stroke[:1], *stroke]):  # a lone point is a dot
            steps = math.ceil(math.hypot(x1 - x0, y1 - y0)) + 1
            shares = (step / steps for step in range(steps + 1))
            path |= {(round(x0 + t * (x1 - x0)), round(y0 + t * (y1 - y0))) for t in shares}
    reach = range(-int(radius), int(radius) + 1)
    nib = [(dx, dy) for dx, dy in product(reach, reach) if math.hypot(dx, dy) <= radius]
    ink = {(x + dx, y + dy) for x, y in path for dx, dy in nib}
    return [[float((x, y) in ink) for x in range(side)] for y in range(side)]


def _checked(strokes: Iterable[Iterable[Point]], side: int) -> list[list[Point]]:
    with suppress(TypeError, ValueError):
        lists = [[(x, y) for x, y in stroke] for stroke in strokes]
        if all(-side <= place <= 2 * side for points in lists for p in points for place in p):
            return lists
    raise PuremlpError(
        f"Each stroke is a list of points (x, y), on or near the image, which is {side} across."
    )


def _ink(image: Iterable[Iterable[float]]) -> set[Cell]:
    """The pixels that stand out from the paper, whose shade is that of the image's border."""
    try:
        rows = [list(map(float, row)) for row in image]
    except (TypeError, ValueError):
        rows = []
    widths = set(map(len, rows))
    if len(widths) != 1 or 0 in widths or not math.isfinite(sum(map(sum, rows))):
        raise PuremlpError(
            "An image is a list of equally long rows, with one number for each pixel. "
            "Cut a flat list into rows, and turn colours into grey."
        )
    paper = median_low([*rows[0], *rows[-1], *(row[x] for row in rows for x in (0, -1))])
    least = FAINTEST * max(max(map(max, rows)) - paper, paper - min(map(min, rows)))
    if not least:
        raise PuremlpError("The image is blank: all its pixels are the same.")
    return {
        (x, y) for y, row in enumerate(rows) for x, v in enumerate(row) if abs(v - paper) > least
    }


def _cropped(ink: set[Cell]) -> set[Cell]:
    """The ink alone, shrunk to fit GRID. Any ink fills its cell, so no thin line is lost."""
    xs, ys = zip(*ink)
    left, top, size = min(xs), min(ys), max(_extent(ink) + 1, GRID)
    return {((x - left) * GRID // size, (y - top) * GRID // size) for x, y in ink}


def _thinned(ink: set[Cell]) -> set[Cell]:
    """Peel the ink from each side in turn, until only a line one cell wide is left."""
    before = None
    while ink != before:
        before = ink
        for side_x, side_y in [(0, -1), (0, 1), (-1, 0), (1, 0)]:
            ink = {
                (x, y)
                for x, y in ink
                if (x + side_x, y + side_y) in ink
                or _is_needed(tuple([(x + dx, y + dy) in ink for dx, dy in AROUND]))
            }
    return ink


@cache
def _is_needed(inked: tuple[bool, ...]) -> bool:
    """Whether a cell with these neighbours ends a line, or joins pieces that would fall apart."""
    pieces = sum(not inked[n] and (inked[n + 1] or inked[(n + 2) % 8]) for n in (0, 2, 4, 6))
    return sum(inked) == 1 or pieces != 1


def _centred(line: set[Cell]) -> list[Point]:
    """The points, measured from their centre of mass."""
    mean_x, mean_y = map(fmean, zip(*line))
    return [(x - mean_x, y - mean_y) for x, y in sorted(line)]


def _upright(points: list[Point]) -> list[Point]:
    """Slide each row sideways, so that the straight line which best fits the points is upright."""
    slant = sum(x * y for x, y in points) / (sum(y * y for _, y in points) or 1)
    slant = max(-MOST_SLANT, min(slant, MOST_SLANT))
    return [(x - slant * y, y) for x, y in points]


def _rescaled(points: list[Point]) -> list[Point]:
    """The points, SPAN across, around the middle of the prepared image."""
    zoom, middle = SPAN / (_extent(points) or 1), (SIDE - 1) / 2
    return [(middle + zoom * x, middle + zoom * y) for x, y in points]


def _redrawn(points: list[Point]) -> Vector:
    """Each pixel is the darker, the nearer it is to a point."""
    pixels = [0.0] * SIDE**2
    for x, y in points:
        for row, column in product(_near(y), _near(x)):
            shade = 1 - math.hypot(column - x, row - y) / BLUR
            if shade > pixels[row * SIDE + column]:
                pixels[row * SIDE + column] = shade
    return pixels


def _near(place: float) -> range:
    return range(max(math.ceil(place - BLUR), 0), min(math.ceil(place + BLUR), SIDE))


def _extent(points: Iterable[Point]) -> float:
    """The longer side of the box around the points."""
    xs, ys = zip(*points)
    return float(max(max(xs) - min(xs), max(ys) - min(ys)))
