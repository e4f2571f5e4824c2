"""The models beside scikit-learn, NumPy and pandas, none of which the library needs."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from puremlp import Classifier, PuremlpError, Regressor, datasets

X, y = map(np.array, datasets.three_class(30, noise=0.2))
QUICK = {"hidden": [5], "epochs": 40, "learning_rate": 0.05}

SOLVERS = {
    "gd": {"solver": "sgd", "momentum": 0},
    "momentum": {"solver": "sgd", "momentum": 0.9, "nesterovs_momentum": False},
    "adam": {"solver": "adam"},
}


@pytest.mark.parametrize("optimizer", SOLVERS)
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
@pytest.mark.parametrize(
    ("ours", "theirs"), [(Classifier, MLPClassifier), (Regressor, MLPRegressor)]
)
def test_twenty_steps_match_scikit_learns_from_the_same_weights(
    ours, theirs, activation, optimizer
):
    model = ours([4, 3], activation, optimizer, 0.05, None, epochs=20, l2=0.01, scale=False)
    epochs = model.fit_epochs(X, y)
    reference = theirs(
        hidden_layer_sizes=(4, 3),
        activation={"sigmoid": "logistic"}.get(activation, activation),
        alpha=0.01 * len(X),  # its penalty is divided by the batch size
        learning_rate_init=0.05,
        batch_size=len(X),
        **SOLVERS[optimizer],
    )
    reference.partial_fit(X, y, **({"classes": [0, 1, 2]} if ours is Classifier else {}))
    del reference._optimizer  # that call only made its arrays: forget its velocity and moments
    reference.coefs_ = [np.array(W).T for W, _ in model.network_.layers]
    reference.intercepts_ = [np.array(b) for _, b in model.network_.layers]

    for _ in epochs:
        reference.partial_fit(X, y)

    tolerance = 1e-3 if optimizer == "adam" else 1e-12  # it adds Adam's ε before the correction
    for (W, b), w, bias in zip(model.network_.layers, reference.coefs_, reference.intercepts_):
        assert pytest.approx(w, abs=tolerance) == np.array(W).T
        assert b == pytest.approx(bias, abs=tolerance)


def test_clone_and_kind():
    model = Classifier(**QUICK).fit(X, y)
    assert clone(model).get_params() == model.get_params()
    assert not hasattr(clone(model), "classes_")
    assert is_classifier(model) and is_regressor(Regressor())


@pytest.mark.parametrize("scoring", [None, "accuracy", "f1_macro"])
def test_cross_val_score(scoring):
    order = np.argsort(y)  # only folds that keep the class shares can cope with sorted rows
    scores = cross_val_score(Classifier(**QUICK), X[order], y[order], cv=3, scoring=scoring)
    assert scores.mean() > 0.9


@pytest.mark.parametrize(("scoring", "least"), [("neg_log_loss", -0.3), ("roc_auc_ovr", 0.95)])
def test_scores_from_probabilities(scoring, least):
    scores = cross_val_score(Classifier(**QUICK), X, y, cv=3, scoring=scoring, error_score="raise")
    assert scores.mean() > least


@pytest.mark.parametrize("convert", [np.array, list])
@pytest.mark.parametrize("scoring", ["f1", "roc_auc", "average_precision", "neg_brier_score"])
def test_two_class_scorers_pick_the_rate_that_learns(scoring, convert):
    search = GridSearchCV(
        Classifier(**QUICK),
        {"learning_rate": [1e-9, 0.05]},
        scoring=scoring,
        error_score="raise",
        cv=KFold(2, shuffle=True, random_state=0),
    )
    assert search.fit(*map(convert, datasets.xor(60))).best_params_ == {"learning_rate": 0.05}


def test_arrays_come_out_where_arrays_went_in():
    model = Classifier(**QUICK).fit(X, np.array(["a", "b", "c"])[y])
    assert model.classes_.tolist() == ["a", "b", "c"]
    assert model.predict(X).shape == (30,) and model.predict_proba(X).shape == (30, 3)
    assert [A.shape for A in model.activations(pd.DataFrame(X))] == [(30, 5), (30, 3)]
    assert type(model.predict(X.tolist())) is type(model.predict_proba(X.tolist())) is list
    assert model.fit(X.tolist(), y.tolist()).classes_ == [0, 1, 2]
    assert Regressor(epochs=1).fit(X, X).predict(X).shape == (30, 2)
    assert get_scorer("roc_auc")(model.fit(X, y == 0), X, y == 0) > 0.9


def test_an_array_keeps_numbers_among_words():
    labels = [[1, "b", 3][k] for k in y]
    assert set(Classifier(**QUICK).fit(X, labels).predict(X)) == {1, "b", 3}


def test_numpy_is_never_imported():
    program = (
        "import sys, puremlp\n"
        "puremlp.Classifier(epochs=1).fit(*puremlp.datasets.xor()).predict([[0, 1]])\n"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: BaggingClassifier(model, 2, random_state=0),
        lambda model: CalibratedClassifierCV(model, cv=2),
        lambda model: StackingClassifier([("net", model)], cv=2),
        lambda model: VotingClassifier([("net", model)], voting="soft"),
        OneVsRestClassifier,
    ],
)
def test_wrappers(wrap):
    assert wrap(Classifier(**QUICK)).fit(X, y).score(X, y) > 0.9


def test_inspection():
    model = TransformedTargetRegressor(Regressor(**QUICK)).fit(X, X[:, 1]).regressor_
    first, second = permutation_importance(model, X, X[:, 1], random_state=0).importances_mean
    assert first < 0.1 < second
    (curve,) = partial_dependence(model, X, [1], grid_resolution=5)["average"]
    assert list(curve) == sorted(curve)


def test_a_pipeline_with_sparse_output():
    words = [[word] for word in "abcdefgh" * 5]
    labels = [word < "e" for (word,) in words]
    pipeline = make_pipeline(OneHotEncoder(), Classifier(**QUICK))
    assert pipeline.fit(words, labels).predict(words).tolist() == labels


OWN_WORDS = "It is refused, but in a learner's words, and the check wants scikit-learn's."
DECLARED = {
    "check_complex_data": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_requires_y_none": OWN_WORDS,
    "check_estimators_unfitted": "The error would have to be scikit-learn's own class.",
    "check_supervised_y_2d": "A column of labels is taken as it is meant, with no warning.",
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [Classifier, Regressor])
def test_scikit_learns_own_checks(kind):
    results = check_estimator(kind([8], epochs=30, learning_rate=0.05), on_fail=None)
    assert {r["check_name"] for r in results if r["status"] == "failed"} <= set(DECLARED)
    assert sum(r["status"] == "passed" for r in results) >= 0.8 * len(results)


def test_cross_val_predict():
    assert cross_val_predict(Classifier(**QUICK), X, y, method="predict_proba").shape == (30, 3)
    assert (cross_val_predict(Classifier(**QUICK), X, y) == y).mean() > 0.9


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), Regressor(**QUICK))
    grid = {"regressor__hidden": [[], [8]]}
    search = GridSearchCV(pipeline, grid, cv=3).fit(*datasets.sine(90))
    assert search.best_params_ == {"regressor__hidden": [8]}
    assert search.predict([[1.5]]) == pytest.approx([1], abs=0.3)


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        pd.DataFrame,
        iter,
        lambda rows: tuple(map(tuple, rows)),
        lambda rows: list(np.array(rows)),
    ],
)
def test_any_container_gives_the_same_model(convert):
    rows = X.tolist()
    model = Classifier(**QUICK).fit(convert(rows), y.reshape(-1, 1))
    assert model.network_.layers == Classifier(**QUICK).fit(rows, y.tolist()).network_.layers
    assert list(model.predict(convert(rows))) == model.predict(rows)
    assert {type(label) for label in model.predict(rows)} == {int}


def test_single_precision_cells_train_in_double_precision():
    model = Classifier(**QUICK).fit([list(row) for row in X.astype("float32")], y)
    assert type(model.network_.layers[0].W[0][0]) is float


def test_a_data_frame_goes_by_its_column_names():
    rows, labels = datasets.penguins()
    frame = pd.DataFrame(rows, columns=rows.columns).convert_dtypes().astype({"island": "category"})
    model = Classifier(epochs=2).fit(frame, pd.Series(labels, name="species"))
    expected = Classifier(epochs=2).fit(rows, labels).predict_proba(rows)
    assert model.predict_proba(frame[frame.columns[::-1]].assign(extra=0)).tolist() == expected
    with pytest.raises(PuremlpError, match="needs a column 'island'"):
        model.predict(frame.drop(columns="island"))
