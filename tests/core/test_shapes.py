import pytest

from puremlp import PuremlpError
from puremlp.core.shapes import indices, pairs, shape


def test_shape():
    assert shape([[1, 2, 3], [4, 5, 6]]) == (2, 3)
    with pytest.raises(PuremlpError, match="rows of 2 and of 1"):
        shape([[1, 2], [3]])
    for no_matrix in ([], [[]], [1, 2], [[1], 2], 3):
        with pytest.raises(PuremlpError, match="a list of rows"):
            shape(no_matrix)


def test_indices():
    assert list(indices([7, 8], [9, 10])) == [0, 1]
    with pytest.raises(PuremlpError, match="2 entries cannot pair with 1"):
        indices([7, 8], [9])


def test_pairs():
    assert list(pairs([7, 8], [9, 10])) == [(7, 9), (8, 10)]
    with pytest.raises(PuremlpError, match="1 entries cannot pair with 2"):
        pairs([7], [9, 10])
