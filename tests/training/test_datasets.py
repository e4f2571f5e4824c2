from collections import Counter

import pytest

from puremlp import PuremlpError, datasets

GENERATED = ["xor", "three_class", "moons", "circles", "spirals", "sine"]


@pytest.mark.parametrize(
    ("name", "rows", "features", "classes"),
    [("xor", 4, 2, 2), ("iris", 150, 4, 3), ("penguins", 344, 7, 3), ("digits", 1797, 64, 10)],
)
def test_sizes(name, rows, features, classes):
    X, y = getattr(datasets, name)()
    assert (len(X), len(y), set(map(len, X)), len(set(y))) == (rows, rows, {features}, classes)


def test_penguins_hold_numbers_words_and_gaps():
    X, _ = datasets.penguins()
    assert {type(cell) for row in X for cell in row} == {float, str, type(None)}
    assert X.columns[:2] == ["island", "bill_length_mm"]


def test_scattered_xor_is_the_same_rule():
    X, y = datasets.xor(40)
    assert y == [int((a > 0) != (b > 0)) for a, b in X]
    assert set(Counter((a > 0, b > 0) for a, b in X).values()) == {10}


@pytest.mark.parametrize("name", GENERATED)
def test_generated_sets_follow_their_arguments(name):
    make = getattr(datasets, name)
    assert make(30, 0.1, seed=1) == make(30, 0.1, seed=1) != make(30, 0.1, seed=2)
    assert make(30, 0.1) != make(30, 0.2)
    assert [len(part) for part in make(31)] == [31, 31]
    for arguments in ({"n": 0}, {"n": 10**12}, {"noise": -1}, {"seed": "a"}):
        with pytest.raises(PuremlpError):
            make(**{"n": 5} | arguments)
