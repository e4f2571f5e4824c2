"""Which network, and which known mistakes made together, give the learner's numbers?"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import inf, isclose, nan
from types import SimpleNamespace
from typing import Any, NamedTuple

from ...core.matrix import dot
from ...core.shapes import Matrix, Vector, shape
from .forms import GRADIENTS, PLACES, db1, db2, dW1, dW2
from .learner import CLOSE
from .mistakes import CATALOGUE, TO_DELTA, TO_GRADIENT, Mistake, Step
from .trials import SCALINGS, Parts, Trial, entries

Slips = tuple[tuple[Mistake, Step], ...]
Found = dict[int, list[Mistake]]  # for each gradient that is accounted for, by its place

# A slip on the way to a layer's delta reaches both its gradients. Each can then have its own.
SHARED = {
    2: ("forward_weights", "add_bias", "A2", "dZ2"),
    1: ("passed_back", "W2_then", "W_next", "dZ1"),
}
OWN = {"dW": ("dZ", "A_prev", "dW"), "db": ("dZ", "db")}
MOST_SLIPS = 2  # on the way to a delta, and again from there to a gradient, its factor aside
EXACT = 1e-11  # so close that even an update at a tiny learning rate shows
NEGLIGIBLE = 1e-7  # what rounding leaves of a sum that should be 0, in 32-bit floats too


class Attempt(NamedTuple):
    """A trial, and what the learner returned for each gradient, where that was numbers."""

    trial: Trial
    gradients: list[Matrix | None]


class Steps:
    """Each step is worked out when it is first asked for. Other names are found in `earlier`."""

    def __init__(self, earlier: object, steps: dict[str, Step], slips: Slips, **given: Any) -> None:
        vars(self).update(given)
        self.earlier = earlier
        self.steps = steps | {mistake.step: way for mistake, way in slips}

    def __getattr__(self, step: str) -> Any:
        value = self.steps[step](self) if step in self.steps else getattr(self.earlier, step)
        vars(self)[step] = value
        return value


class Search:
    """Makes mistakes on purpose in one kind of network, and compares with the learner's numbers."""

    def __init__(self, attempts: list[Attempt], parts: Parts, closeness: float = CLOSE) -> None:
        self.attempts, self.parts, self.closeness = attempts, parts, closeness
        self.given = cache(self._given)
        self.deltas = cache(self._deltas)
        self.known: dict[object, dict[int, float] | None] = {}

    def resembles(self, k: int, shared: Slips = (), own: Slips = ()) -> bool:
        """Whether, with these slips, gradient k is the learner's but for a factor."""
        factors = self.factors(k, shared, own) or {}
        return any(len(set(entries(self.attempts[n].gradients[k] or []))) > 1 for n in factors)

    def mistakes(self, parts: Parts) -> Found:
        """The fewest mistakes that reproduce each gradient, for the loss as `parts` scales it.

        A layer is left out unless both its gradients are reproduced. The first layer is left out
        with the second, since its delta comes from there.
        """
        found: Found = {}
        inherited: Slips = ()
        for layer, weights, biases in (2, dW2, db2), (1, dW1, db1):
            for slips in self.combinations(SHARED[layer]):
                shared = inherited + slips
                if (for_b := self._own_slips(biases, shared, parts)) is None:
                    continue
                if (for_W := self._own_slips(weights, shared, parts)) is None:
                    continue
                if any(slip in for_b for slip in for_W if slip[0].step == "dZ"):
                    continue  # the same wrong delta in both is one slip, on the way to the delta
                found[weights] = [mistake for mistake, _ in shared + for_W]
                found[biases] = [mistake for mistake, _ in shared + for_b]
                inherited = shared
                break
            else:
                break
        return found

    def combinations(self, steps: tuple[str, ...], most: int = MOST_SLIPS) -> list[Slips]:
        return _combinations(steps, self.parts.output == "softmax", most)

    def factors(self, k: int, shared: Slips = (), own: Slips = ()) -> dict[int, float] | None:
        """By trial, the learner's gradient k as a multiple of what these slips give, or None."""
        key = (k, *(way for _, way in shared + own))
        if key not in self.known:
            self.known[key] = self._factors(k, shared, own)
        return self.known[key]

    def _own_slips(self, k: int, shared: Slips, parts: Parts) -> Slips | None:
        if all(gradients[k] is None for _, gradients in self.attempts):
            return ()
        fitting = []
        for own in self.combinations(OWN[GRADIENTS[k][1]]):
            if (factors := self.factors(k, shared, own)) is not None:
                fitting += [own + scaling for scaling in self._scalings(factors, parts)]
            if () in fitting:
                break
        return min(fitting, key=len, default=None)

    def _scalings(self, factors: dict[int, float], parts: Parts) -> Iterator[Slips]:
        """The slips of size and sign that come to these factors."""
        trials = {n: self.attempts[n].trial for n in factors}
        factors = {n: c / parts.factor(len(trials[n].Y)) for n, c in factors.items()}
        # Dividing by a fixed number shows only where the batches are of different sizes.
        divisors = {trials[n].m: trials[n].m / abs(c) for n, c in factors.items()}
        fixed_m = round(min(divisors.values()), 0) or nan if len(divisors) > 1 else nan
        is_batch = self.attempts[0].trial.m > 1
        for slips in self.combinations(("size", "sign") if is_batch else ("sign",)):
            steps = (Steps(self.given(n), TO_GRADIENT, slips, fixed_m=fixed_m) for n in factors)
            if all(
                isclose(c, v.size * v.sign, rel_tol=10 * self.closeness)
                for c, v in zip(factors.values(), steps)
            ):
                yield slips

    def _factors(self, k: int, shared: Slips, own: Slips) -> dict[int, float] | None:
        """Where the slips make shapes clash, the learner's code may crash, or quietly cut a list
        short, or neither. Such a trial says nothing.
        """
        layer, kind = GRADIENTS[k]
        # After an update the gradient is a straight line in α, so two values of α give them all.
        rates = (0.0, 1.0) if any(mistake.step == "W2_then" for mistake, _ in shared) else (0.0,)
        ways = tuple((mistake.step, way) for mistake, way in shared)
        factors, told = {}, False
        for n, (trial, gradients) in enumerate(self.attempts):
            if not (theirs := gradients[k]):
                continue
            try:
                deltas = [self.deltas(n, ways, alpha) for alpha in rates]
                ours = [getattr(Steps(v, TO_GRADIENT, own, layer=layer), kind) for v in deltas]
            except (ValueError, ArithmeticError):
                continue
            if kind == "db" and shape(theirs) == (1, 1):  # one number for every unit
                theirs = theirs * len(ours[0])
            if shape(ours[0]) != shape(theirs):
                if shape(ours[0]) == trial.shapes[k]:
                    return None
                continue
            told = True
            u, v, w = entries(theirs), entries(ours[0]), entries(ours[-1])
            if max(map(abs, u + v)) < NEGLIGIBLE:
                continue
            c = multiple(u, v, self.closeness)
            if len(rates) > 1:
                if len(set(u)) == len(set(v)) == 1:  # some α matches any one number, repeated
                    continue
                along = [b - a for a, b in zip(v, w)]
                # If it fits with α = 0, there was no update.
                c = 0 if c else multiple(_without(u, along), _without(v, along), self.closeness)
            if not c:
                return None
            factors[n] = c
        return factors if told else None

    def _given(self, n: int) -> SimpleNamespace:
        trial = self.attempts[n].trial
        (W1, b1), (W2, b2) = trial.layers
        given = {"W1": W1, "b1": b1, "W2": W2, "b2": b2, "X": trial.X, "Y": trial.Y}
        return SimpleNamespace(**given, m=trial.m, network=trial.network(self.parts))

    def _deltas(self, n: int, ways: tuple[tuple[str, Step], ...], alpha: float) -> Steps:
        return Steps(self.given(n), TO_DELTA | dict(ways), (), alpha=alpha)


def resembling(attempts: list[Attempt], candidates: Sequence[Parts]) -> Iterator[tuple[Parts, int]]:
    """Each network that gives some of these gradients, but for a factor, and how many it gives."""
    for parts in candidates:
        if count := sum(map(Search(attempts, parts).resembles, PLACES)):
            yield parts, count
        if count == len(GRADIENTS):
            return


def resembling_with_a_slip(attempts: list[Attempt], candidates: Sequence[Parts]) -> list[Parts]:
    """The network that gives one of the output layer's gradients, once a mistake is made in it."""
    for parts in candidates:
        search = Search(attempts, parts)
        for k in (db2, dW2):
            own, shared = (search.combinations(s, 1) for s in (OWN[GRADIENTS[k][1]], SHARED[2]))
            if any(search.resembles(k, (), slips) for slips in own) or any(
                search.resembles(k, slips) for slips in shared
            ):
                return [parts]
    return []


def find_mistakes(attempts: list[Attempt], candidates: Sequence[Parts]) -> tuple[Parts, Found]:
    """The network, its loss's scaling and the mistakes that account for most, with the fewest."""
    readings = []
    for closeness in (EXACT, CLOSE):
        for parts in candidates:
            search = Search(attempts, parts, closeness)
            scaled = [parts._replace(scaling=scaling) for scaling in SCALINGS.get(parts.loss, ())]
            readings += [(each, search.mistakes(each)) for each in (parts, *scaled)]
        if any(len(found) == len(GRADIENTS) for _, found in readings):
            break
    return min(readings, key=lambda reading: (-len(reading[1]), sum(map(len, reading[1].values()))))


def multiple(u: Vector, v: Vector, within: float = CLOSE) -> float:
    """The c for which u = c·v, or 0 if there is none."""
    largest = max(map(abs, u))
    if not 0 < largest < inf or max(map(abs, v)) < NEGLIGIBLE:
        return 0.0
    c = dot(u, v) / dot(v, v)
    return c if all(abs(a - c * b) < within * largest for a, b in zip(u, v)) else 0.0


def _without(u: Vector, direction: Vector) -> Vector:
    c = dot(u, direction) / (dot(direction, direction) or 1.0)
    return [a - c * b for a, b in zip(u, direction)]


@cache
def _combinations(steps: tuple[str, ...], softmax: bool, most: int) -> list[Slips]:
    """Every choice of at most one slip for each of these steps, with the fewest slips first."""
    possible = [mistake for mistake in CATALOGUE if mistake.softmax in (None, softmax)]
    choices = [
        [None, *((m, way) for m in possible if m.step == step for way in m.ways)] for step in steps
    ]
    combinations = (tuple(filter(None, choice)) for choice in product(*choices))
    return sorted((slips for slips in combinations if len(slips) <= most), key=len)
