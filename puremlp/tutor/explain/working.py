"""The working itself: the core's functions, run on named numbers that record their arithmetic.

Here k counts the layers from 0, as `network.layers` does, and symbols count them from 1.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

from ...core import activations, losses, scalar
from ...core.activations import Activation, as_activation
from ...core.errors import PuremlpError
from ...core.losses import Loss, as_loss
from ...core.network import SHORT_FORM, Network, name_of
from ...core.optimizers import gradient_descent
from ...core.shapes import Vector
from ...training.own_parts import require_right_slopes
from .. import finite_differences as nudging
from ..lessons import lesson_of
from .problem import Parameter, Problem
from .recording import (
    Call,
    Name,
    Notation,
    Number,
    Phrase,
    Symbol,
    as_call,
    named,
    recording,
    terms,
)

E, ALPHA = Symbol("E"), Symbol("α")

MODERATE = 12.0  # up to this |z|, no y is so near 0 or 1 that the textbook's formulas lose digits
LARGEST_EXPONENT = 700.0  # exp overflows a little above this
TOLERANCE = 1e-6  # a right gradient and its finite difference are far closer than this
WIDE = 10  # where one weight is followed, a layer with more units shows only its two ends

SHORT_NAMES = {"relu": "ReLU", "leaky_relu": "LeakyReLU", "sigmoid": "σ", "identity": "g"}


class Measurement(NamedTuple):
    """The slope that nudging a parameter gives, and how it compares with the gradient."""

    slope: float
    verdict: Literal["agrees", "kink", "unmeasurable", "differs"]


class Equation(NamedTuple):
    """One line of working. `number` holds both the result and how it was reached."""

    name: Name
    number: float
    measurement: Measurement | None = None

    @property
    def result(self) -> float:
        """The result under its name, for later equations to use."""
        return named(self.name, self.number)

    def written(self, notation: Notation, digits: int) -> dict[str, str]:
        """The name, the formula, the formula with the numbers put in, and the result."""
        return {
            "name": notation.name(self.name),
            "formula": notation.formula(self.number),
            "numbers": notation.formula(self.number, digits),
            "result": notation.value(self.number, digits),
        }


class Group(NamedTuple):
    """The equations of one function. `topic` says what it does, if its name does not."""

    stage: str
    title: str
    function: Callable[..., Any]
    equations: list[Equation]
    topic: str = ""

    @property
    def function_name(self) -> str:
        if self.topic.startswith("own"):
            return name_of(self.function)
        return f"{self.function.__module__.rpartition('.')[2]}.{self.function.__name__}"

    @property
    def lesson(self) -> str:
        if self.topic.startswith("own"):
            return lesson_of(as_loss if "loss" in self.topic else as_activation) or ""
        return lesson_of(self.function) or ""


class Working:
    """One ordinary pass finds every value. A method then records just what it is asked for."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.network = problem, problem.network
        self.last = len(self.network.layers) - 1
        try:
            self.signals = scalar.forward(self.network, problem.x)
            require_finite(value for _, z, a in self.signals for value in [*z, *a])
            self.E = scalar.loss(self.network, self.signals, problem.t)
            self.deltas = scalar.deltas(self.network, self.signals, problem.t)
            require_finite([self.E, *(delta_j for delta in self.deltas for delta_j in delta)])
        except Exception as error:
            require_right_slopes(self.network, [problem.t])  # names a slip in a student's part
            if isinstance(error, OverflowError):
                require_finite([math.inf])
            raise
        self.extreme = max(map(abs, self.signals[-1].z)) > MODERATE

    def symbol(self, letter: str, k: int, j: int) -> Symbol:
        """Unit j's z, a or δ in layer k. The a before the first layer is x, and the last is y."""
        if letter == "a" and k in (-1, self.last):
            return Symbol("x" if k == -1 else "y", None, (j,))
        return Symbol(letter, k + 1, (j,))

    def every_group(self) -> list[Group]:
        """The whole step, for every weight and bias."""
        sizes, layers = self.network.sizes, range(self.last + 1)
        units = {k: range(sizes[k + 1]) for k in layers}
        weights = [[Parameter(k, j, i) for j in units[k] for i in range(sizes[k])] for k in layers]
        biases = [[Parameter(k, j, None) for j in units[k]] for k in layers]
        groups = []
        for k in layers:
            groups += [self._weighted_sums(k, units[k]), *self._activations(k, units[k])]
        groups += [self._loss(), *(g for k in reversed(layers) for g in self._deltas(k, units[k]))]
        for k in reversed(layers):
            groups += [self._gradients(weights[k]), self._gradients(biases[k])]
        return groups + [self._updates(weights[k] + biases[k]) for k in layers]

    def groups_for(self, parameter: Parameter) -> list[Group]:
        """Only what lies on the paths between this parameter and the loss."""
        first, unit, source = parameter
        sizes, layers = self.network.sizes, range(first, self.last + 1)
        units = {k: [unit] if k == first else ends(sizes[k + 1]) for k in layers}
        groups = []
        for k in layers:
            keep = source if k == first else unit if k == first + 1 else None
            few = ends(sizes[k + 1], most=4) if k > first and sizes[k] > WIDE else units[k]
            groups.append(_abridged(self._weighted_sums(k, few), keep))
            groups += map(_abridged, self._activations(k, units[k]))
        rest = [self._loss(), *(g for k in reversed(layers) for g in self._deltas(k, units[k]))]
        rest += [self._gradients([parameter]), self._updates([parameter])]
        return [*groups, *map(_abridged, rest)]

    def loss_of(self, network: Network) -> float:
        """The same record's loss with other weights."""
        try:
            return scalar.loss(network, scalar.forward(network, self.problem.x), self.problem.t)
        except (ArithmeticError, ValueError):  # they may take a student's function out of range
            return math.inf

    def _weighted_sums(self, k: int, units: Sequence[int]) -> Group:
        x, found = self._named("a", k - 1, self.signals[k].x), []
        for j in units:
            w = [[self._parameter(Parameter(k, j, i))] for i in range(len(x))]
            (z_j,) = scalar.weighted_sum(x, w, [self._parameter(Parameter(k, j, None))])
            found.append(Equation(self.symbol("z", k, j), z_j))
        return Group("forward", f"Layer {k + 1}: sums", scalar.weighted_sum, found)

    def _activations(self, k: int, units: Sequence[int]) -> list[Group]:
        choice, z = self.network.activations[k], self._named("z", k, self.signals[k].z)
        if choice == "softmax":
            return self._softmax(z, units)
        g = as_activation(choice).g
        if choice == "sigmoid":
            z = [_Positive(z_j, "name", name=self.symbol("z", k, j)) for j, z_j in enumerate(z)]
        # A comparison leaves no record, nor may a student's code, so those are shown by name.
        readable = choice in ("tanh", "sigmoid", "identity")
        run = recording(g) if readable else as_call(g, Call(short_name(choice)))
        found = [Equation(self.symbol("a", k, j), run(z[j])) for j in units]
        topic = "own activation" if isinstance(choice, Activation) else ""
        return [Group("forward", f"Layer {k + 1}: activations", g, found, topic)]

    def _softmax(self, z: Vector, units: Sequence[int]) -> list[Group]:
        totals = []

        def total(exps: Vector) -> float:
            totals.append(Equation(Symbol("S"), sum(exps)))
            return totals[-1].result

        # Any shift cancels. By hand one uses none, unless exp could overflow.
        softmax, shift = activations.softmax, max if self.extreme else lambda z: 0.0
        y = recording(softmax, sum=total, max=shift)(z)
        found = [Equation(self.symbol("a", self.last, j), y[j]) for j in units]
        layer, topic = f"Layer {self.last + 1}", "shifted total" if self.extreme else "total"
        return [
            Group("forward", f"{layer}: total", softmax, totals, topic),
            Group("forward", f"{layer}: activations", softmax, found),
        ]

    def _loss(self) -> Group:
        (z, y, t), loss = self._output(), self.network.loss
        if isinstance(loss, Loss):
            call = Phrase(Call(short_name(loss)), (Symbol("y"), Symbol("t")))
            return Group(
                "loss", "Your loss", loss.E, [Equation(E, named(call, self.E))], "own loss"
            )
        from_z = self.extreme and self.network.from_logits
        function = losses.FROM_LOGITS[loss] if from_z else as_loss(loss).E
        found = [Equation(E, recording(function)(z if from_z else y, t))]
        return Group("loss", spelled(loss).capitalize(), function, found)

    def _deltas(self, k: int, units: Sequence[int]) -> list[Group]:
        if k == self.last:
            return self._output_deltas(units)
        slopes, g_prime = self._slopes(k, units)
        z = self._named("z", k, self.signals[k].z)
        delta_next, found = self._named("δ", k + 1, self.deltas[k + 1]), []
        for i in units:
            w_next = [[self._parameter(Parameter(k + 1, j, i)) for j in range(len(delta_next))]]
            (delta_i,) = scalar.hidden_delta(delta_next, w_next, [z[i]], g_prime)
            found.append(Equation(self.symbol("δ", k, i), delta_i))
        return [slopes, Group("delta", f"Layer {k + 1}: deltas", scalar.hidden_delta, found)]

    def _output_deltas(self, units: Sequence[int]) -> list[Group]:
        (z, y, t), k, loss = self._output(), self.last, self.network.loss

        def deltas(function: Callable[..., Vector], *arguments: object) -> Group:
            delta = function(*arguments)
            found = [Equation(self.symbol("δ", k, j), delta[j]) for j in units]
            return Group("delta", f"Layer {k + 1}: deltas", function, found)

        if (self.network.output, loss) in SHORT_FORM:
            return [deltas(scalar.short_delta, y, t)]
        gradient, own = as_loss(loss).gradient, isinstance(loss, Loss)
        names = [partial(E, self.symbol("a", k, j)) for j in range(len(y))]
        dE_dy = [*map(named, names, gradient(self.signals[k].a, self.problem.t))]
        slopes = dE_dy if own else gradient(y, t)
        found = [Equation(names[j], slopes[j]) for j in units]
        topic = "own loss's gradient" if own else "loss's gradient"
        first = Group("delta", "Slopes of the loss", gradient, found, topic)
        if self.network.output != "softmax":
            second, g_prime = self._slopes(k, units)
            return [first, second, deltas(scalar.chain_product, dE_dy, z, g_prime)]
        jacobian = [
            [Equation(partial(self.symbol("a", k, i), self.symbol("z", k, j)), d) for j, d in row]
            for i, row in enumerate(
                map(enumerate, recording(activations.softmax_jacobian, softmax=lambda z: y)(z))
            )
        ]
        found = [jacobian[i][j] for j in units for i in units]
        second = Group("delta", "Slopes of softmax", activations.softmax_jacobian, found)
        dy_dz = [[entry.result for entry in row] for row in jacobian]
        return [first, second, deltas(scalar.chain_sum, dE_dy, dy_dz)]

    def _slopes(self, k: int, units: Sequence[int]) -> tuple[Group, scalar.Derivative]:
        """The equations for g′(z), and a g′ that answers by name for those that follow."""
        choice, (_, z, a) = self.network.activations[k], self.signals[k]
        g_prime, prime, found = as_activation(choice).g_prime, Call(short_name(choice) + "′"), {}
        for j in units:
            z_j, run = self.symbol("z", k, j), as_call(g_prime, prime)
            if choice in ("tanh", "sigmoid"):  # g′ works out g(z) again: it gets the reader's a
                g = {str(choice): lambda z, j=j: named(self.symbol("a", k, j), a[j])}
                run = recording(g_prime, math=SimpleNamespace(**g), **g)
            found[z_j] = Equation(Phrase(prime, (z_j,)), run(named(z_j, z[j])))

        def by_name(z_j: Any) -> float:
            return found[z_j.name].result if z_j.name in found else math.nan  # one not shown

        topic = "own derivative" if isinstance(choice, Activation) else ""
        return Group("delta", f"Layer {k + 1}: slopes", g_prime, [*found.values()], topic), by_name

    def _gradients(self, parameters: list[Parameter]) -> Group:
        """For weights of one layer, or for its biases."""
        found = [self._gradient(parameter) for parameter in parameters]
        found = [e._replace(measurement=self._measured(p, e)) for p, e in zip(parameters, found)]
        k, _, source = parameters[0]
        if source is None:
            return Group("gradient", f"Layer {k + 1}: biases", scalar.bias_gradient, found)
        return Group("gradient", f"Layer {k + 1}: weights", scalar.weight_gradient, found)

    def _gradient(self, parameter: Parameter) -> Equation:
        (k, j, i), name = parameter, partial(E, parameter.symbol)
        delta = [named(self.symbol("δ", k, j), self.deltas[k][j])]
        if i is None:
            return Equation(name, scalar.bias_gradient(delta)[0])
        x = [named(self.symbol("a", k - 1, i), self.signals[k].x[i])]
        return Equation(name, scalar.weight_gradient(x, delta)[0][0])

    def _updates(self, parameters: list[Parameter]) -> Group:
        theta = [self._parameter(p) for p in parameters]
        g = [self._gradient(p).result for p in parameters]
        updated = gradient_descent(theta, g, named(ALPHA, self.problem.alpha))
        require_finite(updated)
        found = [Equation(Phrase("new", (p.symbol,)), new) for p, new in zip(parameters, updated)]
        return Group("update", f"Layer {parameters[0].layer + 1}: update", gradient_descent, found)

    def _measured(self, parameter: Parameter, equation: Equation) -> Measurement:
        """The verdict is "differs" only where the finite difference can itself be trusted."""
        network, (k, _, i), gradient = self.network, parameter, float(equation.number)
        place, value = parameter.place_in(network.layers), parameter.value_in(network.layers)
        h = nudging.STEP / (1 if i is None else max(1, abs(self.signals[k].x[i])))  # z moves little

        def loss(nudged: float) -> float:
            return self.loss_of(network.with_parameter(place, nudged))

        def matches(slope: float, other: float) -> bool:
            return nudging.relative_error(slope, other) < TOLERANCE

        slope = nudging.central_difference(loss, value, h)
        require_finite([slope])
        if matches(slope, gradient):
            return Measurement(slope, "agrees")
        left, right = nudging.one_sided_slopes(loss, value, h)
        loss_bends = isinstance(network.loss, Loss) and abs(left - right) > nudging.SMALLEST_JUMP
        if loss_bends or nudging.crosses_kink(network, [[x] for x in self.problem.x], place, h):
            return Measurement(slope, "kink")
        largest = max(map(abs, [self.E, value, *(z_j for _, z, _ in self.signals for z_j in z)]))
        swamped = 10 * math.ulp(largest) / h > min(TOLERANCE, abs(gradient - slope))  # by rounding
        steady = matches(slope, nudging.central_difference(loss, value, 2 * h))
        return Measurement(slope, "differs" if steady and not swamped else "unmeasurable")

    def _output(self) -> tuple[Vector, Vector, Vector]:
        _, z, y = self.signals[-1]
        t = [named(Symbol("t", None, (j,)), t_j) for j, t_j in enumerate(self.problem.t)]
        return self._named("z", self.last, z), self._named("a", self.last, y), t

    def _named(self, letter: str, k: int, values: Vector) -> Vector:
        return [named(self.symbol(letter, k, j), value) for j, value in enumerate(values)]

    def _parameter(self, parameter: Parameter) -> float:
        return named(parameter.symbol, parameter.value_in(self.network.layers))


class _Positive(Number):
    """Leads the sigmoid to its usual form, 1 / (1 + exp(-z)), wherever that cannot overflow."""

    def __ge__(self, zero: float) -> bool:
        return float(self) > -LARGEST_EXPONENT


def partial(top: Symbol, bottom: Symbol) -> Phrase:
    return Phrase("partial", (top, bottom))


def short_name(part: str | Activation | Loss) -> str:
    """An activation's or a loss's name in a formula. Every format can set ASCII."""
    if isinstance(part, str):
        return SHORT_NAMES.get(part, part)
    name = name_of(part)
    return name if name.isascii() and name != "custom" else "E" if isinstance(part, Loss) else "g"


def spelled(part: str | Activation | Loss) -> str:
    """An activation's or a loss's name in a sentence."""
    if not isinstance(part, str):
        return f"your own {short_name(part)}"
    return part.replace("relu", "ReLU").replace("cross_", "cross-").replace("_", " ")


def require_finite(values: Iterable[float]) -> None:
    if not all(map(math.isfinite, values)):
        raise PuremlpError(
            "The numbers overflowed: the inputs, the weights or the learning rate are too large."
        )


def ends(count: int, keep: int | None = None, most: int = WIDE) -> list[int]:
    """Every index below `count`, or of a wide layer the first two, the last two and `keep`."""
    if count <= most:
        return list(range(count))
    return sorted({0, 1, count - 2, count - 1, keep or 0})


def _abridged(group: Group, keep: int | None = None) -> Group:
    """The same group, with "…" for the middle of each long sum, all but the term `keep`."""

    def shortened(number: float, keep: int | None = None) -> float:
        if not isinstance(number, Number) or not number.operands:
            return number
        if len(every := terms(number)) == 1:
            return Number(number, number.form, tuple(map(shortened, number.operands)))
        total = shortened(every[0])
        for before, n in pairwise(ends(len(every), keep, WIDE + 1)):  # one more, for the bias
            if n > before + 1:
                total = Number(number, "add", (total, Number(0, "more_terms")))
            total = Number(number, "add", (total, shortened(every[n])))
        return total

    equations = [e._replace(number=shortened(e.number, keep)) for e in group.equations]
    return group._replace(equations=equations)
