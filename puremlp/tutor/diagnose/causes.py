"""The reasons why a network learns badly, each with its cure.

They are tried in order and the first that fits is reported, because an early one brings on the
signs of the later ones: unscaled inputs make any learning rate look too high.
"""

from collections import Counter
from typing import Any

from ...training.settings import LEARNING_RATES
from .evidence import Run
from .findings import Finding, finding

NARROW, ROOMY = 16, 64  # hidden units: below the first may be too few, and the second is plenty


def identical_units(run: Run) -> Finding | None:
    for k, (W, b) in enumerate(run.network.layers[:-1], 1):
        units = Counter((*row, b_j) for row, b_j in zip(W, b))
        copies = sum(count for count in units.values() if count > 1)
        if copies and (len(units) == 1 or (copies >= len(b) / 2 and all(map(any, W)))):
            return finding(
                "identical-units",
                f"In hidden layer {k}, {copies} of {len(b)} units have exactly the same weights "
                "and bias as another.",
                "Start again from random weights.",
                init=run.settings.init,
            )
    return None


def unscaled_inputs(run: Run) -> Finding | None:
    if run.settings.scale:
        return None
    largest = max(max(map(abs, x)) for x in run.sample.inputs)
    target = max(max(map(abs, t)) for t in run.sample.targets)
    failing = (run.finished or run.steps >= 100) and run.boldness > 0.1 and bool(run.history)
    if largest > 200 or (largest > 20 and failing and run.struggling):
        evidence = f"The inputs reach {largest:.4g}."
    elif target > 20 and failing and run.struggling:
        evidence = f"The targets reach {target:.4g}."
    elif 0 < largest < 0.1 and failing and run.struggling:
        evidence = f"No input is larger than {largest:.2g}."
    else:
        return None
    return finding("unscaled-inputs", evidence, "Let the model scale the data.", scale=True)


def rate_too_high(run: Run) -> Finding | None:
    if not run.losses or run.boldness < 0.5:
        return None
    guessing, peak = run.guessing_loss, max(run.losses)
    jumps = sum(rise > 0.05 * guessing for rise in run.rises)
    bold, begun = run.boldness >= 3, run.finished or len(run.losses) >= 5
    restless = bold and run.steps >= 100 and run.jitter > 0.005
    reckless = run.boldness >= (100 if _is_narrow(run) else 20)
    # A first epoch's loss can be high from large initial weights, whatever the rate.
    shot_up = peak > 3 * max(guessing, 1.0) and (peak > 2 * run.losses[0] or run.boldness >= 20)
    if bold and begun and shot_up and run.struggling:
        evidence = f"The loss shot up to {peak:.3g}, where mere guessing has {guessing:.3g}."
    elif jumps >= max(3, len(run.rises) / 8) or (restless and run.behind):
        later = run.losses[-len(run.rises) - 1 :]
        evidence = (
            f"In the last {len(later)} epochs the loss went up {sum(map(bool, run.rises))} times, "
            f"and swung between {min(later):.3g} and {max(later):.3g}."
        )
    elif reckless and (run.finished or run.stalled) and run.struggling:
        evidence = (
            f"The loss is stuck at {run.losses[-1]:.3g}, where mere guessing has {guessing:.3g}, "
            f"and the rate is {run.boldness:.3g} times the usual one for {run.settings.optimizer}."
        )
    else:
        return None
    return finding("learning-rate-too-high", evidence, **lower_rate(run))


def overfitting(run: Run) -> Finding | None:
    """Held-out rows have got clearly worse as the training rows got better, or lag far behind."""
    if not run.history or run.blocked:
        return None
    last, margin = run.history[-1], 0.25 * run.guessing_loss
    held = [epoch.held_out_loss for epoch in run.history if epoch.held_out_loss is not None]
    # One or two confident misses can raise the loss of a few rows, so the score must lag too.
    lags = last.held_out_score is not None and last.score - last.held_out_score > 0.11
    if lags:
        best, lately = run.history[held.index(min(held))], min(held[-max(3, len(held) // 10) :])
        risen = lately > 1.25 * min(held) + margin / 2 and lately > last.loss + margin
        if risen and last.loss < best.loss:
            return finding(
                "overfitting",
                f"Since epoch {best.number} the training loss has fallen from {best.loss:.3g} to "
                f"{last.loss:.3g}, but the held-out loss has risen from {min(held):.3g} to "
                f"{held[-1]:.3g}.",
                "Stop where the held-out loss was lowest.",
                epochs=best.number,
            )
    elsewhere = run.loss if run.on_other_rows else min(held[-3:]) if lags else 0.0
    if last.loss < margin and elsewhere > last.loss + 2 * margin:
        return finding(
            "overfitting",
            f"The loss is {last.loss:.3g} on the training rows, but {elsewhere:.3g} on the "
            f"{'rows given' if run.on_other_rows else 'held-out rows'}.",
            "Get more rows if you can, or else penalise large weights.",
            l2=max(0.03, 3 * run.settings.l2),
        )
    return None


def penalty_too_strong(run: Run) -> Finding | None:
    l2 = run.settings.l2
    crushing = l2 >= 0.1 and (run.stalled or (run.finished and len(run.losses) >= 10))
    hampering = l2 >= 0.005 and run.stalled and run.boldness > 0.1
    if run.on_other_rows or not ((crushing and run.struggling) or (hampering and run.behind)):
        return None
    largest = max(abs(w) for W, _ in run.network.layers for row in W for w in row)
    return finding(
        "penalty-too-strong",
        f"With λ = {l2:g} the largest weight is {largest:.2g}. {_shortfall(run)}",
        "Weaken the penalty.",
        l2=_rounded(min(l2 / 30, 0.001)),
    )


def rate_too_low(run: Run) -> Finding | None:
    if len(run.losses) < (3 if run.finished else 20) or run.on_other_rows or run.blocked:
        return None
    first, last, half = run.losses[0], run.losses[-1], len(run.losses) // 2
    slow = last > run.losses[-half - 1] * 0.99**half  # under 1% an epoch
    timid = run.boldness <= 0.1 and (run.finished or run.steps >= 200)
    plodding = (
        (run.settings.optimizer != "adam" or run.boldness < 1)
        and run.boldness < 10
        and run.jitter < 0.002
        and run.steps >= (200 if run.finished else 1500)
        and not _lacks_room(run)
    )
    if not slow or not ((timid and run.struggling) or (plodding and run.behind)):
        return None
    rate = max(LEARNING_RATES[run.settings.optimizer], 5 * run.settings.learning_rate)
    return finding(
        "learning-rate-too-low",
        f"In {len(run.losses)} epochs the loss crept from {first:.3g} to {last:.3g}, where mere "
        f"guessing has {run.guessing_loss:.3g}.",
        f"Raise the learning rate from {run.settings.learning_rate:g}.",
        learning_rate=_rounded(rate),
    )


def too_small(run: Run) -> Finding | None:
    edited = bool(run.losses) and run.loss > 1.3 * run.losses[-1]
    if not run.stalled or edited or run.blocked or not run.behind:
        return None
    hidden, evidence = run.settings.hidden, _shortfall(run)
    if hidden and _is_linear(run):
        evidence += " With the identity activation, any number of layers is still linear."
        return finding("network-too-small", evidence, "Let the units bend.", activation="relu")
    if _is_narrow(run):
        wider = [max(units, ROOMY // len(hidden), NARROW) for units in hidden] or [ROOMY]
        advice = "Use more hidden units." if hidden else "Add a hidden layer."
        return finding("network-too-small", evidence, advice, hidden=wider)
    if len(hidden) == 1 and run.long_stalled:
        return finding("network-too-small", evidence, "Add a layer.", hidden=[*hidden, NARROW])
    return None


SUSPECTS = [
    identical_units,
    unscaled_inputs,
    rate_too_high,
    overfitting,
    penalty_too_strong,
    rate_too_low,
    too_small,
]


def lower_rate(run: Run) -> dict[str, Any]:
    """The advice and the change for a learning rate that is too high."""
    rate = run.settings.learning_rate
    lower = _rounded(min(rate / 5, 2 * LEARNING_RATES[run.settings.optimizer]))
    return {"advice": f"Lower the learning rate from {rate:g}.", "learning_rate": lower}


def _lacks_room(run: Run) -> bool:
    """Whether size explains a stall. Smooth units that learned nothing have yet to get going."""
    not_started = run.settings.activation != "relu" and run.unexplained > 0.9
    return _is_linear(run) or (run.stalled and _is_narrow(run) and not not_started)


def _is_linear(run: Run) -> bool:
    return not run.settings.hidden or run.settings.activation == "identity"


def _is_narrow(run: Run) -> bool:
    return min(run.settings.hidden, default=0) < NARROW


def _shortfall(run: Run) -> str:
    evidence = (
        f"The loss has settled at {run.losses[-1]:.3g}, and the network explains "
        f"{max(0, 1 - run.unexplained):.0%} of the variation in the labels."
    )
    possible = 1 - run.neighbours_unexplained
    return evidence + f" Copying from the nearest rows explains {possible:.0%}." * run.behind


def _rounded(number: float) -> float:
    return float(f"{number:.1g}")
