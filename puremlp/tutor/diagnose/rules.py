"""What the evidence points to. A rule gives the evidence for its finding in words, or None.

A rule only names a suspect, whose cures are tried first. What is advised is for `retraining` to
measure, so a wrong suspect still leads to a change that works.
"""

import math
from collections.abc import Callable
from statistics import fmean

from ...text import counted, some
from .evidence import FLAT, GAP, MARGIN, Evidence, clearly_above, figure

SHORT_RUN, LONG_RUN = 200, 1500  # steps: too few to judge by, and more than a plateau lasts
LARGE = 4  # times the usual: a loss, a weight or a rate that chance does not explain
FAR = 10  # times the usual, or one part in so many: off by an order of magnitude
MANY, MOST, NEARLY_ALL = 0.5, 0.75, 0.9  # of a layer's units
NARROW = 16  # units: a layer with fewer may lack room
STRONG = 0.005  # a penalty's λ that can hold a network back

Rule = Callable[[Evidence], str | None]


def examine(run: Evidence) -> dict[str, str]:
    """The evidence for each finding, by its name: one cause, its symptoms, then the rows' flaws."""
    found = next(({name: seen} for name, rule in CAUSES if (seen := rule(run))), {})
    for name, rule in (SYMPTOMS | FLAWS).items():
        if name not in found and (seen := rule(run)):
            found[name] = seen
    return found


def _stuck(run: Evidence) -> bool:
    """Whether the run could do better, and has ended or has stopped getting better."""
    return (run.ended or (run.level and run.steps >= SHORT_RUN)) and run.could_do_better


def _settled(run: Evidence) -> bool:
    """Whether it does badly, and has had so much time that this is no passing plateau."""
    chose_to_stop = run.ended and run.settings.epochs is None
    waited = run.level and run.steps >= (SHORT_RUN if run.ended else LONG_RUN)
    return (chose_to_stop or waited) and run.struggling


def _missed_pattern(run: Evidence) -> bool:
    """Whether noise is no excuse for that."""
    return _settled(run) and run.far_behind


def _standing(run: Evidence) -> str:
    now = run.training
    said = f"After {counted(len(run.history), 'epoch')} the {now.score_name} is {now.score}"
    if run.behind and not run.is_table:
        return f"{said}, where copying from the nearest rows gets {now.score_of(run.neighbours)}."
    return f"{said}. The loss is {_against_guessing(run, now.loss)}."


def _against_guessing(run: Evidence, loss: float) -> str:
    return f"{figure(loss)}, where mere guessing has {figure(run.training.guessing_loss)}"


def _rate(run: Evidence) -> str:
    return f"The rate is {run.rate:.3g}, where {run.usual_rate:g} is usual for this optimizer."


# The network and its settings


def identical_units(run: Evidence) -> str | None:
    for k, (W, b) in enumerate(run.network.layers[:-1], 1):
        if len(b) > 1 and len({(*row, b_j) for row, b_j in zip(W, b)}) == 1:
            return f"In hidden layer {k}, all {len(b)} units have the same weights and bias."
    return None


def unscaled_inputs(run: Evidence) -> str | None:
    if run.settings.scale or not _stuck(run):
        return None
    records = run.training.records
    for what, rows in {"inputs": records.inputs, "targets": records.targets}.items():
        largest = max(max(map(abs, row)) for row in rows)
        if largest > FAR:
            return f"The {what} reach {largest:.4g}."
        if 0 < largest < 1 / FAR:
            return f"None of the {what} is larger than {largest:.2g}."
    return None


def rate_too_high(run: Evidence) -> str | None:
    guessing, bold = run.training.guessing_loss, run.boldness >= LARGE
    if run.model.overflowed_ and (bold or not weights_too_large(run)):
        when = f"after {counted(len(run.history), 'epoch')}" if run.history else "at once"
        return f"The numbers overflowed {when}. {_rate(run)}"
    if not run.losses:
        return None
    peak = max(run.losses)
    exploded = peak > LARGE * guessing and (peak > LARGE * run.losses[0] or run.boldness >= FAR)
    if exploded and _stuck(run):
        return f"The loss shot up to {_against_guessing(run, peak)}."
    # Dropout makes the loss jump at any rate, and jumps do not matter in a run that ended well.
    jumpy = not run.settings.dropout and fmean(run.rises or [0]) > FLAT * guessing
    if bold and jumpy and run.steps >= SHORT_RUN and (run.could_do_better or not run.ended):
        later = run.losses[-len(run.rises) - 1 :]
        return (
            f"In the last {len(later)} epochs the loss went up "
            f"{counted(sum(map(bool, run.rises)), 'time')}, and swung between {figure(min(later))} "
            f"and {figure(max(later))}."
        )
    if run.boldness < FAR or _is_linear(run):
        return None
    reckless = run.boldness >= LARGE * FAR and _stuck(run)
    to_blame = reckless or dead_relus(run) or saturated_units(run)
    return f"{_rate(run)} {_standing(run)}" if to_blame else None


def saturated_units(run: Evidence, least: float = NEARLY_ALL) -> str | None:
    if not run.struggling or (share := max(run.saturated, default=0)) < least:
        return None
    return (
        f"In hidden layer {run.saturated.index(share) + 1}, {share:.0%} of the outputs lie where "
        f"the slope is under {FLAT:.0%} of what it is near 0."
    )


def dead_relus(run: Evidence, least: float = MOST) -> str | None:
    if not run.struggling or (share := max(run.dead, default=0)) < least:
        return None
    k = run.dead.index(share) + 1
    units, rows = run.network.sizes[k], counted(len(run.training.records), "row")
    return f"In hidden layer {k}, {round(share * units)} of {units} units are off for all {rows}."


def weights_too_large(run: Evidence) -> str | None:
    now, size = run.training, max(run.weight_sizes)
    began_high = bool(run.losses) and run.losses[0] > LARGE * now.guessing_loss
    if size < LARGE or not (now.shortfall > LARGE or (began_high and _stuck(run))):
        return None
    began = f"began at {figure(run.losses[0])} and is now" if began_high else "is"
    return (
        f"The weights of layer {run.weight_sizes.index(size) + 1} are {figure(size)} times the "
        f"size of new ones. The loss {began} {_against_guessing(run, now.loss)}."
    )


def penalty_too_strong(run: Evidence) -> str | None:
    l1, l2 = run.settings.l1, run.settings.l2
    chosen = max(l1, 0 if run.model.l2 is None else l2)
    if not ((chosen >= FAR * STRONG and _stuck(run)) or (chosen >= STRONG and _settled(run))):
        return None
    largest = max(abs(w) for W, _ in run.network.layers for row in W for w in row)
    penalty = f"an L{1 if chosen == l1 else 2} penalty of λ = {chosen:g}"
    return f"With {penalty} the largest weight is {largest:.2g}. {_standing(run)}"


def dropout_too_high(run: Evidence) -> str | None:
    share = run.settings.dropout
    left = (1 - share) * min(run.settings.hidden, default=0)
    if not ((share >= MOST and _stuck(run)) or (share and left < NARROW / 2 and _settled(run))):
        return None
    units = min(run.settings.hidden)
    return f"Of a layer's {units} units, a step trains {left:.2g} on average. {_standing(run)}"


def vanishing_gradients(run: Evidence) -> str | None:
    if len(run.settings.hidden) < 2 or not _stuck(run):
        return None
    sizes = run.gradient_sizes
    if not 0 < sizes[0] < sizes[-1] / FAR**2:
        return None
    listed = ", ".join(f"{size:.1e}" for size in sizes)
    return f"The gradient's size in each layer, from the first to the output: {listed}."


def rate_too_low(run: Evidence) -> str | None:
    if run.boldness > 1 / FAR or not run.history or not _stuck(run):
        return None
    return f"{_rate(run)} {_standing(run)}"


def no_pattern(run: Evidence) -> str | None:
    """Neither the neighbours predict the labels, nor the network on rows that are new to it."""
    training, held_out = run.training, run.held_out
    learned_something = bool(held_out) and (_lags(run) or (run.ended and not run.struggling))
    if run.is_table or not (_settled(run) or learned_something):
        return None
    if run.ever_beat_guessing or run.neighbours_work:
        return None
    elsewhere = f" and {held_out.score} on the held-out rows" if held_out else ""
    return (
        f"The {training.score_name} is {training.score} on the training rows{elsewhere}. Copying "
        f"from the nearest rows gets {training.score_of(run.neighbours)}, and mere guessing "
        f"{(held_out or training).score_of([1.0])}."
    )


def too_small(run: Evidence) -> str | None:
    if _is_linear(run):
        if not (_missed_pattern(run) or (run.level and run.ended and run.far_behind)):
            return None
        return f"{_standing(run)} A network with no bend in it can draw only straight lines."
    # Plain descent dawdles on plateaus, where a network of any size has yet to learn anything.
    dawdles = run.settings.optimizer != "adam" and run.training.shortfall > 1 - MARGIN
    narrow = min(run.settings.hidden) < NARROW
    return _standing(run) if narrow and not dawdles and _missed_pattern(run) else None


def too_few_epochs(run: Evidence) -> str | None:
    if not run.model.finished_ or not run.struggling or _settled(run):
        return None
    if run.steps < SHORT_RUN:
        return f"{_standing(run)} Training took only {counted(run.steps, 'step')}."
    return f"{_standing(run)} The loss was still falling."


def slow_descent(run: Evidence) -> str | None:
    return _standing(run) if run.boldness < LARGE and _missed_pattern(run) else None


def stalled(run: Evidence) -> str | None:
    return _standing(run) if _missed_pattern(run) else None


def _is_linear(run: Evidence) -> bool:
    return all(activation == "identity" for activation in run.network.activations[:-1])


def one_class(run: Evidence) -> str | None:
    now = run.training
    if not now.classifies or not run.history or not (run.model.finished_ or _settled(run)):
        return None
    first, *rest = map(now.targets.decode, now.outputs)
    if any(label != first for label in rest) or not any(now.errors):
        return None
    return (
        f"The prediction is {first!r:.60} for all {counted(len(now.outputs), 'row')}, which is "
        f"right for {now.score} of them."
    )


# Rows that training has not seen


def _lags(run: Evidence) -> bool:
    """Whether the network does clearly worse on held-out rows."""
    held_out, training = run.held_out, run.training
    if not held_out or held_out.shortfall - training.shortfall < GAP:
        return False
    return clearly_above(held_out.errors, training.errors, GAP / 2)


def held_out_mismatch(run: Evidence) -> str | None:
    if not run.held_out or not _lags(run) or not run.held_out_differs:
        return None
    inside, outside = run.neighbours, run.held_out_neighbours
    training, held_out = run.training, run.held_out
    return (
        f"The {training.score_name} is {training.score} on the training rows and {held_out.score} "
        f"on the held-out rows. Copying from the nearest training rows, with no network, falls "
        f"too: from {training.score_of(inside)} to {held_out.score_of(outside)}."
    )


def overfitting(run: Evidence) -> str | None:
    training, held_out = run.training, run.held_out
    if not held_out or not _lags(run) or run.held_out_differs:
        return None
    rise = _rise(run, held_out.loss)
    learned_by_heart = training.shortfall < GAP < (held_out.shortfall - training.shortfall) / 2
    if not rise and not learned_by_heart:
        return None
    return (
        f"The {training.score_name} is {training.score} on the training rows, but "
        f"{held_out.score} on the {'rows given' if run.given else 'held-out rows'}. {rise}"
    ).strip()


def overfitting_on_record(run: Evidence) -> str | None:
    """A loaded model's history has to speak for the rows that it no longer has."""
    if not run.loaded or not run.history:
        return None
    last, given = run.history[-1], run.training
    if last.loss / given.guessing_loss < min(GAP, given.shortfall - 2 * GAP):
        return f"The loss was {figure(last.loss)} in training, but is {figure(given.loss)} here."
    lagged = last.held_out_score is not None and last.score - last.held_out_score > MARGIN
    return _rise(run, math.inf) if lagged else None


def _rise(run: Evidence, sound_loss: float) -> str:
    """The held-out loss's climb, if there is one even on the rows that have no wild cell."""
    losses = run.held_out_losses
    if not losses or min(losses[-1], sound_loss) - min(losses) < GAP * run.training.guessing_loss:
        return ""
    return (
        f"Since epoch {best_epoch(run)} the held-out loss has risen from {figure(min(losses))} to "
        f"{figure(losses[-1])}."
    )


def best_epoch(run: Evidence) -> int | None:
    """The one with the lowest held-out loss."""
    losses = run.held_out_losses
    return losses.index(min(losses)) + 1 if losses else None


def unseen_classes(run: Evidence) -> str | None:
    if not run.held_out_rows or not run.unseen:
        return None
    labels = run.held_out_rows[1]
    classes = dict.fromkeys(f"{labels[n]!r:.60}" for n in run.unseen)
    return (
        f"No training row has the label of {len(run.unseen):,} of the "
        f"{counted(len(labels), 'held-out row')}: {some([*classes])}."
    )


def wild_cell(run: Evidence) -> str | None:
    if not run.wild_cells:
        return None
    (row, j, value, low, high), *others = run.wild_cells
    names, columns = run.model.encoder_.names, run.model.n_features_in_
    column = "the label" if j >= columns else f"column {repr(names[j]) if names else j + 1}"
    rows = "training" if row < len(run.training_rows[1]) else "held-out"
    return (
        f"In a {rows} row, {column} is {value:g}. In the other rows it lies between {low:.4g} and "
        f"{high:.4g}.{f' There are {len(others) + 1:,} such cells.' * bool(others)}"
    )


# The first cause that fits is reported, because an early one brings on the signs of the later
# ones: unscaled inputs make any learning rate look too high.
CAUSES: list[tuple[str, Rule]] = [
    ("identical-units", identical_units),
    ("unscaled-inputs", unscaled_inputs),
    ("learning-rate-too-high", rate_too_high),
    ("saturated-units", saturated_units),
    ("weights-too-large", weights_too_large),
    ("penalty-too-strong", penalty_too_strong),
    ("dead-relus", dead_relus),
    ("learning-rate-too-low", rate_too_low),
    ("dropout-too-high", dropout_too_high),
    ("vanishing-gradients", vanishing_gradients),
    ("no-pattern", no_pattern),
    ("overfitting", overfitting),
    ("overfitting", overfitting_on_record),
    ("network-too-small", too_small),
    ("too-few-epochs", too_few_epochs),
    ("learning-rate-too-low", slow_descent),
    ("stalled", stalled),
]
# Fewer idle units than it takes to be the cause are still worth knowing of, once a run is stuck.
SYMPTOMS: dict[str, Rule] = {
    "saturated-units": lambda run: saturated_units(run, MOST if _stuck(run) else NEARLY_ALL),
    "dead-relus": lambda run: dead_relus(run, MANY if _stuck(run) else MOST),
    "one-class": one_class,
}
FLAWS: dict[str, Rule] = {
    "held-out-mismatch": held_out_mismatch,
    "unseen-classes": unseen_classes,
    "wild-cell": wild_cell,
}
