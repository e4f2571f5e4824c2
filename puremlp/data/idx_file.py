"""IDX files, the format of MNIST: a short header with the sizes, and then the numbers."""

import math
import os
import re
import struct
from collections.abc import Sequence
from pathlib import Path

from .. import limits
from ..core.errors import PuremlpError
from ..remedies import option
from .files import FilePath, open_bytes
from .table import Labels, Rows

# The header's third byte names the kind of number. These are `struct`'s letters for them.
KINDS = {0x08: "B", 0x09: "b", 0x0B: "h", 0x0C: "i", 0x0D: "f", 0x0E: "d"}


def read_idx(images: FilePath, labels: FilePath | None = None) -> tuple[Rows, Labels]:
    """Read images and their labels from a pair of IDX files, gzipped or not.

    Args:
        images: A file such as `train-images-idx3-ubyte.gz`.
        labels: Its labels. Left out, they are `train-labels-idx1-ubyte.gz` in the same folder.

    Returns:
        `X, y`. Each row of X holds one image's pixels, line after line. Pixels from 0 to 255
            come as `bytes`, which index and iterate like a list in an eighth of the memory.
    """
    X = read_images(images)
    labels = labels or labels_beside(images)
    sizes, records = _read(labels)
    if math.prod(sizes[1:]) != 1:
        raise PuremlpError(f"{labels} holds images, not labels.")
    if len(records) != len(X):
        raise PuremlpError(
            f"{images} holds {len(X):,} images, but {labels} holds {len(records):,} labels."
        )
    return X, Labels((label for (label,) in records), "label", reason=f"from {Path(labels).name}")


def read_images(path: FilePath) -> Rows:
    """The images of one IDX file, without labels."""
    sizes, records = _read(path)
    if len(sizes) == 1:
        raise PuremlpError(f"{path} holds labels. Give the file of images.")
    return Rows(records, columns=())


def is_idx(path: FilePath) -> bool:
    """Whether the file starts as an IDX file does. A pipe can be read only once, so never is."""
    if not os.path.isfile(path):
        return False
    with open_bytes(path) as file:
        return starts_as_idx(file.read(3))


def starts_as_idx(start: bytes) -> bool:
    """Whether these first bytes are two zeros and a kind of number."""
    return len(start) >= 3 and start[:2] == b"\0\0" and start[2] in KINDS


def labels_beside(images: FilePath, name_it: str = "labels") -> Path:
    """The labels file that MNIST's way of naming pairs with these images."""
    name = re.sub(r"idx\d", "idx1", Path(images).name.replace("images", "labels"))
    plain = name.removesuffix(".gz")
    for candidate in map(Path(images).with_name, (name, plain, plain + ".gz")):
        if candidate.is_file() and plain != Path(images).name.removesuffix(".gz"):
            return candidate
    raise PuremlpError(f"Found no labels file beside {images}. Name it with {option(name_it)}.")


def _read(path: FilePath) -> tuple[Sequence[int], list[Sequence[float]]]:
    """The sizes in the header, and the records."""
    with open_bytes(path) as file:
        start = file.read(4)
        if not starts_as_idx(start) or start[3:] == b"\0":
            raise PuremlpError(f"{path} is not an IDX file.")
        try:
            sizes = struct.unpack(f">{start[3]}I", file.read(4 * start[3]))
        except (IndexError, struct.error):
            raise PuremlpError(f"{path} is cut off inside its header.") from None
        count, width = sizes[0], math.prod(sizes[1:])
        promise = f"The header of {path} promises {' × '.join(map(str, sizes[:5]))} numbers."
        limits.require_within(limits.ROWS, count, "records", promise)
        limits.require_within(limits.COLUMNS, width, "numbers in a record", promise)
        limits.require_within(
            limits.PIXELS if start[2] == 0x08 else limits.CELLS, count * width, "numbers", promise
        )
        if count * width == 0:
            raise PuremlpError(f"{path} holds no records.")
        record = struct.Struct(f">{width}{KINDS[start[2]]}")
        records: list[Sequence[float]] = []
        for n in range(count):
            content = file.read(record.size)
            if len(content) < record.size:
                raise PuremlpError(f"{promise} The file is cut off after {n:,} records.")
            records.append(content if record.format.endswith("B") else record.unpack(content))
        if file.read(1):
            raise PuremlpError(f"{promise} The file holds more than that.")
    return sizes, records
