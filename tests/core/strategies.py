"""Random vectors, matrices and networks, and a comparison for nested lists."""

import math
from itertools import pairwise
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from puremlp import Activation, Loss
from puremlp.core.activations import ELEMENTWISE, softmax
from puremlp.core.network import OUTPUTS, Layer, Network, flatten
from puremlp.tutor.finite_differences import crosses_kink, numerical_gradients, relative_error

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

TOLERANCE = 1e-6

# Parts of a student's own: one smooth activation, one with two kinks, and a loss.
SINE = Activation(math.sin, math.cos)
CLIPPED = Activation(lambda z: max(-0.5, min(z, 0.5)), lambda z: float(abs(z) < 0.5))
LOG_COSH = Loss(
    lambda y, t: sum(math.log(math.cosh(y_i - t_i)) for y_i, t_i in zip(y, t)),
    lambda y, t: [math.tanh(y_i - t_i) for y_i, t_i in zip(y, t)],
)

PAIRINGS = [(output, loss) for loss, outputs in OUTPUTS.items() for output in outputs]
PAIRINGS += [(SINE, "squared_error"), ("softmax", LOG_COSH), (SINE, LOG_COSH)]

numbers = st.floats(-4, 4)
sizes = st.integers(1, 5)
generators = st.integers(0, 2**32).map(Random)


def vectors(n, elements=numbers):
    return st.lists(elements, min_size=n, max_size=n)


def matrices(rows, columns):
    return st.lists(vectors(columns), min_size=rows, max_size=rows)


def vector_pairs(first=numbers, second=numbers):
    return sizes.flatmap(lambda n: st.tuples(vectors(n, first), vectors(n, second)))


def random_matrix(rng, rows, columns, density=1.0):
    return [
        [rng.uniform(-1, 1) if rng.random() < density else 0.0 for _ in range(columns)]
        for _ in range(rows)
    ]


def close(expected, tolerance=1e-12):
    if isinstance(expected, list | tuple) and isinstance(expected[0], list | tuple):
        return [close(part, tolerance) for part in expected]
    return pytest.approx(expected, rel=tolerance, abs=tolerance)


class Problem(NamedTuple):
    """A network with records and targets, one in each row."""

    network: Network
    records: list
    targets: list

    @property
    def X(self):
        return [list(column) for column in zip(*self.records)]

    @property
    def Y(self):
        return [list(column) for column in zip(*self.targets)]


def problem(rng, widths, hidden="tanh", output="softmax", loss="cross_entropy", m=3):
    layers = [
        Layer(random_matrix(rng, units, inputs), random_matrix(rng, 1, units)[0])
        for inputs, units in pairwise(widths)
    ]
    targets = [softmax([4 * v for v in row]) for row in random_matrix(rng, m, widths[-1])]
    return Problem(Network(layers, hidden, output, loss), random_matrix(rng, m, widths[0]), targets)


def problems(output, loss, m=sizes):
    """Any depth from no hidden layer to three, unequal widths, and any activation in each."""
    widths = st.lists(st.integers(1, 4), min_size=2, max_size=5)
    widths = widths.filter(lambda widths: output != "softmax" or widths[-1] > 1)
    activations = st.sampled_from([*ELEMENTWISE, SINE, CLIPPED])

    def of_these(widths):
        hidden = activations | vectors(len(widths) - 2, activations)
        return st.builds(
            problem, generators, st.just(widths), hidden, st.just(output), st.just(loss), m
        )

    return widths.flatmap(of_these)


def worst_error(gradients, case, l2=0.0, l1=0.0):
    """The largest relative error against central differences, leaving out kinks."""
    measured = flatten(numerical_gradients(case.network, case.X, case.Y, l2, l1=l1))
    errors = [relative_error(a, b) for a, b in zip(flatten(gradients), measured, strict=True)]
    return max(
        (
            e
            for i, e in enumerate(errors)
            if e < TOLERANCE or not crosses_kink(case.network, case.X, i)
        ),
        default=0.0,
    )


def partials(f, v, h=1e-5):
    """The gradient of f at the vector v, by central differences."""
    return [
        (f([*v[:i], v[i] + h, *v[i + 1 :]]) - f([*v[:i], v[i] - h, *v[i + 1 :]])) / (2 * h)
        for i in range(len(v))
    ]
