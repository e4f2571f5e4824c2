"""Do the defaults generalise? python -m tests.benchmark.defaults [FILE.csv:LABEL ...]

On each table, the default model is scored against the better of scikit-learn's linear model and
its MLP, on the same five folds and the same encoded inputs. With no file, it uses built-in tables.
"""

import sys
import warnings
from random import Random
from statistics import fmean

from sklearn import datasets as theirs
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

from puremlp import Classifier, Regressor, datasets, read_csv
from puremlp.training.split import folds

from .timing import print_heading, print_row


def noisy(label, rows, columns):
    rng = Random(1)
    X = [[rng.gauss(0, 1) for _ in range(columns)] for _ in range(rows)]
    return X, [label(x, rng.gauss(0, 1)) for x in X]


def built_in():
    def as_lists(load):
        return [array.tolist() for array in load(return_X_y=True)]

    return {
        "iris": (Classifier, *datasets.iris()),
        "penguins": (Classifier, *datasets.penguins()),
        "wine": (Classifier, *as_lists(theirs.load_wine)),
        "breast cancer": (Classifier, *as_lists(theirs.load_breast_cancer)),
        "diabetes": (Regressor, *as_lists(theirs.load_diabetes)),
        "x₀ + noise, 20 columns": (Regressor, *noisy(lambda x, e: x[0] + e, 300, 20)),
        "x₀x₁ + noise, 6 columns": (Regressor, *noisy(lambda x, e: x[0] * x[1] + e / 2, 300, 6)),
        "x₀ + x₁ + noise > 0": (Classifier, *noisy(lambda x, e: x[0] + x[1] + e > 0, 200, 12)),
        "noisy moons": (Classifier, *datasets.moons(200, 0.3, seed=5)),
    }


def from_file(argument):
    path, label = argument.rsplit(":", 1)
    X, y = read_csv(path, label=label)
    return Regressor if y.task == "regression" else Classifier, X, y


def rivals(kind):
    if kind is Classifier:
        return LogisticRegression(max_iter=1000), MLPClassifier(random_state=0)
    return Ridge(), TransformedTargetRegressor(
        MLPRegressor(random_state=0), transformer=StandardScaler()
    )


def scores(kind, X, y):
    """The mean score over the folds, in points: puremlp's, the linear model's and the MLP's."""
    each = []
    for (X_in, y_in), (X_out, y_out) in folds(X, y, 5):
        model = kind().fit(X_in, y_in)
        fitted = (rival.fit(model.encode(X_in), y_in) for rival in rivals(kind))
        others = [rival.score(model.encode(X_out), y_out) for rival in fitted]
        each.append([model.score(X_out, y_out), *others])
    return [100 * fmean(column) for column in zip(*each)]


def report(tables):
    print_heading("Table", "Rows", "puremlp", "Linear", "MLP", "Lead")
    leads = []
    for name, (kind, X, y) in tables.items():
        ours, *others = scores(kind, X, y)
        leads.append(ours - max(others))
        print_row(name, str(len(y)), *(f"{s:.1f}" for s in (ours, *others)), f"{leads[-1]:+.1f}")
    print(f"\nMean lead {fmean(leads):+.1f} points, and at worst {min(leads):+.1f}.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    report({argument: from_file(argument) for argument in sys.argv[1:]} or built_in())
