"""Trials with unusual numbers, for code that is right only while the numbers are ordinary."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from ...core import batch
from ...core.activations import Activation, as_activation
from ...core.matrix import apply
from ...core.shapes import Matrix
from .forms import PLACES
from .learner import Learner, Result, differs
from .mistakes import CAPPED, CLIPPED, Mistake
from .search import multiple
from .source import Crash
from .trials import (
    Parts,
    Trial,
    entries,
    with_large_inputs,
    with_logits_moved,
    with_sums_up_to,
    without_last_class,
)

FAR = 1000.0  # exp overflows at 710 and is 0 below −745
LARGE = 50.0  # a logit that no softmax or sigmoid overflows on
LOOSE = 1e-3  # a 32-bit float near 1000 has few digits left
CAPS = range(2, 31)  # 6 and 20 are the usual ones
STRAIGHT = ("identity", "relu", "leaky_relu")  # no exp in them to overflow, and no bound
SUMS = (40.0, 1e4, 0.03)  # the first is safe in any exp; the others make dW2 and dZ1 large


def twisted(trial: Trial, parts: Parts) -> Iterator[Trial]:
    """Trials on which right code must still give the right answer."""
    yield with_large_inputs(trial)
    for largest in SUMS if parts.hidden in STRAIGHT else SUMS[:1]:
        scaled = with_sums_up_to(largest, trial)
        if max(map(abs, entries(batch.forward(scaled.network(parts), scaled.X)[-1].Z))) < LARGE:
            yield scaled  # unless an activation of the learner's own blows up on it
    if parts.output in STRAIGHT and parts.loss == "squared_error":
        yield with_logits_moved(trial, [FAR] * len(trial.Y))
    if len(trial.Y) > 1:
        yield without_last_class(trial)


def limit_in(results: list[Result], trial: Trial, parts: Parts) -> Mistake | None:
    """The clipping or the cap that accounts for what is wrong on a twisted trial."""
    right = trial.derived(parts)
    wrong = {k: results[k].numbers for k in PLACES if differs(results[k].numbers, right[k], LOOSE)}
    for cap in CAPS:
        for hidden in _capped(as_activation(parts.hidden), cap):
            capped = trial.derived(parts._replace(hidden=hidden))
            if not any(differs(G, capped[k], LOOSE) for k, G in wrong.items()):
                return CAPPED
    clipped = (G and not results[k].flaw and _is_clipped(G, right[k]) for k, G in wrong.items())
    return CLIPPED if any(clipped) else None


def is_held_within_a_bound(
    pairs: Sequence[tuple[Matrix | None, Matrix]], spared: bool = False
) -> bool:
    """Whether, in each pair, the learner's gradient is the right one cut off at one ±bound.

    Some entry must pass under the bound unharmed, or else mere zeros would fit a tiny bound.
    `spared` says that other trials have shown this already.
    """
    bound = max((abs(entry) for theirs, _ in pairs for entry in entries(theirs or [])), default=0)
    held = [(G, apply(lambda a: max(-bound, min(a, bound)), right)) for G, right in pairs]
    is_cut = any(differs(*pair) for pair in pairs)
    spared = spared or any(LOOSE < abs(a) < bound for _, right in pairs for a in entries(right))
    return is_cut and spared and bound > LOOSE and not any(differs(*pair) for pair in held)


def counts_classes_in_the_batch(learner: Learner) -> bool:
    """Whether the function breaks once no record is of the last class."""
    trial, usual = learner.runs[0]
    if len(trial.Y) == 1:
        return False
    outcome = learner.run(without_last_class(trial))
    return isinstance(outcome, Crash) or any(b.flaw and not a.flaw for a, b in zip(usual, outcome))


def softmax_overflows(learner: Learner, beyond_doubt: bool) -> bool:
    """Whether the results change when all the logits are shifted, or overflow when one is.

    Beside an unknown mistake a change proves little, unless both shifts leave no numbers at all.
    """
    trial, usual = learner.runs[-1]
    changed, broken = [], []
    for shift in (FAR, -FAR):
        far = _numbers(learner, with_logits_moved(trial, [shift] * len(trial.Y)))
        both = [(A, B) for (A, *_), B in zip(usual, far) if A]
        broken.append(any(B is None for _, B in both))
        changed += [differs(B, A, LOOSE) for A, B in both]
    if beyond_doubt:
        return all(broken)
    return any(changed) or any(_overflows_beside(learner, j) for j in (0, -1))


def _overflows_beside(learner: Learner, j: int) -> bool:
    """With logit j far below the rest its output is 0, which right code may divide by. So a
    failure counts only if it is an overflow, as it is after a shift by anything but the maximum.
    """
    trial, usual = learner.runs[-1]
    shifts = [0.0] * len(trial.Y)
    shifts[j] = -FAR * len(shifts)
    spread = with_logits_moved(trial, shifts)
    numpy = sys.modules.get("numpy")
    if all(B or not A for (A, *_), B in zip(usual, _numbers(learner, spread))):
        return False
    with numpy.errstate(all="ignore", over="raise") if numpy else nullcontext():
        outcome = learner.run(spread)
    return isinstance(outcome, Crash) and "overflow" in outcome.error.lower()


def _numbers(learner: Learner, trial: Trial) -> list[Matrix | None]:
    outcome = learner.run(trial)
    return [None if isinstance(outcome, Crash) else outcome[k].numbers for k in PLACES]


def _is_clipped(theirs: Matrix, right: Matrix) -> bool:
    """Whether each entry is held within one bound, or the whole is shrunk to some length."""
    shrunk = 0 < multiple(entries(theirs), entries(right), LOOSE) < 1
    return shrunk or is_held_within_a_bound([(theirs, right)], spared=True)


def _capped(f: Activation, cap: float) -> list[Activation]:
    """The activation with a cap on both g and g′, or on only one of them."""

    def g(z: float) -> float:
        return f.g(min(z, cap))

    def g_prime(z: float) -> float:
        return f.g_prime(z) if z < cap else 0.0

    return [Activation(g, g_prime), Activation(g, f.g_prime), Activation(f.g, g_prime)]
