"""Train on some rows and score on the others, once or fold by fold."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from ..core.errors import PuremlpError
from ..data.table import Labels, Rows
from ..models import Model
from ..training import metrics
from ..training.split import Pair, folds, hold_out, originals

FEWEST_TO_SPLIT = 10  # a smaller table, such as XOR's, needs every row for training
FEWEST_IF_REPEATED = 20  # different rows; so few, over and over, are a truth table


class Stage(NamedTuple):
    """One training run. Without `held_out` rows, it is scored on the rows that it learned."""

    name: str
    training: Pair
    held_out: Pair | None
    later: int = 0  # the stages still to come
    why_none: str = "none were held out"


class Scored(NamedTuple):
    """A stage's predictions and their score, beside the score of one constant `guess`."""

    stage: Stage
    actual: list[Any]
    predicted: list[Any]
    score: float
    guess: Any
    baseline: float


@dataclass
class Outcome:
    """The last `model` that was trained, its `stage`, and every score on the way there."""

    model: Model
    stage: Stage
    scored: list[Scored]
    scored_model: Model  # the one behind the last score
    interrupted: bool = False

    @property
    def score(self) -> float:
        return fmean(part.score for part in self.scored)

    @property
    def baseline(self) -> float:
        return fmean(part.baseline for part in self.scored)

    @property
    def is_held_out(self) -> bool:
        """Whether the score comes from rows that training did not see."""
        return self.scored[0].stage.held_out is not None


def require_classes(y: Labels) -> None:
    """Refuse a classification whose labels hardly repeat: no held-out row could be got right."""
    for name, labels in zip(y.names, by_label(y)):
        classes = len(set(labels))
        if y.task == "classification" and classes >= max(FEWEST_TO_SPLIT, 0.9 * len(y)):
            raise PuremlpError(
                f"The label {name!r} has {classes:,} different values in {len(y):,} rows, so they "
                "are not classes. Choose another --label or, for numbers, --task regression."
            )


def by_label(y: list[Any]) -> list[list[Any]]:
    """A list of values for each label, whether a row has one label or several."""
    return [*map(list, zip(*y))] if isinstance(y[0], list) else [y]


def one_stage(X: Rows, y: Labels, share: float, seed: int | None) -> list[Stage]:
    """A single run, with a `share` of the rows held out if the table can spare them."""
    if share == 0 or len(y) < FEWEST_TO_SPLIT:
        return [Stage("", (X, y), None)]
    return _truth_table(X, y) or [Stage("", *hold_out(X, y, share, seed))]


def tested_stage(X: Rows, y: Labels, X_test: Rows, y_test: Labels) -> tuple[Stage, int]:
    """A run that is scored on the test rows that training does not have, and how many it has."""
    new = [n for n, first in enumerate(originals([*X, *X_test])[len(X) :]) if first >= len(X)]
    held_out = (X_test.take(new), y_test.take(new)) if new else None
    why_none = "none were held out, since training has every row of the test file"
    return Stage("", (X, y), held_out, why_none=why_none), len(X_test) - len(new)


def _truth_table(X: Rows, y: Labels) -> list[Stage]:
    """A run on all the rows, if they are so few over and over that none can be spared."""
    different = len(set(originals(X)))
    few = different < (FEWEST_IF_REPEATED if 2 * different <= len(X) else FEWEST_TO_SPLIT)
    why_none = f"none were held out, since only {different} differ"
    return [Stage("", (X, y), None, why_none=why_none)] if few and different < len(X) else []


def fold_stages(X: Rows, y: Labels, k: int, seed: int | None, then_all: bool) -> Iterable[Stage]:
    """A run for each of k folds and, with `then_all`, a last one on every row."""
    if y.task == "regression" and len(y) < 2 * k:
        raise PuremlpError(f"R² needs two rows in each fold, and {len(y)} rows cannot fill {k}.")
    for labels in by_label(y) if y.task == "classification" else ():
        if len(counts := Counter(labels).most_common()) == 2 and counts[1][1] == 1:
            rare = counts[1][0]
            raise PuremlpError(f"The class {rare!r} has one row, so one fold could not learn it.")
    if whole := _truth_table(X, y):
        yield from whole
        return
    for n, split in enumerate(folds(X, y, k, seed), 1):
        yield Stage(f"fold {n} of {k}", *split, later=k - n + then_all)
    if then_all:
        yield Stage("all rows", (X, y), None)


def conduct(
    stages: Iterable[Stage], task: str, start: Callable[[Stage], tuple[Model, Iterable[object]]]
) -> Outcome:
    """Run the stages. `start` gives a stage's new model, and the epochs that will train it.

    Ctrl-C keeps the last model that finished or, if none has, the unfinished one.
    """
    outcome: Outcome | None = None
    model = None
    try:
        for stage in stages:
            if task == "regression" and stage.held_out and len(stage.held_out[1]) < 2:
                raise PuremlpError(metrics.ONE_ROW)
            model, epochs = start(stage)
            for _ in epochs:
                pass
            if outcome and not stage.held_out:
                outcome = Outcome(model, stage, outcome.scored, outcome.model)
            else:
                earlier = outcome.scored if outcome else []
                outcome = Outcome(model, stage, [*earlier, _scored(model, stage, task)], model)
    except KeyboardInterrupt:
        if model is None:
            raise
        outcome = outcome or Outcome(model, stage, [_scored(model, stage, task)], model)
        outcome.interrupted = True
    assert outcome, "there is always a stage"
    return outcome


def _scored(model: Model, stage: Stage, task: str) -> Scored:
    X, y = stage.held_out or stage.training
    labels, actual = stage.training[1], model.targets_.match(y)
    if task == "regression":
        guesses = list(map(fmean, by_label(labels)))
    else:
        guesses = list(Counter(zip(*by_label(labels))).most_common(1)[0][0])
    guess = guesses if len(guesses) > 1 else guesses[0]

    def score(predicted: list[Any]) -> float:
        if task == "classification":
            return metrics.accuracy(actual, predicted)
        return fmean(
            metrics.r_squared([[p] for p in ps], [[t] for t in ts])
            for ps, ts in zip(by_label(predicted), by_label(actual))
        )

    predicted = model.predict(X)
    return Scored(stage, actual, predicted, score(predicted), guess, score([guess] * len(actual)))
