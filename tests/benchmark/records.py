"""Data to time on, made on the spot."""

import gzip
import struct
from pathlib import Path
from random import Random

from puremlp import datasets


def noise(count, features, classes):
    rng = Random(0)
    X = [[rng.uniform(-1, 1) for _ in range(features)] for _ in range(count)]
    return X, [n % classes for n in range(count)]


def survey(count, numbers, questions):
    """Columns of numbers, and of answers from seven words. The label depends on both, noisily."""
    rng, words = Random(0), ["never", "rarely", "at times", "often", "mostly", "always", "unsure"]
    X = [
        [round(rng.gauss(0, 1), 2) for _ in range(numbers)] + rng.choices(words, k=questions)
        for _ in range(count)
    ]
    return X, ["yes" if x[0] * x[1] + (x[-1] < "o") + rng.gauss(0, 0.5) > 0.5 else "no" for x in X]


def look_alikes(count):
    """The bundled digits, enlarged onto 28 × 28 pixels. As in MNIST, four pixels in five are 0."""
    X, y = datasets.digits()

    def enlarged(x):
        image = bytearray(784)
        for row in range(20):
            for column in range(16):
                image[28 * (row + 4) + column + 6] = int(15 * x[8 * (row * 8 // 20) + column // 2])
        return bytes(image)

    images = [enlarged(x) for x in X[:count]]
    return [images[n % len(X)] for n in range(count)], [y[n % len(y)] for n in range(count)]


def write_csv(path, X, y):
    header = ",".join([*(f"x{j}" for j in range(len(X[0]))), "label"])
    lines = (",".join(map(str, [*x, label])) for x, label in zip(X, y))
    Path(path).write_text("\n".join([header, *lines]), encoding="utf-8")
    return path


def write_idx(X, y):
    images = struct.pack(">4i", 0x803, len(X), 28, 28) + b"".join(X)
    Path("images-idx3-ubyte.gz").write_bytes(gzip.compress(images, 1))
    Path("labels-idx1-ubyte").write_bytes(struct.pack(">2i", 0x801, len(y)) + bytes(y))
    return "images-idx3-ubyte.gz", "labels-idx1-ubyte"
