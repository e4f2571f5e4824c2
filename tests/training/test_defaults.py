"""`Classifier().fit(X, y)` just works."""

from itertools import product
from random import Random
from statistics import fmean

import pytest

from puremlp import Classifier, Regressor, datasets
from puremlp.training.split import folds

pytestmark = pytest.mark.slow


def test_xor_is_solved_for_a_hundred_seeds():
    X, y = datasets.xor()
    assert [seed for seed in range(100) if Classifier(seed=seed).fit(X, y).predict(X) != y] == []


@pytest.mark.parametrize(("name", "least"), [("iris", 0.94), ("penguins", 0.98), ("digits", 0.97)])
def test_five_fold_scores(name, least):
    splits = folds(*getattr(datasets, name)(), 5, 0, True)
    assert fmean(Classifier().fit(*train).score(*test) for train, test in splits) >= least


def test_the_default_penalty_leaves_tanh_room_to_bend():
    X, y = datasets.spirals()
    assert Classifier([16, 16], "tanh").fit(X, y).score(X, y) > 0.95


@pytest.mark.parametrize("name", ["three_class", "moons", "circles", "spirals", "sine"])
def test_each_generated_set_is_learned(name):
    make = getattr(datasets, name)
    model = (Regressor if name == "sine" else Classifier)().fit(*make())
    assert model.score(*make(seed=1)) > 0.93


def noisy_line(seed, rows=300):
    rng = Random(seed)
    X = [[rng.gauss(0, 1) for _ in range(20)] for _ in range(rows)]
    return X, [x[0] + rng.gauss(0, 1) for x in X]


def test_the_default_model_leaves_the_noise_unlearned():
    """The best possible R² is ½. Trained until its loss stops falling, a network gets about 0."""
    assert Regressor().fit(*noisy_line(0)).score(*noisy_line(1, 1000)) > 0.42


def test_a_penalty_that_was_asked_for_is_kept():
    assert Regressor([4], l2=0.001).fit(*noisy_line(0, 60)).settings_.l2 == 0.001


def test_a_truth_table_is_learned_by_heart():
    """No row of parity helps to predict another, so a validation row could only mislead."""
    bits = [*map(list, product([0, 1], repeat=5))]
    parity = [sum(row) % 2 for row in bits]
    assert Classifier().fit(bits, parity).predict(bits) == parity


def test_the_trial_run_leaves_the_real_one_as_it_would_be_alone():
    X, y = noisy_line(0, 60)
    model = Regressor([4]).fit(X, y)
    again = Regressor([4], epochs=len(model.history_), l2=model.settings_.l2).fit(X, y)
    assert again.network_.layers == model.network_.layers
