"""Train on some rows and score on the others, once or fold by fold."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ..core.errors import PuremlpError
from ..data.table import Labels, Rows
from ..training import metrics
from ..training.split import Pair, folds, hold_out

FEWEST_TO_SPLIT = 10  # a smaller table, such as XOR's, needs every row for training


class Predictor(Protocol):
    """What an experiment needs from a trained model."""

    def predict(self, X: Any) -> list[Any]: ...


M = TypeVar("M", bound=Predictor)


class Stage(NamedTuple):
    """One training run. Without `held_out` rows, it is scored on the rows that it learned."""

    name: str
    training: Pair
    held_out: Pair | None
    later: int = 0  # the stages still to come


class Scored(NamedTuple):
    """A stage's predictions and their score, beside the score of one constant `guess`."""

    stage: Stage
    actual: list[Any]
    predicted: list[Any]
    score: float
    guess: Any
    baseline: float


@dataclass
class Outcome(Generic[M]):
    """The last `model` that was trained, its `stage`, and every score on the way there."""

    model: M
    stage: Stage
    scored: list[Scored]
    scored_model: M  # the one behind the last score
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
    classes = len(set(y))
    if y.task == "classification" and classes >= max(FEWEST_TO_SPLIT, 0.9 * len(y)):
        raise PuremlpError(
            f"The label {y.name!r} has {classes:,} different values in {len(y):,} rows, so they "
            "are not classes. Choose another --label or, for numbers, --task regression."
        )


def one_stage(X: Rows, y: Labels, share: float, seed: int | None) -> list[Stage]:
    """A single run, with a `share` of the rows held out if the table can spare them."""
    if share == 0 or len(y) < FEWEST_TO_SPLIT:
        return [Stage("", (X, y), None)]
    return [Stage("", *hold_out(X, y, share, seed, y.task == "classification"))]


def fold_stages(X: Rows, y: Labels, k: int, seed: int | None, then_all: bool) -> Iterable[Stage]:
    """A run for each of k folds and, with `then_all`, a last one on every row."""
    if y.task == "regression" and len(y) < 2 * k:
        raise PuremlpError(f"R² needs two rows in each fold, and {len(y)} rows cannot fill {k}.")
    if y.task == "classification" and len(counts := Counter(y).most_common()) == 2:
        rare, rows = counts[1]
        if rows == 1:
            raise PuremlpError(f"The class {rare!r} has one row, so one fold could not learn it.")
    for n, split in enumerate(folds(X, y, k, seed, y.task == "classification"), 1):
        yield Stage(f"fold {n} of {k}", *split, later=k - n + then_all)
    if then_all:
        yield Stage("all rows", (X, y), None)


def conduct(
    stages: Iterable[Stage], task: str, start: Callable[[Stage], tuple[M, Iterable[object]]]
) -> Outcome[M]:
    """Run the stages. `start` gives a stage's new model, and the epochs that will train it.

    Ctrl-C keeps the last model that finished or, if none has, the unfinished one.
    """
    outcome: Outcome[M] | None = None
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


def _scored(model: Predictor, stage: Stage, task: str) -> Scored:
    X, actual = stage.held_out or stage.training
    labels = stage.training[1]
    guess = Counter(labels).most_common(1)[0][0] if task == "classification" else fmean(labels)

    def score(predicted: list[Any]) -> float:
        if task == "classification":
            return metrics.accuracy(actual, predicted)
        return metrics.r_squared([[p] for p in predicted], [[t] for t in actual])

    predicted = model.predict(X)
    return Scored(stage, actual, predicted, score(predicted), guess, score([guess] * len(actual)))
