"""Where to read more. A lesson is a "page.md#anchor", which a reader sees as a title or a link."""

import os
import re
from collections.abc import Callable
from urllib.parse import quote

# The course has no fixed address. Whoever puts the site somewhere names it in this variable.
SITE = "PUREMLP_COURSE_URL"

# Each page's heading, less its number. A test holds them equal.
TITLES = {
    "activations.md": "Slopes and the chain rule",
    "automatic-differentiation.md": "Automatic differentiation",
    "batch-backpropagation.md": "Backpropagation for a batch",
    "depth.md": "Going deeper",
    "fast-matmul.md": "A fast matrix product",
    "forward-pass.md": "The forward pass",
    "generalisation.md": "Generalisation",
    "gradient-checking.md": "Checking gradients",
    "gradient-descent.md": "Gradient descent",
    "losses.md": "Losses",
    "notation.md": "Symbols and matrices",
    "scalar-backpropagation.md": "Backpropagation for one record",
    "softmax.md": "Softmax",
    "what-a-network-does.md": "What a network does",
    "when-training-goes-wrong.md": "When training goes wrong",
}


def lesson_of(function: Callable[..., object]) -> str | None:
    """The page and section after "Derived in", or None if the docstring names none.

    >>> from puremlp.core.scalar import hidden_delta
    >>> lesson_of(hidden_delta)
    'scalar-backpropagation.md#hidden-delta'
    """
    found = re.search(r"Derived in\s+([\w-]+\.md#[\w-]+)", function.__doc__ or "")
    return found[1] if found else None


def title(lesson: str) -> str:
    """What the course calls the lesson."""
    return TITLES[lesson.partition("#")[0]]


def address(lesson: str) -> str:
    """The lesson's address on the site, or "" if nobody has said where the site is."""
    site = os.environ.get(SITE, "").strip()
    # Quoted, it can stand as it is in HTML, Markdown or a terminal.
    return site and f"{quote(site.rstrip('/'), safe=':/%~')}/{lesson.replace('.md', '/')}"


def in_words(lesson: str) -> str:
    """For plain text: the title, and then any address that would work outside the site."""
    link = address(lesson)
    return f'"{title(lesson)}"' + (f" at {link}" if "://" in link else "")
