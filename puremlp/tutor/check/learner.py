"""Handing a trial to a learner's `gradients` function as it expects, and reading its answer."""

import inspect
import math
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from ...core.errors import PuremlpError
from ...core.losses import argmax
from ...core.matrix import subtract, transpose
from ...core.shapes import Matrix, shape
from ...training.inputs import as_python
from .forms import BATCH, FORMS, GRADIENTS, PLACES, SCALAR, Form
from .source import Crash, Function, call, lines_of
from .trials import Trial, column, entries, trials

UNWRITTEN = "not written yet"
ARGUMENTS = ["w1", "b1", "w2", "b2", "x", "y"]
CLOSE = 1e-5  # leaves room for 32-bit floats, and for an epsilon


class Convention(NamedTuple):
    """What a function expects of its arguments, beyond its form."""

    form: Form
    arrays: bool = False  # NumPy's, in place of lists
    two_dimensional: bool = False  # a vector is a matrix of one column, or of one row
    labels: bool = False  # class numbers, in place of one-hot targets
    transposed: bool = False  # the weights lie the other way round, as in X @ W.T
    one_output: bool = False

    @property
    def trials(self) -> list[Trial]:
        return trials(self.form is SCALAR, self.one_output)

    @property
    def inputs_first(self) -> bool:
        """Whether W is inputs × units."""
        return (self.form is BATCH) == self.transposed

    @property
    def in_columns(self) -> bool:
        """Whether a record, and so a bias, stands as a column."""
        return not self.inputs_first if self.form is SCALAR else self.form is BATCH

    def arguments(self, trial: Trial) -> list[Any]:
        def vector(v: list[float]) -> Any:
            return v if not self.two_dimensional else column(v) if self.in_columns else [v]

        def records(A: Matrix) -> Any:
            if self.form is SCALAR:
                return vector(entries(A))
            return A if self.in_columns else transpose(A)

        Y = records(trial.Y)
        if self.labels:
            Y = [int(t[0]) if self.one_output else argmax(t) for t in transpose(trial.Y)]
            Y = Y[0] if self.form is SCALAR else Y
        layers = [(transpose(W) if self.inputs_first else W, vector(b)) for W, b in trial.layers]
        values = [*layers[0], *layers[1], records(trial.X), Y]
        if self.arrays:
            return [sys.modules["numpy"].array(v) if isinstance(v, list) else v for v in values]
        return values

    def __str__(self) -> str:
        layout = "inputs × units" if self.inputs_first else "units × inputs"
        details = {
            "NumPy arrays" if self.arrays else "lists": True,
            f"each bias a {'column' if self.in_columns else 'row'}": self.two_dimensional,
            f"weights as {layout}": self.transposed,
            "labels in place of one-hot targets": self.labels,
            "a single output": self.one_output,
        }
        given = " and ".join(detail for detail, holds in details.items() if holds)
        return f"in the {self.form.name} form, with {given}"


class Result(NamedTuple):
    """One returned gradient, in the core's layout, and what is amiss with it, numbers aside."""

    numbers: Matrix | None
    flaw: str = ""
    is_flat: bool = False
    accumulates: bool = False  # then `numbers` is what each call adds
    varies: bool = False  # from call to call, in some other way


class Learner:
    """A function, and a way to call it. `order` says where it returns each gradient."""

    def __init__(self, function: Function, convention: Convention) -> None:
        self.function, self.convention, self.order = function, convention, list(PLACES)
        outcomes = [(trial, self.run(trial)) for trial in convention.trials]
        self.runs = [(trial, out) for trial, out in outcomes if not isinstance(out, Crash)]
        self.crashes = [(trial, out) for trial, out in outcomes if isinstance(out, Crash)]

    def call(self, trial: Trial) -> Any:
        """What the function returns, or its `Crash`. Its arguments go by name where they can."""
        values, names = self.convention.arguments(trial), argument_names(self.function)
        if sorted(names := [*map(_plain, names)]) == sorted(ARGUMENTS):
            values = [values[ARGUMENTS.index(name)] for name in names]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # NumPy's, when a trial overflows
            return call(self.function, *values)

    def run(self, trial: Trial) -> list[Result] | Crash:
        """The four gradients. Three calls show whether one of them leaves anything to the next."""
        calls = []
        for _ in range(3):
            if isinstance(outcome := self._read(self.call(trial), trial), Crash):
                return outcome
            calls.append(outcome)
        return [_settled(*results) for results in zip(*calls)]

    def _read(self, returned: Any, trial: Trial) -> list[Result] | Crash:
        if isinstance(returned, Crash):
            return returned
        values = _nested_lists(_in_a_row(returned))
        if not isinstance(values, list) or len(values) != len(GRADIENTS):
            got = f"{len(values)} values" if isinstance(values, list) else _kind(values)
            wanted = ", ".join(self.convention.form.results)
            words = f"It returned {got}, and must return four: {wanted}."
            return Crash(words, lines_of(self.function), (sys.maxsize,))
        counts, needed = [*map(_count, values)], [n * m for n, m in trial.shapes]
        if sorted(counts) == sorted(needed) and len(set(needed)) == len(needed):
            self.order = [counts.index(count) for count in needed]
        return [self._result(values[self.order[k]], k, *trial.shapes[k]) for k in PLACES]

    def _result(self, value: Any, k: int, units: int, inputs: int) -> Result:
        if value is None or value is ...:
            return Result(None, UNWRITTEN)
        is_flat = isinstance(value, list) and not any(isinstance(entry, list) for entry in value)
        rows = [value] if is_flat else value if isinstance(value, list) else [[value]]
        try:
            height, width = shape(rows)
            numbers = [[float(entry + 0.0) for entry in row] for row in rows]
        except (PuremlpError, TypeError, OverflowError):
            return Result(None, "not a list of numbers, nor a list of equally long rows of them")
        if not all(map(math.isfinite, entries(numbers))):
            return Result(None, "not finite: it holds infinity or NaN")

        got = f"a list of {width}" if is_flat else f"{height} × {width}"
        got = got if isinstance(value, list) else "one number"
        if GRADIENTS[k][1] == "db":
            wanted = f"a list of {units}"
            turned = height == 1 or (width > 1 and not self.convention.in_columns)
        else:
            turned = self.convention.inputs_first and not (is_flat and units == 1)
            wanted = f"{inputs} × {units}" if turned else f"{units} × {inputs}"
        numbers = transpose(numbers) if turned else numbers
        fits = shape(numbers) == (units, inputs)
        flaw = "" if fits else f"the wrong shape: {got}, where {wanted} is needed"
        return Result(numbers, flaw, is_flat)


def conventions(function: Function, first: Form) -> Iterator[Convention]:
    """Every way to call the function, with the documented ones first."""
    forms = [first, *(form for form in FORMS.values() if form is not first)]
    containers, either = [(False, False), (True, False), (True, True)], (False, True)
    every = [
        Convention(form, *container, labels, transposed)
        for transposed, form, labels, container in product(either, forms, either, containers)
    ]

    # Plain lists go first in every form: arrays could linger in a sum that the code never clears.
    every.sort(key=lambda convention: convention != Convention(convention.form))

    def is_a_batch_of_one(convention: Convention) -> bool:
        return convention.form is SCALAR and convention.two_dimensional

    # A batch of one hides every slip over m, so it comes last, for code that asks for one x.
    asks_for_one = "x" in argument_names(function)
    every = sorted(
        (c for c in every if asks_for_one or not is_a_batch_of_one(c)), key=is_a_batch_of_one
    )
    for convention in every:
        if not convention.arrays or "numpy" in sys.modules:  # code that uses it has imported it
            yield convention


def argument_names(function: Function) -> list[str]:
    try:
        return list(inspect.signature(function).parameters)[: len(ARGUMENTS)]
    except ValueError:  # some built-in functions have no signature
        return []


def differs(A: Matrix | None, B: Matrix, tolerance: float = CLOSE) -> bool:
    """Whether some entry is off, measured against B's largest, or against 1 if that is more."""
    if not A or shape(A) != shape(B):
        return True
    return max(map(abs, entries(subtract(A, B)))) > tolerance * max(1, *map(abs, entries(B)))


def _settled(first: Result, second: Result, third: Result) -> Result:
    A, B, C = first.numbers, second.numbers, third.numbers
    if A == B == C or not (A and B and C) or not shape(A) == shape(B) == shape(C):
        return first
    added, added_again = subtract(B, A), subtract(C, B)
    if not differs(A, B, CLOSE**2):  # rounding, where sums are made in no fixed order
        return first
    if differs(added, added_again):
        return first._replace(varies=True)
    return first._replace(numbers=added, accumulates=True)


def _in_a_row(returned: Any) -> Any:
    """The four gradients from a dict, such as {"dW1": …}, or from a pair for each layer."""
    if isinstance(returned, Mapping):
        named = {_plain(str(key)): value for key, value in returned.items()}
        with suppress(KeyError):
            return [named[name] for name in ARGUMENTS[:4]]
    match returned:
        case [[dW1, db1], [dW2, db2]]:
            return [dW1, db1, dW2, db2]
    return returned


def _plain(name: str) -> str:
    """
    >>> [*map(_plain, ["dW1", "dbias_2", "grad_w2", "t"])]
    ['w1', 'b2', 'w2', 'y']
    """
    name = re.sub(r"^d|grad|ias|_", "", name.lower())
    return "y" if name == "t" else name


def _nested_lists(value: Any, depth: int = 3) -> Any:
    """Tuples, and NumPy's arrays and numbers, as Python's lists and numbers."""
    value = as_python(value)
    if depth and isinstance(value, list | tuple):
        return [_nested_lists(entry, depth - 1) for entry in value]
    return value


def _count(value: Any, depth: int = 2) -> int:
    return sum(_count(v, depth - 1) for v in value) if depth and isinstance(value, list) else 1


def _kind(value: object) -> str:
    return "nothing" if value is None else f"one {type(value).__name__}"
