"""Finding and reading the digits demo's images."""

import os
from collections.abc import Sequence
from math import isqrt
from pathlib import Path

from ..core.errors import PuremlpError
from ..data import datasets
from ..data.csv_file import read_csv
from ..data.files import FilePath
from ..data.idx_file import is_idx, labels_beside, read_idx

Example = tuple[Sequence[float], int]  # an image's pixels, and its label

FEWEST = 3  # one image in three is held out


def read_examples(
    data: FilePath | None, test: FilePath | None
) -> tuple[list[Example], list[Example]]:
    """The images to learn from, and any test images."""
    data, test = _files(data, test)
    examples = list(zip(*datasets.digits())) if data is None else _read(data)
    if len(examples) < FEWEST:
        raise PuremlpError(f"The demo needs {FEWEST} images or more; {data} has {len(examples)}.")
    test_examples = [] if test is None else _read(test)
    if test_examples and len(test_examples[0][0]) != len(examples[0][0]):
        raise PuremlpError(
            f"The images in {test} have {len(test_examples[0][0])} pixels, "
            f"but those for training have {len(examples[0][0])}."
        )
    return examples, test_examples


def files_read(data: FilePath | None, test: FilePath | None) -> list[FilePath]:
    """Every file that `read_examples` will open."""
    named = [path for path in _files(data, test) if path]
    return [*named, *(labels_beside(path) for path in named if is_idx(path))]


def _files(data: FilePath | None, test: FilePath | None) -> tuple[FilePath | None, FilePath | None]:
    """The two files that are meant. A folder stands for those with MNIST's usual names."""
    if not data or not os.path.isdir(data):
        return data, test
    training = _first(Path(data), "*train-images*", "*train*.csv", "*train*.csv.gz")
    if not training:
        raise PuremlpError(
            f"The folder {data} holds no train-images-idx3-ubyte.gz or train.csv. Name the file."
        )
    # A plain test.csv is left alone: Kaggle's has no labels.
    return training, test or _first(Path(data), "t10k-images*", "*test-images*", "mnist_test.csv*")


def _first(folder: Path, *patterns: str) -> Path | None:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return next(filter(Path.is_file, paths), None)


def _read(path: FilePath) -> list[Example]:
    X, y = read_idx(path) if is_idx(path) else read_csv(path, label=1, task="classification")
    if isqrt(len(X[0])) ** 2 != len(X[0]) or len(X[0]) < 4:
        raise PuremlpError(
            f"The rows of {path} have {len(X[0])} pixels, which do not make a square image. "
            "The demo needs a label, 0 to 9, and then the pixels. For a table, use puremlp train."
        )
    for n, (image, label) in enumerate(zip(X, y), 1):
        if label not in range(10):
            raise PuremlpError(f"Record {n} of {path} has the label {label!r}, not a digit 0 to 9.")
        if not _are_pixels(image):
            raise PuremlpError(f"Record {n} of {path} has a pixel that is not a number from 0.")
    return [(image, int(label)) for image, label in zip(X, y)]


def _are_pixels(image: Sequence[float]) -> bool:
    try:
        return isinstance(image, bytes) or (min(image) >= 0 and sum(image) < float("inf"))
    except TypeError:  # a word or a missing cell
        return False
