"""Checks on a student's own parts, so that a slip is named before it spoils a run."""

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from random import Random
from typing import Any, NoReturn

from ..core import scalar
from ..core.activations import Activation
from ..core.errors import PuremlpError
from ..core.losses import Loss
from ..core.network import Network, name_of
from ..core.optimizers import Optimizer
from ..core.shapes import Matrix, Vector
from ..text import some
from ..tutor.finite_differences import central_difference, one_sided_slopes

# Homely points first, for the message; then both sides of any bend that an activation may have.
POINTS = [
    sign * z for z in (0.5, 2, 0.1, 0.9, 1.3, 0.01, 2.7, 3.5, 5, 7, 12, 25) for sign in (1, -1)
]
SPREADS = [0.5, 2.0, 5.0]  # of the z behind a loss's trial outputs: near a target, and far from it
TRIALS = 8  # for each spread, and the most outputs that are nudged in each
TOLERANCE = 1e-4
ROUNDING = 1e-14  # the relative error that a few dozen operations on floats can gather


@dataclass(frozen=True)
class Absent:
    """Stands for a student's function in a loaded model, since a model file holds no code."""

    setting: str
    name: str

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(self, *arguments: Any) -> NoReturn:
        raise PuremlpError(
            f"This model was trained with your own {self.setting}, {self.name!r}, and a model "
            f"file holds no code. Pass it again: model.set_params({self.setting}=...)."
        )


def require_right_slopes(network: Network, targets: Matrix) -> None:
    """Refuse an `Activation` or a `Loss` whose derivative is not its function's slope."""
    for activation in network.activations:
        if isinstance(activation, Activation):
            _check_activation(activation)
    if isinstance(network.loss, Loss):
        _check_loss(network.loss, network.output, targets)


def require_arguments(what: str, function: Callable[..., object], arguments: str) -> None:
    """Refuse a function that cannot be called with these arguments."""
    try:
        with suppress(ValueError):  # a function written in C may keep its signature to itself
            inspect.signature(function).bind(*arguments.split(","))
    except TypeError:
        raise PuremlpError(
            f"{what} must be a function of ({arguments}), "
            f"but yours takes {inspect.signature(function)}."
        ) from None


def guarded(optimizer: Optimizer) -> Optimizer:
    """The same optimizer, with a plain message for a result of the wrong shape."""

    def step(theta: Vector, g: Vector, state: Any, alpha: float) -> tuple[Vector, Any]:
        result = optimizer(theta, g, state, alpha)
        with suppress(TypeError, ValueError):
            moved, state = result
            if len(moved) == len(theta):
                return [*map(float, moved)], state
        raise PuremlpError(
            f"The optimizer {name_of(optimizer)!r} must end with `return theta, state`, "
            f"where theta is a list of {len(theta)} numbers. The state can be None."
        )

    return step


def _check_activation(activation: Activation) -> None:
    g, g_prime = activation
    require_arguments("An activation's g", g, "z")
    require_arguments("An activation's g_prime", g_prime, "z")
    for z in map(float, POINTS):
        where = f"For the activation {name_of(activation)!r} at z = {z:g}"
        a, slope = _number(where, "g", g, z), _number(where, "g_prime", g_prime, z)
        if not _is_slope(slope, g, z):
            hint = ""
            with suppress(ArithmeticError, ValueError):
                if a != z and _is_slope(g_prime(a), g, z):
                    hint = " It would be right for a = g(z), but a derivative is given z."
            raise PuremlpError(
                f"{where}, g_prime gives {slope + 0.0:.6g}, but the slope of g measures "
                f"{central_difference(g, z):.6g}.{hint}"
            )


def _check_loss(loss: Loss, output: str | Activation, targets: Matrix) -> None:
    require_arguments("A loss's E", loss.E, "y, t")
    require_arguments("A loss's gradient", loss.gradient, "y, t")
    rng = Random(0)
    for spread in SPREADS:
        for _ in range(TRIALS):
            t = [*rng.choice(targets)]
            z = [round(rng.uniform(-spread, spread), 2) for _ in t]
            nudged = {t.index(max(t)), *rng.sample(range(len(t)), min(len(t), TRIALS))}
            _check_loss_at(loss, scalar.activate(output, z), t, sorted(nudged))


def _check_loss_at(loss: Loss, y: Vector, t: Vector, nudged: list[int]) -> None:
    where = f"For the loss {name_of(loss)!r} at y = {_short(y)} and t = {_short(t)}"
    _number(where, "E", loss.E, y, t)
    gradient = _result(where, "gradient", loss.gradient, y, t)
    if not hasattr(gradient, "__len__") or len(gradient) != len(y):
        raise PuremlpError(
            f"{where}, gradient gives {gradient!r}. It must give a list: ∂E/∂y for each output."
        )
    for i in nudged:

        def E(y_i: float, i: int = i) -> float:
            return loss.E([*y[:i], y_i, *y[i + 1 :]], t)

        slope = _number(where, "gradient", gradient.__getitem__, i)
        if not _is_slope(slope, E, y[i]):
            raise PuremlpError(
                f"{where}, gradient gives {slope + 0.0:.6g} for y[{i}], but the slope of E "
                f"measures {central_difference(E, y[i], _step(y[i])):.6g}."
            )


def _is_slope(slope: float, f: Callable[[float], float], x: float) -> bool:
    h = _step(x)
    low, high = sorted(one_sided_slopes(f, x, h))
    margin = TOLERANCE * abs(slope) + ROUNDING * max(abs(f(x)), 1.0) / h
    return low - margin <= slope <= high + margin


def _step(x: float) -> float:
    """Smaller near 0, so that a nudge leaves a small probability above 0."""
    return 1e-6 * (abs(x) or 1.0)


def _result(where: str, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except PuremlpError:
        raise
    except Exception as error:
        raise PuremlpError(f"{where}, {name} raised {type(error).__name__}: {error}") from error


def _number(where: str, name: str, function: Callable[..., Any], *arguments: Any) -> float:
    value = _result(where, name, function, *arguments)
    if not isinstance(value, Real) or not math.isfinite(value):
        raise PuremlpError(f"{where}, {name} gives {value!r}, where a finite number is needed.")
    return float(value)


def _short(numbers: Vector) -> str:
    return f"[{some([f'{number + 0.0:.4g}' for number in numbers], 11)}]"
