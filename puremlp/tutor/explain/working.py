"""The working itself: the core's functions, run on named numbers that record their arithmetic.

Here k counts the layers from 0, as `network.layers` does, and symbols count them from 1.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from types import SimpleNamespace

from ...core import activations, losses, scalar
from ...core.errors import PuremlpError
from ...core.network import SHORT_FORM
from ...core.optimizers import gradient_descent
from ...core.shapes import Vector
from . import purposes
from .measuring import measure, value_of
from .problem import Parameter, Problem
from .recording import Number, Phrase, Symbol, as_call, named, recording
from .steps import Group, Step

E = Symbol("E")
ALPHA = Symbol("α")

MODERATE = 12.0  # up to this |z|, no y is so near 0 or 1 that the textbook's formulas lose digits


def partial(top: Symbol, bottom: Symbol) -> Phrase:
    return Phrase("partial", (top, bottom))


class Working:
    """One ordinary pass finds every value. A method then records just the steps it is asked for."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.network = problem, problem.network
        self.last = len(self.network.layers) - 1
        self.signals = scalar.forward(self.network, problem.x)
        require_finite(z_j for _, z, _ in self.signals for z_j in z)
        self.E = scalar.loss(self.network, self.signals, problem.t)
        self.deltas = scalar.deltas(self.network, self.signals, problem.t)
        require_finite([self.E, *(delta_j for delta in self.deltas for delta_j in delta)])
        self.extreme = max(map(abs, self.signals[-1].z)) > MODERATE

    def symbol(self, letter: str, k: int, j: int) -> Symbol:
        """Unit j's z, a or δ in layer k. The a before the first layer is x, and the last is y."""
        if letter == "a" and k in (-1, self.last):
            return Symbol("x" if k == -1 else "y", None, (j,))
        return Symbol(letter, k + 1, (j,))

    def weighted_sums(self, k: int, units: Sequence[int]) -> Group:
        x, steps = self._named("a", k - 1, self.signals[k].x), []
        for j in units:
            w = [[self._parameter(Parameter(k, j, i))] for i in range(len(x))]
            (z_j,) = scalar.weighted_sum(x, w, [self._parameter(Parameter(k, j, None))])
            steps.append(Step(self.symbol("z", k, j), z_j))
        return _group("forward", f"Layer {k + 1}: weighted sums", scalar.weighted_sum, steps)

    def activations(self, k: int, units: Sequence[int]) -> Group:
        name, z = self.network.activations[k], self._named("z", k, self.signals[k].z)
        if name == "softmax":
            return self._softmax(z, units)
        g = activations.ELEMENTWISE[name].g
        run = as_call(g) if name == "relu" else recording(g)  # a comparison leaves no record
        steps = [Step(self.symbol("a", k, j), run(z[j])) for j in units]
        note = purposes.OTHER_SIGMOID if name == "sigmoid" and min(z[j] for j in units) < 0 else ""
        return _group("forward", f"Layer {k + 1}: activations", g, steps, note)

    def loss(self) -> Group:
        z, y, t = self._output()
        if self.extreme and self.network.loss in losses.FROM_LOGITS:
            function, given = losses.FROM_LOGITS[self.network.loss], z
        else:
            function, given = getattr(losses, self.network.loss), y
        title = purposes.spelled(self.network.loss).capitalize()
        return _group("loss", title, function, [Step(E, recording(function)(given, t))])

    def output_deltas(self, units: Sequence[int]) -> list[Group]:
        (z, y, t), k = self._output(), self.last

        def deltas(function: Callable[..., Vector], *arguments: object) -> Group:
            delta = function(*arguments)
            steps = [Step(self.symbol("δ", k, j), delta[j]) for j in units]
            return _group("delta", f"Layer {k + 1}: deltas", function, steps)

        if (self.network.output, self.network.loss) in SHORT_FORM:
            return [deltas(scalar.short_delta, y, t)]
        slopes = [
            Step(partial(E, self.symbol("a", k, j)), slope)
            for j, slope in enumerate(losses.squared_error_gradient(y, t))
        ]
        shown = [slopes[j] for j in units]
        first = _group("delta", "Slopes of the loss", losses.squared_error_gradient, shown)
        dE_dy = [_result(step) for step in slopes]
        if self.network.output != "softmax":
            second, g_prime = self._derivatives(k, units)
            return [first, second, deltas(scalar.chain_product, dE_dy, z, g_prime)]
        jacobian = recording(activations.softmax_jacobian, softmax=lambda z: y)(z)
        entries = [
            [Step(partial(self.symbol("a", k, i), self.symbol("z", k, j)), d) for j, d in row]
            for i, row in enumerate(map(enumerate, jacobian))
        ]
        shown = [entries[i][j] for j in units for i in units]
        second = _group("delta", "Slopes of softmax", activations.softmax_jacobian, shown)
        dy_dz = [[_result(step) for step in row] for row in entries]
        return [first, second, deltas(scalar.chain_sum, dE_dy, dy_dz)]

    def hidden_deltas(self, k: int, units: Sequence[int]) -> list[Group]:
        slopes, g_prime = self._derivatives(k, units)
        z = self._named("z", k, self.signals[k].z)
        delta_next, steps = self._named("δ", k + 1, self.deltas[k + 1]), []
        for i in units:
            w_next = [[self._parameter(Parameter(k + 1, j, i)) for j in range(len(delta_next))]]
            (delta_i,) = scalar.hidden_delta(delta_next, w_next, [z[i]], g_prime)
            steps.append(Step(self.symbol("δ", k, i), delta_i))
        return [slopes, _group("delta", f"Layer {k + 1}: deltas", scalar.hidden_delta, steps)]

    def gradients(self, parameters: list[Parameter]) -> Group:
        """For weights of one layer, or for its biases."""
        steps = []
        for parameter in parameters:
            gradient = self._gradient(parameter)
            measurement = measure(self.problem, self.signals, parameter, float(gradient))
            steps.append(Step(partial(E, parameter.symbol), gradient, measurement))
        k, _, source = parameters[0]
        if source is None:
            return _group("gradient", f"Layer {k + 1}: bias gradients", scalar.bias_gradient, steps)
        return _group("gradient", f"Layer {k + 1}: weight gradients", scalar.weight_gradient, steps)

    def updates(self, parameters: list[Parameter]) -> Group:
        theta = [self._parameter(p) for p in parameters]
        g = [named(partial(E, p.symbol), self._gradient(p)) for p in parameters]
        updated = gradient_descent(theta, g, named(ALPHA, self.problem.alpha))
        require_finite(updated)
        steps = [Step(Phrase("new", (p.symbol,)), new) for p, new in zip(parameters, updated)]
        return _group("update", f"Layer {parameters[0].layer + 1}: update", gradient_descent, steps)

    def _gradient(self, parameter: Parameter) -> float:
        k, j, i = parameter
        delta = [named(self.symbol("δ", k, j), self.deltas[k][j])]
        if i is None:
            return scalar.bias_gradient(delta)[0]
        x = [named(self.symbol("a", k - 1, i), self.signals[k].x[i])]
        return scalar.weight_gradient(x, delta)[0][0]

    def _softmax(self, z: Vector, units: Sequence[int]) -> Group:
        steps = []

        def total(exps: Vector) -> float:
            steps.append(Step(Symbol("S"), sum(exps)))
            return _result(steps[-1])

        # Any shift cancels. By hand one uses none, unless exp could overflow.
        shift = max if self.extreme else lambda z: 0.0
        y = recording(activations.softmax, sum=total, max=shift)(z)
        steps += [Step(self.symbol("a", self.last, j), y[j]) for j in units]
        title, note = f"Layer {self.last + 1}: activations", purposes.SHIFT if self.extreme else ""
        return _group("forward", title, activations.softmax, steps, note)

    def _derivatives(self, k: int, units: Sequence[int]) -> tuple[Group, scalar.Derivative]:
        """The steps that find g′(z), and a g′ that answers by name for the steps that follow."""
        name, (_, z, a) = self.network.activations[k], self.signals[k]
        g_prime, steps = activations.ELEMENTWISE[name].g_prime, []
        for j in units:
            z_j, a_j = self.symbol("z", k, j), named(self.symbol("a", k, j), a[j])
            # Where g′ works out g(z) again, it gets the a that the reader already has.
            g = {name: lambda z, a_j=a_j: a_j}
            run = recording(g_prime, math=SimpleNamespace(**g), **g)
            run = as_call(g_prime) if name in ("relu", "identity") else run
            steps.append(Step(Phrase(g_prime.__name__, (z_j,)), run(named(z_j, z[j]))))

        def by_name(z_j: float) -> float:
            assert isinstance(z_j, Number) and isinstance(z_j.name, Symbol)
            return named(Phrase(g_prime.__name__, (z_j.name,)), g_prime(float(z_j)))

        return _group("delta", f"Layer {k + 1}: slopes of the activation", g_prime, steps), by_name

    def _output(self) -> tuple[Vector, Vector, Vector]:
        _, z, y = self.signals[-1]
        t = [named(Symbol("t", None, (j,)), t_j) for j, t_j in enumerate(self.problem.t)]
        return self._named("z", self.last, z), self._named("a", self.last, y), t

    def _named(self, letter: str, k: int, values: Vector) -> Vector:
        return [named(self.symbol(letter, k, j), value) for j, value in enumerate(values)]

    def _parameter(self, parameter: Parameter) -> float:
        return named(parameter.symbol, value_of(self.network.layers, parameter))


def require_finite(values: Iterable[float]) -> None:
    if not all(map(math.isfinite, values)):
        raise PuremlpError(
            "The numbers overflowed: the inputs, the weights or the learning rate are too large."
        )


def _group(
    stage: str, title: str, function: Callable[..., object], steps: list[Step], note: str = ""
) -> Group:
    return Group(stage, title, function, purposes.OF[function.__name__], steps, note)


def _result(step: Step) -> float:
    """The step's result under its name, for later steps to use."""
    return named(step.name, step.number)
