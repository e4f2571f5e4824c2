"""Advice is tried before it is given: train a new model with each likely change, and compare."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from ...core.losses import Loss
from ...core.network import name_of
from ...models import Model
from ...training.own_parts import Absent
from ...training.settings import LEARNING_RATES
from .evidence import Evidence, Performance, figure
from .rules import LONG_RUN, NARROW, SHORT_RUN, best_epoch, examine

WORK = 100_000_000  # for each rerun, in multiplications: a second or two on a desktop
TOTAL_WORK = 8 * WORK  # for one diagnosis: once this is spent, only the last resort is tried
FEWEST_STEPS = 10  # a network that cannot take so many within the budget is not rerun
GAIN = 0.05  # of the loss of guessing: a change has helped if it takes off this much

Change = dict[str, Any]  # settings, by name
Adapt = Callable[[Change], Change]


class Proposal(NamedTuple):
    """A change that might help, and the advice that would go with it."""

    advice: str
    change: Change


class Advice(NamedTuple):
    """What to do, what it gained when it was tried, and the other changes that were tried."""

    words: str
    change: Change
    gain: str = ""
    others: tuple[Change, ...] = ()


class Rerun(NamedTuple):
    """How a new model did. One that failed has no `performance`."""

    performance: Performance | None
    work: int = 0
    evidence: Evidence | None = None
    whole: bool = False  # whether the budget let it run to its end

    @property
    def shortfall(self) -> float:
        return self.performance.shortfall if self.performance else math.inf

    @property
    def cured(self) -> bool:
        return self.evidence is not None and not self.evidence.could_do_better

    def beats(self, other: "Rerun") -> bool:
        """Whether it is clearly better than the other, and than guessing."""
        return self.shortfall < min(other.shortfall, 1 - GAIN) - GAIN


def advise(run: Evidence, cause: str, adapt: Adapt = dict) -> Advice:
    """The change that helps most. `adapt` cuts each down to what the caller can set.

    Every rerun has the same rows, seed and budget, so its result depends on its settings alone.
    Advice always leads to a better result, and so can never lead back to where it began.
    """
    if cause == "overfitting" and (early := _stopping_early(run)) and adapt(early.change):
        return early
    if obstacle := _obstacle(run, cause):
        return Advice(f"No change could be tried: {obstacle}", {})
    control = _rerun(run, {})
    return _starting_again(run, cause, control) or _best_change(run, cause, control, adapt)


def _best_change(run: Evidence, cause: str, control: Rerun, adapt: Adapt) -> Advice:
    """The cause's own suggestions are all compared. The rest are tried only until one cures."""
    best, chosen, tried, spent = control, None, list[Change](), control.work
    own = SUGGESTIONS[cause]
    for suggest in own if cause in BEYOND_TRAINING_ROWS else dict.fromkeys(own + ANY_CAUSE):
        if suggest not in own and chosen and best.cured:
            break
        for advice, change in suggest(run):
            change = {k: v for k, v in adapt(change).items() if v != getattr(run.settings, k)}
            affordable = spent < TOTAL_WORK or suggest is usual_settings
            if change and change not in tried and affordable:
                rerun = _rerun(run, change)
                tried, spent = [*tried, change], spent + rerun.work
                if rerun.beats(best):
                    best, chosen = rerun, Proposal(advice, change)
    if chosen is None:
        return Advice("Nothing that was tried helped.", {}, "", (*tried,))
    tried.remove(chosen.change)
    return Advice(*chosen, _gain(run, control, best), (*tried,))


def _starting_again(run: Evidence, cause: str, control: Rerun) -> Advice | None:
    """If the very same settings do well in a rerun, then the weights must have been edited."""
    now = Rerun(run.held_out if run.trusts_held_out else run.training)
    comparable = (control.whole and run.model.finished_) or new_weights in SUGGESTIONS[cause]
    if not (comparable and control.evidence and control.beats(now)):
        return None
    if cause in examine(control.evidence):
        return None
    change = {"init": run.settings.init}
    return Advice("Start again from new weights.", change, _gain(run, now, control))


def _stopping_early(run: Evidence) -> Advice | None:
    """This change needs no rerun: the run itself has measured every smaller number of epochs."""
    number, guessing = best_epoch(run), (run.held_out or run.training).guessing_loss
    if number is None or run.settings.epochs is None:
        return None
    then, now = run.history[number - 1].held_out_loss or 0, run.history[-1].held_out_loss or 0
    if then >= min(now, guessing) - GAIN * guessing:
        return None
    gain = f"At epoch {number} the held-out loss was {figure(then)}, and it is now {figure(now)}."
    return Advice("Stop where the held-out loss was lowest.", {"epochs": number}, gain)


def _obstacle(run: Evidence, cause: str) -> str:
    for name, part in _settings(run).items():
        if isinstance(part.E if isinstance(part, Loss) else part, Absent):
            return (
                f"a model file holds no code, so your own {name}, {name_of(part)!r}, is missing. "
                f"Pass it again with model.set_params({name}=...)."
            )
    if cause in BEYOND_TRAINING_ROWS and not run.trusts_held_out:
        return "that takes the training rows, and held-out rows to judge by."
    if _step_work(run, {}) * FEWEST_STEPS > WORK:
        return "this network is too large to train briefly. Try a smaller one, or smaller batches."
    return ""


def _settings(run: Evidence) -> Change:
    """The run's settings, as a rerun needs them."""
    settings, passed = run.settings._asdict(), run.model.get_params()
    if run.loaded:  # its own parts may have been passed again
        settings |= {name: passed[name] for name in ("optimizer", "learning_rate", "init", "loss")}
    if passed["l2"] is None:
        settings["l2"] = None
    if not run.model.finished_ and (settings["epochs"] or not run.ended):  # as long as it has had
        enough = max(len(run.history) + 1, _epochs_for(run, LONG_RUN // 2))
        settings["epochs"] = min(enough, settings["epochs"] or enough)
    return settings | {"seed": run.settings.seed or 0}


def _step_work(run: Evidence, change: Change) -> int:
    """Timed against one multiplication, a unit or an update costs about 20 and a layer 2,000."""
    settings, (inputs, *_, outputs) = run.settings._replace(**change), run.network.sizes
    sizes, batch = [inputs, *settings.hidden, outputs], settings.batch_in(len(run.training_rows[1]))
    weights = sum((fan_in + 1) * units for fan_in, units in pairwise(sizes))
    return batch * (weights + 20 * sum(sizes[1:]) + 100) + 20 * weights + 2000 * len(sizes)


class _OutOfWork(Exception):
    """A rerun has used up its budget."""


def _rerun(run: Evidence, change: Change) -> Rerun:
    """Train a new model with this change, until it ends or has used up its budget."""
    settings, step_work, work = _settings(run) | change, _step_work(run, change), 0
    if step_work * FEWEST_STEPS > WORK:
        return Rerun(None)
    X, y = run.training_rows
    sampled = run.model.training_rows_ > len(y)
    if settings["epochs"] and sampled:  # as many steps as all the rows would make
        settings["epochs"] = settings["epochs"] * run.model.training_rows_ // len(y)

    def count_step(done: int, total: int) -> None:
        nonlocal work
        if (work := work + step_work) >= WORK:
            raise _OutOfWork

    try:
        model: Model = type(run.model)(**settings)
        with suppress(_OutOfWork):
            list(model.fit_epochs(X, y, watch_batch=count_step))
        if settings["epochs"] is None and not model.finished_:  # it all went on choosing a number
            again = _rerun(run, change | {"epochs": WORK // step_work + 1})
            return again._replace(work=work + again.work)
        after = Evidence(model)
        rows = run.sound_held_out_rows if run.trusts_held_out else None
        performance = Performance(model, rows) if rows else after.training
        return Rerun(performance, work, after, model.finished_ and not sampled)
    except (ValueError, ArithmeticError, LookupError):  # an overflow, or an own part's limits
        return Rerun(None, work)


def _gain(run: Evidence, before: Rerun, after: Rerun) -> str:
    assert after.performance
    old, new = before.performance, after.performance
    where = "training" if not run.trusts_held_out else "given" if run.given else "held-out"
    start = f"In a {'' if after.whole else 'short '}rerun, the {new.score_name} on the {where} rows"
    if not old:
        return f"{start} reached {new.score}, with no overflow."
    loss = f", and the loss from {figure(old.loss)} to {figure(new.loss)}" * new.classifies
    return f"{start} went from {old.score} to {new.score}{loss}."


# What to try. A proposal that would change nothing is passed over.

Suggest = Callable[[Evidence], Iterator[Proposal]]


def lower_rate(run: Evidence) -> Iterator[Proposal]:
    for rate in (run.usual_rate, 4 * run.usual_rate, min(run.rate / 10, 20 * run.usual_rate)):
        if 0 < rate <= run.rate / 2:
            yield _new_rate(run, "Lower", rate)


def higher_rate(run: Evidence) -> Iterator[Proposal]:
    for rate in (max(run.usual_rate, 2 * run.rate), max(run.usual_rate, run.rate) * 5):
        yield _new_rate(run, "Raise", rate)


def adam(run: Evidence) -> Iterator[Proposal]:
    if run.settings.optimizer != "adam":
        change = {"optimizer": "adam", "learning_rate": 4 * LEARNING_RATES["adam"]}
        yield Proposal("Use Adam, which suits the step to each weight.", change)


def longer(run: Evidence) -> Iterator[Proposal]:
    if run.model.finished_:
        for steps in (SHORT_RUN, LONG_RUN):
            epochs = max(5 * len(run.history), _epochs_for(run, steps))
            yield Proposal("Train for longer.", {"epochs": epochs})


def shorter(run: Evidence) -> Iterator[Proposal]:
    yield Proposal("Stop sooner.", {"epochs": math.ceil(len(run.history) / 5)})


def larger(run: Evidence) -> Iterator[Proposal]:
    hidden, activation = run.settings.hidden, run.settings.activation
    if not hidden:
        yield Proposal("Add a hidden layer.", _layers(run, [2 * NARROW]))
    elif activation == "identity":
        yield Proposal("Let the units bend.", {"activation": "relu"})
    else:
        yield Proposal("Use more hidden units.", {"hidden": [max(n, 2 * NARROW) for n in hidden]})
    if len(hidden) < 2:
        yield Proposal("Use two hidden layers.", _layers(run, [max([NARROW, *hidden]), NARROW]))


def shallower(run: Evidence) -> Iterator[Proposal]:
    if len(run.settings.hidden) > 2:
        yield Proposal("Use fewer layers.", _layers(run, run.settings.hidden[:2]))


def other_units(run: Evidence) -> Iterator[Proposal]:
    if run.settings.hidden:
        yield Proposal("Use units whose slope is 1 wherever they are on.", {"activation": "relu"})
        yield Proposal("Use units whose slope is 1 around 0.", {"activation": "tanh"})


def new_weights(run: Evidence) -> Iterator[Proposal]:
    yield Proposal("Start from small random weights.", {"init": "fan_in"})


def scaling(run: Evidence) -> Iterator[Proposal]:
    yield Proposal("Let the model scale the data.", {"scale": True})


def weaker_penalty(run: Evidence) -> Iterator[Proposal]:
    l1, l2 = run.settings.l1, 0 if run.model.l2 is None else run.settings.l2
    if l1 or l2:
        change = {
            name: _rounded(min(lam / 30, 1e-4)) for name, lam in {"l1": l1, "l2": l2}.items() if lam
        }
        yield Proposal("Weaken the penalty.", change)


def stronger_penalty(run: Evidence) -> Iterator[Proposal]:
    for l2 in (0.01, 0.1):
        yield Proposal("Penalise large weights.", {"l2": _rounded(max(l2, 3 * run.settings.l2))})


def less_dropout(run: Evidence) -> Iterator[Proposal]:
    yield Proposal("Leave no units out.", {"dropout": 0.0})


def usual_settings(run: Evidence) -> Iterator[Proposal]:
    """For several faults at once, where mending any one alone shows no gain."""
    usual = {"hidden": [2 * NARROW, NARROW], "activation": "relu", "optimizer": "adam"}
    plain = {"batch_size": 32, "scale": True, "init": "fan_in", "l1": 0.0, "dropout": 0.0}
    penalty = next(weaker_penalty(run), Proposal("", {})).change
    change = usual | {"learning_rate": 2 * LEARNING_RATES["adam"]} | penalty | plain
    yield Proposal("Change several settings at once, to ones that usually work.", change)


def _new_rate(run: Evidence, verb: str, rate: float) -> Proposal:
    old = f"{'about ' * callable(run.settings.learning_rate)}{run.rate:.3g}"
    return Proposal(f"{verb} the learning rate from {old}.", {"learning_rate": _rounded(rate)})


def _layers(run: Evidence, hidden: list[int]) -> Change:
    """These layers, with an activation that suits any number of them."""
    activation = run.settings.activation
    fits = not isinstance(activation, list) and activation != "identity"
    return {"hidden": hidden, "activation": activation if fits else "relu"}


def _epochs_for(run: Evidence, steps: int) -> int:
    return math.ceil(_rounded(steps / run.steps_per_epoch))


def _rounded(number: float) -> float:
    return float(f"{number:.1g}")


SUGGESTIONS: dict[str, list[Suggest]] = {
    "identical-units": [new_weights],
    "weights-too-large": [new_weights],
    "saturated-units": [new_weights, other_units],
    "dead-relus": [new_weights, lower_rate, other_units],
    "unscaled-inputs": [scaling],
    "learning-rate-too-high": [lower_rate],
    "learning-rate-too-low": [higher_rate],
    "penalty-too-strong": [weaker_penalty],
    "dropout-too-high": [less_dropout],
    "vanishing-gradients": [other_units, shallower],
    "network-too-small": [larger],
    "too-few-epochs": [longer],
    "overfitting": [stronger_penalty, shorter],
    "no-pattern": [usual_settings],
    "one-class": [longer],
    "stalled": [lower_rate, larger],
}
BEYOND_TRAINING_ROWS = ["overfitting", "no-pattern"]  # fitting those rows better is no cure
# A rule can name the wrong suspect, or a run can have two faults.
ANY_CAUSE = [
    scaling,
    new_weights,
    weaker_penalty,
    less_dropout,
    adam,
    longer,
    larger,
    higher_rate,
    lower_rate,
    usual_settings,
]
