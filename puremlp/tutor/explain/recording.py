"""A number that remembers its arithmetic, and the notations in which that is written out."""

import math
import operator
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal, localcontext
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class Call(str):
    """The name of a function, as the form of a phrase or an operation: tanh(z), ReLU′(z)."""


class Symbol(NamedTuple):
    """A letter, with its layer (from 1) and its indices (from 0): w2[0][1], x[0], E."""

    letter: str
    layer: int | None = None
    indices: tuple[int | str, ...] = ()


class Phrase(NamedTuple):
    """A name made of symbols, such as ∂E/∂y[0]. Its `form` is a `Call`, or one of a notation's."""

    form: str
    symbols: tuple[Symbol, ...] = ()


Name = Symbol | Phrase


def _arithmetic(form: str, compute: Callable[[float, float], float]) -> tuple[Any, Any]:
    """An operator's two methods: for a Number on its left, and on its right."""

    def record(left: float, right: float) -> float:
        if form in ("add", "subtract") and _is_unrecorded_zero(right):
            return left
        if form == "add" and _is_unrecorded_zero(left):  # where `sum` starts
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


def as_call(function: Callable[[float], float], form: str) -> Callable[[float], float]:
    """The function, recorded as one operation, like exp(z), with its insides left out."""
    return lambda z: Number(function(float(z)), form, (z,))


_MATH = SimpleNamespace(
    **vars(math)
    | {
        "exp": as_call(math.exp, "exp"),
        "log": as_call(math.log, Call("ln")),
        "tanh": as_call(math.tanh, Call("tanh")),
    }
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
    while _form_of(number) == "add":
        number, last = cast(Number, number).operands
        found.append(last)
    return [number, *reversed(found)]


def _form_of(number: float) -> str:
    """The operation that made it. Any function counts as "call", whatever a student named it."""
    if not isinstance(number, Number):
        return "name"
    return "call" if isinstance(number.form, Call) else number.form


def _is_unrecorded_zero(number: float) -> bool:
    return number == 0 and not isinstance(number, Number)


def _same(a: float, b: float) -> bool:
    if not isinstance(a, Number) or not isinstance(b, Number):
        return type(a) is type(b) and a == b
    return (a.form, a.name) == (b.form, b.name) and all(map(_same, a.operands, b.operands))


_LOOSE = {"add", "subtract"}  # these bind less tightly than a product
_INFIX = {"add", "subtract", "multiply", "divide", "negate", "square"}


class Notation:
    """A way to write mathematics: a template for each form, and the characters that it replaces."""

    def __init__(self, replaced: dict[str, str], like: dict[str, str], **forms: str) -> None:
        self.replaced, self.forms = str.maketrans(replaced), like | forms

    def name(self, name: Name) -> str:
        """w2[0][1] in text, and the same with a superscript and subscripts elsewhere."""
        if isinstance(name, Phrase):
            return self._fill(name.form, *map(self.name, name.symbols))
        letter, layer, indices = name
        written = self._fill("letter", letter.translate(self.replaced))
        written += self._fill("layer", str(layer)) if layer else ""
        subscript = self.forms["between_indices"].join(map(str, indices))
        return written + (self._fill("indices", subscript) if indices else "")

    def value(self, value: float, digits: int) -> str:
        """Rounded to `digits` decimals. Only an exact value drops its zeros, and none turns into 0.

        >>> [TEXT.value(v, 3) for v in (0.5, 0.50004, -0.0, 1.234e-7, 2e20)]
        ['0.5', '0.500', '0', '1.23e-7', '2e20']
        """
        if value == 0:
            return "0"
        huge, tiny = abs(value) >= 1e9, abs(value) < 0.5 * 10**-digits
        with localcontext() as context:
            context.rounding = ROUND_HALF_UP  # as by hand: 0.125 is 0.13
            exact = Decimal(f"{value:.15g}")
            written = f"{exact:.{2 if tiny else digits}{'e' if huge or tiny else 'f'}}"
        decimal, _, exponent = written.partition("e")
        if math.isclose(float(written), value, rel_tol=1e-14):
            decimal = decimal.rstrip("0").rstrip(".")
        if exponent:
            decimal = self._fill("power_of_ten", decimal, str(int(exponent)))
        return decimal.translate(self.replaced)

    def formula(self, number: float, digits: int | None = None) -> str:
        """How the number was made: in symbols, or, given `digits`, with the numbers put in."""

        def write(part: float) -> str:
            if not isinstance(part, Number):  # a constant in the core's code
                return self._fill("half") if part == 0.5 else self.value(part, 15)
            if part.name is not None:
                return self.name(part.name) if digits is None else self.value(part, digits)
            form, operands = _form_of(part), part.operands
            if form == "add":
                return " + ".join(guarded(term, {"add", "negate"}) for term in terms(part))
            if form not in _INFIX or (form == "divide" and self is DISPLAYED_LATEX):
                return self._fill(part.form, *map(write, operands))
            first, *rest = operands
            if form == "subtract":
                return self._fill(
                    form, guarded(first, set()), guarded(rest[0], {*_LOOSE, "negate"})
                )
            if form == "square":
                written = guarded(first, _INFIX)
                return self._fill(form, f"({written})" if written[-1] in "}>" else written)
            sides = [guarded(first, _LOOSE), *(guarded(side, _INFIX - {"square"}) for side in rest)]
            return self._fill("times" if form == "multiply" and digits else form, *sides)

        def guarded(part: float, forms: set[str]) -> str:
            """In brackets if it has one of these forms, or is a negative number."""
            shows_sign = _form_of(part) == "name" and part < 0 and digits is not None
            return f"({write(part)})" if _form_of(part) in forms or shows_sign else write(part)

        return write(number)

    def _fill(self, form: str, *parts: str) -> str:
        if isinstance(form, Call):
            return self.forms["call"] % (form.translate(self.replaced), ", ".join(parts))
        return self.forms[form] % parts


TEXT = Notation(
    {}, {}, letter="%s", layer="%s", indices="[%s]", between_indices="][", call="%s(%s)",
    subtract="%s - %s", multiply="%s · %s", times="%s × %s", divide="%s / %s", negate="-%s",
    square="%s²", exp="exp(%s)", partial="∂%s/∂%s", new="new %s", power_of_ten="%se%s",
    half="½", more_terms="…", blank="_" * 40,
)  # fmt: skip
HTML = Notation(
    {"-": "−"}, TEXT.forms, letter="<i>%s</i>", layer="<sup>[%s]</sup>", indices="<sub>%s</sub>",
    between_indices=",", subtract="%s − %s", negate="−%s", power_of_ten="%s × 10<sup>%s</sup>",
)  # fmt: skip
_IN_LATEX = {"α": r"\alpha", "δ": r"\delta", "σ": r"\sigma", "′": "'", "_": r"\_"}
INLINE_LATEX = Notation(
    _IN_LATEX, TEXT.forms, layer="^{[%s]}", indices="_{%s}", between_indices=",", square="%s^2",
    call=r"\mathrm{%s}(%s)", multiply=r"%s \cdot %s", times=r"%s \times %s", exp=r"\exp(%s)",
    partial=r"\partial %s / \partial %s", new=r"\text{new } %s", more_terms=r"\cdots",
    power_of_ten=r"%s \times 10^{%s}", half=r"\tfrac{1}{2}",
    blank=r"\underline{\rule{0pt}{1.6em}\hspace{20em}}",
)  # fmt: skip
DISPLAYED_LATEX = Notation(
    _IN_LATEX, INLINE_LATEX.forms, divide=r"\frac{%s}{%s}", exp="e^{%s}",
    partial=r"\frac{\partial %s}{\partial %s}",
)  # fmt: skip
