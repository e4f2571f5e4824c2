"""Training a piece at a time, and looking inside the network on the way."""

import pytest

from puremlp import Classifier, PuremlpError, datasets, load
from puremlp.core.matrix import transpose
from puremlp.core.network import flatten
from puremlp.tutor.finite_differences import numerical_gradients

X, y = datasets.three_class(45)


def test_partial_fit_goes_on_from_the_weights_and_the_optimizers_state():
    whole = Classifier([4], epochs=4, dropout=0.2).fit(X, y)
    resumed = Classifier([4], epochs=2, dropout=0.2).fit(X, y).partial_fit(X, y).partial_fit(X, y)
    fresh = Classifier([4], dropout=0.2)
    for _ in range(4):
        fresh.partial_fit(X, y)
    for model in (resumed, fresh):
        assert (model.network_.layers, model.history_) == (whole.network_.layers, whole.history_)


def test_partial_fit_learns_from_one_row_and_keeps_the_scaling():
    model = Classifier([4], epochs=5).fit(X, y)
    inputs, before = model.encode(X), model.predict_proba([[0, 1]])[0][1]
    for _ in range(20):
        model.partial_fit([[0, 1]], [1])
    assert model.predict_proba([[0, 1]])[0][1] > before and model.encode(X) == inputs


def test_partial_fit_refuses_a_class_with_no_output():
    model = Classifier([4]).partial_fit(X[:2], y[:2])
    with pytest.raises(PuremlpError, match="no output for the class 2"):
        model.partial_fit(X, y)
    assert Classifier().partial_fit(X[:1], y[:1], classes=[0, 1, 2]).partial_fit(X, y).history_


def test_a_loaded_model_can_go_on_learning(tmp_path):
    Classifier([4], epochs=2).fit(X, y).save(tmp_path / "m.json")
    *_, second, third = load(tmp_path / "m.json").partial_fit(X, y).history_
    assert third.number == 3 and third.loss < second.loss


@pytest.mark.parametrize(
    "change",
    [
        {"learning_rate": 0.5},
        {"optimizer": "momentum"},
        {"batch_size": 5},
        {"l2": 0.5},
        {"l1": 0.5},
        {"dropout": 0.5},
        {"loss": "squared_error"},
        {"epochs": 3},
    ],
    ids=str,
)
def test_a_setting_changed_between_epochs_takes_effect(change):
    model = Classifier([4], epochs=2)
    epochs = model.fit_epochs(X, y)
    next(epochs)
    model.set_params(**change)
    list(epochs)
    assert model.network_.layers != Classifier([4], epochs=2).fit(X, y).network_.layers
    assert change.items() <= model.settings_._asdict().items()


@pytest.mark.parametrize(
    "change",
    [
        {"hidden": [5]},
        {"activation": "tanh"},
        {"output": "sigmoid"},
        {"scale": False},
        {"init": "uniform"},
        {"seed": 1},
        {"learning_rate": -1},
    ],
    ids=str,
)
def test_any_other_change_is_refused(change):
    model = Classifier([4], epochs=2)
    epochs = model.fit_epochs(X, y)
    next(epochs)
    model.set_params(**change)
    for go_on in (lambda: next(epochs), lambda: model.partial_fit(X, y)):
        with pytest.raises(PuremlpError, match=next(iter(change))):
            go_on()


def test_a_run_ends_when_its_model_is_fitted_again():
    model = Classifier([4], epochs=2)
    epochs = model.fit_epochs(X, y)
    model.fit(X, y)
    with pytest.raises(PuremlpError, match="fitted again"):
        next(epochs)


def test_an_error_from_watch_leaves_the_model_as_it_was():
    model = Classifier([4], epochs=5).fit(X, y)
    before = model.predict_proba(X), model.history_[:]
    with pytest.raises(ZeroDivisionError):
        model.fit(X[:30], y[:30], watch=lambda epoch: 1 / (2 - epoch.number))
    assert (model.predict_proba(X), model.history_) == before


def test_an_error_in_partial_fit_leaves_the_model_as_it_was():
    def brittle(theta, g, state, alpha):
        return [w + 1 for w in theta], 0 if state is None else 1 / state

    model = Classifier([4], epochs=2).fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ZeroDivisionError):
        model.set_params(optimizer=brittle).partial_fit(X, y)
    assert model.predict_proba(X) == before


def test_ctrl_c_keeps_what_was_learned():
    def interrupt(epoch):
        raise KeyboardInterrupt

    model = Classifier([4])
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, y, watch=interrupt)
    assert len(model.history_) == 1


def test_activations_have_a_row_for_each_record():
    rows, labels = datasets.three_class(300)  # more than one chunk
    model = Classifier([4, 2], epochs=1).fit(rows, labels)
    first, second, output = model.activations(rows)
    assert [(len(A), len(A[0])) for A in (first, second)] == [(300, 4), (300, 2)]
    assert output == model.predict_proba(rows)


def test_gradients_are_the_slopes_of_the_mean_loss():
    rows, labels = datasets.three_class(300)
    model = Classifier([2], "tanh", epochs=1, l2=0.1, dropout=0.5).fit(rows, labels)
    Y = [[float(label == k) for label in labels] for k in range(3)]
    measured = numerical_gradients(model.network_, transpose(model.encode(rows)), Y)
    assert flatten(model.gradients(rows, labels)) == pytest.approx(flatten(measured), abs=1e-8)


def test_several_labels_are_learned_at_once(tmp_path):
    bits, _ = datasets.xor()
    sum_and_carry = [[0, 0], [1, 0], [1, 0], [0, 1]]
    model = Classifier().fit(bits, sum_and_carry)
    assert model.network_.activations[-1] == "sigmoid" and model.predict(bits) == sum_and_carry
    assert [[round(p) for p in row] for row in model.predict_proba(bits)] == sum_and_carry
    assert model.score(bits, [[0, 0], [1, 0], [1, 1], [1, 0]]) == 0.5
    model.save(tmp_path / "m.json")
    assert load(tmp_path / "m.json").predict(bits) == sum_and_carry
    with pytest.raises(PuremlpError, match="use a sigmoid"):
        Classifier(output="softmax").fit(bits, sum_and_carry)


def test_gradients_follow_a_loss_that_is_set_back_to_none():
    rows, labels = datasets.xor()
    changed = Classifier([2], epochs=0, loss="squared_error").fit(rows, labels)
    usual = Classifier([2], epochs=0).fit(rows, labels).gradients(rows, labels)
    assert changed.gradients(rows, labels) != usual
    assert changed.set_params(loss=None).gradients(rows, labels) == usual
