"""`Classifier.fit` against plain loops and other libraries, in turns, in one process."""

from functools import partial
from typing import NamedTuple

from puremlp import Classifier, datasets, read_idx

from .records import look_alikes, noise
from .textbook import Textbook
from .timing import print_heading, print_row, seconds

RATE = 0.05


class Workload(NamedTuple):
    name: str
    X: list
    y: list
    hidden: list
    activation: str
    batch: int
    epochs: int

    @property
    def sizes(self):
        return [len(self.X[0]), *self.hidden, len(set(self.y))]


def workloads(mnist):
    def scaled(X, y, brightest):
        shades = [value / brightest for value in range(256)]
        return [[shades[int(pixel)] for pixel in x] for x in X[:256]], y[:256]

    images = scaled(*(read_idx(mnist) if mnist else look_alikes(256)), 255)
    name = "MNIST" if mnist else "MNIST-like"
    return [
        Workload("XOR", *datasets.xor(), [4], "tanh", 4, 2000),
        Workload("Three classes", *noise(300, 2, 3), [5], "tanh", 300, 50),
        Workload("Dense", *noise(256, 60, 16), [32], "tanh", 32, 8),
        Workload("Deep", *noise(256, 20, 4), [96, 64], "relu", 64, 3),
        Workload("Digits", *scaled(*datasets.digits(), 16), [32], "relu", 32, 8),
        Workload(name, *images, [10], "relu", 256, 10),
        Workload(name, *images, [30], "relu", 32, 5),
        Workload(name, *images, [30], "relu", 1, 1),
    ]


def baseline(work):
    Textbook(work.sizes, work.activation).fit(work.X, work.y, RATE, work.batch, work.epochs)


def ours(work):
    settings = {"batch_size": work.batch, "epochs": work.epochs, "l2": 0.0, "scale": False}
    Classifier(work.hidden, work.activation, "gd", RATE, **settings).fit(work.X, work.y)


def report(works, rounds, rivals):
    """Each one's speed, as a multiple of the baseline's. A rival returns its own seconds."""
    print_heading("Data", "Network", "Batch", "puremlp", *rivals)
    for work in works:
        timers = [partial(seconds, partial(run, work)) for run in (baseline, ours)]
        timers += [partial(rival, work) for rival in rivals.values()]
        base, *others = map(min, zip(*([timer() for timer in timers] for _ in range(rounds))))
        ratios = (f"{float(f'{base / time:.2g}'):g}×" for time in others)
        print_row(work.name, "-".join(map(str, work.sizes)), str(work.batch), *ratios)
