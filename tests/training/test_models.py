import math

import pytest

from puremlp import Classifier, PuremlpError, Regressor, datasets
from puremlp.core import batch
from puremlp.core.losses import one_hot
from puremlp.core.matrix import transpose
from puremlp.training.metrics import confusion, r_squared

X, y = datasets.three_class(50)


def loss_of(model, rows, labels):
    signals = batch.forward(model.network_, transpose(model.encode(rows)))
    return batch.loss(model.network_, signals, transpose([one_hot(k, 3) for k in labels]))


def test_a_seed_decides_everything():
    first, again, other = (Classifier(epochs=3, seed=seed).fit(X, y) for seed in (1, 1, 2))
    assert first.network_.layers == again.network_.layers != other.network_.layers
    assert first.history_ == again.history_


@pytest.mark.parametrize("epochs", [0, 1, 400])
def test_a_number_of_epochs_runs_exactly_that_many(epochs):
    seen = []
    model = Classifier(hidden=[], epochs=epochs).fit(X, y, watch=seen.append)
    assert [epoch.number for epoch in model.history_] == list(range(1, epochs + 1))
    assert seen == model.history_


def test_training_stops_by_itself_once_the_loss_is_low():
    history = Classifier().fit(X, y).history_
    assert len(history) < 500 and history[-1].loss < 0.03


def test_stepping_gives_the_same_model_as_fit():
    model, steps = Classifier(epochs=3, batch_size=16), []
    for _ in model.fit_epochs(X, y, watch_batch=lambda *step: steps.append(step)):
        model.predict(X)
    assert steps == [(1, 4), (2, 4), (3, 4), (4, 4)] * 3
    assert model.network_.layers == Classifier(epochs=3, batch_size=16).fit(X, y).network_.layers


def test_a_weight_edited_between_epochs_is_trained_from_there():
    model = Classifier(epochs=2)
    epochs = model.fit_epochs(X, y)
    next(epochs)
    model.network_.layers[0].W[0][0] = 7.0
    next(epochs)
    assert model.network_.layers[0].W[0][0] == pytest.approx(7, abs=0.05)


@pytest.mark.parametrize("batch_size", [None, 7])
@pytest.mark.parametrize("size", [1, 1e4])  # the larger rounds some probabilities to 0
def test_the_history_holds_the_real_loss_and_score(batch_size, size):
    rows = [[size * value for value in x] for x in X]
    model = Classifier(batch_size=batch_size, epochs=1, learning_rate=1e-300, scale=False)
    (epoch,) = model.fit(rows, y, held_out=(rows[:20], y[:20])).history_
    assert epoch[1:3] == pytest.approx((loss_of(model, rows, y), model.score(rows, y)))
    assert epoch[3:] == pytest.approx(
        (loss_of(model, rows[:20], y[:20]), model.score(rows[:20], y[:20]))
    )


@pytest.mark.slow
def test_held_out_rows_do_not_change_training():
    watched = Classifier().fit(X, y, held_out=datasets.three_class(30, noise=3, seed=1))
    assert watched.network_.layers == Classifier().fit(X, y).network_.layers


def test_a_class_that_training_never_saw_counts_as_wrong():
    model = Classifier(epochs=20).fit(X, y)
    assert model.score([X[0], X[0]], [y[0], 9]) == 0.5
    assert model.score(X, list(map(str, y))) == model.score(X, y)
    with pytest.raises(PuremlpError, match="like 0, but these are like 'a'"):
        model.score(X, ["abc"[k] for k in y])


def test_labels_are_scored_in_any_case():
    model = Classifier(epochs=20).fit(X, ["ABC"[k] for k in y])
    assert model.score(X, [f" {'abc'[k]}" for k in y]) > 0.9


def test_an_untrained_model_says_so():
    for ask in (lambda m: m.classes_, lambda m: m.diagnose(), lambda m: m.save("model.json")):
        with pytest.raises(PuremlpError, match="not been trained"):
            ask(Classifier())
    assert not hasattr(Regressor(epochs=0).fit(X, y), "classes_")


def test_one_row_has_no_r_squared():
    with pytest.raises(PuremlpError, match="at least two"):
        Regressor(epochs=0).fit(X, y).score(X[:1], y[:1])


def test_probabilities_follow_the_classes():
    model = Classifier(epochs=20).fit(X, ["cba"[k] for k in y])
    for p, label in zip(model.predict_proba(X), model.predict(X), strict=True):
        assert math.isclose(sum(p), 1) and model.classes_[p.index(max(p))] == label


def test_a_regressor_predicts_several_numbers_in_their_own_units():
    targets = [[1000 + 100 * a, -b] for a, b in X]
    predicted = Regressor(hidden=[], l2=0).fit(X, targets).predict([[1, 1]])
    assert predicted == [pytest.approx([1100, -1], rel=0.01)]


def test_categories_and_gaps_are_encoded_from_the_training_rows():
    rows = [[1, "Red"], [3, " red"], [None, "blue"], ["?", ""]]
    model = Classifier(epochs=0).fit(rows, [0, 1, 0, 1])
    assert model.encode(rows) == [[-1, 0, 0, 1], [1, 0, 0, 1], [0, 0, 1, 0], [0, 1, 0, 0]]
    assert model.encode([[math.nan, "BLUE"], [5, "green"]]) == [[0, 0, 1, 0], [3, 0, 0, 0]]


def test_a_constant_column_is_harmless():
    model = Classifier(epochs=0).fit([[0.3], [0.1 + 0.2], [0.3]], [0, 1, 0])
    assert model.encode([[0.31]]) == [[pytest.approx(0.01)]]


def test_pixels_share_one_scale_and_other_wide_tables_do_not():
    images, labels = (part[:60] for part in datasets.digits())
    assert Classifier(epochs=0).fit(images, labels).encode(images[:1]) == [
        [pixel / 16 for pixel in images[0]]
    ]
    with_income = [[*image, 1000.0 * n] for n, image in enumerate(images)]
    inputs = Classifier(epochs=0).fit(with_income, labels).encode(with_income)
    assert max(row[20] for row in inputs) > 1 and max(row[-1] for row in inputs) < 2


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden", [0]),
        ("hidden", "16,8"),
        ("hidden", [2.5]),
        ("hidden", None),
        ("activation", "swish"),
        ("optimizer", ["adam"]),
        ("learning_rate", 0),
        ("learning_rate", math.nan),
        ("learning_rate", "0.1"),
        ("batch_size", 0),
        ("epochs", -1),
        ("epochs", 1.5),
        ("l2", -1),
        ("scale", "no"),
        ("init", "zeros"),
        ("seed", "x"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(PuremlpError, match=name):
        Classifier(**{name: value}).fit(X, y)


@pytest.mark.parametrize("hidden", [[10**9], [2000, 2000], [1] * 101, range(1, 10**12)])
def test_a_huge_network_is_refused_before_it_is_made(hidden):
    with pytest.raises(PuremlpError, match="the limit is"):
        Classifier(hidden=hidden).fit(X, y)


def test_an_unknown_setting_is_refused():
    with pytest.raises(PuremlpError, match="no setting 'rate'"):
        Classifier().set_params(rate=1)


def test_repr_shows_what_differs_from_the_defaults():
    assert repr(Regressor(hidden=[3], seed=0)) == "Regressor(hidden=[3])"


def test_r_squared():
    assert r_squared([[1], [2], [4]], [[1], [2], [3]]) == pytest.approx(0.5)
    assert (r_squared([[2], [2]], [[2], [2]]), r_squared([[1], [2]], [[2], [2]])) == (1, 0)


def test_confusion():
    assert confusion("aab", "abb", "ab") == [[1, 1], [0, 1]]
