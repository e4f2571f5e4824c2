"""A gradient checker that names the mistake.

`trials` makes small networks, `learner` runs the learner's function on them, `search` looks in the
`catalogue` for mistakes that give the same numbers, and `report` says what was found.
"""

from .checking import check, check_source
from .report import Finding, Report
from .starters import starter

__all__ = ["Finding", "Report", "check", "check_source", "starter"]
