"""Each feature of the library, at a usual size and at ten times that."""

from functools import partial
from inspect import getsource

from docs.assets.live.python import answers
from docs.assets.live.python.playground import Run
from docs.assets.live.python.problem import Choices
from puremlp import (
    Classifier,
    Regressor,
    check,
    check_gradients,
    datasets,
    explain,
    load,
    plots,
    read_csv,
    read_idx,
)
from puremlp.core import batch
from puremlp.data.handwriting import draw_strokes, prepare_digit
from puremlp.tutor.course.marking import check_course
from puremlp.tutor.explain import worksheet

from .records import look_alikes, noise, write_csv, write_idx
from .timing import print_growth, scratch_folder

SOLUTION = """
from puremlp import Layer, Network
from puremlp.core import batch

def gradients(W1, b1, W2, b2, X, Y):
    network = Network([Layer(W1, b1), Layer(W2, b2)], "relu")
    (dW1, db1), (dW2, db2) = batch.backward(network, batch.forward(network, X), Y)
    return dW1, db1, dW2, db2
"""


def trained(X, y, hidden=64, kind=Classifier):
    return kind([hidden], epochs=1).fit(X[:150], y[:150])


def one_epoch(optimizer, size):
    return partial(Classifier(optimizer=optimizer, epochs=1).fit, *noise(500 * size, 10, 3))


def predict(X, y, rows, hidden=64):
    return partial(trained(X, y, hidden).predict, X[:rows])


def encode(X, y, size):
    return partial(Classifier([], epochs=0).fit, [*X] * size, [*y] * size)


def image_model(size):
    return trained(*look_alikes(20), hidden=16 * size)


def reopen(size):
    image_model(size).save("model.json")
    return partial(load, "model.json")


def explained(hidden, X, y):
    model = trained(X, y, hidden)
    return lambda: str(explain(model, X[0], y[0]))


def checked(source):
    namespace = {}
    exec(source, namespace)
    return partial(check, namespace["gradients"])


def gradients_checked(size):
    X, y = noise(8, 10, 3)
    model = trained(X, y, 8 * size)
    network, (inputs, targets) = model.network_, model.records(X, y).whole

    def loss():
        return batch.loss(network, batch.forward(network, inputs), targets)

    return partial(check_gradients, loss, network.layers, model.gradients(X, y))


def advised(size):
    model = Classifier([8], learning_rate=1e-5, epochs=20).fit(*datasets.circles(100 * size))
    return lambda: str(model.diagnose())


def picture(draw, X, y, kind=Classifier):
    return partial(draw, trained(X, y, 16, kind), X, y)


def long_history(size):
    return Classifier([2], epochs=200 * size).fit(*datasets.xor())


def playground_frame(size):
    run = Run(Choices("circles", 0.08, 0.25, [4 * size], "tanh", "adam", 0.01, 32, 0, 0))
    return lambda: (run.train(1), run.frame("weights", 0))


JOBS = {
    **{
        f"One epoch of {name}, 500 rows": partial(one_epoch, name)
        for name in ("gd", "momentum", "adam")
    },
    "One epoch with dropout, 500 rows": lambda n: partial(
        Classifier(epochs=1, dropout=0.2).fit, *noise(500 * n, 10, 3)
    ),
    "`partial_fit`, 32 rows": lambda n: partial(
        trained(*noise(32, 10, 3)).partial_fit, *noise(32 * n, 10, 3)
    ),
    "`predict` one image, 16 units": lambda n: predict(*look_alikes(20), 1, 16 * n),
    "`predict` 1,000 rows": lambda n: predict(*noise(1000 * n, 10, 3), 1000 * n),
    "`read_csv`, 2,000 × 10 decimals": lambda n: partial(
        read_csv, write_csv("table.csv", *noise(2000 * n, 10, 3))
    ),
    "`read_csv`, 500 images": lambda n: partial(
        read_csv, write_csv("images.csv", *look_alikes(500 * n))
    ),
    "`read_idx`, 6,000 images": lambda n: partial(read_idx, *write_idx(*look_alikes(6000 * n))),
    "Encoding 344 penguins": lambda n: encode(*datasets.penguins(), n),
    "Encoding 500 images": lambda n: encode(*look_alikes(500), n),
    "`save`, 13,000 weights": lambda n: partial(image_model(n).save, "model.json"),
    "`load`, 13,000 weights": reopen,
    "`explain`, 784-16-10": lambda n: explained(16 * n, *look_alikes(20)),
    "`check`, right code (one size)": lambda n: checked(SOLUTION),
    "`check`, an unknown mistake (one size)": lambda n: checked(
        SOLUTION.replace("return dW1, db1", "return dW1, [b * b for b in db1]")
    ),
    "`check_gradients`, 115 weights": gradients_checked,
    "Marking the course's file (one size)": lambda n: partial(check_course, getsource(answers)),
    "A class set of 30 sheets": lambda n: lambda: worksheet(copies=30 * n).key.html(),
    "`diagnose` with its advice, 100 rows": advised,
    "`diagnose`, 200 epochs": lambda n: long_history(n).diagnose,
    "`diagnose`, 784-16-10": lambda n: image_model(n).diagnose,
    "Learning curves, 200 epochs": lambda n: partial(plots.learning_curves, long_history(n)),
    "Decision regions, 200 points": lambda n: picture(
        plots.decision_regions, *datasets.moons(200 * n)
    ),
    "Regression fit, 200 points": lambda n: picture(
        plots.regression_fit, *datasets.sine(200 * n), Regressor
    ),
    "Hidden activations, 200 points": lambda n: picture(
        plots.hidden_activations, *datasets.moons(200 * n)
    ),
    "Loss surface, 200 points": lambda n: picture(plots.loss_surface, *datasets.moons(200 * n)),
    "Network diagram, 784-16-10": lambda n: partial(plots.network_diagram, image_model(n)),
    "Confusion matrix, 1,000 rows": lambda n: partial(
        plots.confusion_matrix, [*range(10)] * 100 * n, [*range(5)] * 200 * n
    ),
    "Image grid, 10 images": lambda n: partial(plots.image_grid, look_alikes(10 * n)[0]),
    "Weight images, 16 units": lambda n: partial(plots.weight_images, image_model(n)),
    "`prepare_digit`, 140 × 140 pixels": lambda n: partial(
        prepare_digit, draw_strokes([[(20, 20), (110, 20), (60, 120)]], round(140 * n**0.5), 5)
    ),
    "Playground epoch and frame, 4 units": playground_frame,
}


def report():
    with scratch_folder():
        print_growth(JOBS)
