"""Make the model behind "Draw a digit": python -m docs.tooling.digit_model TRAINING_IMAGES"""

import argparse
from collections.abc import Sequence
from random import Random

from docs.assets.live.python.draw import made_up_inputs
from puremlp import Classifier, read_idx
from puremlp.core.network import flatten, unflatten
from puremlp.data.handwriting import draw_strokes, prepare_digit

from . import DOCS

MODEL = DOCS / "assets" / "live" / "draw" / "model.json"
SIDE = 28  # of an MNIST image
MADE_UP = 600  # of each digit, for styles that MNIST seldom has, such as a 1 with a flag
RATES = [0.1, 0.1, 0.1, 0.05, 0.05, 0.02, 0.005]  # for each epoch
DECIMALS = 3  # of each weight, which keeps the download small


def rows_of(image: Sequence[float]) -> list[Sequence[float]]:
    return [image[start : start + SIDE] for start in range(0, SIDE**2, SIDE)]


def distorted(image: Sequence[float], rng: Random) -> list[list[float]]:
    """The image at twice the size, narrower or wider, tilted, and with a broader pen."""
    width, tilt = rng.uniform(1.5, 2.6), rng.gauss(0, 0.2)
    ink = [(n % SIDE - SIDE / 2, n // SIDE - SIDE / 2) for n, v in enumerate(image) if v > 127]
    dots = [[(SIDE + width * x, SIDE + 2 * y + tilt * x)] for x, y in ink]
    return draw_strokes(dots, 2 * SIDE, pen=rng.choice([3, 4, 5]))


def make(training_images: str) -> Classifier:
    images, labels = read_idx(training_images)
    rng, digits = Random(0), [*range(10)] * MADE_UP
    X = [prepare_digit(rows_of(image)) for image in images]
    X += [prepare_digit(distorted(image, rng)) for image in images[::2]]
    X += [made_up_inputs(digit, rng) for digit in digits]
    model = Classifier(
        hidden=[64],
        optimizer="momentum",
        batch_size=100,
        epochs=len(RATES),
        l2=1e-4,
        scale=False,
    )
    epochs = model.fit_epochs(X, [*labels, *labels[::2], *digits])
    for rate in RATES:  # not a schedule, since a model file holds no function
        model.set_params(learning_rate=rate)
        print(next(epochs))
    layers = model.network_.layers
    model.network_.layers = unflatten([round(w, DECIMALS) for w in flatten(layers)], like=layers)
    return model


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m docs.tooling.digit_model")
    parser.add_argument("images", help="MNIST's train-images-idx3-ubyte.gz, beside its labels")
    make(parser.parse_args().images).save(MODEL)
