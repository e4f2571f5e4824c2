"""Worked examples: one step of backpropagation, with every number shown.

`recording` lets the core's own functions write down their arithmetic, and `working` runs them.
`routes` picks the steps, `outline` puts words around them, and `plain`, `typeset` and `notebook`
set the result in a format.
"""

from .exercises import Worksheet, worksheet
from .explanation import Explanation, chain_rule, explain

__all__ = ["Explanation", "Worksheet", "chain_rule", "explain", "worksheet"]
