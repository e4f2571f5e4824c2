"""The network behind "Draw a digit": it reads a drawing, and learns from corrections."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from puremlp import load
from puremlp.data.handwriting import Point, draw_strokes, prepare_digit

Strokes = list[list[Point]]

PAD = 140  # pixels across the pad's image, as in pad.js
RATE = 0.07  # small enough to change little else, and to take a few steps that can be watched
SURE = 0.8  # the probability at which a correction has been learned
REHEARSED = 20  # the latest corrections, which each step repeats
EMPHASIS = 3  # the copies, in a batch, of the drawing that is being learned
SMALL = 40  # pixels across a made-up digit's image: enough, and quick

# Ways to write each digit. A point is two figures, x and y, and a comma lifts the pen.
STYLES = [
    ["40 21 13 16 28 49 68 76 73 61 40", "50 21 14 17 39 58 75 72 50 31"],
    ["40 49", "23 50 59", "22 40 49, 19 79", "31 50 59", "14 60 59"],
    ["12 21 40 61 72 64 19 89", "12 30 50 62 56 38 19 08 17 37 59 79", "11 40 61 63 28 19 78"],
    ["11 40 61 62 34 65 77 68 49 18", "10 70 34 54 76 68 49 18", "20 50 72 54 24 64 77 59 19"],
    ["20 15 85, 60 69", "69 60 06 86", "10 14 35 65, 70 69", "40 16 86, 53 59"],
    ["70 20 14 44 65 77 58 39 18", "20 24 53 75 77 59 29 18, 20 80", "70 20 23 55 67 49 19"],
    ["60 31 14 17 39 59 77 65 45 16", "50 23 16 28 49 68 66 45 26", "71 50 21 15 28 59 77 54 15"],
    ["10 70 39", "10 70 39, 25 75", "12 10 70 54 49", "11 70 64 59, 35 85"],
    ["61 40 21 23 66 68 49 28 26 63 61", "40 21 23 44 63 61 40, 44 16 18 49 78 76 44"],
    ["71 40 21 13 34 54 71 69", "71 40 11 13 35 74 71 76 68 49 18", "61 40 11 13 44 62 39"],
]


def made_up(digit: int, rng: Random, side: int, shake: float = 0.3) -> Strokes:
    """The digit in one of its styles, stretched, leaning and shaky, on a pad `side` across."""
    width, height, lean = rng.uniform(0.04, 0.08), rng.uniform(0.055, 0.07), rng.gauss(0, 0.008)

    def place(point: str) -> Point:
        x, y = (int(figure) - 4.5 + rng.gauss(0, shake) for figure in point)
        return side * (0.5 + width * x - lean * y), side * (0.5 + height * y)

    return [[*map(place, stroke.split())] for stroke in rng.choice(STYLES[digit]).split(",")]


def made_up_inputs(digit: int, rng: Random, shake: float = 0.3, pen: float = 2) -> list[float]:
    return prepare_digit(draw_strokes(made_up(digit, rng, SMALL, shake), SMALL, pen))


def scrawls(rng: Random) -> list[list[float]]:
    """Three of each digit, written badly: doubtful cases are the first to be forgotten."""
    return [made_up_inputs(digit, rng, 0.7, pen) for digit in range(10) for pen in (2, 4, 6)]


class Reader:
    """The model, and the corrections that it has been given since it was opened."""

    def __init__(self, model_text: str) -> None:
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.json")
            path.write_text(model_text, encoding="utf-8")
            self.model, self.original = load(path), load(path)
        self.model.set_params(optimizer="gd", learning_rate=RATE, batch_size=None)
        self.rng = Random(0)
        self.corrections: dict[tuple[float, ...], int] = {}

    def example(self) -> Strokes:
        rng = Random()
        return made_up(rng.randrange(10), rng, PAD)

    def read(self, strokes: Strokes, pen: float) -> dict[str, Any]:
        return self._reading(prepare_digit(draw_strokes(strokes, PAD, pen)))

    def learn(self, strokes: Strokes, pen: float, digit: int) -> dict[str, Any]:
        """One step toward reading the drawing as `digit`.

        Alone, the drawing would teach that everything is that digit. So the batch also holds
        earlier corrections, and fresh scrawls, each with the answer that the original model gives.
        """
        inputs = prepare_digit(draw_strokes(strokes, PAD, pen))
        self.corrections.pop(tuple(inputs), None)  # so that it becomes the latest
        self.corrections[tuple(inputs)] = digit
        taught = [*self.corrections][-REHEARSED:] + [tuple(inputs)] * (EMPHASIS - 1)
        others = scrawls(self.rng)
        labels = [self.corrections[x] for x in taught] + self.original.predict(others)
        self.model.partial_fit([*map(list, taught), *others], labels)
        reading = self._reading(inputs)
        return {**reading, "learned": reading["probabilities"][digit] >= SURE}

    def _reading(self, inputs: list[float]) -> dict[str, Any]:
        (hidden,), (probabilities,) = self.model.activations([inputs])
        return {
            "inputs": inputs,
            "hidden": hidden,
            "probabilities": probabilities,
            "corrections": len(self.corrections),
        }


_reader: Reader | None = None


def ask(method: str, *arguments: Any) -> Any:
    """Open a model, or call a method of its Reader. None says that no model is open yet."""
    global _reader
    if method == "open":
        _reader = Reader(*arguments)
        return True
    return _reader and getattr(_reader, method)(*arguments)
