"""The models beside scikit-learn, NumPy and pandas, none of which the library needs."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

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


def test_cross_val_predict():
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
    assert {type(label) for label in model.predict(convert(rows))} == {int}


def test_single_precision_cells_train_in_double_precision():
    model = Classifier(**QUICK).fit([list(row) for row in X.astype("float32")], y)
    assert type(model.network_.layers[0].W[0][0]) is float


def test_a_data_frame_goes_by_its_column_names():
    rows, labels = datasets.penguins()
    frame = pd.DataFrame(rows, columns=rows.columns).convert_dtypes().astype({"island": "category"})
    model = Classifier(epochs=2).fit(frame, pd.Series(labels, name="species"))
    expected = Classifier(epochs=2).fit(rows, labels).predict_proba(rows)
    assert model.predict_proba(frame[frame.columns[::-1]].assign(extra=0)) == expected
    with pytest.raises(PuremlpError, match="needs a column 'island'"):
        model.predict(frame.drop(columns="island"))
