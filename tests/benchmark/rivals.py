"""The same training in other libraries. Each function returns the seconds that it needs."""

import math
import sys
import warnings
from itertools import pairwise

import numpy as np
from micrograd.nn import MLP
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from .timing import seconds
from .training import RATE


def with_micrograd(work):
    """Estimated from a few records, since the whole job can take an hour.

    micrograd has no tanh, exp or log, so it gets the lighter job of ReLU and squared error.
    """
    sys.setrecursionlimit(20_000)  # its backward pass recurses along each sum
    model = MLP(work.sizes[0], work.sizes[1:])
    parameters = model.parameters()
    records = list(zip(work.X, work.y))[: min(work.batch, math.ceil(5000 / len(parameters)))]

    def gradients():
        errors = [out - (k == label) for x, label in records for k, out in enumerate(model(x))]
        sum(error**2 for error in errors).backward()

    def update():
        for parameter in parameters:
            parameter.data -= RATE * parameter.grad / len(records)
        model.zero_grad()

    per_record = seconds(gradients) / len(records) + seconds(update) / work.batch
    return per_record * len(work.X) * work.epochs


def with_numpy(work):
    rng = np.random.default_rng(0)
    layers = [(rng.uniform(-1, 1, (i, j)) / i**0.5, np.zeros(j)) for i, j in pairwise(work.sizes)]
    tanh = work.activation == "tanh"

    def step(X, Y):
        A = [X]
        for W, b in layers[:-1]:
            Z = A[-1] @ W + b
            A.append(np.tanh(Z) if tanh else np.maximum(Z, 0))
        Z = A[-1] @ layers[-1][0] + layers[-1][1]
        exps = np.exp(Z - Z.max(axis=1, keepdims=True))
        dZ = (exps / exps.sum(axis=1, keepdims=True) - Y) / len(X)
        for k in reversed(range(len(layers))):
            W, b = layers[k]
            dW, db = A[k].T @ dZ, dZ.sum(axis=0)
            if k:
                dZ = dZ @ W.T * (1 - A[k] ** 2 if tanh else A[k] > 0)
            W -= RATE * dW
            b -= RATE * db

    def fit():
        X, Y = np.array(work.X), np.eye(work.sizes[-1])[work.y]
        for _ in range(work.epochs):
            for start in range(0, len(X), work.batch):
                step(X[start : start + work.batch], Y[start : start + work.batch])

    return seconds(fit)


def with_scikit_learn(work):
    model = MLPClassifier(
        work.hidden,
        work.activation,
        solver="sgd",
        alpha=0,
        batch_size=work.batch,
        learning_rate_init=RATE,
        max_iter=work.epochs,
        momentum=0,
        n_iter_no_change=work.epochs,
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return seconds(lambda: model.fit(work.X, work.y))


RIVALS = {"micrograd": with_micrograd, "NumPy": with_numpy, "scikit-learn": with_scikit_learn}
