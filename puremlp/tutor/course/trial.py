"""One call of a student's function, and what is wrong with its answer."""

import io
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from copy import deepcopy
from math import isclose
from types import FrameType
from typing import Any, NamedTuple

from ...training.inputs import as_python
from ..check.learner import CLOSE
from ..check.source import Crash, Function, crash_of

MOST_LINES = 200_000  # that one call may run. The longest trial needs about a hundredth of them
DEEPEST = 8  # lists within lists. An answer has at most five, and one that holds itself has no end
ORDINALS = ["first", "second", "third"]  # no trial has more layers

# What an answer's parts are called: [form] has one for each layer, and a dictionary names them.
Form = list["Form"] | dict[str, "Form"] | None


class Outcome(NamedTuple):
    """What a call returned, or its `Crash`; its arguments afterwards; and what it printed."""

    returned: Any
    arguments: tuple[Any, ...]
    printed: str


def attempt(function: Function, arguments: tuple[Any, ...]) -> Outcome:
    """Call the function with copies of the arguments, and stop it if it goes on and on."""
    copies, printed, tracer = tuple(map(deepcopy, arguments)), io.StringIO(), sys.gettrace()
    own, lines = getattr(function, "__globals__", None), 0

    def count(frame: FrameType, event: str, _: object) -> Any:
        nonlocal lines
        if (lines := lines + (event == "line")) > MOST_LINES:
            raise TimeoutError(f"it ran {MOST_LINES:,} lines. Is there a loop that never ends?")
        return count if frame.f_globals is own else None

    with redirect_stdout(printed):
        try:
            sys.settrace(count)
            returned = function(*copies)
        except (Exception, SystemExit) as error:
            returned = crash_of(error)
        finally:
            sys.settrace(tracer)
    return Outcome(returned, copies, printed.getvalue())


def difference(
    theirs: Any, right: Any, within: float = CLOSE, form: Form = None, place: str = "Your answer"
) -> str:
    """The first way in which an answer is not the right one. Tuples and arrays do for lists.

    >>> difference([1, (2, 4)], [1, [2, 3]])
    'Your answer[1][1] is 4, and should be 3.'
    >>> difference([([[1]], [4])], [([[1]], [3])], form=[{"dW": None, "db": None}])
    "In your answer, the first layer's db[0] is 4, and should be 3."
    """
    theirs, start = as_python(theirs), f"{place} is"
    if isinstance(theirs, Iterator):
        return f"{start} a {type(theirs).__name__}, which can be read only once. Make it a list."
    if isinstance(right, list | tuple):
        if not isinstance(theirs, list | tuple) or len(theirs) != len(right):
            return f"{start} {_kind(theirs)}, and should be {_wanted(right, form)}."
        inside = zip(theirs, right, _places(form, place, len(right)))
        flaws = [difference(a, b, within, *where) for a, b, where in inside]
        praise = " The last layer is right." if isinstance(form, list) and not flaws[-1] else ""
        return next((flaw + praise for flaw in flaws if flaw), "")
    if not isinstance(theirs, int | float):
        return f"{start} {_kind(theirs)}, and should be one number."
    if abs(theirs) < sys.float_info.max and isclose(theirs, right, rel_tol=within, abs_tol=within):
        return ""
    return f"{start} {shown(theirs)}, and should be {shown(right)}."


def with_equal_rows(value: Any, depth: int = DEEPEST) -> list[Any]:
    """The first matrix in an answer whose rows are all alike and not just zeros, or else []."""
    if not depth or not isinstance(value, list | tuple):
        return []
    if all(isinstance(row, list) and _are_plain(row) for row in value):
        is_repeated = len(value) > 1 and any(value[0]) and all(row == value[0] for row in value)
        return list(value) if is_repeated else []
    return next(filter(None, (with_equal_rows(entry, depth - 1) for entry in value)), [])


def numbers(value: Any, depth: int = DEEPEST) -> list[Any]:
    """Everything in nested lists, in a row."""
    if depth and isinstance(value := as_python(value), list | tuple):
        return [number for entry in value for number in numbers(entry, depth - 1)]
    return [value]


def shown(value: Any, depth: int = DEEPEST) -> str:
    """A value as it would be typed, with six digits, and with a function by its name."""
    value = as_python(value)
    if isinstance(value, list | tuple) and not isinstance(value, Crash):
        inside = ", ".join(shown(entry, depth - 1) for entry in value[:20]) if depth else "…"
        inside += ", …" * (len(value) > 20)
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if isinstance(value, int | float):
        return f"{value + 0.0:.6g}" if not abs(value) > sys.float_info.max else "infinite"
    return str(getattr(value, "__name__", None) or repr(value))


def _are_plain(row: list[Any]) -> bool:
    return all(isinstance(entry, int | float) for entry in row)


def _places(form: Form, place: str, count: int) -> list[tuple[Form, str]]:
    """The form and the name of each thing in a list."""
    if isinstance(form, list):
        return [(form[0], f"In {place.lower()}, the {nth} layer") for nth in ORDINALS[:count]]
    if form:
        owner = f"{place}'s" if place.endswith(" layer") else "Your"
        return [(inner, f"{owner} {name}") for name, inner in form.items()]
    return [(None, f"{place}[{i}]") for i in range(count)]


def _wanted(right: Any, form: Form) -> str:
    if isinstance(form, list):
        return f"{_kind(right)}, with {_wanted(right[0], form[0])} for each layer"
    if form:
        return f"the {'pair' if len(form) == 2 else 'triple'} ({', '.join(form)})"
    return _kind(right) + ", one for each row" * any(isinstance(row, list) for row in right)


def _kind(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int | float):
        return "one number"
    return "None" if value is None else f"a {type(value).__name__}"
