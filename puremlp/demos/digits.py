"""Tutorial 2's program, a whole batch at a time: pixels, 10 ReLU units, 10 softmax outputs.

The m images are the columns of X, W[j][i] is the weight from input i to unit j, and Y holds the
labels, 0 to 9.
"""

from random import Random
from typing import NamedTuple

from ..core import batch
from ..core.activations import relu_derivative
from ..core.losses import argmax, cross_entropy_from_logits, mean_loss, one_hot
from ..core.matrix import scale, subtract, transpose
from ..core.network import Layer, Network, uniform_layers
from ..core.optimizers import gradient_descent as step_downhill
from ..core.shapes import Matrix, Vector
from ..data.files import FilePath
from ..data.pixels import scaled_pixels
from ..training.loop import Epoch
from ..training.metrics import accuracy
from ..training.records import columns
from . import terminal
from .digit_files import Example, read_examples
from .result import DemoResult, check_options

Params = tuple[Matrix, Vector, Matrix, Vector]  # W1, b1, W2, b2; or their gradients


def prepare(examples: list[Example], brightest: float) -> tuple[Matrix, list[int]]:
    """X, with its pixels scaled to lie from 0 to 1, and Y."""
    rows = scaled_pixels((image for image, _ in examples), brightest)
    X = columns(rows)  # transpose(rows), in a form that lets matrix products skip blank pixels
    return X, [label for _, label in examples]


def init_params(pixels: int, rng: Random) -> Params:
    """Every weight and bias is uniform in (−½, ½)."""
    (W1, b1), (W2, b2) = uniform_layers([pixels, 10, 10], rng)
    return W1, b1, W2, b2


def forward_propagation(
    X: Matrix, W1: Matrix, b1: Vector, W2: Matrix, b2: Vector
) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    Z1 = batch.weighted_sum(W1, X, b1)  # W1·X + b1
    A1 = batch.activate("relu", Z1)
    Z2 = batch.weighted_sum(W2, A1, b2)  # W2·A1 + b2
    A2 = batch.activate("softmax", Z2)
    return Z1, A1, Z2, A2


def backward_propagation(
    Z1: Matrix, A1: Matrix, A2: Matrix, W2: Matrix, X: Matrix, one_hot_Y: Matrix
) -> Params:
    dZ2 = batch.short_delta(A2, one_hot_Y)  # A2 − Y
    dW2 = batch.weight_gradient(dZ2, A1)  # 1/m · dZ2·A1ᵀ
    db2 = batch.bias_gradient(dZ2)  # 1/m · (row sums of dZ2)

    dZ1 = batch.hidden_delta(W2, dZ2, Z1, relu_derivative)  # W2ᵀ·dZ2 ⊙ ReLU′(Z1)
    dW1 = batch.weight_gradient(dZ1, X)  # 1/m · dZ1·Xᵀ
    db1 = batch.bias_gradient(dZ1)  # 1/m · (row sums of dZ1)
    return dW1, db1, dW2, db2


def update_params(params: Params, gradients: Params, alpha: float) -> Params:
    (W1, b1, W2, b2), (dW1, db1, dW2, db2) = params, gradients
    W1 = subtract(W1, scale(alpha, dW1))  # W1 − α dW1
    b1 = step_downhill(b1, db1, alpha)  # b1 − α db1
    W2 = subtract(W2, scale(alpha, dW2))
    b2 = step_downhill(b2, db2, alpha)
    return W1, b1, W2, b2


def get_predictions(A2: Matrix) -> list[int]:
    """The likeliest digit in each column."""
    return [argmax(column) for column in transpose(A2)]


def gradient_descent(
    X: Matrix, Y: list[int], alpha: float, iterations: int, rng: Random
) -> tuple[Params, list[Epoch]]:
    """Each iteration sends all of X forward and backward, and then takes one step."""
    targets = [one_hot(label, 10) for label in Y]
    one_hot_Y = transpose(targets)
    W1, b1, W2, b2 = init_params(len(X), rng)
    table = terminal.LossTable("iteration", iterations, every=10)
    for i in table:  # 1, 2, …, iterations
        Z1, A1, Z2, A2 = forward_propagation(X, W1, b1, W2, b2)
        gradients = backward_propagation(Z1, A1, A2, W2, X, one_hot_Y)
        W1, b1, W2, b2 = update_params((W1, b1, W2, b2), gradients, alpha)
        if i % 10 == 0 or i in (1, iterations):
            loss = mean_loss(cross_entropy_from_logits, transpose(Z2), targets)
            table.report(i, loss, accuracy(Y, get_predictions(A2)))
    return (W1, b1, W2, b2), table.history


def make_prediction(X: Matrix, W1: Matrix, b1: Vector, W2: Matrix, b2: Vector) -> list[int]:
    _, _, _, A2 = forward_propagation(X, W1, b1, W2, b2)
    return get_predictions(A2)


class Recipe(NamedTuple):
    alpha: float
    iterations: int


TUTORIAL = Recipe(alpha=0.1, iterations=500)  # for MNIST
BUNDLED = Recipe(alpha=0.7, iterations=120)  # the small digits can take larger steps


def main(
    data: FilePath | None = None,
    test: FilePath | None = None,
    images: int | None = None,
    iterations: int | None = None,
    alpha: float | None = None,
    seed: int = 0,
) -> DemoResult:
    """Train on the bundled 8 × 8 digits, or on `data`, and score on images that were held out.

    `data` is a CSV file with the label first, an IDX file of images, or MNIST's folder. `test` is
    a second file to score on, and `images` the most to train on.
    """
    recipe = BUNDLED if data is None else TUTORIAL
    alpha = recipe.alpha if alpha is None else alpha
    iterations = recipe.iterations if iterations is None else iterations
    check_options(alpha, seed, iterations=iterations, images=images)
    examples, test_examples = read_examples(data, test)

    rng = Random(seed)
    rng.shuffle(examples)
    spare = min(1000, len(examples) // 3)
    held_out, training = examples[:spare], examples[spare:][:images]
    brightest = max(max(image) for image, _ in training) or 1  # 255 in MNIST
    X, Y = prepare(training, brightest)

    print(f"Digits with a {len(X)}-10-10 ReLU network, trained on {len(Y):,} images.")
    (W1, b1, W2, b2), history = gradient_descent(X, Y, alpha, iterations, rng)

    X, Y = prepare(held_out, brightest)
    Y_pred = make_prediction(X, W1, b1, W2, b2)
    network = Network([Layer(W1, b1), Layer(W2, b2)], hidden="relu", output="softmax")
    shown = [image for image, _ in held_out]
    run = DemoResult("Digits", network, history, shown, Y, Y_pred, "iteration")
    print(f"\n{terminal.image(shown[0])}\nPredicted {Y_pred[0]}, actual {Y[0]}.\n")
    print(f"Held-out accuracy: {accuracy(Y, Y_pred):.1%} of {len(Y):,} images.")

    if test_examples:
        X, Y = prepare(test_examples, brightest)
        run.test_accuracy = accuracy(Y, make_prediction(X, W1, b1, W2, b2))
        print(f"Test accuracy: {run.test_accuracy:.1%} of {len(Y):,} images.")
    return run
