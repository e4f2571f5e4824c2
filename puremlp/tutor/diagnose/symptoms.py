"""What can be seen in the units and the predictions. A cause, if one is found, has the cure."""

from typing import Any

from ...core.losses import argmax
from ...training.targets import Classes
from .causes import lower_rate
from .evidence import FLAT, Run
from .findings import Finding, finding


def saturated_units(run: Run) -> Finding | None:
    if run.network.hidden not in ("tanh", "sigmoid"):
        return None
    for k, share in enumerate(run.idle, 1):
        if share >= 0.9 or (share >= 0.6 and _in_trouble(run)):
            return finding(
                "saturated-units",
                f"In hidden layer {k}, the slope is under {FLAT:.0%} of its greatest for "
                f"{share:.0%} of the pairs of unit and row.",
                **_cure(run, "Use an activation that does not level off.", "relu"),
            )
    return None


def dead_relus(run: Run) -> Finding | None:
    if run.network.hidden != "relu":
        return None
    for k, share in enumerate(run.idle, 1):
        if share >= 0.9 or (share >= 0.5 and _in_trouble(run)):
            units = run.network.sizes[k]
            return finding(
                "dead-relus",
                f"In hidden layer {k}, {round(share * units)} of {units} units are off for every "
                f"one of {len(run.outputs)} rows.",
                **_cure(run, "Use an activation that cannot die.", "tanh"),
            )
    return None


def one_class(run: Run) -> Finding | None:
    if not isinstance(run.targets, Classes) or not run.history:
        return None
    k, *others = set(map(argmax, run.outputs))
    share = run.guesses[0][k]
    if others or share == 1 or not (run.finished or run.stalled):
        return None
    evidence = (
        f"All {len(run.outputs)} rows tried are called {run.targets.labels[k]!r:.60}, "
        f"and {share:.0%} of them are."
    )
    if run.stalled:
        advice = "Find columns that tell the classes apart, or more rows of the rarer classes."
        return finding("one-class", evidence, advice)
    return finding(
        "one-class", evidence, "Train for longer.", epochs=max(100, 10 * len(run.history))
    )


SYMPTOMS = [saturated_units, dead_relus, one_class]


def overfitting(run: Run) -> Finding | None:
    """Held-out rows have got clearly worse as the training rows got better, or lag far behind."""
    if not run.history:
        return None
    last, margin = run.history[-1], 0.25 * run.guessing_loss
    held = [epoch.held_out_loss for epoch in run.history if epoch.held_out_loss is not None]
    if held:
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
    elsewhere = run.loss if run.on_other_rows else min(held[-3:], default=0.0)
    if last.loss < margin and elsewhere > last.loss + 2 * margin:
        return finding(
            "overfitting",
            f"The loss is {last.loss:.3g} on the training rows, but {elsewhere:.3g} on the "
            f"{'rows given' if run.on_other_rows else 'held-out rows'}.",
            "Get more rows if you can, or else penalise large weights.",
            l2=max(0.03, 3 * run.settings.l2),
        )
    return None


def _cure(run: Run, advice: str, activation: str) -> dict[str, Any]:
    """Long steps are what usually push units out of reach. Failing that, change the units."""
    return lower_rate(run) if run.boldness >= 10 else {"advice": advice, "activation": activation}


def _in_trouble(run: Run) -> bool:
    return (run.finished or run.steps >= 200) and bool(run.history) and run.struggling
