"""Small files for the tests, all made up."""

import math
import struct
from random import Random

HEADER = ["length", "width", "soil", "kind"]


def flowers(n=30):
    """Rows of text, sorted by class: two measurements, a category and the label."""
    rng, rows = Random(0), []
    for i in range(n):
        k = 3 * i // n
        length, width = 2 * k + 1 + rng.random(), 6 - 2 * k + rng.random()
        soil = rng.choice(["clay", "sand"])
        rows.append([f"{length:.2f}", f"{width:.2f}", soil, ["aster", "lily", "rose"][k]])
    return rows


def as_text(rows, separator=",", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in rows)


def write(folder, content, name="table.csv"):
    """Write rows, text or bytes, and return the path."""
    if isinstance(content, list):
        content = as_text(content)
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def with_column(name, cells, first=False):
    """The flowers and their header, with one more column."""
    rows = zip([HEADER, *flowers()], [name, *cells], strict=True)
    return [[cell, *row] if first else [*row, cell] for row, cell in rows]


def strokes(n=30, seed=0):
    """8 × 8 images with a bright line, whose place is the label."""
    rng, y = Random(seed), [i % 3 for i in range(n)]
    lit = [range(16 * k + 9, 16 * k + 15) for k in y]
    return [[rng.randint(100, 255) * (j in line) for j in range(64)] for line in lit], y


def idx(sizes, numbers=None):
    content = bytes(math.prod(sizes) if numbers is None else numbers)
    return struct.pack(f">HBB{len(sizes)}I", 0, 8, len(sizes), *sizes) + content


def write_idx_pair(folder, prefix="train", n=30, seed=0):
    """Write the strokes under MNIST's names, and return the path of the images."""
    X, y = strokes(n, seed)
    write(folder, idx([n], y), f"{prefix}-labels-idx1-ubyte")
    pixels = [pixel for image in X for pixel in image]
    return write(folder, idx([n, 8, 8], pixels), f"{prefix}-images-idx3-ubyte")
