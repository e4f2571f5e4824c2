"""The lesson that derives a function, as the function's own docstring names it."""

import re
from collections.abc import Callable


def lesson_of(function: Callable[..., object]) -> str | None:
    """The page and section after "Derived in", or None if the docstring names none.

    >>> from puremlp.core.scalar import hidden_delta
    >>> lesson_of(hidden_delta)
    'scalar-backpropagation.md#hidden-delta'
    """
    found = re.search(r"Derived in\s+([\w-]+\.md#[\w-]+)", function.__doc__ or "")
    return found[1] if found else None
