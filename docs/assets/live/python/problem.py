"""What the playground's controls ask for: the rows and the model."""

from contextlib import chdir
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from puremlp import Classifier, PuremlpError, Regressor, datasets, read_csv
from puremlp.data.csv_file import describe
from puremlp.data.roles import LabelNeeded
from puremlp.data.table import Labels, Rows
from puremlp.training.split import Pair, hold_out

GENERATED = {
    make.__name__: make
    for make in (
        datasets.circles,
        datasets.moons,
        datasets.xor,
        datasets.three_class,
        datasets.spirals,
        datasets.sine,
    )
}
POINTS = 240  # in a generated set
BLANK: Pair = ([[-0.5, 0.0], [0.5, 0.0]], [0, 1])  # the least that a classifier can train on
MOST_ROWS = 2000  # of a file; a larger one is sampled, so that an epoch stays short
MOST_EPOCHS = 100_000


class Choices(NamedTuple):
    """The controls' values. `data` is one of GENERATED, "blank" or "file"."""

    data: str
    noise: float
    held_out: float
    hidden: list[int]
    activation: str
    optimizer: str
    learning_rate: float
    batch_size: int | None
    l2: float
    seed: int
    placed: tuple[tuple[float, float, int], ...] = ()  # x₁, x₂ and the class of each clicked point
    file: str = ""
    label: str | None = None
    task: str | None = None


class Problem(NamedTuple):
    """The rows, split. `surplus` is the share of a large file that is left unused."""

    training: Pair
    held_out: Pair | None
    classifies: bool
    surplus: float
    notes: list[str]


def problem_of(choices: Choices) -> Problem:
    X, y = _rows(choices)
    from_file = choices.data == "file"
    classifies = y.task == "classification" if from_file else choices.data != "sine"
    notes = describe(X, y) if from_file else []
    surplus = max(0.0, round(1 - MOST_ROWS / len(X), 5))
    if surplus:
        (X, y), _ = hold_out(X, y, surplus, choices.seed, classifies)
        notes.append(f"To stay quick, the playground uses a random {len(X):,} of the rows.")
    held_out = None
    if choices.held_out and choices.data != "blank":
        (X, y), held_out = hold_out(X, y, choices.held_out, choices.seed, classifies)
    if choices.placed:
        X = X + [[x_1, x_2] for x_1, x_2, _ in choices.placed]
        y = y + [k for _, _, k in choices.placed]
    return Problem((X, y), held_out, classifies, surplus, notes)


def model_of(choices: Choices, problem: Problem) -> Classifier | Regressor:
    return (Classifier if problem.classifies else Regressor)(
        hidden=choices.hidden,
        activation=choices.activation,
        optimizer=choices.optimizer,
        learning_rate=choices.learning_rate,
        batch_size=choices.batch_size,
        epochs=MOST_EPOCHS,
        l2=choices.l2,
        scale=choices.data == "file",  # a generated point's x₁ and x₂ are the inputs themselves
        seed=choices.seed,
    )


def keep_file(name: str, content: bytes) -> list[str]:
    """Store a CSV file in the current folder if it can be read, and return its columns' names."""
    with TemporaryDirectory() as folder, chdir(folder):
        Path(name).write_bytes(content)
        try:
            columns = _read(name, content, None, None)[0].source
        except LabelNeeded as error:
            columns = error.columns
    Path(name).write_bytes(content)
    return list(columns)


@lru_cache(maxsize=1)
def _read(name: str, content: bytes, label: str | None, task: str | None) -> tuple[Rows, Labels]:
    """A file is read once, not at each change of a setting. `content` is there for the cache."""
    return read_csv(name, label, task=task)


def _rows(choices: Choices) -> tuple[Any, Any]:
    if choices.data == "file":
        try:
            return _read(choices.file, Path(choices.file).read_bytes(), choices.label, choices.task)
        except LabelNeeded:
            raise PuremlpError("Under Label, choose the column to predict.") from None
    if choices.data == "blank":
        return BLANK
    if choices.data not in GENERATED:
        raise PuremlpError(f"There is no data set {choices.data!r}.")
    return GENERATED[choices.data](POINTS, choices.noise, choices.seed)
