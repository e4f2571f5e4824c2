"""The README's pictures. `python -m tests.plots.readme_pictures` draws them afresh."""

from pathlib import Path

from puremlp import Classifier, datasets, plots
from puremlp.core.network import fan_in_layers

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"

# Spelled out, so that a new default does not change the pictures.
SETTINGS = {"optimizer": "adam", "learning_rate": 0.01, "batch_size": 32, "l2": 0.0001}
SETTINGS |= {"init": fan_in_layers, "seed": 0, "scale": True, "l1": 0.0, "dropout": 0.0}


def pictures():
    X, y = datasets.spirals(300)
    spirals = Classifier([12, 8], "tanh", epochs=120, **SETTINGS).fit(X, y)
    images, labels = datasets.digits()
    digits = Classifier([16], "relu", epochs=3, **SETTINGS).fit(images[:1400], labels[:1400])
    images, labels = images[-18:], labels[-18:]
    return {
        "regions.svg": plots.decision_regions(spirals, X, y, title="Two spirals"),
        "network.svg": plots.network_diagram(spirals, title="The network that learned them"),
        "digits.svg": plots.prediction_grid(
            images, labels, digits.predict(images), title="Held-out digits"
        ),
    }


if __name__ == "__main__":
    for name, picture in pictures().items():
        picture.save(FOLDER / name)
