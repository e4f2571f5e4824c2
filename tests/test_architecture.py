"""Imports point one way, toward the core, and never leave the standard library."""

import ast
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import puremlp

PACKAGE = Path(puremlp.__file__).parent
ORDER = [
    "core",
    "tutor.finite_differences",
    "limits",
    "text",
    "remedies",
    "data",
    "training",
    "models",
    "plots",
    "tutor",
    "demos",
    "cli",
]
SHORTCUT = ("puremlp.models", "puremlp.tutor.diagnose")  # `model.diagnose()` imports on first use


def module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_name(path): path for path in PACKAGE.rglob("*.py")}


def imports(path):
    """Every module that a file imports, inside its functions too."""
    package = ".".join(path.relative_to(PACKAGE.parent).parent.parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield name if (name := f"{base}.{alias.name}") in MODULES else base


GRAPH = {name: set(imports(path)) for name, path in MODULES.items()}
GRAPH[SHORTCUT[0]].remove(SHORTCUT[1])


def rank(name):
    """The package's own front door stands beside the demos, and `__main__` above all."""
    path = name.removeprefix("puremlp").removeprefix(".") or "demos"
    part = path if path in ORDER else path.split(".")[0]
    return len(ORDER) if part == "__main__" else ORDER.index(part)


def test_imports_point_toward_the_core():
    edges = [(name, other) for name in GRAPH for other in GRAPH[name] if other in MODULES]
    assert ("puremlp.core.batch", "puremlp.core.matrix") in edges
    assert [(name, other) for name, other in edges if rank(other) > rank(name)] == []


def test_there_is_no_cycle():
    assert set(TopologicalSorter(GRAPH).static_order()) >= set(MODULES)


def test_the_two_backpropagations_do_not_know_each_other():
    assert "puremlp.core.batch" not in GRAPH["puremlp.core.scalar"]
    assert "puremlp.core.scalar" not in GRAPH["puremlp.core.batch"]


def test_nothing_is_needed_beyond_the_standard_library():
    known = {"puremlp", *sys.stdlib_module_names}
    outside = {(n, other) for n in GRAPH for other in GRAPH[n] if other.split(".")[0] not in known}
    assert outside == set()
