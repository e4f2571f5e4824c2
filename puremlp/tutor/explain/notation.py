"""Recorded arithmetic, written out as plain text, LaTeX or HTML."""

import math
from decimal import ROUND_HALF_UP, Decimal, localcontext
from enum import IntEnum

from .recording import Name, Number, Symbol, terms


class Notation(IntEnum):
    """A column of `FORMS`."""

    TEXT = 0
    LATEX = 1
    HTML = 2


def _forms(text: str, latex: str | None = None, html: str | None = None) -> tuple[str, str, str]:
    return text, latex or text, html or text.replace("-", "−")


FORMS = {
    "subtract": _forms("%s - %s"),
    "multiply": _forms("%s · %s", r"%s \cdot %s"),
    "times": _forms("%s × %s", r"%s \times %s"),
    "divide": _forms("%s / %s", r"\frac{%s}{%s}"),
    "negate": _forms("-%s"),
    "square": _forms("%s²", "%s^2"),
    "exp": _forms("exp(%s)", "e^{%s}"),
    "log": _forms("ln(%s)", r"\ln(%s)"),
    "tanh": _forms("tanh(%s)", r"\tanh(%s)"),
    "relu": _forms("ReLU(%s)", r"\mathrm{ReLU}(%s)"),
    "tanh_derivative": _forms("tanh′(%s)", r"\tanh'(%s)"),
    "relu_derivative": _forms("ReLU′(%s)", r"\mathrm{ReLU}'(%s)"),
    "sigmoid_derivative": _forms("σ′(%s)", r"\sigma'(%s)"),
    "identity_derivative": _forms("g′(%s)", "g'(%s)"),
    "partial": _forms("∂%s/∂%s", r"\frac{\partial %s}{\partial %s}"),
    "new": _forms("new %s", r"\text{new } %s"),
    "power of ten": _forms("%se%s", r"%s \times 10^{%s}", "%s × 10<sup>%s</sup>"),
    "half": _forms("½", r"\tfrac{1}{2}"),
    "more terms": _forms("…", r"\cdots"),
}

_GREEK = {"α": r"\alpha", "δ": r"\delta"}
_LOOSE = {"add", "subtract"}  # these bind less tightly than a product
_INFIX = {"add", "subtract", "multiply", "divide", "negate", "square"}


def write_name(name: Name, notation: Notation) -> str:
    """w2[0][1] in text, and the same with a superscript and subscripts elsewhere."""
    if not isinstance(name, Symbol):
        return _fill(name.form, notation, *(write_name(s, notation) for s in name.symbols))
    letter, layer, indices = name
    if notation == Notation.TEXT:
        return f"{letter}{layer or ''}" + "".join(f"[{i}]" for i in indices)
    if notation == Notation.LATEX:
        letter, up, down = _GREEK.get(letter, letter), "^{[%s]}", "_{%s}"
    else:
        letter, up, down = f"<i>{letter}</i>", "<sup>[%s]</sup>", "<sub>%s</sub>"
    subscript = ",".join(map(str, indices))
    return letter + (up % layer if layer else "") + (down % subscript if subscript else "")


def write_value(value: float, digits: int, notation: Notation) -> str:
    """Rounded to `digits` decimals. Only an exact value drops its zeros, and none turns into 0.

    >>> [write_value(v, 3, Notation.TEXT) for v in (0.5, 0.50004, -0.0, 1.234e-7, 2e20)]
    ['0.5', '0.500', '0', '1.23e-7', '2e20']
    """
    if value == 0:
        return "0"
    huge, tiny = abs(value) >= 1e9, abs(value) < 0.5 * 10**-digits
    with localcontext(rounding=ROUND_HALF_UP):  # as by hand: 0.125 is 0.13
        exact = Decimal(f"{value:.15g}")
        written = f"{exact:.{2 if tiny else digits}{'e' if huge or tiny else 'f'}}"
    decimal, _, exponent = written.partition("e")
    if math.isclose(float(written), value, rel_tol=1e-14):
        decimal = decimal.rstrip("0").rstrip(".")
    if exponent:
        decimal = _fill("power of ten", notation, decimal, str(int(exponent)))
    return decimal.replace("-", "−") if notation == Notation.HTML else decimal


def write_formula(number: float, notation: Notation, digits: int | None = None) -> str:
    """How the number was made: in symbols, or, given `digits`, with the numbers put in."""

    def write(part: float) -> str:
        if not isinstance(part, Number):  # a constant in the core's code
            return _fill("half", notation) if part == 0.5 else write_value(part, 15, notation)
        if part.name is not None:
            if digits is None:
                return write_name(part.name, notation)
            return write_value(part, digits, notation)
        form, operands = part.form, part.operands
        if form == "add":
            return " + ".join(guarded(term, {"add", "negate"}) for term in terms(part))
        if form not in _INFIX or (form == "divide" and notation == Notation.LATEX):
            return _fill(form, notation, *map(write, operands))
        if form == "subtract":
            left, right = guarded(operands[0], set()), guarded(operands[1], _LOOSE | {"negate"})
            return _fill(form, notation, left, right)
        if form == "square":
            written = guarded(operands[0], _INFIX)
            has_superscript = notation != Notation.TEXT and written[-1] in "}>"
            return _fill(form, notation, f"({written})" if has_superscript else written)
        first, *rest = operands
        sides = [guarded(first, _LOOSE), *(guarded(other, _INFIX - {"square"}) for other in rest)]
        times = form == "multiply" and digits is not None
        return _fill("times" if times else form, notation, *sides)

    def guarded(part: float, forms: set[str]) -> str:
        """In brackets if it has one of these forms, or is a negative number."""
        form = part.form if isinstance(part, Number) else "name"
        shows_sign = form == "name" and part < 0 and digits is not None
        return f"({write(part)})" if form in forms or shows_sign else write(part)

    return write(number)


def _fill(form: str, notation: Notation, *parts: str) -> str:
    return FORMS[form][notation] % parts
