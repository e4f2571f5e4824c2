"""Gradient checkers that name the mistake.

`marking` is `check`. `learner` calls a function on the `trials`, in one of the `forms`. `inference`
works out which, and for what network. `search` looks for `mistakes` that give the same numbers, and
`extremes` tries unusual ones. `any_shape` is `check_gradients`. Both give a `verdict`. `source`
runs a learner's code, and knows nothing of gradients.
"""

from .any_shape import check_gradients
from .marking import check, check_source
from .starters import starter
from .verdict import Verdict

__all__ = ["Verdict", "check", "check_gradients", "check_source", "starter"]
