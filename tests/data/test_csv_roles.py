"""Which column is the label, what the task is, and which columns are dropped."""

from random import Random

import pytest

from puremlp import PuremlpError, read_csv
from puremlp.data.csv_file import describe
from puremlp.data.roles import LabelNeeded

from .files import HEADER, flowers, strokes, with_column, write

NUMBERS = [row[:2] for row in flowers()]
SORTED = [n // 10 + 1 for n in range(30)]
MIXED = [n % 3 for n in range(30)]
SCATTERED = Random(0).sample(range(100_000, 999_999), 30)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Id", range(1, 31), "an id"),
        ("PassengerId", SCATTERED, "an id"),
        ("Sample code number", SCATTERED, "an id"),
        ("", range(30), "unnamed index"),
        ("Unnamed: 0", [*range(15)] * 2, "unnamed index"),
        ("plant", range(101, 131), "numbers the rows"),
        ("remark", [f"seen by bee {n}" for n in range(30)], "free text"),
        ("ticket", [f"PC {n}" if n % 4 == 0 else n for n in SCATTERED], "codes"),
        ("sown", [f"2024-03-0{n % 3 + 1}" for n in range(30)], "dates"),
        ("sown", ["1/3/24", "12.03.2024", "3 Mar 2024"] * 10, "dates"),
        ("spare", [""] * 30, "empty"),
        ("spare", ["wilted"] + [""] * 29, "nearly empty"),
    ],
)
def test_a_misleading_column_is_dropped_and_said(tmp_path, name, cells, reason):
    X, y = read_csv(write(tmp_path, with_column(name, cells, first=True)), "kind")
    assert X.columns == HEADER[:3]
    assert reason in X.dropped[name or "column 1"]
    assert any(line.startswith("Dropped:") and reason in line for line in describe(X, y))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("hours", range(1, 31)),
        ("price", SCATTERED),
        ("humid", SCATTERED),
        ("shop_id", MIXED),
        ("NO", [0.5, 0.25] * 15),
    ],
)
def test_a_feature_that_resembles_an_id_is_kept(tmp_path, name, cells):
    assert read_csv(write(tmp_path, with_column(name, cells, first=True)), "kind")[0].dropped == {}


def test_long_numbers_in_an_unnamed_first_column_are_an_id(tmp_path):
    rows = with_column("", [*SCATTERED[:29], SCATTERED[0]], first=True)[1:]
    assert [*read_csv(write(tmp_path, rows), 5)[0].dropped] == ["column 1"]


def test_an_unnamed_index_is_dropped_wherever_it_stands(tmp_path):
    X, _ = read_csv(write(tmp_path, with_column("", SCATTERED)), "kind")
    assert X.dropped == {"column 5": "it is an unnamed index"}


def test_the_x_of_a_curve_is_no_row_number(tmp_path):
    X, y = read_csv(write(tmp_path, [["x", "y"], *([x, x * x] for x in range(30))]))
    assert (X.columns, y.name, y.task) == (["x"], "y", "regression")


def test_columns_are_dropped_and_kept_by_name_in_any_case_or_by_number(tmp_path):
    path = write(tmp_path, with_column("id", range(30)))
    X, y = read_csv(path, "KIND", drop=["Soil", "1"], keep=5)
    assert (X.columns, y.name) == (["width", "id"], "kind")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "sort"}, "no column 'sort'. Its columns are: 1 'length', 2 'width'"),
        ({"label": 0}, "no column 0"),
        ({"label": 5}, "no column 5"),
        ({"label": "kind", "drop": 4}, "both dropped and used"),
        ({"label": "kind", "task": "regression"}, "line 2, column 4"),
        ({"label": "kind", "task": "clustering"}, "task must be"),
        ({"label": "kind", "decimal": "dash"}, "decimal must be"),
    ],
)
def test_a_wrong_option_is_explained(tmp_path, options, message):
    with pytest.raises(PuremlpError, match=message):
        read_csv(write(tmp_path, [HEADER, *flowers()]), **options)


CLEAR = {
    "by name": (with_column("Target", MIXED), "Target"),
    "the only words, and last": ([[*row[:2], row[3]] for row in flowers()], "column 3"),
    "the only few values, and last": ([[*r, k] for r, k in zip(NUMBERS, MIXED)], "column 3"),
    "first, and sorted by": ([[k, *r] for r, k in zip(NUMBERS, SORTED)], "column 1"),
    "after pixels": ([[*image, k] for image, k in zip(*strokes())], "column 65"),
}
UNCLEAR = {
    "two columns of words": [HEADER, *flowers()],
    "measurements alone": NUMBERS,
    "few values first, unsorted": [[k, *r] for r, k in zip(NUMBERS, MIXED)],
    "few values at both ends": [[a, *r, b] for r, a, b in zip(NUMBERS, SORTED, MIXED)],
    "class in the middle": [["length", "width", "class", "kind"], *flowers()],
}


@pytest.mark.parametrize("case", CLEAR)
def test_a_clear_label_is_chosen(tmp_path, case):
    rows, name = CLEAR[case]
    _, y = read_csv(write(tmp_path, rows))
    assert (y.name, y.task) == (name, "classification")
    assert y.reason


@pytest.mark.parametrize("case", UNCLEAR)
def test_an_unclear_label_stops_with_the_columns(tmp_path, case):
    with pytest.raises(LabelNeeded, match=r"label=\.\n.*columns") as stop:
        read_csv(write(tmp_path, UNCLEAR[case]))
    assert len(stop.value.columns) == len(UNCLEAR[case][0])


@pytest.mark.parametrize(
    ("cells", "asked", "task", "kind"),
    [
        (MIXED, None, "classification", int),
        (["1.0", "0.0"] * 15, None, "classification", int),
        (SCATTERED, None, "regression", float),
        ([0.5, 1.5, 2.25] * 10, None, "regression", float),
        (MIXED, "regression", "regression", float),
    ],
)
def test_the_labels_decide_the_task_unless_it_is_given(tmp_path, cells, asked, task, kind):
    _, y = read_csv(write(tmp_path, with_column("score", cells)), "score", task=asked)
    assert (y.task, {type(label) for label in y}) == (task, {kind})
    assert y == [float(cell) for cell in cells]
