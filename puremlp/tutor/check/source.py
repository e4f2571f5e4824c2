"""Running a learner's file, notebook or function, and pointing at their own lines if it fails."""

import ast
import inspect
import json
import linecache
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from importlib.util import decode_source
from pathlib import Path
from textwrap import dedent
from types import ModuleType
from typing import Any, NamedTuple

from ...core.errors import PuremlpError
from ...data.files import open_bytes

Function = Callable[..., Any]
Source = str | Sequence[str] | Mapping[str, str]  # a file, a notebook's cells, or cells by name
Lines = list[tuple[str, str]]  # each as ("line 7", its text)

LONGEST = 300  # characters quoted from a line or an error
MAGIC = re.compile(r"(\s*)(?:%time\s+(.*)|(?:\w+\s*=\s*)?[%!?].*|[\w.]+\?+\s*)")
FOREIGN_CELL = re.compile(r"\s*%%(?!(time|capture|prun|writefile)\b)")  # such as %%bash
ACTIONS = (ast.Expr, ast.For, ast.While, ast.With, ast.If, ast.Assert)  # as against definitions


class Crash(NamedTuple):
    """An error, the learner's lines that led to it, and how far each of their functions got."""

    error: str
    lines: Lines
    progress: tuple[int, ...] = ()


def read_source(path: Path) -> str | list[str]:
    """The text of a Python file, or that of each cell of a notebook, with "" for prose."""
    with open_bytes(path) as file:
        content = file.read()
    is_notebook = path.suffix.lower() == ".ipynb"
    try:
        if not is_notebook:
            return decode_source(content)
        cells = json.loads(content)["cells"]
        return ["".join(cell["source"]) if cell["cell_type"] == "code" else "" for cell in cells]
    except (SyntaxError, ValueError, LookupError, TypeError, RecursionError):
        kind = "a Jupyter notebook" if is_notebook else "Python source in UTF-8"
        raise PuremlpError(f"{path} is not {kind}.") from None


@contextmanager
def loaded(source: Source, filename: str) -> Iterator[tuple[dict[str, Any], list[Crash]]]:
    """Run a source, or a notebook's cells, and give the names that it defines and its errors.

    It is not `__main__`. After an error, such as a data file that is not on this computer, only the
    definitions are run. Within the block, its lines can be quoted.
    """
    if isinstance(source, str):
        cells = {filename: source}
    elif isinstance(source, Mapping):
        cells = dict(source)
    else:
        cells = {f"{filename}, cell {n}": cell for n, cell in enumerate(source, 1)}
    module = sys.modules["_puremlp_exercise"] = ModuleType("_puremlp_exercise")
    module.__file__ = filename
    crashes: list[Crash] = []
    try:
        for name, text in cells.items():
            linecache.cache[name] = (len(text), None, [s + "\n" for s in text.split("\n")], name)
            if not FOREIGN_CELL.match(text):
                _run(text, name, vars(module), crashes)
        yield vars(module), crashes
    finally:
        sys.modules.pop(module.__name__, None)
        for name in cells:
            linecache.cache.pop(name, None)


def call(function: Function, *arguments: Any) -> Any:
    """What the function returns for copies of the arguments, or else its `Crash`."""
    try:
        returned = function(*deepcopy(arguments))
        return list(returned) if isinstance(returned, Iterator) else returned
    except (Exception, SystemExit) as error:
        return crash_of(error)


def crash_of(error: BaseException) -> Crash:
    """The error, with the last lines that it passed through in the learner's own module."""
    steps, step = [], error.__traceback__
    while step and (step := step.tb_next):
        steps.append(step)
    own = [step for step in steps if step.tb_frame.f_globals is steps[0].tb_frame.f_globals]
    lines = dict.fromkeys(_quoted(step.tb_frame.f_code.co_filename, step.tb_lineno) for step in own)
    words = f"{type(error).__name__}: {error}"[:LONGEST]
    return Crash(words, list(lines)[-3:], tuple(step.tb_lasti for step in own))


def lines_of(function: Function, k: int | None = None) -> Lines:
    """The function's last `return`, after the line that last set the k-th value that it names."""
    try:
        source, first = inspect.getsourcelines(function)
        nodes = list(ast.walk(ast.parse(dedent("".join(source)))))
    except (OSError, TypeError, SyntaxError):  # it has no source, as at some prompts
        return []
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    last = max(returns, key=lambda node: node.lineno, default=None)
    numbers = {last.lineno if last else 1}
    if last and k is not None and isinstance(last.value, ast.Tuple | ast.List):
        named = {getattr(value, "id", None) for value in last.value.elts[k : k + 1]}
        settings = [
            node.lineno
            for node in nodes
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id in named
        ]
        numbers.add(max(settings, default=last.lineno))
    filename = inspect.getfile(inspect.unwrap(function))
    return [_quoted(filename, first + n - 1) for n in sorted(numbers)]


def _run(text: str, name: str, namespace: dict[str, Any], crashes: list[Crash]) -> None:
    try:
        statements = _without_magics(text, name).body
    except (SyntaxError, ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        words = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        crashes.append(Crash(words, [_quoted(name, line)] if line else []))
        return
    futures = [s for s in statements if getattr(s, "module", None) == "__future__"]
    for statement in statements:
        if not (crashes and isinstance(statement, ACTIONS)):
            try:
                exec(compile(ast.Module([*futures, statement], []), name, "exec"), namespace)
            except (Exception, SystemExit) as error:
                crashes.append(crash_of(error))


def _without_magics(text: str, name: str) -> ast.Module:
    """Only a line that Python refuses is taken for a magic: `% m` may well continue a formula."""
    lines = text.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines), name)
        except SyntaxError as error:
            n = min(error.lineno or 1, len(lines)) - 1
            if not (magic := MAGIC.fullmatch(lines[n])):
                raise
            lines[n] = magic[1] + (magic[2] or "pass")


def _quoted(filename: str, number: int) -> tuple[str, str]:
    cell = re.search(r", \w+ \d+$", filename)  # such as ", cell 3"
    text = linecache.getline(filename, number).strip()[:LONGEST]
    return f"line {number}{cell[0] if cell else ''}", text
