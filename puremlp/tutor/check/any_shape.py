"""`check_gradients`: finite differences for a network of any shape, in the learner's own code."""

import math
import re
import sys
import time
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import product, zip_longest
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from ...core.errors import PuremlpError
from ...core.matrix import dot
from ...text import counted, some
from ...training.inputs import as_python
from ..cards import Card
from ..finite_differences import STEP, one_sided_slopes
from .verdict import Correction, Verdict, not_right, worst_entry

Shape = tuple[int, ...]

MOST_ENTRIES = 3000  # measured in all. A network with more is sampled
SECONDS = 5.0  # after which the sample is cut short,
FEWEST_ENTRIES = 4  # but not before each array has had so many
ROUNDING = 1e-5  # of an array's largest slope: what 32-bit sums, or an epsilon, leave in the rest
DEEPEST = 20  # levels of lists and dicts; one that holds itself has no end
NO_NUMBERS: tuple[Shape, list[float]] = (), []

PATTERNS = {
    "flipped-sign": "The sign is reversed, most often by taking the target minus the prediction.",
    "constant-factor": "The gradient is off by one factor throughout. The loss and the backward "
    "pass must agree on the ½, and on whether they take a sum or a mean.",
    "transposed-gradient": "Rows and columns are swapped. A gradient is laid out like its weights.",
}


class Precision(NamedTuple):
    """A step for central differences, a finer one, the loss's rounding, and the error allowed."""

    step: float
    fine_step: float
    rounding: float
    tolerance: float


DOUBLE = Precision(STEP, STEP / 100, 2e-15, 1e-4)
SINGLE = Precision(1e-2, 1e-3, 5e-7, 3e-3)


def check_gradients(loss: Callable[[], Any], parameters: Any, gradients: Any) -> Verdict:
    """Check the gradients of any code against finite differences, and say how they are wrong.

    Each parameter is nudged where it lies, and is put back whatever happens. A large network is
    sampled, so that the check takes seconds.

    Args:
        loss: A function of no arguments, which reads the parameters and returns the loss.
        parameters: The very lists or NumPy arrays that `loss` reads, in any nesting of lists,
            tuples and dicts, from the first layer to the last.
        gradients: Your gradients, nested in the same way. In a dict, "dW1" may stand for "W1".
    """
    if not callable(loss):
        raise PuremlpError("loss must be a function with no arguments, as in lambda: cost(X, Y).")
    blocks = list(_blocks("parameters", [parameters], 0, gradients))
    if not blocks:
        raise PuremlpError("There are no numbers among the parameters.")
    with ExitStack() as stack:
        for block in blocks:
            stack.enter_context(block.restored(loss))
        ruler = Ruler(loss, blocks)
        _measure(blocks, ruler)
    return _verdict(blocks, ruler.precision)


class Slope(NamedTuple):
    """A measured slope, how far off it may be, and whether the loss has a corner there."""

    value: float
    doubt: float
    at_kink: bool = False

    def allows(self, claim: float, tolerance: float) -> bool:
        return abs(claim - self.value) <= self.doubt + tolerance * abs(self.value)


class Block:
    """One array, matrix, list or number of the parameters, as `holder[key]`, and its gradient."""

    def __init__(self, name: str, holder: Any, key: Any, gradient: Any) -> None:
        self.name, self.holder, self.key, self.original = name, holder, key, holder[key]
        self.shape, self.values = _numbers(self.original) or NO_NUMBERS
        self.claimed_shape, self.claims = _numbers(gradient) or NO_NUMBERS
        self.slopes: dict[int, Slope] = {}
        dtype = getattr(self.original, "dtype", None)
        self.is_array = hasattr(self.original, "flags") and not isinstance(self.original, Real)
        self.is_whole = self.is_array and self.original.dtype.kind != "f"
        self.is_single = self.is_array and dtype == "float32"
        if not all(map(math.isfinite, self.values)):
            raise PuremlpError(f"{name} holds infinity or NaN.")
        if self.is_array and (dtype == "float16" or not self.original.flags.writeable):
            raise PuremlpError(f"{name} cannot be nudged. Make it a writable array of floats.")

    @contextmanager
    def restored(self, loss: Callable[[], Any]) -> Iterator[None]:
        """Within this block the entries can be set. Afterwards each is as it was.

        An array of whole numbers would round a nudge away, and one of 32-bit floats would blur it.
        A 64-bit copy stands in for either, where `loss` can be made to read that.
        """
        is_swapped = self.is_whole or (self.is_single and self._is_read_from_its_holder(loss))
        self.is_single = self.is_single and not is_swapped
        if self.is_array and not is_swapped:
            places = [(self.original, ..., self.original.copy())]
        elif isinstance(self.original, list):
            rows = self.original if len(self.shape) == 2 else [self.original]
            places = [(row, slice(None), list(row)) for row in rows]  # type: ignore[misc]
        else:
            places = [(self.holder, self.key, self.original)]
        if not all(hasattr(holder, "__setitem__") for holder, _, _ in places):
            raise self.unreachable()
        try:
            if is_swapped:
                self.holder[self.key] = self.original.astype(float)
            yield
        finally:
            for holder, key, value in places:
                holder[key] = value

    def _is_read_from_its_holder(self, loss: Callable[[], Any]) -> bool:
        if not hasattr(self.holder, "__setitem__"):
            return False
        before = _numbers(loss())
        try:
            self.holder[self.key] = self.original / 2
            self.holder[self.key].flat[0] += 1  # in case it is all zeros
            return _numbers(loss()) != before
        finally:
            self.holder[self.key] = self.original

    def set(self, i: int, value: float) -> float:
        """Set entry i, and return what it then holds, which a 32-bit float has rounded."""
        if self.is_array:
            holder, key = self.holder[self.key].flat, i
        elif len(self.shape) == 2:
            holder, key = self.original[i // self.shape[1]], i % self.shape[1]
        else:
            holder, key = (self.original, i) if self.shape else (self.holder, self.key)
        holder[key] = value
        return float(holder[key])

    def unreachable(self) -> PuremlpError:
        remedy = "Keep it in a list or a dict, and have loss() read it from there."
        if self.is_whole:
            remedy = "It holds whole numbers: make it an array of floats, with .astype(float)."
        return PuremlpError(f"{self.name} cannot be nudged. {remedy}")

    def sample(self, count: int) -> list[int]:
        """The entries to measure: the largest claim, the last entry, and then some at random."""
        n = len(self.values)
        largest = max(range(n), key=lambda i: abs(self.claims[i])) if self.fits else 0
        return list(dict.fromkeys([largest, n - 1, *Random(0).sample(range(n), min(n, count))]))

    @property
    def fits(self) -> bool:
        """Whether the gradient has the right shape. A row, a column and a flat list are as one."""
        return bool(self.claims) and _squeezed(self.claimed_shape) == _squeezed(self.shape)

    def readings(self) -> Iterator[tuple[bool, list[float]]]:
        """The claims for the measured entries: as they stand, and then as read transposed."""
        if self.fits:
            yield False, [self.claims[i] for i in self.slopes]
        if len(_squeezed(self.shape)) == 2 and self.claimed_shape == self.shape[::-1]:
            rows, columns = _squeezed(self.shape)
            yield True, [self.claims[i % columns * rows + i // columns] for i in self.slopes]


class Ruler:
    """Measures the loss's slopes, with steps that suit the precision that it is computed in."""

    def __init__(self, loss: Callable[[], Any], blocks: list[Block]) -> None:
        self.function = loss
        self.level = self.loss()
        if not math.isfinite(self.level):
            raise PuremlpError(f"loss() gives {self.level}, which has no slope.")
        # A 32-bit loss fits in 32 bits but not, unless it is a round number, in 16.
        digits = math.frexp(self.level)[0]
        is_single = array("f", [digits])[0] == digits and digits * 2**12 % 1 != 0
        self.precision = SINGLE if is_single or any(b.is_single for b in blocks) else DOUBLE
        self.noise = self.precision.rounding * max(1.0, abs(self.level))
        if abs(self.loss() - self.level) > self.noise:
            raise PuremlpError(
                "loss() gives another number each time. It must not train, shuffle or drop units."
            )

    def loss(self) -> float:
        returned = self.function()
        _, values = _numbers(returned) or NO_NUMBERS
        if len(values) != 1:
            got = counted(len(values), "number") if values else f"a {type(returned).__name__}"
            raise PuremlpError(f"loss() must return one number, not {got}.")
        return values[0]

    def slope(self, block: Block, i: int) -> Slope:
        """Where the usual step does not confirm the claim, a finer one may: it meets no kink."""
        value, gap, noise = self._measure(block, i, self.precision.step)
        usual = Slope(value, noise)
        if block.fits and usual.allows(block.claims[i], self.precision.tolerance):
            return usual
        fine, fine_gap, fine_noise = self._measure(block, i, self.precision.fine_step)
        # A curve's two sides come together as the step shrinks, and a corner's do not.
        at_kink = fine_gap > max(gap / 3, 4 * fine_noise)
        # Corners within a step can cancel in its gap, but they still make the two steps disagree.
        drift = abs(fine - value)
        if at_kink or not drift <= fine_noise:
            return Slope(fine, fine_noise + fine_gap + drift, at_kink)
        return Slope(value, noise + gap + 2 * drift)

    def _measure(self, block: Block, i: int, step: float) -> tuple[float, float, float]:
        """The central difference, the gap between the two sides' slopes, and the rounding in it."""
        theta = block.values[i]
        h = abs(block.set(i, theta + math.copysign(step * max(1.0, abs(theta)), theta)) - theta)

        def L(theta_i: float) -> float:
            block.set(i, theta_i)
            return self.level if theta_i == theta else self.loss()

        below, above = one_sided_slopes(L, theta, h)
        block.set(i, theta)
        return (below + above) / 2, abs(above - below), self.noise / h


def _blocks(name: str, holder: Any, key: Any, gradient: Any, depth: int = 0) -> Iterator[Block]:
    """Walk the parameters and the gradients side by side."""
    value = holder[key]
    if _is_block(value):
        if depth == 0 and (isinstance(value, Real) or getattr(value, "dtype", float) == "int"):
            raise Block(name, holder, key, gradient).unreachable()
        yield Block(name, holder, key, gradient)
        return
    if depth > DEEPEST or not isinstance(value, Mapping | list | tuple):
        raise PuremlpError(
            f"{name} is a {type(value).__name__}, but the parameters must be numbers or NumPy "
            "arrays, in lists, tuples and dicts."
        )
    keys = list(value) if isinstance(value, Mapping) else list(range(len(value)))
    for inner, part in zip(keys, _parts(name, keys, isinstance(value, Mapping), gradient)):
        step = f".{value._fields[inner]}" if hasattr(value, "_fields") else f"[{inner!r}]"
        path = inner if depth == 0 and isinstance(inner, str) else name + step
        yield from _blocks(path, value, inner, part, depth + 1)


def _parts(name: str, keys: list[Any], by_name: bool, gradient: Any) -> list[Any]:
    """The gradient's part for each key."""
    if gradient is None:
        return [None] * len(keys)
    if by_name and isinstance(gradient, Mapping):
        bare = {re.sub(r"^(d|grad|nabla)_?|_grad$", "", str(k)): v for k, v in gradient.items()}
        named = bare | dict(gradient)
        if missing := [repr(key) for key in keys if key not in named]:
            raise PuremlpError(f"The gradients have no entry for {some(missing)}.")
        return [named[key] for key in keys]
    parts = list(gradient.values()) if isinstance(gradient, Mapping) else as_python(gradient)
    if not isinstance(parts, list | tuple) or len(parts) != len(keys):
        got = len(parts) if isinstance(parts, list | tuple) else f"a {type(gradient).__name__}"
        raise PuremlpError(
            f"The gradients must be nested as the parameters are: {name} has "
            f"{counted(len(keys), 'part')}, but its gradient has {got}."
        )
    return list(parts)


def _is_block(value: Any) -> bool:
    """Whether this is a number, an array, a list of numbers or a list of equally long rows."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray):
        return value.dtype.kind in "fiu" and value.size > 0
    if isinstance(value, list) and value:
        rows = value if all(isinstance(row, list) for row in value) else [value]
        is_even = len({len(row) for row in rows}) == 1 and bool(rows[0])
        return is_even and all(isinstance(entry, float | Real) for row in rows for entry in row)
    return isinstance(value, Real)


def _numbers(value: Any) -> tuple[Shape, list[float]] | None:
    """The shape and a copy of the entries, if this is a number or an even nesting of numbers."""
    shape: Shape = ()
    level = [as_python(value)]
    while len(shape) < DEEPEST and all(isinstance(part, list | tuple) for part in level):
        if len({len(part) for part in level}) != 1:
            return None
        shape += (len(level[0]),)
        level = [x if type(x) is float else as_python(x) for part in level for x in part]
    is_numbers = all(isinstance(entry, float | Real) for entry in level)
    return (shape, [*map(float, level)]) if is_numbers else None


def _squeezed(shape: Shape) -> Shape:
    return tuple(n for n in shape if n != 1)


def _measure(blocks: list[Block], ruler: Ruler) -> None:
    """An entry from each block in turn, so that all have had their share when time runs out."""
    deadline, count = time.monotonic() + SECONDS, 0
    for turn, places in enumerate(zip_longest(*(b.sample(MOST_ENTRIES) for b in blocks))):
        if turn >= FEWEST_ENTRIES and (count >= MOST_ENTRIES or time.monotonic() > deadline):
            break
        for block, i in zip(blocks, places):
            if i is not None:
                block.slopes[i] = ruler.slope(block, i)
                count += 1
    for block in blocks:
        values, doubts, _ = zip(*block.slopes.values())
        shared = ROUNDING * max(map(abs, values))
        if getattr(block.original, "dtype", None) == "float32":  # and so, likely, the gradient
            shared += SINGLE.rounding
        if ruler.precision is SINGLE:
            # Such long steps cross many kinks, and one entry's own doubt can be small by chance.
            shared += math.hypot(*doubts) / math.sqrt(len(doubts))
        block.slopes = {i: s._replace(doubt=s.doubt + shared) for i, s in block.slopes.items()}
        if block.is_whole and _is_unread(block):  # loss() reads the array itself, not our copy
            raise block.unreachable()


def _is_unread(block: Block) -> bool:
    """Whether no nudge moved the loss, though the gradient says that one should."""
    is_flat = not any(slope.value or slope.at_kink for slope in block.slopes.values())
    claimed = block.fits and any(not s.allows(block.claims[i], 0) for i, s in block.slopes.items())
    return is_flat and claimed


def _judged(block: Block, tolerance: float) -> tuple[str, list[str] | None]:
    """What is wrong with a gradient, or "", and its patterns: None if they are unknown."""
    slopes = list(block.slopes.values())
    if not block.claims:
        return "missing, or not an even nesting of numbers", []
    if not all(map(math.isfinite, block.claims)):
        return "not finite: it holds infinity or NaN", []
    if _is_unread(block):
        return (
            "not 0, yet loss() does not change with it. See that loss() reads this very object",
            [],
        )

    def misses(claims: list[float], c: float = 1.0) -> list[Slope]:
        return [s for s, claim in zip(slopes, claims) if not s.allows(claim / c, tolerance)]

    measured = [slope.value for slope in slopes]
    weighted = [slope.value / slope.doubt**2 for slope in slopes]
    for transposed, claims in block.readings():
        if not transposed and all(slope.at_kink for slope in misses(claims)):
            is_judged = len(misses(claims)) <= len(slopes) / 2
            return "" if is_judged else "on a kink, with no slope: try random parameters", []
        # One number is a multiple of any other, so it takes two to show a factor.
        c = dot(claims, weighted) / (dot(measured, weighted) or math.inf)
        is_telling = sum(abs(s.value) > 3 * s.doubt for s in slopes) > 1
        for factor in (1.0, -1.0, *[c] * (is_telling and c != 0)):
            missed = misses(claims, factor)
            if all(slope.at_kink for slope in missed) and len(missed) <= len(slopes) / 2:
                words = {
                    "transposed-gradient": "transposed" * transposed,
                    "flipped-sign": "the sign is reversed" * (factor < 0),
                    "constant-factor": f"{abs(factor):.4g} times the right size"
                    * (abs(factor) != 1),
                }
                found = {name: text for name, text in words.items() if text}
                return f"wrong: {', and '.join(found.values())}", list(found)
    if not block.fits:
        return f"the wrong shape: {block.claimed_shape}, where {block.shape} is needed", []
    if not any(block.claims):
        return "wrong: it is all zeros", None
    i = max(block.slopes, key=lambda i: abs(block.claims[i] - block.slopes[i].value))
    index = next(p for n, p in enumerate(product(*map(range, block.shape))) if n == i)
    place = "".join(f"[{n}]" for n in index)
    return worst_entry(place, block.claims[i], block.slopes[i].value), None


def _layers(blocks: list[Block]) -> list[list[Block]]:
    """The blocks by layer, where they are weights and biases in turn, or all of one kind first."""

    def is_bias_of(b: Block, W: Block) -> bool:
        n, m = W.shape if len(W.shape) == 2 else (0, 0)
        return b.shape in [(n,), (m,), (n, 1), (1, m)] or (not b.shape and 1 in (n, m))

    half = len(blocks) // 2
    for firsts, seconds in (blocks[::2], blocks[1::2]), (blocks[:half], blocks[half:]):
        pairs = [[a, b] for a, b in zip(firsts, seconds) if is_bias_of(a, b) or is_bias_of(b, a)]
        if 2 * len(pairs) == len(blocks):
            return pairs
    return [[block] for block in blocks] if all(len(b.shape) == 2 for b in blocks) else []


def _verdict(blocks: list[Block], precision: Precision) -> Verdict:
    judged = {block.name: _judged(block, precision.tolerance) for block in blocks}
    right = {name: not fault for name, (fault, _) in judged.items()}
    findings = [
        Correction(pattern, what, names)
        for pattern, what in PATTERNS.items()
        if (names := [name for name, (_, found) in judged.items() if pattern in (found or [])])
    ]
    unknown = any(found is None for _, found in judged.values())
    measured, total = (sum(len(getattr(b, n)) for b in blocks) for n in ("slopes", "values"))
    extent = f"a sample of {measured:,} of the" if measured < total else "all"
    extent += f" {counted(total, 'parameter')}"
    lines = [(name, fault or "right") for name, (fault, _) in judged.items()]
    cards = [Card("Against finite differences", f"Measured on {extent}.", lines)]
    cards += [finding.card() for finding in findings]
    if all(right.values()):
        return Verdict(True, right, f"Right, for {extent}.", cards)

    summary = not_right(findings, unknown, {name: fault for name, (fault, _) in judged.items()})
    wrong = [[not right[block.name] for block in layer] for layer in _layers(blocks)]
    last = sum(map(any, wrong))
    if 0 < last < len(wrong) and all(map(any, wrong[:last])) and all(wrong[last - 1]):
        summary += f" The gradients are wrong from layer {last} back."
        words = (
            f"Every layer after layer {last} is right, so look at how the delta is passed from "
            f"layer {last + 1} back to layer {last}: the weights, their transpose, and the slope."
        )
        cards.append(Card("Where to look", words, []))
    return Verdict(False, right, summary, cards, findings, unknown)
