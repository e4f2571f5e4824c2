import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import pstdev
from zipfile import ZipFile

import pytest

import puremlp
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


def test_the_four_rows_of_xor_take_noise_too():
    corners, y = datasets.xor()
    sets = [datasets.xor(noise=0.3, seed=seed) for seed in range(50)]
    shifts = [a - b for X, _ in sets for pair in zip(X, corners) for a, b in zip(*pair)]
    assert pstdev(shifts) == pytest.approx(0.3, rel=0.1)
    assert sets[0][1] == y


def test_the_bundled_sets_open_from_a_zipped_package(tmp_path):
    package, archive = Path(puremlp.__file__).parent, tmp_path / "puremlp.whl"
    with ZipFile(archive, "w") as zipped:
        for path in [*package.rglob("*.py"), *package.rglob("iris.csv")]:
            zipped.write(path, path.relative_to(package.parent))
    program = (
        f"import sys; sys.path.insert(0, {str(archive)!r}); import puremlp; "
        "print(len(puremlp.datasets.iris()[0]), '.whl' in puremlp.__file__)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"150", b"True"]


@pytest.mark.parametrize("name", GENERATED)
def test_generated_sets_follow_their_arguments(name):
    make = getattr(datasets, name)
    assert make(30, 0.1, seed=1) == make(30, 0.1, seed=1) != make(30, 0.1, seed=2)
    assert make(30, 0.1) != make(30, 0.2)
    assert [len(part) for part in make(31)] == [31, 31]
    for arguments in ({"n": 0}, {"n": 10**12}, {"noise": -1}, {"seed": "a"}):
        with pytest.raises(PuremlpError):
            make(**{"n": 5} | arguments)
