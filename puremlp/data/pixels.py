"""The one rule for "are these pixels?", and the one way to scale them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ..core.shapes import Vector

FEWEST_PIXELS = 32
SAMPLE = 500  # rows: enough to judge by

_BYTES = {float(n): n for n in range(256)}


def brightest_pixel(rows: Sequence[Sequence[Any]]) -> float | None:
    """The brightest value, if the columns are pixels: many, never negative, often 0, and alike."""
    width = len(rows[0])
    if width < FEWEST_PIXELS:
        return None
    sample = rows[:: math.ceil(len(rows) / SAMPLE)]
    columns = [*zip(*sample)]
    inked = [[*filter(None, column)] for column in columns]  # without the zeros and the gaps
    if not all(set(map(type, c)) <= {int, float, bool} and min(c) > 0 for c in inked if c):
        return None
    lit = [(max(c), len(c) / (len(c) + whole.count(0.0))) for c, whole in zip(inked, columns) if c]
    peaks = sorted(peak for peak, _ in lit)
    if not lit or sum(share for _, share in lit) > 0.8 * width:
        return None
    # An image's edge is dim, but seldom lit. Any other dim column is a feature of another kind.
    seldom = (0.1 if math.isqrt(width) ** 2 == width else 0) + 3 / len(sample)
    if any(16 * peak <= peaks[-1] and share > seldom for peak, share in lit):
        return None
    return float(peaks[-1]) if 4 * peaks[len(peaks) // 3] >= peaks[-1] else None


def scaled_pixels(images: Iterable[Sequence[float]], brightest: float) -> Iterator[Vector]:
    """Each image, divided by `brightest`. Equal pixels share one float, to save memory."""
    scaled = lru_cache(1024)(lambda pixel: pixel / brightest)
    return (list(map(scaled, image)) for image in images)


def as_bytes(cells: Sequence[Any]) -> Sequence[Any]:
    """Whole numbers from 0 to 255 in an eighth of the memory, and any other cells as they are."""
    try:
        return bytes(map(_BYTES.__getitem__, cells))
    except KeyError:
        return cells
