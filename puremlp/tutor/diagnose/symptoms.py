"""What can be seen in the units and the predictions. A cause, if one is found, has the cure."""

from ...core.losses import argmax
from ...training.targets import Classes
from .causes import lower_rate
from .evidence import FLAT, Run
from .findings import Finding, finding


def idle_units(run: Run) -> Finding | None:
    """Dead ReLUs, or saturated tanh or sigmoid units. Some are usual, so a few need trouble too."""
    is_relu = run.network.hidden == "relu"
    share = max(run.idle, default=0.0)
    under_way = bool(run.history) and (run.finished or run.steps >= 200)
    if share < 0.9 and not (share >= (0.5 if is_relu else 0.75) and under_way and run.struggling):
        return None
    k = run.idle.index(share) + 1
    if is_relu:
        units, rows = run.network.sizes[k], len(run.outputs)
        name, advice, other = "dead-relus", "Use an activation that cannot die.", "tanh"
        seen = f"{round(share * units)} of {units} units are off for every one of {rows} rows"
    else:
        name, advice, other = "saturated-units", "Use an activation that never levels off.", "relu"
        seen = f"{share:.0%} of the outputs lie where the slope is under {FLAT:.0%} of its steepest"
    # Long steps are what usually push units out of reach. Failing that, change the units.
    cure = lower_rate(run) if run.boldness >= 10 else {"advice": advice, "activation": other}
    return finding(name, f"In hidden layer {k}, {seen}.", **cure)


def one_class(run: Run) -> Finding | None:
    if not isinstance(run.targets, Classes) or not run.history:
        return None
    k, *others = set(map(argmax, run.outputs))
    share = run.guesses[0][k]
    if others or share == 1 or not (run.finished or run.stalled):
        return None
    evidence = (
        f"The prediction is {run.targets.labels[k]!r:.60} for all {len(run.outputs)} rows tried, "
        f"which is right for {share:.0%} of them."
    )
    if run.stalled:
        advice = "Find columns that tell the classes apart, or more rows of the rarer classes."
        return finding("one-class", evidence, advice)
    return finding(
        "one-class", evidence, "Train for longer.", epochs=max(100, 10 * len(run.history))
    )


SYMPTOMS = [idle_units, one_class]
