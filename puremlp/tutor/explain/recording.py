"""A number that remembers its arithmetic, and a way to run the core's functions on it."""

import math
import operator
from collections.abc import Callable
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class Symbol(NamedTuple):
    """A letter, with its layer (from 1) and its indices (from 0): w2[0][1], x[0], E."""

    letter: str
    layer: int | None = None
    indices: tuple[int | str, ...] = ()


class Phrase(NamedTuple):
    """A name made of symbols, such as ∂E/∂y[0]. Its `form` is a key of `notation.FORMS`."""

    form: str
    symbols: tuple[Symbol, ...]


Name = Symbol | Phrase


def _arithmetic(form: str, compute: Callable[[float, float], float]) -> tuple[Any, Any]:
    """An operator's two methods: for a Number on its left, and on its right."""

    def record(left: float, right: float) -> float:
        if form in ("add", "subtract") and _is_plain_zero(right):
            return left
        if form == "add" and _is_plain_zero(left):  # where `sum` starts
            return right
        value = compute(float(left), float(right))
        if form == "multiply" and _same(left, right):
            return Number(value, "square", (left,))
        return Number(value, form, (left, right))

    return record, lambda right, left: record(left, right)


class Number(float):
    """A float that has a name, or else knows the operation and the operands that made it."""

    __slots__ = ("form", "name", "operands")
    form: str
    name: Name | None
    operands: tuple[float, ...]

    def __new__(
        cls, value: float, form: str, operands: tuple[float, ...] = (), name: Name | None = None
    ) -> "Number":
        number = super().__new__(cls, value)
        number.form, number.operands, number.name = form, operands, name
        return number

    __add__, __radd__ = _arithmetic("add", operator.add)
    __sub__, __rsub__ = _arithmetic("subtract", operator.sub)
    __mul__, __rmul__ = _arithmetic("multiply", operator.mul)
    __truediv__, __rtruediv__ = _arithmetic("divide", operator.truediv)

    def __neg__(self) -> float:
        return Number(-float(self), "negate", (self,))


def named(name: Name, value: float) -> float:
    """The value under a name. Formulas stop here, and do not show where it came from."""
    return Number(value, "name", name=name)


def as_call(function: Callable[[float], float]) -> Callable[[float], float]:
    """The function, recorded as one operation, like exp(z), with its insides left out."""
    return lambda z: Number(function(float(z)), function.__name__, (z,))


_MATH = SimpleNamespace(
    **vars(math) | {f.__name__: as_call(f) for f in (math.exp, math.log, math.tanh)}
)


def recording(function: F, **stand_ins: object) -> F:
    """The very code of a core function, in a copy of its module where `math` records too.

    Operators need no help, but the real `math.exp` would hand back a plain float. `stand_ins`
    replace other names in the copy. The core itself is never changed.
    """
    module = function.__globals__
    copy = dict(module)

    def moved(f: Any) -> FunctionType:
        return FunctionType(f.__code__, copy, f.__name__, f.__defaults__, f.__closure__)

    for name, value in module.items():
        if isinstance(value, FunctionType) and value.__globals__ is module:
            copy[name] = moved(value)
    copy.update({"math": _MATH} | stand_ins)
    return cast(F, moved(function))


def terms(number: float) -> list[float]:
    """The terms of a sum, first to last. A loop, since a sum can be deeper than the stack."""
    found = []
    while isinstance(number, Number) and number.form == "add":
        number, last = number.operands
        found.append(last)
    return [number, *reversed(found)]


def _is_plain_zero(number: float) -> bool:
    return number == 0 and not isinstance(number, Number)


def _same(a: float, b: float) -> bool:
    if not isinstance(a, Number) or not isinstance(b, Number):
        return type(a) is type(b) and a == b
    return (a.form, a.name) == (b.form, b.name) and all(map(_same, a.operands, b.operands))
