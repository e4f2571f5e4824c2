"""Does following `diagnose` cure broken runs? python -m tests.benchmark.advice [tuning | fresh]

Each set is trained with sound settings, and then with each fault. A faulty run is broken if its
held-out score is more than BROKEN below the sound run's, and cured once it is within CURED of it.
The rules were written against the "tuning" sets and seeds. The figures in the docs are "fresh".
"""

import argparse
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random
from typing import NamedTuple

from puremlp import Classifier, Layer, PuremlpError, Regressor, datasets
from puremlp.core.network import fan_in_layers
from puremlp.training.split import hold_out

from .timing import print_heading, print_row

BROKEN, CURED = 0.1, 0.05  # in accuracy or R²
CHANGES = 3  # that a cure may take
PATIENCE = 6  # changes that are followed in the search for a cycle


def table(label, columns, n=240):
    """A set of random columns, with `label(row, rng)` for each row."""

    def make(seed):
        rng = Random(seed)
        X = [[rng.gauss(0, 1) for _ in range(columns)] for _ in range(n)]
        return X, [label(row, rng) for row in X]

    return make


def some_digits(seed):
    rows = [(x, k) for x, k in zip(*datasets.digits()) if k in (1, 3, 8, 9)]
    return tuple(map(list, zip(*Random(seed).sample(rows, 200))))


# Each set's kind of model, its rows for a seed, and any settings that it needs beyond SOUND.
SOUND = {"hidden": [16], "learning_rate": 0.02, "epochs": 60}
WINDING = {"hidden": [16, 16], "epochs": 120}
TUNING = {
    "circles": (Classifier, lambda seed: datasets.circles(160, seed=seed), {}),
    "spirals": (Classifier, lambda seed: datasets.spirals(200, seed=seed), WINDING),
    "iris": (Classifier, lambda seed: datasets.iris(), {}),
    "sine": (Regressor, lambda seed: datasets.sine(120, seed=seed), {}),
    "noisy line": (Regressor, table(lambda x, rng: x[0] + rng.gauss(0, 0.7), 8), {"epochs": 8}),
    "two flags": (Classifier, table(lambda x, rng: [x[0] > 0, x[1] + x[2] > 0], 4), {}),
}
FRESH = {
    "moons": (Classifier, lambda seed: datasets.moons(200, seed=seed), {}),
    "quadrants": (Classifier, lambda seed: datasets.xor(160, 0.03, seed), {}),
    "clouds": (Classifier, lambda seed: datasets.three_class(150, 0.5, seed), {"epochs": 30}),
    "penguins": (Classifier, lambda seed: datasets.penguins(), {"epochs": 20}),
    "four digits": (Classifier, some_digits, {"epochs": 20}),
    "saddle": (Regressor, table(lambda x, rng: x[0] * x[1] + rng.gauss(0, 0.1), 3), {}),
    "plane": (Regressor, table(lambda x, rng: x[0] - 2 * x[1] + x[2] + rng.gauss(0, 0.5), 6), {}),
}
GROUPS = {"tuning": (TUNING, [0]), "fresh": (FRESH, [31, 32])}


def magnified(sizes, rng):
    return [Layer([[50 * w for w in row] for row in W], b) for W, b in fan_in_layers(sizes, rng)]


def alike(sizes, rng):
    return [Layer([[0.1] * m for _ in range(n)], [0.1] * n) for m, n in pairwise(sizes)]


FAULTS = {
    "rate too high": {"learning_rate": 3},
    "rate too high, plain descent": {"optimizer": "gd", "learning_rate": 30},
    "rate too low": {"learning_rate": 1e-5},
    "rate too low, plain descent": {"optimizer": "gd", "learning_rate": 0.002},
    "rate too low, epochs chosen": {"learning_rate": 1e-6, "epochs": None},
    "one epoch": {"epochs": 1, "learning_rate": 0.005},
    "no hidden layer": {"hidden": []},
    "one hidden unit": {"hidden": [1], "activation": "tanh"},
    "eight sigmoid layers": {
        "hidden": [6] * 8,
        "activation": "sigmoid",
        "optimizer": "gd",
        "learning_rate": 0.1,
    },
    "L2 too strong": {"l2": 2},
    "L1 too strong": {"l1": 0.3},
    "dropout too high": {"dropout": 0.95},
    "weights too large": {"init": magnified, "learning_rate": 0.005},
    "weights all alike": {"init": alike, "activation": "tanh"},
    "unscaled": {"scale": False, "activation": "tanh"},  # on inputs a thousand times larger
    "two faults": {"hidden": [2], "optimizer": "momentum", "learning_rate": 1e-4},
}
HEALTHY = [
    {},
    {"activation": "tanh"},
    {"optimizer": "momentum", "learning_rate": 0.05},
    {"dropout": 0.1, "l1": 1e-4},
    {"hidden": [64], "learning_rate": None, "epochs": None},  # the defaults
]


class Course(NamedTuple):
    """What came of following the advice: the first finding, and each change that was made."""

    finding: str
    changes: list[dict]
    cured: bool
    cycled: bool


def train(model, split):
    """The held-out score. After an overflow the model keeps its last weights."""
    with suppress(PuremlpError):
        list(model.fit_epochs(*split.training, split.held_out))
        return model.score(*split.held_out)
    return float("-inf")


def follow(model, split, goal):
    """Make the advised change and train again, until there is no change to make."""
    first, changes, seen, cured = model.diagnose().names[:1], [], [model.get_params()], False
    while len(changes) < PATIENCE and (findings := model.diagnose().findings):
        if not findings[0].change:
            break
        changes.append(findings[0].change)
        if model.set_params(**changes[-1]).get_params() in seen:
            return Course(*first, changes, cured, cycled=True)
        seen.append(model.get_params())
        score = train(model, split)
        if len(changes) <= CHANGES:
            cured = score >= goal
    return Course(*first or ["none"], changes, cured, cycled=False)


def sweep(sets, seeds, faults=FAULTS, healthy=HEALTHY):
    """Yield (set, fault, Course) for each broken run, and (set, None, names) for each healthy."""
    for name, (kind, make, needs) in sets.items():
        for seed in seeds:
            split = hold_out(*make(seed), 0.3, seed, stratify=False)
            settings = SOUND | needs | {"seed": seed}
            sound = train(kind(**settings), split)
            for change in healthy:
                if train(model := kind(**settings | change), split) >= sound - CURED:
                    yield name, None, model.diagnose().names
            for fault, change in faults.items():
                rows = split if change.get("scale", True) else in_small_units(split)
                if train(model := kind(**settings | change), rows) < sound - BROKEN:
                    yield name, fault, follow(model, rows, sound - CURED)


def in_small_units(split):
    def larger(cell):
        return 1000 * cell if isinstance(cell, int | float) else cell

    return split._make(([[*map(larger, row)] for row in X], y) for X, y in split)


def report(sets, seeds, verbose=False):
    broken, cured, cycles, alarms = Counter(), Counter(), 0, []
    for name, fault, result in sweep(sets, seeds):
        if verbose:
            print(name, fault or "healthy", result, sep=": ", flush=True)
        if fault is None:
            alarms.append(bool(result))
        else:
            broken[fault] += 1
            cured[fault] += result.cured
            cycles += result.cycled
    print_heading("Fault", "Broken runs", f"Cured within {CHANGES} changes")
    for fault in filter(broken.get, FAULTS):
        print_row(fault, str(broken[fault]), str(cured[fault]))
    print_row("all", str(broken.total()), f"{cured.total()} ({cured.total() / broken.total():.0%})")
    print(f"\nCycles: {cycles}. Healthy runs with a finding: {sum(alarms)} of {len(alarms)}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.benchmark.advice", description=__doc__)
    parser.add_argument("group", nargs="?", choices=list(GROUPS), default="fresh")
    parser.add_argument("--seeds", type=int, nargs="+", help="in place of the group's own")
    parser.add_argument("--verbose", action="store_true", help="print each run")
    arguments = parser.parse_args()
    sets, seeds = GROUPS[arguments.group]
    report(sets, arguments.seeds or seeds, arguments.verbose)
