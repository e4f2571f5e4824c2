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
MOST_SLIPS = 3  # in one gradient of one layer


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
            own = search.slips_for(weights, MOST_SLIPS - len(shared))
            other = None if own is None else search.slips_for(biases, MOST_SLIPS - len(shared))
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
    return max(relative_error(a, b, floor=1.0) for a, b in zip(entries(A), entries(B)))


class _Search:
    """Looks for one gradient's own slips, given those that it shares with the others."""

    def __init__(
        self, attempts: list[Attempt], givens: list[dict[str, Any]], shared: Slips, tolerance: float
    ) -> None:
        self.attempts, self.shared, self.tolerance = attempts, shared, tolerance
        self.givens = [dict(given) for given in givens]
        self.updates = any(mistake.step == "W2_then" for mistake, _ in shared)

    def slips_for(self, k: int, most: int) -> Slips | None:
        if all(gradients[k] is None for _, gradients in self.attempts):
            return ()
        for own in _combinations(TO_GRADIENT[GRADIENTS[k][1]]):
            agreements = self._agreements(k, self.shared + own)
            if len(own) <= most and next(agreements, False) and all(agreements):
                return own
        return None

    def _agreements(self, k: int, slips: Slips) -> Iterator[bool]:
        """Whether these slips give the learner's numbers, on each trial where they can be told.

        Where the slips make shapes clash, the learner's code may crash, or quietly cut a list
        short, or neither. Such a trial says nothing.
        """
        _, kind = GRADIENTS[k]
        for (trial, gradients), given in zip(self.attempts, self.givens):
            theirs, right_shape = gradients[k], shape(trial.measured[k])
            if theirs is None:
                continue
            try:
                ours = _gradient(given | {"alpha": 0.0} if kind == "dW" else given, slips, k)
            except PuremlpError:
                continue
            if kind == "db" and shape(theirs) == (1, 1):  # one number for all the units
                theirs = theirs * len(ours)
            if shape(ours) != shape(theirs):
                if shape(ours) == right_shape:
                    yield False
                continue
            if self.updates and kind == "dW":
                # The gradient is a straight line in α. Take the α that comes closest.
                slope = entries(subtract(_gradient(given | {"alpha": 1.0}, slips, k), ours))
                gap = entries(subtract(theirs, ours))
                given["alpha"] = dot(gap, slope) / (dot(slope, slope) or 1.0)
                ours = _gradient(given, slips, k)
            yield largest_error(ours, theirs) < self.tolerance


def _gradient(given: dict[str, Any], slips: Slips, k: int) -> Matrix:
    layer, kind = GRADIENTS[k]
    v = Working(given | {"layer": layer}, slips)
    return scale(v.size * v.sign, getattr(v, kind))


def _forward(trial: Trial) -> dict[str, Any]:
    network, X, Y, _ = trial
    (_, Z1, A1), (_, Z2, _) = batch.forward(network, X)
    g, W2 = ELEMENTWISE[network.hidden].g, network.layers[1].W
    signals = {"X": X, "Y": Y, "Z1": Z1, "A1": A1, "Z2": Z2, "W2": W2}
    return signals | {"activation": network.hidden, "g": g, "m": len(X[0]), "alpha": 0.0}


@cache
def _combinations(steps: tuple[str, ...]) -> list[Slips]:
    """Every choice of at most one slip for each of these steps, with the fewest slips first."""
    choices = [
        [None, *((m, way) for m in CATALOGUE if m.step == step for way in m.ways)] for step in steps
    ]
    return sorted((tuple(filter(None, choice)) for choice in product(*choices)), key=len)
