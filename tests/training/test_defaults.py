"""`Classifier().fit(X, y)` just works."""

from statistics import fmean

import pytest

from puremlp import Classifier, Regressor, datasets
from puremlp.training.split import folds


@pytest.mark.slow
def test_xor_is_solved_for_a_hundred_seeds():
    X, y = datasets.xor()
    assert [seed for seed in range(100) if Classifier(seed=seed).fit(X, y).predict(X) != y] == []


@pytest.mark.slow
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
