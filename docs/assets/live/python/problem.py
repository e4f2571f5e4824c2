"""What the playground's controls ask for: the rows and the model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from puremlp import Classifier, PuremlpError, Regressor, datasets, read_csv
from puremlp.cli.experiment import FEWEST_TO_SPLIT
from puremlp.data.csv_file import describe
from puremlp.data.roles import LabelNeeded
from puremlp.data.sheet import looks_like_header, read_sheet
from puremlp.data.table import Labels, Rows
from puremlp.remedies import option, worded
from puremlp.training.metrics import ONE_ROW
from puremlp.training.split import Pair, hold_out, originals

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
MOST_CLASSES = 26
MOST_EPOCHS = 100_000

# The page's controls, by the keyword that each stands for.
SETTINGS = {
    "hidden": "Hidden units",
    "activation": "Activation",
    "optimizer": "Optimiser",
    "learning_rate": "Learning rate",
    "batch_size": "Batch size",
    "l1": "L1",
    "l2": "L2",
    "dropout": "Dropout",
    "seed": "Seed",
}
READING = {
    "label": "Label",
    "task": "Task",
    "header": "Header",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "missing": "Missing",
    "drop": "Drop",
    "keep": "Keep",
    "one_hot": "Categories",
}
CONTROLS = SETTINGS | READING | {"held_out": "Held out"}


def as_control(name: str, value: object = None) -> str:
    """A remedy as the page shows it, such as “Decimal mark: comma”."""
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif isinstance(value, list):
        value = ", ".join(map(str, value))
    return f"“{CONTROLS[name]}”" if value is None else f"“{CONTROLS[name]}: {value}”"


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
    l1: float = 0
    dropout: float = 0
    placed: tuple[tuple[float, float, int], ...] = ()  # x₁, x₂ and the class of each clicked point
    file: str = ""
    content: bytes = b""
    label: str | None = None
    task: str | None = None
    header: bool | None = None
    decimal: str | None = None
    encoding: str | None = None
    missing: list[str] | None = None
    drop: list[str] | None = None
    keep: list[str] | None = None
    one_hot: list[str] | None = None

    @property
    def reading(self) -> dict[str, Any]:
        """The options for `read_csv` that have been set."""
        return {name: value for name in READING if (value := getattr(self, name)) not in (None, [])}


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
    if choices.held_out and len(set(originals(X))) >= FEWEST_TO_SPLIT:
        (X, y), held_out = hold_out(X, y, choices.held_out, choices.seed, classifies)
        if not classifies and min(len(X), len(held_out[0])) < 2:
            raise PuremlpError(f"{ONE_ROW} Choose another share for {option('held_out')}.")
    elif choices.held_out:
        notes.append("Note: the rows are so few that none are held out.")
    if choices.placed:
        X = X + [[x_1, x_2] for x_1, x_2, _ in choices.placed]
        y = y + [k for _, _, k in choices.placed]
    return Problem((X, y), held_out, classifies, surplus, notes)


def model_of(choices: Choices, problem: Problem) -> Classifier | Regressor:
    settings = {name: getattr(choices, name) for name in SETTINGS}
    if not choices.hidden:
        settings["dropout"] = 0  # there are no units to leave out
    scale = choices.data == "file"  # a generated point's x₁ and x₂ are the inputs themselves
    kind = Classifier if problem.classifies else Regressor
    return kind(**settings, epochs=MOST_EPOCHS, scale=scale)


@worded(as_control)
def columns_of(name: str, content: bytes, reading: dict[str, Any]) -> list[str]:
    """The names of a file's columns. It is refused only if no control could make it readable."""
    try:
        return _read(name, content, json.dumps(reading))[0].source
    except LabelNeeded as error:
        return error.columns
    except PuremlpError as error:
        if not any(f"“{control}" in str(error) for control in READING.values()):
            raise
    header, encoding = reading.get("header"), reading.get("encoding", "utf-8")

    def has_header(rows: list[list[str]]) -> bool | None:
        return looks_like_header(rows, ()) if header is None else header

    try:  # its cells are refused, but the remedy may be to name a column
        with _on_disk(name, content) as path:
            return read_sheet(path, encoding, has_header).columns
    except PuremlpError:  # the run will say why
        return []


@contextmanager
def _on_disk(name: str, content: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        yield path


@lru_cache(maxsize=1)
def _read(name: str, content: bytes, options: str) -> tuple[Rows, Labels]:
    """A file is read once, not at each change of a setting. So the options come as JSON."""
    with _on_disk(name, content) as path:
        return read_csv(path, **json.loads(options))


def _file_rows(choices: Choices) -> tuple[Rows, Labels]:
    try:
        X, y = _read(choices.file, choices.content, json.dumps(choices.reading))
    except LabelNeeded:
        raise PuremlpError(f"Under {option('label')}, choose the column to predict.") from None
    most = min(MOST_CLASSES, max(FEWEST_TO_SPLIT - 1, len(y) // 2))
    if y.task == "classification" and len(set(y)) > most:
        raise PuremlpError(
            f"The label {y.name!r} has {len(set(y)):,} different values in {len(y):,} rows. The "
            f"playground takes up to {MOST_CLASSES} classes, with several rows in each. Choose "
            f"another {option('label')} or, for numbers, {option('task', 'regression')}."
        )
    return X, y


def _rows(choices: Choices) -> tuple[Any, Any]:
    if choices.data == "file":
        return _file_rows(choices)
    if choices.data == "blank":
        return BLANK
    if choices.data not in GENERATED:
        raise PuremlpError(f"There is no data set {choices.data!r}.")
    return GENERATED[choices.data](POINTS, choices.noise, choices.seed)
