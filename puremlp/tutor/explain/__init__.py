"""Worked examples: one step of backpropagation, with every number shown.

A `problem` is worked in `working`, where the core's own functions run on the numbers of
`recording`, which write down their arithmetic. `outline` puts words around the equations, and
`formats` sets the result as text, Markdown, LaTeX or HTML.
"""

from .explanation import Explanation, chain_rule, explain
from .worksheets import Worksheet, worksheet

__all__ = ["Explanation", "Worksheet", "chain_rule", "explain", "worksheet"]
