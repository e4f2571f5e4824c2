import gzip
import struct
import tracemalloc

import pytest

from puremlp import PuremlpError, read_idx

from .files import idx, strokes, write, write_idx_pair


def test_the_labels_are_found_beside_the_images(tmp_path):
    images, labels = strokes()
    assert read_idx(write_idx_pair(tmp_path)) == ([*map(bytes, images)], labels)


def test_either_file_may_be_gzipped(tmp_path):
    plain = write_idx_pair(tmp_path)
    packed = write(tmp_path, gzip.compress(plain.read_bytes()), plain.name + ".gz")
    assert read_idx(packed) == read_idx(plain)


def test_the_labels_can_be_named_and_the_numbers_can_be_floats(tmp_path):
    images = write(tmp_path, struct.pack(">HBB2I2f", 0, 0x0D, 2, 1, 2, 0.5, -2), "x")
    assert read_idx(images, write(tmp_path, idx([1], [7]), "y")) == ([(0.5, -2)], [7])
    with pytest.raises(PuremlpError, match="no labels file beside"):
        read_idx(images)


@pytest.mark.parametrize(
    ("images", "labels", "message"),
    [
        (idx([3, 2, 2])[:-1], idx([3]), "cut off after 2 records"),
        (idx([3, 2, 2])[:9], idx([3]), "cut off inside its header"),
        (idx([3, 2, 2])[:3], idx([3]), "cut off inside its header"),
        (idx([3, 2, 2]) + b"!", idx([3]), "holds more"),
        (idx([3, 2, 2]), idx([4]), "3 images, but .* 4 labels"),
        (idx([3]), idx([3, 2, 2]), "holds labels"),
        (idx([3, 2, 2]), idx([3, 2, 2]), "images, not labels"),
        (idx([0, 2, 2]), idx([0]), "no records"),
        (b"1,2,3\n", idx([3]), "not an IDX file"),
    ],
)
def test_a_broken_file_gets_its_cause(tmp_path, images, labels, message):
    with pytest.raises(PuremlpError, match=message):
        read_idx(write(tmp_path, images, "x"), write(tmp_path, labels, "y"))


@pytest.mark.parametrize("sizes", [[2**32 - 1, 28, 28], [1, 2**31, 2**31], [100_000, 28, 28]])
def test_a_header_that_lies_is_refused_without_allocating(tmp_path, sizes):
    path = write(tmp_path, idx(sizes, [0] * 100))
    tracemalloc.start()
    try:
        with pytest.raises(PuremlpError, match="promises"):
            read_idx(path)
        assert tracemalloc.get_traced_memory()[1] < 1_000_000
    finally:
        tracemalloc.stop()
