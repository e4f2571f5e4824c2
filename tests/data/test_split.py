import math
from collections import Counter

import pytest

from puremlp import PuremlpError
from puremlp.data.table import Labels, Rows
from puremlp.training.split import folds, hold_out

X = Rows([[n] for n in range(100)], ["n"])
Y = Labels(["a"] * 60 + ["b"] * 30 + ["c"] * 10, "kind")


def test_sorted_rows_are_shuffled_and_keep_their_class_shares():
    (X_train, y_train), (X_held, y_held) = hold_out(X, Y)
    assert Counter(y_held) == {"a": 12, "b": 6, "c": 2}
    assert sorted(X_train + X_held) == X
    assert [Y[n] for (n,) in X_held] == y_held
    assert (X_train.columns, y_train.name) == (["n"], "kind")


def test_the_seed_decides_the_split():
    assert hold_out(X, Y, seed=1) == hold_out(X, Y, seed=1) != hold_out(X, Y, seed=2)


def test_every_class_keeps_a_training_row():
    y = [*"abcde", *"f" * 95]
    assert set(hold_out(X, y, share=0.9).training[1]) == set(y)


@pytest.mark.parametrize("stratify", [True, False])
def test_folds_hold_each_row_out_once(stratify):
    splits = [*folds(X, Y, 5, stratify=stratify)]
    assert sorted(row for split in splits for row in split.held_out[0]) == X
    assert all(sorted(split.training[0] + split.held_out[0]) == X for split in splits)
    assert all(split.held_out[1].count("c") == 2 for split in splits) == stratify


@pytest.mark.parametrize("k", [0, 1, 101])
def test_an_impossible_number_of_folds_is_refused(k):
    with pytest.raises(PuremlpError, match="between 2 and the 100 rows"):
        folds(X, Y, k)


def test_copies_of_a_row_stay_on_one_side():
    rows = [[n, math.nan if n % 2 else None, -1 - n % 2] for n in range(100)] * 3
    for (X_train, _), (X_held, _) in (hold_out(rows, Y * 3), *folds(rows, Y * 3, 5)):
        assert len(X_held) == 60
        assert {row[0] for row in X_train}.isdisjoint(row[0] for row in X_held)


def test_a_copy_in_another_spelling_is_a_copy():
    rows = [row for n in range(30) for row in (["Yes", n, None], ["yes", str(n), "?"])]
    (X_train, _), (X_held, _) = hold_out(rows, [0.5] * 60)
    assert {int(row[1]) for row in X_train}.isdisjoint(int(row[1]) for row in X_held)


def test_rows_with_one_hash_are_no_copies():
    assert len(hold_out([[-1], [-2]], [0.5, 1.5], share=0.5).held_out[0]) == 1
