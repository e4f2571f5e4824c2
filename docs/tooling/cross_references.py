"""Hold each function, its derivation and its test together, and list them."""

import ast
from collections.abc import Iterator

from . import ROOT
from .catalogue import public_functions
from .sections import section_at, sections_of


def faults() -> Iterator[str]:
    """What is missing from the triangle of function, derivation and test."""
    for function in public_functions().values():
        name, lesson = function.name, function.lesson
        if not lesson:
            yield f'{name} has no derivation: its docstring needs "Derived in page.md#anchor."'
        elif not (section := section_at(lesson)):
            yield f"{name} points to {lesson}, which does not exist."
        elif name not in section.shown:
            yield f"{name} points to {lesson}, which does not show it."
        if not function.has_test:
            file = function.test_file.relative_to(ROOT).as_posix()
            yield f"{name} has no test: {file} needs a {function.test}."


def index(page: str) -> str:
    """A Markdown table of the functions that this page derives."""
    rows = ["| Equation | Function | Derivation | Test |", "|---|---|---|---|"]
    for pointer, section in sections_of(page).items():
        for name, latex in section.shown.items():
            function = public_functions().get(name)
            if function and function.lesson == pointer:
                one_line = " ".join(latex.split())
                equation = rf"$\displaystyle {one_line}$" if latex else function.summary
                derivation = f"[{section.title}]({pointer})"
                rows.append(
                    f"| {equation} | {function.api_link} | {derivation} | {function.test_link} |"
                )
    return "\n".join(rows)


def indexes(pages: list[str]) -> str:
    """The index of each of these pages that derives something, under the page's title."""
    deriving = {(f.lesson or "").partition("#")[0] for f in public_functions().values()}
    parts = []
    for page in filter(deriving.__contains__, pages):
        top, *_ = sections_of(page).values()
        parts.append(f'## {top.title}\n\n<div class="index" markdown>\n\n{index(page)}\n\n</div>')
    return "\n\n".join(parts)


def test_listings() -> str:
    """The test files as Markdown, cut before each test so that a link can land on it."""
    tests = {function.test_file for function in public_functions().values() if function.has_test}
    parts = []
    for file in sorted({*tests, *ROOT.glob("tests/core/[!_]*.py")}):
        source = file.read_text(encoding="utf-8")
        lines, start = source.splitlines(), 0
        parts.append(f"## {file.relative_to(ROOT).as_posix()}")
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                end = (node.decorator_list[0] if node.decorator_list else node).lineno - 1
                parts += [
                    _listing(lines[start:end]),
                    f"### `{node.name}` {{#{file.stem}.{node.name}}}",
                ]
                start = end
        parts.append(_listing(lines[start:]))
    return "\n\n".join(parts)


def _listing(lines: list[str]) -> str:
    return "````py\n" + "\n".join(lines).strip() + "\n````"
