"""Run one example as a notebook runs a cell.

The build and the browser's Python both load this file, so it imports only the standard library.
"""

import ast
import html
import io
import linecache
import traceback
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple


class Result(NamedTuple):
    """What an example printed, its last value's picture or table, and the error that stopped it."""

    text: str
    rich: str = ""
    error: str = ""

    def as_html(self) -> str:
        rich = f'<div class="example-rich">{self.rich}</div>' if self.rich else ""
        return _pre("example-text", self.text) + rich + _pre("example-error", self.error)


def run(
    source: str,
    namespace: dict[str, Any],
    name: str = "<example>",
    printed: io.StringIO | None = None,
) -> Result:
    """Run `source` in `namespace`. An exception is returned as text, never raised."""
    namespace.setdefault("__name__", "__main__")
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    printed = printed or io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(printed):
            rich = _show(_last_value(source, namespace, name))
    except (Exception, SystemExit) as error:
        return Result(printed.getvalue(), error=_describe(error, name))
    return Result(printed.getvalue(), rich)


def _last_value(source: str, namespace: dict[str, Any], name: str) -> object:
    module = ast.parse(source, name)
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if module.body and isinstance(statement := module.body[-1], ast.Expr):
        last = statement.value
        module.body.pop()
    exec(compile(module, name, "exec"), namespace)
    return eval(compile(ast.Expression(last), name, "eval"), namespace)


def _show(value: object) -> str:
    """The markup of one of puremlp's own values. Any other value is printed, as text."""
    is_ours = type(value).__module__.startswith("puremlp.")
    for method in ("_repr_svg_", "_repr_html_"):
        if is_ours and hasattr(value, method):
            return str(getattr(value, method)())
    if value is not None:
        print(repr(value))
    return ""


def _describe(error: BaseException, name: str) -> str:
    """The example's own lines that led to the error, then the error."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == name]
    places = "".join(f"Line {frame.lineno}: {frame.line}\n" for frame in frames[-3:])
    return places + "".join(traceback.format_exception_only(error))


def _pre(kind: str, text: str) -> str:
    return f'<pre class="{kind}">{html.escape(text.rstrip())}</pre>' if text.strip() else ""
