"""Run one example as a notebook runs a cell.

The build and the browser's Python both load this file, so it imports nothing of the build.
"""

import ast
import html
import io
import linecache
import os
import re
import shlex
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from puremlp.tutor import lessons

LESSON = re.compile(r'([Ll]esson:?\s+)"([^"]+)"')  # as the tutor names one in plain text
COMMAND = re.compile(r"\s*(\$|puremlp +[\w-])")  # no Python starts like this

Files = dict[str, bytes | None]  # by path, with None for a folder


class Result(NamedTuple):
    """What an example printed, its last value's picture or table, and the error that stopped it."""

    text: str
    rich: str = ""
    error: str = ""

    def as_html(self) -> str:
        rich = f'<div class="example-rich">{self.rich}</div>' if self.rich else ""
        text, error = with_links(self.text), html.escape(self.error)
        return _pre("example-text", text) + rich + _pre("example-error", error)


class _NoKeyboard(io.StringIO):
    def readline(self, size: int = -1, /) -> NoReturn:  # type: ignore[override]
        raise EOFError("input() cannot ask for anything here. Write the value into the code.")


@contextmanager
def console(printed: io.StringIO, folder: Path = Path()) -> Iterator[None]:
    """Work in `folder`, print to `printed`, and have no keyboard."""
    streams, home = (sys.stdin, sys.stdout, sys.stderr), Path.cwd()
    os.chdir(folder)
    sys.stdin, sys.stdout, sys.stderr = _NoKeyboard(), printed, printed
    try:
        with warnings.catch_warnings():  # forgets which were shown, so a second run warns too
            warnings.showwarning = lambda message, *where: print("Warning:", message)
            yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
        os.chdir(home)


def run(
    source: str,
    namespace: dict[str, Any],
    name: str = "<example>",
    printed: io.StringIO | None = None,
    folder: Path = Path(),
) -> Result:
    """Run Python in `namespace`, or a `$ puremlp` command. An exception is returned as text."""
    namespace.setdefault("__name__", "__main__")
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    printed = printed or io.StringIO()
    rich = problem = ""
    with console(printed, folder):
        try:
            if COMMAND.match(source):
                problem = _run_command(source)
            else:
                rich = _show(_last_value(source, namespace, name))
        except SystemExit as stop:
            if stop.code:
                problem = f"exit({stop.code!r}) ended the example here."
            else:
                print("exit() ended the example here.")
        except Exception as error:
            problem = _describe(error, name)
    return Result(printed.getvalue(), rich, problem)


def with_links(text: str) -> str:
    """Printed text as HTML, in which each lesson that it names is a link."""
    pages = {html.escape(title, quote=False): page for page, title in lessons.TITLES.items()}

    def link(found: re.Match[str]) -> str:
        page = pages.get(" ".join(found[2].split()))
        return f'{found[1]}"<a href="{lessons.address(page)}">{found[2]}</a>"' if page else found[0]

    return LESSON.sub(link, html.escape(text, quote=False))


def files_in(folder: Path) -> Files:
    """Everything under `folder`, with each folder before what it holds."""
    paths = sorted(folder.rglob("*"))
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() if p.is_file() else None for p in paths
    }


def _run_command(source: str) -> str:
    """Run each line as a terminal would, until one fails. Return what went wrong, if anything."""
    from puremlp.cli.main import main

    for line in source.replace("\\\n", "").splitlines():
        words = shlex.split(line.strip().removeprefix("$"), comments=True)
        if words and words[0] != "puremlp":
            return f"Only puremlp commands run here, and not {words[0]}."
        try:
            status: object = words and main(words[1:])
        except SystemExit as stop:  # after --help, or a wrong option
            status = stop.code
        if status:
            return f"The command ended with status {status}."
    return ""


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
    return places + "".join(traceback.format_exception_only(error)).rstrip()


def _pre(kind: str, markup: str) -> str:
    return f'<pre class="{kind}">{markup.rstrip()}</pre>' if markup.strip() else ""
