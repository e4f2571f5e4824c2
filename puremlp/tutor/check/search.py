"""Which known mistakes, made together, give the same numbers as the learner's function?"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from ...core import batch
from ...core.activations import ELEMENTWISE
from ...core.errors import PuremlpError
from ...core.matrix import dot, scale, subtract
from ...core.shapes import Matrix, shape
from ..finite_differences import relative_error
from .catalogue import CATALOGUE, RIGHT, Mistake, Step
from .forms import GRADIENTS
from .trials import Trial, entries

Slips = tuple[tuple[Mistake, Step], ...]

# A slip on the way to a layer's delta reaches both its gradients. Each can then have its own.
TO_DELTA = {1: ("W2_then", "W_next", "g_prime"), 2: ("A2", "dZ2")}
TO_GRADIENT = {"dW": ("dZ", "A_prev", "dW", "size", "sign"), "db": ("dZ", "db", "size", "sign")}
MOST_SLIPS = 3  # on the way to a delta, and again from there to a gradient


class Attempt(NamedTuple):
    """A trial, and what the learner returned for each gradient, where that was numbers."""

    trial: Trial
    gradients: list[Matrix | None]


class Working:
    """The steps of backpropagation on one trial, each worked out when it is first asked for."""

    def __init__(self, given: dict[str, Any], slips: Slips) -> None:
        vars(self).update(given)
        self.steps = RIGHT | {mistake.step: way for mistake, way in slips}

    def __getattr__(self, step: str) -> Any:
        vars(self)[step] = value = self.steps[step](self)
        return value


def find_mistakes(attempts: list[Attempt], tolerance: float) -> dict[int, list[Mistake]]:
    """The fewest mistakes that reproduce each gradient, by its place in `GRADIENTS`.

    A layer is left out unless both its gradients are reproduced. The first layer is left out with
    the second, since its delta comes from there.
    """
    found: dict[int, list[Mistake]] = {}
    givens = [_forward(trial) for trial, _ in attempts]
    inherited: Slips = ()
    for layer in (2, 1):
        weights, biases = (GRADIENTS.index((layer, kind)) for kind in ("dW", "db"))
        for shared in _combinations(TO_DELTA[layer]):
            search = _Search(attempts, givens, inherited + shared, tolerance)
            own = search.slips_for(weights)
            other = None if own is None else search.slips_for(biases)
            if own is not None and other is not None:
                inherited += shared
                found[weights] = [mistake for mistake, _ in inherited + own]
                found[biases] = [mistake for mistake, _ in inherited + other]
                break
        else:
            break
    return found


def largest_error(A: Matrix, B: Matrix) -> float:
    """The worst disagreement between two matrices of one shape. Gradients here are near 1."""
    return max(_errors(A, B))


class _Search:
    """Looks for each gradient's own slips, given those that it shares with the other."""

    def __init__(
        self, attempts: list[Attempt], givens: list[dict[str, Any]], shared: Slips, tolerance: float
    ) -> None:
        self.attempts, self.shared, self.tolerance = attempts, shared, tolerance
        self.givens = [dict(given) for given in givens]
        self.updates = any(mistake.step == "W2_then" for mistake, _ in shared)
        self.rates: dict[int, float] = {}  # each trial's α, once a gradient has revealed it
        self.seen: dict[object, Matrix | None] = {}

    def slips_for(self, k: int) -> Slips | None:
        if all(gradients[k] is None for _, gradients in self.attempts):
            return ()
        for own in _combinations(TO_GRADIENT[GRADIENTS[k][1]]):
            rates = dict(self.rates)
            agreements = self._agreements(k, own, rates)
            if next(agreements, False) and all(agreements):
                self.rates = rates
                return own
        return None

    def _agreements(self, k: int, own: Slips, rates: dict[int, float]) -> Iterator[bool]:
        """Whether these slips give the learner's numbers, on each trial where that can be told.

        Where the slips make shapes clash, the learner's code may crash, or quietly cut a list
        short, or neither. Such a trial says nothing.
        """
        for n, (trial, gradients) in enumerate(self.attempts):
            theirs = gradients[k]
            ours = theirs and self._gradient(n, k, own, rates.get(n, 0.0))
            if not theirs or not ours:
                continue
            if GRADIENTS[k][1] == "db" and shape(theirs) == (1, 1):  # one number for every unit
                theirs = theirs * len(ours)
            if shape(ours) != shape(theirs):
                if shape(ours) == shape(trial.measured[k]):
                    yield False
                continue
            if self.updates and n not in rates:
                # The gradient is a straight line in α, so take the α that comes closest. Some α
                # would match any one number repeated, and α = 0 is no update.
                slope = subtract(self._gradient(n, k, own, 1.0) or ours, ours)
                along, gap = entries(slope), entries(subtract(theirs, ours))
                if len(set(along)) > 1:
                    yield largest_error(ours, theirs) > self.tolerance
                    rates[n] = dot(gap, along) / dot(along, along)
                    ours = subtract(ours, scale(-rates[n], slope))
            yield all(error < self.tolerance for error in _errors(ours, theirs))

    def _gradient(self, n: int, k: int, own: Slips, alpha: float) -> Matrix | None:
        """Gradient k of trial n with these slips, or None if its shapes clash."""
        layer, kind = GRADIENTS[k]
        v = Working(self.givens[n] | {"layer": layer, "alpha": alpha}, self.shared + own)
        key = (n, k, alpha, *(way for mistake, way in own if mistake.step not in ("size", "sign")))
        if key not in self.seen:
            try:
                self.givens[n]["dZ2"] = v.dZ2  # the slowest step, and the same for any own slips
                self.seen[key] = getattr(v, kind)
            except PuremlpError:
                self.seen[key] = None
        gradient = self.seen[key]
        return gradient and scale(v.size * v.sign, gradient)


def _errors(A: Matrix, B: Matrix) -> Iterator[float]:
    return (relative_error(a, b, floor=1.0) for a, b in zip(entries(A), entries(B)))


def _forward(trial: Trial) -> dict[str, Any]:
    network, X, Y, _ = trial
    (_, Z1, A1), (_, Z2, _) = batch.forward(network, X)
    g, W2 = ELEMENTWISE[network.hidden].g, network.layers[1].W
    signals = {"X": X, "Y": Y, "Z1": Z1, "A1": A1, "Z2": Z2, "W2": W2}
    return signals | {"activation": network.hidden, "g": g, "m": len(X[0])}


@cache
def _combinations(steps: tuple[str, ...]) -> list[Slips]:
    """Every choice of at most one slip for each of these steps, with the fewest slips first."""
    choices = [
        [None, *((m, way) for m in CATALOGUE if m.step == step for way in m.ways)] for step in steps
    ]
    combinations = (tuple(filter(None, choice)) for choice in product(*choices))
    return sorted((slips for slips in combinations if len(slips) <= MOST_SLIPS), key=len)
