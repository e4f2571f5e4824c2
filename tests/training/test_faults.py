"""Faults that networks written from scratch often have, each with its right result.

The faults of single functions, such as softmax overflowing, are in tests/core.
"""

import copy
import math
import random

import pytest

from puremlp import Classifier, PuremlpError, Regressor, datasets

X, y = datasets.three_class(60)


def small(kind=Classifier, **settings):
    return kind(**{"hidden": [6], "epochs": 30, "learning_rate": 0.05} | settings)


@pytest.mark.parametrize(
    "names",
    [
        [1, 2, 3],
        [2, 4, 4],
        [-1, 1, 0.5],
        ["cat", "Cat", "dog"],
        [True, False, False],
        [(0, 1), (1, 0), (1, 1)],
        [7, "other", "other"],
    ],
)
def test_any_labels_come_back_as_they_were_given(names):
    labels = [names[k] for k in y]
    model = small().fit(X, labels)
    assert model.classes_ == sorted(set(names), key=str)
    assert model.network_.sizes[-1] == len(set(names))
    assert sum(a == b for a, b in zip(model.predict(X), labels)) >= 57


def test_a_batch_may_lack_the_top_class():
    model = small(batch_size=1, epochs=3).fit(X, y)
    assert model.score(X, y) > 0.9
    assert len(model.predict_proba(X[:1])[0]) == 3
    assert model.score(X[::3], y[::3]) > 0.9  # the first class alone


def test_another_width_is_refused_with_both_widths():
    model = small().fit([[*x, 1.0] for x in X], y)
    with pytest.raises(PuremlpError, match="trained on 3 features, but these rows have 2"):
        model.predict(X)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([[1, 2], [3]], [0, 1], "Row 2 has 1 cell, but row 1 has 2"),
        ([[1], [2]], [0, 1, 1], "X has 2 rows, but y has 3"),
        ([], [], "no rows"),
        ([[], []], [0, 1], "at least one feature"),
        ([[1], [2]], [5, 5], "at least two classes"),
        ([[1, 2], [3, math.inf]], [0, 1], "Row 2, column 2: .*infinity"),
        ([[1], ["-inf"]], [0, 1], "Row 2, column 1: .*infinity"),
        ([[1], [10**400]], [0, 1], "Row 2, column 1: .*infinity"),
        ([[1], ["oops"], [3]], [0, 1, 0], "Row 2, column 1: 'oops'"),
        ([[1], [[2, 3]]], [0, 1], "Row 2, column 1: .* not a list"),
        ([1, 2], [0, 1], "Row 1 of X .* brackets"),
        ([{"a": 1}, {"b": 2}], [0, 1], "Row 2 has no column 'a'"),
        ("iris.csv", [0], "X is of type str"),
        ([[1], [2]], None, "y is of type NoneType"),
        ([[1], [2]], [0, None], "Row 2 has no label"),
        ([[1], [2]], [0, math.nan], "Row 2 has no label"),
        ([[1], [2]], [0, math.inf], "Row 2: infinity"),
        ([[1], [2]], [[0, 1], [1]], "Row 2 needs a list of 2 labels"),
        (X, [x[0] for x in X], "use a Regressor"),
    ],
)
def test_bad_data_is_named(rows, labels, message):
    with pytest.raises(PuremlpError, match=message):
        small().fit(rows, labels)


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        (["a", "b"], "Row 1: .* use a Classifier"),
        ([1, None], "Row 2: .* finite number"),
        ([1, math.inf], "Row 2: .* finite number"),
        ([[1, 2], [3]], "Row 2 has 1 targets, but row 1 has 2"),
    ],
)
def test_bad_targets_are_named(targets, message):
    with pytest.raises(PuremlpError, match=message):
        small(Regressor).fit([[1], [2]], targets)


@pytest.mark.parametrize("cell", [math.inf, "oops"])
def test_a_bad_cell_is_named_in_predict_too(cell):
    with pytest.raises(PuremlpError, match="Row 2, column 1"):
        small().fit(X, y).predict([[0, 0], [cell, 0]])


def test_numbers_as_text_are_numbers():
    as_text = [[f" {value!r}" for value in x] for x in X]
    assert small().fit(as_text, y).predict_proba(as_text) == small().fit(X, y).predict_proba(X)
    targets = [x[0] for x in X]
    from_text = small(Regressor).fit(X, list(map(repr, targets)))
    assert from_text.predict(X) == small(Regressor).fit(X, targets).predict(X)


@pytest.mark.parametrize("factor", [5000, 1e-9, 1e200])
def test_the_size_of_the_numbers_does_not_matter(factor):
    stretched = [[factor * (x_1 + 3), x_2] for x_1, x_2 in X]
    expected = small().fit(X, y).predict_proba(X)
    assert small().fit(stretched, y).predict_proba(stretched) == [
        pytest.approx(p) for p in expected
    ]
    targets = [factor * x_2 for _, x_2 in X]
    assert small(Regressor).fit(stretched, targets).score(stretched, targets) > 0.98


@pytest.mark.parametrize(
    "model",
    [
        Regressor(optimizer="gd", learning_rate=50),
        Regressor(optimizer="momentum", learning_rate=50, epochs=500),
        Regressor(optimizer="gd", learning_rate=2.2, hidden=[], batch_size=None),
        Classifier(optimizer="gd", learning_rate=1e200, epochs=5),
        Classifier(optimizer="gd", learning_rate=1e300, epochs=1, batch_size=None),
        Classifier(learning_rate=1e300, epochs=5),
    ],
    ids=repr,
)
def test_an_overflow_blames_the_learning_rate(model):
    with pytest.raises(PuremlpError, match=r"overflowed .* learning rate"):
        model.fit(X, y)
    with pytest.raises(PuremlpError, match="not been trained"):
        model.predict(X)


def test_predictions_are_never_nan():
    with pytest.raises(PuremlpError, match="overflowed on row 2"):
        small().fit(X, y).predict_proba([[0, 0], [1.7e308, -1.7e308]])


def test_a_failed_fit_keeps_the_earlier_model():
    model = small().fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(PuremlpError):
        model.set_params(learning_rate=1e300).fit(X, y)
    assert model.predict_proba(X) == before


def test_the_callers_data_and_random_state_are_left_alone():
    rows, labels = datasets.penguins()
    before, state = copy.deepcopy((list(rows), list(labels))), random.getstate()
    small(epochs=2).fit(rows, labels, held_out=(rows, labels)).predict(rows)
    assert (rows, labels) == before
    assert random.getstate() == state
