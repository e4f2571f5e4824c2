"""Running a learner's code, reading what it returns, and pointing at their own lines."""

import ast
import inspect
import linecache
import math
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from textwrap import dedent
from traceback import walk_tb
from types import ModuleType
from typing import Any, NamedTuple

from ...core.errors import PuremlpError
from ...core.matrix import transpose
from ...core.scalar import swap_layout
from ...core.shapes import Matrix, shape
from ...training.inputs import as_python
from .forms import GRADIENTS, Form
from .trials import Trial, column

Function = Callable[..., Any]
Lines = list[tuple[str, str]]

LONGEST = 300  # characters quoted from a line or an error


class Crash(NamedTuple):
    """An error, and the learner's lines that led to it, each as ("line 7", its text)."""

    error: str
    lines: Lines


class Result(NamedTuple):
    """One returned gradient, in the core's layout, and what is amiss with it, numbers aside."""

    numbers: Matrix | None
    flaw: str = ""


def run(function: Function, form: Form, trial: Trial) -> list[Result] | Crash:
    """Call the function on copies of the trial's lists, so that it may change them freely."""
    (W1, b1), (W2, b2) = trial.network.layers
    arguments = [W1, b1, W2, b2, trial.X, trial.Y]
    if form.name == "scalar":
        (x,), (t,) = transpose(trial.X), transpose(trial.Y)
        arguments = [swap_layout(W1), b1, swap_layout(W2), b2, x, t]
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy's, when a trial overflows
            returned = function(*deepcopy(arguments))
            returned = _nested_lists(list(returned) if isinstance(returned, Iterator) else returned)
    except (Exception, SystemExit) as error:
        return crash(error)
    if not isinstance(returned, list) or len(returned) != len(GRADIENTS):
        got = f"{len(returned)} values" if isinstance(returned, list) else _kind(returned)
        wanted = ", ".join(form.results)
        return Crash(f"It returned {got}, and must return four: {wanted}.", lines_of(function))
    return [_result(*each, form) for each in zip(returned, GRADIENTS, trial.measured)]


@contextmanager
def module_for(source: str, filename: str) -> Iterator[dict[str, Any]]:
    """A namespace in which to run the source. It is not `__main__`, and its lines can be quoted."""
    module = ModuleType("_puremlp_exercise")
    module.__file__ = filename
    linecache.cache[filename] = (
        len(source),
        None,
        [s + "\n" for s in source.split("\n")],
        filename,
    )
    sys.modules[module.__name__] = module
    try:
        yield vars(module)
    finally:
        sys.modules.pop(module.__name__, None)
        linecache.cache.pop(filename, None)


def crash(error: BaseException) -> Crash:
    """The error, with the last lines that it passed through in the learner's own module."""
    frames = list(walk_tb(error.__traceback__))[1:]
    lines = [
        _quoted(number, linecache.getline(frame.f_code.co_filename, number))
        for frame, number in frames
        if frame.f_globals is frames[0][0].f_globals
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.lineno and not lines:
        lines = [_quoted(error.lineno, linecache.getline(error.filename or "", error.lineno))]
        message = error.msg
    return Crash(f"{type(error).__name__}: {message}"[:LONGEST], list(dict.fromkeys(lines))[-3:])


def lines_of(function: Function, k: int | None = None) -> Lines:
    """The function's last `return`, after the line that last set the k-th value that it names."""
    try:
        source, first = inspect.getsourcelines(function)
        nodes = list(ast.walk(ast.parse(dedent("".join(source)))))
    except (OSError, TypeError, SyntaxError):  # it has no source, as at some prompts
        return []
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    last = max(returns, key=lambda node: node.lineno, default=None)
    numbers = {last.lineno if last else 1}
    if last and k is not None and isinstance(last.value, ast.Tuple | ast.List):
        named = {getattr(value, "id", None) for value in last.value.elts[k : k + 1]}
        settings = [
            node.lineno
            for node in nodes
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in named
        ]
        numbers.add(max(settings, default=last.lineno))
    return [_quoted(first + n - 1, source[n - 1]) for n in sorted(numbers)]


def _result(value: Any, gradient: tuple[int, str], measured: Matrix, form: Form) -> Result:
    if value is None or value is ...:
        return Result(None, "not written yet")
    is_flat = isinstance(value, list) and not any(isinstance(entry, list) for entry in value)
    rows = [value] if is_flat else value if isinstance(value, list) else [[value]]
    try:
        height, width = shape(rows)
        numbers = [[float(entry + 0.0) for entry in row] for row in rows]
    except (PuremlpError, TypeError, OverflowError):
        return Result(None, "not a list of numbers, nor a list of equally long rows of them")
    if not all(math.isfinite(entry) for row in numbers for entry in row):
        return Result(None, "not finite: it holds infinity or NaN")

    got = f"a list of {width}" if is_flat else f"{height} × {width}"
    got = got if isinstance(value, list) else "one number"
    units, inputs = shape(measured)
    if gradient[1] == "db":
        numbers, wanted = column(numbers[0]) if height == 1 else numbers, f"a list of {units}"
    elif form.name == "scalar":
        numbers, wanted = swap_layout(numbers), f"{inputs} × {units}"
    else:
        wanted = f"{units} × {inputs}"
    fits = shape(numbers) == (units, inputs)
    return Result(numbers, "" if fits else f"the wrong shape: {got}, where {wanted} is needed")


def _nested_lists(value: Any, depth: int = 3) -> Any:
    """Tuples, and NumPy's arrays and numbers, as Python's lists and numbers."""
    value = as_python(value)
    if depth and isinstance(value, list | tuple):
        return [_nested_lists(entry, depth - 1) for entry in value]
    return value


def _kind(value: object) -> str:
    return "nothing" if value is None else f"one {type(value).__name__}"


def _quoted(number: int, line: str) -> tuple[str, str]:
    return f"line {number}", line.strip()[:LONGEST]
