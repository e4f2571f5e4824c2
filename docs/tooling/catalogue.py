"""Every function that must have a derivation and a test, and where those two are."""

import inspect
import pkgutil
import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import puremlp.core
from puremlp.tutor.lessons import lesson_of

from . import ROOT


class Function(NamedTuple):
    """A public function. Its `name` is such as "batch.weight_gradient"."""

    name: str
    function: Callable[..., object]

    @property
    def lesson(self) -> str | None:
        return lesson_of(self.function)

    @property
    def summary(self) -> str:
        return (self.function.__doc__ or "").partition("\n")[0]

    @property
    def test(self) -> str:
        return f"test_{self.function.__name__}"

    @property
    def test_file(self) -> Path:
        _, package, module = self.function.__module__.split(".")
        return ROOT / "tests" / package / f"test_{module}.py"

    @property
    def has_test(self) -> bool:
        source = self.test_file.read_text(encoding="utf-8") if self.test_file.exists() else ""
        return bool(re.search(rf"^def {self.test}\(", source, re.MULTILINE))

    @property
    def api_link(self) -> str:
        return f"[`{self.name}`](api.md#{self.function.__module__}.{self.function.__name__})"

    @property
    def test_link(self) -> str:
        return f"[`{self.test}`](tests.md#{self.test_file.stem}.{self.test})"


@cache
def modules() -> dict[str, ModuleType]:
    core = [f"core.{module.name}" for module in pkgutil.iter_modules(puremlp.core.__path__)]
    names = [*core, "tutor.finite_differences"]
    return {name.split(".")[1]: import_module(f"puremlp.{name}") for name in names}


@cache
def public_functions() -> dict[str, Function]:
    return {function.name: function for function in _public_functions()}


def find(name: str) -> Callable[..., object] | None:
    """The function or class that a name such as "batch.forward" or "demos.xor.train" stands for."""
    path, _, member = name.rpartition(".")
    try:
        module = modules().get(path) or import_module(f"puremlp.{path}")
    except ModuleNotFoundError:
        return None
    return _defined_in(module).get(member)


def _public_functions() -> Iterator[Function]:
    for module_name, module in modules().items():
        if module_name == "errors":  # checks, with no mathematics to derive
            continue
        for name, member in _defined_in(module).items():
            if not name.startswith("_") and not inspect.isclass(member):
                yield Function(f"{module_name}.{name}", member)


def _defined_in(module: ModuleType) -> dict[str, Callable[..., object]]:
    return {
        name: member
        for name, member in vars(module).items()
        if callable(member) and getattr(member, "__module__", None) == module.__name__
    }
