"""An equation beside the function that computes it, quoted from the source."""

import ast
import inspect
from collections.abc import Callable

from .catalogue import find, public_functions
from .fences import Fence
from .highlight import highlight_wrapping


def render(fence: Fence, keep: Callable[[str], str], complain: Callable[[str], None]) -> str:
    """Markdown for an `equation` block. `keep` shields finished HTML from the Markdown parser."""
    parts = []
    for name in fence.options:
        if name == "docstring":
            continue
        if not (function := find(name)):
            complain(f"A section shows {name}, which is not in the source.")
            continue
        source = inspect.getsource(function)
        parts.append(
            keep(highlight_wrapping(source if "docstring" in fence.options else _bare(source)))
        )
        if public := public_functions().get(name):
            parts.append(f"{public.api_link} is checked by {public.test_link}\n{{.equation-links}}")
    math = _div("equation-math", f"$$\n{fence.body.strip()}\n$$") if fence.body.strip() else ""
    return _div("equation", math + _div("equation-code", "\n\n".join(parts)))


def _bare(source: str) -> str:
    """The source without its docstring, which would only repeat the equation."""
    (definition,) = ast.parse(source).body
    assert isinstance(definition, ast.FunctionDef | ast.ClassDef)
    lines = source.splitlines()
    if ast.get_docstring(definition):
        del lines[definition.body[0].lineno - 1 : definition.body[0].end_lineno]
    return "\n".join(lines)


def _div(kind: str, markdown: str) -> str:
    return f'<div class="{kind}" markdown>\n\n{markdown}\n\n</div>\n'
