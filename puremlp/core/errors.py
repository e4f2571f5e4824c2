"""The library's one error, and the checks that every kind of setting shares."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class PuremlpError(ValueError):
    """A mistake in what was passed in. The message says what is wrong and where."""


def one_of(what: str, value: object, choices: Collection[str], otherwise: str = "") -> str:
    """The value, if it is one of the choices. `otherwise` names what else would have done."""
    if not isinstance(value, str) or value not in choices:
        allowed = " or ".join(filter(None, [*map(repr, choices), otherwise]))
        raise PuremlpError(f"{what} must be {allowed}, not {value!r}.")
    return str(value)


def whole_number(what: str, value: object, least: int = 0) -> int:
    """The value, if it is a count or a seed: a whole number from `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise PuremlpError(f"{what} must be a whole number from {least}, not {value!r}.")
    return int(value)


def non_negative(what: str, value: object) -> float:
    """The value, if it is a finite number from 0."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise PuremlpError(f"{what} must be a number that is not negative, not {value!r}.")
    return float(value)
