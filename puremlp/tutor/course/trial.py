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


def difference(theirs: Any, right: Any, within: float = CLOSE, place: str = "") -> str:
    """The first way in which an answer is not the right one. Tuples and arrays do for lists.

    >>> difference([1, (2, 4)], [1, [2, 3]])
    'Your answer[1][1] is 4, and should be 3.'
    """
    theirs, start = as_python(theirs), f"Your answer{place} is"
    if isinstance(theirs, Iterator):
        return f"{start} a {type(theirs).__name__}, which can be read only once. Make it a list."
    if isinstance(right, list | tuple):
        if not isinstance(theirs, list | tuple) or len(theirs) != len(right):
            return f"{start} {_kind(theirs)}, and should be {_kind(right)}."
        pairs = enumerate(zip(theirs, right))
        return next(filter(None, (difference(*p, within, f"{place}[{i}]") for i, p in pairs)), "")
    if not isinstance(theirs, int | float):
        return f"{start} {_kind(theirs)}, and should be one number."
    if abs(theirs) < sys.float_info.max and isclose(theirs, right, rel_tol=within, abs_tol=within):
        return ""
    return f"{start} {shown(theirs)}, and should be {shown(right)}."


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


def _kind(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    if isinstance(value, int | float):
        return "one number"
    return "None" if value is None else f"a {type(value).__name__}"
